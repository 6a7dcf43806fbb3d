"""Every built-in against an independent oracle, by every way of reading it.

Single terms, slices, streams and the command line each reach a term by another method.
"""

import json
import random
from collections.abc import Callable
from fractions import Fraction
from itertools import chain, count, islice, product
from math import isqrt, prod
from typing import NamedTuple

import numpy as np
import oracles
import pytest
from gmpy2 import mpz
from oracles import DIGITS, EDGE_PRIMES, WORD_SIZES, Oracle

import oeisgen
from definitions import prime_beyond, risk_roll
from oeisgen import LimitError, get


def seeded(low, high, how_many):
    """Random numbers whose lengths are spread evenly."""
    chance, numbers = random.Random(f"{low} {high} {how_many}"), []
    for _ in range(how_many):
        bits = chance.randint(low.bit_length(), (high - 1).bit_length())
        numbers.append(chance.randrange(max(low, 2 ** (bits - 1)), min(high, 2**bits)))
    return numbers


def run_of(start, length):
    return range(start, start + length)


def around(centres, reach):
    return [range(centre - reach, centre + reach) for centre in centres]


def awkward_numbers():
    """Prime powers and products with a repeated prime, whose factors Python can find again."""
    numbers = [60209**3 * 170669, 524423461445968307983]  # FLINT lists a prime of each twice
    primes = [prime_beyond(k) for k in seeded(10**4, 10**6, 300)]
    for p, q, r in zip(primes[::3], primes[1::3], primes[2::3], strict=True):
        numbers += [p * p * q * r, p**3 * q, p * p * q * q]
    for p, q in zip(EDGE_PRIMES, primes, strict=False):
        numbers += [p, p**2, p**3, p**2 * q, p * q**2]
    for size in WORD_SIZES:
        below, above = (prime_beyond(isqrt(size), step) for step in (-1, 1))
        numbers += [below**2, below * above, above**2]
    for p in (2, 3, 7, 65521, 65537):
        numbers += [p**e for e in range(1, 200) if p**e < 10**60]
    return [*numbers, 10**59, prod(EDGE_PRIMES[:4]), *seeded(2**20, 2**64, 100)]


