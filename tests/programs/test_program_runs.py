"""Runs of gp and of executables: stopped, resumed, and spread over workers."""

import os
import signal
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pytest

import kill_runs
from oeisgen import command, pari, write_bfile
from oeisgen._deadline import until
from oeisgen._runs import crew
from programs.processes import (
    children,
    linux_only,
    oeisgen_process,
    script,
    terms_in,
)
from runs.workforces import dask_cluster, eager, saving_at_once, wait_until
from shapes import SCALE

__all__ = ["children", "eager", "saving_at_once"]

pytestmark = linux_only

# Each unit is first shown to the script `meet`, which a test may fill.
GP = 'a(n) = externstr(Str("{0}/meet ", n)); n^2\nisok(k) = a(k) % 7 == 1'
RANGES = """
for n in $(seq $2 $(($3 - 1))); do
    ./meet $n
    if [ $1 = term ]; then echo $((n * n)); elif [ $((n * n % 7)) = 1 ]; then echo $n; fi
done
"""
LOOKING_AHEAD = """
[ $1 -lt 15 ] || { touch stuck; sleep 600; }
[ $1 != 13 ] || until [ -e stuck ]; do sleep 0.01; done
"""
SQUARES = [n * n for n in range(1, 31)]


class Program:
    def __init__(self, kind):
        self.kind = kind
        Path("p.gp").write_text(GP.format(os.getcwd()))
        script("p", RANGES)
        script("meet", "")
        self.word = "gp" if kind == "gp" else "p"
        self.seq = "p.gp:a" if kind == "gp" else "exec:./p term {start} {stop}"

    def sequence(self, shape="term"):
        if self.kind == "gp":
            return pari("p.gp", function="a" if shape == "term" else "isok")
        return command(["./p", shape, "{start}", "{stop}"], shape=shape)

    def at(self, n, action):
        script("meet", f'cd "{os.getcwd()}"; [ $1 != {n} ] || {{ {action}; }}')


@pytest.fixture(params=["gp", "exec"])
def program(request):
    if request.param == "gp":
        request.getfixturevalue("gp")
    return Program(request.param)


def kill_a_worker():
    """Shell code that once kills the Python process above it, if this test has started that."""
    return f"""
    p=$$; ours() {{ grep -qa {kill_runs.MARK}= /proc/$p/environ; }}
    while ours && ! grep -qa python /proc/$p/cmdline; do p=$(cut -d' ' -f4 /proc/$p/stat); done
    if ours && mkdir died; then kill -s KILL $p; sleep 600; fi"""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_however_a_run_ends_its_program_does_and_a_rerun_goes_on(cli, children, program, stop):
    program.at(5, "touch stuck; sleep 600")
    with oeisgen_process("b-file", program.seq, "--n", "30", "-o", "b.txt") as process:
        wait_until(Path("stuck").exists)
        process.send_signal(stop)
        err = process.communicate(timeout=30)[1]
    children.wait_for_none(program.word)
    children.wait_for_none("sleep")
    if stop != signal.SIGKILL:
        assert process.returncode == 128 + stop
        assert "interrupted; the work up to n = 4 is saved" in err
    script("meet", "")
    assert cli("b-file --n 30 -o b.txt", program.seq).status == 0
    assert terms_in("b.txt") == SQUARES


@pytest.mark.usefixtures("gp")
def test_a_gp_program_is_resumed_only_if_it_is_the_same(cli):
    search = "b-file -o b.txt --force --search-to"
    assert "a(3) > 25" in cli(search, 25, "gp:isok(k) = k % 10 == 0").err
    assert "Resuming" in cli(search, 35, "gp:isok(k)=k%10==0 \\\\ tens").err
    assert "Not resuming" in cli(search, 45, "gp:isok(k) = k % 20 == 0").err
    assert terms_in("b.txt") == [20, 40]


@pytest.mark.slow
@pytest.mark.usefixtures("eager")
def test_a_dead_worker_costs_nothing(children, program):
    program.at(20, kill_a_worker())
    write_bfile(program.sequence(), "b.txt", n=30, jobs=2)
    assert (terms_in("b.txt"), Path("died").exists()) == (SQUARES, True)
    children.wait_for_none(program.word)
    children.wait_for_none("sleep")


@pytest.mark.slow
@pytest.mark.usefixtures("eager")
@pytest.mark.parametrize(
    "pool", [ThreadPoolExecutor, partial(ProcessPoolExecutor, mp_context=get_context("spawn"))]
)
def test_a_callers_executor_is_left_with_no_program(children, program, pool, monkeypatch):
    """The search looks ahead, into a candidate that never ends."""
    monkeypatch.setattr("oeisgen._sequence.pace.Pace._next_size", lambda *arguments: 1)
    script("meet", f'cd "{os.getcwd()}"{LOOKING_AHEAD}')
    with pool(2) as executor:
        write_bfile(program.sequence("filter"), "b.txt", n=4, executor=executor)
        assert terms_in("b.txt") == [1, 6, 8, 13]
        children.wait_for_none(program.word)
        children.wait_for_none("sleep")


@pytest.mark.usefixtures("eager")
def test_a_worker_whose_clock_is_ahead_still_works(program, monkeypatch):
    monkeypatch.setattr(crew, "time", lambda: time.time() - 3600)
    with ThreadPoolExecutor(2) as executor:
        write_bfile(program.sequence(), "b.txt", n=30, executor=executor, time_limit=50)
    assert terms_in("b.txt") == SQUARES


@pytest.mark.slow
@pytest.mark.usefixtures("eager", "gp")
def test_dask_though_a_worker_dies_or_the_run_is_given_up(cli, children):
    with dask_cluster() as (address, workers):
        for kind in ("gp", "exec"):
            program = Program(kind)
            program.at(20, kill_a_worker())
            write_bfile(program.sequence(), f"{kind}.txt", n=30, scheduler=address)
            assert terms_in(f"{kind}.txt") == SQUARES
            program.at(9, "touch stuck; sleep 600")
            arguments = "b-file", program.seq, "--scheduler", address
            if kind == "gp":  # the run is killed
                with oeisgen_process(*arguments):
                    wait_until(Path("stuck").exists)
            else:  # it leaves in good order
                with until(Path("stuck").exists):
                    assert "the time limit ran out" in cli(*arguments).err
            Path("stuck").unlink()
            children.wait_for_none(program.word)
            children.wait_for_none("sleep")
        assert {worker.poll() for worker in workers} == {None, -signal.SIGKILL}


@pytest.mark.slow
@pytest.mark.usefixtures("gp", "saving_at_once")
def test_killing_at_random_moments():
    cases = [kill_runs.Case("toil.gp:a", 300), kill_runs.Case(f"{kill_runs.RANGES} terms", 80)]
    assert kill_runs.kill_runs(cases, kills=2 * SCALE, seed=3) >= len(cases)
