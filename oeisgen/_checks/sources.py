"""What a file's terms can be compared with."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import Protocol

from oeisgen._deadline import TimeUp, check_clock, cut_off
from oeisgen._errors import LimitError
from oeisgen._formats.bfile_reader import Survey, TermLines
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block

REACH_BACK = 100  # terms before the latest request that may be asked for again
_MAX_RESTARTS = 10
_WORTH_A_JUMP = 10**5


class Source(Protocol):
    label: str
    offset: int

    def terms(self, indices: range) -> Mapping[int, int]:
        """The terms that it has at these indices, and perhaps others."""


class Listed:
    """Terms that are all in memory, such as an entry's DATA."""

    def __init__(self, label: str, offset: int, terms: Mapping[int, int]) -> None:
        self.label, self.offset, self._terms = label, offset, terms
        self.last = max(terms, default=None)

    def terms(self, indices: range) -> Mapping[int, int]:
        return self._terms


class _Streamed:
    """Terms from a stream, of which only the latest are held."""

    def __init__(self, first: int, open_stream: Callable[[int], Iterator[Block]]) -> None:
        self._first, self._open = first, open_stream
        self._stream: Iterator[Block] = iter(())
        self._held: deque[Block] = deque()
        self._span: range | None = None  # of the indices held
        self._restarts = 0
        self.end: int | None = None  # the first index found to have no term

    def terms(self, indices: range) -> Mapping[int, int]:
        start, stop = max(indices.start, self._first), indices.stop
        if start >= stop or (self.end is not None and start >= self.end):
            return {}
        self._advance(start, stop)
        found: dict[int, int] = {}
        for block in self._held:
            if block.last >= start:
                part = block.ending_at(stop - 1).starting_at(start)
                found.update(enumerate(part.terms, part.first))
        return found

    def _advance(self, start: int, stop: int) -> None:
        span = self._span
        if span is None or not span.start <= start <= span.stop + _WORTH_A_JUMP:
            # Only a file that is already in error asks twice.
            self._restarts += 1
            if self._restarts > _MAX_RESTARTS:
                return
            self._held.clear()
            begin = max(self._first, start - REACH_BACK) if self._restarts > 1 else start
            self._stream, span = self._open(begin), range(begin, begin)
        self._span = span
        while span.stop < stop:
            block = next(self._stream, None)
            check_clock()
            if block is None:
                self.end = span.stop
                break
            if not block.terms:
                continue
            self._held.append(block)
            while self._held and self._held[0].last < start - REACH_BACK:
                self._held.popleft()
            self._span = span = range((self._held or [block])[0].first, block.last + 1)


class Stored(_Streamed):
    """A b-file on disk."""

    def __init__(self, label: str, survey: Survey) -> None:
        super().__init__(survey.indices.start, self._blocks)
        self.label, self._survey = label, survey
        self.offset = survey.indices.start

    def _blocks(self, start: int) -> Iterator[Block]:
        for item in self._survey.ascending():
            if isinstance(item, TermLines) and item.indices.stop > start:
                yield Block(item.indices.start, item.values())


class Generated(_Streamed):
    """A generator, given so many seconds of computing."""

    label = "the generator"

    def __init__(self, sequence: Sequence, seconds: float) -> None:
        super().__init__(sequence.offset, self._blocks)
        self.sequence, self._seconds, self._spent = sequence, seconds, 0.0
        self.offset = sequence.offset
        self.end = None if sequence.last is None else sequence.last + 1
        self.gave_up: str | None = None

    def _advance(self, start: int, stop: int) -> None:
        if self.gave_up is not None:
            return
        began = time.monotonic()
        try:
            with cut_off(began + self._seconds - self._spent):
                super()._advance(start, stop)
        except LimitError as error:
            self.gave_up = str(error)
        except TimeUp:
            self.gave_up = f"the time limit of {self._seconds:g} s ran out; --time-limit 0 lifts it"
        self._spent += time.monotonic() - began

    def _blocks(self, start: int) -> Iterator[Block]:
        # Not _stream: the blocks before `start` must come out too, for the clock to be read.
        return self.sequence._blocks_towards(start)
