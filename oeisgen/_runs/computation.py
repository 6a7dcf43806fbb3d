"""The one loop as a command runs it: from saved work, on workers, and in order where it must."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from itertools import islice
from time import monotonic
from typing import TYPE_CHECKING

from oeisgen._deadline import NEVER, TimeUp
from oeisgen._errors import DefinitionError, HookError, MismatchError, OrderError
from oeisgen._findings import Tell
from oeisgen._numbers.integers import brief
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.hooks import definition_of
from oeisgen._sequence.known import ListedTerms, compare
from oeisgen._sequence.loop import BATCH_SECONDS, Loop, SavePoint, Step
from oeisgen._sequence.method import Independent, IndexedRows, Method, Order, Searched
from oeisgen._sequence.span import Demand, Span
from oeisgen._sequence.streams import Generated, InBulk

if TYPE_CHECKING:
    from oeisgen._runs.crew import WorkerCrew
    from oeisgen._runs.state import StateWatch

_FEW_CELLS = 64  # are cheaper singly than with their whole antidiagonal
_MOST_REPLAYED = 10**6  # terms that nobody asked for
_WATCH_SHARE = 10  # a large state is looked at less often, to take this part of the time at most


class Computation:
    """`computed` and `candidate` tell how far it is, also while it replays known terms."""

    def __init__(
        self, definition: Definition, demand: Demand, workforce: Workforce, tell: Tell
    ) -> None:
        self._definition, self._demand = definition, demand
        self._workforce, self._tell = workforce, tell
        self._watch: StateWatch | None = None
        self._known = Block(demand.span.first, [])  # the last block that the caller has
        self._doubt: str | None = None
        self.computed: int | None = None
        self.candidate: int | None = None

    def blocks(self, known: Block | None = None) -> Generator[Block, None, None]:
        """For a caller that saves nothing."""
        with closing(self.steps(known or self._known, SavePoint())) as steps:
            for step in steps:
                yield from step.blocks

    def steps(self, known: Block, saved: SavePoint) -> Generator[Step, None, None]:
        """What follows the block `known`, which may be empty. At the deadline, TimeUp is raised."""
        definition, self._known, self.computed = self._definition, known, known.last
        if definition.last is not None and known.last >= definition.last:
            return
        definition.check_reach(known.last + 1)
        with ExitStack() as stack:
            if not (definition.description.is_built_in or definition.description.is_listed):
                began = monotonic()
                from oeisgen._runs.state import StateWatch

                self._watch = StateWatch(definition.owner)
                self._demand.deadline += monotonic() - began
                stack.callback(self._watch.leave)
            reason = saved.in_order or (self._watch and self._watch.reason())
            if not reason or not self._can_replay():
                reason = yield from self._by_any_means(saved)
            if reason:
                yield from self._in_order(saved._replace(batches=(), state=None, in_order=reason))

    def _by_any_means(self, saved: SavePoint) -> Generator[Step, None, str | None]:
        """Returns the reason, if it turns out that the terms must be computed in order."""
        definition, known, method = self._definition, self._known, self._method()
        began = monotonic()
        crew, reason = self._crew(method), None
        self._demand.deadline += monotonic() - began  # getting ready is no computing
        loop = Loop(definition, method, self._demand, known, saved, crew)
        has_jumped = bool(crew or saved.has_batches or loop.assembly.n != definition.offset)
        if known.terms and type(method) is Generated:
            self._tell(
                f"generate() cannot jump, so it replays n = {definition.offset}.."
                f"{brief(known.last)}; with generate_from(state) it would go on at once."
            )
        try:
            if saved.is_quick and known.terms and isinstance(method, Independent):
                self._recheck(method)
            yield from self._watched(loop, has_jumped)
            return None
        except OrderError as error:
            reason = str(error)
        except HookError as error:
            # A hook that recurses through a cache works only in order.
            if not (has_jumped and error._kind == "RecursionError" and self._can_replay()):
                raise
            reason = "it recurses too deeply to jump"
        finally:
            if crew:
                crew.close(waiting=reason is not None)
        if self._watch and not self._watch.restore():
            raise DefinitionError(
                f"{definition.name} cannot jump or be split up, as {reason}; "
                "compute it from its first term, without --jobs"
            )
        self._definition = definition_of(definition.owner)
        return reason

    def _in_order(self, saved: SavePoint) -> Iterator[Step]:
        definition, last = self._definition, self._known.last
        if last >= definition.offset or self._workforce.is_parallel:
            replays = f", and replays n = {definition.offset}..{brief(last)}" * (
                last >= definition.offset
            )
            self._tell(
                f"{definition.name} is computed in order by one process{replays}: {saved.in_order}. "
                "A cache made with functools.cache, or self[n - 1], would not need that."
            )
        start = Block(definition.offset, [])
        return self._watched(Loop(definition, definition.method, self._demand, start, saved), False)

    def _watched(self, loop: Loop, has_jumped: bool) -> Iterator[Step]:
        reason = None
        for blocks, save_point in loop:
            if self._watch and not (reason or save_point.in_order):
                reason = self._watch.reason()
                loop.pace.seconds = max(BATCH_SECONDS, _WATCH_SHARE * self._watch.seconds)
                if reason and has_jumped:
                    self._object_to_the_jump(reason)
            if save_point.doubt and not self._doubt:
                self._doubt = save_point.doubt
                self._tell(f"Warning: {save_point.doubt}.")
            self.computed = blocks[-1].last if blocks else self.computed
            self.candidate = loop.head if isinstance(loop.method, Searched) else None
            yield Step(
                self._unknown(blocks),
                save_point._replace(in_order=reason) if reason else save_point,
            )

    def _object_to_the_jump(self, reason: str) -> None:
        if self._can_replay():
            raise OrderError(reason)
        name = self._definition.name
        self._tell(f"Warning: {name} is asked for far terms alone, although {reason}.")

    def _can_replay(self) -> bool:
        known = self._known
        return (
            known.first <= known.last
            or known.row is not None
            or known.last - self._definition.offset < _MOST_REPLAYED
        )

    def _unknown(self, blocks: list[Block]) -> list[Block]:
        known, fresh = self._known, []
        for block in blocks:
            if block.terms and block.first <= known.last:
                self._compare_replayed(block)
            if block.last > known.last or (not block.terms and block.last == known.last):
                fresh.append(block.starting_at(known.last + 1))
        self._known = next((block for block in reversed(fresh) if block.terms), known)
        return fresh

    def _method(self) -> Method:
        definition, workforce, n = self._definition, self._workforce, self._known.last + 1
        # A built-in's bulk method outruns workers, so only a caller's own are set to other work.
        if workforce.is_given and isinstance(definition.method, InBulk):
            rows = definition.of_shape if isinstance(definition.of_shape, IndexedRows) else None
            return definition.direct or rows or definition.method
        is_few = (
            n != definition.offset and (self._demand.span.exact_size or _FEW_CELLS) < _FEW_CELLS
        )
        if is_few and definition.layout and definition.direct and not self._known.terms:
            return definition.direct
        return definition.method_for(jumping=n != definition.offset or workforce.is_parallel)

    def _crew(self, method: Method) -> "WorkerCrew | None":
        if not self._workforce.is_parallel:
            return None
        if isinstance(method, Independent):
            from oeisgen._runs.crew import WorkerCrew

            return WorkerCrew(self._definition, method, self._workforce, self._tell)
        if self._workforce.is_given or isinstance(method, Generated):
            name = self._definition.name
            self._tell(f"The terms of {name} cannot be split up, so one process computes them.")
        return None

    def _recheck(self, method: Independent) -> None:
        """Computing the last unit again catches what a fingerprint cannot see, as a data file."""
        known = self._known
        is_row, is_search = isinstance(method, IndexedRows), isinstance(method, Searched)
        unit = known.row if is_row else known.terms[-1] if is_search else known.last
        if unit is None:
            return
        batch = method.compute(Order(unit, unit + 1), self._demand.deadline)
        if self._watch and (reason := self._watch.reason()):
            raise OrderError(reason)
        if batch.failure:
            raise batch.failure
        if not batch.values:
            raise MismatchError(
                f"{method.name}: {brief(unit)} is not accepted, but was in the run that is "
                "resumed; --restart begins afresh"
            )
        self._compare_replayed(
            Block(known.first, batch.values[0]) if is_row else Block(known.last, batch.values)
        )

    def _compare_replayed(self, block: Block) -> None:
        known = ListedTerms("", self._known.first, [self._known])
        for n, now, before in compare(block, known)[1]:
            raise MismatchError(
                f"{self._definition.name}: a({brief(n)}) is computed as {brief(now)}, but was "
                f"{brief(before)} in the run that is resumed; --restart begins afresh"
            )


def first_rows(definition: Definition, count: int, seconds: float = NEVER) -> list[Block]:
    """Those of a table, empty ones too, as far as they come in time."""
    offset, layout, rows = definition.offset, definition.regular_layout, list[Block]()
    last = layout.indices(offset + count).start - 1 if layout else None
    demand = Demand(Span(offset, last, offset + count - 1), deadline=monotonic() + seconds)
    blocks = Computation(definition, demand, Workforce(), lambda notice: None).blocks()
    with suppress(TimeUp), closing(blocks):
        rows += islice(blocks, count)
    return [block for block in rows if block.row is not None]
