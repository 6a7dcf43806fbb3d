"""Display, completion, and the example notebooks in a real kernel."""

import json
import re
import sys
from functools import partial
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

@oeisgen.register
class Slow(oeisgen.Sequence):
    offset = 1
    def term(self, n):
        time.sleep(0.02)
        return n

oeisgen.write_bfile("Slow", n=120, jobs=2)
"""


def recording(process, contents, message, *arguments):
    contents.append(message["content"])
    return process(message, *arguments)


@pytest.fixture(scope="module")
def client_for(tmp_path_factory, root):
    """It gives a notebook a kernel of this interpreter."""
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
        yield lambda path: NotebookClient(nbformat.read(path, as_version=4), **options)


@pytest.fixture(scope="module")
def session(client_for):
    """The first notebook as it is executed, and its kernel's completions."""
    client = client_for(NOTEBOOK)
    notebook = client.nb
    with client.setup_kernel():
        for index, cell in enumerate(notebook.cells):
            client.execute_cell(cell, index)
        notebook.cells += map(nbformat.v4.new_code_cell, [LONG_RUN, LONG_RUN])
        long_run = []
        client.process_message = partial(recording, client.process_message, long_run)
        for index in (-2, -1):
            client.execute_cell(notebook.cells[index], len(notebook.cells) + index)
        del notebook.cells[-2:]
        completions = {}
        for typed in ("oeisgen.A3", "from oeisgen import A3"):
            reply = client.wait_for_reply(client.kc.complete(typed))
            completions[typed] = {name.split(".")[-1] for name in reply["content"]["matches"]}
    return notebook, completions, str(long_run)


def results(notebook):
    """The plain text of every output; of a picture, only that it is one."""
    return [
        "picture" if "image/png" in data else data.get("text/plain") or output.text
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        for data in [output.get("data", {})]
    ]


@pytest.mark.slow
def test_the_notebook_runs_and_gives_what_is_stored(session):
    fresh = results(session[0])
    assert fresh == results(nbformat.read(NOTEBOOK, as_version=4))
    assert fresh.count("picture") == 3


@pytest.mark.slow
def test_the_second_notebook_runs_and_gives_what_is_stored(client_for):
    notebooks = client_for(SECOND_NOTEBOOK).execute(), nbformat.read(SECOND_NOTEBOOK, as_version=4)
    fresh, stored = (re.sub(r"indexed on [-0-9]+", "", str(results(each))) for each in notebooks)
    assert fresh == stored
    assert "Wrote b_Brackets.txt" in fresh


@pytest.mark.parametrize("notebook", [NOTEBOOK, SECOND_NOTEBOOK], ids=["first", "second"])
def test_a_notebook_holds_no_path_of_a_machine(notebook):
    stored = re.sub(r'"image/png": ".*"', "", notebook.read_text("utf-8"))
    assert re.findall(r"/(?:tmp|home|Users|work|usr|opt)\b|[A-Z]:\\\\|site-packages", stored) == []


def test_a_numbers_complete(session):
    expected = {name for name in names() if name.startswith("A3")}
    assert "A390860" in expected
    assert session[1] == {"oeisgen.A3": expected, "from oeisgen import A3": expected}


def test_a_cell_that_is_run_twice_redefines_its_class_and_shows_progress(session):
    for part in ("<progress value=", "terms/s", "s left", "120 terms agreed with the old file"):
        assert part in session[2]
