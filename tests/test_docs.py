"""Every example in the docs runs, and prints what the docs say."""

import doctest
import inspect
import json
import os
import re
import runpy
import warnings
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

import oeisgen
from finding_codes import codes_in, tabled_codes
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


class StandIn(BaseHTTPRequestHandler):
    """For oeis.org: the published terms of a built-in, in an entry of our own wording."""

    def do_GET(self):
        sequence = oeisgen.get(self.path[1:8])
        if self.path.endswith("json"):
            record = oeisgen.make_entry(sequence, author="First Author").to_json()
            body = json.dumps(record | {"formula": []})
        else:
            lines = (f"{n} {term}\n" for n, term in enumerate(sequence.published, sequence.offset))
            body = f"# {sequence.name} (b-file synthesized from sequence entry)\n{''.join(lines)}"
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


def fetch_from_loopback(cli, command):
    with HTTPServer(("127.0.0.1", 0), StandIn) as server, warnings.catch_warnings(action="ignore"):
        Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            return cli(f"{command} --delay 0 --base-url http://127.0.0.1:{server.server_port}")
        finally:
            server.shutdown()


def carry_out(cli, command, expected, shown_status):
    if command.startswith("cat "):  # the page shows a file that later commands read
        path = Path(command.removeprefix("cat "))
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(expected.encode())
    elif command.startswith("mv "):
        os.rename(*command.split()[1:])
    elif edit := re.fullmatch(r"sed -i s/(.*?)/(.*?)/ (.*)", command):
        Path(edit[3]).write_text(Path(edit[3]).read_text().replace(edit[1], edit[2]))
    else:
        program, _, arguments = command.partition(" ")
        assert program == "oeisgen"
        is_fetch = arguments.startswith("fetch")
        status, out, err = fetch_from_loopback(cli, arguments) if is_fetch else cli(arguments)
        is_as_shown = doctest.OutputChecker().check_output(expected, out + err, doctest.ELLIPSIS)
        assert (status, is_as_shown) == (shown_status, True), f"$ {command}\n{out}{err}"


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
        else:
            for example in console_examples(text):
                carry_out(cli, *example)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in readme] == []


def test_every_public_name_and_flag_is_in_the_manual():
    text = "\n".join(page.read_text("utf-8") for page in PAGES).replace("_", "-")
    missing = []
    for line in (ROOT / "tests" / "stored" / "surface.txt").read_text().splitlines():
        name = re.split("[ .]", line.partition("(")[0])[-1].replace("_", "-")
        if not re.search(rf"(?<![\w-]){name}(?![\w-])", text):
            missing.append(line)
    assert missing == []


@pytest.mark.parametrize(
    "name", [name for name in oeisgen.__all__ if inspect.isfunction(getattr(oeisgen, name))]
)
def test_the_manual_gives_the_true_signature(name):
    signature = inspect.signature(getattr(oeisgen, name))
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    text = f"| `{name}{inspect.Signature(bare)}` |".replace("'", '"')
    assert text in (ROOT / "docs" / "python.md").read_text("utf-8")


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
    page = (ROOT / "docs" / "guide-ci.md").read_text("utf-8")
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


TABLED = tabled_codes((ROOT / "docs" / "findings.md").read_text("utf-8"))


def test_the_manual_has_every_code_of_a_finding_and_no_other(codes):
    missing = {code: codes[code] for code in codes.keys() - TABLED}
    assert missing == {}, "document each, or add it to NOT_CODES in finding_codes.py"
    assert TABLED - codes.keys() == set()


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
def test_a_new_code_is_noticed_however_it_is_spelled(file, source, code):
    assert codes_in({file: source}).keys() - TABLED == {code}
