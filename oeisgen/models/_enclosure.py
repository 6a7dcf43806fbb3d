"""Rational bounds on a number, and the digits that they prove."""

from fractions import Fraction
from math import ceil, floor
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from flint import arb

SPARE_BITS = 20  # asked for beyond the last digit, so that few digits stay in doubt

_DOUBLE_SCALE = 2**64  # a power of two, so that scaling a double is exact


class Enclosure(NamedTuple):
    """A number from low/scale to high/scale."""

    low: int
    high: int
    scale: int

    @classmethod
    def exactly(cls, value: Fraction) -> "Enclosure":
        return cls(value.numerator, value.numerator, value.denominator)

    @classmethod
    def around(cls, value: float, error: float) -> "Enclosure":
        middle, radius = floor(value * _DOUBLE_SCALE), ceil(error * _DOUBLE_SCALE)
        return cls(middle - radius, middle + 1 + radius, _DOUBLE_SCALE)

    @classmethod
    def of_ball(cls, ball: "arb", bits: int) -> "Enclosure":
        middle, radius = (_scaled_floor(part, bits) for part in (ball.mid(), ball.rad()))
        return cls(middle - radius - 1, middle + radius + 2, 1 << bits)

    def rounded(self, factor: int) -> int | None:
        """The integer nearest to `factor` times the number, or None if the bounds disagree."""
        low, high = (_nearest(bound * factor, self.scale) for bound in (self.low, self.high))
        return low if low == high else None

    def reaches(self, level: Fraction) -> bool | None:
        """Whether the number is `level` or more, or None if the bounds disagree."""
        bar = level.numerator * self.scale
        low, high = (bound * level.denominator >= bar for bound in (self.low, self.high))
        return low if low == high else None

    def __float__(self) -> float:
        return (self.low + self.high) / (2 * self.scale)


def _nearest(numerator: int, denominator: int) -> int:
    """A tie goes to the even side."""
    nearest, excess = divmod(2 * numerator + denominator, 2 * denominator)
    return nearest if excess else nearest & -2


def _scaled_floor(exact: "arb", bits: int) -> int:
    mantissa, exponent = map(int, exact.man_exp())
    shift = exponent + bits
    return mantissa << shift if shift >= 0 else mantissa >> -shift
