import io
import json
import os
import re
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import oeisgen
from oeisgen import Sequence, _deadline, check, get, read_bfile, register
from oeisgen._formats import text as text_module

SCALE = int(os.environ.get("OEISGEN_TEST_SCALE", "1"))  # for a longer search by hand
SIX = "1 3\n2 4\n3 5\n4 6\n5 6\n6 7\n"
ENTRY = "%I A999999\n%S A999999 3,4,5,6\n%N A999999 N.\n%K A999999 nonn\n%O A999999 1,1\n"


def write(content, name="b390860.txt"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def lines(terms, offset=1):
    return "".join(f"{n} {term}\n" for n, term in enumerate(terms, offset))


def found(*paths, **options):
    return [(f.line, f.severity, f.code) for f in check(*paths, **options).findings]


def test_every_made_up_case(cli, shared, read_table):
    rows = read_table("cases/expected.tsv")
    assert len(rows) == 27
    for case, expected, _, _ in rows:
        path = shared / "cases" / case / "b390860.txt"
        status, out, _ = cli("check --format json", path)
        findings = json.loads(out)["files"][0]["findings"]
        errors = [each["line"] for each in findings if each["severity"] == "error"]
        if errors:
            outcome = "error" + (f" line {errors[0]}" if errors[0] else "")
        else:
            outcome = "warning" if findings else "pass"
        assert (case, outcome, status) == (case, expected, int(bool(errors)))
        assert cli("check --strict", path).status == int(bool(findings))


def test_every_real_file(shared, read_table):
    for name, verdict, _, _, detail in read_table("corpus/expected.tsv"):
        errors = [f.line for f in check(shared / "corpus" / name).findings if f.severity == "error"]
        outcome = f"first fault on line {errors[0]}" if errors else "ok"
        assert (name, outcome) == (name, "ok" if verdict == "ok" else detail)


@settings(max_examples=100 * SCALE, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(oeisgen.names()), st.integers(1, 130), st.data())
def test_any_one_changed_digit_is_caught_at_its_line(name, length, data):
    sequence = get(name)
    content = lines(sequence.first(length), sequence.offset)
    at = data.draw(st.sampled_from([match.start() for match in re.finditer("[0-9]", content)]))
    digit = data.draw(st.sampled_from("0123456789".replace(content[at], "")))
    path = write(content[:at] + digit + content[at + 1 :], "b.txt")
    errors = [line for line, severity, _ in found(path, sequence=name) if severity == "error"]
    assert content.count("\n", 0, at) + 1 in errors


def test_one_mistyped_index_is_one_finding():
    assert found(write(SIX.replace("3 5", "9999999 5"))) == [(3, "error", "gap")]


def test_every_finding_is_reported_in_one_pass():
    path = write("1 3\r\n2  4\n3 ?\n4 +6 # c\n5 9\n7 8\n# \u00e9\n8 9")
    assert found(path) == [
        (1, "warning", "line-ending"),
        (2, "warning", "whitespace"),
        (3, "error", "bad-term"),
        (4, "warning", "number-form"),
        (4, "warning", "inline-comment"),
        (5, "error", "wrong-term"),
        (6, "error", "gap"),
        (7, "warning", "comment-characters"),
        (8, "warning", "final-newline"),
    ]


def test_findings_are_capped_for_each_kind():
    findings = check(write(lines(["?"] * 25) + "27 1\n", "b999999.txt")).findings
    assert [f.code for f in findings] == ["bad-term"] * 11
    assert findings[-1].message == "and 15 more of bad-term"


TERMS = get("A357913").first(300)


@pytest.mark.parametrize("chunk", [2**17, 16])
@pytest.mark.parametrize(
    ("terms", "offset", "line", "ending"),
    [
        (
            [*TERMS[:200], 0, *TERMS[201:]],
            4,
            201,
            "is 0, but 375 in the generator; 1 of 300 terms differs",
        ),
        ([*TERMS[:-1], get("A357913")[304]], 4, 300, "1 of 300 terms differs"),
        (TERMS[:150] + TERMS[151:], 4, 151, "raised by 1, as if a term was dropped here"),
        (TERMS[:150] + TERMS[152:], 4, 151, "raised by 2, as if 2 terms were dropped here"),
        (TERMS[:150] + TERMS[149:], 4, 151, "lowered by 1, as if a term was inserted here"),
        ([*TERMS[:150], *TERMS[151:-1], 0], 4, 151, "149 of 299 terms differ"),
        (TERMS[1:], 4, 1, "as if a term was dropped here"),
        (TERMS, 1, 1, "the terms fit with every index raised by 3"),
        (TERMS, 5, 1, "the terms fit with every index lowered by 1"),
    ],
)
def test_a_mismatch_is_explained_only_if_the_rest_fits(
    terms, offset, line, ending, chunk, monkeypatch
):
    monkeypatch.setattr(text_module, "_CHUNK", chunk)
    first = check(write(lines(terms, offset), "b357913.txt")).findings[0]
    assert first.line == line
    assert first.message.endswith(ending.replace("375", str(TERMS[200])))


def test_a_descending_file_is_compared_too():
    descending = "".join(SIX.splitlines(keepends=True)[::-1])
    assert found(write(descending)) == []
    assert found(write(descending.replace("2 4", "2 5"))) == [(5, "error", "wrong-term")]


def test_a_file_that_starts_late_is_still_compared():
    report = check(write("1000 856\n1001 9\n"))
    assert [(f.line, f.code) for f in report.findings] == [(1, "offset"), (2, "wrong-term")]


def test_long_terms_and_large_files(monkeypatch):
    path = write(f"1 -{'9' * 1000}\n2 {'9' * 5001}\n", "b999999.txt")
    assert found(path) == [(2, "warning", "long-term")]
    monkeypatch.setattr("oeisgen._checks.bfile.UPLOAD_LIMIT", 100)
    assert found(path)[-1] == (None, "warning", "file-size")


@pytest.mark.parametrize(
    "name", ["B390860.TXT", "b390860 (1).txt", "A390860.txt", "new_b390860.txt"]
)
def test_a_near_miss_of_a_name_still_tells_the_sequence(name):
    report = check(write(SIX, name))
    assert ([f.code for f in report.findings], report.compared["generator"]) == (["file-name"], 6)


def test_format_only_is_said_and_can_be_made_to_fail(cli):
    write(SIX, "b999999.txt")
    status, out, _ = cli("check b999999.txt")
    assert (status, "checked for format only" in out) == (0, True)
    assert found("b999999.txt", require_generator=True) == [(None, "error", "no-generator")]


@pytest.mark.parametrize("name", ["A999999.seq", "A999999.txt"])
def test_an_entry_beside_the_file(name):
    write(ENTRY, name)
    report = check(write(SIX.replace("2 4", "2 5"), "b999999.txt"))
    assert report.findings[0].message.startswith(f"a(2) is 5, but 4 in the DATA of {name}")
    assert report.compared == {"generator": 0, "published": 4}


def test_an_entry_that_is_given():
    write(ENTRY.replace("1,1", "0,1"), "e.seq")
    assert found(write(SIX, "b999999.txt"), entry="e.seq")[0] == (1, "error", "offset")
    assert found(write(SIX), entry="e.seq") == [(None, "error", "a-number")]


def test_a_broken_entry_beside_the_file_is_not_passed_over():
    write(ENTRY.replace("4,5", "4,x"), "A999999.seq")
    assert found(write(SIX, "b999999.txt")) == [(None, "warning", "unusable-source")]


def test_a_time_limit_is_never_passed_silently():
    @register
    class Stalling(Sequence):
        offset = 1

        def term(self, n):
            if n > 50 and not Path("patience").exists():
                raise _deadline.TimeUp
            return n

    path = write(lines(range(1, 201)), "b_Stalling.txt")
    report = check(path, time_limit=100)
    [finding] = report.findings
    assert (finding.severity, finding.code) == ("warning", "not-compared")
    assert 0 < report.compared["generator"] == finding.line - 1 < 200
    assert not check(path, time_limit=100, require_generator=True).ok
    Path("patience").touch()
    assert check(path, time_limit=0).compared["generator"] == 200


def test_terms_beyond_the_generator():
    register(type("Mine", (Sequence,), {"offset": 1, "generate": lambda self: [3, 4]}))
    assert found(write(SIX, "b_Mine.txt")) == [(3, "error", "past-the-end")]
    assert found(write("999999999999 1\n", "b357913.txt"))[-1] == (1, "warning", "not-compared")
    register(type("Mine", (Sequence,), {"offset": 1, "term": lambda self, n: n / 2}))
    assert found("b_Mine.txt") == [(None, "error", "generator")]


def test_wildcards_that_the_shell_left_alone(cli):
    write(SIX)
    assert (cli("check b*.txt").status, cli("check c*.txt").status) == (0, 2)


def test_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"1 3\n2 5\n")))
    status, out, _ = cli("check - --sequence 390860")
    assert (status, out.startswith("<stdin>:2: error: a(2) is 5, but 4")) == (1, True)
    assert cli("check - --fix").status == 2


