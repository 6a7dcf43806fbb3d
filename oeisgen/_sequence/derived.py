"""What sequences have in common that oeisgen derives from a formula or from other sequences."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Recipe
from oeisgen._sequence.hooks import carried_by, definition_of, home_of, shortcuts
from oeisgen._sequence.method import NO_LIMIT, Batch, Order
from oeisgen._sequence.streams import Generated, SavedState, Streamed

Source = Recipe | Sequence  # another sequence, whose terms are used

_FIRST_SIZE = 16
_QUICK = 0.2  # seconds
_MOST_AT_ONCE = 2**15  # terms in a batch


class Derived(Recipe):
    """It has no code of a user's, but its sources may have."""

    @property
    def parts(self) -> Iterable[Source]:
        raise NotImplementedError

    @property
    def home(self) -> str:
        homes = (home_of(_unwrapped(each)) for each in self.parts)
        return next((home for home in homes if not home.startswith("oeisgen.")), __name__)

    @property
    def is_pure(self) -> bool:
        return all(map(is_pure, self.parts))

    @property
    def is_conjecture(self) -> bool:
        recipes = (each for each in map(_unwrapped, self.parts) if isinstance(each, Recipe))
        return any(definition_of(each).description.is_conjecture for each in recipes)

    def essences(self) -> list[object]:
        parts = map(_unwrapped, self.parts)
        return [each.essence() if isinstance(each, Recipe) else each for each in parts]

    def check_tools(self) -> None:
        for each in map(_unwrapped, self.parts):
            if isinstance(each, Recipe):
                each.check_tools()


def _unwrapped(source: Source) -> Source:
    return source if isinstance(source, Recipe) else carried_by(source) or source


def is_pure(source: Source) -> bool:
    source = _unwrapped(source)
    return source.is_pure if isinstance(source, Recipe) else type(source) in shortcuts


@dataclass(eq=False, repr=False)
class Piped(Generated):
    """`generate(wanted)` gives the terms; `wanted()` tells how many in all, if that is known."""

    _count: int | None = field(default=None, init=False)

    def _generated(self) -> Iterator[Any]:
        yield from self.checker.in_order(self.generate(lambda: self._count), "the transform")

    def _fill(self, batch: Batch, values: list[Any], order: Order, due: float) -> None:
        self._count = None if order.wanted == NO_LIMIT else order.start + order.wanted - self.offset
        super()._fill(batch, values, order, due)


@dataclass(eq=False, repr=False)
class Prefixes(Streamed):
    """`first(count)` gives at least so many terms from a(offset) on, unless there are no more.

    It begins afresh each time, so the counts grow by a factor, and end just at what is wanted.
    """

    first: Callable[[int], list[int]]
    offset: int

    def _open(self, n: int, saved: SavedState | None) -> int:
        self._terms: list[int] = []
        self._seconds, self._has_ended, self._was_enough = 0.0, False, False
        return self.offset

    def _fill(self, batch: Batch, values: list[Any], order: Order, due: float) -> None:
        done = order.start - self.offset
        if done == len(self._terms) and not self._has_ended:
            count, began = self._next_count(order), monotonic()
            self._terms = self.first(count)
            self._seconds, self._has_ended = monotonic() - began, len(self._terms) < count
        values += self._terms[done : done + _MOST_AT_ONCE]
        batch.stop, batch.is_last = order.start + len(values), not values

    def _next_count(self, order: Order) -> int:
        done, is_quick = len(self._terms), self._seconds < _QUICK
        count = done + order.wanted
        if self._was_enough:  # someone reads term by term
            count = max(count, 2 * done if is_quick else done * 5 // 4)
        self._was_enough = True
        if bits := max(map(int.bit_length, self._terms[-4:]), default=0):
            count = min(count, max(done * order.max_bits // bits * 21 // 20, done * 3 // 2 + 1))
        factor = 4 if is_quick else 2
        while count > max(factor * done, _FIRST_SIZE):
            count, self._was_enough = -(-count // 2), False
        return count
