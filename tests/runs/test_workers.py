"""The same bytes from one process, our own workers, a caller's executor, and Dask."""

import decimal
import functools
import importlib
import os
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from math import isqrt
from multiprocessing import get_context
from pathlib import Path

import flint
import mpmath
import pytest

import kill_runs
from oeisgen import (
    DefinitionError,
    Filter,
    HookError,
    Sequence,
    WorkerError,
    get,
    read_bfile,
    write_bfile,
)
from oeisgen._runs import crew
from runs.workforces import dask_cluster, eager, saving_at_once, wait_until
from shapes import SCALE, SHAPES, Stream, Terms, expected

__all__ = ["eager", "saving_at_once"]

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")

MINE = """
import decimal, functools, os, time
from oeisgen import Array, Filter, Sequence, Triangle
import sibling_of_mine

decimal.getcontext().prec = 60
HERE = os.path.dirname(__file__)

@functools.cache
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)

def note(unit):
    with open(os.path.join(HERE, f"{os.getpid()}.pid"), "a") as log:
        print(unit, file=log)

def once(name):
    try:
        os.mkdir(os.path.join(HERE, name))
    except FileExistsError:
        return False
    return True

class Roots(Sequence):
    offset = 1
    def term(self, n):
        note(n)
        return int(decimal.Decimal(n).sqrt() * 10**50) + fib(n % 30) + sibling_of_mine.f(n)

class Rows(Triangle):
    offset = 0
    def row(self, n): return map(fib, range(n % 5))

class Search(Filter):
    def accepts(self, k):
        note(k)
        if k == 150 and os.path.exists(os.path.join(HERE, "doom")) and once("died"):
            os.kill(os.getpid(), 9)
        return fib(k % 40) % 3 == 0

class Crash(Sequence):
    offset = 1
    def term(self, n): return os._exit(1) if n == 3 else n

class Stall(Sequence):
    offset = 1
    def term(self, n):
        note(n)
        while n == 2 and not os.path.exists(os.path.join(HERE, "go")):
            time.sleep(0.01)
        return n
"""
HASTY_COMMAND = """
from oeisgen.__main__ import main
from oeisgen._runs import crew, journal
from oeisgen._sequence import loop
journal._COMMIT_SECONDS = loop._SETTLED_SECONDS = 0
crew._WAIT_SECONDS = 0.02
main()
"""


@pytest.fixture
def mine(monkeypatch):
    Path("mine.py").write_text(MINE)
    Path("sibling_of_mine.py").write_text("def f(n): return -n")
    monkeypatch.setattr(decimal.getcontext(), "prec", 28)


def pids():
    found = {int(path.stem) for path in Path().glob("*.pid")}
    for path in Path().glob("*.pid"):
        path.unlink()
    return found


def written(name, path, **options):
    return Path(write_bfile(name, path, **options).path).read_bytes()


class Unruly(Executor):
    """It finishes orders in any sequence, and loses some."""

    def __init__(self, seed):
        self.chance, self.queue, self.most_held = random.Random(seed), [], 0

    def submit(self, function, *arguments):
        self.queue.append((future := Future(), function, arguments))
        self.most_held = max(self.most_held, len(self.queue))
        return future

    def work(self, futures, *_):
        future, function, arguments = self.queue.pop(self.chance.randrange(len(self.queue)))
        if self.chance.random() < 0.1:
            future.set_exception(OSError("lost"))
        else:
            future.set_result(function(*arguments))


@pytest.mark.parametrize("cls", SHAPES)
def test_any_order_of_results_gives_the_same_bytes(cls, monkeypatch):
    chance = random.Random(cls.__name__)
    for count in (1, *(chance.randint(2, 400) for _ in range(4 * SCALE))):
        executor, whole = Unruly(chance.random()), expected(cls, count)
        monkeypatch.setattr("oeisgen._runs.workers.wait", executor.work)
        content = written(cls, "b.txt", count=count, force=True, executor=executor, jobs=3)
        assert (content.decode(), executor.most_held <= 6) == (whole, True)


def test_threads_take_what_cannot_be_pickled_and_a_stream_says_that_it_stays_here():
    lock = threading.Lock()
    cls = type("Locked", (Sequence,), {"offset": 1, "term": lambda self, n: n + lock.locked()})
    with ThreadPoolExecutor(2) as threads:
        assert written(cls, "a.txt", n=2, executor=threads) == b"1 1\n2 2\n"
        assert "cannot be split" in str(write_bfile(Stream, n=5, executor=threads))


