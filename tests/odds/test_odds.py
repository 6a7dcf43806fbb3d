import csv
import json
from decimal import Decimal
from fractions import Fraction
from itertools import product

import pytest
from flint import ctx
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

from definitions import dicewars_wins, hit_chances, risk_needed, risk_survivors, risk_win
from oeisgen._odds.games import Die, Risk
from oeisgen.models import dice, dicewars, risk
from oeisgen.models._dice_bounds import duel_bounds, hit_bounds
from oeisgen.models._enclosure import Enclosure
from oeisgen.models._risk_band import band_bounds
from oeisgen.models._risk_rules import Rules
from oeisgen.models._risk_survivors import exact_survivors, survivor_bounds

RULES = [Rules(), Rules(4, 1, 1), Rules(3, 2, 3), Rules(2, 4, 1), Rules(3, 3, 3)]


@pytest.fixture
def rows(cli):
    def run(arguments):
        status, out, _ = cli(f"odds {arguments} --format json")
        assert status == 0
        return json.loads(out, parse_float=Decimal)["rows"]

    return run


def encloses(bounds, value, width):
    tight = bounds.high - bounds.low <= Fraction(width) * bounds.scale
    return bounds.low <= value * bounds.scale <= bounds.high and tight


def rounded(value, digits):
    return Decimal(f"{round(value * 10**digits)}e-{digits}")


def mean_survivors(ends):
    return [sum(left[side] * chance for left, chance in ends.items()) for side in (0, 1)]


def test_the_dicewars_table_as_published(cli, read_table):
    out = cli("odds dicewars 2..6 1..6 --digits 1 --format csv").out
    names = ("attackers", "defenders", "numerator", "denominator", "percent")
    ours = [[row[name] for name in names] for row in csv.DictReader(out.splitlines())]
    assert len(ours) == 30
    assert ours == read_table("published/dicewars-de-smet.tsv")


def test_osbornes_table_as_published(cli, rows, read_table):
    published = [
        Decimal(cell) * 100
        for row in read_table("published/risk-osborne-2003.tsv")
        for cell in row[1:]
    ]
    assert [row["percent"] for row in rows("risk 1..10 1..10 --digits 1")] == published
    grid = cli("odds risk 1..10 1..10 --digits 1").out.splitlines()[1:11]
    texts = [{0: "<0.1%", 100: ">99.9%"}.get(cell, f"{cell:.1f}%") for cell in published]
    assert [cell for line in grid for cell in line.split()[1:]] == texts


@pytest.mark.parametrize("rules", RULES)
def test_risk_follows_the_definition(rows, rules):
    options = "--sides {} --attack-dice {} --defense-dice {}".format(*rules)
    for row in rows(f"risk 1..6 5,1,2 --survivors --digits 7 {options}"):
        battle = row["attackers"], row["defenders"]
        chance = risk_win(*battle, *rules)
        assert (Fraction(row["fraction"]), row["percent"]) == (chance, rounded(100 * chance, 7))
        means = [rounded(mean, 7) for mean in mean_survivors(risk_survivors(*battle, *rules))]
        assert [row["attackers_left"], row["defenders_left"]] == means
    needed = rows(f"risk --needed 10%,0.5 --needed 9/10 3,1..2 {options}")
    cases = product((3, 1, 2), (Fraction(1, 10), Fraction(1, 2), Fraction(9, 10)))
    assert [row["attackers"] for row in needed] == [risk_needed(*case, *rules) for case in cases]


def test_dicewars_and_the_die_follow_their_definitions(rows):
    for row in rows("dicewars 1..4 1..3 --sides 3"):
        a, d = row["attackers"], row["defenders"]
        assert Fraction(row["fraction"]) == Fraction(dicewars_wins(a, d, 3), 3 ** (a + d))
    assert [Fraction(row["fraction"]) for row in rows("die 5 0..30")] == hit_chances(5, 30)
    for row in rows("die 2..12"):
        beyond = dict(list(enumerate(hit_chances(row["sides"], 80)))[row["sides"] + 1 :])
        assert max(beyond, key=beyond.get) == row["total"]
        assert beyond[row["total"]] == Fraction(row["fraction"])


