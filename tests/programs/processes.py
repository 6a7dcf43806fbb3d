"""What the tests of child processes share."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import kill_runs
from oeisgen import read_bfile
from runs.workforces import wait_until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="finds processes in /proc")


class Children:
    """The processes that a test has started, at any remove, told by their environment."""

    def __init__(self, mark):
        self._mark = mark

    def named(self, word):
        """Those with this among their arguments."""
        found = []
        for pid in kill_runs.marked(self._mark):
            try:
                arguments = Path(f"/proc/{pid}/cmdline").read_text().split("\0")
            except OSError:
                continue
            found += [pid] * (word in map(os.path.basename, arguments))
        return found

    def wait_for_none(self, word):
        wait_until(lambda: not self.named(word))


@pytest.fixture
def children(monkeypatch, tmp_path):
    monkeypatch.setenv(kill_runs.MARK, str(tmp_path))
    return Children(str(tmp_path))


def script(name, body):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(f"#!/bin/sh\n{body}\n")
    Path(name).chmod(0o755)


def terms_in(path):
    return read_bfile(path).terms


@contextmanager
def oeisgen_process(*arguments):
    command = [sys.executable, "-m", "oeisgen", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()