def test_a_failure_beyond_the_range_does_not_matter_and_one_within_keeps_its_n():
    cls = type("Risky", (Filter,), {"accepts": lambda self, k: 1 // (k != 50) and k % 7 == 0})
    with ThreadPoolExecutor(4) as threads:
        assert write_bfile(cls, n=7, executor=threads).complete
        with pytest.raises(HookError, match=r"accepts\(50\) raised ZeroDivisionError"):
            write_bfile(cls, n=8, executor=threads)


@pytest.mark.usefixtures("mine")
def test_a_cheap_job_stays_in_one_process(monkeypatch):
    monkeypatch.setattr(crew, "_TRIAL_SECONDS", 600)
    write_bfile("mine.py:Roots", n=200, jobs=2)
    assert pids() == {os.getpid()}


@pytest.mark.usefixtures("mine", "eager")
@pytest.mark.parametrize("extra", ["", "import threading; LOCK = threading.Lock()\n"])
def test_workers_get_caches_helpers_and_precision(extra):
    Path("mine.py").write_text(
        extra + MINE.replace("note(n)", "note(n); LOCK" if extra else "note(n)")
    )
    assert written("mine.py:Roots", "a.txt", n=300, jobs=2) == written("Roots", "b.txt", n=300)
    assert pids() > {os.getpid()}


SETTINGS = """
import decimal, flint
from mpmath import floor, mp, pi
from oeisgen import Sequence, get
import helper_of_settings
flint.ctx.cap, mp.dps, decimal.getcontext().rounding = 99, 60, decimal.ROUND_DOWN
class A000005(Sequence):
    offset = 1
    def term(self, n): return -n
class Mixed(Sequence):
    offset = 1
    def term(self, n):
        helper_of_settings.K = n
        x = flint.fmpz_series([0, 1])
        third = int((decimal.Decimal(2 * n) / 3).to_integral_value())
        series = int((1 / (1 - x - x * x))[n])
        return series + third + int(floor(pi * 10**50)) + get(5)[n] + helper_of_settings.f()
"""


@pytest.mark.usefixtures("eager")
@pytest.mark.parametrize("file_changes", [False, True])
def test_workers_get_settings_shared_modules_and_shadowed_names(monkeypatch, file_changes):
    for context, field in (
        (flint.ctx, "cap"),
        (mpmath.mp, "prec"),
        (decimal.getcontext(), "rounding"),
    ):
        monkeypatch.setattr(context, field, getattr(context, field))
    monkeypatch.delitem(sys.modules, "helper_of_settings", raising=False)
    Path("helper_of_settings.py").write_text("K = 0\ndef f(): return K")
    Path("settings.py").write_text(SETTINGS)
    sequence = get("settings.py:Mixed")
    if file_changes:  # so that workers need a copy, as of a notebook's class
        Path("settings.py").write_text("raise SystemExit")
    assert written(sequence, "a.txt", n=60, jobs=2) == written(sequence, "b.txt", n=60)


def test_a_precision_that_a_hook_sets_once_stays_set():
    @functools.cache
    def root():
        decimal.getcontext().prec = 200
        return decimal.Decimal(2).sqrt()

    cls = type("Root", (Sequence,), {"offset": 0, "term": lambda self, n: int(root() * 10**n)})
    with ThreadPoolExecutor(1) as thread:
        write_bfile(cls, "b.txt", n=150, executor=thread)
    assert read_bfile("b.txt").terms == [isqrt(2 * 100**n) for n in range(151)]


def test_a_module_that_a_worker_would_import_differently_is_refused(monkeypatch):
    Path("tuned.py").write_text("K = 1")
    monkeypatch.syspath_prepend(Path.cwd())
    importlib.import_module("tuned").K = 7

    class Tuned(Sequence):
        offset = 1

        def term(self, n):
            import tuned

            return tuned.K * n

    refusal = pytest.raises(DefinitionError, match="tuned is not the same there")
    with ProcessPoolExecutor(1, get_context("spawn")) as pool, refusal:
        write_bfile(Tuned, n=5, executor=pool)


@pytest.mark.usefixtures("eager")
def test_a_worker_that_computes_something_else_is_not_believed():
    cls = type("Local", (Sequence,), {"offset": 1, "term": lambda self, n: os.getpid()})
    with pytest.raises(DefinitionError, match="a worker computes other terms"):
        write_bfile(cls, jobs=2)


@pytest.mark.usefixtures("eager")
def test_what_cannot_go_to_a_worker_is_named():
    lock = threading.Lock()
    cls = type("Locked", (Terms,), {"term": lambda self, n: n + lock.locked()})
    with pytest.raises(DefinitionError, match=r"Locked cannot be sent to workers: .*lock"):
        write_bfile(cls, jobs=2)


@pytest.mark.slow
@pytest.mark.usefixtures("mine", "eager")
def test_a_unit_that_always_kills_its_worker_is_named(monkeypatch):
    monkeypatch.setattr(crew, "_STRIKES", 3)
    with pytest.raises(WorkerError, match="the work at n = 3 was lost 3 times: a worker died"):
        write_bfile("mine.py:Crash", n=50, jobs=2)


@pytest.mark.slow
@posix_only
@pytest.mark.usefixtures("mine")
def test_a_callers_pool_that_breaks_is_replaced():
    assert written("mine.py:Rows", "a.txt", n=99)
    alone = written("Search", "b.txt", n=60)
    Path("doom").touch()
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert written("Rows", "c.txt", n=99, executor=pool) == Path("a.txt").read_bytes()
        assert "own workers take over" in str(write_bfile("Search", "d.txt", n=60, executor=pool))
    assert Path("d.txt").read_bytes() == alone


@pytest.mark.slow
@posix_only
@pytest.mark.usefixtures("mine", "eager")
def test_one_process_two_workers_and_dask_agree_though_a_worker_dies(cli):
    with dask_cluster() as (address, workers):
        alone = written("mine.py:Search", "alone.txt", n=80)
        Path("doom").touch()
        assert written("Search", "local.txt", n=80, jobs=2) == alone
        Path("died").rmdir()
        pids()
        assert cli(f"b-file Search --n 80 -o dask.txt --scheduler {address}").status == 0
        assert Path("dask.txt").read_bytes() == alone
        assert pids() == {worker.pid for worker in workers}
        assert {worker.poll() for worker in workers} == {None, -9}
        assert written("Roots", "a.txt", n=99, scheduler=address) == written("Roots", "b.txt", n=99)


def test_a_scheduler_that_cannot_be_used(cli, monkeypatch):
    pytest.importorskip("distributed")
    status, _, err = cli("b-file A000005 --scheduler nonsense://x")
    assert (status, "cannot reach a Dask scheduler" in err) == (2, True)
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = cli("b-file A000005 --scheduler nonsense://x")
    assert (status, "pip install distributed" in err, os.listdir()) == (2, True, [])


@pytest.mark.slow
@posix_only
@pytest.mark.usefixtures("mine")
def test_a_killed_run_leaves_no_worker_and_keeps_what_waited_behind_a_slow_term(cli):
    command = [
        sys.executable,
        "-c",
        HASTY_COMMAND,
        "b-file",
        "mine.py:Stall",
        "--n",
        "9",
        "-j",
        "2",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        wait_until(lambda: any(b"9]" in p.read_bytes() for p in Path().glob("*/*/position")))
        wait_until(lambda: len(list(Path().glob("*.pid"))) == 3)
        status, _, err = cli("b-file mine.py:Stall")
        process.send_signal(signal.SIGKILL)
        process.communicate(timeout=60)  # a surviving worker would hold the pipe open
    assert (status, "another run of oeisgen is writing it" in err) == (2, True)
    assert len(pids()) == 3
    Path("go").touch()
    assert read_bfile(write_bfile(get("mine.py:Stall"), n=9).path).terms == list(range(1, 10))
    assert Path(f"{os.getpid()}.pid").read_text().split() in (["1", "2"], ["1", "2", "3"])


@pytest.mark.slow
@pytest.mark.usefixtures("saving_at_once")
def test_killing_at_random_moments():
    cases = [kill_runs.Case("Search", 150), kill_runs.Case("A357913", 200_000)]
    assert kill_runs.kill_runs(cases, kills=4 * SCALE, seed=3) >= 1


@pytest.mark.usefixtures("mine", "eager")
@pytest.mark.parametrize(
    "command", ["terms Roots --n 200", "check b_Roots.txt", "verify Roots", "entry Roots --n 200"]
)
def test_every_command_takes_jobs(cli, command, monkeypatch):
    sizes = []

    def pool_of_threads(size):
        sizes.append(size)
        return ThreadPoolExecutor(size)

    monkeypatch.setattr("oeisgen._runs.workers.local_pool", pool_of_threads)
    Path("mine.py").write_text(MINE.replace("(Sequence):", '(Sequence):\n    "A title."'))
    write_bfile("mine.py:Roots", n=200)
    alone = cli(command)
    assert (cli(f"{command} --jobs 2"), alone.status, set(sizes)) == (alone, 0, {2})
