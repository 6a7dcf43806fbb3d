"""Each file's sequences run under that file's own settings."""

import decimal
import importlib
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import mpmath
import pytest

from oeisgen import get, load, read_bfile, write_bfile

SETTINGS = {
    "mpmath": ("from mpmath import mp", "mp.dps", 15),
    "decimal": ("import decimal", "decimal.getcontext().prec", 28),
    "gmpy2": ("import gmpy2", "gmpy2.get_context().precision", 53),
    "flint": ("import flint", "flint.ctx.cap", 10),
    "helper": ("import shared_helper", "shared_helper.BASE", 10),
}


def write_file(name, library, value=None, term="{}"):
    """A sequence whose every term is the setting."""
    imports, setting, _ = SETTINGS[library]
    assignment = "" if value is None else f"{setting} = {value}"
    Path(f"{name.lower()}.py").write_text(
        f"import time\n{imports}\nfrom oeisgen import Sequence, get\n"
        f"class {name}(Sequence):\n offset = 1\n def term(self, n): return {term.format(setting)}\n"
        f"{assignment}\n"
    )
    return f"{name.lower()}.py"


@pytest.fixture(autouse=True)
def _helper():
    Path("shared_helper.py").write_text("BASE = 10")
    yield
    sys.modules.pop("shared_helper", None)


@pytest.mark.parametrize("library", SETTINGS)
def test_no_setting_reaches_another_file_or_the_caller(library):
    for name, value in {"High": 200, "Plain": None, "Low": 30}.items():
        load(write_file(name, library, value))
    load(write_file("Both", library, 77, "get('High')[n] * 10**6 + get('Plain')[n] * 1000 + {}"))
    default = SETTINGS[library][2]
    for name, value in {
        "High": 200,
        "Plain": default,
        "Low": 30,
        "Both": 200_000_077 + 1000 * default,
    }.items():
        assert get(name)[1] == next(iter(get(name))) == value
        assert read_bfile(write_bfile(name, n=3).path).terms == [value] * 3
    assert (mpmath.mp.dps, decimal.getcontext().prec) == (15, 28)


def test_each_file_gets_what_a_shared_helper_sets():
    Path("shared_helper.py").write_text("from mpmath import mp\nmp.dps = 90")
    for name in ("One", "Two"):
        load(write_file(name, "helper", term="shared_helper.mp.dps"))
    assert get("One")[1] == get("Two")[1] == 90


def test_what_a_hook_sets_stays_with_its_file():
    load(write_file("Setter", "mpmath", term="(n == 1 and setattr(mp, 'dps', 70)) or {}"))
    load(write_file("Plain", "mpmath"))
    assert (get("Setter")[1], get("Plain")[1], get("Setter")[2]) == (70, 15, 70)


def test_a_file_that_sets_nothing_follows_its_caller():
    sequence = get(write_file("Plain", "mpmath"))
    with mpmath.workdps(40):
        assert sequence[1] == 40


def test_modules_that_are_simply_imported(monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr(mpmath.mp, "dps", 15)
    classes = []
    for name, value in {"Fine": 200, "Rough": 30}.items():
        path = Path(write_file(name, "mpmath"))
        path.write_text(path.read_text().replace("class ", f"mp.dps = {value}\nclass "))
        classes.append(getattr(importlib.import_module(name.lower()), name))
        del sys.modules[name.lower()]
    assert [cls()[1] for cls in classes] == [200, 30]
    mpmath.mp.dps = 500
    assert [cls()[1] for cls in classes] == [500, 500]


@pytest.mark.parametrize(
    "pool",
    [
        lambda: ThreadPoolExecutor(3),
        pytest.param(lambda: ProcessPoolExecutor(1, get_context("spawn")), marks=pytest.mark.slow),
    ],
)
def test_two_runs_on_the_same_workers(pool):
    with pool() as workers, ThreadPoolExecutor(2) as runs:
        for library in ("mpmath", "decimal"):
            values = {f"High_{library}": 60, f"Plain_{library}": None}
            for name, value in values.items():
                load(write_file(name, library, value, "time.sleep(0.002) or {}"))
            summaries = runs.map(lambda name: write_bfile(name, n=40, executor=workers), values)
            found = [set(read_bfile(each.path).terms) for each in summaries]
            assert found == [{60}, {SETTINGS[library][2]}]


def test_so_it_does_if_its_hook_imports_the_helper():
    Path("shared_helper.py").write_text("from mpmath import mp\nmp.dps = 90")
    for name in ("One", "Two"):
        load(write_file(name, "mpmath", term="__import__('shared_helper').{}"))
    assert get("One")[1] == get("Two")[1] == 90


def test_a_hook_may_read_another_file_in_threads_of_its_own():
    load(write_file("Inner", "decimal", 40))
    in_a_thread = "__import__('concurrent.futures').futures.ThreadPoolExecutor()"
    in_a_thread += ".submit(get('Inner').first, 1)"
    load(write_file("Outer", "decimal", 9, f"{in_a_thread}.result(9)[0]"))
    assert get("Outer")[1] == 40