@pytest.mark.parametrize("rules", RULES)
def test_the_bounds_on_battles_hold(rules):
    battles = list(product([*range(1, 300, 19), 2, 3], [*range(1, 250, 21), 2]))
    for bounds, chance in zip(band_bounds(rules, battles), Risk(rules).exact(battles), strict=True):
        assert encloses(bounds, chance, 1e-10)
    battles = [(75, 85), (1, 90), (200, 2), (3, 3), (2, 1)]
    for battle, sides in zip(battles, survivor_bounds(rules, battles), strict=True):
        means = mean_survivors(risk.survivors(*battle, **rules._asdict()))
        for bounds, exact, mean in zip(sides, exact_survivors(rules, *battle), means, strict=True):
            assert encloses(bounds, mean, 1e-9)
            assert encloses(exact, mean, 0)


@given(
    st.integers(1, 400), st.integers(-60, 60), st.sampled_from([2, 3, 6, 1000]), st.integers(4, 120)
)
def test_the_bounds_on_duels_hold(attackers, more, sides, bits):
    defenders, precision = max(1, attackers + more), ctx.prec
    chance = dicewars.win_probability(attackers, defenders, sides=sides)
    assert encloses(duel_bounds(attackers, defenders, sides, bits), chance, 2.0 ** (7 - bits))
    assert ctx.prec == precision


@pytest.mark.parametrize("sides", [2, 3, 6, 21])
@pytest.mark.parametrize("bits", [1, 5, 40])
def test_the_bounds_on_hits_hold(sides, bits):
    for total, chance in enumerate(hit_chances(sides, sides * (bits + 2))):
        assert encloses(hit_bounds(sides, total, bits), chance, 2.0 ** (2 - bits))


@given(st.fractions(0, 2, max_denominator=400), st.sampled_from([1, 100, 1000]))
def test_rounding_is_to_nearest_and_ties_to_even(value, factor):
    assert Enclosure.exactly(value).rounded(factor) == round(value * factor)


def test_bounds_across_a_tie_decide_nothing():
    assert [Enclosure.around(x, 1e-3).rounded(1) for x in (0.498, 0.5005, 0.502)] == [0, None, 1]


def test_large_cases_get_certified_digits(rows):
    for arguments, chance in [
        ("risk 2000 2300", risk.win_probability(2000, 2300)),
        ("dicewars 2000 2010", dicewars.win_probability(2000, 2010)),
        ("die 700 2500", dice.hit_probability(700, 2500)),
        ("die 6 2500", dice.hit_probability(6, 2500)),
    ]:
        for digits in (0, 6, 40):
            [row] = rows(f"{arguments} --digits {digits}")
            assert (row["percent"], row["fraction"]) == (rounded(100 * chance, digits), None)


def test_survivors_to_more_digits_than_doubles_hold(rows):
    [row] = rows("risk 40 45 --survivors --digits 30")
    means = [rounded(mean, 30) for mean in mean_survivors(risk.survivors(40, 45))]
    assert [row["attackers_left"], row["defenders_left"]] == means


def test_a_table_of_thousands_needs_no_exact_battle(rows, monkeypatch):
    monkeypatch.setattr(Risk, "exact", None)
    table = rows("risk 8500..8560 9990..10010")
    fewest = min(r["attackers"] for r in table if r["defenders"] == 10000 and r["percent"] >= 50)
    assert fewest + 1 == 8536  # A390860(10000)


@pytest.mark.parametrize("total", [1500, 1501, 1530, 1560, 3000])
def test_a_chance_beside_a_tie_is_refined(rows, monkeypatch, total):
    """The limit for 63 sides is 3.125%, and the chance is within 10^-20 of it."""
    monkeypatch.setattr(Die, "exact", None)
    assert rows(f"die 63 {total}")[0]["percent"] == rounded(
        100 * dice.hit_probability(63, total), 2
    )


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ("dicewars 7 1", "100.00%"),
        ("dicewars 6 1", ">99.99%"),
        ("dicewars 1 6", "0.00%"),
        ("dicewars 1 5 --digits 0", "<1%"),
        ("dicewars 6001 1000", "100.00%"),
        ("dicewars 6000 1000", ">99.99%"),
        ("dicewars 1000 6000", "0.00%"),
        ("dicewars 1000 5999", "<0.01%"),
        ("risk 5000 1", ">99.99%"),
        ("risk 1 5000 --digits 8", "<0.00000001%"),
        ("die 6 0", "100.00%"),
        ("die 10^9 10^18", "<0.01%"),
    ],
)
def test_only_a_certainty_is_called_0_or_100(cli, rows, arguments, text):
    assert rows(arguments)[0]["text"] == text
    assert f": {text} (" in cli(f"odds {arguments}").out


