"""Methods whose terms come one after another, in this process."""

from collections.abc import Callable, Generator, Iterator
from copy import copy
from dataclasses import dataclass, field
from itertools import islice
from time import monotonic
from typing import Any, ClassVar

from oeisgen._errors import DefinitionError
from oeisgen._sequence import plain_data
from oeisgen._sequence.block import Block
from oeisgen._sequence.method import Batch, Method, Order

SavedState = tuple[int, str]  # an n, and the state after a(n) as plain data
Chunks = Generator[list[int], None, None]

_SAVE_SECONDS = 0.25  # between two states, at least
_SAVE_SHARE = 20  # a large state is saved less often, to take no more than this part of the time
_TRIED_STATES = 8
_TRIAL_SECONDS = 0.25


@dataclass(eq=False, repr=False)
class Streamed(Method):
    """The method itself is never run: `opened` gives a copy for one pass."""

    start: int = field(default=0, init=False)

    jumps: ClassVar[bool] = False  # it begins anywhere cheaply

    def opened(self, n: int, saved: SavedState | None) -> "Streamed":
        """A stream whose `start` is as near to a(n) as it can be, and not past it."""
        stream = copy(self)
        stream.start = stream._open(n, saved)
        return stream

    def saved_state(self, n: int) -> SavedState | None:
        """A state from which to go on, now that a(n) is out; it may be an earlier one."""
        return None

    def _open(self, n: int, saved: SavedState | None) -> int:
        raise NotImplementedError


@dataclass(eq=False, repr=False)
class InBulk(Streamed):
    """`blocks_from(n)` gives consecutive blocks, the first at or before n. Each is one batch."""

    blocks_from: Callable[[int], Iterator[Block]]

    jumps = True

    def _open(self, n: int, saved: SavedState | None) -> int:
        self._blocks = self.blocks_from(n)
        return n

    def _fill(self, batch: Batch, values: list[Any], order: Order, due: float) -> None:
        batch.values = next(self._blocks).starting_at(order.start).terms
        batch.stop = order.start + len(batch.values)


@dataclass(eq=False, repr=False)
class InChunks(Streamed):
    """`chunks(order)` gives lists of terms from a(offset) on; `order()` is the latest one."""

    chunks: Callable[[Callable[[], Order]], Chunks]
    offset: int
    _chunks: Chunks | None = field(default=None, init=False)

    def close(self) -> None:
        if self._chunks:
            self._chunks.close()

    def _open(self, n: int, saved: SavedState | None) -> int:
        return self.offset

    def _fill(self, batch: Batch, values: list[Any], order: Order, due: float) -> None:
        self._order: Order = order
        self._chunks = self._chunks or self.chunks(lambda: self._order)
        chunk = next(self._chunks, None)
        values += chunk or ()
        batch.stop, batch.is_last = order.start + len(values), chunk is None


@dataclass(eq=False, repr=False)
class Generated(Streamed):
    """`generate()` gives the terms from a(offset) on."""

    generate: Callable[..., object]
    offset: int

    def _open(self, n: int, saved: SavedState | None) -> int:
        self._terms = self._generated()
        return self.offset

    def _generated(self) -> Iterator[Any]:
        yield from self.checker.in_order(
            self.generate(), f"{self.checker.function or 'generate'}()"
        )

    def _fill(self, batch: Batch, values: list[Any], order: Order, due: float) -> None:
        size, max_bits = order.stop - order.start, order.max_bits
        try:
            for term in islice(self._terms, size):
                if type(term) is not int:
                    term = self.checker.term(term, order.start + len(values))
                values.append(term)
                if monotonic() > due or term.bit_length() > max_bits:
                    break
            else:
                batch.is_last = len(values) < size
        finally:
            batch.stop = order.start + len(values)


@dataclass(eq=False, repr=False)
class GeneratedWithState(Generated):
    """`generate(state)` gives (term, state) from a state on, which is None at first."""

    _state: object = field(default=None, init=False)
    _saved: SavedState | None = field(default=None, init=False)
    _save_at: float = field(default=0.0, init=False)

    def saved_state(self, n: int) -> SavedState | None:
        if n >= self.start and (began := monotonic()) >= self._save_at:
            self._saved = n, self._as_text(self._state)
            self._save_at = began + max(_SAVE_SECONDS, _SAVE_SHARE * (monotonic() - began))
        return self._saved

    def _open(self, n: int, saved: SavedState | None) -> int:
        self._saved = saved if saved and saved[0] < n else None
        self._state = plain_data.loads(self._saved[1]) if self._saved else None
        self._terms = self._generated()
        return self._saved[0] + 1 if self._saved else self.offset

    def _generated(self) -> Iterator[Any]:
        steps = self._steps(self._state)
        if self.start == self.offset:
            steps = self._tried(steps)
        for term, self._state in steps:
            yield term

    def _steps(self, state: object) -> Iterator[tuple[object, object]]:
        for step in self.checker.in_order(self.generate(state), "generate_from()"):
            if type(step) is not tuple or len(step) != 2:
                raise DefinitionError(f"{self.name}: generate_from() must yield (term, state)")
            yield step

    def _tried(self, steps: Iterator[tuple[object, object]]) -> Iterator[tuple[object, object]]:
        """The same steps. While they are quick, each is also made from the saved state before it.

        A state that lags by a term would otherwise go unnoticed until it spoilt a resumed run.
        """
        saved, spent, exact = None, 0.0, self.checker.term
        for n in range(self.offset, self.offset + _TRIED_STATES):
            began = monotonic()
            if (step := next(steps, None)) is None:
                return
            if saved is not None and spent + monotonic() - began < _TRIAL_SECONDS:
                again = next(self._steps(plain_data.loads(saved)), None)
                if again is None or exact(again[0], n) != exact(step[0], n):
                    raise DefinitionError(
                        f"{self.name}: the state that generate_from() yields with a({n - 1}) "
                        f"does not lead to a({n}); it must describe the work after that term"
                    )
            saved, spent = self._as_text(step[1]), spent + monotonic() - began
            yield step
        yield from steps

    def _as_text(self, state: object) -> str:
        try:
            return plain_data.dumps(state)
        except TypeError as error:
            raise DefinitionError(
                f"{self.name}: the state of generate_from() must be plain data, such as "
                f"numbers, strings, tuples, lists, sets and dicts, but it holds {error}"
            ) from None
