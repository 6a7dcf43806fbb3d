"""The terms that a run still lacks, by the best means that its sequence allows."""

from collections.abc import Generator
from contextlib import closing

from oeisgen._errors import HookError, MismatchError
from oeisgen._numbers.integers import brief
from oeisgen._runs.goal import Goal, Means, Position, Status
from oeisgen._runs.schedule import Schedule
from oeisgen._runs.splits import split_for
from oeisgen._runs.streams import Generation, bulk_blocks
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import STREAM_HOOKS
from oeisgen._sequence.tables import Table


def compute(
    sequence: Sequence, goal: Goal, known: Block, means: Means, status: Status, deadline: float
) -> Generator[Block, None, None]:
    """The blocks after `known`, of which some may be empty. At the deadline, TimeUp is raised.

    `known` is the last block that the run has, and is empty at first.
    """
    end = sequence.last
    if end is not None and known.last >= end:
        return
    status.computed = known.last
    with closing(_patient_blocks(sequence, goal, known, means, status, deadline)) as blocks:
        for block in blocks:
            status.computed = block.last
            if block.first <= known.last:
                _compare_replayed(sequence, block, known)
                if block.last <= known.last:
                    continue
            if end is not None and block.last >= end:
                yield block.starting_at(known.last + 1).ending_at(end)
                return
            yield block.starting_at(known.last + 1)
            known = block if block.terms else known


def _patient_blocks(
    sequence: Sequence, goal: Goal, known: Block, means: Means, status: Status, deadline: float
) -> Generator[Block, None, None]:
    """A hook that recurses through a cache works only in order, so it may have to start over."""
    try:
        yield from _blocks(sequence, goal, known, means, status, deadline)
    except HookError as error:
        has_jumped = known.last >= sequence.offset or means.is_parallel
        if not has_jumped or error._kind != "RecursionError":
            raise
        status.tell(f"{sequence.name} recurses too deeply to jump, so one process replays it.")
        status.position = Position()
        yield from _blocks(sequence, goal, Block(sequence.offset, []), Means(), status, deadline)


def _blocks(
    sequence: Sequence, goal: Goal, known: Block, means: Means, status: Status, deadline: float
) -> Generator[Block, None, None]:
    n = known.last + 1
    hook = sequence._best_hook(jumping=n != sequence.offset or means.is_parallel)
    if means.is_given and sequence._has_random_access():
        hook = "term"
    # A built-in's bulk method outruns workers, so only a caller's own are set to its rows.
    is_bulk = hook == "_blocks" or (isinstance(sequence, Table) and sequence._has_bulk_hook())
    wants_rows = means.is_given and hook == "row"
    if (wants_rows or not is_bulk) and (split := split_for(sequence, hook, goal, known)):
        if status.position.is_quick and known.terms:
            _compare_replayed(sequence, split.recomputed(known), known)
        workers = None
        if means.is_parallel:
            from oeisgen._runs.workers import Workers

            workers = Workers(sequence, means, status)
        yield from Schedule(sequence, split, goal, status, deadline).blocks(workers)
        return
    if means.is_given or (means.is_parallel and not is_bulk):
        status.tell(
            f"The terms of {sequence.name} cannot be split up, so one process computes them."
        )
    if hook is None or hook not in STREAM_HOOKS:
        if n != sequence.offset and not sequence._can_jump(hook):
            status.tell(
                f"{sequence.name} cannot jump, so it replays n = {sequence.offset}..{n - 1}."
            )
        yield from bulk_blocks(sequence, hook, n, status, deadline)
        return
    generation = Generation(sequence, hook, status, known.last)
    if generation.n < n and hook == "generate":
        status.tell(
            f"generate() cannot jump, so it replays n = {generation.n}..{brief(known.last)}; "
            "with generate_from(state) it would go on at once."
        )
    yield from generation.blocks(goal, deadline)


def _compare_replayed(sequence: Sequence, block: Block, known: Block) -> None:
    """This catches what a fingerprint cannot see, such as a changed data file."""
    for n in range(max(block.first, known.first), min(block.last, known.last) + 1):
        if (now := block.terms[n - block.first]) != (before := known.terms[n - known.first]):
            raise MismatchError(
                f"{sequence.name}: a({brief(n)}) is computed as {brief(now)}, but was "
                f"{brief(before)} in the run that is resumed; --restart begins afresh"
            )