def test_exact_gives_fractions_of_any_length(cli):
    *_, numerator, denominator = cli("odds risk 1500 1700 --exact --format csv").out.split(",")
    assert len(denominator) > 4300
    assert mpq(f"{numerator}/{denominator}") == risk.win_probability(1500, 1700)


@pytest.mark.parametrize("form", ["text", "csv", "json"])
@pytest.mark.parametrize("arguments", ["3 2", "1..2 1..2", "--needed 90% 4"])
def test_risk_says_which_armies_count(cli, arguments, form):
    _, out, err = cli(f"odds risk {arguments} --format {form}")
    assert "left at home is not counted" in (err if form == "csv" else out)


@pytest.mark.parametrize("chance", ["0.99", "0.00000000000000000001"])
def test_a_range_of_needed_attackers_agrees_with_single_ones(rows, chance):
    table = rows(f"risk --needed {chance} 10^12,1..1000..333,10^5")
    singly = [risk.attackers_needed(row["defenders"], chance) for row in table]
    assert [row["attackers"] for row in table] == singly


def test_risk_at_any_size(cli, rows):
    assert ">99.999999999999999%" in cli("odds risk 200000 7 --digits 15").out
    table = rows("risk 853414373,3 10^9,2 --digits 28")
    assert [row["percent"] for row in table] == [
        Decimal("49.9997963309860277015647740268"),
        100,
        0,
        rounded(100 * risk.win_probability(3, 2), 28),
    ]
    needed = [row["attackers"] for row in rows("risk --needed 90%,1e-30,10^-30 10^12")]
    assert needed == [853416227281, 853397781211, 853397781211]
    attackers = risk.attackers_needed(10**100, 0.9)
    assert (
        f"10^100 defenders takes {attackers} attackers" in cli("odds risk --needed .9 10^100").out
    )


def test_a_long_table_of_decided_battles_is_not_refused(monkeypatch):
    monkeypatch.setattr("oeisgen.models._risk_methods.MAX_SECONDS", 3)  # as 100000 in a minute
    battles = [(10**9 + more, 10**9) for more in range(5000)]
    assert {each.rounded(10**40) for each in Risk(Rules()).bounds(battles, 160)} == {10**40}


def test_a_large_table_to_many_digits(rows):
    table = rows("risk 1001..1020 1101..1120 --digits 40")
    for row in table[::133]:
        chance = risk.win_probability(row["attackers"], row["defenders"])
        assert row["percent"] == rounded(100 * chance, 40)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("risk 3", "give ATTACKERS and DEFENDERS"),
        ("risk 0 3", "attackers must be at least 1"),
        ("risk 3 x", "not an integer"),
        ("risk 3 1.5", "not an integer"),
        ("risk 3 1,000", "is not like"),
        ("risk 3 1..", "is not like"),
        ("risk 3 5..1", "is empty"),
        ("risk 3 1..5..0", "is empty"),
        ("risk 3 1..10^30", "the limit is 1000000 numbers"),
        ("risk 1..2000 1..2000", "the limit is 1000000"),
        ("risk 3 10^1001", "the limit is 10^1000"),
        ("risk 3 2 --sides 1", "sides must be at least 2"),
        ("risk 3 2 --attack-dice 11", "the limit is 10"),
        ("risk 3 2 --digits 51", "the limit is 50"),
        ("risk 10^6 10^6 --exact", "about a minute"),
        ("risk 853400000..853499999 10^9 --digits 40", "fewer digits or fewer battles"),
        ("risk 10^1000 3 --exact", "about a minute"),
        ("risk 10^1000 3 --survivors", "for their product"),
        ("risk 10^5 10^5 --survivors", "for their product"),
        ("risk --needed 90 3", "such as 90%"),
        ("risk --needed 100% 3", "below 1"),
        ("risk --needed 1/0 3", "is not a chance"),
        ("risk --needed 90% 3 2", "DEFENDERS alone"),
        ("risk --needed 0.0001% 1..10^6", "about a minute"),
        ("dicewars 3 2 --sides 0", "at least 2"),
        ("dicewars 10^9 10^9 --exact", "about a minute"),
        ("die 1", "at least 2"),
        ("die 10^100", "the limit is"),
        ("die 63 10^9", "one digit more"),
    ],
)
def test_a_bad_request_gets_one_line(cli, arguments, message):
    status, out, err = cli(f"odds {arguments}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
