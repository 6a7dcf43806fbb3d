"""What the tests of workers share."""

import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

import kill_runs
from oeisgen._runs import crew

# This starts much sooner than `dask worker`.
DASK_WORKER = """
import asyncio, sys
from distributed import Worker
async def serve():
    options = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    async with Worker(sys.argv[1], nthreads=1, local_directory=".", **options) as worker:
        await worker.finished()
asyncio.run(serve())
"""
SAVING_AT_ONCE = "from oeisgen._runs import journal\njournal._COMMIT_SECONDS = 0\n"


@pytest.fixture
def eager(monkeypatch):
    """Hand any work over after its first unit."""
    monkeypatch.setattr(crew.WorkerCrew, "_is_worth_workers", lambda *arguments: True)


@pytest.fixture
def impatient(monkeypatch):
    """Hand work over by the usual rule, for which a tenth of a second of it is now enough."""
    monkeypatch.setattr(crew, "_TRIAL_SECONDS", 0.01)
    monkeypatch.setattr(crew, "_WORTH_WORKERS", 0.04)


@pytest.fixture
def saving_at_once(monkeypatch):
    """So that a short run of `kill_runs` is killed among many saves, as a long one is."""
    monkeypatch.setitem(kill_runs.PROGRAMS, "own.py", SAVING_AT_ONCE + kill_runs.SEQUENCES)


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


@contextmanager
def dask_cluster():
    """A scheduler and two workers on loopback, in a folder from which they can import nothing."""
    distributed = pytest.importorskip("distributed")
    folder = Path("elsewhere").resolve()
    folder.mkdir()
    with ExitStack() as stack:
        dask = distributed.LocalCluster(
            n_workers=0,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        )
        stack.enter_context(dask)
        command, workers = [sys.executable, "-c", DASK_WORKER, dask.scheduler_address], []
        for _ in range(2):
            workers.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            stack.enter_context(workers[-1])
            stack.callback(workers[-1].kill)
        wait_until(lambda: len(dask.scheduler.running) == 2)
        yield dask.scheduler_address, workers
