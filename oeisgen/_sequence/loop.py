"""The one loop: it turns a method and a demand into blocks, for indexing and for every command."""

from collections.abc import Iterator
from dataclasses import replace
from time import monotonic
from typing import NamedTuple, Protocol

from oeisgen._deadline import NEVER, check_clock
from oeisgen._errors import DefinitionError
from oeisgen._numbers.integers import brief
from oeisgen._sequence.assembly import assembly_for
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.method import Batch, Method, Order, Searched
from oeisgen._sequence.own_terms import Trail
from oeisgen._sequence.span import Demand
from oeisgen._sequence.streams import Generated, InBulk, SavedState, Streamed

BATCH_SECONDS = 0.05
QUICK_SECONDS = 0.25  # so little work may be done twice, as a check
_SETTLED_SECONDS = 0.5  # most finished batches go out sooner, and need no saving


class SavePoint(NamedTuple):
    """Work that the terms so far do not show. It holds wherever a run of this definition stands."""

    batches: tuple[Batch, ...] = ()  # a search without a hit, or results that wait for their turn
    state: SavedState | None = None
    is_quick: bool = False  # the latest unit would be cheap to compute again
    doubt: str | None = None  # about the terms so far
    in_order: str | None = None  # why the terms must be computed from the first on

    @property
    def has_batches(self) -> bool:
        return any(batch.stop > batch.start for batch in self.batches)


class Step(NamedTuple):
    """The blocks that one turn of the loop gave, and what to save once they are safe."""

    blocks: list[Block]
    save_point: SavePoint


class Crew(Protocol):
    """Who computes, if not simply this thread."""

    def work(self, loop: "Loop") -> None:
        """Get on with the loop's orders for a moment, and `file` the batches that are finished."""


