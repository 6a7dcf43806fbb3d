"""Each transform against its definition, on the command line, in Python and in formulas."""

import pickle
from itertools import count, groupby
from math import comb, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_formulas import SCALE
from sympy import binomial, divisors, mobius

from oeisgen import (
    A000005,
    DefinitionError,
    UsageError,
    define,
    read_bfile,
    transforms,
    write_bfile,
)
from oeisgen._transforms.table import TRANSFORMS

TERMS = st.lists(st.integers(-4, 6) | st.integers(-(10**30), 10**30), min_size=1, max_size=40)
OTHER = [3, -1, 0, 2, 7, 1, 1, -5]


def everything(sequence):
    return dict(sequence.items())


def numbered(terms, first=1):
    return dict(enumerate(terms, first))


def euler(a):
    total = [1] + [0] * max(*a, 0)
    for k in range(1, len(total)):
        weights = [int(binomial(a.get(k, 0) + j - 1, j)) for j in range(len(total) // k + 1)]
        total = [
            sum(weights[j] * total[n - j * k] for j in range(n // k + 1)) for n in range(len(total))
        ]
    return numbered(total, 0)


def invert(a):
    terms, b = list(a.values()), [1]
    for n in range(len(terms)):
        b.append(sum(terms[k] * b[n - k] for k in range(n + 1)))
    return numbered(b[1:], min(a))


def by_binomials(a, sign):
    low = min(a)
    return {n: sum(sign ** (n - k) * comb(n - low, k - low) * a[k] for k in a if k <= n) for n in a}


def over_divisors(a, weight, last=99):
    indices = range(1, min(max(a), last) + 1)
    return {n: sum(a.get(d, 0) * weight(n // d) for d in divisors(n)) for n in indices}


def record_places(a):
    return [n for n in a if all(a[k] < a[n] for k in a if k < n)]


def first_places(a):
    last = next(v for v in count() if v not in a.values())
    return {v: min(n for n in a if a[n] == v) for v in range(last)}


# The arguments of each, and its result for the terms by their indices
DEFINITIONS = {
    "partial_sums": ((), lambda a: {n: sum(a[k] for k in a if k <= n) for n in a}),
    "partial_products": ((), lambda a: {n: prod(a[k] for k in a if k <= n) for n in a}),
    "differences": ((), lambda a: {n: a[n + 1] - a[n] for n in a if n + 1 in a}),
    "records": ((), lambda a: numbered(a[n] for n in record_places(a))),
    "record_positions": ((), lambda a: numbered(record_places(a))),
    "first_occurrence": ((0,), first_places),
    "positions": ((2,), lambda a: numbered(n for n in a if a[n] == 2)),
    "runs": ((), lambda a: numbered([len(list(run)) for _, run in groupby(a.values())][:-1])),
    "bisection": ((1,), lambda a: {n: a[2 * n + 1] for n in range(-9, 99) if 2 * n + 1 in a}),
    "binomial": ((), lambda a: by_binomials(a, 1)),
    "inverse_binomial": ((), lambda a: by_binomials(a, -1)),
    "euler": ((), euler),
    "moebius": ((), lambda a: over_divisors(a, mobius)),
    "inverse_moebius": ((), lambda a: over_divisors(a, lambda k: 1)),
    "invert": ((), invert),
    "dirichlet": (
        (define(OTHER, offset=1),),
        lambda a: over_divisors(a, lambda k: OTHER[k - 1], 8),
    ),
    "convolution": (
        (define(OTHER, offset=1),),
        lambda a: {n + 1: sum(a[k] * OTHER[n - k] for k in a if k <= n) for n in list(a)[:8]},
    ),
}
INVERTIBLE = "binomial", "euler", "moebius", "invert"


@pytest.mark.parametrize("name", DEFINITIONS)
@settings(max_examples=15 * SCALE)
@given(TERMS, st.integers(-1, 3))
def test_the_definition(name, terms, offset):
    arguments, definition = DEFINITIONS[name]
    terms = terms[:12] if name == "euler" else terms
    found = getattr(transforms, name)(define(terms, offset=offset), *arguments)
    assert everything(found) == definition(numbered(terms, offset))


@pytest.mark.parametrize("name", INVERTIBLE)
@settings(max_examples=15 * SCALE)
@given(TERMS)
def test_an_inverse_undoes_its_transform(name, terms):
    there, back = (getattr(transforms, each) for each in (name, f"inverse_{name}"))
    a = define(terms, offset=1)
    assert everything(back(there(a))) == numbered(terms)
    assert everything(there(back(a))).items() >= numbered(terms).items()


@pytest.mark.parametrize("name", INVERTIBLE)
def test_an_inverse_undoes_it_on_many_terms(name):
    there, back = (getattr(transforms, each) for each in (name, f"inverse_{name}"))
    assert back(there("A000005")).first(700) == A000005().first(700)


def test_complement():
    assert list(transforms.complement(define([-2, 0, 2, 2, 3, 7]))) == [1, 4, 5, 6]
    with pytest.raises(DefinitionError, match=r"never fall, but a\(5\) = 2 follows 3"):
        transforms.complement("A000005").first(9)


def cell(n, k):
    return 100 * n + k


@pytest.mark.parametrize(
    ("table", "column", "diagonal", "sums"),
    [
        ("T(n,k) = 100*n + k", range(2, 9), range(2, 9), lambda n: range(n + 1)),
        ("T(n,k) = 100*n + k, n >= 1, 0 <= k < n", range(3, 9), None, lambda n: range(n)),
        ("A(n,k) = 100*n + k", range(9), range(2, 9), None),
    ],
)
def test_rows_columns_and_diagonals(table, column, diagonal, sums):
    a = define(table)
    assert transforms.column(a, 2)[:9] == [cell(n, 2) for n in column]
    if diagonal:
        assert transforms.diagonal(a, 2)[:9] == [cell(n, n - 2) for n in diagonal]
    cells = [(5, k) for k in sums(5)] if sums else [(i, 5 - i) for i in range(6)]
    assert transforms.row_sums(a)[5] == sum(cell(*each) for each in cells)


def test_an_irregular_table_has_0_where_a_row_is_too_short():
    def row(n):
        return [d for d in range(2, n + 1) if n % d == 0]

    table = define(row, offset=1)
    assert transforms.column(table, 2).first(6) == [0, 0, 0, 4, 0, 3]
    assert transforms.row_sums(table).first(6) == [0, 2, 3, 6, 5, 11]


def test_every_transform_is_offered_and_tested():
    offered = {name for name, each in TRANSFORMS.items() if each.is_offered}
    others = {"complement", "row_sums", "column", "diagonal", "inverse_euler", "inverse_invert"}
    assert offered == set(transforms.__all__) == {*DEFINITIONS, *others}


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("Partial sums of A000005", [1, 3, 5, 8, 10]),
        ("Euler transform of period 2 sequence [1, 0, ...]", [1, 1, 1, 2, 2]),
        ("Convolution inverse of A000041", [1, -1, -1, 0, 0]),
        ("Antidiagonal sums of A007318", [1, 1, 2, 3, 5]),
        ("Dirichlet convolution of A000010 and A000005", [1, 3, 4, 7, 6]),
        ("Binomial transform of first differences of A000290", [1, 4, 12, 32, 80]),
    ],
)
def test_in_a_formula(formula, terms):
    assert define(formula).first(5) == terms


def test_then_may_be_repeated_and_names_the_result(cli):
    outcome = cli("b-file A007318 --then 'column(2)' --then partial-sums --n 6 --name A999001")
    assert outcome.status == 0, outcome.err
    assert (read_bfile("b999001.txt").offset, read_bfile("b999001.txt").terms) == (
        2,
        [1, 4, 10, 20, 35],
    )
    assert cli("terms a(n)=n --then 'convolution(a(n) = 2^n)' --count 3").out == "2, 8, 22\n"
    assert "%N Draft Records in A000045." in cli("entry A000045 --then records --count 9").out


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("sums", "unknown transform 'sums'; there are partial-sums, "),
        ("column", 'write --then "column(k)"'),
        ("positions(x)", "its argument is an integer"),
        ("runs(2)", 'write --then "runs"'),
        ("row-sums", "A000005 is no table"),
    ],
)
def test_a_wrong_step(cli, step, words):
    outcome = cli("terms A000005 --then", step)
    assert (outcome.status, words in outcome.err) == (2, True), outcome.err


def test_a_column_before_the_first_is_refused():
    with pytest.raises(UsageError, match="the columns of A007318 begin with 0"):
        transforms.column("A007318", -1)


@pytest.mark.parametrize("name", ["partial_sums", "binomial", "euler"])
def test_a_hard_source_is_computed_no_further_than_needed(name):
    def a(n):
        assert n <= 40
        return n

    assert write_bfile(getattr(transforms, name)(define(a, offset=1)), n=40).complete


def test_a_transform_of_listed_terms_counts_as_listed(cli):
    write_bfile("A000005", "terms.txt", n=20)
    write_bfile(transforms.partial_sums("A000005"), "b999001.txt", n=20)
    check = "check b999001.txt --require-generator --then partial-sums --sequence"
    assert (cli(check, "A000005").status, cli(check, "terms.txt").status) == (0, 1)


def test_it_can_be_pickled():
    assert pickle.loads(pickle.dumps(transforms.euler("A000005"))).first(4) == [1, 1, 3, 5]
