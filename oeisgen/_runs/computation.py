"""The one loop as a command runs it: from saved work, on workers, and in order where it must."""

import re
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from importlib import import_module
from itertools import islice
from time import monotonic
from typing import TYPE_CHECKING

from oeisgen._deadline import NEVER, TimeUp
from oeisgen._errors import DefinitionError, HookError, MismatchError, OrderError, UsageError
from oeisgen._findings import Tell
from oeisgen._numbers.integers import brief
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.among import Turns
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import Definition, Recipe
from oeisgen._sequence.hooks import definition_of
from oeisgen._sequence.known import ListedTerms, compare
from oeisgen._sequence.loop import BATCH_SECONDS, Loop, SavePoint, Step
from oeisgen._sequence.method import Independent, IndexedRows, Method, Order, Searched
from oeisgen._sequence.span import Demand, Span
from oeisgen._sequence.streams import Generated, InBulk, InChunks

if TYPE_CHECKING:
    from oeisgen._runs.crew import WorkerCrew
    from oeisgen._runs.state import StateWatch

_FEW_CELLS = 64  # are cheaper singly than with their whole antidiagonal
_MOST_REPLAYED = 10**6  # terms that nobody asked for
_WATCH_SHARE = 10  # a large state is looked at less often, to take this part of the time at most
_TOO_DEEP = "it recurses too deeply to jump"
_GMPY2_TESTS = re.compile(r"(is|next|prev)_(probab_)?prime|is_\w+_prp")

PROBABLE = (
    "Some terms may rest on probable primes above 2^64, which have passed the BPSW test; "
    "--prove proves them."
)


