"""Workers: our own processes, a Dask cluster, or a caller's executor."""

from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack

from oeisgen._deadline import NEVER
from oeisgen._errors import WorkerError
from oeisgen._findings import Tell
from oeisgen._runs.abandonment import sign_of_life
from oeisgen._runs.parcel import Limits, Parcel, work
from oeisgen._runs.pools import cluster, count_cores, describe_loss, local_pool
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.method import Batch, Independent, Order

Pending = Future[Batch | None]

_ENDING_SECONDS = 2  # for a worker to end its program


class Workers:
    """No process starts, and no scheduler is called, before the first order."""

    def __init__(
        self, definition: Definition, method: Independent, workforce: Workforce, tell: Tell
    ) -> None:
        self._parcel, self._tell = Parcel(definition, method), tell
        self._jobs, self._executor, self._scheduler = workforce
        self._is_callers = workforce.executor is not None
        if not self._is_callers:
            self._parcel.pack()  # now, before a trial that may be cut off in any state
        self._count: Callable[[], int] = lambda: (
            int(getattr(workforce.executor, "_max_workers", 0)) or count_cores()
        )
        self._owned = ExitStack()
        self._pending: dict[Pending, Executor] = {}
        self._delivered = 0  # orders that have carried the sequence
        self._living, self._sign_of_life = ExitStack(), None
        if self._is_callers and method.runner:
            self._sign_of_life = self._living.enter_context(sign_of_life())

    def close(self, waiting: bool) -> None:
        """With `waiting`, no thread is left running a hook."""
        with self._owned, self._living:
            if self._is_callers:  # the others end with their pool
                for future in self._pending:
                    future.cancel()
                self._living.close()
                if waiting or self._sign_of_life:
                    running = [future for future in self._pending if future.running()]
                    wait(running, None if waiting else _ENDING_SECONDS)

    @property
    def size(self) -> int:
        if self._executor is None and self._scheduler is not None:
            connection = cluster(self._scheduler, self._tell)
            self._executor, self._count = self._owned.enter_context(connection)
        return self._jobs or self._count()

    def submit(self, order: Order, due: float = NEVER) -> Pending:
        """A program is ended when time.time reads `due`."""
        size = self.size
        if self._executor is None:
            self._executor, self._delivered = self._owned.enter_context(local_pool(size)), 0
        parcel = self._parcel if self._delivered < 2 * size or self._parcel.is_light else None
        self._delivered += 1
        limits = Limits(due, self._sign_of_life)
        try:
            future = self._executor.submit(work, self._parcel.key, parcel, order, limits)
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
                self._delivered = 0
            return batch
        if isinstance(error, BrokenExecutor):
            if executor is self._executor:
                if self._is_callers or self._scheduler:
                    self._tell("The executor broke; oeisgen's own workers take over.")
                self._owned.close()
                self._executor, self._scheduler, self._is_callers = None, None, False
            raise WorkerError("a worker died, as from a crash or a lack of memory") from error
        raise WorkerError(describe_loss(error)) from error
