"""Sums, products and searches on blocks: over ranges, over divisors and over prime powers."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from math import isqrt

import numpy as np

from oeisgen._deadline import check_clock
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.loops import Loop, PrimePowerLoop, parts_of
from oeisgen._formulas.tree import ZERO, Expression, Node, joined, node, symbols_in
from oeisgen._numbers.columns import LARGEST, Column, Values, progressions
from oeisgen._numbers.primes import Integers
from oeisgen._numbers.sieves import Sieve
from oeisgen._rules.blocks.convolutions import local_sum
from oeisgen._rules.blocks.frames import (
    Compiler,
    Frame,
    Test,
    UnknownError,
    Whole,
    at_places,
    flat,
    shape_of,
)

_TILE = 2**16  # points at a time, which stay in the processor's cache
_ROWS = 32  # of a tile whose rows share their range
_LONG = 256  # terms in a row, for that to pay
_MOST_TERMS = 2**40  # in one sum
_SPREAD = 16  # of the numbers whose divisors are sieved for


def compile_loop(tree: Node, compiler: Compiler) -> Whole:
    loop = parts_of(tree, Choices())
    if isinstance(loop, PrimePowerLoop):
        return _over_prime_powers(loop, compiler)
    extent, variable = loop.extent, Node(loop.extent.variable)
    tests = [*extent.tests, *[node("is_prime", variable)] * extent.is_prime]
    lows = [*extent.lows] or [Fraction(1)]
    if loop.is_search and extent.is_endless:
        compiler.methods["a search for all n at once"] = None
        test = compiler.test(joined("and", tests or [Fraction(1)]))
        return partial(_least, variable.name, compiler.whole(joined("max", lows)), test)
    if extent.multiple is not None:
        return _over_divisors(loop, extent.multiple, tests, compiler)
    body = _only_where(tests, loop.body, ZERO)
    is_running = not any(symbols_in(each).keys() - {variable.name} for each in (body, *lows))
    if loop.kind != "Sum" or extent.is_endless or (is_running and symbols_in(tree)):
        raise UnknownError  # a running sum needs one term for each n, which a tight loop adds
    compiler.methods["inner sums on blocks"] = None
    ends = compiler.whole(joined("max", lows)), compiler.whole(joined("min", extent.highs))
    return _RangeSum(variable.name, *ends, compiler.whole(body)).value


def _only_where(tests: list[Expression], body: Expression, otherwise: Expression) -> Expression:
    return node("if", joined("and", tests), body, otherwise) if tests else body


def _over_prime_powers(loop: PrimePowerLoop, compiler: Compiler) -> Whole:
    body = _only_where(loop.tests, loop.body, Fraction(loop.kind == "Product"))
    if loop.kind not in ("Sum", "Product") or symbols_in(body).keys() - {loop.p, loop.e}:
        raise UnknownError
    compiler.methods["a segmented sieve over prime powers"] = None
    local, number = compiler.whole(body), compiler.whole(loop.number)
    combine = np.add if loop.kind == "Sum" else np.multiply
    sieve = Sieve(lambda p, e: local({loop.p: p, loop.e: Column.of(e)}), combine)
    return lambda at: sieve.at(number(at))


def _over_divisors(
    loop: Loop, multiple: Expression, tests: list[Expression], compiler: Compiler
) -> Whole:
    d, tests = Node(loop.extent.variable), [*loop.extent.bounds, *tests]
    number = compiler.whole(multiple)
    if loop.kind != "Sum":
        raise UnknownError
    if not tests and (local := local_sum(loop.body, d, multiple)):
        compiler.methods["a segmented sieve for a divisor sum that is multiplicative"] = None
        sieve = Sieve(local)
        return lambda at: sieve.at(abs(number(at)))
    compiler.methods["a sieve over pairs of divisors"] = None
    body = compiler.whole(_only_where(tests, loop.body, ZERO))
    return partial(_divisor_sum, d.name, number, body)


class _Totals:
    """One for each point of a frame. They stay machine integers while `count` terms would fit."""

    def __init__(self, at: Frame, variable: str, body: Whole, count: int) -> None:
        self.shape = shape_of(at)
        self.frame = {name: each.like(flat(each, self.shape)) for name, each in at.items()}
        self.values: Values = np.zeros(int(np.prod(self.shape)), np.int64)
        self._variable, self._body, self._most = variable, body, LARGEST // max(count, 1)

    def terms(self, owners: Integers, values: Column) -> Values:
        check_clock()
        at = {name: each.like(each.values.take(owners)) for name, each in self.frame.items()}
        terms = self._body(at | {self._variable: values})
        if terms.size > self._most and (terms := Column.of(terms.values)).size > self._most:
            self.values = self.values.astype(object, copy=False)
        return np.broadcast_to(
            terms.values.astype(self.values.dtype, copy=False),
            np.broadcast_shapes(owners.shape, values.values.shape),
        )

    def add(self, owners: Integers, values: Integers) -> None:
        if len(owners):
            terms = self.terms(owners, Column.of(values))  # which may widen the totals
            np.add.at(self.values, owners, terms)

    def column(self) -> Column:
        return Column.of(self.values.reshape(self.shape))


class _RangeSum:
    def __init__(self, variable: str, low: Whole, high: Whole, body: Whole) -> None:
        self._variable, self._low, self._high, self._body = variable, low, high, body

    def value(self, at: Frame) -> Column:
        low, stop = self._low(at).narrow(), (self._high(at) + 1).narrow()
        if (longest := Column.of((stop - low).values).high) > _MOST_TERMS:
            raise OverflowError
        totals = _Totals(at, self._variable, self._body, longest)
        lows, stops = flat(low, totals.shape), flat(stop, totals.shape)
        # The part of their ranges that some rows share, which is empty at first
        starts, ends = lows.copy(), lows.copy()
        for first in range(0, len(lows) if longest >= _LONG else 0, _ROWS):
            rows = slice(first, first + _ROWS)
            start, end = int(lows[rows].max()), int(stops[rows].min())
            if end - start >= (1 if longest > _TILE else _LONG):
                self._add_shared(totals, rows, start, end)
                starts[rows], ends[rows] = start, end
        self._add_ragged(totals, lows, starts)
        self._add_ragged(totals, ends, stops)
        return totals.column()

    def _add_shared(self, totals: _Totals, rows: slice, start: int, end: int) -> None:
        """What depends only on the row, or only on the variable, is computed once for a tile."""
        owners = np.arange(len(totals.values))[rows, None]
        width = _TILE // len(owners)
        for k in range(start, end, width):
            terms = totals.terms(owners, Column.range(k, min(k + width, end)))
            totals.values[rows] += terms.sum(1)

    def _add_ragged(self, totals: _Totals, lows: Integers, stops: Integers) -> None:
        for owners, values in _pieces(lows, np.maximum(stops - lows, 0)):
            totals.add(owners, values)


def _pieces(starts: Integers, counts: Integers) -> Iterator[tuple[Integers, Integers]]:
    """The numbers from each start on, with the place of that start, a tile at a time."""
    ends = counts.cumsum()
    for low in range(0, int(ends[-1]) if len(ends) else 0, _TILE):
        first, last = ends.searchsorted([low, low + _TILE - 1], side="right")
        rows = slice(first, last + 1)
        before = ends[rows] - counts[rows]
        skipped = np.maximum(low - before, 0)
        taken = np.minimum(ends[rows], low + _TILE) - before - skipped
        owners = np.arange(first, first + len(taken)).repeat(taken)
        yield owners, progressions(starts[rows] + skipped, 1, taken)


def _divisor_sum(variable: str, number: Whole, body: Whole, at: Frame) -> Column:
    """Each d up to the root is taken with its multiples d*q among the numbers, where q >= d."""
    numbers = Column.of(abs(number(at)).values).at_least(1).narrow()
    low, high, root = numbers.low, numbers.high, isqrt(numbers.high)
    totals = _Totals(at, variable, body, 2 * root)
    count = len(totals.values)
    if high - low + root > _SPREAD * count + _TILE:
        raise ArithmeticError
    owner_of = np.full(high - low + 1, -1)
    owner_of[flat(numbers, totals.shape) - low] = np.arange(count)
    if np.count_nonzero(owner_of >= 0) < count:  # some number comes twice
        raise ArithmeticError
    small = np.arange(1, root + 1)
    least = np.maximum(-(-low // small), small)
    for places, cofactors in _pieces(least, np.maximum(high // small - least + 1, 0)):
        divisors = places + 1
        owners = owner_of.take(divisors * cofactors - low)
        if count < len(owner_of):
            kept = np.flatnonzero(owners >= 0)
            owners, divisors, cofactors = owners[kept], divisors[kept], cofactors[kept]
        totals.add(owners, divisors)
        others = np.flatnonzero(cofactors != divisors)
        totals.add(owners[others], cofactors[others])
    return totals.column()


def _least(variable: str, low: Callable[[Frame], Column], test: Test, at: Frame) -> Column:
    """The fewer points are still open, the more candidates each of them tries at a time."""
    shape = shape_of(at)
    found = flat(low(at).narrow(), shape).copy()
    places, tried = np.arange(len(found)), 0
    while len(places):
        check_clock()
        width = min(max(1, _TILE // 8 // len(places)), 1 + tried)
        rows = at_places(at, places, shape)
        rows = {name: each.like(each.values.reshape(-1, 1)) for name, each in rows.items()}
        candidates = (Column.of(found[places, None]) + Column.range(0, width + 1)).narrow()
        candidates = candidates.like(candidates.values[:, :width])
        flags = np.broadcast_to(test(rows | {variable: candidates}), (len(places), width))
        is_open = ~flags.any(1)
        found[places] += np.where(is_open, width, flags.argmax(1))
        places, tried = places[is_open], tried + width
    return Column.of(found.reshape(shape))
