"""What each kind of guess looks like, and what is too little evidence for it."""

import json
from itertools import accumulate
from math import factorial, isqrt

import pytest
from sympy import factorint

from oeisgen import BFile, Guess, define, get, guess, verify
from oeisgen._guessing.modular import PRIME
from oeisgen._guessing.multiplicative import find_multiplicative
from oeisgen._guessing.subject import Subject


def terms_of(formula, count, offset=0):
    return define(formula, offset=offset).first(count)


def formulas(terms, kind, offset=0):
    return [each.formula for each in guess(terms, offset=offset) if each.kind == kind]


@pytest.mark.parametrize(
    "function",
    [
        "1/(2 - exp(x))",
        "exp(-x)/(1 - x)",
        "x*exp(2*x)/(1 - x)^2",
        "2/(1 + exp(2*x))",
        "2*x/(1 + exp(x))",
        "1/(1 - x*exp(x))",
        "exp(exp(x) - 1)",
        "exp(1 - exp(-x))",
        "exp(x*exp(x))",
        "exp(x/(1 - x))",
        "exp(x/(2 - exp(x)))",
        "exp(x + x^2/2)",
        "exp(x^2/2)",
        "x^3*exp(exp(x) - 1)/6",
        "1/sqrt(1 - 2*x)",
        "(1 - x)/(1 - 4*x)^(5/2)",
        "1/sqrt(3 - 2*exp(x))",
        "exp(-x/2 - x^2/4)/sqrt(1 - x)",
        "(exp(x) - 1)^5/120",
    ],
)
def test_an_exponential_generating_function_from_15_terms(function):
    formula = f"E.g.f.: {function}"
    assert formulas(terms_of(formula, 15), "exponential") == [formula]


@pytest.mark.parametrize(
    ("function", "dropped", "offset", "formula"),
    [
        ("exp(exp(x) - 1)", 1, 1, "E.g.f.: exp(exp(x) - 1) - 1"),
        ("exp(exp(x) - 1)", 2, 2, "E.g.f.: exp(exp(x) - 1) - 1 - x"),
        ("exp(exp(x) - x - 1)", 2, 2, "E.g.f.: exp(exp(x) - x - 1) - 1"),
        ("1/(2 - exp(x))", 3, 3, "E.g.f.: 1/(2 - exp(x)) - 1 - x - 3*x^2/2"),
        ("exp(exp(x) - 1)", 0, 1, "Sum_{n>=0} a(n+1)*x^n/n! = exp(exp(x) - 1)"),
        ("exp(exp(x) - 1)", 0, -2, "Sum_{n>=0} a(n-2)*x^n/n! = exp(exp(x) - 1)"),
    ],
)
def test_exponential_generating_functions_at_other_offsets(function, dropped, offset, formula):
    terms = terms_of(f"E.g.f.: {function}", 18)[dropped:]
    assert formulas(terms, "exponential", offset) == [formula]
    assert verify(BFile(offset, terms, []), formula=formula).ok


def test_older_kinds_come_first():
    derangements = terms_of("E.g.f.: exp(-x)/(1 - x)", 20)
    assert [each.kind for each in guess(derangements)] == ["holonomic", "exponential"]


def test_an_integral_that_needs_an_arctangent_is_left_to_the_recurrence():
    assert [each.kind for each in guess(terms_of("E.g.f.: exp(arctan(x))", 25))] == ["holonomic"]


@pytest.mark.parametrize(
    ("product", "count"),
    [
        ("Product_{k>=1} 1/(1 - x^k)", 18),
        ("Product_{k>=1} (1 - x^k)", 34),
        ("Product_{k>=2} 1/(1 - x^k)", 19),
        ("Product_{k>=1} (1 + x^k)", 19),
        ("Product_{k>=1} (1 + x^(2*k-1))", 21),
        ("Product_{k>=1} (1 + x^k)^k", 25),
        ("Product_{k>=1} 1/((1 - x^(5*k-1))*(1 - x^(5*k-4)))", 22),
        ("Product_{k>=1} 1/(1 - x^k)^k", 19),
        ("Product_{k>=1} 1/(1 - x^k)^(k*(k + 1)/2)", 12),
        ("Product_{k>=1} (1 - x^(2*k))^5/((1 - x^k)^2*(1 - x^(4*k))^2)", 37),
        ("x*Product_{k>=1} (1 - x^k)^24", 19),
        ("(-3*x^2/(1 - x))*Product_{k>=1} 1/(1 - x^k)", 25),
    ],
)
def test_products(product, count):
    assert formulas(terms_of(f"G.f.: {product}", count), "product") == [f"G.f.: {product}"]


