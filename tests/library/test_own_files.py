"""Users' classes, reached from the command line."""

import subprocess
import sys
from pathlib import Path

import pytest

import oeisgen
from oeisgen import HookError, get

MINE = '''
from fractions import Fraction
from oeisgen import Array, DecimalExpansion, Filter, Sequence, Triangle

class Base(Sequence):
    offset = 0

class A000290(Base):
    """The squares."""
    published = (0, 1, 4, 9)
    def term(self, n): return n * n

class Odd(Filter):
    """Numbers k such that k is odd.

    A remark
    on two lines.

    >>> Odd()[1]
    1
    """
    def accepts(self, k): return k % 2 == 1

class Sevenths(DecimalExpansion):
    """Decimal expansion of 1/70."""
    offset = -1
    def value(self): return Fraction(1, 70)

class Rows(Triangle):
    """Rows."""
    offset = 1
    def row(self, n): return [n ** k for k in range(n)]

class Grid(Array):
    """A grid."""
    offset = 1
    def cell(self, n, k): return n * k
'''


@pytest.fixture(autouse=True)
def _mine():
    Path("mine.py").write_text(MINE)


@pytest.mark.parametrize("name", ["mine.py:A000290", "a290 --load mine.py"])
def test_every_command_takes_a_users_class(cli, name):
    assert cli(f"terms {name} --n 3").out == "0, 1, 4, 9\n"
    assert "4 terms agreed with its `published` tuple" in cli(f"b-file {name} --n 9").err
    assert "%N A000290 The squares." in cli(f"entry {name} --b-file b000290.txt").out
    assert cli(f"verify {name}").out.startswith("A000290: ok")
    assert "compared 10 with the generator" in cli(f"check b000290.txt --sequence {name}").out
    Path("list.txt").write_text("0, 1, 4")
    assert cli(f"convert list.txt --sequence {name}").out == "0 0\n1 1\n2 4\n"


def test_loading_takes_the_finished_classes_of_a_file(cli):
    assert oeisgen.load("mine.py") == ["A000290", "Odd", "Sevenths", "Rows", "Grid"]
    assert "Numbers k such that k is odd." in cli("list").out


def test_a_file_is_run_again_only_if_it_changed():
    first = type(get("mine.py:Odd"))
    assert type(get("mine.py:Odd")) is first
    Path("mine.py").write_text(MINE.replace("== 1", "== 0"))
    assert (get("mine.py:Odd")[1], get("odd")[1]) == (2, 2)


@pytest.mark.slow
def test_the_pyproject_setting_holds_in_subfolders_and_for_pytest(cli, pytester, monkeypatch):
    pytester.makepyfile(mine=MINE)
    pytester.makepyprojecttoml('[tool.oeisgen]\nload = ["mine.py"]\n[tool.pytest.ini_options]')
    monkeypatch.chdir(pytester.mkdir("files"))
    Path("b_Odd.txt").write_text("1 1\n2 4\n")
    pytester.runpytest_subprocess("--oeis", ".").stdout.fnmatch_lines(["*a(2) is 4, but 3*"])
    assert "a(2) is 4, but 3" in cli("check .").out


def test_the_pytest_plugin_loads_a_file(pytester):
    pytester.makepyfile(mine=MINE)
    Path("b_Odd.txt").write_text("1 1\n2 3\n")
    for options, status in (((), 1), (("--oeis-load", "mine.py"), 0)):
        assert pytester.runpytest("--oeis", ".", "--oeis-require-generator", *options).ret == status


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ('[tool.oeisgen]\nload = "mine.py"', "a list such as"),
        ('[tool.oeisgen]\nlaod = ["mine.py"]', "takes one setting"),
        ('[tool.oeisgen]\nload = ["gone.py"]', "loads gone.py, but there is no such file"),
        ("[tool.oeisgen\n", "this is not TOML"),
    ],
)
def test_a_faulty_pyproject(cli, toml, words):
    Path("pyproject.toml").write_text(toml)
    status, _, err = cli("list")
    assert (status > 0, "pyproject.toml" in err, words in err) == (True, True, True)