class Pace:
    """How many units to order next, so that a batch takes about so long and stays small."""

    _BYTES = 2**20
    _UNITS = 2**22

    def __init__(self, seconds: float) -> None:
        self.seconds, self.units = seconds, 1

    def learn(self, batch: Batch) -> None:
        if (done := batch.stop - batch.start) == 0:
            return
        values = batch.values
        sample = [*values[:: len(values) // 16 + 1], *values[-1:]]
        weight = len(values) * sum(map(_bytes, sample)) // max(1, len(sample))
        # A cost may rise abruptly, so the size at most doubles.
        bounds = done * self.seconds / (batch.seconds + 1e-9), done * self._BYTES / (weight + 1)
        self.units = max(1, int(min(2 * self.units, self._UNITS, *bounds)))


class Loop:
    """Iterate once. Every unit is in one place: gone out, finished, with the crew, or to do.

    `known` is the last block that the caller has, and may be empty. The blocks begin as near to
    its end as the method can, and go on for as long as they are asked for.
    """

    def __init__(
        self,
        definition: Definition,
        method: Method,
        demand: Demand,
        known: Block,
        saved: SavePoint = SavePoint(),  # noqa: B008
        crew: Crew | None = None,
    ) -> None:
        self.definition, self.demand, self.pace = definition, demand, Pace(BATCH_SECONDS)
        self._shared, self._saved, self._crew = method, saved, crew
        if isinstance(method, Streamed):
            method, saved = method.opened(known.last + 1, saved.state), SavePoint()
        self.method = method
        self.assembly = assembly_for(definition, method, demand, known)
        self.head = self.assembly.start  # the first unit that has not gone out
        # By first unit, with the time since which a batch has waited.
        self.finished = {
            b.start: (b, -NEVER) for b in saved.batches if self.head <= b.start < b.stop
        }
        self._trail = Trail(self.head if isinstance(method, Generated) else self.assembly.n)
        self._has_trail = isinstance(method, Generated | Searched)

    def __iter__(self) -> Iterator[Step]:
        definition, reach = self.definition, self.definition.reach
        while reach is None or self.assembly.n <= reach:
            if self.head not in self.finished:
                self._work()
            blocks, latest = self._release()
            if reach is not None and self.assembly.n > reach:
                blocks = [block.ending_at(reach) for block in blocks if block.first <= reach]
                latest = latest and replace(latest, failure=None, is_last=False)
            yield Step(blocks, self._save_point(latest))
            if latest and latest.failure:
                raise latest.failure
            if latest and latest.is_last:
                if definition.last is None:
                    return
                last = brief(definition.last)
                raise DefinitionError(f"{definition.name} ends before its declared last = {last}")
        if definition.last is None:
            definition.check_reach(self.assembly.n)

    def _work(self) -> None:
        check_clock()
        if self._crew:
            self._crew.work(self)
        else:
            self.file(self.compute_here(self.demand.deadline))

    def compute_here(self, deadline: float) -> Batch:
        order = self.order(self.head, self.pace)
        batch = self.method.compute(order, deadline, self._trail if self._has_trail else None)
        is_telling = order.stop - order.start >= self.pace.units or batch.stop < order.stop
        if is_telling and not isinstance(self.method, InBulk):
            self.pace.learn(batch)
        return batch

    def order(self, start: int, pace: Pace, before: float = NEVER) -> Order:
        """The next batch from `start` on, which ends before any unit that is taken."""
        stop = min(start + pace.units, self.end, before)
        for taken in self.finished:
            stop = min(stop, taken) if taken > start else stop
        # Twice the time, so that a batch of the expected cost is not split.
        return Order(start, int(stop), 2 * pace.seconds, self.assembly.wanted, self.demand.max_bits)

    @property
    def end(self) -> float:
        """No unit from here on is needed yet: past the demand, or past a failure."""
        stop = self.assembly.stop
        end = NEVER if stop is None else max(stop, self.head + 1)
        for batch, _ in self.finished.values():
            end = min(end, batch.stop) if batch.failure else end
        return end

    def file(self, batch: Batch) -> None:
        if batch.stop > batch.start or batch.failure or batch.is_last:
            self.finished[batch.start] = batch, monotonic()

    def _release(self) -> tuple[list[Block], Batch | None]:
        """The blocks whose turn it is, and the last batch among them."""
        blocks: list[Block] = []
        batch = None
        while self.head in self.finished and not (batch and batch.failure):
            batch, _ = self.finished.pop(self.head)
            self.head = batch.stop
            blocks += self.assembly.blocks(batch)
            if self._has_trail:
                self._trail.extend(batch.values, self._shared.reads_itself)
        return blocks, batch

    def _save_point(self, latest: Batch | None) -> SavePoint:
        batches, state, is_quick, doubt, in_order = self._saved
        if latest and latest.stop > latest.start:
            is_quick, doubt = latest.seconds < QUICK_SECONDS, doubt or latest.doubt
        if not isinstance(self.method, Streamed):
            batches = self.assembly.unsent()
            for batch, since in self.finished.values():
                if since < monotonic() - _SETTLED_SECONDS:
                    batches += (batch,)
        elif latest and not latest.failure and self.assembly.n == self.head:
            # A failure may leave the state half updated, and cells that are held put it ahead.
            state = self.method.saved_state(self.head - 1)
        self._saved = SavePoint(batches, state, is_quick, doubt, in_order)
        return self._saved


def blocks_on_demand(definition: Definition, demand: Demand) -> Iterator[Block]:
    """Those from the span's first index on, computed in this thread."""
    first = demand.span.first
    definition.check_reach(first)
    method = definition.method_for(jumping=first != definition.offset)
    for step in Loop(definition, method, demand, Block(first, [])):
        for block in step.blocks:
            if block.terms and block.last >= first:
                yield block.starting_at(first)


def _bytes(value: int | list[int]) -> int:
    return 40 + (value.bit_length() // 8 if isinstance(value, int) else sum(map(_bytes, value)))
