"""Filters and constants."""

import threading
from decimal import Decimal
from fractions import Fraction
from math import isqrt

import flint
import gmpy2
import numpy as np
import pytest
import sympy
from flint import arb
from hypothesis import given
from hypothesis import strategies as st

from oeisgen import A000040, DecimalExpansion, DefinitionError, Filter, check, register, verify


def numbers(accepts, **members):
    return type("Draft", (Filter,), {"accepts": lambda self, k: accepts(k), **members})()


def constant(value, offset=1):
    return type("Draft", (DecimalExpansion,), {"offset": offset, "value": lambda self: value()})()


def digits(text):
    return list(map(int, text))


def test_a_filter():
    a = numbers(lambda k: k % 3 == 0, start=-4, offset=0)
    assert (a.first(3), a[100], next(a.items(2))) == ([-3, 0, 3], 297, (2, 3))
    assert (3 * 10**30 in a, 4 in a, -6 in a) == (True, False, False)
    assert numbers(lambda k: k % 2).first(2) == [1, 3]


def test_a_finite_filter_stops_searching():
    a = numbers(lambda k: k in (2, 5) or 1 // (k < 5) < 0, last=2)
    assert (list(a), 7 in a) == ([2, 5], False)


@pytest.mark.parametrize("kind", [np.bool_, sympy.sympify, int, gmpy2.mpz])
def test_foreign_verdicts(kind):
    assert numbers(lambda k: kind(k % 2 == 0)).first(2) == [2, 4]


@pytest.mark.parametrize("verdict", [None, 0.5, "no", iter([])])
def test_what_is_no_verdict(verdict):
    with pytest.raises(DefinitionError, match=r"accepts\(1\) must return True or False"):
        numbers(lambda k: verdict)[1]


def test_a_subclass_of_the_primes_does_not_use_their_sieve():
    class Twins(A000040):
        def accepts(self, k):
            return super().accepts(k) and super().accepts(k + 2)

    class FromZero(A000040):
        offset = 0

    assert FromZero()[:3] == [2, 3, 5]

    class Large(A000040):
        start = 100

    assert (Twins().first(4), Large()[1], Large().first(70)[:2]) == (
        [3, 5, 11, 17],
        101,
        [101, 103],
    )


def test_a_filter_that_accepts_nothing_does_not_hang_verify_or_check(tmp_path):
    a = numbers(lambda k: False, published=(7,))
    assert "7 is not accepted, but is a(1)" in verify(a).findings[0].message
    register(type(a))
    (tmp_path / "b_Draft.txt").write_text("1 7\n")
    outcomes = []
    # Away from the main thread, no signal can end the search.
    thread = threading.Thread(target=lambda: outcomes.append(check(".", time_limit=0.05)))
    thread.start()
    thread.join()
    assert [finding.code for finding in outcomes[0].findings] == ["missed-term"]


@pytest.mark.parametrize(
    ("value", "offset", "expected"),
    [
        (lambda: Fraction(2, 3), 0, "666666"),
        (lambda: Fraction(1, 8), 0, "125000"),
        (lambda: flint.fmpq(-22, 7), 1, "314285"),
        (lambda: gmpy2.mpq(1, 700), 0, "001428"),
        (lambda: sympy.Rational(1, 700), -2, "142857"),
        (lambda: 137, 3, "137000"),
        (lambda: arb(137), 3, "137000"),
        (lambda: arb(1) / 3, 0, "333333"),
        (lambda: -arb.const_euler(), 0, "577215"),
        (lambda: 1 - arb.pi() / 10**3000, 0, "999999"),
        (lambda: (arb.pi() * arb(163).sqrt()).exp(), 18, "262537412640768743999999999999250"),
    ],
)
def test_digits_are_truncated_and_never_rounded(value, offset, expected):
    assert constant(value, offset).first(len(expected)) == digits(expected)


@given(st.integers(2, 99).filter(lambda k: isqrt(k) ** 2 < k), st.integers(1, 3000))
def test_square_roots_against_integers(k, n):
    a = constant(lambda: arb(k).sqrt())
    expected = digits(str(gmpy2.isqrt(k * 100 ** (n - 1))))
    assert (a[n], a.first(n)) == (expected[-1], expected)


@pytest.mark.parametrize(
    "text",
    [
        "pi**2/6 + E/100",
        "GoldenRatio * Catalan / EulerGamma",
        "2**Rational(1, 3) + zeta(3) + LambertW(1) + Abs(log(log(2)))",
        "gamma(Rational(1, 3)) + atan(2) + sin(1) * cosh(1) + erf(1) + Ei(1)/9",
        "factorial(Rational(1, 4)) + exp(Rational(1, 7)) + acosh(2) + tan(1) + asin(1/pi)",
    ],
)
def test_sympy_constants(text):
    value = sympy.sympify(text)
    assert constant(lambda: value).first(200) == digits(
        str(value.evalf(230)).replace(".", "")[:200]
    )


@pytest.mark.parametrize(
    ("value", "offset", "words"),
    [
        (lambda: arb(1 / 3), 0, "for a rational number return a Fraction"),
        (lambda: arb(1) / 5, 0, r"the digit a\(0\) never becomes certain.*return a Fraction"),
        (lambda: arb("3.14159 +/- 0.00002"), 1, r"a\(5\) never becomes certain"),
        (lambda: arb(2).sqrt() ** 2, 1, r"a\(1\) never becomes certain"),
        (lambda: arb(-1).sqrt(), 1, "not a finite real number"),
        (lambda: 3.14, 1, "not the float 3.14"),
        (lambda: Decimal("3.14"), 1, "not the Decimal"),
        (lambda: True, 1, "not the bool"),
        (lambda: sympy.pi * 0.5, 1, "cannot be certified; use Rational"),
        (lambda: sympy.besselj(0, 1), 0, r"holds besselj\(0, 1\), which cannot be certified"),
        (lambda: sympy.Symbol("x"), 0, "cannot be certified"),
        (arb.pi, 0, "the offset is 0, but must be 1"),
        (arb.const_euler, 1, "the offset is 1, but must be 0"),
        (lambda: Fraction(1, 70), -2, "the offset is -2, but must be -1"),
    ],
)
def test_what_cannot_give_certain_digits(value, offset, words):
    with pytest.raises(DefinitionError, match=words):
        constant(value, offset).first(10)


def test_the_precision_of_flint_is_restored():
    before = flint.ctx.prec
    assert constant(arb.pi)[1000] == 8
    with pytest.raises(Exception, match=r"value\(\) raised ZeroDivisionError"):
        constant(lambda: 1 / 0)[1]
    assert flint.ctx.prec == before
