"""Every example in the docs runs, and prints what the docs say."""

import doctest
import os
import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(console|pycon)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.name)
def test_examples(page, cli):
    namespace = {"__name__": "__main__"}
    for kind, text in blocks(page):
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(text, namespace, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(test, clear_globs=False).failed == 0
            namespace = test.globs
            continue
        for example in re.split(r"^\$ ", text, flags=re.M)[1:]:
            command, _, expected = example.partition("\n")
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
            _, out, err = cli(command.removeprefix("oeisgen "))
            assert doctest.OutputChecker().check_output(expected, out + err, doctest.ELLIPSIS), (
                f"$ {command}\n{out}{err}"
            )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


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


def test_every_code_of_a_finding_is_documented():
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "oeisgen").rglob("*.py"))
    in_use = set(re.findall(r'"(?:error|warning)",\s+"([a-z-]+)"', sources))
    documented = set(re.findall(r"`([a-z-]+)`", (ROOT / "docs" / "checking.md").read_text("utf-8")))
    assert len(in_use) > 30
    assert in_use - documented - {"warning"} == set()
