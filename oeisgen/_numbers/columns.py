"""Arrays of integers with proved bounds. They are machine integers wherever those provably suffice,
and otherwise Python's own, so nothing wraps around. Where a value has no meaning, or is too long
for an array to pay, an operation raises ArithmeticError.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oeisgen._numbers.primes import Integers

Flags = NDArray[np.bool_]
Values = NDArray[Any]  # of int64, or of objects

LARGEST = 2**63 - 1  # and its negative is the least, so that negating is safe
EXACT_FLOATS = 2**53

_SURELY_FITS = float(2**63 - 2**13)  # a float below this is within 2^12 of the true value
_WIDEST = 256  # bits

# Once so large a block has been freed, glibc keeps smaller ones for reuse. Otherwise it hands each
# temporary array back to the system, and arithmetic on columns takes three times as long.
np.empty(2**21)


class Column:
    """Every one of its `values` lies from `low` to `high`. Arrays of any shapes broadcast."""

    __slots__ = "high", "low", "values"

    def __init__(self, values: Values, low: int, high: int) -> None:
        self.low, self.high = low, high
        if self.size.bit_length() > _WIDEST:
            raise OverflowError
        self.values: Values = values.astype(object if self.is_wide else np.int64, copy=False)

    @classmethod
    def of(cls, values: "Column | Values | int") -> "Column":
        if isinstance(values, Column):
            return values
        if isinstance(values, int):
            return cls(np.array([values], object), values, values)
        low, high = (int(values.min()), int(values.max())) if values.size else (1, 1)
        return cls(values, low, high)

    @classmethod
    def range(cls, start: int, stop: int) -> "Column":
        if max(-start, stop) > LARGEST:
            raise OverflowError
        return cls(np.arange(start, stop, dtype=np.int64), start, stop - 1)

    @property
    def size(self) -> int:
        """A bound on the absolute values."""
        return max(-self.low, self.high)

    @property
    def is_wide(self) -> bool:
        return self.size > LARGEST

    def narrow(self) -> "Column":
        """As machine integers, if they fit."""
        if (column := Column.of(self.values) if self.is_wide else self).is_wide:
            raise OverflowError
        return column

    def like(self, values: Values) -> "Column":
        """Some of its own values, in any arrangement."""
        return Column(values, self.low, self.high)

    def at_least(self, least: int) -> "Column":
        """Itself, if it is."""
        column = self if self.low >= least else Column.of(self.values)
        if column.low < least:
            raise ArithmeticError
        return column

    def __neg__(self) -> "Column":
        return Column(-self.values, -self.high, -self.low)

    def __abs__(self) -> "Column":
        return self if self.low >= 0 else Column(np.abs(self.values), 0, self.size)

    def __add__(self, other: "Column | int") -> "Column":
        other = Column.of(other)
        return _checked(np.add, self, other, self.low + other.low, self.high + other.high)

    def __sub__(self, other: "Column | int") -> "Column":
        other = Column.of(other)
        return _checked(np.subtract, self, other, self.low - other.high, self.high - other.low)

    def __mul__(self, other: "Column | int") -> "Column":
        other = Column.of(other)
        ends = [x * y for x in (self.low, self.high) for y in (other.low, other.high)]
        return _checked(np.multiply, self, other, min(ends), max(ends))

    def __floordiv__(self, other: "Column | int") -> "Column":
        other = _divisor(other)
        if other.low < other.high and max(self.size, other.size) < EXACT_FLOATS:
            # A quotient that is no integer is 1/divisor from one, more than rounding can move it.
            quotients = self.values.astype(np.float64) / other.values.astype(np.float64)
            if not self.low >= 0 < other.low:  # otherwise cutting it off does the same
                np.floor(quotients, out=quotients)
        elif other.low < other.high or other.is_wide:
            quotients = self.values // other.values
        else:  # numpy divides by a single number through a multiplication
            quotients = self.values // other.low
        if other.low <= 0:
            return Column(quotients, -self.size, self.size)
        ends = [x // y for x in (self.low, self.high) for y in (other.low, other.high)]
        return Column(quotients, min(ends), max(ends))

    def __mod__(self, other: "Column | int") -> "Column":
        other = _divisor(other)
        if other.low < other.high or self.is_wide or other.is_wide:
            rests = self.values % other.values
        else:  # the product may wrap around, but the difference fits, and so it is right
            rests = self.values - self.values // other.low * other.low
        return Column(rests, min(other.low + 1, 0), max(other.high - 1, 0))

    def is_multiple_of(self, other: "Column") -> Flags:
        other = _divisor(other)
        if other.low == other.high or max(self.size, other.size) >= EXACT_FLOATS:
            return np.equal((self % other).values, 0)
        ratios = self.values / other.values
        return np.equal(ratios, np.rint(ratios))

    def __pow__(self, other: "Column | int") -> "Column":
        other = Column.of(other)
        if self.low == self.high == -1:
            return Column(1 - 2 * (other.values & 1), -1, 1)
        exponent = other.at_least(0)
        if exponent.low < exponent.high:
            base, exponent = Column.of(self.values), Column.of(exponent.values).narrow()
            if (base.size.bit_length() - 1) * exponent.high > _WIDEST:
                raise OverflowError
            size = max(base.size, 1) ** exponent.high
            return _checked(np.power, base, exponent, 0 if base.low >= 0 else -size, size)
        if exponent.low < 2:
            return self if exponent.low else Column.of(1)
        half = self ** (exponent.low // 2)
        return half * half * self if exponent.low % 2 else half * half


def _checked(operation: Callable[..., Any], x: Column, y: Column, low: int, high: int) -> Column:
    """If the bounds do not prove that it fits, the same operation in floats may."""
    if max(-low, high) <= LARGEST or x.is_wide or y.is_wide:
        return Column(operation(x.values, y.values), low, high)
    with np.errstate(all="ignore"):
        rough = operation(x.values.astype(np.float64), y.values.astype(np.float64))
    if np.abs(rough).max(initial=0) < _SURELY_FITS:
        return Column.of(operation(x.values, y.values))
    return Column(operation(x.values.astype(object), y.values.astype(object)), low, high)


def _divisor(divisor: Column | int) -> Column:
    column = Column.of(divisor)
    if column.low <= 0 <= column.high:
        column = Column.of(column.values)
        if column.low <= 0 <= column.high and not column.values.all():
            raise ZeroDivisionError
    return column


def chosen(flags: Flags, first: Column | int, second: Column | int) -> Column:
    x, y = Column.of(first), Column.of(second)
    return Column(np.where(flags, x.values, y.values), min(x.low, y.low), max(x.high, y.high))


def progressions(starts: Integers, steps: Integers | int, counts: Integers) -> Integers:
    """So many numbers from each start on, all in one row."""
    places = np.arange(int(counts.sum()), dtype=np.int64)
    firsts = starts - (counts.cumsum() - counts) * steps
    strides = steps if isinstance(steps, int) else steps.repeat(counts)
    numbers: Integers = firsts.repeat(counts) + places * strides
    return numbers