def install(target):
    Path("extra-1.dist-info").mkdir()
    Path("extra-1.dist-info/METADATA").write_text("Name: extra\nVersion: 1\n")
    Path("extra-1.dist-info/entry_points.txt").write_text(f"[oeisgen.sequences]\nx = {target}\n")


def test_a_fresh_process_finds_an_entry_point():
    install("mine")
    command = [sys.executable, "-m", "oeisgen", "terms", "Odd", "--n", "2"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "1, 3\n"


@pytest.mark.parametrize(
    ("target", "output"),
    [("listed:Odd", "1, 3\n"), ("listed:Fraction", "is neither"), ("gone", "raised")],
)
def test_an_entry_point(cli, monkeypatch, request, target, output):
    install(target)
    Path("listed.py").write_text(MINE)
    request.addfinalizer(lambda: sys.modules.pop("listed", None))
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr("oeisgen._library.registry._installed_are_known", False)
    _, out, err = cli("terms Odd --n 2")
    assert output in out + err


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("gone.py:Odd", 2, "cannot read gone.py"),
        ("mine.py:Even", 2, "mine.py has no sequence Even; it defines A000290, Odd"),
        ("mine.py", 2, "name a class, as in mine.py:Class"),
        ("mine.py:Base", 1, "Base needs a method term() or generate()"),
        ("Odd --load mine.py --load copy.py", 1, "copy.py define A000290"),
    ],
)
def test_a_wrong_name_is_one_line(cli, arguments, status, words):
    Path("copy.py").write_text(MINE)
    outcome = cli(f"terms {arguments}")
    assert (outcome.status, outcome.err.count("\n"), words in outcome.err) == (status, 1, True)


def test_a_class_that_is_no_sequence_is_refused():
    with pytest.raises(oeisgen.UnknownSequenceError, match=r"with define\(\)"):
        oeisgen.write_bfile(int, n=3)


def test_two_files_cannot_have_helpers_of_one_name(cli):
    for folder in ("p", "q"):
        Path(folder).mkdir()
        Path(folder, "rival_util.py").write_text("")
        Path(folder, "s.py").write_text("import rival_util")
    assert "rename one" in cli("list --load p/s.py --load q/s.py").err


def test_a_name_in_a_checked_file_is_never_run(cli):
    Path("trap.py").write_text("open('sprung', 'w')")
    Path("x.seq").write_text("%I trap.py:X\n%S trap.py:X 1,2\n%O trap.py:X 1,2\n")
    assert cli("check x.seq").status == 1
    assert not Path("sprung").exists()


@pytest.mark.parametrize(
    ("base", "hook", "place"),
    [
        ("Sequence", "term(self, n): return n // (3 - n)", "term(3)"),
        (
            "Sequence",
            "generate(self): yield from (1 // n for n in (2, 1, 0))",
            "generate(), at a(3),",
        ),
        ("Filter", "accepts(self, k): return 1 // (3 - k) >= 0", "accepts(3)"),
        ("Triangle", "row(self, n): return [1 // (3 - n)]", "row(3)"),
        ("Array", "cell(self, n, k): return 1 // (2 - n)", "cell(2, 1)"),
    ],
)
@pytest.mark.parametrize(
    "command", ["b-file Bad", "terms Bad", "entry Bad", "verify Bad", "check ."]
)
def test_an_exception_comes_with_its_place_and_the_users_traceback(cli, command, base, hook, place):
    source = f"from oeisgen import *\nclass Bad({base}):\n 'Bad.'\n offset = 1\n def {hook}\n"
    Path("bad.py").write_text(source + " published = (0, 1, 3)\n" * (command == "verify Bad"))
    if command == "check .":
        Path("b_Bad.txt").write_text("1 0\n2 1\n3 3\n")
    if (command, base) == ("verify Bad", "Filter"):
        Path("bad.py").write_text(source + " published = (1, 2, 3)\n")
    status, out, err = cli(f"{command} --load bad.py")
    assert (status, f"Bad: {place} raised ZeroDivisionError" in out + err) == (1, True)
    frames = [line for line in (out + err).splitlines() if line.startswith("  File ")]
    assert {'bad.py", line 5' in frame for frame in frames} == {True}
    assert not list(Path().glob("*.checkpoint"))


