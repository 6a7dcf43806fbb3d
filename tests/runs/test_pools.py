import os
import queue
import subprocess
import sys
import threading

import pytest

from oeisgen._runs.pools import cluster, count_cores, describe_loss, local_pool

WITHOUT_PSUTIL = """
import multiprocessing, os, sys, time
sys.modules["psutil"] = None
from oeisgen._runs.pools import local_pool
with local_pool(2) as pool:
    pool.submit(time.sleep, 600)
    pool.submit(os.getpid).result()
    if sys.argv[1] == "crash":
        pool.submit(os._exit, 1).exception()
print(multiprocessing.active_children())
"""


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["finish", "crash"])
def test_workers_end_silently_without_pgrep_and_psutil(ending):
    command = [sys.executable, "-W", "error::UserWarning", "-c", WITHOUT_PSUTIL, ending]
    environment = os.environ | {"PATH": ""}
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stdout, run.stderr) == (0, "[]\n", "")


def test_a_worker_that_grew_is_kept(monkeypatch):
    def grow():
        """In the eyes of loky, which is made to look at once."""
        patch = {"_MEMORY_LEAK_CHECK_DELAY": -1, "_get_memory_usage": lambda *_, **__: 10**11}
        loky = vars(sys.modules["loky.process_executor"])
        assert loky["_USE_PSUTIL"]
        assert patch.keys() <= loky.keys()
        loky.update(patch)

    pytest.importorskip("psutil")
    monkeypatch.delenv("LOKY_MAX_MEMORY_LEAK_SIZE", raising=False)
    before = dict(os.environ)
    with local_pool(1) as pool:
        worker = pool.submit(os.getpid).result()
        pool.submit(grow).result()
        assert (pool.submit(os.getpid).result(), dict(os.environ)) == (worker, before)


def test_the_count_of_cores_heeds_a_limit(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert count_cores() == 1


def test_any_other_loss_is_its_type_and_first_line():
    assert describe_loss(OSError("lost\nfor good")) == "OSError: lost"


@pytest.mark.slow
def test_a_dask_worker_that_is_killed_for_its_silence(monkeypatch):
    distributed = pytest.importorskip("distributed")
    notices, running, over = queue.Queue(), threading.Event(), threading.Event()
    monkeypatch.setattr(sys, "long_term", lambda: running.set() or over.wait(120), raising=False)

    async def let_an_hour_pass(scheduler):
        for worker in scheduler.workers.values():
            worker.last_seen -= 3600
        await scheduler.check_worker_ttl()

    with (
        distributed.LocalCluster(
            n_workers=1,
            processes=False,
            protocol="tcp",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"allowed_failures": 0, "dashboard": False},
        ) as dask,
        cluster(dask.scheduler_address, notices.put) as (executor, _),
    ):
        try:
            future = executor.submit(lambda: sys.long_term())
            assert running.wait(120)
            dask.sync(let_an_hour_pass, dask.scheduler)
            lines = describe_loss(future.exception(timeout=120)), notices.get(timeout=120)
        finally:
            over.set()
    for line in lines:
        assert "distributed.scheduler.worker-ttl" in line
        assert "DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL=" in line