def test_a_product_without_its_constant_term_or_below_0():
    partitions = get("A000041").first(25)
    body = "Product_{k>=1} 1/(1 - x^k)"
    assert formulas(partitions[1:], "product", 1) == [f"G.f.: -1 + {body}"]
    assert formulas(partitions, "product", -1) == [f"G.f.: x^(-1)*{body}"]


@pytest.mark.parametrize(
    ("rule", "count"),
    [
        ("a(p^e) = e + 1", 32),
        ("a(p^e) = 2", 32),
        ("a(p^e) = p", 40),
        ("a(p^e) = e*p", 50),
        ("a(p^e) = (-1)^e", 32),
        ("a(p^e) = (e + 1)*(e + 2)/2", 32),
        ("a(p^e) = p^(e-1)*(p - 1)", 32),
        ("a(p^e) = p^(e-1)*(p + 1)", 32),
        ("a(p^e) = p^(e-1)*(e*p + p - e)", 32),
        ("a(p^e) = (p^(e+1) - 1)/(p - 1)", 32),
        ("a(p^e) = (p^(2*e+2) - 1)/(p^2 - 1)", 32),
        ("a(p^e) = (p^(2*e+1) + 1)/(p + 1)", 32),
        ("a(2^e) = 1 and a(p^e) = (p^(e+1) - 1)/(p - 1) for p > 2", 50),
        ("a(2^e) = 2^(e+1) - 3 and a(p^e) = (p^(e+1) - 1)/(p - 1) for p > 2", 64),
        ("a(p) = -1 and a(p^e) = 0 for e >= 2", 32),
    ],
)
def test_multiplicative_rules(rule, count):
    formula = f"Multiplicative with {rule}"
    assert formulas(terms_of(formula, count, 1), "multiplicative", 1) == [formula]


def test_the_highest_powers_of_2_must_confirm_a_rule():
    """Up to n = 63, a polynomial in e gives all the numbers of partitions of the exponents."""
    terms = terms_of("Multiplicative with a(p^e) = numbpart(e)", 63, 1)
    assert guess(terms, offset=1) == []


@pytest.mark.parametrize("n", [6, 49, 97, 2600])
def test_one_wrong_term_spoils_a_multiplicative_rule(n):
    terms = [2 ** len(factorint(k)) for k in range(1, max(n, 100) + 1)]
    assert find_multiplicative(Subject(terms, 1)).convincing
    terms[n - 1] += 1
    assert not find_multiplicative(Subject(terms, 1)).convincing


@pytest.mark.parametrize(
    ("formula", "count"), [("E.g.f.: exp(exp(x) - 1)", 65), ("G.f.: Product_{k>=1} (1 + x^k)", 45)]
)
@pytest.mark.parametrize("error", [1, PRIME], ids=["by one", "unseen modulo the prime"])
def test_a_wrong_last_term_spoils_a_series(formula, count, error):
    terms = terms_of(formula, count)
    assert guess([*terms[:-1], terms[-1] + error]) == []


def test_terms_that_the_prime_divides():
    assert guess([PRIME * each for each in terms_of("E.g.f.: exp(x*exp(x))", 20)]) == []


