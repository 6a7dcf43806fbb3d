"""Programs by name: --load, the pyproject setting, the pytest plugin, `register` and `get`."""

import subprocess

import numpy  # noqa: F401 - pytester would unload it after a run, and it loads only once
import pytest
from scratch_files import SQUARES, terms_of, write, write_entry, write_terms

import oeisgen
from oeisgen import DefinitionError, UnknownSequenceError, define, get, load, register

SQUARE = "def a(n): return n*n\nprint([a(n) for n in range(10**9)])"
DEFINE = "from oeisgen import command, define, pari, register\n"


@pytest.mark.parametrize(
    ("file", "program", "names"),
    [
        ("A999001.py", SQUARE, ["A999001"]),
        ("A999001.py", "def squares(n): return n*n", ["A999001"]),
        ("mine.py", SQUARE, ["mine"]),
        ("mine.py", "def A999001(n): return 1\ndef A999002_gen(): yield 1", ["A999001", "A999002"]),
        ("mine.py", "def T(n, k): return 1\ndef A999001(n): return T(n, n)", ["A999001"]),
        (
            "mine.py",
            "def A999001(n): return 1\ndef first(n): return [A999001(n)]",
            ["mine", "A999001"],
        ),
        ("mine.py", "def helper(x): return x", []),
        ("mine.py", DEFINE + "A999001 = define([1])\nIdea = define([2])", ["A999001", "Idea"]),
        ("mine.py", DEFINE + "x = define([1], name='A999002')", ["A999002"]),
        ("A999001.py", DEFINE + "x = define([1])\nprint(x[0])", ["A999001"]),
        ("A999001.py", DEFINE + "x = define([1])\ndef a(n): return x[0]", ["x", "A999001"]),
        (
            "A999001.py",
            DEFINE + "x = define([1])\ny = define(bool, shape='filter', among=x)",
            ["x", "A999001"],
        ),
    ],
)
def test_the_names_that_a_file_gives(file, program, names):
    assert load(write(file, program)) == names
    assert [get(name).name for name in names] == names


def test_a_helper_function_gives_way():
    helpers = "def A000045(n): return 0\ndef A999001(n): return 1\n"
    load(write("one.py", helpers + "def A999002(n): return A999001(A000045(n))"))
    load(write("two.py", helpers + "def A999003(n): return A999001(A000045(n))"))
    assert (get("A000045")[10], get("A999001")[1]) == (55, 1)
    load(write("A999001.py", "def a(n): return 2"))
    load(write("A999001_tools.py", "def f(n): return 3"))
    assert get("A999001")[1] == 2


def test_two_files_may_not_claim_one_name():
    load(write("one/A999001.py", SQUARE))
    with pytest.raises(DefinitionError, match=r"both .* define A999001"):
        load(write("two/A999001.py", SQUARE))


def test_what_a_file_registers_stays(cli):
    write("A999001.py", f"{DEFINE}{SQUARE}\nregister(define(a, name='A999001', offset=3))")
    assert terms_of(cli("terms A999001 --load A999001.py --count 1")) == [9]
    assert "starts at n = 3" in cli("terms A999001 --offset 0").err


def test_a_function_is_meant_before_the_sequence_that_it_uses(cli):
    write("mine.py", DEFINE + "cubes = define(lambda n: n**3)\ndef a(n): return cubes[n] + 1")
    assert terms_of(cli("terms mine.py --count 2")) == [2, 9]
    assert terms_of(cli("terms mine.py:cubes --count 2")) == [1, 8]


def test_one_of_several_must_be_named(cli):
    write("mine.py", DEFINE + "x = define([1], name='A999001')\ny = define([2])")
    assert "name one of x, y" in cli("terms mine.py").err
    assert terms_of(cli("terms mine.py:A999001")) == [1]
    assert "it defines x, y" in cli("terms mine.py:z").err


@pytest.mark.parametrize(
    ("file", "program"),
    [("A999001.py", "def f(n): return 1\ndef g(n): return 2"), ("x.gp", "f(n) = 1\ng(n) = 2")],
)
def test_loading_a_file_in_vain_is_refused(cli, file, program):
    outcome = cli(f"list --load {write(file, program)}")
    assert (outcome.status, f"which sequence {file} gives" in outcome.err) == (2, True)


def test_the_project_setting(cli, gp):
    write("pyproject.toml", '[tool.oeisgen]\nload = ["code/A999001.py", "code/A999002.gp"]')
    write("code/A999001.py", SQUARE)
    write("code/A999002.gp", "a(n) = n^2")
    write_terms("out/b999001.txt", SQUARES, 0)
    write_terms("out/b999002.txt", SQUARES, 0)
    outcome = cli("check out --require-generator")
    assert (outcome.status, "12 terms compared with a generator" in outcome.err) == (0, True)


@pytest.mark.parametrize(
    ("file", "program"),
    [
        ("A999001.py", SQUARE),
        ("mine.py", DEFINE + "A999001 = pari('a(n) = n^2')"),
        ("A999001.gp", "a(n) = n^2"),
    ],
)
def test_the_pytest_plugin(pytester, gp, file, program):
    write(file, program)
    write_terms("right/b999001.txt", SQUARES, 0)
    write_terms("wrong/b999001.txt", [*SQUARES, 37], 0)
    options = "--oeis", "right", "--oeis", "wrong", "--oeis-require-generator", "--oeis-load", file
    result = pytester.runpytest(*options)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*a(6) is 37, but 36*"])


def test_register_takes_a_defined_sequence_and_then_its_successor():
    write_entry("A999001.seq", SQUARES, 0)
    register(define(lambda n: n, name="A999001"))
    assert not oeisgen.verify("A999001").ok
    register(define(lambda n: n * n, name="A999001"))
    assert oeisgen.verify("A999001").ok


def test_neither_a_name_nor_loading_starts_a_process(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", None)
    write("p.gp", "a(n) = n")
    write("mine.py", SQUARE)
    write_terms("b.txt", SQUARES, 0)
    for name in ("gp:a(n) = n", "p.gp", "p.gp:a", "exec:seq 9", "b.txt", "mine.py:a", "mine.py"):
        with pytest.raises(UnknownSequenceError):
            get(name)
    program = "import sys\nx = pari('p.gp')\ny = command([sys.executable, '-c', 'print(1)'])"
    assert load(write("both.py", DEFINE + program)) == ["x", "y"]
    assert get("y").name == "y"