class Computation:
    """`computed` and `candidate` tell how far it is, also while it replays known terms."""

    def __init__(
        self, definition: Definition, demand: Demand, workforce: Workforce, tell: Tell
    ) -> None:
        self._definition, self._demand = definition, demand
        self._workforce, self._tell = workforce, tell
        self._watch: StateWatch | None = None
        self._known = Block(demand.span.first, [])  # the last block that the caller has
        self._told: set[str] = set()
        self.computed: int | None = None
        self.candidate: int | None = None

    def searched_past(self, n: int) -> int | None:
        """The greatest k for which a search has shown that a(n) > k, if a(n) is its next term."""
        has_tried = self.candidate not in (None, self._definition.first_candidate)
        return (self.candidate or 0) - 1 if has_tried and self.computed == n - 1 else None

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
        description, owner = definition.description, definition.owner
        is_pure = isinstance(owner, Recipe) and owner.is_pure
        if not (description.is_built_in or description.is_listed or is_pure):
            with self._off_the_clock():
                from oeisgen._runs.state import StateWatch

                self._watch = StateWatch(definition.owner)
        with ExitStack() as ending:
            ending.callback(lambda: self._definition.method.close())
            if self._watch:
                ending.callback(self._watch.close)
                self._mind_primality_tests(self._watch)
            if reason := saved.in_order or self._reason_for_order():
                self._refuse_repeated_calls(reason)
            if self._watch and known.last >= definition.offset and saved == SavePoint():
                reason = reason or (self._watch.suspicion() if self._can_replay() else None)
            if not (reason and self._can_replay()):
                reason = yield from self._by_any_means(saved)
            if reason:
                yield from self._in_order(saved._replace(batches=(), state=None, in_order=reason))

    def _by_any_means(self, saved: SavePoint) -> Generator[Step, None, str | None]:
        """Returns the reason, if it turns out that the terms must be computed in order."""
        definition, known, method = self._definition, self._known, self._method()
        with self._off_the_clock():
            crew, reason = self._crew(method), None
        loop = Loop(definition, method, self._demand, known, saved, crew, self._turns)
        self.computed = min(known.last, loop.assembly.n - 1)
        has_jumped = bool(saved.has_batches or loop.assembly.n != definition.offset)
        replayed = f"n = {definition.offset}..{brief(known.last)}"
        if known.terms and type(method) is Generated:
            self._tell(
                f"generate() cannot jump, so it replays {replayed}; "
                "with generate_from(state) it would go on at once."
            )
        elif known.terms and isinstance(method, InChunks):
            self._tell(f"The program cannot jump, so it replays {replayed}.")
        try:
            if saved.is_quick and known.terms and isinstance(method, Independent):
                self._recheck(method)
            yield from self._watched(loop, has_jumped, crew)
            return None
        except OrderError as error:
            reason = str(error)
        except HookError as error:
            # A hook that recurses through a cache works only in order.
            is_out_of_order = has_jumped or (crew and crew.has_split)
            if not (is_out_of_order and error._kind == "RecursionError" and self._can_replay()):
                raise
            reason = _TOO_DEEP
        finally:
            if crew:
                crew.close(waiting=reason is not None)
        if self._watch and not self._watch.restore():
            raise DefinitionError(
                f"{definition.name} cannot jump or be split up, as {reason}; "
                "compute it from its first term, without --jobs"
            )
        fresh = definition_of(definition.owner)
        self._definition = definition._replace(
            method=fresh.method, direct=fresh.direct, of_shape=fresh.of_shape
        )
        return reason

    def _in_order(self, saved: SavePoint) -> Iterator[Step]:
        definition, last = self._definition, self._known.last
        if last >= definition.offset:
            self._tell_of_order(saved.in_order, f"replays n = {definition.offset}..{brief(last)}")
        elif self._workforce.is_parallel:
            self._tell_of_order(saved.in_order, "computes the terms")
        nothing, self.computed = Block(definition.offset, []), definition.offset - 1
        loop = Loop(definition, definition.method, self._demand, nothing, saved, None, self._turns)
        return self._watched(loop, has_jumped=False)

    def _watched(
        self, loop: Loop, has_jumped: bool, crew: "WorkerCrew | None" = None
    ) -> Iterator[Step]:
        """No block goes out before it is known that the order of the calls has not spoilt it."""
        reason = None
        with self._advising_a_cache(), closing(loop.steps()) as steps:
            for blocks, save_point in steps:
                if self._watch and not (reason or save_point.in_order):
                    reason = self._watch.reason()
                    loop.pace.seconds = max(BATCH_SECONDS, _WATCH_SHARE * self._watch.seconds)
                    if reason:
                        self._heed(reason, has_jumped, crew)
                if reason:
                    save_point = save_point._replace(in_order=reason)
                self.tell_of(save_point)
                self.computed = blocks[-1].last if blocks else self.computed
                self.candidate = loop.head if isinstance(loop.method, Searched) else None
                yield Step(self._unknown(blocks), save_point)

    @contextmanager
    def _advising_a_cache(self) -> Iterator[None]:
        try:
            yield
        except HookError as error:
            if error._kind == "RecursionError" and isinstance(self._definition.owner, Recipe):
                error.add_note("@functools.cache lets a function build on its earlier terms")
            raise

    def tell_of(self, save_point: SavePoint) -> None:
        """What there is to say of the terms so far."""
        for notice in self._definition.description.notices:
            self._tell_once(notice)
        if save_point.doubt:
            self._tell_once(f"Warning: {save_point.doubt}.")
        if save_point.is_probable:
            self._tell_once(PROBABLE)

    def _heed(self, reason: str, has_jumped: bool, crew: "WorkerCrew | None") -> None:
        self._refuse_repeated_calls(reason)
        if not self._can_replay():
            self._tell(f"Warning: these far terms are computed alone, although {reason}.")
        elif has_jumped or (crew and crew.has_split):
            raise OrderError(reason)
        elif crew:
            crew.stay_alone = True
            self._tell_of_order(reason, "computes the terms")

    def _refuse_repeated_calls(self, reason: str) -> None:
        """A function such as aupto(n) was written to be called once, and is called many times."""
        owner, method = self._definition.owner, self._definition.method
        if isinstance(owner, Recipe) and owner.hooks and isinstance(method, InChunks):
            raise DefinitionError(
                f"{owner.hooks[0]} cannot be called with growing arguments, as {reason}; "
                "make that a local variable"
            )

    def _tell_of_order(self, reason: str | None, work: str) -> None:
        definition = self._definition
        advice = " Neither self[n - 1] nor functools.cache would need that."
        if isinstance(definition.owner, Recipe):
            is_of_state = definition.owner.hooks and reason != _TOO_DEEP
            advice = " functools.cache would not need that." if is_of_state else ""
        self._tell(f"One process {work} of {definition.name} in order, as {reason}.{advice}")

    def _reason_for_order(self) -> str | None:
        return self._definition.facts.in_order or (self._watch.reason() if self._watch else None)

    def _mind_primality_tests(self, watch: "StateWatch") -> None:
        """gmpy2's are written in C, so neither their numbers can be seen nor their verdicts."""
        if watch.may_import("sympy"):  # its test can be watched only once it is loaded
            with self._off_the_clock():
                import_module("sympy")
        if test := min(filter(_GMPY2_TESTS.fullmatch, watch.names_from("gmpy2")), default=None):
            if self._definition.proves:
                raise UsageError(f"--prove cannot reach gmpy2's {test}; use sympy's functions")
            self._tell_once(f"Any prime above 2^64 that gmpy2's {test} finds is a probable prime.")

    def _tell_once(self, notice: str) -> None:
        if notice not in self._told:
            self._told.add(notice)
            self._tell(notice)

    def _turns(self, among: Definition, demand: Demand) -> Turns:
        computation = Computation(among, demand, Workforce(), self._tell_once)
        with closing(computation.steps(Block(demand.span.first, []), SavePoint())) as steps:
            for step in steps:
                yield step.blocks

    def _can_replay(self) -> bool:
        """Terms that were computed once can be again; a far start may be past all reach."""
        known = self._known
        has_terms = bool(known.terms) or known.row is not None
        return has_terms or known.last - self._definition.offset < _MOST_REPLAYED

    @contextmanager
    def _off_the_clock(self) -> Iterator[None]:
        began = monotonic()
        yield
        self._demand.deadline += monotonic() - began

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
        size = self._demand.span.exact_size
        is_far = n != definition.offset and not self._known.terms
        if definition.layout and definition.direct and is_far and size and size <= _FEW_CELLS:
            return definition.direct
        return definition.method_for(jumping=n != definition.offset or workforce.is_parallel)

    def _crew(self, method: Method) -> "WorkerCrew | None":
        if not self._workforce.is_parallel:
            return None
        if isinstance(method, Independent):
            from oeisgen._runs.crew import WorkerCrew

            return WorkerCrew(self._definition, method, self._workforce, self._tell)
        if self._workforce.is_given or not isinstance(method, InBulk):
            name = self._definition.name
            self._tell(f"The terms of {name} cannot be split up, so one process computes them.")
        return None

    def _recheck(self, method: Independent) -> None:
        """Computing the last unit again catches what a fingerprint cannot see, as a data file."""
        known = self._known
        unit: int | None = known.terms[-1] if isinstance(method, Searched) else known.last
        if is_row := isinstance(method, IndexedRows):
            unit = known.row
        if unit is None:
            return
        batch = method.compute(
            Order(unit, unit + 1, proves=self._definition.proves), self._demand.deadline
        )
        if reason := self._reason_for_order():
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
