"""How high the powers in all the later terms of an endless sum or product are, as a proof.

A series is described by bounds on its constant term, and by a power below which it has no other.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, reduce
from math import inf
from typing import NamedTuple

from flint import fmpq

from oeisgen._formulas.context import Context, Variables
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.loops import Loop, parts_of
from oeisgen._formulas.tree import Expression, Node, name_of, node, number, operands_of
from oeisgen._formulas.values.operations import Formal, Value
from oeisgen._formulas.values.series import Series
from oeisgen._rules.intervals import ANY, End, Interval, Ranges, exactly, interval_of

UNPROVED = "an endless sum or product in it is not known to converge as a power series"

_PROBE = Node("probe?")  # no formula can have this name
_PROBE_SIZE = 6


class Outline(NamedTuple):
    """c + O(x^`rest`), for some c within `constant`. A number has an infinite rest."""

    constant: Interval
    rest: End = inf
    is_unit: bool = False  # c is not 0, although the bounds may not show it

    @property
    def valuation(self) -> End:
        return self.rest if self.constant.point == 0 else 0

    @property
    def has_reciprocal(self) -> bool:
        """A number has, or else the formula has no value at all."""
        return self.is_unit or self.constant.excludes_0 or self.rest == inf

    def plus(self, other: "Outline") -> "Outline":
        return Outline(self.constant.plus(other.constant), min(self.rest, other.rest))

    def times(self, other: "Outline") -> "Outline":
        rest = min(self.rest + other.valuation, other.rest + self.valuation)
        is_unit = all(each.is_unit or each.constant.excludes_0 for each in (self, other))
        return Outline(self.constant.times(other.constant), rest, is_unit)

    def power(self, exponent: Interval) -> "Outline":
        if self.constant.point == 0 and self.rest < inf and exponent.low > 0:
            return Outline(self.constant, self.rest * exponent.low)
        if not self.has_reciprocal and exponent.low < 0:
            raise UnreadError(UNPROVED)
        constant = self.constant if self.constant.point == 1 else self.constant.power(exponent)
        return Outline(constant, self.rest, self.is_unit or self.constant.excludes_0)


class Outliner:
    """Parts of a tree that use no ranging variable are simply evaluated."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._compiled, self._symbols = cache(context.compile), cache(context.symbols_of)

    def at(self, variables: Variables) -> Callable[[Expression, Ranges], Outline]:
        probe = {_PROBE.name: Series.variable(_PROBE_SIZE)}
        small = {name: _shortened(value) for name, value in variables.items()} | probe
        fixed = cache(lambda tree: _outline_of(self._compiled(tree)(small)))
        numbers = {name: exactly(value) for name, value in small.items() if type(value) is int}
        series = {name for name, value in small.items() if isinstance(value, Formal)}

        def outline(tree: Expression, ranges: Ranges) -> Outline:
            symbols = self._symbols(tree).keys()
            if symbols.isdisjoint(ranges):
                return fixed(tree)
            if symbols.isdisjoint(series - ranges.keys()):
                return Outline(interval_of(tree, numbers | dict(ranges)))
            name, operands = name_of(tree), operands_of(tree)
            if name in ("Sum", "Product"):
                return self._of_loop(Node(name, operands), ranges, outline)
            if name in ("+", "*", "-", "/", "^"):
                return _of_operation(name, [outline(each, ranges) for each in operands])
            # A function of c + O(x^r) is its value at c + x, with x^r for x.
            inner = outline(operands[-1], ranges)
            has_others = any(self._symbols(each).keys() & ranges.keys() for each in operands[:-1])
            if (c := inner.constant.point) is None or c.denominator != 1 or has_others:
                raise UnreadError(UNPROVED)
            if not name.isidentifier() or name in ("Integral", "if"):
                raise UnreadError(UNPROVED)
            outer = fixed(node(name, *operands[:-1], node("+", number(int(c)), _PROBE)))
            return outer._replace(rest=outer.rest * inner.rest)

        return outline

    def _of_loop(
        self, tree: Node, ranges: Ranges, outline: Callable[[Expression, Ranges], Outline]
    ) -> Outline:
        loop = parts_of(tree, self._context.choices)
        if not isinstance(loop, Loop):
            raise UnreadError(UNPROVED)
        extent = loop.extent
        lows, highs = (
            [outline(each, ranges).constant for each in ends]
            for ends in (extent.lows, extent.highs)
        )
        least = max((each.low for each in lows), default=1 if extent.is_ascending else -inf)
        term = outline(loop.body, {**ranges, extent.variable: Interval(least, inf)})
        if loop.kind == "Sum":
            return Outline(term.constant if term.constant.point == 0 else ANY, term.rest)
        count: End = 0  # of the factors, at least
        if lows and highs and not (extent.tests or extent.is_prime or extent.multiple):
            count = max(0, min(each.low for each in highs) - max(each.high for each in lows) + 1)
        power = term.power(Interval(count, inf))
        return power if term.constant.point in (0, 1) else power._replace(constant=ANY)


def _of_operation(name: str, parts: list[Outline]) -> Outline:
    first = parts[0]
    if name in ("+", "*"):
        return reduce(Outline.plus if name == "+" else Outline.times, parts)
    if name != "^":
        return first.power(exactly(-1)) if name == "/" else first.times(Outline(exactly(-1)))
    if parts[1].rest == inf:
        return first.power(parts[1].constant)
    if first.constant.point != 1:
        raise UnreadError(UNPROVED)
    return Outline(first.constant, first.rest + parts[1].valuation)


def _shortened(value: Value) -> Value:
    if not isinstance(value, Series):
        return value
    return value.resized(min(value.size, _PROBE_SIZE))


def _outline_of(value: Value) -> Outline:
    if isinstance(value, Series) and value.valuation >= 0:
        if value.known <= 0:
            return Outline(ANY, 1)
        constant = value.coefficient(0)
        rest = value.plus(value.like(constant).times(-1)).valuation
        return _outline_of(constant)._replace(rest=rest)
    if isinstance(value, Formal):
        raise UnreadError(UNPROVED)
    if isinstance(value, int | fmpq):
        return Outline(exactly(Fraction(int(value.numerator), int(value.denominator))))
    return Outline(ANY)
