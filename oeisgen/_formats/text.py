"""Text files as people save them: any usual encoding and line ending, read in bounded chunks."""

import codecs
import gzip
import json
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import BinaryIO, NamedTuple, cast

from oeisgen._errors import PathError
from oeisgen._findings import Finding, without_findings

STANDARD_INPUT = "<stdin>"
LFS_POINTER = "version https://git-lfs."  # how one begins
MAX_LINE = 10**7  # characters
NUL_BYTES = "this line has NUL bytes, which a crash leaves in place of data; save the file again"
PACKED = b"\x1f\x8b"  # how gzip begins
_CHUNK = 2**17  # bytes
_ALWAYS_UNPACKED = 2 * 10**7  # bytes
_MOST_GROWTH = 100  # of a file that unpacks to more than that; digits grow about threefold
GZIP_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile)

_NOT_TEXT = (
    (PACKED, "a gzip file; unpack it first, or give it a name that ends in .gz"),
    (b"PK\x03\x04", "a zip archive, workbook or Word file; save it as plain text"),
    (b"\xd0\xcf\x11\xe0", "an Excel or Word file; save it as plain text"),
    (b"%PDF", "a PDF file; save its terms as plain text"),
    (b"{\\rtf", "a rich-text file; save it as plain text"),
)
_WEB_PAGE = re.compile(r"\s*<(!doctype|html|head|body|\?xml|!--)", re.IGNORECASE)
FENCE = re.compile(r" {0,8}(?:```|~~~(?!~))[\w +-]*+`*+\s*+$")  # around code in Markdown
STRAY_BYTE = re.compile("[\udc80-\udcff]")


class Lines(NamedTuple):
    """Whole lines from number `first` on, each ending in a line feed."""

    first: int
    text: str


Text = Iterator[Lines | Finding]
Line = tuple[int, str]  # its number, and its text without the line feed


@contextmanager
def open_text(path: str) -> Iterator[Text]:
    if path is STANDARD_INPUT:  # by identity: no file name is mistaken for it
        yield read_lines(sys.stdin.buffer, path)
        return
    try:
        file = _open(path)  # an error in the caller's block is not this file's
    except OSError as error:
        raise PathError(f"cannot read {path}: {error.strerror}") from error
    with file:
        fault = _fault_of_packing(file, path) if isinstance(file, gzip.GzipFile) else None
        yield iter([fault]) if fault else read_lines(file, path)


def is_packed(path: str | os.PathLike[str]) -> bool:
    """A browser may unpack a download and keep its name."""
    if not (os.fspath(path).lower().endswith(".gz") and os.path.isfile(path)):
        return False
    with suppress(OSError), open(path, "rb") as file:
        return file.read(len(PACKED)) == PACKED
    return False


def unpacked_name(path: str) -> str:
    return re.sub(r"(?i)\.gz$", "", os.path.basename(path))


def unpacked_size(path: str) -> int:
    with _open(path) as file:
        return file.seek(0, os.SEEK_END)


def peek(text: Text) -> tuple[str, Text]:
    """The beginning of a text, by which to tell its kind, and the whole text again."""
    seen: list[Lines | Finding] = []
    head = ""
    for item in text:
        seen.append(item)
        head += item.text if isinstance(item, Lines) else ""
        if len(head) >= _CHUNK // 2:
            break
    return decode_stray_bytes(head), chain(seen, text)