def test_a_folder_gives_its_b_files_and_entries_alone():
    wanted = [write(SIX, "s/b390860.txt"), write(ENTRY, "s/deep/reply.txt")]
    for name in ("s/a390860.txt", "s/A390860-notes.txt", "s/.git/b000001.txt", "s/b2024-notes.txt"):
        write("notes\n", name)
    write('{"name": "other"}', "s/package.json")
    assert [Path(result.path) for result in check("s", wanted[0]).results] == wanted


@pytest.mark.parametrize("arguments", ["empty", "absent", "", "b390860.txt empty"])
def test_finding_nothing_is_an_error(cli, arguments):
    Path("empty").mkdir()
    write(SIX)
    assert cli(f"check {arguments}")[:2] == (2, "")


def test_the_json_report(cli):
    write(SIX.replace("5 6", "5 7"))
    [record] = json.loads(cli("check b390860.txt --format json").out)["files"]
    assert (record["path"], record["sequence"]) == ("b390860.txt", "A390860")
    assert record["compared"] == {"generator": 6, "published": 6}
    assert list(record["findings"][0].items())[:3] == [
        ("line", 5),
        ("severity", "error"),
        ("code", "wrong-term"),
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="needs odd file names")
def test_no_name_or_content_can_forge_an_annotation(cli):
    path = write("1 3\n2 ::error::%0A\n", "a,b:\n::error::x/b390860.txt")
    assert cli("check --format github", path).out == (
        "::error file=a%2Cb%3A%0A%3A%3Aerror%3A%3Ax/b390860.txt,line=2,title=bad-term::"
        "'::error::%250A' is not an integer\n"
    )
    assert len(cli("check", path).out.splitlines()) == 2


