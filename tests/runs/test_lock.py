import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from oeisgen._runs.lock import locked_folder

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs fork and symbolic links")

FORKING = """
import os, sys
from oeisgen._runs.lock import locked_folder
with locked_folder("held"):
    if os.fork() == 0:
        print("forked", flush=True)
    sys.stdin.read()
    os._exit(0)
"""


def is_busy():
    try:
        with locked_folder("held"):
            os.mkdir("inside")  # this fails if two are in
            os.rmdir("inside")
    except OSError as error:
        if (error.errno, error.strerror) == (errno.EBUSY, "another run of oeisgen is writing it"):
            return True
        raise
    return False


def test_a_second_run_is_refused_in_any_thread_and_nothing_is_left():
    with locked_folder("held"), ThreadPoolExecutor(1) as threads:
        assert (is_busy(), threads.submit(is_busy).result(), is_busy()) == (True, True, True)
    assert os.listdir() == []


def test_runs_that_come_and_go_never_overlap():
    with ThreadPoolExecutor(4) as threads:
        attempts = [threads.submit(is_busy) for _ in range(500)]
    assert False in [attempt.result() for attempt in attempts]


@posix_only
def test_a_forked_child_neither_frees_the_lock_nor_keeps_it_for_a_killed_run():
    command = [sys.executable, "-c", FORKING]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        assert (run.stdout.readline(), is_busy()) == (b"forked\n", True)
        run.kill()
        run.wait()
        assert (is_busy(), os.listdir()) == (False, [])


@pytest.mark.parametrize("name", ["lock", "notes"])
def test_a_file_of_the_users_stays(name):
    os.mkdir("held")
    Path("held", name).write_text("mine")
    with locked_folder("held"):
        assert is_busy()
    assert (os.listdir("held"), Path("held", name).read_text()) == ([name], "mine")


@posix_only
@pytest.mark.parametrize("link", ["held", "held/lock"])
@pytest.mark.parametrize("target", ["mine", "missing"])
def test_a_link_in_the_way_is_refused_and_stays(link, target):
    Path("mine").write_text("mine")
    Path(link).parent.mkdir(exist_ok=True)
    os.symlink(os.path.abspath(target), link)
    with pytest.raises(OSError, match="held"):
        is_busy()
    assert (os.path.islink(link), Path("mine").read_text()) == (True, "mine")
