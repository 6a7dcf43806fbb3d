"""Handing the loop's orders to workers, once that is quicker than computing them here."""

from contextlib import suppress
from time import monotonic, time

from oeisgen._deadline import NEVER, TimeUp, can_break_off
from oeisgen._errors import DefinitionError, WorkerError
from oeisgen._findings import Tell
from oeisgen._numbers.integers import brief
from oeisgen._runs.workers import Pending, Workers
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.loop import QUICK_SECONDS, Loop
from oeisgen._sequence.method import Batch, Independent, Order
from oeisgen._sequence.pace import pace_for

_TRIAL_SECONDS = 0.25  # alone, to see whether workers are worth starting
_WORTH_WORKERS = 1.0  # seconds of work left
_WORTH_SENDING = 3e-6  # seconds of work for each value that comes back
_WORKER_SECONDS = 0.2  # for a batch
_HELD = 16  # finished batches that may wait for an earlier one, for each worker
_WAIT_SECONDS = 0.25
_STRIKES = 6
_LAST_WORDS_SECONDS = 1.0  # after the time limit, for what the programs had finished


class WorkerCrew:
    def __init__(
        self, definition: Definition, method: Independent, workforce: Workforce, tell: Tell
    ) -> None:
        self._workers = Workers(definition, method, workforce, tell)
        self._is_alone = not workforce.is_given
        self.has_split = self.stay_alone = False  # the first once a unit has left its turn
        self._spent, self._made = 0.0, 0  # alone: seconds and terms
        self._sample: tuple[Order, Batch] | None = None  # computed here, for a worker to match
        self._pace = pace_for(method, _WORKER_SECONDS)
        self._sent: dict[Pending, range] = {}
        self._strikes, self._struck = 0, 0  # how often which unit was lost
        self._shares_the_clock = method.runner is not None

    def work(self, loop: Loop) -> None:
        if self.stay_alone:
            loop.file(loop.compute_here(loop.demand.deadline)[1])
            return
        if self._is_alone:
            self._try_alone(loop)
            return
        self.has_split = True
        if self._sample:
            self._match(loop, *self._sample)
            self._sample = None
        if (left := loop.demand.deadline - monotonic()) <= 0:
            raise TimeUp
        self._send(loop)
        finished = self._workers.wait(self._sent, min(left, _WAIT_SECONDS))
        if self._shares_the_clock and monotonic() >= loop.demand.deadline:
            finished = self._last_results()
        for future in finished:
            self._take(loop, future)

    def close(self, waiting: bool) -> None:
        self._workers.close(waiting)

    def _last_results(self) -> list[Pending]:
        due, running = monotonic() + _LAST_WORDS_SECONDS, list(self._sent)
        while running and (left := due - monotonic()) > 0:
            self._workers.wait(running, left)
            running = [future for future in running if not future.done()]
        return [future for future in self._sent if future not in running]

    def _take(self, loop: Loop, future: Pending) -> None:
        units = self._sent.pop(future)
        try:
            batch = self._workers.result(future)
        except WorkerError as error:
            self._count_loss(loop, units, error)
            self._pace.units = 1  # which narrows a crash down to its unit
            return
        if batch is None:
            return
        if isinstance(batch.failure, TimeUp) and monotonic() < loop.demand.deadline:
            # Its clock may be ahead of ours.
            self._shares_the_clock &= loop.demand.deadline - monotonic() < _WAIT_SECONDS
            batch.failure = None
        self._pace.learn(batch)
        loop.file(batch)

    def _try_alone(self, loop: Loop) -> None:
        # One slow unit is given up, rather than keep all the workers waiting for it.
        patience = monotonic() + _TRIAL_SECONDS if can_break_off() else NEVER
        order, batch = loop.compute_here(min(loop.demand.deadline, patience))
        if batch.values and batch.seconds < QUICK_SECONDS:
            self._sample = order, batch
        is_slow = isinstance(batch.failure, TimeUp) and patience < loop.demand.deadline
        if is_slow:
            batch.failure, self.has_split = None, True
        loop.file(batch)
        self._is_alone = not (is_slow or self._is_worth_workers(batch, loop.assembly.wanted))

    def _is_worth_workers(self, latest: Batch, wanted: int) -> bool:
        values = latest.values
        terms = sum(map(len, values)) if values and isinstance(values[0], list) else len(values)
        self._spent, self._made = self._spent + latest.seconds, self._made + terms
        # Costs tend to rise, so the mean so far is a low estimate.
        left = self._spent * wanted / (self._made + 1)
        return (
            self._spent > _TRIAL_SECONDS
            and left > _WORTH_WORKERS
            and latest.seconds > _WORTH_SENDING * terms
        )

    def _match(self, loop: Loop, order: Order, sample: Batch) -> None:
        """Some setting may not have reached the workers, and it would spoil their terms."""
        candidates = order.candidates and order.candidates[: sample.tried]
        again = Order(sample.start, sample.stop, candidates=candidates, proves=order.proves)
        future = self._workers.submit(again)
        while not self._workers.wait([future], _WAIT_SECONDS):
            if monotonic() > loop.demand.deadline:
                raise TimeUp
        with suppress(WorkerError):  # a lost worker proves nothing
            if (batch := self._workers.result(future)) and [*batch.values] != [*sample.values]:
                raise batch.failure or DefinitionError(
                    f"{loop.method.name}: a worker computes other terms than this process "
                    f"from {loop.method.noun} = {brief(sample.start)} on; make the hook "
                    "independent of earlier calls and of outside settings, or run with --restart "
                    "and without --jobs"
                )

    def _send(self, loop: Loop) -> None:
        # After repeated losses the head runs alone, so that it is not blamed for another's crash.
        size, is_suspect = self._workers.size, self._strikes > 1 and self._struck == loop.head
        while len(self._sent) < (1 if is_suspect else 2 * size):
            finished = (range(batch.start, batch.stop) for batch, _ in loop.finished.values())
            start, before = loop.head, NEVER
            for units in sorted([*finished, *self._sent.values()], key=lambda units: units.start):
                if units.start > start:
                    before = units.start
                    break
                start = max(start, units.stop)
            is_far_ahead = len(loop.finished) >= _HELD * size and start > max(loop.finished)
            if is_far_ahead or start >= loop.end:
                return
            order = loop.order(start, self._pace, before)
            if order.stop == order.start:  # the next candidate is yet to be computed
                return
            due = time() + loop.demand.deadline - monotonic() if self._shares_the_clock else NEVER
            self._sent[self._workers.submit(order, due)] = range(order.start, order.stop)

    def _count_loss(self, loop: Loop, units: range, error: WorkerError) -> None:
        if units.start == loop.head:
            self._strikes = self._strikes + 1 if self._struck == loop.head else 1
            self._struck = loop.head
        if self._strikes >= _STRIKES:
            raise WorkerError(
                f"{loop.method.name}: the work at {loop.method.noun} = {brief(loop.head)} "
                f"was lost {_STRIKES} times: {error}; a run without workers may show why"
            ) from error
