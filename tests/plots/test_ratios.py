"""Plots of a(n) / per(n)."""

import math
import os
import random
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import gmpy2
import numpy as np
import pytest
import sympy
from flint import arb

from oeisgen import BFile, LimitError, Sequence, UsageError, get, plot, register
from oeisgen._deadline import TimeUp
from oeisgen._formulas.terms import Terms
from oeisgen._library.known_terms import Copies
from oeisgen._numbers.reals import UndefinedError
from oeisgen._plots import canvas
from oeisgen._plots.divisors import Divisor
from oeisgen._plots.quick_balls import QuickFormula

SCALE = int(os.environ.get("OEISGEN_TEST_SCALE", "1"))
PRIMES, FIBONACCI, CATALAN = map(get, ("A000040", "A000045", "A000108"))


def curves(axes):
    """Without rules, arrowheads and the large markers of a long one."""
    lines = [line for line in axes.lines if line.get_zorder() == 2 and line.get_clip_on()]
    lines = [line for line in lines if line.get_marker() != "None"]
    return [dict(zip(*line.get_data(), strict=True)) for line in lines]


def ratios(*sources, **options):
    [curve] = curves(plot(*sources, scale="linear", **options))
    return curve


def notes(axes):
    return " ".join(text.get_text() for text in axes.texts).replace("\n", " ")


def ticks(axes):
    return {label.get_text(): label.get_position()[1] for label in axes.get_yticklabels()}


def test_primes_per_n_log_n():
    axes = plot(PRIMES, per="n log n", n=50)
    expected = {n: PRIMES[n] / (n * math.log(n)) for n in range(2, 51)}
    assert curves(axes) == [pytest.approx(expected, rel=1e-14)]
    assert axes.get_ylabel() == "a(n) / (n*log(n))"
    assert "Left out: n = 1, where n*log(n) is 0." in notes(axes)


def test_both_sides_may_overflow_floats():
    axes = plot(CATALAN, per="4^n/n^(3/2)", n=2000)
    expected = float(Fraction(CATALAN[2000], 4**2000)) * 2000**1.5
    assert curves(axes)[0][2000] == pytest.approx(expected, rel=1e-14)
    assert f"last ratio, {expected:.6f} at n = 2000" in notes(axes)
    assert "n = 0, where 4^n/n^(3/2) is undefined" in notes(axes)


@pytest.mark.parametrize(
    "per",
    ["A000040", "a40", "A000040(n)", "prime(n)", PRIMES, PRIMES.to_pandas(4), [0, 2, 3, 5]],
    ids=lambda per: type(per).__name__,
)
def test_the_divisor_may_be_a_sequence(per):
    assert ratios([9, 4, -3, 0], per=per) == {1: 2, 2: -1, 3: 0}


def test_the_divisor_may_be_a_function():
    axes = plot([5, 5, 6, 9], per=math.log)
    assert curves(axes) == [pytest.approx({2: 6 / math.log(2), 3: 9 / math.log(3)})]
    assert axes.get_ylabel() == "a(n) / log(n)"
    assert "n = 0, where log(n) is undefined, and n = 1, where it is 0" in notes(axes)
    with pytest.raises(KeyError):
        plot([1, 2], per={}.__getitem__)


