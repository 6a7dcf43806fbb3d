"""Units in order: computed here while that is quicker, and otherwise on workers."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from oeisgen._deadline import NEVER, TimeUp, can_break_off
from oeisgen._errors import DefinitionError, WorkerError
from oeisgen._numbers.integers import brief
from oeisgen._runs.batches import Batch, Order, Pace, in_time
from oeisgen._runs.goal import NO_LIMIT, Goal, Position, Status
from oeisgen._runs.splits import ByCandidates, Split
from oeisgen._runs.streams import BATCH_SECONDS
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block

if TYPE_CHECKING:
    from concurrent.futures import Future

    from oeisgen._runs.workers import Workers

_TRIAL_SECONDS = 0.25  # alone, to see whether workers are worth starting
_QUICK_SECONDS = 0.25  # so little work may be done twice, as a check
_WORTH_WORKERS = 1.0  # seconds of work left
_WORTH_SENDING = 3e-6  # seconds of work for each value that comes back
_WORKER_SECONDS = 0.2  # for a batch
_HELD = 16  # finished batches that may wait for an earlier one, for each worker
_WAIT_SECONDS = 0.25
_STRIKES = 6


class Schedule:
    """Iterate once. Every unit is in one place: gone out, finished, with a worker, or to do."""

    def __init__(
        self, sequence: Sequence, split: Split, goal: Goal, status: Status, deadline: float
    ) -> None:
        self._sequence, self._split, self._goal = sequence, split, goal
        self._status, self._deadline = status, deadline
        self._head = split.start  # the first unit that has not gone out
        # By first unit, with the time since which a batch has waited.
        self._finished = {
            batch.start: (batch, -NEVER)
            for batch in status.position.batches
            if self._head <= batch.start < batch.stop
        }
        self._sent: dict[Future[Batch | None], range] = {}
        self._strikes = 0  # how often the head was lost
        self._is_quick = status.position.is_quick
        self._sample: Batch | None = None  # computed here, for a worker to match

    def blocks(self, workers: "Workers | None") -> Iterator[Block]:
        if workers is None or not workers.is_given:
            yield from self._alone(workers)
        if workers is not None and not self._is_done:
            with workers:
                yield from self._together(workers)

    @property
    def _is_done(self) -> bool:
        return self._split.stop is not None and self._head >= self._split.stop

    def _alone(self, workers: "Workers | None") -> Iterator[Block]:
        """Until the end, or until the work is worth handing over."""
        pace, began = Pace(BATCH_SECONDS), monotonic()
        first_n = self._split.n
        while True:
            yield from self._release()
            if self._is_done:
                return
            order = self._order(self._head, pace)
            # One slow unit is given up, rather than keep all the workers waiting for it.
            patience = monotonic() + _TRIAL_SECONDS if workers and can_break_off() else NEVER
            compute = partial(self._split.compute, self._sequence, order)
            batch = in_time(compute, order, min(self._deadline, patience))
            self._sample = (
                batch if batch.values and batch.seconds < _QUICK_SECONDS else self._sample
            )
            is_slow = isinstance(batch.failure, TimeUp) and patience < self._deadline
            pace.learn(batch)
            self._finish(batch._replace(failure=None) if is_slow else batch)
            if workers and (is_slow or self._is_worth_workers(batch, began, first_n)):
                yield from self._release()
                return

    def _is_worth_workers(self, latest: Batch, began: float, first_n: int) -> bool:
        spent, made = monotonic() - began, self._split.n - first_n
        terms = sum(len(v) if isinstance(v, list) else 1 for v in latest.values)
        # Costs tend to rise, so the mean so far is a low estimate.
        left = spent * self._split.wanted / (made + 1)
        return (
            spent > _TRIAL_SECONDS
            and left > _WORTH_WORKERS
            and latest.seconds > _WORTH_SENDING * terms
        )

    def _together(self, workers: "Workers") -> Iterator[Block]:
        pace = Pace(_WORKER_SECONDS)
        if self._sample:
            self._match(workers, self._sample)
        while True:
            yield from self._release()
            if self._is_done:
                return
            if (left := self._deadline - monotonic()) <= 0:
                raise TimeUp
            self._send(workers, pace)
            for future in workers.wait(self._sent, min(left, _WAIT_SECONDS)):
                units = self._sent.pop(future)
                try:
                    batch = workers.result(future)
                except WorkerError as error:
                    self._count_loss(units, error)
                    pace.units = 1  # which narrows a crash down to its unit
                    continue
                if batch is not None:
                    pace.learn(batch)
                    self._finish(batch)

    def _match(self, workers: "Workers", sample: Batch) -> None:
        """Some setting may not have reached the workers, and it would spoil their terms."""
        order = Order(sample.start, sample.stop, NEVER, NO_LIMIT, self._goal.max_bits)
        future = workers.submit(self._split.compute, order)
        while not workers.wait([future], _WAIT_SECONDS):
            if monotonic() > self._deadline:
                raise TimeUp
        with suppress(WorkerError):  # a lost worker proves nothing
            if (batch := workers.result(future)) and batch.values != sample.values:
                raise batch.failure or DefinitionError(
                    f"{self._sequence.name}: a worker computes other terms than this process "
                    f"from {self._split.noun} = {brief(sample.start)} on; make the hook "
                    "independent of earlier calls and of outside settings, or run without --jobs"
                )

    def _send(self, workers: "Workers", pace: Pace) -> None:
        # After repeated losses the head runs alone, so that it is not blamed for another's crash.
        size = workers.size
        while len(self._sent) < (1 if self._strikes > 1 else 2 * size):
            start = self._first_to_do()
            is_far_ahead = len(self._finished) >= _HELD * size and start > max(self._finished)
            if is_far_ahead or start >= self._end():
                return
            order = self._order(start, pace)
            future = workers.submit(self._split.compute, order)
            self._sent[future] = range(order.start, order.stop)

    def _count_loss(self, units: range, error: WorkerError) -> None:
        self._strikes += units.start == self._head
        if self._strikes >= _STRIKES:
            raise WorkerError(
                f"{self._sequence.name}: the work at {self._split.noun} = {brief(self._head)} "
                f"was lost {_STRIKES} times: {error}"
            ) from error

    def _taken(self) -> list[range]:
        finished = (range(batch.start, batch.stop) for batch, _ in self._finished.values())
        return sorted([*finished, *self._sent.values()], key=lambda units: units.start)

    def _first_to_do(self) -> int:
        start = self._head
        for units in self._taken():
            if units.start == start:
                start = units.stop
        return start

    def _end(self) -> float:
        """No unit from here on is needed: past the range, or past a failure."""
        ends = [batch.stop for batch, _ in self._finished.values() if batch.failure]
        return min([*ends, NEVER if self._split.stop is None else self._split.stop])

    def _order(self, start: int, pace: Pace) -> Order:
        following = (units.start for units in self._taken() if units.start > start)
        stop = int(min(start + pace.units, self._end(), *following))
        # Twice the time, so that a batch of the expected cost is not split.
        return Order(start, stop, 2 * pace.seconds, self._split.wanted, self._goal.max_bits)

    def _finish(self, batch: Batch) -> None:
        if batch.stop > batch.start or batch.failure:
            self._finished[batch.start] = batch, monotonic()

    def _release(self) -> Iterator[Block]:
        """The blocks whose turn it is."""
        split, failure = self._split, None
        while not failure and not self._is_done and self._head in self._finished:
            batch, _ = self._finished.pop(self._head)
            self._head, self._strikes, failure = batch.stop, 0, batch.failure
            if batch.stop > batch.start:
                self._is_quick = batch.seconds < _QUICK_SECONDS
            yield from split.blocks(batch)
        settled = monotonic() - 2 * _WAIT_SECONDS  # most batches go out sooner, and need no saving
        waiting = (batch for batch, since in self._finished.values() if since < settled)
        self._status.save(Position((*split.unsent(), *waiting), is_quick=self._is_quick))
        if isinstance(split, ByCandidates):
            self._status.candidate = self._head
        if failure:
            raise failure
