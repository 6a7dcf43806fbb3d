"""The one loop: it turns a method and a demand into blocks, for indexing and for every command."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from time import monotonic
from typing import NamedTuple, Protocol

from oeisgen._deadline import NEVER, check_clock
from oeisgen._errors import DefinitionError
from oeisgen._numbers.integers import brief
from oeisgen._sequence.among import Among, Turns, TurnsOf
from oeisgen._sequence.assembly import assembly_for
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.method import NO_LIMIT, Batch, Method, Order, Searched
from oeisgen._sequence.own_terms import Trail
from oeisgen._sequence.pace import Pace, pace_for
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
    is_probable: bool = False  # the work so far has taken a large probable prime for a prime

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


class Loop:
    """Take its steps once. Every unit is in one place: gone out, finished, with the crew, or to do.

    `known` is the last block that the caller has, and may be empty. The blocks begin as near to
    its end as the method can, and go on for as long as they are asked for. `turns_of` computes the
    candidates, if they are the terms of another sequence.
    """

    def __init__(
        self,
        definition: Definition,
        method: Method,
        demand: Demand,
        known: Block,
        saved: SavePoint = SavePoint(),  # noqa: B008
        crew: Crew | None = None,
        turns_of: TurnsOf | None = None,
    ) -> None:
        self.definition, self.demand = definition, demand
        self.pace = pace_for(method, BATCH_SECONDS)
        among = definition.among
        self._among = Among(among, turns_of or turns_on_demand, demand) if among else None
        self._shared, self._saved, self._crew = method, saved, crew
        if isinstance(method, Streamed):
            method, saved = method.opened(known.last + 1, saved.state), SavePoint()
        elif isinstance(method, Searched) and method.runner:
            runner = method.runner.for_one_search()
            method = method if runner is method.runner else replace(method, runner=runner)
        self.method = method
        self.assembly = assembly_for(definition, method, demand, known)
        self.head = self.assembly.start  # the first unit that has not gone out
        # By first unit, with the time since which a batch has waited.
        self.finished = {
            b.start: (b, -NEVER) for b in saved.batches if self.head <= b.start < b.stop
        }
        self._trail = Trail(self.head if isinstance(method, Generated) else self.assembly.n)
        self._has_trail = isinstance(method, Generated | Searched)

    def steps(self) -> Generator[Step, None, None]:
        try:
            yield from self._steps()
        finally:
            if self._among:
                self._among.close()
            if self.method is not self._shared:
                self.method.close()

    def _steps(self) -> Iterator[Step]:
        definition, reach = self.definition, self.definition.reach
        while reach is None or self.assembly.n <= reach:
            if self.head >= self._search_end:
                return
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
            self.file(self.compute_here(self.demand.deadline)[1])

    def compute_here(self, deadline: float) -> tuple[Order, Batch]:
        order = self.order(self.head, self.pace)
        batch = self.method.compute(order, deadline, self._trail if self._has_trail else None)
        is_telling = order.stop - order.start >= self.pace.units or batch.stop < order.stop
        if is_telling and not isinstance(self.method, InBulk):
            self.pace.learn(batch)
        return order, batch

    def order(self, start: int, pace: Pace, before: float = NEVER) -> Order:
        """The next batch from `start` on, which ends before any unit that is taken."""
        before = min(self.end, before, *(taken for taken in self.finished if taken > start))
        candidates, stop = None, int(min(start + pace.units, before))
        if self._among:
            self._among.forget_below(self.head)
            candidates, stop = self._among.take(start, before, pace.units)
        following = NO_LIMIT if before == NEVER else int(before) - stop
        return Order(
            start,
            stop,
            2 * pace.seconds,  # so that a batch of the expected cost is not split
            self.assembly.wanted,
            self.demand.max_bits,
            candidates,
            self.definition.proves,
            following if pace is self.pace else 0,
        )

    @property
    def end(self) -> float:
        """No unit from here on is needed yet: past the demand, or past a failure."""
        stop = self.assembly.stop
        end = self._search_end if stop is None else max(stop, self.head + 1)
        for batch, _ in self.finished.values():
            end = min(end, batch.stop) if batch.failure else end
        return end

    @property
    def _search_end(self) -> float:
        search_to = self.definition.search_to
        end = NEVER if search_to is None else search_to + 1
        return min(end, self._among.end) if self._among else end

    def file(self, batch: Batch) -> None:
        if batch.is_probable:
            self._saved = self._saved._replace(is_probable=True)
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
        batches, state, is_quick, doubt, in_order, is_probable = self._saved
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
        self._saved = SavePoint(batches, state, is_quick, doubt, in_order, is_probable)
        return self._saved


def turns_on_demand(definition: Definition, demand: Demand) -> Turns:
    """The blocks from the span's first index on, turn by turn, computed in this thread."""
    first = demand.span.first
    definition.check_reach(first)
    method = definition.method_for(jumping=first != definition.offset)
    with closing(Loop(definition, method, demand, Block(first, [])).steps()) as steps:
        for blocks, _ in steps:
            yield [each.starting_at(first) for each in blocks if each.terms and each.last >= first]


def blocks_on_demand(definition: Definition, demand: Demand) -> Generator[Block, None, None]:
    with closing(turns_on_demand(definition, demand)) as turns:
        for blocks in turns:
            yield from blocks
