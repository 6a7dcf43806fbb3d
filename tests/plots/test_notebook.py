"""Display, completion, and the example notebooks in a real kernel."""

import json
import re
import sys
from copy import deepcopy
from math import comb
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from IPython.core.formatters import DisplayFormatter
from nbclient import NotebookClient

import oeisgen
from oeisgen import Array, Sequence, Triangle, UsageError, check, get, names

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
NOTEBOOK, SECOND_NOTEBOOK = EXAMPLES / "core_sequences.ipynb", EXAMPLES / "from_ten_terms.ipynb"
MARKUP = "<script>x</script> & $a$"


def shown(value):
    """What a notebook gets, parsed, which also proves that the HTML is well formed."""
    html = DisplayFormatter().format(value)[0]["text/html"]
    return ElementTree.fromstring(html.replace("<br>", "<br/>"))


def text(value):
    return "".join(shown(value).itertext())


def cells(value):
    return [[int(cell.text) for cell in row.iter("td")] for row in shown(value).iter("tr")][1:]


def never(*arguments):
    pytest.fail("a user's code was run")


def test_a_sequence_shows_its_title_offset_link_and_terms():
    inverses = get("A357913")
    assert shown(inverses).find(".//a").get("href") == "https://oeis.org/A357913"
    for part in (inverses.title, "Offset 4", "computed", "5, 10, 4, 12, 2, 7, 3, 28"):
        assert part in text(inverses)


@pytest.mark.parametrize("name", names())
def test_every_built_in_is_shown(name):
    assert get(name).title in text(get(name))


def test_tables_are_tables():
    assert cells(get("A365443"))[:3] == [[1], [1, 1, 1], [1, 1, 3, 5, 11]]
    assert [row[:2] for row in cells(get("DicewarsWins"))[:2]] == [[15, 20], [181, 575]]
    assert shown(get("DicewarsWins")).find(".//a") is None


@pytest.mark.parametrize(
    ("base", "hook"),
    [
        (Sequence, "term"),
        (Sequence, "generate"),
        (Triangle, "row"),
        (Array, "cell"),
        (oeisgen.A390860, "term"),
        (oeisgen.A365443, "row"),
    ],
)
def test_display_runs_no_code_of_a_user(base, hook):
    slow = type("Slow", (base,), {"offset": 1, hook: never, "keywords": ("easy",)})
    assert text(slow()).endswith("No published terms; .preview() computes the first ones.")


def test_published_terms_stand_in_for_a_users_code():
    def define(name, base, **body):
        return type(
            name, (base,), {"offset": 1, "term": never, "row": never, "cell": never} | body
        )()

    assert text(define("Own", Sequence, published=(2, 7), last=2)).endswith("them.2, 7")
    shadow = text(define("A390860", Sequence))
    assert "from OEIS A390860, not computed" in shadow
    assert "3, 4, 5, 6, 6" in shadow
    assert "No published" in text(define("A390860", Sequence, offset=0))
    assert "No published" in text(define("Bad", Sequence, published=(1, MARKUP)))
    terms = (1, 2, 3, 4, 5)
    assert cells(define("T", Triangle, published=terms, keywords=("tabl",))) == [
        [1],
        [2, 3],
        [4, 5],
    ]
    assert text(define("T", Triangle, published=terms)).endswith("1, 2, 3, 4, 5, ...")
    assert cells(define("T", Array, published=terms)) == [[1, 2, 4], [3, 5]]
    assert cells(define("T", Array, published=terms, antidiagonals="rising")) == [
        [1, 3],
        [2, 5],
        [4],
    ]


def test_preview_computes():
    class Pascal(Triangle):
        offset, last = 0, 7

        def row(self, n):
            return [comb(n, k) for k in range(n + 1)]

    class Giants(Sequence):
        offset = 0

        def generate(self):
            yield from (-1, 10**5000)

    class Sums(Array):
        offset, last = 0, 3

        def cell(self, n, k):
            return 10 * n + k

    assert cells(Pascal().preview()) == [[1], [1, 1], [1, 2, 1], [1, 3]]
    assert repr(Pascal().preview(2)).splitlines()[2:] == ["1", "1 1"]
    assert cells(Sums().preview()) == [[0, 1, 2], [10]]
    assert re.search(
        r"2 terms, computed.-1, 10+\.\.\.0+ \(5001 digits\)$", text(Giants().preview())
    )
    with pytest.raises(UsageError, match="the limit is 100"):
        Pascal().preview(10**9)


def test_titles_and_names_stay_text():
    odd = type("<i>", (Sequence,), {"__doc__": MARKUP, "offset": 0, "term": never})
    assert text(odd()).startswith(f"<i> {MARKUP}")


