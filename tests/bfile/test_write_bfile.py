import errno
import os
import shutil
from pathlib import Path

import pytest

from oeisgen import (
    Array,
    MismatchError,
    Sequence,
    Triangle,
    UsageError,
    get,
    read_bfile,
    register,
    write_bfile,
)

SIX = "1 3\n2 4\n3 5\n4 6\n5 6\n6 7\n"
TARGET = Path("b390860.txt")


def define(base=Sequence, name="Draft", **members):
    return register(type(name, (base,), {"offset": 1, **members}))


def folder():
    return {path.name: path.is_dir() or path.read_bytes() for path in Path().iterdir()}


def test_the_main_job(cli):
    status, out, err = cli("b-file A390860 --n 1000")
    assert (status, out) == (0, "")
    assert list(folder()) == [TARGET.name]
    assert TARGET.read_bytes().startswith(SIX.encode())
    assert TARGET.read_bytes().endswith(b"\n1000 856\n")
    assert err.splitlines() == [
        "Wrote b390860.txt: A390860, n = 1..1000 (1000 terms).",
        "67 terms agreed with OEIS A390860.",
        'Link line: <a href="/A390860/b390860.txt">Table of n, a(n) for n = 1..1000</a>',
    ]


@pytest.mark.parametrize(
    ("arguments", "first", "last", "link"),
    [
        ("A366451 --n 10", 2, 10, "for n = 2..10<"),
        ("A366451 --count 10", 2, 11, "for n = 2..11<"),
        ("A366451 --n 1e3", 2, 1000, "for n = 2..1000<"),
        ("A366451", 2, 10_000, "for n = 2..10000<"),
        ("A365443 --rows 0", 0, 0, "Rows n = 0..0, flattened"),
        ("A365443 --rows 3", 0, 15, "Rows n = 0..3, flattened"),
        ("A365443 --n 14", 0, 14, "for n = 0..14<"),
        ("A365443", 0, 10_200, "Rows n = 0..100, flattened"),
        ("DicewarsWins", 1, 10_011, "Antidiagonals n = 1..141, flattened"),
    ],
)
def test_ranges(cli, arguments, first, last, link):
    status, _, err = cli(f"b-file {arguments} -o b.txt")
    b = read_bfile("b.txt")
    assert (status, b.offset, b.last) == (0, first, last)
    assert link in err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("A390860 --count 0", "the range is empty"),
        ("A357913 --n 3", "below the offset: A357913 starts at n = 4"),
        ("A371949 --rows 0", "starts at antidiagonal 1"),
        ("A390860 --n 5 --count 5", "given twice"),
        ("A390860 --n 5 --n 6", "given twice"),
        ("A390860 --rows 5", "not a triangle or array"),
        ("A390860 --n 1.5", "not an integer"),
        ("A390860 --n 9^9999999999", "too large"),
        ("A357913 --n 10^12", "the limit is n = 100000000000"),
        ("A366451 --n 10^5000", "the limit is 10000000000"),
        ("A371949 --rows 10^6", "the limit is antidiagonal 5000"),
        ("A390806", "`oeisgen fetch A390806` downloads that entry"),
        ("A390860 -o absent/b.txt", "there is no folder"),
        ("A390860 -o absent/", "there is no folder"),
        ("A390860 -o ''", "path is empty"),
        ("A390860 --comment 'a\x1b[0m'", "control characters"),
    ],
)
def test_a_wrong_call_is_one_line_and_writes_nothing(cli, arguments, words):
    status, out, err = cli(f"b-file {arguments}")
    assert (status, out, err.count("\n"), folder()) == (2, "", 1, {})
    assert words in err


def test_a_file_that_cannot_fit_is_refused_before_computing(cli, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=10**8)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    for arguments in ("A366451 --n 10^8", "A371949 --rows 1000 --max-digits 0"):
        status, _, err = cli(f"b-file {arguments}")
        assert (status, folder()) == (2, {})
        assert "the limit is the 100 MB free" in err


def test_destinations(cli):
    Path("out").mkdir()
    assert cli("b-file A390860 --n 6 -o -").out == SIX
    assert write_bfile("A390860", Path("out"), n=6).path == os.path.join("out", "b390860.txt")
    assert write_bfile(get("dicewarswins"), n=1).path == "b_DicewarsWins.txt"
    assert Path("out/b390860.txt").read_text() == SIX


