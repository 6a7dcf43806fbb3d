"""Starting local workers, and connecting to Dask's."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from multiprocessing import Pipe, resource_tracker
from typing import Any

import loky
from loky.backend.context import LokyContext
from loky.backend.process import LokyProcess

from oeisgen._errors import UsageError, WorkerError

_CONNECT_SECONDS = 10
_PR_SET_PDEATHSIG = 1
_WORKER_DEFAULTS = {
    "PYTHONUNBUFFERED": "1",  # or a hook's prints would be lost as the pool is killed
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # bytes; a worker's growing caches are no leak
}
_TTL_ADVICE = (
    "Dask kills a worker that is silent for distributed.scheduler.worker-ttl, as in a long term; "
    "to raise it, start the scheduler with DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL=24h"
)


class _Worker(LokyProcess):  # type: ignore[misc]
    def kill(self) -> None:
        """Without psutil and pgrep loky falls back on this, and its own raises AttributeError."""
        if self.is_alive():
            os.kill(self.pid, 9)  # SIGKILL, for which Windows has no name


class _Context(LokyContext):  # type: ignore[misc]
    Process = _Worker


class _Pool(loky.ProcessPoolExecutor):  # type: ignore[misc]
    def submit(self, *arguments: Any) -> Any:
        with _signals_held():  # workers start here, and would answer Ctrl-C with a traceback
            return super().submit(*arguments)


def count_cores() -> int:
    return int(loky.cpu_count())


def describe_loss(error: BaseException) -> str:
    """One line on why an order was lost."""
    kind = type(error).__name__
    if kind == "KilledWorker":  # Dask's, whatever the cause
        return f"its workers died, as from a crash, a lack of memory or silence. {_TTL_ADVICE}"
    return f"{kind}: {error}".partition("\n")[0]


@contextmanager
def local_pool(size: int) -> Iterator[Executor]:
    # It comes from loky's own thread, so it cannot be silenced for just one call.
    warnings.filterwarnings("ignore", "Failed to kill subprocesses", module="loky")
    lifeline, our_end = Pipe(duplex=False)
    environment = {name: os.environ.get(name, value) for name, value in _WORKER_DEFAULTS.items()}
    with _signals_held():
        pool = _Pool(
            size,
            context=_Context(),
            initializer=_follow_parent,
            initargs=(lifeline,),
            env=environment,
        )
    with lifeline, our_end:
        try:
            yield pool
        finally:
            pool.shutdown(kill_workers=True)


@contextmanager
def _signals_held() -> Iterator[None]:
    """A process that is started meanwhile never gets the terminal's signals."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGHUP})
    try:
        resource_tracker.ensure_running()  # starting it would unblock SIGINT
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow_parent(lifeline: Any) -> None:
    """In a worker: leave Ctrl-C to the run, and die with it however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(signal, "pthread_sigmask"):  # or a gp that it starts could not be interrupted
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    if sys.platform == "linux":  # this works even during a long call that holds the GIL
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def cluster(
    address: str, tell: Callable[[str], None]
) -> Iterator[tuple[Executor, Callable[[], int]]]:
    """An executor, and a function that counts its workers' threads, which may come and go."""
    try:
        from distributed import Client
    except ImportError:
        raise UsageError("a scheduler needs Dask: pip install distributed") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(
            f"cannot reach a Dask scheduler at {address}: {error}; "
            "give the address that `dask scheduler` prints"
        ) from error
    threads, counted_at = sum(client.nthreads().values()), time.monotonic()

    def count() -> int:
        nonlocal threads, counted_at
        if client.status == "closed":
            raise WorkerError(f"the Dask scheduler at {address} is gone; start it again")
        if time.monotonic() > counted_at + 1 and client.status == "running":
            with suppress(OSError):
                threads, counted_at = sum(client.nthreads().values()), time.monotonic()
        return max(1, threads)

    def report_silence(event: tuple[float, Any]) -> None:
        """At once: an order fails only after four such kills, or never if no worker is left."""
        if isinstance(event[1], dict) and event[1].get("action") == "worker-ttl-timed-out":
            tell(f"Warning: a worker was lost. {_TTL_ADVICE}.")

    client.subscribe_topic("scheduler", report_silence)
    if not threads:
        tell(f"The scheduler has no worker yet; start some with `dask worker {address}`.")
    try:
        yield client.get_executor(pure=False), count
    finally:
        client.close()
