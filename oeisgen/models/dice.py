"""The running total of a fair die that is rolled again and again."""

from fractions import Fraction

from oeisgen._numbers.integers import require_integer
from oeisgen.models._die_sums import hit_weight
from oeisgen.models._fractions import fraction
from oeisgen.models._power_ratio import floor_power_ratio

__all__ = ["hit_probability", "likeliest_total"]

_MAX_TOTAL = 10**6


def hit_probability(sides: int, total: int) -> Fraction:
    """The chance that the running total is ever exactly `total`. Time is quadratic in `total`.

    >>> hit_probability(sides=6, total=2)
    Fraction(7, 36)
    """
    sides = require_integer("sides", sides, minimum=1)
    total = require_integer("total", total, limit=_MAX_TOTAL)
    if total < 0:
        return Fraction(0)
    return fraction(hit_weight(sides, total), sides**total)


def likeliest_total(sides: int) -> int:
    """The total above `sides` that is hit most often; immediate for any number of sides.

    >>> likeliest_total(6)
    11
    """
    sides = require_integer("sides", sides, minimum=2)
    return floor_power_ratio(sides) - sides