def test_the_digit_limit(cli):
    define(term=lambda self, n: -(10**n - 1))
    status, _, err = cli("b-file Draft -o default.txt")
    assert (status, read_bfile("default.txt").last) == (0, 1000)
    assert "a(1001) has more than 1000 digits" in err
    assert cli("b-file Draft --n 1001 -o short.txt").status == 1
    assert Path("short.txt").read_bytes() == Path("default.txt").read_bytes()
    assert cli("b-file Draft --n 1001 --max-digits 0").status == 0
    with pytest.warns(UserWarning, match="range was not reached"):
        assert not write_bfile("Draft", "api.txt", n=9, max_digits=5).complete


@pytest.mark.parametrize(
    ("arguments", "status", "last"), [("", 0, 8), ("--rows 5", 1, 8), ("--n 30", 1, 13)]
)
def test_the_digit_limit_in_a_table(cli, arguments, status, last):
    assert cli(f"b-file A365443 --max-digits 2 {arguments}").status == status
    assert read_bfile("b365443.txt").last == last


def test_a_first_term_over_the_limit_writes_no_file(cli):
    status, _, err = cli("b-file A371949 --max-digits 3")
    assert (status, folder()) == (1, {})
    assert "a(1) has more than 3 digits; --max-digits 0 lifts the limit" in err


def test_a_sequence_that_ends(cli):
    define(generate=lambda self: [7, 8])
    status, _, err = cli("b-file Draft")
    assert (status, read_bfile("b_Draft.txt").terms) == (0, [7, 8])
    assert "(complete sequence)" in err
    assert cli("b-file Draft --n 3").status == 1


def test_irregular_rows_that_may_be_empty():
    rows = define(Triangle, row=lambda self, n: [n] * (n % 3))
    assert read_bfile(write_bfile(rows, rows=3).path).terms == [1, 2, 2]
    assert read_bfile(write_bfile(rows, rows=4).path).terms == [1, 2, 2, 4]


def test_no_term_past_the_range_is_computed():
    define(term=lambda self, n: 1 // (n <= 5))
    define(Array, "Grid", cell=lambda self, n, k: 1 // (n + k <= 4))
    assert (write_bfile("Draft", n=5).last, write_bfile("Grid", rows=3).last) == (5, 6)


@pytest.mark.parametrize("members", [{"term": lambda s, n: n + 2}, {"generate": lambda s: [3, 4]}])
def test_not_even_force_overrides_the_published_terms(cli, members):
    define(name="A390860", **members)
    TARGET.write_text("old")
    status, _, err = cli("b-file A390860 --n 9 --force")
    assert (status, folder()) == (1, {TARGET.name: b"old"})
    assert "but OEIS A390860" in err


def test_a_wrong_offset_is_a_mismatch():
    with pytest.raises(MismatchError, match="the offset is 0, but OEIS A390860 has 1"):
        write_bfile(define(name="A390860", offset=0, term=lambda self, n: n + 3), n=2)


@pytest.mark.parametrize(
    ("old", "status", "words"),
    [
        (SIX.replace("5 6", "5 7"), 1, "b390860.txt:5: a(5) is 7 there, but is computed as 6"),
        ("3 5\n2 9\n1 3\n", 1, "b390860.txt:2: a(2) is 9 there"),
        ("0 3\n1 4\n", 1, "starts at n = 0"),
        ("my notes\n", 1, "b390860.txt:1: 'my notes' is not an index"),
        (SIX + "7 8\n", 2, "goes to n = 7, and this run would shorten it to n = 6"),
    ],
)
def test_the_old_file_stays_unless_forced(cli, old, status, words):
    TARGET.write_text(old)
    before = folder()
    outcome = cli("b-file A390860 --n 6")
    assert (outcome.status, folder()) == (status, before)
    assert words in outcome.err
    assert "--force" in outcome.err
    assert cli("b-file A390860 --n 6 --force").status == 0
    assert TARGET.read_text() == SIX


def test_the_digit_limit_cannot_shorten_a_file():
    write_bfile("A365443", rows=5)
    before = folder()
    with pytest.raises(UsageError, match=r"shorten it to n = 8 \(a\(14\) has more than 2 digits"):
        write_bfile("A365443", max_digits=2)
    assert folder() == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", SIX),
        ("# mine\n", "# mine\n" + SIX),
        ("3 5\n4 6\n", SIX),
        ("# A390860 (b-file synthesized from sequence entry)\n1 3\n", SIX),
        ("3 5\n# down\n2 4\n1 3\n", "# down\n" + SIX),
        ("#a\r\n1\t3 # b\r\n2 4\r\n# c", "#a\n1 3\n# b\n2 4\n# c\n3 5\n4 6\n5 6\n6 7\n"),
        (SIX + "# end\n", SIX + "# end\n"),
    ],
)
def test_extending_keeps_the_comments(old, new):
    TARGET.write_bytes(old.encode())
    write_bfile("A390860", n=6)
    assert TARGET.read_bytes() == new.encode()


