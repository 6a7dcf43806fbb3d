"""Standard output holds the data, all of it and nothing else."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX limits and devices")

SQUARES = b"1 1\n2 4\n3 9\n"
WAYS = (b"by print", b"by dunder", b"by descriptor", b"by C", b"by child")
CHATTY = '''
import atexit, ctypes, os, sys
from oeisgen import Sequence

def chatter():
    print("by print")
    print("by dunder", file=sys.__stdout__)
    os.write(1, b"by descriptor")
    ctypes.CDLL(None).puts(b"by C")
    os.system("echo by child")

class Chatty(Sequence):
    """Squares."""
    offset = 1
    def term(self, n):
        chatter()
        return n * n
'''


@pytest.fixture(autouse=True)
def _buffered_by_default(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


def python(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([sys.executable, *arguments], **options)


def oeisgen(arguments, **options):
    return python("-m", "oeisgen", *arguments.split(), **options)


@pytest.mark.parametrize(
    ("arguments", "data"),
    [
        ("terms p.py --n 3", b"1, 4, 9\n"),
        ("terms Chatty --load p.py --n 3 --format csv", b"n,a(n)\n1,1\n2,4\n3,9\n"),
        ("b-file p.py --n 3 -o -", SQUARES),
        ("b-file p.py --n 3 -o /dev/stdout", SQUARES),
        ("b-file p.py --n 3 -o /dev/fd/1", SQUARES),
        ("b-file p.py --n 3 -o link", SQUARES),
        ("b-file p.py --n 3", b""),
        pytest.param("b-file p.py --n 3 -o - --jobs 2", SQUARES, marks=pytest.mark.slow),
    ],
)
def test_what_a_user_prints_goes_to_standard_error(arguments, data):
    Path("p.py").write_text(CHATTY + "chatter()\natexit.register(chatter)\n")
    Path("link").symlink_to("/dev/stdout")
    outcome = oeisgen(arguments)
    assert (outcome.returncode, outcome.stdout) == (0, data)
    assert all(way in outcome.stderr for way in WAYS)


def test_a_project_file_prints_to_standard_error_and_help_does_not():
    Path("p.py").write_text(CHATTY + "chatter()\n")
    Path("pyproject.toml").write_text('[tool.oeisgen]\nload = ["p.py"]\n')
    assert oeisgen("terms A000040 --n 2").stdout == b"2, 3\n"
    assert oeisgen("terms --load p.py --help").stdout.startswith(b"Usage:")


def test_printing_with_standard_error_closed():
    Path("p.py").write_text(CHATTY)
    outcome = oeisgen("b-file p.py --n 3 -o -", preexec_fn=lambda: os.close(2))
    assert (outcome.returncode, outcome.stdout) == (0, SQUARES)


def test_printing_with_standard_output_closed_reaches_no_file():
    Path("p.py").write_text(CHATTY)
    assert oeisgen("b-file p.py --n 3", preexec_fn=lambda: os.close(1)).returncode == 0
    assert Path("b_Chatty.txt").read_bytes() == SQUARES


def test_python_gets_its_standard_output_back():
    calls = "from oeisgen import write_bfile\nprint('before')\n"
    calls += "write_bfile(Chatty(), n=3, path='-')\nprint('after')\n"
    outcome = python("-c", CHATTY + calls)
    assert outcome.stdout == b"before\n" + SQUARES + b"after\n"
    assert all(way in outcome.stderr for way in WAYS)


def test_a_usage_error_gives_standard_output_back(cli):
    before = sys.stdout
    assert cli("terms --debug").status == 2
    assert sys.stdout is before


@pytest.mark.parametrize(
    "arguments",
    [
        "b-file A000040 --n 9 -o -",
        "entry DicewarsWins",
        "list",
        "odds --help",
        "--help",
        "--version",
    ],
)
def test_a_short_write_is_an_error_even_unbuffered(arguments, monkeypatch):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8))

    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    with open("out", "wb") as out:
        outcome = oeisgen(arguments, stdout=out, preexec_fn=limit_files)
    assert (outcome.returncode, outcome.stderr.count(b"\n")) == (2, 1)
    assert b"File too large" in outcome.stderr


def test_a_terminal_gets_each_write_at_once():
    script = """
import os
from oeisgen._output.targets import open_output
from oeisgen._output.standard import standard_output_is_terminal
with open_output("-") as write:
    write(str(standard_output_is_terminal()).encode())
    os._exit(0)
"""
    terminal, device = os.openpty()
    python("-c", script, stdout=device)
    os.write(device, b".")
    seen = b""
    while not seen.endswith(b"."):
        seen += os.read(terminal, 99)
    os.close(terminal)
    os.close(device)
    assert seen == b"True."