def close_calls():
    """The n for which e (n + 1/2) is all but an integer, from the continued fraction of e."""
    indices, before, convergent = [], (1, 0), (2, 1)
    for place in range(1, 120):
        quotient = 2 * (place + 1) // 3 if place % 3 == 2 else 1
        p, q = (quotient * now + then for now, then in zip(convergent, before, strict=True))
        before, convergent = convergent, (p, q)
        if p % 2 == 0 and q > 1000:
            indices.append(q // 2)
    return indices


AWKWARD = awkward_numbers()
HUGE = [*AWKWARD, *seeded(2**64, 10**300, 50)]
CLOSE_CALLS = [303741, *close_calls()]  # at the first, doubles fail
PRIMES_BELOW_2_31, PRIMES_BELOW_2_32 = 105_097_565, 203_280_221
BEFORE_WORDS = 1000  # terms of A390860


@pytest.fixture(autouse=True)
def _early_words(monkeypatch):
    monkeypatch.setattr("oeisgen.models._risk_closed_form._WORTH_NUMPY", BEFORE_WORDS)


class Case(NamedTuple):
    oracle: Oracle
    indices: list[int]  # read singly
    runs: list[range]  # read in bulk, and their ends singly
    limit: int | None = None  # the last index in reach
    term: Callable[[int, int], int] = lambda n, value: value  # from the oracle's value at n

    def expected(self, indices):
        return list(map(self.term, indices, self.oracle([(n,) for n in indices])))


class TableCase(NamedTuple):
    oracle: Oracle
    cells_of: Callable[[int], list[tuple[int, int]]]  # the (n, k) of a row or an antidiagonal
    first_row: int
    rows: list[int]
    far_cells: list[tuple[int, int]]
    row_limit: int
    indices: list[int]
    runs: list[range]

    def expected(self, indices):
        in_order = chain.from_iterable(map(self.cells_of, count(self.first_row)))
        cells = list(islice(in_order, max(indices) + 1))
        return self.oracle([cells[n - self.first_row] for n in indices])


def multiplicative(oracle):
    return Case(oracle, AWKWARD, [range(1, 500), *around(WORD_SIZES, 40)], limit=10**60 - 1)


def of_the_nth_prime(term, offset=4, far_runs=()):
    runs = [
        range(offset, 5000),
        run_of(10**5 - 1, 100),  # the last start that sieves from 2
        run_of(10**5, 5000),
        run_of(PRIMES_BELOW_2_31 - 2000, 4000),
        *far_runs,
    ]
    return Case(oracles.prime, seeded(10**3, 10**7, 6), runs, 10**11, lambda n, p: term(p))


def of_the_power_ratio(offset, term):
    # Where the terms, and not the indices, cross the sizes of words.
    slopes = Fraction("2.718281828459045235360287"), Fraction("1.718281828459045235360287")
    crossings = [size // slope for size, slope in product(WORD_SIZES, slopes)]
    runs = [
        range(offset, 2000),
        run_of(2**56 - 100, 2**15 + 200),  # the last whole block of machine words, and beyond
        *around([*WORD_SIZES, 2**56 + 50, 2**59, *crossings, *CLOSE_CALLS[:16]], 50),
    ]
    return Case(oracles.power_ratio, [*HUGE, *CLOSE_CALLS], runs, term=term)


def expansion(oracle):
    runs = [range(1, 1100), run_of(2**15 - 50, 100), range(DIGITS - 2**15 - 500, DIGITS)]
    return Case(oracle, seeded(100, DIGITS, 20), runs, limit=10**9)


def falling(antidiagonal):
    return [(n, antidiagonal + 1 - n) for n in range(1, antidiagonal + 1)]


SEQUENCES = {
    "A000005": multiplicative(oracles.divisor_count),
    "A000010": multiplicative(oracles.totient),
    "A000203": multiplicative(oracles.divisor_sum),
    "A000040": of_the_nth_prime(lambda p: p, 1, around([PRIMES_BELOW_2_32], 50)),
    "A357913": of_the_nth_prime(lambda p: pow(10, -1, p)),
    "A103876": of_the_nth_prime(lambda p: pow(-10, -1, p)),
    "A114013": of_the_nth_prime(lambda p: next(m for m in count(p, p) if m % 10 == 9)),
    "A078606": of_the_nth_prime(lambda p: min(pow(10, -1, p), -pow(-10, -1, p), key=abs)),
    "A060644": of_the_power_ratio(0, lambda n, ratio: ratio),
    "A366451": of_the_power_ratio(2, lambda n, ratio: ratio - n),
    "A000796": expansion(oracles.pi_digit),
    "A001113": expansion(oracles.e_digit),
    "A005117": Case(oracles.squarefree, seeded(10, 20_000, 20), [range(1, 2000), run_of(9000, 99)]),
    "A000041": Case(
        oracles.partitions, seeded(500, 10**7, 20), [range(500), run_of(10**4, 70)], 10**12
    ),
    "A000045": Case(
        oracles.fibonacci, seeded(500, 10**6, 20), [range(500), run_of(30_000, 70)], 10**9
    ),
    "A000108": Case(
        oracles.catalan, seeded(500, 30_000, 20), [range(500), run_of(7500, 70)], 10**8
    ),
    "A167179": Case(
        oracles.card_sets,
        HUGE,
        [range(1, 100), *around([*WORD_SIZES, *(size // 5 for size in WORD_SIZES)], 40)],
    ),
    "A390860": Case(
        oracles.armies,
        HUGE,
        [
            # A stream turns to machine words after some terms, unless it is past 2^50.
            range(1, 3000),
            run_of(2**50 - BEFORE_WORDS - 300, BEFORE_WORDS + 17_000),
            run_of(2**53 - BEFORE_WORDS - 300, BEFORE_WORDS + 1000),
            *around([*WORD_SIZES, *(size * 2797 // 2387 for size in WORD_SIZES)], 40),
        ],
    ),
}
TABLES = {
    "A007318": TableCase(
        oracles.binomial,
        lambda n: [(n, k) for k in range(n + 1)],
        first_row=0,
        rows=[*range(75), *seeded(100, 1500, 4)],
        far_cells=[(15_000, k) for k in (0, 5, 7500, 15_000, *seeded(10, 15_000, 5))],
        row_limit=50_000,
        indices=seeded(100, 200_000, 20),
        runs=[range(2900), run_of(100_000, 1000)],
    ),
    "A365443": TableCase(
        oracles.hit_weight,
        lambda n: [(n, s) for s in range(2 * n + 1)],
        first_row=0,
        rows=[*range(30), *seeded(30, 130, 4)],
        far_cells=[(256, s) for s in (0, 1, 255, 256, 257, 258, 511, 512)],
        row_limit=5000,
        indices=seeded(100, 15_000, 20),
        runs=[range(900), run_of(9900, 400)],
    ),
    "A371949": TableCase(
        oracles.risk_weight,
        falling,
        first_row=1,
        rows=[*range(1, 25), *seeded(25, 100, 4)],
        far_cells=[(200, 1), (200, 2), (150, 17), (1, 200), (2, 200), (3, 200), (64, 81)],
        row_limit=5000,
        indices=seeded(100, 5000, 20),
        runs=[range(1, 300), run_of(4050, 200)],
    ),
    "DicewarsWins": TableCase(
        oracles.duel_wins,
        falling,
        first_row=1,
        rows=[*range(1, 35), *seeded(35, 100, 4)],
        far_cells=[(300, 1), (300, 49), (300, 50), (300, 51), (1, 300), (50, 299), (256, 257)],
        row_limit=5000,
        indices=seeded(100, 5000, 20),
        runs=[range(1, 600), run_of(4050, 200)],
    ),
}
CASES = SEQUENCES | TABLES
QUICK = {"A000045", "A000108", "A005117", "A007318", "A167179", "A365443", "DicewarsWins"}
NAMES = [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in CASES]


def assert_same(places, ours, theirs):
    """Only places are shown, since a term may be too long to print."""
    assert len(ours) == len(theirs) == len(places) > 0
    assert [place for place, a, b in zip(places, ours, theirs, strict=True) if a != b][:5] == []
    assert {type(term) for term in ours} <= {int, bool}


def integer(text):
    return int(text) if len(text) < 600 else int(mpz(text, 10))


def rows_of(name):
    table = get(name)
    return table.antidiagonal if isinstance(table, oeisgen.Array) else table.row


def test_every_built_in_has_a_case():
    assert sorted(CASES) == sorted(oeisgen.names())


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_single_terms(name):
    a, case = get(name), CASES[name]
    indices = list(case.indices)
    for run in case.runs:
        middle = len(run) // 2
        indices += [*run[:3], *run[middle - 2 : middle + 2], *run[-3:]]
    assert_same(indices, [a[n] for n in indices], case.expected(indices))


@pytest.mark.parametrize("name", CASES)
def test_the_first_terms_singly_and_in_steps(name):
    """Here the fast-growing sequences cross the sizes of words."""
    a, case = get(name), CASES[name]
    run = case.runs[0][:3000]
    expected = case.expected(run)
    assert run.start == a.offset
    assert_same(run, [a[n] for n in run], expected)
    assert_same(run[1::7], get(name)[run.start + 1 : run.stop : 7], expected[1::7])
    if name in ("A000041", "A000045", "A000108", *TABLES):
        assert max(expected) > 2**64


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_slices_streams_and_the_command_line(name, cli):
    case = CASES[name]
    case.expected([n for run in case.runs for n in run])  # one call of gp serves all the runs
    for run in case.runs:
        expected = case.expected(run)
        assert_same(run, get(name)[run.start : run.stop], expected)

        indices, terms = zip(*islice(get(name).items(run.start), len(run)), strict=True)
        assert indices == tuple(run)
        assert_same(run, terms, expected)

        status, out, _ = cli(f"terms {name} --from {run.start} --count {len(run)} --format json")
        printed = json.loads(out, parse_int=integer)
        assert (status, printed["offset"]) == (0, run.start)
        assert_same(run, printed["terms"], expected)


@pytest.mark.parametrize("name", NAMES)
def test_a_few_far_terms_on_the_command_line(name, cli):
    """A short range is computed term by term, where a long one is computed in bulk."""
    run = CASES[name].runs[-1][-3:]
    status, out, _ = cli(f"terms {name} --from {run.start} --n {run[-1]}")
    assert status == 0
    assert_same(run, list(map(integer, out.split(", "))), CASES[name].expected(run))


@pytest.mark.slow
@pytest.mark.parametrize("name", TABLES)
def test_rows_and_cells(name):
    table, case = get(name), TABLES[name]
    cells = [cell for row in case.rows for cell in case.cells_of(row)]
    by_rows = [term for row in case.rows for term in rows_of(name)(row)]
    assert_same(cells, by_rows, case.oracle(cells))
    cells += case.far_cells
    assert_same(cells, [table[cell] for cell in cells], case.oracle(cells))


def test_which_numbers_are_prime():
    # The least strong pseudoprimes to the first 1, 4, 9, 12 and 13 prime bases.
    liars = [2047, 3215031751, 3825123056546413051, 318665857834031151167461]
    liars += [3317044064679887385961981]
    candidates = [*range(-3, 100), *AWKWARD, *liars, *(2**e - 1 for e in range(2, 130))]
    for run in around([*WORD_SIZES, *seeded(2**64, 2**128, 5)], 300):
        candidates += run
    primes, expected = get("A000040"), oracles.is_prime([(k,) for k in candidates])
    assert_same(candidates, [k in primes for k in candidates], expected)


@pytest.mark.slow
def test_which_numbers_are_squarefree():
    candidates = AWKWARD + [k for run in around(WORD_SIZES, 40) for k in run]
    squarefree, expected = get("A005117"), oracles.is_squarefree([(k,) for k in candidates])
    assert_same(candidates, [k in squarefree for k in candidates], expected)


@pytest.mark.slow
def test_the_primes_do_cross_the_sizes_of_words():
    below, above = oracles.prime([(PRIMES_BELOW_2_31,), (PRIMES_BELOW_2_31 + 1,)])
    assert below < 2**31 < above
    below, above = oracles.prime([(PRIMES_BELOW_2_32,), (PRIMES_BELOW_2_32 + 1,)])
    assert below < 2**32 < above


def chances_by_total(width):
    """For 2, 3, ... armies in all, the attacker's chances against 0..width-1 defenders."""
    earlier = [np.eye(1, width)[0]] * 2  # for one and for two armies fewer
    for total in count(2):
        chances = np.eye(1, width)[0]
        for (_, won), chance in risk_roll(3, 2).items():
            chances[2:] += float(chance) * earlier[1][2 - won : width - won]
        chances[total:] = 0
        for d in {1, total - 2, total - 1}:  # a side is short of dice
            if 0 < d < width:
                roll = risk_roll(min(total - d, 3), min(d, 2)).items()
                chances[d] = sum(p * earlier[lost + won - 1][d - won] for (lost, won), p in roll)
        yield total, chances
        earlier = [chances, earlier[0]]


def test_a_whole_period_of_armies_against_the_battles_themselves():
    """The oracle takes the theorem on trust, and this does not."""
    defenders, expected = range(1, 196 + 2797 + 10), []
    for total, chances in islice(chances_by_total(defenders.stop), 6000):
        assert abs(chances - 0.5).min() > 1e-10  # 6000 means of doubles err by less than 1e-11
        d = len(expected) + 1
        if d in defenders and chances[d] > 0.5:
            expected.append(1 + total - d)
    assert_same(defenders, get("A390860").first(len(defenders)), expected)


def assert_refused(name, n, cli):
    a = get(name)
    for read in (lambda: a[n], lambda: a[n : n + 100], lambda: next(a.items(n))):
        with pytest.raises(LimitError, match="limit"):
            read()
    status, out, err = cli(f"terms {name} --from {n} --count 1")
    assert (status, out) == (2, "")
    assert "limit" in err


@pytest.mark.parametrize("name", [name for name, case in SEQUENCES.items() if case.limit])
def test_an_index_out_of_reach_is_refused(name, cli):
    limit = SEQUENCES[name].limit
    for n in (limit + 1, *(size for size in WORD_SIZES if size > limit)):
        assert_refused(name, n, cli)


@pytest.mark.parametrize("name", TABLES)
def test_a_row_out_of_reach_is_refused(name, cli):
    for row in (TABLES[name].row_limit + 1, *WORD_SIZES):
        with pytest.raises(LimitError, match="limit"):
            rows_of(name)(row)
    for size in WORD_SIZES:
        with pytest.raises(LimitError, match="limit"):
            get(name)[size, size]
        assert_refused(name, size**2, cli)


@pytest.mark.parametrize(
    ("name", "k"), [("A005117", 10**60), ("A000040", 2**2203 - 1)], ids=["factoring", "proof"]
)
def test_a_candidate_out_of_reach_is_refused(name, k):
    with pytest.raises(LimitError, match="limit"):
        _ = k in get(name)


@pytest.mark.skipif(not oracles.HAS_PARI, reason="PARI/GP is not installed")
@pytest.mark.parametrize("name", CASES)
def test_the_oracle_in_python_agrees_with_pari(name):
    """So that it stays right on machines that never need it."""
    case = CASES[name]
    points = case.cells_of(12) if name in TABLES else [(n,) for n in case.runs[0][-20:]]
    assert_same(points, case.oracle.by_python(points), case.oracle(points))
