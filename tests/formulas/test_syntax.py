"""From a text to its tree, and back."""

from fractions import Fraction

import pytest
from evaluating import SCALE, tree_of
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.syntax.printing import text_of
from oeisgen._formulas.tree import COMPARISONS, LOOPS, Node, joined, node
from oeisgen._formulas.values.functions import PROPERTIES


@pytest.mark.parametrize(
    ("text", "plainly"),
    [
        ("3n(n+1)", "3*n*(n + 1)"),
        ("-2^-n^2", "-2^(-n^2)"),
        ("2**n \u2212 n\u00b72", "2^n - n*2"),
        ("n!/2!!", "n!/2!!"),
        ("2xy", "2*x*y"),
        ("sin^2(x) + log n", "sin(x)^2 + log(n)"),
        ("log_2(n) + F_n + T_{n,k}", "log(n, 2) + F(n) + T(n, k)"),
        ("|n - 3| + (n choose 2)", "abs(n - 3) + binomial(n, 2)"),
        ("[n/2] + [n + 1] + [n > 2]", "floor(n/2) + (n + 1) + [n > 2]"),
        ("n XOR 2n", "bitxor(n, 2*n)"),
        ("A''(x)", "d/dx (d/dx A(x))"),
        ("1 < k <= n", "(1 < k) and (k <= n)"),
        ("n is not an odd prime", "not ((is_odd(n)) and (is_prime(n)))"),
        ("n == 1 or 3 (mod 8)", "(n == 1 (mod 8)) or (n == 3 (mod 8))"),
        ("n is divisible by 3", "3 | n"),
        ("the coefficient of x^n in 1/(1-x)", "[x^n] (1/(1 - x))"),
        ("(q; q^2)_inf*(2; q)_n", "qpochhammer(q, q^2)*qpochhammer(2, q, n)"),
        ("1 + x + 2*x^2 + x^4 + ...", "1 + x + 2*x^2 + x^4 + O(x*x^4)"),
    ],
)
def test_notation(text, plainly):
    assert text_of(tree_of(text)) == plainly


@pytest.mark.parametrize(
    "text",
    [
        "Sum_{k=0..n} k^2",
        "Sum_{0 <= k <= n} k^2",
        "sum{k=0..n, k^2}",
        "sum(k=0, n, k^2)",
        "sum(k=0..n, k^2)",
        "sum(k^2, k=0..n)",
        "Sum[k^2, {k, 0, n}]",
        "Sum_{k=0}^n k^2",
        "Sum_{k=0 to n} k^2",
    ],
)
def test_spellings_of_a_sum(text):
    assert text_of(tree_of(text)) == "Sum_{k : 0 <= k, k <= n} (k^2)"


@pytest.mark.parametrize(
    ("text", "topic", "first", "second"),
    [
        ("1/2n", "division", "1/2*n", "1/(2*n)"),
        ("k + n mod 3", "mod", "(k + n) mod 3", "k + (n mod 3)"),
        ("[n/2]", "brackets", "floor(n/2)", "n/2"),
    ],
)
def test_ambiguities(text, topic, first, second):
    assert text_of(tree_of(text)) == first
    assert text_of(tree_of(text, Choices({topic: 1}))) == second
    with pytest.raises(UnreadError, match="brackets"):
        tree_of(text, Choices(is_strict=True))


@pytest.mark.parametrize(
    "text", ["is_prime", "is_power(2)", "Sum_*2", "mod(3)", "Sum_{} 1", "n_", "1 + ..."]
)
def test_no_tree_is_ill_formed(text):
    with pytest.raises(UnreadError):
        tree_of(text)


LETTERS = st.sampled_from([Node(name) for name in "nkxq"])
LEAVES = (
    st.integers(0, 10**20).map(Fraction)
    | st.sampled_from([Fraction(1, 8), Fraction(314, 100), Node("Pi"), Node("e"), Node("oo")])
    | st.sampled_from(
        [node("about", Fraction(3, 2), Fraction(1, 1000)), node("gf", Node("A000045"))]
    )
    | LETTERS
)


def nodes(names, *operands):
    return st.builds(node, st.sampled_from(names), *operands)


def plain_conditions(values):
    return (
        nodes(COMPARISONS, values, values)
        | nodes(["=", "=="], values, values, values)
        | nodes([f"is_{name}" for name in PROPERTIES], values)
        | nodes(["is_power", "is_unitary"], values, values)
        | nodes(["is_among"], st.just(Node("A000040")), values)
    )


def conditions(values):
    plain = plain_conditions(values)
    inner = plain | nodes(["not"], plain) | nodes(["and", "or"], plain, plain)
    return inner | nodes(["not"], inner) | nodes(["and", "or", "iff"], inner, inner)


def compounds(values):
    def flat(name, inverse):
        rest = st.lists(values | nodes([inverse], values), min_size=1, max_size=3)
        return st.builds(lambda first, rest: node(name, first, *rest), values, rest)

    variables = st.lists(LETTERS, min_size=1, max_size=2, unique=True)
    parts = st.lists(plain_conditions(values), min_size=1, max_size=2)
    lists = st.lists(values, max_size=3).map(lambda items: node("list", *items))
    return st.one_of(
        flat("+", "-"),
        flat("*", "/"),
        nodes(["-", "!", "!!", "floor", "a", "A000045"], values),
        nodes(["^", "mod", "binomial", "T", "min", "gcd"], values, values),
        nodes(["hypergeom"], lists, lists, values),
        nodes(["if"], conditions(values), values, values),
        nodes(["[]"], conditions(values)),
        nodes(
            LOOPS, variables.map(lambda each: node("list", *each)), parts.map(conjunction), values
        ),
        nodes(["[^]"], st.sampled_from([Node("x"), Node("q")]), values, values),
        nodes(["d/d", "Integral"], st.sampled_from([Node("x"), Node("q")]), values),
        nodes(["Integral"], LETTERS, values, values, values),
    )


def conjunction(parts):
    return joined("and", parts)


VALUES = st.recursive(LEAVES, compounds, max_leaves=12)


@settings(max_examples=30 * SCALE, derandomize=True, deadline=None, phases=[Phase.generate])
@given(VALUES | conditions(VALUES))
def test_a_printed_tree_parses_to_the_same_tree(tree):
    assert tree_of(text_of(tree)) == tree