def test_a_report_lists_its_findings():
    Path("b390860.txt").write_bytes(b"1 3\n2 5\n")
    Path("a&b.txt").write_bytes(b"1 3\n2 <b>\n")
    report = check("b390860.txt", "a&b.txt")
    items = ["".join(item.itertext()) for item in shown(report).findall("./ul/li/ul/li")]
    assert len(items) == len(report.findings) >= 2
    for item, finding in zip(items, report.findings, strict=True):
        assert f"{finding.severity}: {finding.message} {finding.code}" in item
    assert text(report).startswith("Failedb390860.txt")
    assert "<b>" in text(report)
    assert DisplayFormatter().format(report)[0]["text/plain"] == str(report)
    assert text(oeisgen.verify("A390860")).startswith("Passed")


def test_a_long_report_is_cut_with_its_faults_first():
    for number in range(105):
        Path(f"{number:03}.txt").write_bytes(b"1 1\n2 x\n" if number == 104 else b"1 1\n2 2\n")
    report = check(*sorted(Path().iterdir()))
    assert text(report).startswith("Failed104.txt")
    assert text(report).endswith("and 5 more; print() lists all")


LONG_RUN = """
import time, oeisgen
from unittest.mock import patch

@oeisgen.register
class Slow(oeisgen.Sequence):
    offset = 1
    def term(self, n):
        time.sleep(0.01)
        return n

with patch.multiple("oeisgen._runs.progress", _QUIET_SECONDS=0.02, _REDRAW_SECONDS=0.02):
    print(oeisgen.write_bfile("Slow", n=40, jobs=2))
"""


@pytest.fixture(scope="module")
def client(tmp_path_factory, root):
    """A kernel of this interpreter, which takes seconds to start and so serves all the tests."""
    home = tmp_path_factory.mktemp("jupyter")
    (home / "kernels" / "tested").mkdir(parents=True)
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    environment = {"PYTHONPATH": str(root), "IPYTHONDIR": str(home), "OEISGEN_CACHE": str(home)}
    environment["TMPDIR"] = str(home)
    spec = {"argv": argv, "env": environment, "display_name": "tested", "language": "python"}
    (home / "kernels" / "tested" / "kernel.json").write_text(json.dumps(spec))
    options = {"kernel_name": "tested", "resources": {"metadata": {"path": home}}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(home))
        client = NotebookClient(nbformat.v4.new_notebook(), coalesce_streams=True, **options)
        with client.setup_kernel():
            yield client


def executed(client, cells):
    """Without the names that earlier cells have defined."""
    client.nb = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("%reset -f"), *cells])
    for index, cell in enumerate(client.nb.cells):
        client.execute_cell(cell, index)
    return client.nb


def fresh_and_stored(client, path):
    stored = nbformat.read(path, as_version=4)
    return results(executed(client, deepcopy(stored.cells))), results(stored)


def results(notebook):
    """The plain text of every output; of a picture, only that it is one."""
    return [
        "picture" if "image/png" in data else data.get("text/plain") or output.text
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        for data in [output.get("data", {})]
    ]


@pytest.mark.slow
def test_the_notebook_runs_and_gives_what_is_stored(client):
    fresh, stored = fresh_and_stored(client, NOTEBOOK)
    assert fresh == stored
    assert fresh.count("picture") == 3


@pytest.mark.slow
def test_the_second_notebook_runs_and_gives_what_is_stored(client):
    outputs = fresh_and_stored(client, SECOND_NOTEBOOK)
    fresh, stored = (re.sub(r"indexed on [-0-9]+", "", str(each)) for each in outputs)
    assert fresh == stored
    assert "Wrote b_Brackets.txt" in fresh


@pytest.mark.parametrize("notebook", [NOTEBOOK, SECOND_NOTEBOOK], ids=["first", "second"])
def test_a_notebook_holds_no_path_of_a_machine(notebook):
    stored = re.sub(r'"image/png": ".*"', "", notebook.read_text("utf-8"))
    assert re.findall(r"/(?:tmp|home|Users|work|usr|opt)\b|[A-Z]:\\\\|site-packages", stored) == []


@pytest.mark.slow
@pytest.mark.parametrize("typed", ["oeisgen.A3", "from oeisgen import A3"])
def test_a_numbers_complete(client, typed):
    executed(client, [nbformat.v4.new_code_cell("import oeisgen")])
    matches = client.wait_for_reply(client.kc.complete(typed))["content"]["matches"]
    expected = {name for name in names() if name.startswith("A3")}
    assert "A390860" in expected
    assert {name.split(".")[-1] for name in matches} == expected


@pytest.mark.slow
def test_a_cell_that_is_run_twice_redefines_its_class_and_shows_progress(client, monkeypatch):
    contents, process = [], client.process_message

    def recording(message, *arguments):
        contents.append(message["content"])
        return process(message, *arguments)

    monkeypatch.setattr(client, "process_message", recording)
    executed(client, map(nbformat.v4.new_code_cell, [LONG_RUN, LONG_RUN]))
    for part in ("<progress value=", "terms/s", "s left", "40 terms agreed with the old file"):
        assert part in str(contents)
