"""Noticing in a worker that outlives the run that nobody waits for its order any more."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from tempfile import mkstemp


@contextmanager
def sign_of_life() -> Iterator[str | None]:
    """A file that is there for as long as the run is, since an executor cannot stop a call."""
    try:
        descriptor, path = mkstemp(prefix="oeisgen-run-")
    except OSError:
        yield None
        return
    try:
        os.close(descriptor)
        yield path
    finally:
        with suppress(OSError):
            os.unlink(path)


def abandonment(sign: str | None) -> Callable[[], bool]:
    """A test for this thread's order. The `sign` of life must be one that was seen from here."""
    is_cancelled = _cancellation()
    return lambda: is_cancelled() or (sign is not None and not os.path.exists(sign))


def _cancellation() -> Callable[[], bool]:
    """Dask marks a running task as cancelled once its client has gone."""
    if distributed := sys.modules.get("distributed"):
        with suppress(ValueError, LookupError):  # this thread is not one of its workers'
            worker = distributed.get_worker()
            task = worker.state.tasks[worker.get_current_task()]
            return lambda: bool(task.state == "cancelled")
    return lambda: False