@pytest.mark.parametrize(
    ("term", "value", "ratio"),
    [
        (3 * 10**5000, 10**5000, 3),
        (10**400, Fraction(-(10**401), 3), -0.3),
        (10**400, gmpy2.mpq(10**401, 3), 0.3),
        (10**400, Decimal("2e400"), 0.5),
        (2**64, np.uint64(2**63), 2),
        (3, np.float32(1.5), 2),
        (3, arb(1.5), 2),
        (3, sympy.sqrt(2), 3 / math.sqrt(2)),
        (3, sympy.Rational(3, 2), 2),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_function_may_give_any_real_number(term, value, ratio):
    assert ratios([term], per=lambda n: value) == {0: pytest.approx(ratio, rel=1e-14)}


@pytest.mark.parametrize(
    ("per", "note"),
    [
        (lambda n: 1 / (n - 1), "n = 1, where f(n) is undefined"),
        (lambda n: [math.nan, math.inf, 1, 1][n], "n = 0..1, where f(n) is undefined"),
        (lambda n: 1e150**n, "n = 3, where f(n) overflows a float"),
        (lambda n: PRIMES[n], "n = 0, where f(n) lacks a term"),
    ],
)
def test_where_a_function_has_no_value_is_told(per, note):
    assert note in notes(plot([1, 2, 3, 4], per=per))


def test_a_draft_by_its_name_and_a_series_against_its_namesake():
    register(type("Idea", (Sequence,), {"offset": 0, "term": lambda self, n: n + 1}))
    assert ratios([2, 2], per="Idea") == ratios([2, 2], per="Idea(n)") == {0: 2, 1: 1}
    assert ratios(PRIMES.to_pandas(2) * 3, per="A000040") == {1: 3, 2: 3}


@pytest.mark.parametrize(("per", "index"), [("a(n-1)", -1), ("a(n+1)", 1), ("a(n-100)", -100)])
def test_other_terms_of_the_same_sequence_even_if_it_is_an_iterator(per, index):
    expected = {n: (n + 1) / (n + 1 + index) for n in range(150) if 0 <= n + index < 150}
    assert ratios(iter(range(1, 151)), per=per) == pytest.approx(expected)


def test_each_of_several_is_divided_by_its_own_terms():
    axes = plot(FIBONACCI, CATALAN, per="a(n-1)", n=40, labels=["F", "C"])
    assert [curve[40] for curve in curves(axes)] == pytest.approx([(1 + 5**0.5) / 2, 158 / 41])
    labels = [text.get_text() for text in axes.get_legend().get_texts()]
    assert labels == ["F (last 1.61803)", "C (last 3.85366)"]
    assert "of F: n = 0, where a(n - 1) lacks a term, and n = 1, where it is 0." in notes(axes)


@pytest.mark.parametrize(
    ("per", "note"),
    [
        ("n mod 2", "n = 0, 2, 4 and 3 more, where n mod 2 is 0"),
        ("sqrt(n - 3)", "n = 0..2, where sqrt(n - 3) is undefined, and n = 3, where it is 0"),
        ("log(n) - log(2) - log(3)", "n = 6, where it may be 0 or undefined"),
    ],
)
def test_what_is_left_out_is_told(per, note):
    assert note in notes(plot(range(12), per=per))


def test_cancellation_costs_no_digits():
    per = "(1 + sqrt(2))^n + (1 - sqrt(2))^n + 5 - (1 + sqrt(2))^n"
    assert ratios(BFile(500, [10], []), per=per) == {500: pytest.approx(2, rel=1e-14)}


def random_formula(rng, depth):
    if depth == 0:
        return rng.choice(["n", "n", "2", "(n - 3)", "(-2)", "(1/2)", "Pi", "sigma(n + 1)", "0"])
    x, y = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    small, whole = random_formula(rng, 0), rng.choice(["n", "(n - 3)", "(4 - 2*n)", "2"])
    forms = [f"{x} + {y}", f"{x} - {y}", f"{x}*{y}", f"{x}/{y}", f"{x}^{small}", f"log({x})"]
    forms += [f"sqrt({x})", f"exp({small})", f"{whole}!", f"gamma({small})", f"log({x}, {small})"]
    return f"({rng.choice([*forms, f'binomial({small}, {whole})'])})"


def test_quick_balls_agree_with_the_exact_evaluator(monkeypatch):
    def values(text):
        value_at = Divisor.of_formula(text, Copies.at()).applied_to(Terms("a", 0, []))
        for n in range(7):
            try:
                yield math.ldexp(*value_at(n))
            except ArithmeticError as error:
                yield math.inf if isinstance(error, UndefinedError) else -math.inf

    rng = random.Random(1)
    formulas = [f"1*{random_formula(rng, 2)}" for _ in range(90 * SCALE)]
    quick = [list(values(text)) for text in formulas]
    monkeypatch.setattr(QuickFormula, "at", lambda self, n: arb.nan())
    for text, row in zip(formulas, quick, strict=True):
        assert row == pytest.approx(list(values(text)), rel=1e-14, abs=0), text
    assert sum(math.isfinite(value) for row in quick for value in row) > 300 * SCALE


def test_a_wild_start_does_not_hide_the_limit():
    terms = [2**n + n**20 for n in range(400)]
    axes = plot(terms, per="2^n")
    assert axes.get_yscale() == "linear"
    assert 0.5 < axes.get_ylim()[0] < 1 < axes.get_ylim()[1] < 6
    assert f"stand for {400 - len(curves(axes)[0])} ratios out of view" in notes(axes)
    assert len(ratios(terms, per="2^n")) == 400


def test_a_slow_drift_stays_visible():
    low, high = plot(PRIMES, per="n*log(n)", n=5000).get_ylim()
    assert 1 < low < 1.14 < high < 1.3


@pytest.mark.parametrize(("exponent", "per"), [(400, "n"), (-400, "10^800*n")])
def test_a_limit_beyond_floats(exponent, per):
    axes = plot([-3 * n * 10**400 for n in range(20)], per=per)
    assert list(curves(axes)[0].values()) == pytest.approx([-3] * 19)
    assert axes.get_ylabel().endswith(f"in units of 10^{exponent}")
    assert f"last ratio, -3e{exponent:+} at" in notes(axes)


def test_ratios_that_vanish_keep_their_size_and_sign():
    assert plot([1] * 50, per="2^n").get_yscale() == "log"
    axes = plot([0] + [(-1) ** n for n in range(1, 1200)], per="10^n")
    [curve], marks = curves(axes), ticks(axes)
    assert (curve[0], curve[500]) == pytest.approx((marks["$0$"], marks["$10^{-500}$"]))
    assert curve[501] == pytest.approx(marks["$-10^{-500}$"] + 1)
    assert "dashed" not in notes(axes)


@pytest.mark.parametrize("options", [{}, {"scale": "log"}, {"kind": "pin"}])
@pytest.mark.parametrize("terms", [[5, 5], [0] * 9, list(range(9))])
def test_few_or_equal_ratios_can_be_drawn(terms, options):
    axes = plot(terms, per="n", **options)
    axes.figure.draw_without_rendering()
    assert ticks(axes)
    assert max(map(len, curves(axes))) == len(terms) - 1


def test_a_slow_divisor_ends_a_default_range(cli, monkeypatch):
    monkeypatch.setattr(canvas, "save", lambda axes, path: None)

    @register
    class Slow(Sequence):
        offset = 0

        def term(self, n):
            if n > 5:
                raise TimeUp  # as the alarm would
            return 1

    assert "(5 terms); the default 10 seconds ran out" in cli("plot A40 --per Slow -o a.png").err


@pytest.mark.parametrize(
    ("per", "message"),
    [
        ("n*(", "per: column 4 of the formula"),
        ("k*n", "per: it does not say what k is"),
        ("__import__('os')", "unknown name"),
        ("", "one expression in n"),
        ("n; 2n", "one expression in n"),
        ("n for n > 3", "one expression in n"),
        ("G.f.: 1/(1-x)", "one expression in n"),
        ("i*n", "complex number"),
        ("n - n", r"no ratio to plot at n = 0\.\.2"),
        (0.5, 'as text, as in "0.5"'),
        (lambda n: None, "per: at n = 0, the function must give a real number, not None"),
        (lambda n: 1j, "must give a real number"),
        (str, "not a type"),
        (repr, "must give a real number, not '0'"),
        ([1, 2.5], r"a\(1\) must be an integer"),
    ],
)
def test_a_bad_divisor(per, message):
    with pytest.raises(UsageError, match=message):
        plot([1, 2, 3], per=per)


def test_a_divisor_out_of_reach_names_its_n():
    with pytest.raises(LimitError, match="per: at n = 48, "):
        plot(PRIMES, per="2^2^n")


def test_the_command(cli, monkeypatch):
    saved = []
    monkeypatch.setattr(canvas, "save", lambda axes, path: saved.append(axes))
    Path("b123456.txt").write_text("2 6\n3 10\n")
    Path("n").write_text("1 7\n")
    assert cli("plot A000040 --per b123456.txt --n 4 -o x.png").err == (
        "Wrote x.png: n = 1..4 (4 terms); left out n = 1, 4, where b123456(n) lacks a term.\n"
    )
    for per in ("n/2", "n", "0.5"):
        assert cli(f"plot b123456.txt --per {per} -o x.png").status == 0
    assert [curves(axes)[0][2] for axes in saved] == [0.5, 6, 3, 12]


@pytest.mark.parametrize(("per", "has_zero"), [("n!", False), ("-n!", False), ("(-1)^n*n!", True)])
def test_an_axis_of_tiny_ratios_shows_0_only_if_they_reach_it(per, has_zero):
    assert ("$0$" in ticks(plot("A000108", per=per, n=300))) == has_zero
