"""The server's two dumps, packed or not: `stripped` has each entry's DATA, and `names` its name."""

import gzip
import re
from collections.abc import Callable, Iterator
from typing import BinaryIO, Literal, NamedTuple, cast

from oeisgen._errors import FormatError, PathError
from oeisgen._findings import without_findings
from oeisgen._formats.text import GZIP_DAMAGE, PACKED, decode_stray_bytes, quoted, read_lines

DumpKind = Literal["stripped", "names"]

DUMPS: tuple[DumpKind, ...] = ("stripped", "names")

_LINES = {
    "stripped": re.compile(r"A([0-9]{6})[ \t]++,(?:,|((?:-?[0-9]++,)*+))"),
    "names": re.compile(r"A([0-9]{6})(?:[ \t]++(.*+))?"),
}
_EXAMPLES = {"stripped": "A000040 ,2,3,5,7,", "names": "A000040 The prime numbers."}


class DumpLine(NamedTuple):
    """`text` is a name, or terms with commas between them. It may be empty."""

    kind: DumpKind
    number: int
    text: str


def read_dump(path: str, advance: Callable[[int], None] = lambda size: None) -> Iterator[DumpLine]:
    """Its first line of content tells its kind. `advance` learns how many bytes were read."""
    kind: DumpKind | None = None
    for place, line in _content(path, advance):
        is_first = kind is None
        if kind is None:
            kind = "stripped" if re.match(r"A[0-9]+\s+,", line) else "names"
        if (match := _LINES[kind].fullmatch(line)) is None:
            raise FormatError(path, place, _fault(line, kind, is_first))
        text = match[2] or ""
        yield DumpLine(
            kind, int(match[1]), text[:-1] if kind == "stripped" else decode_stray_bytes(text)
        )
    if kind is None:
        raise FormatError(path, None, "the file has no entry")


def _content(path: str, advance: Callable[[int], None]) -> Iterator[tuple[int, str]]:
    try:
        file = open(path, "rb")  # noqa: SIM115 - an error in the caller's loop is not this file's
    except OSError as error:
        raise PathError(f"cannot read {path}: {error.strerror}") from error
    with file:
        is_packed = file.peek(2).startswith(PACKED)
        source = cast(BinaryIO, gzip.GzipFile(fileobj=file)) if is_packed else file
        try:
            for first, text in without_findings(read_lines(source, path)):
                advance(file.tell() if file.seekable() else 0)
                for place, line in enumerate(map(str.strip, text.split("\n")), first):
                    if line and not line.startswith("#"):
                        yield place, line
        except GZIP_DAMAGE:
            reason = "the gzip file is cut short or damaged; download it again"
            raise FormatError(path, None, reason) from None


def _fault(line: str, kind: DumpKind, is_first: bool) -> str:
    if is_first and kind == "names":
        examples = " or ".join(map(repr, _EXAMPLES.values()))
        return f"this is no dump of the OEIS: {quoted(line)} is not a line like {examples}"
    if _LINES[kind].fullmatch(line + ",") or _LINES[kind].fullmatch(line + "0,"):
        return "the line does not end in a comma, so its last term may be cut short"
    return f"{quoted(line)} is not a line like {_EXAMPLES[kind]!r}"