def test_extending_a_long_file_compares_every_term():
    write_bfile("A357913", "b.txt", n=60_000)
    assert write_bfile("A357913", "b.txt", n=70_000).agreed["the old file"] == 59_997
    Path("b.txt").write_bytes(Path("b.txt").read_bytes().replace(b"\n54321 ", b"\n54321 1"))
    with pytest.raises(MismatchError, match=r"b.txt:54318: a\(54321\)"):
        write_bfile("A357913", "b.txt", n=70_000)


def test_a_comment_that_is_not_ascii_becomes_utf8_with_a_warning(cli):
    TARGET.write_bytes("# Erdös\n1 3\n".encode("cp1252"))
    assert "not printable ASCII" in cli("b-file A390860 --n 6").err
    assert TARGET.read_bytes() == f"# Erdös\n{SIX}".encode()


def test_a_comment_stays_a_comment_and_a_rerun_gives_the_same_bytes(cli):
    for _ in range(2):
        cli("b-file A390860 --n 6 --comment", "one\n0 9\r0 8\u20280 7", "--comment", "# two")
        assert TARGET.read_text() == "# one\n# 0 9\n# 0 8\n# 0 7\n# two\n" + SIX


@pytest.mark.parametrize("call", ["write", "fsync", "replace"])
def test_a_failing_disk_leaves_the_old_file_whole(cli, monkeypatch, call):
    def fail(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    TARGET.write_bytes(SIX.encode())
    with monkeypatch.context() as patch:
        patch.setattr(os, call, fail)
        outcome = cli("b-file A390860 --n 100")
    assert outcome.status == 2
    assert outcome.err.startswith("oeisgen: error: cannot write b390860.txt: No space left on")
    assert TARGET.read_text() == SIX
    assert cli("b-file A390860 --n 100").status == 0
    assert list(folder()) == [TARGET.name]


def test_a_read_only_file_is_not_replaced(cli, monkeypatch):
    TARGET.write_bytes(SIX.encode())
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # chmod would not stop root
    assert cli("b-file A390860 --n 9 --force").status == 2
    assert folder() == {TARGET.name: SIX.encode()}


def test_a_file_saved_by_someone_else_meanwhile_is_kept(cli):
    define(term=lambda self, n: Path("b_Draft.txt").write_bytes(b"theirs"))
    status, _, err = cli("b-file Draft --n 1")
    assert (status, folder()["b_Draft.txt"]) == (2, b"theirs")
    assert "another program changed it" in err


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and modes")
def test_a_link_stays_a_link_and_the_mode_is_kept():
    real = Path("real.txt")
    real.write_text("1 3\n")
    real.chmod(0o640)
    TARGET.symlink_to(real)
    write_bfile("A390860", n=6)
    assert (TARGET.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        SIX,
        0o640,
    )


def test_a_file_that_ends_before_the_published_terms_draws_a_warning():
    assert "OEIS A000108 has more terms" in str(write_bfile("A000108", "a.txt", max_digits=3))
    assert "Warning" not in str(write_bfile("A000108", "b.txt", max_digits=30))
    assert "Warning" not in str(write_bfile("A000108", "c.txt", n=3))


def test_a_time_may_have_a_unit():
    assert write_bfile("A390860", n=6, time_limit="8h").complete
    with pytest.raises(UsageError, match="such as 90"):
        write_bfile("A390860", n=6, time_limit="soon")
