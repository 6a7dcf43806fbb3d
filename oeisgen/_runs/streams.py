"""Sequences whose terms come one after another, in this process."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from time import monotonic

from oeisgen._deadline import cut_off
from oeisgen._errors import DefinitionError
from oeisgen._numbers.integers import as_integer, brief
from oeisgen._runs.batches import Order, Pace, in_time, take
from oeisgen._runs.goal import Goal, Position, Status
from oeisgen._sequence import plain_data
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._user_code import blame

BATCH_SECONDS = 0.05
_SAVE_SECONDS = 0.25  # between two states, at least
_SAVE_SHARE = 20  # a large state is saved less often, to take no more than this part of the time
_TRIED_STATES = 8


def bulk_blocks(
    sequence: Sequence, hook: str | None, n: int, status: Status, deadline: float
) -> Iterator[Block]:
    """From as near a(n) as a hook that makes its own blocks can begin."""
    blocks = sequence._bounded_blocks(hook, n)
    while True:
        status.save(status.position)
        with cut_off(deadline):
            block = next(blocks, None)
        if block is None:
            return
        yield block


class Generation:
    """The terms of `generate`, or of `generate_from` from its saved state, in batches."""

    def __init__(self, sequence: Sequence, hook: str, status: Status, known: int) -> None:
        self._sequence, self._hook, self._status = sequence, hook, status
        self.n, self._state = sequence.offset, None
        if hook == "generate_from" and (saved := status.position.state) and saved[0] <= known:
            self.n, self._state = saved[0] + 1, plain_data.loads(saved[1])

    def blocks(self, goal: Goal, deadline: float) -> Iterator[Block]:
        sequence, pace, save_at = self._sequence, Pace(BATCH_SECONDS), 0.0
        values, position = self._values(), self._status.position
        while True:
            size = pace.units if goal.last is None else min(pace.units, goal.last + 1 - self.n)
            order = Order(self.n, self.n + size, pace.seconds, size, goal.max_bits)
            batch = in_time(partial(take, values, sequence.name, order), order, deadline)
            pace.learn(batch)
            self.n = batch.stop
            yield Block(batch.start, batch.values)
            if isinstance(batch.failure, StopIteration):
                return sequence._check_end(self.n - 1)
            if batch.failure:
                raise blame(
                    batch.failure, f"{sequence.name}: {self._hook}(), at a({brief(self.n)}),"
                )
            if self._hook == "generate_from" and (began := monotonic()) >= save_at:
                position = Position(state=(self.n - 1, self._saved(self._state)))
                save_at = began + max(_SAVE_SECONDS, _SAVE_SHARE * (monotonic() - began))
            self._status.save(position)

    def _values(self) -> Iterator[object]:
        if self._hook == "generate":
            yield from self._sequence.generate()
            return
        steps = self._sequence._steps(self._state)
        if self._state is None:
            steps = self._tried(steps)
        for term, self._state in steps:
            yield term

    def _tried(self, steps: Iterator[tuple[object, object]]) -> Iterator[tuple[object, object]]:
        """The same steps. While they are quick, each is also made from the saved state before it.

        A state that lags by a term would otherwise go unnoticed until it spoilt a resumed run.
        """
        sequence, saved, due = self._sequence, None, monotonic() + _SAVE_SECONDS
        for n, (term, state) in enumerate(islice(steps, _TRIED_STATES), sequence.offset):
            if saved is not None and monotonic() < due:
                again, _ = next(sequence._steps(plain_data.loads(saved)), (None, None))
                if as_integer(again) != as_integer(term):
                    raise DefinitionError(
                        f"{sequence.name}: the state that generate_from() yields with a({n - 1}) "
                        f"does not lead to a({n}); it must describe the work after that term"
                    )
            saved = self._saved(state)
            yield term, state
        yield from steps

    def _saved(self, state: object) -> str:
        try:
            return plain_data.dumps(state)
        except TypeError as error:
            raise DefinitionError(
                f"{self._sequence.name}: the state of generate_from() must be plain data, such as "
                f"numbers, strings, tuples, lists, sets and dicts, but it holds a {error}"
            ) from None