@pytest.mark.parametrize(
    ("source", "words"), [("def f(:", "SyntaxError"), ("raise SystemExit(0)", "SystemExit: 0")]
)
def test_a_file_that_does_not_load(cli, source, words):
    Path("bad.py").write_text(source)
    status, _, err = cli("list --load bad.py")
    assert (status, 'bad.py", line 1' in err) == (1, True)
    assert f"loading bad.py raised {words}" in err


def test_in_python_the_users_exception_is_the_cause():
    a = type(
        "Bad", (oeisgen.Sequence,), {"offset": 0, "term": lambda s, n: (n and s[n - 1]) or {}[n]}
    )()
    with pytest.raises(HookError, match=r"term\(0\) raised KeyError") as caught:
        a[3]
    assert isinstance(caught.value.__cause__, KeyError)


def test_the_submission_form_of_a_draft(cli):
    Path("program.py").write_text("def ok(k):\n\n    return k % 2\n")
    assert cli("entry mine.py:Odd --n 4 --format form --program program.py --author Me").out == (
        "NAME\nNumbers k such that k is odd.\n\nDATA\n1, 3, 5, 7\n\nOFFSET\n1,2\n\n"
        "COMMENTS\nA remark on two lines.\n\nPROG\n(Python)\ndef ok(k):\n    return k % 2\n\n"
        "KEYWORD\nnonn\n\nAUTHOR\n_Me_\n"
    )


@pytest.mark.parametrize(
    ("name", "example"),
    [
        ("Sevenths", "0.0142857142...\n\nKEYWORD\nnonn,cons"),
        ("Rows", "Triangle begins:\n  1;\n  1, 2;\n  1, 3, 9;\n  ...\n\nKEYWORD\nnonn,tabl"),
        ("Grid", "Array begins:\n  1, 2, ...\n  2, 4, ...\n  ...\n"),
    ],
)
def test_a_table_or_constant_gets_an_example(cli, name, example):
    assert f"EXAMPLE\n{example}" in cli(f"entry mine.py:{name} --count 9 --format form").out
    Path("draft.seq").write_text(cli(f"entry mine.py:{name} --author 'Me, Jan 05 2025'").out)
    assert [f for f in oeisgen.check("draft.seq").findings if f.code != "draft"] == []


def test_the_entry_of_a_sequence_with_few_terms_in_reach(cli):
    Path("mine.py").write_text(MINE.replace("k % 2 == 1", "k < 8 and k % 2 == 1"))
    _, out, err = cli("entry mine.py:Odd --time-limit 0.1")
    assert ("%S Odd 1,3,5,7\n" in out, "DATA ends after 4 terms" in err) == (True, True)
    assert cli("entry mine.py:Odd --n 5 --time-limit 0.1").status == 1


def test_an_entry_may_trust_its_b_file(cli):
    Path("mine.py").write_text(MINE.replace("k % 2 == 1", "k % 2 // (k > 5)"))
    Path("b_Odd.txt").write_text("".join(f"{n} {2 * n - 1}\n" for n in range(1, 7)))
    assert cli("entry mine.py:Odd --b-file b_Odd.txt").status == 1
    _, out, err = cli("entry mine.py:Odd --b-file b_Odd.txt --trust-existing")
    assert ("%S Odd 1,3,5,7,9,11\n" in out, "only n > 3 were recomputed" in err) == (True, True)
