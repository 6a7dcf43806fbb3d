"""The table in fixed point and the waves, against exact battles, the band and the closed form."""

import os
import random
import subprocess
import sys
from fractions import Fraction
from functools import cache
from itertools import islice

import pytest
from flint import ctx

import definitions
from oeisgen import A390860
from oeisgen.models import _risk_exact, risk
from oeisgen.models._risk_band import band_bounds
from oeisgen.models._risk_costs import armies_for
from oeisgen.models._risk_frontier import frontier
from oeisgen.models._risk_methods import exact_chances
from oeisgen.models._risk_rules import Rules
from oeisgen.models._risk_table import antidiagonals, table_bounds, table_candidates
from oeisgen.models._risk_waves import Waves, _first

SCALE = int(os.environ.get("OEISGEN_TEST_SCALE", "1"))  # for a longer search by hand
RULES = [
    Rules(),
    Rules(6, 1, 1),
    Rules(2, 2, 1),
    Rules(2, 2, 2),
    Rules(6, 1, 3),
    Rules(8, 3, 3),
    Rules(3, 5, 2),
    Rules(4, 4, 5),
    Rules(100, 3, 2),
    Rules(10**12, 2, 2),
]
each_rules = pytest.mark.parametrize("rules", RULES, ids=str)
shared_waves, shared_chance = cache(Waves), cache(risk.win_probability)


def holds(bounds, chance, bits):
    is_tight = (bounds.high - bounds.low) << bits <= 8 * bounds.scale
    return bounds.low <= chance * bounds.scale <= bounds.high and is_tight


def near_even(rules, armies, rng, spread):
    """A battle of so many armies, within `spread` square roots of even odds."""
    middle = armies * 10**9 // armies_for(rules, 10**9)
    defenders = middle + round(rng.uniform(-spread, spread) * armies**0.5)
    defenders = min(max(defenders, 1), armies - 1)
    return armies - defenders, defenders


@each_rules
@pytest.mark.parametrize("bits", [1, 60])
def test_every_cell_of_the_table_lies_within_its_bounds(rules, bits):
    tables = antidiagonals(rules, bits), _risk_exact.antidiagonals(rules)
    for row, exact in islice(zip(*tables, strict=False), 130):
        for d, cell in enumerate(exact):
            low, high, scale = row.bounds(d)
            assert low * exact[0] <= cell * scale <= high * exact[0]
    assert (high - low) << bits < scale


@each_rules
def test_a_table_that_is_cut_to_few_defenders(rules):
    battles = [(1, 1), (2, 7), (9, 3), (400, 5)]
    found = zip(table_bounds(rules, battles, 200), exact_chances(rules, battles), strict=True)
    assert all(holds(bounds, chance, 200) for bounds, chance in found)


@each_rules
@pytest.mark.parametrize("bits", [3, 30, 100])
def test_the_waves_hold_the_exact_chance(rules, bits):
    rng, waves, precision = random.Random(bits), Waves(rules, bits), ctx.prec
    for more in [0, 1, rules.pairs, *(rng.randint(2, 500) for _ in range(SCALE))]:
        armies = max(2, waves.least_armies + more)
        battle = near_even(rules, armies, rng, spread=rng.choice([1, 1, 8]))
        assert holds(waves.bounds(*battle), exact_chances(rules, [battle])[0], bits), battle
    assert ctx.prec == precision


@each_rules
def test_the_waves_agree_with_the_band_across_a_whole_antidiagonal(rules):
    battles, waves = [(20_000 - d, d) for d in range(1, 20_000, 67)], Waves(rules, 40)
    for battle, by_band in zip(battles, band_bounds(rules, battles), strict=True):
        assert float(waves.bounds(*battle)) == pytest.approx(float(by_band), abs=1e-10)


@each_rules
@pytest.mark.parametrize("threshold", ["1/2", "9/10", "1/100000", "99999/100000"])
def test_the_thresholds_are_those_of_the_band(rules, threshold):
    threshold, waves = Fraction(threshold), shared_waves(rules, 64)
    first = waves.least_defenders
    by_band = dict(enumerate(frontier(rules, threshold, first, first + 2000), start=first))
    for d in [first, *random.Random(1).sample(sorted(by_band), SCALE)]:
        assert waves.candidate(threshold, d) == (by_band[d][0], True)


