"""Reading by index from terms that can only be streamed."""

import sys
import threading
from bisect import bisect_right
from collections.abc import Callable, Iterator
from operator import attrgetter

from oeisgen._numbers.packed import Digits
from oeisgen._sequence.block import Block
from oeisgen._sequence.span import Demand, Span

_MEMORY = 64 * 2**20  # bytes, roughly
LITTLE_MEMORY = 2**20  # for a reader who hardly looks back
_LOOK_BACK = 100  # terms before the latest request that are never forgotten
_WORTH_A_JUMP = 10**5  # terms
_SMALL_BLOCK = 64  # terms
_FIRST = attrgetter("first")


class Window:
    """A paused stream and its latest blocks, so that nearby look-ups share one pass.

    `stream(demand)` gives consecutive blocks, the first at or before the demand's first index.
    """

    def __init__(
        self,
        offset: int,
        stream: Callable[[Demand], Iterator[Block]],
        jumps: bool,
        memory: float | None = None,
    ) -> None:
        self._offset, self._open, self._jumps = offset, stream, jumps
        self._memory = _MEMORY if memory is None else memory
        self._lock = threading.RLock()
        self._stream: Iterator[Block] | None = None
        self._held: list[Block] = []
        self._bytes = self.passes = 0
        self.demand = Demand(Span(offset, offset))
        self.end: int | None = None  # the first index that was found to have no term

    def holds(self, n: int) -> bool:
        held = self._held
        return bool(held) and held[0].first <= n <= held[-1].last

    def term(self, n: int) -> int | None:
        with self._lock:
            if not self.holds(n):
                self.advance(range(n, n + 1))
                if not self.holds(n):
                    return None
            block = self._held[bisect_right(self._held, n, key=_FIRST) - 1]
            return block.terms[n - block.first]

    def blocks(self, indices: range) -> list[Block]:
        """The terms at these indices, as far as the sequence has them."""
        with self._lock:
            self.advance(indices)
            return self.held(indices)

    def held(self, indices: range) -> list[Block]:
        """Those that are at hand, without going on."""
        start = bisect_right(self._held, indices.start, key=_FIRST)
        stop = bisect_right(self._held, indices.stop - 1, key=_FIRST)
        parts = (block.within(indices) for block in self._held[max(0, start - 1) : stop])
        return [part for part in parts if part.terms]

    def advance(self, indices: range, ahead_to: int | None = None) -> None:
        """Take in these indices. The stream may compute as far as `ahead_to` meanwhile."""
        first, last, held = max(indices.start, self._offset), indices.stop - 1, self._held
        last = last if self.end is None else min(last, self.end - 1)
        is_behind = not held or first < held[0].first
        if first > last or (not is_behind and last <= held[-1].last):
            return
        # The stream is put back only on success: an interrupt kills a generator, which would then
        # pass for a finished sequence.
        stream, self._stream = self._stream, None
        self.demand.span = Span(first, last if ahead_to is None else max(last, ahead_to))
        if stream is None or is_behind or (self._jumps and first > held[-1].last + _WORTH_A_JUMP):
            held.clear()
            self._bytes, self.passes = 0, self.passes + 1
            # What cannot jump computes the earlier terms anyway, and they may be wanted next.
            self.demand.span = self.demand.span._replace(
                first=first if self._jumps else self._offset
            )
            stream = self._open(self.demand)
        for block in stream:
            if block.terms:
                self._remember(block, first - _LOOK_BACK)
                if block.last >= last:
                    self._stream = stream
                    return
        self.end = held[-1].last + 1 if held else first

    def close(self) -> None:
        stream, self._stream = self._stream, None
        getattr(stream, "close", lambda: None)()

    def _remember(self, block: Block, needed_from: int) -> None:
        held = self._held
        if held and block.row is None and len(held[-1].terms) + len(block.terms) <= _SMALL_BLOCK:
            earlier = held.pop()
            block = Block(earlier.first, [*earlier.terms, *block.terms])
            self._bytes -= _size(earlier)
        held.append(block)
        self._bytes += _size(block)
        if self._bytes > self._memory:
            forgotten = 0
            while self._bytes > self._memory / 2 and held[forgotten].last < needed_from:
                if forgotten == len(held) - 1:
                    break
                self._bytes -= _size(held[forgotten])
                forgotten += 1
            del held[:forgotten]


def _size(block: Block) -> int:
    terms = block.terms
    sample = terms.texts[-1] if isinstance(terms, Digits) else terms[-1]
    return 200 + len(terms) * (8 + sys.getsizeof(sample))