def test_fix_repairs_the_form_and_no_term(cli):
    path = write("#a\r\n 1\t3 # b\r\n2 +04\r\n3 \u22125\r\n4 1\\\r\n2".encode("utf-16"))
    before = read_bfile(path)
    status, out, _ = cli("check --fix", path)
    assert path.read_bytes() == b"#a\n1 3\n# b\n2 4\n3 -5\n4 12\n"
    assert (status, read_bfile(path)) == (1, before)
    assert "warning" not in out
    assert "; fixed continued-term, encoding," in out


@pytest.mark.parametrize("content", ["1\t3\r\n3 5\r\n", "1\t3\n2 4.0\n", f"\n{SIX}\n\n"])
def test_fix_leaves_a_doubtful_or_sound_file_alone(content):
    path = write(content)
    check(path, fix=True)
    assert (path.read_bytes(), list(Path().iterdir())) == (content.encode(), [path])


def test_fix_on_an_entry():
    path = write(ENTRY.replace("\n", "\r\n").encode("utf-8-sig"), "A999999.seq")
    check(path, fix=True)
    assert path.read_bytes() == ENTRY.encode()


def test_fix_keeps_the_bytes_of_a_comment_in_an_unknown_encoding():
    comment = "# \u041f\u0440\u0438\u0432\u0435\u0442".encode("cp1251")
    path = write(comment + b"\r\n1 3\r\n")
    check(path, fix=True)
    assert path.read_bytes() == comment + b"\n1 3\n"


def test_a_file_shorter_than_the_data_beside_it():
    write(ENTRY, "A999999.seq")
    assert found(write("1 3\n", "b999999.txt")) == [(None, "warning", "short-b-file")]
