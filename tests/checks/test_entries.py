"""Reading entries, and checking them."""

import json
from pathlib import Path

import pytest

from oeisgen import FormatError, check, read_entries, read_entry, write_bfile
from oeisgen._formats.entry_internal import MAX_ENTRY

GOOD = """\
%I A167179 M0001 #3 Jan 05 2026 10:00:00
%S A167179 4,6,8,
%T A167179 10,12,15
%N A167179 Armies for the n-th set.
%C A167179 A remark\u2028in one line. - _\u00c9. Author_, Feb 03 2025
%H A167179 An Author, <a href="/A167179/b167179.txt">Table of n, a(n) for n = 1..20</a>
%F A167179 E.g.f.: unknown.
%e A167179    indented
%Y A167179 Cf. A390860, A371949.
%K A167179 nonn,easy
%O A167179 1,1
%A A167179 _An Author_, Jan 05 2026
"""
TERMS = [4, 6, 8, 10, 12, 15]
REPLY = "# Greetings from a server\n\nSearch: id:a167179\n{}\n\n{}\n# A licence\n"


def write(content, name="A167179.seq"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def found(*paths):
    return [(f.line, f.severity, f.code) for f in check(*paths).findings]


def test_reading_the_internal_format():
    entry = read_entry(write(GOOD))
    assert (entry.sequence, entry.name) == ("A167179", "Armies for the n-th set.")
    assert (entry.terms, entry.offset, entry.second_offset) == (TERMS, 1, 1)
    assert (entry.keywords, entry.author) == (["nonn", "easy"], "_An Author_, Jan 05 2026")
    assert (entry.texts("e"), str(entry)) == (["   indented"], GOOD)


@pytest.mark.parametrize(
    "content",
    [
        GOOD.replace("\n", "\r\n").encode("utf-16"),
        GOOD.replace(" ", "\u00a0"),
        GOOD.rstrip().encode("utf-8-sig"),
        REPLY.format("Showing 1-1 of 1", GOOD),
        GOOD.replace("%I A167179", "%I").replace(" A167179 ", " "),
    ],
)
def test_the_same_entry_saved_otherwise(content):
    assert str(read_entry(write(content))) == GOOD


@pytest.mark.parametrize("wrap", ["{}", "[{}]", '{{"count": 1, "results": [{}]}}'])
def test_json_in_each_wrapping_loses_nothing(wrap):
    record = read_entry(write(GOOD)).to_json() | {"references": 7}
    assert record["time"].startswith("2026-01-05T10:00:00")
    entry = read_entry(write(wrap.format(json.dumps(record)), "e.json"))
    assert entry.to_json() == record
    assert str(entry) == GOOD.replace(",\n%T A167179 ", ",")


@pytest.mark.parametrize(
    "top",
    [
        "A167179 Armies for the n-th set.\n\n4, 6, 8, 10, 12, 15\n\nOffset\n\n1,1\n",
        "login\nHints\nA167179\nArmies for the n-th set.\n2\n4, 6, 8,\n10, 12, 15\n"
        "(list; graph; refs)\nOFFSET\n1,1\n",
        "A167179\t\tArmies for the n-th set.\t\t2\n4, 6, 8, 10, 12, 15 (list;)\nOFFSET\t1,1\n",
    ],
)
def test_a_pasted_page(top):
    rest = "CROSSREFS\nCf. A390860.\nAdjacent sequences:\nKEYWORD\nnonn\nAUTHOR\nA B\nSTATUS\nx"
    entry = read_entry(write(top + rest, "page.txt"))
    assert (entry.name, entry.terms, entry.offset) == ("Armies for the n-th set.", TERMS, 1)
    assert (entry.texts("Y"), entry.author, found("page.txt")) == (["Cf. A390860."], "A B", [])


def test_how_many_entries_a_file_holds():
    other = GOOD.replace("A167179", "A999999")
    assert [e.sequence for e in read_entries(write(f"{GOOD}\n{other}"))] == ["A167179", "A999999"]
    assert [result.sequence for result in check("A167179.seq").results] == ["A167179", "A999999"]
    with pytest.raises(FormatError, match="has 2 entries"):
        read_entry("A167179.seq")
    for nothing in (REPLY.format("No results.", ""), "[]", '{"count": 0, "results": null}', ""):
        assert read_entries(write(nothing)) == []
        assert found("A167179.seq") == [(None, "error", "no-entry")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (REPLY.format("Too many results. Please narrow search.", ""), "too many results"),
        ('{"count": 99, "results": null}', "too many results"),
        ("null", "either no results or too many"),
        ('{"number": 1, "data": "1,2', "seq:1: the JSON is broken or truncated"),
        ('{"number": "A1"}', 'needs its "number"'),
        ('{"number": 1, "name": "a\\n%K A000001 nice"}', "one line"),
        ('{"a": ' + "[" * 10**5, "too deep"),
        ("<html>", "web page"),
        (GOOD.replace("4,6,8,", "4,6,8"), "seq:2: DATA goes on"),
        (GOOD + "%C A167179 " + "x" * (MAX_ENTRY - 20), f"limit of {MAX_ENTRY}"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read(content, words):
    with pytest.raises(FormatError, match=words):
        read_entries(write(content))


@pytest.mark.slow
def test_real_entries_round_trip_and_draw_no_error(shared):
    paths = [*(shared / "corpus" / "entries").iterdir(), *(shared / "published").glob("*.seq")]
    assert len(paths) > 120
    for path in paths:
        entry = read_entry(path)
        assert entry.to_text().encode() == path.read_bytes()
        assert str(read_entry(write(json.dumps(entry.to_json()), "e.json"))) == str(entry)
    folders = [shared / "corpus" / name for name in ("entries", "replies", "json")]
    report = check(*folders, shared / "published", no_formulas=True)
    assert len(report.results) > len(paths) + 20
    assert [str(f) for f in report.findings if f.severity == "error"] == []


@pytest.mark.slow
def test_the_formulas_of_real_entries_draw_no_error(shared):
    """A fixed slice; scripts/formula_study.py takes whole folders."""
    report = check(*sorted((shared / "corpus" / "entries").iterdir())[5::20], time_limit=2)
    verdicts = [formula.verdict for result in report.results for formula in result.formulas]
    assert "holds" in verdicts
    assert [str(f) for f in report.findings if f.severity == "error"] == []


def test_real_replies_and_pages(shared):
    for path in (shared / "corpus" / "replies").iterdir():
        fields = [line for line in path.read_bytes().split(b"\n") if line.startswith(b"%")]
        assert "".join(map(str, read_entries(path))).encode() == b"\n".join(fields) + b"\n"
    for path in (shared / "corpus" / "json").iterdir():
        assert [e.to_json() for e in read_entries(path)] == json.loads(path.read_bytes())["results"]
    page, entry = (
        read_entry(shared / "published" / f"A390860{end}") for end in ("-page.txt", ".seq")
    )
    assert page.texts("STUNYKO") == entry.texts("STUNYKO")


def test_a_good_entry_with_its_b_file_has_no_finding():
    write_bfile("A167179", n=20)
    report = check(write(GOOD))
    assert (report.findings, report.compared) == ([], {"generator": 6, "published": 6})
    assert "6 with b167179.txt" in str(report)


@pytest.mark.parametrize(
    ("old", "new", "line", "severity", "code"),
    [
        ("%N A167179 Armies for the n-th set.\n", "", 1, "error", "missing-field"),
        ("%O A167179 1,1\n", "", 1, "error", "missing-field"),
        ("%A A167179 _An Author_, Jan 05 2026\n", "", 1, "error", "missing-field"),
        ("%O A167179 1,1\n", "%O A167179 1,1\n%O A167179 1,1\n", 12, "error", "repeated-field"),
        ("%F A167179", "%Q A167179", 7, "error", "unknown-field"),
        ("%F A167179", "wrapped", 7, "error", "bad-line"),
        ("%F A167179", "%F A167178", 7, "error", "a-number"),
        ("A371949", "A37194", 9, "error", "a-number"),
        ("10,12,15", "10,12,14", 3, "error", "wrong-term"),
        ("10,12,15", "10,12,1.5e1", 3, "error", "rounded-term"),
        ("10,12,15", "10,,15", 3, "error", "bad-term"),
        ("10,12,15", "10, 12, 15", 3, "warning", "whitespace"),
        ("10,12,15", "10,12,15,", 3, "warning", "data-comma"),
        (" 1,1", " 1,2", 11, "error", "second-offset"),
        (" 1,1", " 1", 11, "warning", "second-offset"),
        (" 1,1", " one", 11, "error", "bad-offset"),
        ("nonn,easy", "nonn,eazy", 10, "error", "keyword-unknown"),
        ("nonn,easy", "nonn,easy,hard", 10, "error", "keyword-conflict"),
        ("nonn,easy", "nonn,sign", 10, "error", "keyword-conflict"),
        ("nonn,easy", "nonn,full", 10, "error", "keyword-conflict"),
        ("nonn,easy", "easy", 10, "error", "keyword-sign"),
        ("nonn,easy", "nonn,huge", 10, "warning", "keyword-retired"),
        ("nonn,easy", "nonn,nonn", 10, "warning", "keyword-repeated"),
        ("nonn,easy", "nonn,tabl,new,tabf", 10, "error", "keyword-conflict"),
        ("/A167179/b", "/A167178/b", 6, "error", "link-target"),
        ("b167179.txt", "B167179.text", 6, "error", "link-target"),
        ('"/A167179/b', '"A167179/b', 6, "error", "link-target"),
        ("An Author, <a", "<a", 6, "warning", "signature"),
        ("_\u00c9. Author_, Feb 03", "An Author, Feb 30", 5, "error", "date"),
        ("_, Jan 05 2026", "_, Foo 05 2026", 12, "warning", "date"),
        ("nonn,easy", ",", 10, "error", "missing-field"),
        ("nonn,easy", "nonn,,easy", 10, "warning", "whitespace"),
        ("n = 1..20", "n = 0..20", 6, "error", "link-range"),
        ("n = 1..20", "n=1,...,21", 6, "error", "link-range"),
        (" for n = 1..20", "", 6, "warning", "link-range"),
        ("%H", "%H A167179 Another link.\n%H", 7, "warning", "link-order"),
        ("/A167179/b167179.txt", "/A167179/a167179.txt", 6, "warning", "link-missing"),
        ("Feb 03 2025", "Feb 30 2025", 5, "error", "date"),
        ("Feb 03 2025", "February 3, 2025", 5, "warning", "date"),
        ("_, Jan 05 2026", "_, 2026-01-05", 12, "warning", "date"),
        ("Feb 03 2025", "Feb 03 9025", 5, "warning", "date"),
        ("_An Author_", "An Author", 12, "warning", "signature"),
        ("A remark", "(Start) A remark", 5, "warning", "signature"),
        ("A remark", "~~~~", 5, "warning", "signature"),
        ("%e A", "%C A", 8, "warning", "field-order"),
        ("n-th set.", "n-th set", 4, "warning", "style-name"),
        ("unknown", "unknown**2", 7, "warning", "style-notation"),
        ("unknown", "sum(k=1,n,unknown)", 7, "warning", "style-notation"),
        ("E.g.f.:", "egf:", 7, "warning", "style-notation"),
        ("A remark", "The amount of it", 5, "warning", "style-wording"),
        ("A371949", "A390860", 9, "warning", "style-crossrefs"),
        ("</a>", "", 6, "warning", "style-links"),
    ],
)
def test_one_fault_is_one_finding(old, new, line, severity, code):
    write_bfile("A167179", n=20)
    assert old in GOOD
    assert found(write(GOOD.replace(old, new))) == [(line, severity, code)]


def test_faults_that_show_against_other_files():
    unknown = GOOD.replace("167179", "999999")
    assert found(write(unknown, "A999998.seq")) == [(1, "error", "a-number")]
    assert (11, "error", "offset") in found(write(GOOD.replace(" 1,1", " 0,1")))
    assert found(write(unknown.replace("8,", "-8,"), "A999999.seq")) == [
        (10, "error", "keyword-sign")
    ]
    write("1 4\n2 7\n", "b999999.txt")
    assert found(write(unknown, "A999999.seq")) == [
        (2, "error", "wrong-term"),
        (2, "warning", "short-b-file"),
        (6, "error", "link-range"),
    ]


@pytest.mark.parametrize(("second", "ok"), [(3, False), (5, False), (6, True), (7, False)])
def test_a_second_offset_beyond_data_is_sought_in_the_b_file(second, ok):
    write("1 0\n2 1\n3 0\n4 1\n5 0\n6 2\n", "b999999.txt")
    fields = ["I", "S 0,1,0,1", "N N.", "K nonn", f"O 1,{second}", "A _A_"]
    text = "".join(f"%{field[0]} A999999{field[1:]}\n" for field in fields)
    assert check(write(text, "A999999.seq")).ok == ok


@pytest.mark.parametrize(
    "fields",
    [
        ["I", "S 1,2,3,4", "N Erroneous.", "K dead", "O 1,2"],
        ["I", "S ", "N allocated for An Author", "K allocated"],
        ["I", "S", "N", "K recycled"],
        ["I", "S 0,1,0,1", "N N.", "K nonn", "O 0", "A _An Author_"],
    ],
)
def test_entries_that_may_leave_things_out(fields):
    text = "".join(f"%{field[0]} A999999{field[1:]}\n" for field in fields)
    assert (found(write(text, "A999999.seq")), str(read_entry("A999999.seq"))) == ([], text)


@pytest.mark.parametrize("form", ["text", "json"])
@pytest.mark.parametrize("name", ["A078606", "A365443", "A371949", "DicewarsWins"])
def test_our_own_entries_pass_and_their_row_ranges_are_checked(cli, name, form):
    path = write_bfile(name, count=121 if name == "A365443" else 120).path
    write(cli(f"entry {name} --author 'An Author' --format {form} --b-file {path}").out, "e.txt")
    assert check("e.txt").ok
    write_bfile(name, count=130)
    assert [f.code for f in check("e.txt").findings if f.severity == "error"] == ["link-range"]


@pytest.mark.parametrize(
    ("text", "ok"),
    [
        ("Table of n, a(n) for rows n = 1..3, flattened", True),
        ("Table of n, a(n) for n = 1..3, flattened", True),
        ("The first 3 rows: Table of n, a(n) for n = 1..6", True),
        ("Table of n, a(n) for n = 1..3", False),
        ("Rows n = 1..6, flattened", False),
    ],
)
def test_whether_a_link_counts_rows_or_terms(text, ok):
    write_bfile("A167179", n=6)
    entry = GOOD.replace("Table of n, a(n) for n = 1..20", text).replace("easy", "tabl")
    assert check(write(entry)).ok == ok


def test_faults_of_an_entry_file_as_a_whole():
    assert found(write(GOOD.replace("1..20", "1..5"))) == [(6, "warning", "link-range")]
    assert found(write(GOOD.replace("\u2028", "").encode("cp1252"))) == [
        (5, "warning", "stray-bytes")
    ]
    write(GOOD + GOOD.replace("167179", "999999"))
    assert [check("A167179.seq", sequence=number).ok for number in (167179, 45)] == [True, False]