def head_of(path: str | os.PathLike[str]) -> str:
    """The beginning of a file, whatever it is; nothing if it cannot be read."""
    try:
        with _open(path) as file:
            head = file.read(_CHUNK // 2)
    except (OSError, *GZIP_DAMAGE):
        return ""
    return re.sub("\r\n?", "\n", head.decode(json.detect_encoding(head), "replace"))


def numbered_lines(text: Text) -> Iterator[Line | Finding]:
    for item in text:
        if isinstance(item, Finding):
            yield item
        else:
            # Not splitlines(): an entry may hold U+2028 inside a line.
            yield from enumerate(map(decode_stray_bytes, item.text.split("\n")[:-1]), item.first)


def gathered(text: Iterable[Lines | Finding]) -> Text:
    """Lines that follow one another are put together again, to be read in bulk."""
    parts: list[str] = []
    first = following = size = 0
    for item in text:
        if parts and (isinstance(item, Finding) or item.first != following or size > _CHUNK // 2):
            yield Lines(first, "".join(parts))
            parts, size = [], 0
        if isinstance(item, Finding):
            yield item
            continue
        first = first if parts else item.first
        following, size = item.first + item.text.count("\n"), size + len(item.text)
        parts.append(item.text)
    if parts:
        yield Lines(first, "".join(parts))


def whole_text(path: str) -> str:
    with open_text(path) as source:
        return "\n".join(text for _, text in without_findings(numbered_lines(source)))


def read_lines(file: BinaryIO, path: str) -> Text:
    """The text with its line endings made LF, and its habits as warnings. An error ends it."""
    chunks = _chunks(file, path)
    head = next(chunks, b"")
    encoding = json.detect_encoding(head)
    if refusal := _refusal(head, encoding):
        yield Finding(path, 1, "error", *refusal)
        return
    is_utf8 = encoding.startswith("utf-8")
    if not is_utf8:
        name = encoding[:6].upper()
        yield Finding(path, 1, "warning", "encoding", f"the file is {name}, not plain ASCII")
    elif encoding == "utf-8-sig":
        yield Finding(path, 1, "warning", "bom", "the OEIS forbids the byte-order mark")
    errors = "surrogateescape" if is_utf8 else "replace"
    texts = codecs.iterdecode(chain([head], chunks), encoding, errors)
    yield from _whole_lines(texts, path)


def decode_stray_bytes(text: str) -> str:
    """Read each byte that is not UTF-8 as Windows-1252, or failing that as Latin-1."""

    def decode(match: re.Match[str]) -> str:
        byte = match[0].encode("utf-8", "surrogateescape")
        return byte.decode("cp1252", "ignore") or byte.decode("latin-1")

    return STRAY_BYTE.sub(decode, text)


def quoted(text: str) -> str:
    """A user's text for a message: short, and with no control character left live."""
    return repr(text if len(text) <= 40 else f"{text[:24]}...{text[-12:]}")


def _open(path: str | os.PathLike[str]) -> BinaryIO:
    return cast(BinaryIO, gzip.open(path)) if is_packed(path) else open(path, "rb")


def _fault_of_packing(file: BinaryIO, path: str) -> Finding | None:
    """A quick pass ahead of the real one, since gzip tells of damage only at the end."""
    limit = max(_ALWAYS_UNPACKED, _MOST_GROWTH * os.path.getsize(path))
    try:
        for item in read_lines(file, path):
            if isinstance(item, Finding) and item.severity == "error":
                return item
            if file.tell() > limit:
                message = (
                    f"this unpacks to more than the limit of {_ALWAYS_UNPACKED // 10**6} MB and "
                    f"{_MOST_GROWTH} times its size; unpack it yourself"
                )
                return Finding(path, None, "error", "bad-gzip", message)
    except GZIP_DAMAGE:
        message = "the gzip file is cut short or damaged; download or pack it again"
        return Finding(path, None, "error", "bad-gzip", message)
    file.seek(0)
    return None


def _chunks(file: BinaryIO, path: str) -> Iterator[bytes]:
    try:
        while chunk := file.read(_CHUNK):
            yield chunk
    except gzip.BadGzipFile:  # an OSError, but a fault of the content
        raise
    except OSError as error:
        raise PathError(f"cannot read {path}: {error.strerror}") from error


def _refusal(head: bytes, encoding: str) -> tuple[str, str] | None:
    """The code and message for a file that is something else altogether."""
    for magic, description in _NOT_TEXT:
        if head.removeprefix(codecs.BOM_UTF8).startswith(magic):
            return "not-text", f"this is {description}"
    start = head[:1024].decode(encoding, "replace")
    if start.startswith(LFS_POINTER):
        return "lfs-pointer", (
            "this is a Git LFS pointer, not the content; "
            "get that with `git lfs fetch -X= -I=PATH`, then `git lfs checkout PATH`"
        )
    if _WEB_PAGE.match(start):
        return "web-page", "this is a web page, perhaps an error page saved by a download"
    # With no mark, one early NUL byte suggests UTF-16 or UTF-32; most binary files have one too.
    is_wrong_guess = encoding.endswith(("-le", "-be")) and not re.match("[\x01-\xff]{2}", start)
    if is_wrong_guess or "\0" in start.partition("\n")[0]:
        return "not-text", "this is a binary file, not text"
    return None


def _whole_lines(texts: Iterator[str], path: str) -> Text:
    line, unfinished, after_return, warned = 1, "", False, False
    for raw in texts:
        text = raw.removeprefix("\n") if after_return else raw  # a CRLF split between chunks
        after_return = raw.endswith("\r")
        if "\r" in text:
            if not warned:
                at, warned = line + text.count("\n", 0, text.index("\r")), True
                yield Finding(path, at, "warning", "line-ending", "lines must end in LF, not CR")
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if len(unfinished) + len(text.partition("\n")[0]) > MAX_LINE:
            message = f"this line is longer than the limit of {MAX_LINE} characters"
            yield Finding(path, line, "error", "line-too-long", message)
            return
        end = text.rfind("\n") + 1
        if end:
            yield Lines(line, unfinished + text[:end])
            line, unfinished = line + text.count("\n"), ""
        unfinished += text[end:]
    if unfinished:
        yield Lines(line, unfinished + "\n")
        message = "the last line has no line feed, so the server may drop it"
        yield Finding(path, line, "warning", "final-newline", message)
