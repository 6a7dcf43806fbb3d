"""Noticing in a Dask worker, which outlives any run, that nobody waits for its order."""

import sys
from contextlib import AbstractContextManager, nullcontext

from oeisgen._deadline import until


def until_abandoned() -> AbstractContextManager[None]:
    """Dask cannot stop a task, but marks it as cancelled once its client has gone."""
    if (distributed := sys.modules.get("distributed")) is None:
        return nullcontext()
    try:
        worker = distributed.get_worker()
        task = worker.state.tasks[worker.get_current_task()]
    except (ValueError, LookupError):  # this thread is not one of its workers'
        return nullcontext()
    return until(lambda: task.state == "cancelled")
