import gc
import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from oeisgen._cli import app
from oeisgen._library import registry

# As the command line does.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    """Reference files that may not be redistributed with the project."""
    folder = Path(os.environ.get("OEISGEN_SHARED", ROOT.parent / "shared"))
    if not (folder / "published").is_dir():
        pytest.skip("the reference files in ../shared are absent")
    return folder


@pytest.fixture(scope="session")
def read_table(shared):
    """The rows of a tab-separated reference file, without its comments and header."""

    def read(name):
        lines = (shared / name).read_text(encoding="utf-8").splitlines()
        return [line.split("\t") for line in lines if not line.startswith("#")][1:]

    return read


@pytest.fixture(autouse=True)
def _isolated(tmp_path, tmp_path_factory, monkeypatch):
    """Each test works in an empty folder, with an empty cache and no class registered."""
    monkeypatch.setenv("OEISGEN_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.chdir(tmp_path)
    gc.callbacks.clear()  # a time limit that rang within Hypothesis's would be an unraisable error
    monkeypatch.setattr(registry, "_registered", {})
    monkeypatch.setattr(sys, "path", list(sys.path))  # loading a file adds its folder


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run a command line in this process."""

    def run(command, *more):
        status = app.run([*shlex.split(command), *map(str, more)])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def gp():
    """For a test that needs PARI/GP."""
    if not shutil.which(os.environ.get("OEISGEN_GP") or "gp"):
        pytest.skip("PARI/GP is not installed; it is Debian's pari-gp")
