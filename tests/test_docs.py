"""Every example in the docs runs, and prints what the docs say."""

import doctest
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
