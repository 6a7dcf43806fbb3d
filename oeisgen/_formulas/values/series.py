"""Exact power series in one variable, each of which knows how far it is known."""

import threading
from collections.abc import Callable
from fractions import Fraction
from math import ceil, inf, isqrt

from flint import ctx, fmpq, fmpq_poly, fmpq_series, fmpz

from oeisgen._errors import LimitError
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.values.operations import Formal, Value, by_squaring, plain, power, rational
from oeisgen._formulas.values.work import check_size, spend
from oeisgen._numbers.reals import Surd, UndefinedError

Exponent = int | Fraction
Order = Exponent | float  # infinite for a polynomial
SeriesFunction = Callable[[fmpq_series], fmpq_series]

_CAP_LOCK = threading.RLock()
_ROOM = 10  # times the limit on one number, for all the coefficients together
_FARTHEST = 10**12  # exponent; a higher power is only known to be that high
_STEPS = 4  # for the least of operations
_SURELY_SMALL = 10**5  # bits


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
        spend(_STEPS + (length + 16 * zeros) // 64)
        if zeros:
            poly, low, length = poly.right_shift(zeros), low + zeros, length - zeros
        if min(low, known) < -_FARTHEST:
            raise LimitError("a power in the formula is out of reach")
        if low > _FARTHEST:
            known = min(known, _FARTHEST) if length else known
            poly, low, length = fmpq_poly(), 0, 0
        if _FARTHEST < known < inf:
            known = _FARTHEST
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
        spend(len(coefficients) // 4)
        return cls(fmpq_poly(coefficients), low, low + len(coefficients), size)

    @property
    def valuation(self) -> Order:
        """No lower power occurs."""
        return self.low if self.poly else self.known

    @property
    def is_monomial(self) -> bool:
        return len(self.poly) == 1 and self.known == inf

    @property
    def is_variable(self) -> bool:
        return self.is_monomial and self.low == 1 and self.poly.is_one()

    def like(self, value: Value) -> "Series":
        if isinstance(value, Series):
            return value
        if not isinstance(value, int | fmpq):
            raise UnreadError("it has a power series whose coefficients are not rational")
        return Series(fmpq_poly([value]), 0, inf, self.size)

    def widened_for(self, other: Value) -> Formal:
        if isinstance(other, RootSeries):
            return other.like(self)
        if isinstance(other, Surd):
            return RootSeries(self, self.like(0), max(other.parts))
        return self

    def unknown_from(self, order: Order) -> "Series":
        """O(x^order)."""
        return Series(fmpq_poly(), 0, order, self.size)

    def resized(self, size: int) -> "Series":
        return Series(self.poly, self.low, self.known, size)

    def truncated(self, known: Order) -> "Series":
        return Series(self.poly, self.low, min(self.known, known), self.size)

    def coefficient(self, exponent: Exponent) -> Value:
        """It means nothing unless the exponent is below `known`."""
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
        length = max(len(first.poly), len(second.poly))
        _make_room(length * (_height(first.poly) + _height(second.poly)) // 2)
        return Series(first.poly + second.poly.left_shift(int(gap)), first.low, known, self.size)

    def times(self, other: Value) -> "Series":
        if isinstance(other, int | fmpq):
            _make_room(len(self.poly) * (_height(self.poly) + fmpq(other).height_bits()))
            return Series(self.poly * other, self.low, self.known if other else inf, self.size)
        other = self.like(other)
        known = min(self.known + other.valuation, other.known + self.valuation)
        if not (self.poly and other.poly):
            return self.unknown_from(known)
        low, length = self.low + other.low, len(self.poly) + len(other.poly) - 1
        if length > self.size:
            known, length = min(known, low + self.size), self.size
        _make_room(length * (_height(self.poly) + _height(other.poly)))
        return Series(self.poly.mul_low(other.poly, length), low, known, self.size)

    def power(self, exponent: Value) -> "Series":
        ratio = rational(exponent, "a power of a series")
        if not ratio:
            return self.like(1)
        if ratio.q > _FARTHEST or ratio.height_bits() > _SURELY_SMALL:
            raise LimitError("a power in the formula is out of reach")
        if not self.poly:
            if ratio < 0:
                raise UndefinedError("it divides by 0")
            return self if self.known == inf else self.unknown_from(_scaled(self.known, ratio))
        low = _scaled(self.low, ratio)
        leading = self.like(power(plain(self.poly[0]), exponent)).poly
        if self.is_monomial or not -_FARTHEST <= low <= _FARTHEST:
            return Series(leading, low, inf, self.size)
        reach = self.known - self.low
        length = ceil(min(reach, self.size))
        degree = ratio * (len(self.poly) - 1)
        if ratio.q == 1 and 0 < degree < length:  # nothing is cut off
            length = int(degree) + 1
        else:
            reach = min(reach, length)
        unit = _power_of_unit(self.poly / self.poly[0], ratio, length)
        _make_room(length * (_height(unit) + _height(leading)))
        return Series(unit * leading, low, low + reach, self.size)

    def as_exponent_of(self, base: Value) -> "Series":
        return self.times(self.like(base).mapped(fmpq_series.log, at=1)).mapped(fmpq_series.exp)

    def mapped(self, function: SeriesFunction, at: int = 0, effort: int = 1) -> "Series":
        """By a function whose Taylor series around `at` has rational coefficients.

        `effort` tells how much slower it is than a product.
        """
        step = self.plus(-at) if at else self
        if step.valuation <= 0 or (step.poly and step.low != int(step.low)):
            raise UnreadError(f"it needs a function of a series that does not begin with {at}")
        known = min(step.known, min(step.valuation, self.size) + self.size)
        length = ceil(known)
        poly = step.poly.left_shift(int(min(step.low, length))) if step.poly else step.poly
        return Series(_by_flint(function, poly + at, length, effort), 0, known, self.size)

    def composed_with(self, inner: "Series") -> "Series":
        if inner.valuation <= 0 or (inner.poly and inner.low != int(inner.low)):
            raise UnreadError("it puts a series with a constant term into another")
        if not inner.poly:
            return self._near_0(inner.known)
        known = self.known * inner.low
        if not self.poly:
            return self.unknown_from(known)
        if inner.is_monomial:
            unit = self._spread(inner.poly[0], int(inner.low))
        else:
            unit = inner.mapped(self._polynomial_at, effort=isqrt(len(self.poly)))
        return unit.times(inner.power(_as_rational(self.low))).truncated(known)

    def derivative(self) -> "Series":
        poly = self.poly * _as_rational(self.low) + self.poly.derivative().left_shift(1)
        return Series(poly, self.low - 1, self.known - 1, self.size)

    def integral(self) -> "Series":
        if self.coefficient(-1):
            raise UnreadError("it integrates 1/x")
        _make_room(len(self.poly) * (_height(self.poly) + 2 * len(self.poly)))
        low = _as_rational(self.low) + 1
        poly = fmpq_poly([c / (low + i) if c else c for i, c in enumerate(self.poly.coeffs())])
        return Series(poly, self.low + 1, self.known + 1, self.size)

    def reverted(self) -> "Series":
        if self.valuation != 1 or not self.poly:
            raise UnreadError("it reverts a series that does not begin with x")
        return self.mapped(fmpq_series.reversion, effort=isqrt(self.size))

    def _near_0(self, order: Order) -> "Series":
        """Its value at O(x^order)."""
        if self.valuation < 0 or self.known == 0:
            raise UndefinedError("it divides by 0")
        constant = self.like(self.coefficient(0))
        return constant.truncated(self.plus(constant.times(-1)).valuation * order)

    def _polynomial_at(self, x: fmpq_series) -> fmpq_series:
        """FLINT refuses the series 0, which is all that is kept of one that begins far out."""
        if not x.length():
            return fmpq_series([self.poly[0]], prec=x.prec)
        return fmpq_series(self.poly, prec=x.prec)(x)

    def _spread(self, factor: fmpq, step: int) -> "Series":
        """Its polynomial at factor*x^step."""
        poly = self.poly.truncate((self.size - 1) // step + 1)
        if factor != 1:
            _make_room(len(poly) * (_height(poly) + len(poly) * (factor.height_bits() - 1)))
            poly = poly(fmpq_poly([0, factor]))
        if step > 1 and len(poly) > 1:
            poly = fmpq_poly(poly.numer().inflate(step), poly.denom())
        return Series(poly, 0, self.size, self.size)


class RootSeries(Formal):
    """`rational` + `irrational`*sqrt(`radicand`), as in the series of cosh(sqrt(5)*x)."""

    noun = "a power series whose coefficients are not rational"

    def __init__(self, rational: Series, irrational: Series, radicand: fmpz) -> None:
        self.rational, self.irrational, self.radicand = rational, irrational, radicand

    def of_parts(self, rational: Series, irrational: Series) -> "Series | RootSeries":
        if irrational.poly:
            return RootSeries(rational, irrational, self.radicand)
        return rational.truncated(irrational.known)

    def like(self, value: Value) -> "RootSeries":
        like = self.rational.like
        if isinstance(value, RootSeries):
            factor = self._ratio(value.radicand)
            return RootSeries(value.rational, value.irrational.times(factor), self.radicand)
        if isinstance(value, Surd):
            factors = [c * self._ratio(m) for m, c in value.parts.items() if m != 1]
            return RootSeries(like(value.parts.get(fmpz(1), 0)), like(factors[0]), self.radicand)
        return RootSeries(like(value), like(0), self.radicand)

    def plus(self, other: Value) -> Value:
        other = self.like(other)
        return self.of_parts(
            self.rational.plus(other.rational), self.irrational.plus(other.irrational)
        )

    def times(self, other: Value) -> Value:
        other = self.like(other)
        a, b, c, d = self.rational, self.irrational, other.rational, other.irrational
        rational = a.times(c).plus(b.times(d).times(fmpq(self.radicand)))
        return self.of_parts(rational, a.times(d).plus(b.times(c)))

    def power(self, exponent: Value) -> Value:
        if not isinstance(exponent, int) or exponent.bit_length() > 16:
            raise self.refusal("takes a power of")
        if exponent >= 0:
            return by_squaring(self, exponent)
        conjugate = RootSeries(self.rational, self.irrational.times(-1), self.radicand)
        norm = self.like(self.times(conjugate)).rational
        return by_squaring(conjugate.times(norm.power(-1)), -exponent)

    def _ratio(self, radicand: fmpz) -> fmpq:
        """Of its square root to ours."""
        if not (product := radicand * self.radicand).is_square():
            raise UnreadError("it has a power series with unlike square roots")
        return fmpq(product.isqrt(), self.radicand)


def _power_of_unit(unit: fmpq_poly, ratio: fmpq, length: int) -> fmpq_poly:
    """Of a series that begins with 1."""
    if len(unit) == 1:
        return unit
    if ratio.q == 2 and abs(ratio) <= length:
        root = _by_flint(fmpq_series.sqrt if ratio > 0 else fmpq_series.rsqrt, unit, length)
        return _power_of_unit(root, 2 * abs(ratio), length)
    if ratio.q != 1 or abs(ratio) > 4 * length:
        _make_room(length * length * ratio.height_bits())
        factor = fmpq_poly([ratio])
        logarithm = _by_flint(fmpq_series.log, unit, length)
        return _by_flint(fmpq_series.exp, logarithm * factor, length, effort=4)
    if ratio < 0:
        unit = _by_flint(fmpq_series.inv, unit, length)
    count = abs(int(ratio.p))
    if count == 1:
        return unit
    # FLINT raises the common denominator to the full power.
    plainly = count * (_height(unit) + len(unit).bit_length())
    if length * plainly > _SURELY_SMALL:
        by_growth = length * (_growth(unit) + count.bit_length())
        _make_room(length * (min(plainly, by_growth) + count * unit.denom().bit_length()))
    return unit.pow_trunc(count, length)


def _by_flint(function: SeriesFunction, poly: fmpq_poly, length: int, effort: int = 1) -> fmpq_poly:
    """FLINT cuts every series at one length, which all threads share. It cannot be broken off."""
    poly = poly.truncate(length)
    factorials = 0 if function is fmpq_series.inv else length.bit_length()
    bits = length * length * (_height(poly) + factorials)
    if bits > _SURELY_SMALL:
        bits = length * length * (_growth(poly) + factorials)
    _make_room(bits)
    spend(effort * bits // 2**11)
    with _CAP_LOCK:
        before, ctx.cap = ctx.cap, length
        try:
            result = function(fmpq_series(poly, prec=length))
            return fmpq_poly(result.numer().coeffs(), result.denom())
        finally:
            ctx.cap = before


def _growth(poly: fmpq_poly) -> int:
    """About how many bits each coefficient of a function of it has more than the one before."""
    spend(len(poly) // 4)
    return max((c.height_bits() // max(i, 1) for i, c in enumerate(poly.coeffs())), default=0) + 1


def _height(poly: fmpq_poly) -> int:
    return int(poly.numer().height_bits() + poly.denom().bit_length())


def _make_room(bits: int) -> None:
    check_size(bits // _ROOM)


def _as_rational(exponent: Exponent) -> fmpq:
    return fmpq(exponent.numerator, exponent.denominator)


def _scaled(exponent: Order, ratio: fmpq) -> Exponent:
    if isinstance(exponent, int) and ratio.q == 1:
        return exponent * int(ratio.p)
    product = Fraction(exponent) * Fraction(int(ratio.p), int(ratio.q))
    return product.numerator if product.denominator == 1 else product
