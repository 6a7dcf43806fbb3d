"""How each shape of sequence splits into independent units, and how their outcomes join up."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar

from oeisgen._errors import MismatchError
from oeisgen._numbers.integers import brief
from oeisgen._runs.batches import (
    Batch,
    Order,
    compute_candidates,
    compute_rows,
    compute_terms,
)
from oeisgen._runs.goal import NO_LIMIT, Goal
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._sequence.filter import Filter
from oeisgen._sequence.tables import Array, Triangle

Compute = Callable[[Any, Order], Batch]


class Split:
    """By terms. `known` is the last block that the run has already, and may be empty."""

    noun: ClassVar[str] = "n"
    compute: Compute = staticmethod(compute_terms)

    def __init__(self, sequence: Sequence, goal: Goal, known: Block) -> None:
        self.n = known.last + 1  # of the next term to go out
        self.start = self.n  # the first unit
        self.stop = None if goal.last is None else goal.last + 1
        self._sequence, self._last = sequence, goal.last

    @property
    def wanted(self) -> int:
        return NO_LIMIT if self._last is None else max(1, self._last + 1 - self.n)

    def blocks(self, batch: Batch) -> Iterator[Block]:
        """Batches come in order."""
        self.n = batch.stop
        yield Block(batch.start, batch.values)

    def recomputed(self, known: Block) -> Block:
        """The last unit of a block, afresh."""
        return Block(known.last, [self._sequence._lookup(known.last)])

    def unsent(self) -> list[Batch]:
        """Work that was taken in, and that the blocks so far do not show."""
        return []


class ByCandidates(Split):
    noun = "k"
    compute = staticmethod(compute_candidates)

    def __init__(self, sequence: Filter, goal: Goal, known: Block) -> None:
        super().__init__(sequence, goal, known)
        self.start, self.stop = known.terms[-1] + 1 if known.terms else sequence.start, None
        self._filter, self._barren = sequence, Batch(self.start, self.start, [])

    def blocks(self, batch: Batch) -> Iterator[Block]:
        block = Block(self.n, batch.values)
        self.n = block.last + 1
        since = batch.values[-1] + 1 if batch.values else self._barren.start
        self._barren = Batch(since, batch.stop, [])
        yield block

    def recomputed(self, known: Block) -> Block:
        if not self._filter._verdict(k := known.terms[-1]):
            raise MismatchError(
                f"{self._filter.name}: {brief(k)} is not accepted, but was in the run that is "
                "resumed; --restart begins afresh"
            )
        return known

    def unsent(self) -> list[Batch]:
        return [self._barren]


class ByCells(Split):
    """An antidiagonal goes out whole, so that a file can end before one that it cannot finish."""

    def __init__(self, sequence: Array, goal: Goal, known: Block) -> None:
        super().__init__(sequence, goal, known)
        if goal.last is not None and goal.whole_rows:
            self.stop = sequence._row_start(sequence._row_of(goal.last) + 1)
        self._array, self._max_bits = sequence, goal.max_bits
        self._cells: list[int] = []

    def blocks(self, batch: Batch) -> Iterator[Block]:
        array = self._array
        self._cells = self._cells + batch.values
        is_final = self.stop is not None and batch.stop >= self.stop
        is_final |= any(cell.bit_length() > self._max_bits for cell in batch.values[-1:])
        while self._cells:
            row = array._row_of(self.n)
            first, following = array._row_start(row), array._row_start(row + 1)
            if batch.stop < following and not is_final:
                break
            terms, self._cells = (
                self._cells[: following - self.n],
                self._cells[following - self.n :],
            )
            block = Block(self.n, terms, row, self.n == first, batch.stop >= following)
            self.n = block.last + 1
            yield block

    def unsent(self) -> list[Batch]:
        return [Batch(self.n, self.n + len(self._cells), self._cells)]


class ByRows(Split):
    noun = "row"
    compute = staticmethod(compute_rows)

    def __init__(self, sequence: Triangle, goal: Goal, known: Block) -> None:
        super().__init__(sequence, goal, known)
        self.start = sequence.offset if known.row is None else known.row + known.ends_row
        if not known.ends_row:
            self.n = known.first
        self.stop = None if goal.last_row is None else goal.last_row + 1
        self._triangle, self._last_filled = sequence, self.start

    def blocks(self, batch: Batch) -> Iterator[Block]:
        for row, terms in enumerate(batch.values, batch.start):
            self._last_filled = row if terms else self._last_filled
            self._triangle._check_empty_rows(self._last_filled, row)
            self.n += len(terms)
            yield Block(self.n - len(terms), terms, row)

    def recomputed(self, known: Block) -> Block:
        return known if known.row is None else Block(known.first, self._triangle.row(known.row))


def split_for(sequence: Sequence, hook: str | None, goal: Goal, known: Block) -> Split | None:
    """None if the hook can only stream."""
    if hook == "term":
        return Split(sequence, goal, known)
    if hook == "accepts" and isinstance(sequence, Filter):
        return ByCandidates(sequence, goal, known)
    if hook == "row" and isinstance(sequence, Triangle):
        return ByRows(sequence, goal, known)
    if hook == "cell" and isinstance(sequence, Array):
        return ByCells(sequence, goal, known)
    return None