@pytest.mark.parametrize(
    "terms",
    [
        terms_of("G.f.: Product_{k>=1} 1/(1 - x^k)", 17),
        terms_of("G.f.: Product_{k=1..20} 1/(1 - x^k)", 45),
        terms_of("G.f.: Product_{k>=1} 1/(1 - x^(k^2))", 45),
        [int(n in (0, 1, 3, 6, 10, 15)) for n in range(20)],
        [3, 5, 9, 14, *(2**n for n in range(4, 10))],
        list(accumulate(isqrt(7 * n * n) for n in range(40))),
    ],
    ids=["few exponents", "bounded parts", "square parts", "sparse", "late power", "Beatty sums"],
)
def test_cheap_agreement_is_not_believed(terms):
    assert guess(terms) == []


def test_a_quasi_polynomial_needs_fewer_terms_than_its_recurrence():
    terms = [(n % 3 + 1) * n * n + 17 * (n % 3) * n for n in range(15)]
    [found] = guess(terms)
    assert (found.kind, found.fitted) == ("quasi-polynomial", 9)
    assert found.formula == (
        "a(n) = n^2 if n == 0 (mod 3), n*(2*n + 17) if n == 1 (mod 3), "
        "n*(3*n + 34) if n == 2 (mod 3)"
    )
    assert guess(terms[:-1]) == []  # one class would have a single confirming term


@pytest.mark.parametrize(
    "right",
    [
        "3^n + n",
        "(2^n - (-1)^n)/3",
        "n*2^n",
        "n*2^(n-1)",
        "2^(n+1) - n - 2",
        "2^n + n*(n + 1)/2",
        "5*3^n + (-2)^n",
        "floor(n^2/4)",
        "round((n + 3)^2/12)",
        "ceiling(n/2)",
        "2^n + floor(n/3)",
        "(((1 + sqrt(5))/2)^n - ((1 - sqrt(5))/2)^n)/sqrt(5)",
        "((1 + sqrt(2))^n + (1 - sqrt(2))^n)/2",
        "(1 + i)^n + (1 - i)^n",
        "4 if n == 0, 2 (mod 3), 7 if n == 1 (mod 3)",
    ],
)
@pytest.mark.parametrize("offset", [0, 1])
def test_closed_forms(right, offset):
    [found] = guess(terms_of(f"a(n) = {right}", 40, offset), offset=offset)
    assert (found.kind, found.closed_form) == ("linear", f"a(n) = {right}")


def test_a_closed_form_says_where_it_begins_or_is_absent():
    assert guess([1, *(2**n for n in range(12))])[0].closed_form == "a(n) = 2^(n-1) for n >= 1"
    assert guess(terms_of("G.f.: 1/(1 - x - x^2 - x^3)", 20))[0].closed_form is None


def test_a_closed_form_is_printed_and_leaves_the_rest_of_a_guess_alone(cli):
    [found] = guess([3**n + n for n in range(12)])
    recurrence, gf = "a(n) = 5*a(n-1) - 7*a(n-2) + 3*a(n-3) for n >= 3", found.gf
    assert found == Guess("linear", recurrence, 6, 6, 3, [5, -7, 3], gf)
    assert "\n  Closed form: a(n) = 3^n + n.\n" in str(found)
    [shown] = json.loads(cli("guess 'a(n) = 3^n + n' --offset 0 --count 12 --format json").out)[
        "guesses"
    ]
    assert list(shown) == [
        "kind",
        "formula",
        "fitted",
        "confirmed",
        "start",
        "signature",
        "gf",
        "closed_form",
    ]


def test_the_index_of_a_series_is_n():
    pandas = pytest.importorskip("pandas")
    series = pandas.Series([n * n for n in range(5, 25)], index=range(5, 25))
    assert [each.formula for each in guess(series)] == ["a(n) = n^2"]
    assert guess(series, offset=5, count=18).indices == range(5, 23)
    with pytest.raises(ValueError, match="starts at n = 5"):
        guess(series, offset=1)


def test_a_notebook_shows_guesses_as_escaped_text():
    html = guess([factorial(n) for n in range(12)])._repr_html_()
    assert "<code>a(n) = n*a(n-1) for n &gt;= 1</code>" in html
    assert "<code>E.g.f.: 1/(1 - x)</code>" in html
    assert "<li>polynomial: too few terms</li>" in guess([5])._repr_html_()
