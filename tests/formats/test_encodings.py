"""Bytes to text: what is read, with which findings, and what is no text at all."""

import codecs
import io
from pathlib import Path

import pytest

from oeisgen._formats.text import Lines, head_of, read_lines

TEXT = "# Erd\u0151s \U0001d70b\n1 2\n"


def read(content):
    items = list(read_lines(io.BytesIO(content), "b.txt"))
    text = "".join(item.text for item in items if isinstance(item, Lines))
    return text, [(item.code, item.message) for item in items if not isinstance(item, Lines)]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_wide_encodings(encoding, mark):
    Path("b.txt").write_bytes(content := (mark + TEXT).encode(encoding))
    message = f"the file is {encoding[:6].upper()}, not plain ASCII"
    assert (read(content), head_of("b.txt")) == ((TEXT, [("encoding", message)]), TEXT)


def test_stray_bytes_survive_behind_a_utf_8_mark():
    text, findings = read(codecs.BOM_UTF8 + b"# \xe9\n")
    assert (text, [code for code, _ in findings]) == ("# \udce9\n", ["bom"])


@pytest.mark.parametrize(
    "content",
    [
        b"\0" * 64,
        b"\0\0\0\x18ftypmp42",
        b"\0\1\0\0Standard Jet DB",
        b"\0\0\1\0\1\0\x10\x10",
        b"1\x002 3\n",
        b"\x001 2\n2 3\n",
        b"1\0",
        codecs.BOM_UTF8 + b"{\\rtf1",
    ],
)
def test_what_is_no_text_is_not_taken_for_a_wide_encoding(content):
    text, findings = read(content)
    assert (text, [code for code, _ in findings]) == ("", ["not-text"])
