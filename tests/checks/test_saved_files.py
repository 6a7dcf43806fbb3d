"""Drafts, packed files, and files that `--fix` must not make worse."""

import gzip
from pathlib import Path

import pytest

from oeisgen import FormatError, check, read_bfile, read_entry
from oeisgen._formats import text
from oeisgen._formats.entry_writer import submission_form
from reader_laws import ENTRY

TERMS = b"1 2\n2 3\n3 5\n4 7\n"
INTERNAL = "%I A999001\n%S A999001 1,2,3\n%N A999001 Name.\n%O A999001 0,2\n"


def write(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def codes(*paths, **options):
    return [finding.code for finding in check(*paths, **options).findings]


def test_a_draft_in_the_form_is_checked_as_an_entry(cli, root):
    status, out, _ = cli("check", root / "tests/stored/outputs/form-draft/draft.txt")
    assert (status, "6 terms of Draft" in out) == (0, True)


def test_our_own_form_comes_back():
    entry = read_entry(write("entry.txt", ENTRY.replace(" M0001 #3 Jan 05 2026 10:00:00", "")))
    draft = read_entry(write("draft.txt", submission_form(entry)))
    assert draft.to_json() == entry.to_json()


@pytest.mark.parametrize(
    "content",
    [
        "NAME: Name.\nDATA: 1, 2, 3\nOFFSET: 0,2\n",
        "Name: Name.\nOffset: 0, 2\nTerms: 1,2,\n3\n",
        "- **Name**: Name.\n- **Data**: `1, 2, 3`\n- **Offset**: 0\n",
        "## Name\nName.\n## Data\n```\n1, 2,\n3\n```\n## Offset\n`0`\n## Notes\nSee 5.\n",
        "My draft\n```\nNAME\nName.\nDATA\n1 2 3\nOFFSET\n0\n```\nBye\n",
        f"Here it is:\n\n```text\n{INTERNAL}```\nThanks\n",
    ],
)
def test_the_ways_to_write_a_draft(content):
    entry = read_entry(write("draft.md", content))
    assert (entry.name, entry.terms, entry.offset) == ("Name.", [1, 2, 3], 0)


def test_every_field_of_the_form_is_read_and_no_line_of_a_program_is_a_label():
    fields = "REFERENCES\nd\nMAPLE\np\nMATHEMATICA\nt\nPROG\nname: x\n  data\nEXTENSIONS\ne\n"
    entry = read_entry(write("draft.txt", f"# A999001\nNAME\nN.\nDATA\n1, 2\n{fields}"))
    assert (entry.sequence, entry.texts("DptoE")) == (
        "A999001",
        ["d", "p", "t", "name: x", "  data", "e"],
    )
    assert "skipped-text" in codes("draft.txt")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("1, 1,024, 3", "ambiguous"),
        ("1, 2, 3\n4, 5", "must end with a comma"),
        ("1, 2, ...", "not an integer"),
        ("1, 2, 3\nDATA\n4, 5, 6", "comma|only once"),
    ],
)
def test_a_doubt_in_the_data_of_a_draft_is_an_error(data, words):
    with pytest.raises(FormatError, match=words):
        read_entry(write("draft.txt", f"NAME\nN.\nOFFSET\n0\nDATA\n{data}\n"))


def test_a_packed_file_is_read_as_its_content():
    assert read_bfile(write("b999001.txt.gz", gzip.compress(TERMS))).terms == [2, 3, 5, 7]
    assert codes(".") == []
    assert read_entry(write("A999001.seq.gz", gzip.compress(INTERNAL.encode()))).terms == [1, 2, 3]
    assert read_bfile(write("unpacked.gz", TERMS)).terms == [2, 3, 5, 7]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (gzip.compress(TERMS)[:-9], "bad-gzip"),
        (gzip.compress(TERMS)[:-8] + bytes(8), "bad-gzip"),
        (gzip.compress(b"\n" * 10**6) * 1000, "bad-gzip"),
        (gzip.compress(b"1" * 10**6) * 1000, "line-too-long"),
    ],
    ids=["cut", "damaged", "many lines", "one line"],
)
def test_a_faulty_or_huge_packed_file_is_refused(content, code):
    assert codes(write("b999001.txt.gz", content)) == [code]


def test_a_large_packed_file_of_terms_is_within_the_limit(monkeypatch):
    monkeypatch.setattr(text, "_ALWAYS_UNPACKED", 100)
    content = "".join(f"{n} {n * n}\n" for n in range(1000)).encode()
    assert codes(write("b999001.txt.gz", gzip.compress(content))) == []


def test_a_packed_file_is_neither_fixed_nor_replaced(cli):
    packed = gzip.compress(b"1  2\r\n")
    assert (
        "not fixed, since it is packed" in cli("check --fix", write("b999001.txt.gz", packed)).out
    )
    assert cli("convert -o b999001.txt.gz", write("in.txt", TERMS)).status == 2
    assert Path("b999001.txt.gz").read_bytes() == packed


def test_fix_leaves_grouped_digits_alone():
    assert codes(write("b999001.txt", "1 024\n2 048\n"), fix=True) == ["grouped-digits"]
    assert Path("b999001.txt").read_text() == "1 024\n2 048\n"
    assert codes(write("b999001.txt", "0 012\n1 024\n"), fix=True) == []


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("b999001.txt", "1 3\n2 4", ["cut-term"]),
        ("b999001.txt", "1 3\n2 4\n# end", []),
        ("b390860.txt", "1 3\n2 4", []),
    ],
)
def test_fix_warns_of_a_last_term_that_nothing_confirms(name, content, expected):
    assert codes(write(name, content), fix=True) == expected
    assert Path(name).read_text() == f"{content}\n"


def test_a_packed_file_is_not_extended_as_plain_text(cli):
    Path("old.txt.gz").write_bytes(packed := gzip.compress(b"1 2\n2 3\n"))
    status, _, err = cli("b-file A000040 --n 5 -o old.txt.gz")
    assert (status != 0, "gzip file" in err, Path("old.txt.gz").read_bytes()) == (
        True,
        True,
        packed,
    )


def test_a_draft_takes_the_name_that_is_given(cli):
    Path("draft.txt").write_text(cli("entry 'a(n) = n^2' --author Me --format form").out)
    status, out, _ = cli("check draft.txt --sequence A999999")
    assert (status, "terms of A999999" in out) == (0, True), out
