"""Endless sums and products of series. Each stops where its later terms provably add nothing."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import takewhile
from math import inf

from oeisgen._formulas.context import Context, Variables
from oeisgen._formulas.domains import Domain
from oeisgen._formulas.errors import STATE_A_BOUND, UnreadError
from oeisgen._formulas.loops import Loop
from oeisgen._formulas.values.operations import Value
from oeisgen._formulas.values.series import Series
from oeisgen._formulas.values.work import spend
from oeisgen._rules.intervals import Interval
from oeisgen._rules.series.orders import UNPROVED, Outliner

_MOST_PER_POWER = 64  # terms


class EndlessLoop:
    """Term by term."""

    def __init__(self, loop: Loop, context: Context) -> None:
        self._loop, self._is_sum = loop, loop.kind == "Sum"
        self._domain, self._outliner = Domain(loop.extent, context), Outliner(context)
        self._body = context.compile(loop.body, is_in_loop=True)
        self._outer = context.symbols_of(loop.body).keys() - {loop.extent.variable}

    def value(self, variables: Variables) -> Value:
        given = [variables.get(name) for name in self._outer]
        if (x := next((each for each in given if isinstance(each, Series)), None)) is None:
            raise UnreadError(
                f"an endless sum or product of numbers can only be estimated; {STATE_A_BOUND}"
            )
        points = self._points(variables, self._first_idle(variables, x.size))
        return self._total(points, x, variables)

    def _total(self, points: Iterator[Variables], x: Series, variables: Variables) -> Series:
        """The terms that are left out begin with x^size or later."""
        total = x.like(int(not self._is_sum)).truncated(x.size)
        for at in points:
            total = total.plus(self._body(at)) if self._is_sum else total.times(self._body(at))
        return total

    def _points(self, variables: Variables, stop: int) -> Iterator[Variables]:
        extent, values = self._loop.extent, self._domain.values(variables)
        for k in takewhile(lambda k: (k if extent.is_ascending else abs(k)) < stop, values):
            spend()
            at = variables | {extent.variable: k}
            if all(test(at) for test in self._domain.tests):
                yield at

    def _first_idle(self, variables: Variables, order: int) -> int:
        """From this k on, and from -k down, no term changes a coefficient below that order."""
        extent, outline = self._loop.extent, self._outliner.at(variables)
        if extent.highs:
            raise UnreadError(UNPROVED)

        def is_idle(k: int) -> bool:
            tails = [Interval(k, inf)] + [Interval(-inf, -k)] * (not extent.is_ascending)
            try:
                outlines = [outline(self._loop.body, {extent.variable: tail}) for tail in tails]
            except UnreadError:
                return False
            neutral = int(not self._is_sum)
            return all(each.constant.point == neutral and each.rest >= order for each in outlines)

        high = order + 1
        while not is_idle(high):
            if (high := 2 * high) > _MOST_PER_POWER * (order + 1):
                raise UnreadError(UNPROVED)
        return bisect_left(range(high), True, key=is_idle)
