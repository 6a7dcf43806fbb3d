"""Proved bounds on a tree's values, and on how it grows, where its variables range without end."""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from math import ceil, floor, inf
from typing import NamedTuple

from flint import fmpq_mpoly

from oeisgen._formulas.tree import Expression, name_of, operands_of, symbols_in
from oeisgen._rules.algebra import constant
from oeisgen._rules.polynomials import as_fmpq, polynomial, unknowns

End = Fraction | int | float  # a float is infinite

_HUGE = 10**30  # a bound beyond this is weakened, so that towers of powers cost nothing
# Functions that never fall from the first number on, and that are at least n less the second
_RISING = {
    "!": (0, 0),
    "factorial": (0, 0),
    "prime": (1, -1),
    "fibonacci": (0, 1),
    "lucas": (1, 0),
    "catalan": (0, 0),
    "triangular": (0, 0),
}


class Interval(NamedTuple):
    low: End
    high: End

    @property
    def point(self) -> Fraction | None:
        return Fraction(self.low) if self.low == self.high else None

    @property
    def excludes_0(self) -> bool:
        return self.low > 0 or self.high < 0

    def plus(self, other: "Interval") -> "Interval":
        return _tamed(self.low + other.low, self.high + other.high)

    def times(self, other: "Interval") -> "Interval":
        ends = [x * y if x and y else 0 for x in self for y in other]
        return _tamed(min(ends), max(ends))

    def reciprocal(self) -> "Interval":
        """An infinite end gives 0, which is never reached."""
        if not self.excludes_0:
            return ANY
        high, low = (0 if abs(end) == inf else 1 / Fraction(end) for end in self)
        return Interval(low, high)

    def power(self, exponent: "Interval") -> "Interval":
        if (count := exponent.point) is not None and count.denominator == 1 and abs(count) <= 64:
            power = reduce(Interval.times, [self] * abs(int(count)), exactly(1))
            return power if count >= 0 else power.reciprocal()
        if self.low >= 1 and exponent.low >= 0:
            least = _tamed(self.low ** int(min(exponent.low, 128)), inf)
            return self if self.high == 1 else least
        return Interval(0, inf) if self.low >= 0 else ANY


ANY = Interval(-inf, inf)
Ranges = Mapping[str, Interval]


def exactly(value: Fraction | int) -> Interval:
    return _tamed(value, value)


def _tamed(low: End, high: End) -> Interval:
    return Interval(
        -inf if low < -_HUGE else min(low, _HUGE), inf if high > _HUGE else max(high, -_HUGE)
    )


def interval_of(tree: Expression, ranges: Ranges) -> Interval:
    """It holds wherever the tree has a real value."""
    if (number := constant(tree)) is not None:
        return exactly(number)
    name, operands = name_of(tree), operands_of(tree)
    if not operands:
        return ranges.get(name, ANY)
    if (shifted := _from_the_ends(tree, ranges)) is not None:
        coefficients = {powers: c for powers, c in shifted.terms() if any(powers)}
        at_ends = shifted(*[as_fmpq(0)] * shifted.context().nvars())
        if all(c > 0 for c in coefficients.values()):
            least = Fraction(int(at_ends.p), int(at_ends.q))
            return _tamed(least, inf) if coefficients else exactly(least)
    return _of_parts(name, [interval_of(each, ranges) for each in operands])


def _of_parts(name: str, parts: list[Interval]) -> Interval:
    first = parts[0]
    if name in ("+", "*"):
        return reduce(Interval.plus if name == "+" else Interval.times, parts)
    if name in ("-", "/", "^"):
        if name == "^":
            return first.power(parts[1])
        return first.reciprocal() if name == "/" else first.times(exactly(-1))
    if name in ("floor", "ceiling"):
        rounded = floor if name == "floor" else ceil
        return Interval(*(end if abs(end) == inf else rounded(end) for end in first))
    if name in _RISING and first.low >= _RISING[name][0]:
        return Interval(first.low - _RISING[name][1], inf)
    return ANY


def _from_the_ends(tree: Expression, ranges: Ranges) -> fmpq_mpoly | None:
    """As a polynomial in how far each variable is from its finite end, if there is an open one."""
    used = {name: ranges.get(name, ANY) for name in symbols_in(tree)}
    if ANY in used.values() or not any(-low == inf or high == inf for low, high in used.values()):
        return None
    values = unknowns(used)
    for name, (low, high) in used.items():
        direction = -1 if low == -inf else low != high
        values[name] = as_fmpq(Fraction(high if low == -inf else low)) + direction * values[name]
    return polynomial(tree, values)


def rises(tree: Expression, variable: str, ranges: Ranges) -> bool:
    """Whether it never falls as this variable grows, and passes every bound."""
    name, operands = name_of(tree), operands_of(tree)
    if variable not in symbols_in(tree) or not operands:
        return name == variable
    if (shifted := _from_the_ends(tree, ranges)) is not None:
        place = list(symbols_in(tree)).index(variable)
        own = {powers: c for powers, c in shifted.terms() if powers[place]}
        return all(c > 0 for c in own.values()) and any(sum(each) == each[place] for each in own)
    moving = [each for each in operands if variable in symbols_in(each)]
    if not all(rises(each, variable, ranges) for each in moving):
        return False
    lows = [interval_of(each, ranges).low for each in operands]
    if name == "*":
        return all(low > 0 or (not low and each in moving) for each, low in zip(operands, lows))  # noqa: B905
    if name == "^":
        if operands[1] not in moving:
            return lows[0] >= 0 and lows[1] > 0
        return lows[1] >= 0 and (lows[0] > 1 or (lows[0] == 1 and operands[0] in moving))
    return name in ("+", "floor", "ceiling") or (name in _RISING and lows[0] >= _RISING[name][0])
