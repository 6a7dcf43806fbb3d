"""A generator as known terms, for whoever compares with it within a time limit."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import count
from time import monotonic

from oeisgen._deadline import NEVER, TimeUp
from oeisgen._errors import LimitError
from oeisgen._findings import Tell
from oeisgen._runs.computation import Computation
from oeisgen._runs.search_bounds import bound_in_words, note_bound
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.span import Demand
from oeisgen._sequence.window import Window

_PIECE = 2000  # terms
_MEMORY = 2**23  # bytes
_MOST_PASSES = 10  # only a file that is already in error asks again and again


class ComputedTerms:
    """`gave_up` says why it has no more terms, if that is not the end of the sequence.

    The terms up to a(`untimed`) take none of the `seconds`. `trusted` gives terms to go on from.
    """

    label = "the generator"

    def __init__(
        self,
        definition: Definition,
        seconds: float,
        workforce: Workforce,
        tell: Tell,
        untimed: float = -NEVER,
        trusted: Callable[[], Iterable[Block]] | None = None,
    ) -> None:
        self.definition, self.offset = definition, definition.offset
        self._workforce, self._trusted = workforce, trusted
        self._tell = cache(tell)  # each pass would say the same again
        self._untimed = untimed
        self._window = Window(
            self.offset, self._stream, definition.can_jump and not trusted, _MEMORY
        )
        self._window.end = None if definition.last is None else definition.last + 1
        self.gave_up: str | None = None
        self._computation: Computation | None = None
        self.allow(seconds)

    @property
    def last(self) -> int | None:
        end = self._window.end
        return None if end is None or self.definition.open_end else end - 1

    def searched_past(self, n: int) -> int | None:
        """The greatest k for which a search has shown that a(n) > k, if a(n) is its next term."""
        return self._computation.searched_past(n) if self._computation else None

    def allow(self, seconds: float) -> None:
        self.seconds = self._left = seconds

    def blocks(self, indices: range, ahead_to: int | None = None) -> list[Block]:
        window, began = self._window, monotonic()
        is_timed = indices.stop - 1 > self._untimed
        if not (self.gave_up and is_timed) and window.passes <= _MOST_PASSES:
            window.demand.deadline = began + self._left if is_timed else NEVER
            try:
                window.advance(indices, ahead_to)
            except LimitError as error:
                self.gave_up = str(error)
            except TimeUp as time_up:
                reason = f"the time limit of {self.seconds:g} s ran out; --time-limit 0 lifts it"
                self.gave_up = "; ".join([reason, *time_up.args])
            except BaseException as error:
                self._note_bound(error)
                raise
            if window.end is not None and indices.stop > window.end:
                self.gave_up = self.gave_up or self.definition.open_end
            self._left -= monotonic() - began if is_timed else 0
        return window.held(indices)

    def up_to(self, last: int, first: int | None = None) -> Iterator[Block]:
        """From `first`, or else the offset, as far as they come."""
        n = self.offset if first is None else first
        while n <= last:
            end = min(last, int(self._untimed)) if n <= self._untimed else last
            if not (blocks := self.blocks(range(n, min(n + _PIECE, end + 1)), ahead_to=end)):
                return
            yield from blocks
            n = blocks[-1].last + 1

    def one_by_one(self, first: int | None = None) -> Iterator[Block]:
        """Single terms, of which none is computed before it is wanted."""
        for n in count(self.offset if first is None else first):
            if not (blocks := self.blocks(range(n, n + 1))):
                return
            yield blocks[0]

    def close(self) -> None:
        self._window.close()

    def _note_bound(self, error: BaseException) -> None:
        n = self._computation.computed if self._computation else None
        if n is not None and (bound := self.searched_past(n + 1)) is not None:
            note_bound(error, bound_in_words(n + 1, bound))

    def _stream(self, demand: Demand) -> Iterator[Block]:
        known = None
        for known in self._trusted() if self._trusted else ():
            yield known
        self._computation = Computation(self.definition, demand, self._workforce, self._tell)
        yield from self._computation.blocks(known)
