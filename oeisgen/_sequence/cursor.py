"""Indexing into a sequence that can only be streamed."""

import sys
import threading
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator
from operator import attrgetter

from oeisgen._numbers.packed import Digits
from oeisgen._sequence.block import Block

_MEMORY = 64 * 2**20  # bytes of recent terms, roughly
_WORTH_A_JUMP = 10**5  # terms


class Cursor:
    """A paused stream and its latest terms, so that nearby look-ups share one run."""

    def __init__(self) -> None:
        self._lock = threading.RLock()  # a generator may look up its own earlier terms
        self._stream: Iterator[Block] | None = None
        self._recent: deque[Block] = deque()
        self._bytes = 0

    def term(self, n: int, stream_to: Callable[[int], Iterator[Block]], jumps: bool) -> int | None:
        """a(n), or None if the sequence ends sooner. `stream_to(n)` starts at or before n."""
        with self._lock:
            recent = self._recent
            if recent and recent[0].first <= n <= recent[-1].last:
                block = recent[bisect_right(recent, n, key=attrgetter("first")) - 1]
                return block.terms[n - block.first]
            # The stream is put back only on success: an interrupt kills a generator, which would
            # then pass for a finished sequence.
            stream, self._stream = self._stream, None
            ahead = n - recent[-1].last if recent else -1
            if stream is None or ahead < 0 or (jumps and ahead > _WORTH_A_JUMP):
                stream = stream_to(n)
            for block in filter(attrgetter("terms"), stream):
                self._remember(block)
                if n <= block.last:
                    self._stream = stream
                    return block.terms[n - block.first]
            return None

    def _remember(self, block: Block) -> None:
        if self._recent and self._recent[-1].last + 1 != block.first:
            self._recent.clear()
            self._bytes = 0
        self._recent.append(block)
        self._bytes += _size(block)
        while self._bytes > _MEMORY and len(self._recent) > 1:
            self._bytes -= _size(self._recent.popleft())


def _size(block: Block) -> int:
    terms = block.terms
    return 200 + len(terms) * (
        8 + sys.getsizeof(terms.texts[-1] if isinstance(terms, Digits) else terms[-1])
    )
