"""A changed definition has another digest, and an unchanged one never has."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from oeisgen import get, read_bfile, write_bfile
from oeisgen._runs.fingerprint import Fingerprint

SOURCE = '''
import enum, functools, itertools, os, typing
from dataclasses import dataclass, field
from fractions import Fraction
from math import gcd
from pathlib import Path
from oeisgen import Sequence

HERE, DATA = os.path.dirname(__file__), Path(__file__).with_name("data")
def members(step):
    yield from itertools.count(10, step)
STREAM = members(11)
TWIN, _ = itertools.tee(k + 12 for k in members(1))
KEY = functools.cmp_to_key(lambda x, y: x - y + 13)
PAIR = (lambda: 14, lambda: 15)[0]

@dataclass(order=True)
class Point:
    x: int = 16
    seen: list = field(default_factory=list)
class Colour(enum.Enum):
    RED = 17
class Span(typing.NamedTuple):
    low: int = 18

@functools.singledispatch
def dispatched(n):
    """Nothing."""
class Calling(type):
    def __call__(cls): return 26
class Operand(int, metaclass=Calling):
    __matmul__ = int.__add__

class Mine(Sequence):
    """A title."""
    offset = 1
    scale = Fraction(19, 2)
    def term(self, n: int):
        class Node:
            """Nothing."""
        text = f"{n:>{20}}!", dispatched, Operand
        return [gcd, HERE, DATA, STREAM, TWIN, KEY, PAIR, Point, Colour.RED, Span, {"a", "b"}, text]
'''
FOREIGN = """
import numpy, sympy
from oeisgen import Sequence
R, x = sympy.ring("x", sympy.ZZ)
POLYNOMIAL = 21 + x
y = sympy.Symbol("y")
OTHERS = sympy.Poly(y + 22), sympy.Matrix([[23]]), sympy.lambdify(y, y + 24), sympy.GF(29)
OTHERS += sympy.Function("f")(y), type("F", (sympy.Function,), {"__module__": __name__})
EACH = numpy.frompyfunc(lambda k: k + 25, 1, 1)
class Mine(Sequence):
    offset = 1
    def term(self, n): return [R, POLYNOMIAL, OTHERS, EACH]
"""


def digest(source, folder="."):
    path = Path(folder, "mine.py")
    path.parent.mkdir(exist_ok=True)
    path.write_text(source)
    return Fingerprint.of(get(str(path))).digest


@pytest.mark.parametrize("number", [*range(10, 15), *range(16, 27), 29])
def test_every_number_counts(number):
    source = SOURCE if number <= 20 or number == 26 else FOREIGN
    assert digest(source) != digest(source.replace(str(number), "31"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("from math", "from gmpy2"),
        ("__add__", "__mul__"),
        ("15)[0]", "15)[1]"),
        ("order=True", "order=False"),
        ('"data"', '"other"'),
    ],
)
def test_other_changes(old, new):
    assert digest(SOURCE) != digest(SOURCE.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import enum", "# A comment.\n\nimport enum"),
        ("Nothing.", "Something."),
        ("A title.", "Another."),
        ("n: int)", "n) -> list"),
        ("[gcd, ", "[\n  gcd,  # why\n  "),
    ],
)
def test_what_is_no_change(old, new):
    assert digest(SOURCE) == digest(SOURCE.replace(old, new))


def test_the_digest_is_the_same_in_every_folder_and_every_python():
    # What a tee and a dispatcher hold inside them is another thing from Python 3.14 on.
    source = SOURCE.replace("STREAM, TWIN,", "STREAM,").replace(", dispatched,", ",")
    assert digest(source, "moved") == "372e3cbb8a2052bf52e97fb5"


@pytest.mark.slow
def test_the_hash_seed_does_not_count():
    probe = "import oeisgen, oeisgen._runs.fingerprint as f\n"
    probe += "print(f.Fingerprint.of(oeisgen.get('mine.py')).digest)"
    ours = digest(FOREIGN)
    other_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    environment = os.environ | {"PYTHONHASHSEED": other_seed}
    theirs = subprocess.check_output([sys.executable, "-c", probe], env=environment, text=True)
    assert theirs.strip() == ours


def test_an_edit_that_was_never_run_does_not_pass_for_the_code_that_runs(monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    digests = []
    for ran, on_disk in ((1, 2), (2, 2)):
        Path("edited.py").write_text(f"def f(): return {ran}")
        monkeypatch.delitem(sys.modules, "edited", raising=False)
        __import__("edited")
        Path("edited.py").write_text(f"def f(): return {on_disk}")
        digests.append(Fingerprint.of_module("edited").digest)
    assert digests[0] != digests[1]


@pytest.mark.parametrize("name", ["Search", "Rows", "Steps", "Cells"])
@pytest.mark.parametrize("version", [1, 2])
def test_stored_checkpoints_resume(root, name, version):
    """Each was written by the release that brought its format; that of 1 on Python 3.11."""
    if version == 1 and sys.version_info[:2] != (3, 11):
        pytest.skip("format 1 names a checkpoint by its bytecode")
    stored = root / "tests" / "stored"
    shutil.copy(stored / "stored_sequences.txt", "mine.py")
    shutil.copytree(stored / f"checkpoint-{version}-{name}", "b.txt.checkpoint")
    [saved] = Path().glob("*/*/terms")
    count = len(saved.read_text().splitlines())
    summary = write_bfile(f"mine.py:{name}", "b.txt", count=90)
    assert (summary.resumed, "replays" in str(summary)) == (count, False)
    assert read_bfile("b.txt").terms == get(name).first(90)
    assert sorted(os.listdir()) == ["b.txt", "mine.py"]


@pytest.mark.parametrize("options", [{}, {"restart": True}])
def test_nothing_that_we_did_not_write_is_removed(options):
    theirs = [
        Path("b.txt.checkpoint", name) for name in ("run1/log", "run1/terms", "0" * 24 + "/notes")
    ]
    for path in [*theirs, Path("b.txt.checkpoint", "0" * 24, "log")]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
    write_bfile("A45", "b.txt", n=5, **options)
    assert [path.read_text() for path in theirs] == ["mine"] * 3
