from decimal import Decimal
from fractions import Fraction
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import definitions
from oeisgen._errors import LimitError, UsageError
from oeisgen.models import _risk_exact, _risk_methods, risk
from oeisgen.models._risk_band import stretches
from oeisgen.models._risk_frontier import frontier
from oeisgen.models._risk_methods import _settled, fewest_by_the_band
from oeisgen.models._risk_rules import Rules

HALF = Fraction(1, 2)
any_rules = st.builds(Rules, st.integers(2, 6), st.integers(1, 3), st.integers(1, 3)) | st.builds(
    Rules, st.integers(2, 3), st.integers(1, 4), st.integers(1, 4)
)
armies = st.integers(0, 14)
LOPSIDED = {"sides": 2, "attack_dice": 1, "defense_dice": 10}


def exact_frontier(rules, threshold, count):
    found = {}
    for s, cells in enumerate(_risk_exact.antidiagonals(rules, count), start=1):
        bar = threshold.numerator * rules.unit ** (s - 1)
        for d, cell in enumerate(cells):
            if d not in found and cell * threshold.denominator >= bar:
                found[d] = s - d
        if len(found) > count:
            return [found[d] for d in range(1, count + 1)]
    raise AssertionError("the table never ends")


def test_three_dice_against_two():
    outcomes = {loss: chance * 7776 for loss, chance in risk.roll_outcomes().items()}
    assert outcomes == {(0, 2): 2890, (1, 1): 2611, (2, 0): 2275}


@given(any_rules)
def test_one_roll_matches_brute_force(rules):
    sides, red, white = rules
    assert risk.roll_outcomes(red, white, sides=sides) == definitions.risk_roll(red, white, sides)


def test_a_die_may_have_any_number_of_sides():
    sides = 10**30
    assert risk.roll_outcomes(1, 1, sides=sides)[0, 1] == Fraction(sides - 1, 2 * sides)


@given(armies, armies, any_rules)
def test_win_probability_matches_the_recurrence(a, d, rules):
    chance = risk.win_probability(a, d, **rules._asdict())
    assert chance == definitions.risk_win(a, d, *rules)
    assert type(chance.numerator) is type(chance.denominator) is int


@given(armies, armies, any_rules)
def test_survivors_match_a_step_by_step_battle(a, d, rules):
    assert risk.survivors(a, d, **rules._asdict()) == definitions.risk_survivors(a, d, *rules)


@given(any_rules)
def test_the_exact_table_matches_the_recurrence(rules):
    for s, cells in enumerate(islice(_risk_exact.antidiagonals(rules), 14), start=1):
        scale = rules.unit ** (s - 1)
        expected = [definitions.risk_win(s - d, d, *rules) * scale for d in range(s + 1)]
        assert [int(cell) for cell in cells] == expected


def test_single_battles_match_the_table_far_from_the_edges():
    cells = next(islice(_risk_exact.antidiagonals(Rules()), 200, None))
    for d in range(1, 201, 7):
        assert _risk_exact.wins(Rules(), 201 - d, d) == cells[d]


def test_osbornes_table(read_table):
    rows = read_table("published/risk-osborne-2003.tsv")
    cells = {(int(row[0]), d): Fraction(row[d]) for row in rows for d in range(1, 11)}
    assert len(cells) == 100
    assert {battle: round(risk.win_probability(*battle), 3) for battle in cells} == cells


@given(
    st.integers(1, 12), st.fractions(0, 1, max_denominator=50).filter(lambda t: t < 1), any_rules
)
def test_attackers_needed_is_the_literal_minimum(d, threshold, rules):
    needed = risk.attackers_needed(d, threshold, **rules._asdict())
    assert needed == definitions.risk_needed(d, threshold, *rules)


@pytest.mark.parametrize("rules", [Rules(), Rules(4, 1, 1), Rules(3, 4, 3), Rules(8, 2, 3)])
def test_every_cell_of_the_band_lies_within_its_error_bound(rules):
    exact = _risk_exact.antidiagonals(rules)
    leaps = 0
    for stretch in stretches(rules):
        table = stretch.table(1, stretch.armies + 130)
        beyond = stretch.first_below(0.25)
        for s, row in enumerate(table.tolist(), start=stretch.armies):
            scale = rules.unit ** (s - 1)
            chances = [int(cell) / scale for cell in next(exact)[1:]] + [0] * (len(row) - s)
            assert max(abs(x - p) for x, p in zip(row, chances, strict=True)) <= stretch.error
            assert max(chances[beyond - 1 :], default=0) < 0.25
        leaps += len(table) > 1
        if leaps == 2:
            break
    assert stretch.error < 1e-10


