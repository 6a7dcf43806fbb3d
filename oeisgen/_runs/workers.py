"""Workers: our own processes, a Dask cluster, or a caller's executor."""

import os
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack
from typing import Self

from oeisgen._errors import WorkerError
from oeisgen._runs.ambient import Ambient
from oeisgen._runs.batches import Batch, Order
from oeisgen._runs.goal import Means, Status
from oeisgen._runs.parcel import Parcel, work
from oeisgen._runs.pools import cluster, local_pool
from oeisgen._runs.splits import Compute
from oeisgen._sequence.base import Sequence

Pending = Future[Batch | None]


class Workers:
    """No process starts before the first order."""

    def __init__(self, sequence: Sequence, means: Means, status: Status) -> None:
        self.is_given = means.is_given
        self._parcel, self._ambient, self._status = Parcel(sequence), Ambient.current(), status
        self._jobs, self._executor, self._scheduler = means.jobs, means.executor, means.scheduler
        if means.executor is None:
            self._parcel.pack()  # now, before a trial that may be cut off in any state
        self._count: Callable[[], int] = lambda: (
            int(getattr(means.executor, "_max_workers", 0)) or _cores()
        )
        self._owned = ExitStack()
        self._pending: dict[Pending, Executor] = {}
        self._to_deliver = 0  # how many of the next orders must carry the sequence

    def __enter__(self) -> Self:
        if self._scheduler is not None:
            connection = cluster(self._scheduler, self._status.tell)
            self._executor, self._count = self._owned.enter_context(connection)
        self._to_deliver = 2 * self.size
        return self

    def __exit__(self, *exception: object) -> None:
        with self._owned:
            if self.is_given and self._scheduler is None:  # the others end with their pool
                for future in self._pending:
                    future.cancel()

    @property
    def size(self) -> int:
        return self._jobs or self._count()

    def submit(self, compute: Compute, order: Order) -> Pending:
        if self._executor is None:
            self.is_given, self._to_deliver = False, 2 * self.size
            self._executor = self._owned.enter_context(local_pool(self.size))
        parcel = self._parcel if self._to_deliver or self._parcel.is_light else None
        self._to_deliver = max(0, self._to_deliver - 1)
        try:
            future = self._executor.submit(
                work, self._parcel.key, parcel, self._ambient, compute, order
            )
        except Exception as error:
            future = Future()
            future.set_exception(error)
        self._pending[future] = self._executor
        return future

    def wait(self, futures: Collection[Pending], seconds: float) -> list[Pending]:
        wait(futures, seconds, FIRST_COMPLETED)
        return [future for future in futures if future.done()]  # `wait` can miss a cancelled one

    def result(self, future: Pending) -> Batch | None:
        """None if the order must be given again. A loss raises WorkerError."""
        executor = self._pending.pop(future)
        error = WorkerError("it was cancelled") if future.cancelled() else future.exception()
        if error is None:
            batch = future.result()
            if batch is None:
                self._to_deliver = 2 * self.size
            return batch
        if isinstance(error, BrokenExecutor):
            if executor is self._executor:
                if self.is_given:
                    self._status.tell("The executor broke; oeisgen's own workers take over.")
                self._owned.close()
                self._executor = None
            raise WorkerError("a worker died, as from a crash or a lack of memory") from error
        raise WorkerError(f"{type(error).__name__}: {error}".partition("\n")[0]) from error


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