@pytest.mark.parametrize("rules", RULES[:5], ids=str)
@pytest.mark.parametrize("threshold", [Fraction(1, 10**20), Fraction(2, 3), 1 - Fraction(1, 10**5)])
def test_the_thresholds_of_the_table_follow_the_definition(rules, threshold):
    expected = [(definitions.risk_needed(d, threshold, *rules), True) for d in (1, 2, 9, 30)]
    assert table_candidates(rules, threshold, [1, 2, 9, 30], 110) == expected


def test_even_odds_by_the_waves_are_those_of_the_closed_form():
    rng, waves = random.Random(1), Waves(Rules(), 220)
    for digits in [3, 6, 9, 15, 19, 20, 21, 30, 50, 75, 100]:
        n = rng.randrange(10 ** (digits - 1) * 5, 10**digits)
        assert waves.candidate(Fraction(1, 2), n) == (A390860()[n] - 1, True)


def test_values_that_two_other_implementations_agree_on():
    for bound in risk.win_bounds(853414373, 10**9):
        assert round(bound * 10**30) == 499997963309860277015647740268
    assert risk.attackers_needed(10**12, 0.9) == 853416227281
    assert risk.attackers_needed(10**12, 1e-30) == 853397781211


@pytest.mark.parametrize("digits", [0, 7, 30, 100])
def test_win_bounds_are_as_close_as_was_asked(digits):
    for battle in (0, 0), (0, 3), (3, 0), (1, 1), (10, 8), (855, 1000), (3000, 7), (7, 3000):
        low, high = risk.win_bounds(*battle, digits)
        assert 0 <= low <= shared_chance(*battle) <= high <= 1
        assert high - low <= Fraction(1, 10**digits)
    low, high = risk.win_bounds(A390860()[10**100] - 1, 10**100, digits=digits)
    assert (type(low.numerator), type(high)) == (int, Fraction)
    assert 0 < high - low <= Fraction(1, 10**digits)
    assert high > Fraction(1, 2) > low - Fraction(1, 10**49)


def test_the_worst_dice():
    rules = Rules(2, 1, 10)
    low, high = risk.win_bounds(4000, 10, 9, **rules._asdict())
    assert low <= exact_chances(rules, [(4000, 10)])[0] <= high < low + Fraction(1, 10**9)
    needed = risk.attackers_needed(10, 2e-9, **rules._asdict())
    too_few, enough = exact_chances(rules, [(needed - 1, 10), (needed, 10)])
    assert too_few < 2e-9 <= enough


def test_thresholds_that_are_extreme_against_few_defenders():
    assert risk.attackers_needed(1, 1 - Fraction(1, 10**200), sides=2, attack_dice=1) == 1601
    assert risk.attackers_needed(1, 1 - Fraction(1, 10**200), **Rules(2, 1, 10)._asdict()) == 1601
    assert risk.attackers_needed(3000, "1e-9999") == 1
    alone = risk.win_probability(1, 100)
    assert [risk.attackers_needed(d, alone) for d in (99, 100, 101)] == [1, 1, 2]


def test_a_threshold_that_is_very_near_a_chance():
    attackers = 853416227281
    low, high = risk.win_bounds(attackers, 10**12, 60)
    hair = Fraction(1, 10**60)
    assert risk.attackers_needed(10**12, low - hair) == attackers
    assert risk.attackers_needed(10**12, high + hair) == attackers + 1


@pytest.mark.parametrize("guess", [0, 1, 6, 7, 8, 10**30])
@pytest.mark.parametrize("first", [0, 1, 7, 10**20])
def test_the_search_from_any_guess(first, guess):
    assert _first(lambda i: i >= first, guess) == first


def test_one_large_battle_does_not_load_numpy():
    script = "import sys; from oeisgen.models import risk; risk.win_bounds(10**9, 10**9)"
    command = [sys.executable, "-c", f"{script}; exit('numpy' in sys.modules)"]
    assert subprocess.run(command, check=False).returncode == 0
