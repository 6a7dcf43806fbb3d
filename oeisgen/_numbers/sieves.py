"""Segmented sieves for the functions that their values at prime powers determine."""

import threading
from collections.abc import Callable
from contextlib import suppress
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from oeisgen._deadline import check_clock
from oeisgen._numbers.columns import EXACT_FLOATS, Column, Values, chosen, progressions
from oeisgen._numbers.primes import Integers, primes_between

Local = Callable[[Column, int], Column | int]  # the values at p^e, for primes p
Tables = list[tuple[Integers, Integers]]

MOST_SIEVED = 10**13
SEGMENT = 2**16

_NEUTRAL: dict[np.ufunc, int] = {np.multiply: 1, np.add: 0, np.maximum: 1, np.minimum: 2**52}
_FIRST_SCATTERED = 24  # of the primes; one before it has so many multiples that slices pay
_MOST_TABULATED, _LEAST_BITS = 2**23, 21
_WIDEST = 2**22  # range of arguments
_SPREAD = 64  # sieving so many numbers costs less than factoring one
_MARGIN = 128  # so that f(n + 1) finds its values among those of f(n)


class Sieve:
    """f(n) `combines` the `local` values at the prime powers in n.

    It works in floats. They are exact for integers below 2^53, and a product of integers passes
    that only if the whole one does, or is 0. Above that it takes Python's integers.
    """

    def __init__(self, local: Local, combine: np.ufunc = np.multiply) -> None:
        self.local, self._combine = local, combine
        self._latest: tuple[int, Tables] = 0, []
        self._lock = threading.Lock()
        self._table: Values = np.empty(_MOST_TABULATED, np.int32)  # its pages come with their use
        self._tabulated = 1
        self._window: tuple[int, Values] = 0, self._table[:0]

    def at(self, numbers: Column) -> Column:
        """For positive numbers that are small, or close together."""
        numbers = Column.of(numbers.values).at_least(1).narrow()
        low, high = numbers.low, numbers.high + 1
        is_dense = high - low <= min(_SPREAD * numbers.values.size + _MARGIN, _WIDEST)
        if (high <= _MOST_TABULATED // 4 or not is_dense) and self._tabulates(high):
            return Column.of(self._table.take(numbers.values))
        if not is_dense:
            raise ArithmeticError
        first, values = self._window
        if not first <= low < high <= first + len(values):
            first = max(1, low - _MARGIN)
            values = self.between(first, high + _MARGIN)
            self._window = first, values
        return Column.of(values.take(numbers.values - first))

    def between(self, low: int, high: int) -> Values:
        """f(n) for 1 <= low <= n < high."""
        if high > MOST_SIEVED:
            raise OverflowError
        count = max(1, round((high - low) / max(SEGMENT, isqrt(high))))
        ends = [low + (high - low) * i // count for i in range(count + 1)]
        parts = list(map(self._segment, ends, ends[1:]))
        return np.concatenate(parts) if parts[1:] else parts[0]

    def _tabulates(self, high: int) -> bool:
        """The table has a fixed number of bytes, so it is shorter if the values need 64 bits."""
        with self._lock:
            goal = min(max(high + _MARGIN, self._tabulated * 9 // 8), len(self._table))
            while (done := self._tabulated) < high <= len(self._table):
                stop = min(goal, done + 2 * SEGMENT, len(self._table))
                values = Column.of(self.between(done, stop))
                may_widen = self._table.itemsize == 4 and stop <= _MOST_TABULATED // 2
                if may_widen and values.size >= 2**31:
                    narrow, wider = self._table, np.empty(_MOST_TABULATED // 2, np.int64)
                    wider[:done], self._table = narrow[:done], wider
                if values.size >= 2 ** (8 * self._table.itemsize - 1):
                    self._table = self._table[:done]
                else:
                    self._table[done:stop], self._tabulated = values.values, stop
            return high <= self._tabulated

    def _tables(self, bits: int) -> Tables:
        """They are made for larger numbers than are wanted, if the values there fit too."""
        reach, tables = self._latest
        if bits <= reach:
            return tables
        for reach in (max(bits + 2, _LEAST_BITS), bits):
            with suppress(ArithmeticError):
                tables = self._tables_below(reach)
                self._latest = reach, tables
                return tables
        raise OverflowError

    def _tables_below(self, bits: int) -> Tables:
        """For e = 1, 2, ...: the p^e below 2^bits of the primes that sieve, and their values."""
        primes = powers = primes_between(2, isqrt(2**bits) + 2)
        tables: Tables = []
        while len(powers):
            values = Column.of(self.local(Column.of(primes), len(tables) + 1))
            tables.append((powers, np.broadcast_to(values.values, primes.shape)))
            is_kept = powers <= 2**bits // primes
            primes, powers = primes[is_kept], powers[is_kept] * primes[is_kept]
        return tables

    def _segment(self, low: int, high: int) -> Values:
        check_clock()
        with suppress(OverflowError), np.errstate(all="ignore"):
            values = self._sieved(low, high, np.float64)
            if max(values.max(), -values.min()) < EXACT_FLOATS:
                return values.astype(np.int64)
        return self._sieved(low, high, object)

    def _sieved(self, low: int, high: int, kind: type) -> Values:
        tables, combine = self._tables((high - 1).bit_length()), self._combine
        values: Values
        own: Values
        values, smooth = np.full(high - low, _NEUTRAL[combine], kind), np.ones(high - low)
        primes = tables[0][0]
        primes = primes[: primes.searchsorted(isqrt(high - 1), side="right")]
        for place, p in enumerate(primes[:_FIRST_SCATTERED].tolist()):
            multiples = slice(-low % p, None, p)
            count = len(smooth[multiples])
            own, powers = np.empty(count, kind), np.empty(count)
            for table in tables:
                if place >= len(table[0]) or -low % (power := int(table[0][place])) >= high - low:
                    break
                among = slice(-low % power // p, None, power // p)
                own[among], powers[among] = int(table[1][place]), power
            combine(values[multiples], own, out=values[multiples])
            smooth[multiples] *= powers
        if len(primes) > _FIRST_SCATTERED:
            places, own, powers = _scattered(low, high, tables, len(primes), kind)
            combine.at(values, places, own)
            np.multiply.at(smooth, places, powers)
        # What is left of a number is 1 or a prime.
        rest = (np.arange(low, high, dtype=np.float64) / smooth).astype(np.int64)
        last = Column.of(self.local(Column(np.maximum(rest, 2), 2, max(high - 1, 2)), 1))
        if kind is not object and combine is np.add and not _sums_are_exact(last, tables):
            raise OverflowError
        rests = chosen(rest > 1, last, _NEUTRAL[combine]).values
        combine(values, rests.astype(kind, copy=False), out=values)
        return values


def _sums_are_exact(last: Column, tables: Tables) -> bool:
    """In floats. A number has fewer than 16 primes."""
    return 16 * max(last.size, *(Column.of(values).size for _, values in tables)) < EXACT_FLOATS


def _scattered(
    low: int, high: int, tables: Tables, stop: int, kind: type
) -> tuple[Integers, Values, NDArray[np.float64]]:
    """The multiples of the larger primes: their places, local values and prime powers."""
    larger, size = slice(_FIRST_SCATTERED, stop), high - low
    primes, at_primes = (each[larger] for each in tables[0])
    starts = -low % primes
    counts = (size - starts + primes - 1) // primes
    own: Values
    own, powers = at_primes.astype(kind).repeat(counts), primes.astype(np.float64).repeat(counts)
    firsts = counts.cumsum() - counts
    for table in tables[1:]:
        higher, values = (each[larger] for each in table)
        if not len(higher):
            break
        p, offsets = primes[: len(higher)], -low % higher
        hits = (size - offsets + higher - 1) // higher
        among = progressions(firsts[: len(p)] + offsets // p, higher // p, hits)
        own[among], powers[among] = values.repeat(hits), higher.repeat(hits)
    return progressions(starts, primes, counts), own, powers


def sigma_at(p: Column, e: int, k: int = 1) -> Column:
    step, total = p**k, Column.of(1)
    for i in range(e):
        total = (total * step if i else step) + 1
    return total


# By their names in formulas
MULTIPLICATIVE: dict[str, Local] = {
    "phi": lambda p, e: (p - 1) * p ** (e - 1) if e > 1 else p - 1,
    "psi": lambda p, e: (p + 1) * p ** (e - 1) if e > 1 else p + 1,
    "sigma": sigma_at,
    "usigma": lambda p, e: p**e + 1,
    "tau": lambda p, e: e + 1,
    "mu": lambda p, e: -1 if e == 1 else 0,
    "liouville": lambda p, e: -1 if e % 2 else 1,
    "rad": lambda p, e: p,
    "core": lambda p, e: p if e % 2 else 1,
}
MULTIPLICATIVE["eulerphi"] = MULTIPLICATIVE["phi"]
ADDITIVE: dict[str, Local] = {
    "omega": lambda p, e: 1,
    "bigomega": lambda p, e: e,
    "sopf": lambda p, e: p,
    "sopfr": lambda p, e: p * e,
}


def squarefree_between(low: int, high: int) -> Integers:
    is_squarefree = np.ones(high - low, np.bool_)
    squares = primes_between(2, isqrt(high - 1) + 1) ** 2
    starts = -low % squares
    hit = starts < high - low
    for start, square in zip(starts[hit].tolist(), squares[hit].tolist(), strict=True):
        is_squarefree[start::square] = False
    return np.flatnonzero(is_squarefree).astype(np.int64, copy=False) + low


def count_squarefree(x: int) -> int:
    """Those up to x, as the sum of mu(d)*floor(x/d^2)."""
    if x < 1:
        return 0
    stop = isqrt(x) + 1
    return int(Sieve(MULTIPLICATIVE["mu"]).between(1, stop) @ (x // np.arange(1, stop) ** 2))
