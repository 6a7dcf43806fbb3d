"""Exact power series in one variable, each of which knows how far it is known."""

import threading
from collections.abc import Callable
from fractions import Fraction
from math import ceil, inf

from flint import ctx, fmpq, fmpq_poly, fmpq_series

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.values.arithmetic import check_size
from oeisgen._formulas.values.operations import Formal, Value, plain, power, rational
from oeisgen._numbers.reals import UndefinedError

Exponent = int | Fraction
Order = Exponent | float  # infinite for a polynomial

_CAP_LOCK = threading.RLock()
_ROOM = 30  # times the limit on one number, for all the coefficients together


class Series(Formal):
    """x^`low` * `poly` + O(x^`known`), where `poly` is 0 or begins with a coefficient other than 0.

    It keeps at most `size` coefficients. `low` is a fraction in such as the eta function.
    """

    noun = "a power series"
    __slots__ = "known", "low", "poly", "size"

    def __init__(self, poly: fmpq_poly, low: Exponent, known: Order, size: int) -> None:
        length, zeros = len(poly), 0
        while zeros < length and not poly[zeros]:
            zeros += 1
        if zeros:
            poly, low, length = poly.right_shift(zeros), low + zeros, length - zeros
        if length > size:
            known = min(known, low + size)
        if length > known - low:
            poly = poly.truncate(max(0, ceil(known - low)))
        self.poly, self.low, self.known, self.size = poly, low, known, size

    @classmethod
    def variable(cls, size: int) -> "Series":
        return cls(fmpq_poly([1]), 1, inf, size)

    @classmethod
    def of_terms(cls, coefficients: list[int] | list[fmpq], low: int, size: int) -> "Series":
        return cls(fmpq_poly(coefficients), low, low + len(coefficients), size)

    @property
    def valuation(self) -> Order:
        """No lower power occurs."""
        return self.low if self.poly else self.known

    @property
    def length(self) -> int:
        """How many coefficients from `low` on are worth computing."""
        return self.size if self.known == inf else min(self.size, ceil(self.known - self.low))

    def like(self, value: Value) -> "Series":
        if isinstance(value, Series):
            return value
        if not isinstance(value, int | fmpq):
            raise UnreadError("it has a power series whose coefficients are not rational")
        return Series(fmpq_poly([value]), 0, inf, self.size)

    def truncated(self, known: Order) -> "Series":
        return Series(self.poly, self.low, min(self.known, known), self.size)

    def coefficient(self, exponent: Exponent) -> Value:
        place = exponent - self.low
        is_within = 0 <= place < len(self.poly) and place == int(place)
        return plain(self.poly[int(place)]) if is_within else 0

    def plus(self, other: Value) -> "Series":
        first, second = self, self.like(other)
        if not first.poly or (second.poly and second.low < first.low):
            first, second = second, first
        known, gap = min(first.known, second.known), second.low - first.low
        if not second.poly or gap >= self.size + len(first.poly):
            return first.truncated(min(known, second.valuation))
        if gap != int(gap):
            raise UnreadError("it adds series whose exponents differ by a fraction")
        return Series(first.poly + second.poly.left_shift(int(gap)), first.low, known, self.size)

    def times(self, other: Value) -> "Series":
        if isinstance(other, int | fmpq):
            return Series(self.poly * other, self.low, self.known if other else inf, self.size)
        other = self.like(other)
        known = min(self.known + other.valuation, other.known + self.valuation)
        low = self.low + other.low
        if len(self.poly) + len(other.poly) - 1 > self.size:
            known = min(known, low + self.size)
        return Series(_bounded(self.poly.mul_low(other.poly, self.size)), low, known, self.size)

    def power(self, exponent: Value) -> "Series":
        ratio = rational(exponent, "a power of a series")
        if not ratio:
            return self.like(1)
        if not self.poly:
            if ratio < 0:
                raise UndefinedError("it divides by 0")
            return Series(self.poly, 0, self.known if ratio >= 1 else 0, self.size)
        low = _whole_if_possible(self.low * Fraction(int(ratio.p), int(ratio.q)))
        leading = self.like(power(plain(self.poly[0]), exponent)).poly
        if len(self.poly) == 1:
            return Series(leading, low, low + self.known - self.low, self.size)
        length, unit = self.length, self.poly / self.poly[0]
        is_polynomial = ratio.q == 1 and 0 < ratio * (len(unit) - 1) < length
        known = low + (self.known - self.low if is_polynomial else length)
        check_size(ratio.height_bits() * length)
        if ratio.q != 1 or abs(ratio) > 4 * length:
            unit = _by_flint(
                lambda series: (series.log() * fmpq_series([ratio], prec=length)).exp(),
                unit,
                length,
            )
        elif ratio < 0:
            unit = _by_flint(fmpq_series.inv, unit, length).pow_trunc(int(-ratio.p), length)
        else:
            unit = unit.pow_trunc(int(ratio.p), length)
        return Series(_bounded(unit * leading), low, known, self.size)

    def as_exponent_of(self, base: Value) -> "Series":
        return self.times(self.like(base).mapped(fmpq_series.log, at=1)).mapped(fmpq_series.exp)

    def mapped(self, function: Callable[[fmpq_series], fmpq_series], at: int = 0) -> "Series":
        """By a function whose Taylor series around `at` has rational coefficients."""
        step = self.plus(-at)
        if step.valuation <= 0 or (step.poly and step.low != int(step.low)):
            raise UnreadError(f"it needs a function of a series that does not begin with {at}")
        length = ceil(min(step.known, min(step.valuation, self.size) + self.size))
        poly = step.poly.left_shift(int(min(step.low, length))) if step.poly else step.poly
        return Series(_bounded(_by_flint(function, poly + at, length)), 0, length, self.size)

    def composed_with(self, inner: "Series") -> "Series":
        if inner.valuation <= 0 or inner.low != int(inner.low):
            raise UnreadError("it puts a series with a constant term into another")
        known = self.known * inner.valuation
        if not (self.poly and inner.poly):
            return self.like(self.coefficient(0)).truncated(min(known, inner.known))
        step, leading = int(inner.low), inner.power(fmpq(*Fraction(self.low).as_integer_ratio()))
        if len(inner.poly) == 1 and inner.known == inf:
            count, ratio = min(len(self.poly), (self.size - 1) // step + 1), inner.poly[0]
            spread = [fmpq()] * ((count - 1) * step + 1)
            check_size(ratio.height_bits() * count)
            spread[::step] = [self.poly[i] * ratio**i for i in range(count)]
            unit = Series(fmpq_poly(spread), 0, self.size, self.size)
        else:
            unit = inner.mapped(lambda x: fmpq_series(self.poly, prec=x.prec)(x))
        return unit.times(leading).truncated(known)

    def derivative(self) -> "Series":
        low = fmpq(*Fraction(self.low).as_integer_ratio())
        poly = self.poly * low + self.poly.derivative().left_shift(1)
        return Series(poly, self.low - 1, self.known - 1, self.size)

    def integral(self) -> "Series":
        if self.coefficient(-1):
            raise UnreadError("it integrates 1/x")
        low = fmpq(*Fraction(self.low).as_integer_ratio())
        poly = fmpq_poly([c and c / (low + i + 1) for i, c in enumerate(self.poly.coeffs())])
        return Series(poly, self.low + 1, self.known + 1, self.size)

    def reverted(self) -> "Series":
        if self.valuation != 1 or not self.poly:
            raise UnreadError("it reverts a series that does not begin with x")
        return self.mapped(fmpq_series.reversion)


def _by_flint(
    function: Callable[[fmpq_series], fmpq_series], poly: fmpq_poly, length: int
) -> fmpq_poly:
    """FLINT cuts every series at one length, which all threads share."""
    check_size(length * length * poly.numer().height_bits() // (_ROOM * max(1, len(poly))))
    with _CAP_LOCK:
        before, ctx.cap = ctx.cap, length
        try:
            result = function(fmpq_series(poly, prec=length))
            return fmpq_poly(result.numer().coeffs(), result.denom())
        finally:
            ctx.cap = before


def _bounded(poly: fmpq_poly) -> fmpq_poly:
    check_size(len(poly) * (poly.numer().height_bits() + poly.denom().bit_length()) // _ROOM)
    return poly


def _whole_if_possible(exponent: Fraction) -> Exponent:
    return exponent.numerator if exponent.denominator == 1 else exponent
