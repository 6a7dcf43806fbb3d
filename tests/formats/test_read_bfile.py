import hashlib
import pickle
from pathlib import Path

import gmpy2
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from oeisgen import FormatError, PathError, Sequence, read_bfile, write_bfile
from oeisgen._formats import text

STRICT = "-1 30\n0 -4\n1 0\n2 123456\n"


def read(content):
    Path("b.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_bfile("b.txt")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.integers(-(10**20), 10**20),
    st.lists(st.integers() | st.integers(-9, 9).map(lambda k: k**5001), min_size=1, max_size=30),
    st.text(st.characters(categories=["L", "N", "P"], exclude_characters="#"), min_size=1),
)
def test_what_is_written_is_read_back(offset, terms, comment):
    a = type("Draft", (Sequence,), {"offset": offset, "generate": lambda self: terms})
    write_bfile(a, "b.txt", count=len(terms), max_digits=0, comment=comment, force=True)
    b = read_bfile("b.txt")
    assert (b.offset, b.terms, b.comments) == (offset, terms, [comment])


@pytest.mark.parametrize("chunk", [2**17, 7, 5, 4])
@pytest.mark.parametrize(
    "content",
    [
        STRICT,
        STRICT.rstrip(),
        f"\n{STRICT}\n \n",
        STRICT.replace("\n", "\r\n"),
        STRICT.replace("\n", "\r"),
        STRICT.replace(" ", "\t"),
        STRICT.replace(" ", "\u00a0"),
        STRICT.replace(" ", "\u00a0").encode("cp1252"),
        STRICT.replace("\n", " \u200b\n   "),
        STRICT.replace("-", "\u2212"),
        STRICT.replace("1 0", "1 -0").replace(" 30", " +030"),
        STRICT.replace("123456", "12\\\n  34\\\n56"),
        STRICT.replace("-4", "-4 # a remark \\"),
        "".join(reversed(STRICT.splitlines(keepends=True))),
        *(
            STRICT.encode(name)
            for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
        ),
    ],
)
def test_what_people_save(content, chunk, monkeypatch):
    monkeypatch.setattr(text, "_CHUNK", chunk)
    assert list(read(content).items()) == [(-1, 30), (0, -4), (1, 0), (2, 123456)]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_comments_in_any_encoding(encoding):
    b = read("# Erdös\n1 2\n  #more\n2 3 # last\n".encode(encoding))
    assert (b.terms, b.comments) == ([2, 3], ["Erdös", "more", "last"])


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        ("1 1\n2 1\n4 1\n", 3, "n = 3 is missing"),
        ("1 1\n# c\n\n9 1\n", 4, "n = 2..8 are missing"),
        ("1 1\n1 1\n", 2, "n = 1 is repeated"),
        ("1 1\n0 1\n3 1\n", 2, "out of order"),
        ("9 1\n8 1\n6 1\n", 3, "n = 7 is missing"),
        ("1 1\n2 2.7e+11\n", 2, "digits may have been lost"),
        ("1 1\n2 7.0\n", 2, "not an exact integer"),
        ("1 1\n2 1 000 000\n", 2, "ambiguous"),
        ("1 1\n2 1,000\n", 2, "ambiguous"),
        ("1 1\n2 1_0\n", 2, "not an integer"),
        ("1 1\n2 \u0663\n", 2, "not an integer"),
        ("1 1\n2 __import__('os')\n", 2, "not an integer"),
        ("1 1\n2\n", 2, "stands alone"),
        ("1 1\n2 3 4\n", 2, "more than an index and a term"),
        ("1 1\n2 3\\\n", 2, "ends inside a continued term"),
        ("n,a(n)\n1,3\n", 1, "not an index and a term"),
        ("# only a comment\n", None, "no terms"),
        ("version https://git-lfs.github.com/spec/v1\n", 1, "git lfs fetch"),
        ("<!DOCTYPE html>\n", 1, "web page"),
        (b"\x1f\x8b\x08\x00", 1, "gzip"),
    ],
)
def test_a_fault_is_named_with_its_line(content, line, words):
    with pytest.raises(FormatError, match=words) as caught:
        read(content)
    assert (caught.value.path, caught.value.line) == ("b.txt", line)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_an_endless_line_is_refused():
    with pytest.raises(FormatError, match=f"b.txt:2: .* limit of {text.MAX_LINE}"):
        read("1 1\n2 " + "9" * text.MAX_LINE)


@pytest.mark.parametrize("path", ["absent.txt", "."])
def test_an_unreadable_path(path):
    with pytest.raises(PathError, match=f"cannot read {path}"):
        read_bfile(path)


def test_real_files(shared, read_table):
    rows = read_table("corpus/expected.tsv")
    assert len(rows) > 100
    for name, verdict, first, count, detail in rows:
        if verdict == "ok":
            b = read_bfile(shared / "corpus" / name)
            strict = "".join(f"{n} {gmpy2.mpz(term)}\n" for n, term in b.items())
            digest = hashlib.sha256(strict.encode()).hexdigest()
            assert (name, b.offset, len(b.terms), digest) == (name, int(first), int(count), detail)
        else:
            with pytest.raises(FormatError) as caught:
                read_bfile(shared / "corpus" / name)
            assert (name, f"first fault on line {caught.value.line}") == (name, detail)