@pytest.mark.parametrize(
    ("rules", "threshold", "count"),
    [
        (Rules(), HALF, 300),
        (Rules(), Fraction(999, 1000), 200),
        (Rules(), Fraction(1, 10**6), 300),
        (Rules(8, 3, 3), Fraction(1, 3), 150),
        (Rules(6, 1, 1), Fraction(3, 4), 150),
    ],
)
def test_the_frontier_matches_the_exact_table(rules, threshold, count):
    assert list(islice(fewest_by_the_band(rules, threshold), count)) == exact_frontier(
        rules, threshold, count
    )


def test_what_the_band_leaves_in_doubt_is_settled():
    candidates = list(frontier(Rules(), HALF, 100, 106, slack=0.04))
    assert not any(is_certain for _, is_certain in candidates)
    settled = [_settled(Rules(), HALF, each, d) for d, each in enumerate(candidates, start=100)]
    assert settled == exact_frontier(Rules(), HALF, 106)[99:]


@pytest.mark.parametrize(("a", "d"), [(3, 3), (167, 196), (855, 1000)])
def test_a_threshold_that_doubles_cannot_tell_from_a_chance(a, d):
    chance, hair = risk.win_probability(a, d), Fraction(1, 10**40)
    assert [risk.attackers_needed(d, chance + nudge) for nudge in (-hair, 0, hair)] == [a, a, a + 1]


@pytest.mark.parametrize("threshold", [Fraction(1, 10**15), 1 - Fraction(1, 10**15)])
def test_extreme_thresholds(threshold):
    assert risk.attackers_needed(40, threshold) == definitions.risk_needed(40, threshold)


@pytest.mark.parametrize("threshold", [0.9, "0.9", "9/10", Decimal("0.9")])
def test_ways_to_write_a_threshold(threshold):
    assert risk.attackers_needed(10, threshold) == definitions.risk_needed(10, Fraction(9, 10))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: risk.win_probability(-1, 2), UsageError, "attackers must be at least 0"),
        (lambda: risk.win_probability(2.0, 2), UsageError, "must be an integer, not 2.0"),
        (lambda: risk.win_probability(2, 2, sides=1), UsageError, "sides must be at least 2"),
        (lambda: risk.win_probability(10**9, 2), LimitError, "limit is 100000; win_bounds"),
        (lambda: risk.attackers_needed(3, 50), UsageError, "from 0 to 1, not 50"),
        (lambda: risk.attackers_needed(3, Fraction(3, 2)), UsageError, "to 1, not 3/2$"),
        (lambda: risk.attackers_needed(3, -(10**5000)), UsageError, r"not -10+\.\.\.0+ \(5001 d"),
        (lambda: risk.attackers_needed(3, Fraction(10**5000, 7)), UsageError, r"01 digits\)/7$"),
        (lambda: risk.attackers_needed(3, float("nan")), UsageError, "from 0 to 1"),
        (lambda: risk.attackers_needed(3, 1), UsageError, "certain"),
        (lambda: risk.attackers_needed(10**1001, 0.9), LimitError, r"the limit is 10\^1000"),
        (lambda: risk.attackers_needed(10**9, "1e-9000"), LimitError, "about a minute"),
        (lambda: risk.win_bounds(10**1001, 2), LimitError, r"the limit is 10\^1000"),
        (lambda: risk.win_bounds(2, 2, 1001), LimitError, "the limit is 1000"),
        (lambda: risk.win_bounds(2, 2, -1), UsageError, "digits must be at least 0"),
        (lambda: risk.win_bounds(10**12, 10**9, 300, **LOPSIDED), LimitError, "about a minute"),
    ],
)
def test_refusals(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_close_call_too_large_to_settle_is_refused(monkeypatch):
    chance, _ = risk.win_bounds(853416227281, 10**12, 150)
    monkeypatch.setattr(_risk_methods, "_CLOSE_CALL_SECONDS", 0.1)
    with pytest.raises(LimitError, match="at least 853416227281 attackers"):
        risk.attackers_needed(10**12, chance)
