"""Every example in the docs runs, and prints what the docs say."""

import doctest
import os
import re
import runpy
from pathlib import Path

import pytest

from finding_codes import codes_in, tabled_codes, undocumented
from oeisgen._formulas.values.functions import is_function_name

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(console|pycon)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def console_examples(text):
    """Each command, its output and its exit status, which is 0 unless `$ echo $?` shows it."""
    for example in re.split(r"^\$ (?!echo \$\?$)", text, flags=re.M)[1:]:
        example, _, status = example.partition("$ echo $?\n")
        command, _, expected = example.partition("\n")
        yield command, expected, int(status or 0)


def test_an_example_succeeds_unless_the_page_shows_its_status():
    text = "$ oeisgen a\nfailed\n$ echo $?\n1\n$ oeisgen b\n"
    assert list(console_examples(text)) == [("oeisgen a", "failed\n", 1), ("oeisgen b", "", 0)]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.name)
def test_examples(page, cli, request):
    if any(re.search(r"gp:|\.gp\b|pari\(|\(PARI\)", text) for _, text in blocks(page)):
        request.getfixturevalue("gp")
    namespace = {"__name__": "__main__"}
    for kind, text in blocks(page):
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(text, namespace, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(test, clear_globs=False).failed == 0
            namespace = test.globs
            continue
        for command, expected, shown_status in console_examples(text):
            if command.startswith("cat "):  # the page shows a file that later commands read
                Path(command.removeprefix("cat ")).write_bytes(expected.encode())
                continue
            if command.startswith("mv "):
                os.rename(*command.split()[1:])
                continue
            if edit := re.fullmatch(r"sed -i s/(.*)/(.*)/ (.*)", command):
                Path(edit[3]).write_text(Path(edit[3]).read_text().replace(edit[1], edit[2]))
                continue
            assert command.startswith("oeisgen ")
            status, out, err = cli(command.removeprefix("oeisgen "))
            assert status == shown_status, f"$ {command}\n{out}{err}"
            assert doctest.OutputChecker().check_output(expected, out + err, doctest.ELLIPSIS), (
                f"$ {command}\n{out}{err}"
            )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


FORMULAS = (ROOT / "docs" / "formulas.md").read_text("utf-8")


@pytest.mark.parametrize(("name", "formula"), re.findall(r"\| (A[0-9]+) \| `(.*)` \|", FORMULAS))
def test_the_examples_of_notation_hold(cli, name, formula):
    status, out, err = cli(f"verify {name} --n 40 --formula", formula.replace("\\|", "|"))
    assert (status, "part" in out + err) == (0, False), out + err


DEFINING = (ROOT / "docs" / "defining.md").read_text("utf-8")


@pytest.mark.parametrize(("formula", "terms"), re.findall(r"\| `(.*)` \| ([0-9, ]+) \|", DEFINING))
def test_the_examples_of_definitions_give_their_terms(cli, formula, terms):
    assert cli("terms --count 5", formula).out == f"{terms}\n"


def test_the_functions_that_the_manual_names_exist():
    names = " ".join(re.findall(r"^\| [\w ]+ \| `([\w ]+)` \|$", FORMULAS, re.M)).split()
    assert len(names) > 50
    assert [name for name in names if not is_function_name(name)] == []


def test_the_example_script(capsys):
    runpy.run_path(str(ROOT / "examples" / "risk_table.py"))
    assert capsys.readouterr().out.splitlines()[-1].split()[:2] == ["1000", "855"]


def test_the_ci_recipes_go_red_on_one_wrong_digit(cli, pytester):
    page = (ROOT / "docs" / "checking.md").read_text("utf-8")
    [command] = re.findall(r"- run: oeisgen (.*)", page)
    pytester.makepyprojecttoml(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    path = pytester.mkdir("submissions") / "b390860.txt"
    for content, status in ((b"1 3\n2 4\n", 0), (b"1 3\n2 5\n", 1)):
        path.write_bytes(content)
        assert (cli(command).status, pytester.runpytest().ret) == (status, status)


@pytest.fixture(scope="module")
def codes():
    sources = {}
    for path in (ROOT / "oeisgen").rglob("*.py"):
        sources[path.relative_to(ROOT / "oeisgen").as_posix()] = path.read_text("utf-8")
    return codes_in(sources)


@pytest.fixture
def manual():
    return {page.name: page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md")}


def test_every_code_of_a_finding_is_documented(codes, manual):
    missing = {code: codes[code] for code in undocumented(codes, manual)}
    assert missing == {}, "document each, or add it to NOT_CODES in finding_codes.py"


def test_any_code_is_missed_once_the_manual_drops_it(codes, manual):
    tabled = tabled_codes(manual["checking.md"])
    assert {"gap", "unreadable", "style-name"} <= tabled
    assert "formula-fails" in codes
    for code in tabled | codes.keys():
        pages = {name: text.replace(f"`{code}`", "") for name, text in manual.items()}
        assert code in undocumented(codes, pages)


def test_a_mention_is_enough_for_a_code_of_verify_alone(manual):
    manual["checking.md"] += "`novel`"
    assert undocumented({"novel": {"_checks/verify.py"}}, manual) == set()
    assert undocumented({"novel": {"_checks/verify.py", "_checks/entry.py"}}, manual) == {"novel"}


@pytest.mark.parametrize(
    ("file", "source", "code"),
    [
        ("_checks/new.py", "Finding(path, 1, severity, 'novel', message)", "novel"),
        ("_checks/new.py", "Finding(path, 1, 'error', code='novel', message='')", "novel"),
        ("_checks/new.py", "FAULTS = {1: ('novel', 'it is odd')}", "novel"),
        ("_checks/new.py", "message = {'novel': 'it is odd'}[code]", "novel"),
        ("_checks/new.py", "code = 'gap' if n > 1 else 'novel'", "novel"),
        ("_checks/new.py", "code = f'style-{topic}'", "style-"),
        ("_checks/new.py", "def fault(): return 'example'", "example"),
        ("_checks/report.py", 'add(1, "error", "summary", message)', "summary"),
        ("_formats/new.py", "warning('novel-code', message)", "novel-code"),
        ("_other/new.py", "Result.of_failure(path, None, 'novel', error)", "novel"),
        ("_other/new.py", "from oeisgen._findings import Remark\nCODE = 'novel'", "novel"),
        ("_other/new.py", "def fault(): return 'novel', f'{n} is odd'", "novel"),
    ],
)
def test_a_new_code_is_noticed_however_it_is_spelled(manual, file, source, code):
    assert undocumented(codes_in({file: source}), manual) == {code}
