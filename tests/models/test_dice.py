from fractions import Fraction
from itertools import product
from math import factorial

import pytest
from gmpy2 import mpz
from hypothesis import example, given
from hypothesis import strategies as st

import definitions
from oeisgen._errors import UsageError
from oeisgen.models import _power_ratio, dice, dicewars
from oeisgen.models._dice_duels import winning_rolls, winning_rolls_by_attackers
from oeisgen.models._die_sums import hit_weights_to_double
from oeisgen.models._power_ratio import floor_power_ratio, power_ratio_blocks

E = sum(Fraction(1, factorial(k)) for k in range(150))  # e, to over 250 digits


@given(st.integers(1, 4), st.integers(0, 7))
def test_hit_probability_matches_brute_force(sides, total):
    rolls = list(product(range(1, sides + 1), repeat=total))
    hits = sum(any(sum(roll[:k]) == total for k in range(total + 1)) for roll in rolls)
    assert dice.hit_probability(sides, total) == Fraction(hits, len(rolls))


@given(st.integers(1, 25), st.integers(0, 200))
def test_hit_probability_matches_the_recurrence_past_2n(sides, total):
    assert dice.hit_probability(sides, total) == definitions.hit_chances(sides, total)[total]


def test_a_negative_total_is_never_hit():
    assert dice.hit_probability(sides=6, total=-1) == 0


@given(st.integers(1, 40))
@example(14)
def test_a_whole_row_matches_the_recurrence(sides):
    chances = definitions.hit_chances(sides, 2 * sides)
    assert hit_weights_to_double(sides, int) == [p * sides**s for s, p in enumerate(chances)]


@given(st.integers(2, 45))
def test_the_likeliest_total_is_the_literal_argmax(sides):
    chances = definitions.hit_chances(sides, 5 * sides)
    best = max(chances[sides + 1 :])
    totals = [s for s in range(sides + 1, 5 * sides + 1) if chances[s] == best]
    assert totals == [dice.likeliest_total(sides)]


@given(st.integers(0, 5000))
@example(255)
@example(256)
def test_the_power_ratio_matches_the_powers(n):
    assert floor_power_ratio(n) == (n + 1) ** (n + 1) // n**n


def test_the_power_ratio_where_doubles_fail():
    n = mpz(303741)
    assert floor_power_ratio(303741) == (n + 1) ** (n + 1) // n**n == 825654
    assert next(power_ratio_blocks(303000))[1][741] == 825654


def test_the_power_ratio_at_a_googol_matches_a_rational_enclosure():
    n = 10**100
    middle = E * (n + Fraction(1, 2))
    assert floor_power_ratio(n) == int(middle - Fraction(1, n)) == int(middle + Fraction(1, n))


def test_a_close_call_raises_the_precision(monkeypatch):
    # 2n + 1 is the denominator of a continued-fraction convergent of e/2, so e (n + 1/2) is within
    # about 1/n of an integer.
    odd = next(q for k in range(15, 30) if (q := (E / 2).limit_denominator(10**k).denominator) % 2)
    n = odd // 2
    precisions, bound = set(), _power_ratio._floor_of_bound
    monkeypatch.setattr(
        _power_ratio, "_floor_of_bound", lambda n, p, way: precisions.add(p) or bound(n, p, way)
    )
    assert floor_power_ratio(n) == int(E * (n + Fraction(1, 2) - Fraction(1, 24 * n)))
    assert len(precisions) > 1


@given(st.integers(256, 10**6) | st.integers(256, 2**57))
@example(2**56 - 1)
def test_blocks_match_single_values(start):
    first, values = next(power_ratio_blocks(start))
    for i in range(len(values) - 1, -1, -331):
        assert values[i] == floor_power_ratio(first + i)


@given(st.integers(2, 3000))
def test_the_remainder_bound_behind_the_blocks(n):
    estimate = E * (n + Fraction(1, 2) - Fraction(1, 24 * n))
    assert abs(Fraction((n + 1) ** (n + 1), n**n) - estimate) < Fraction(8, n * (n - 1))


@given(st.integers(0, 3), st.integers(0, 3), st.integers(1, 6))
def test_dicewars_matches_brute_force(a, d, sides):
    expected = Fraction(definitions.dicewars_wins(a, d, sides), sides ** (a + d))
    assert dicewars.win_probability(a, d, sides=sides) == expected


@given(st.integers(2, 40), st.integers(1, 12))
def test_a_dicewars_antidiagonal_matches_its_cells(count, sides):
    cells = [winning_rolls(a, count - a, sides) for a in range(1, count)]
    assert winning_rolls_by_attackers(count, sides) == cells


def test_dicewars_beyond_the_published_table():
    assert dicewars.win_probability(8, 8) == Fraction(147666524159, 313456656384)
    sides = 10**30
    assert dicewars.win_probability(1, 1, sides=sides) == Fraction(sides - 1, 2 * sides)


def test_de_smets_table(read_table):
    rows = read_table("published/dicewars-de-smet.tsv")
    assert len(rows) == 30
    for a, d, numerator, denominator, percent in rows:
        chance = dicewars.win_probability(int(a), int(d))
        assert (chance.numerator, chance.denominator) == (int(numerator), int(denominator))
        assert round(100 * chance, 1) == Fraction(percent)


def test_refusals():
    with pytest.raises(UsageError, match="sides must be at least 1, not 0"):
        dice.hit_probability(0, 3)
    with pytest.raises(UsageError, match="the limit is 1000000"):
        dice.hit_probability(6, 10**12)
    with pytest.raises(UsageError, match="defenders must be at least 0"):
        dicewars.win_probability(1, -1)
