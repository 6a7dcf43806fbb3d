"""The lines of a b-file: pairs of numbers, comments, and what is wrong with the rest."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from oeisgen._findings import Finding
from oeisgen._formats.text import MAX_LINE, Lines, Text, decode_stray_bytes, peek, quoted

MINUS_SIGNS = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2212\ufe63\uff0d", "-"))
INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff\x1a"

STRICT_NUMBER = r"(?:-?[1-9][0-9]*+|0)"
_STRICT_LINE = rf"{STRICT_NUMBER} {STRICT_NUMBER}\n"
_SPACED_LINE = rf"(?!{_STRICT_LINE})[ \t]*+{STRICT_NUMBER}[ \t]++{STRICT_NUMBER}[ \t]*+\n"
_DATA_LINES = re.compile(rf"(?:{_STRICT_LINE})++|(?P<spaced>(?:{_SPACED_LINE})++)")
_SPACING = "a line must be the index, one space and the term"
_INTEGER = re.compile(r"[-+]?[0-9]++")
_CONTINUED = re.compile(r"[^#]*+(?<=[0-9]\\)")
_ROUNDED = re.compile(
    r"[-+]?(?=[.,]?[0-9])[0-9]*+([.,][0-9]*+)?( ?(e|\*10\^|\*\^)[-+]?[0-9]++)?", re.I
)
GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([ ,.'\u2019_\u00a0\u2009\u202f][0-9]{3})++")
GROUPED_AMOUNT = re.compile(rf"{GROUPED.pattern}(\.[0-9]*+)?")
_SYNTHESIZED = re.compile(r"#\s*A[0-9]+ \(b-file synthesized from sequence entry\)")
CONVERT_HINT = "; `oeisgen convert` makes a b-file from CSV, a column or a list"


class Pairs(NamedTuple):
    """Data lines in a row, from `line` on; the numbers are text in strict form."""

    line: int
    indices: list[str]
    terms: list[str]


class Comment(NamedTuple):
    """A comment from its # on; `raw` still has the bytes that are not UTF-8, as surrogates."""

    line: int
    raw: str

    @property
    def text(self) -> str:
        return decode_stray_bytes(self.raw).rstrip()

    @property
    def is_plain_ascii(self) -> bool:
        return self.text.isascii() and self.text.isprintable()

    @property
    def is_synthesized_mark(self) -> bool:
        return _SYNTHESIZED.match(self.text) is not None


Scanned = Pairs | Comment | Finding


ReadNumber = Callable[[str], str | None]


def scan_lines(source: Text, path: str, read: ReadNumber | None = None) -> Iterator[Scanned]:
    """`read` gives the strict spelling of a number, if more than integers are to be taken."""
    head, source = peek(source)
    if grouped := spaced_groups(
        match[0] for match in re.finditer(r"(?m)^[^\S\n]*+[^#\n].*+", head)
    ):
        message = (
            f"{quoted(grouped)} is ambiguous: every line may be one number with grouped digits; "
            "if a space separates index and term, use `oeisgen convert --separator space`"
        )
        line = 1 + head.count("\n", 0, head.index(grouped))
        yield Finding(path, line, "error", "grouped-digits", message)
        return
    parts: list[str] = []  # of a line continued by backslashes
    began = size = 0
    for item in source:
        pieces = [item] if isinstance(item, Finding) else _split(item, path, bool(parts))
        for piece in pieces:
            if isinstance(piece, Pairs | Finding):
                yield piece
                continue
            line, text = piece
            began, size = (began, size + len(text)) if parts else (line, len(text))
            parts.append(text.lstrip() if parts else text)
            if size > MAX_LINE:
                message = f"this term is longer than the limit of {MAX_LINE} characters"
                yield Finding(path, began, "error", "line-too-long", message)
                return
            if _is_continued(text):
                parts[-1] = parts[-1].rstrip()[:-1]
                continue
            if line > began:
                yield Finding(
                    path, began, "warning", "continued-term", "a term must be on one line"
                )
            yield from _loose_line(path, began, "".join(parts), read or strict_integer)
            parts = []
    if parts:
        yield Finding(path, began, "error", "bad-term", "the file ends inside a continued term")


def strict_integer(text: str) -> str | None:
    """The strict spelling of an integer, or None if the text is anything else."""
    text = text.translate(MINUS_SIGNS)
    if not _INTEGER.fullmatch(text):
        return None
    digits = text.lstrip("+-").lstrip("0")
    return ("-" if text[0] == "-" else "") + digits if digits else "0"


def term_fault(text: str) -> tuple[str, str]:
    """The code and message for text that stands where an integer should."""
    plain = text.translate(MINUS_SIGNS)
    if GROUPED.fullmatch(plain):
        return (
            "grouped-digits",
            f"{quoted(text)} is ambiguous; write one integer, with no separators",
        )
    if _ROUNDED.fullmatch(plain):
        return "rounded-term", (
            f"{quoted(text)} is not an exact integer, and digits may have been lost; "
            "print every digit, with no point or exponent"
        )
    return "bad-term", f"{quoted(text)} is not an integer"


def spaced_groups(lines: Iterable[str]) -> str | None:
    """A line such as "1 024", which is no strict pair, if all may be numbers grouped by spaces."""
    odd = None
    for text in filter(None, map(str.strip, lines)):
        if not (GROUPED_AMOUNT.fullmatch(text) and re.search(r"\s", text)):
            return None
        if odd is None and len(text.split()) == 2 and not re.fullmatch(_STRICT_LINE, f"{text}\n"):
            odd = text
    return odd


def _is_continued(text: str) -> bool:
    text = text.rstrip()
    return text.endswith("\\") and _CONTINUED.fullmatch(text) is not None


def _split(
    lines: Lines, path: str, plain_first: bool
) -> Iterator[Pairs | Finding | tuple[int, str]]:
    """Stretches of plain data lines in bulk, which is the fast path, and any other line singly."""
    line, text = lines
    start = 0
    while start < len(text):
        if not plain_first and (match := _DATA_LINES.match(text, start)):
            fields = match[0].split()
            count = len(fields) // 2
            if match["spaced"]:
                extent = f" (lines {line}..{line + count - 1})" if count > 1 else ""
                yield Finding(path, line, "warning", "whitespace", _SPACING + extent)
            yield Pairs(line, fields[::2], fields[1::2])
            line, start = line + count, match.end()
        else:
            end = text.index("\n", start)
            yield line, text[start:end]
            plain_first = _is_continued(text[start:end])
            line, start = line + 1, end + 1


def _loose_line(path: str, line: int, text: str, read: ReadNumber) -> Iterator[Scanned]:
    def warning(code: str, message: str) -> Finding:
        return Finding(path, line, "warning", code, message)

    # "12#34" and "7#" may be spoilt terms or primorials, so they hold no comment.
    glued = re.match(r"[^#]*+(?<=[0-9])#(?![^0-9])", text)
    data, hash_sign, remark = (text, "", "") if glued else text.partition("#")
    data = decode_stray_bytes(data)
    fields = [field for each in data.split(maxsplit=100) if (field := each.strip(INVISIBLE))]
    numbers = [number for field in fields if (number := read(field))]
    if len(fields) == len(numbers) == 2:
        if " ".join(fields) != (data.rstrip() if hash_sign else data):
            yield warning("whitespace", _SPACING)
        if numbers != fields:
            yield warning(
                "number-form", "write a number with no + or leading 0, and an ASCII minus"
            )
        if hash_sign:
            yield warning("inline-comment", "a comment needs a line of its own")
        yield Pairs(line, numbers[:1], numbers[1:])
    elif fields:
        yield Finding(path, line, "error", *_line_fault(fields, read))
    elif data:
        yield warning("whitespace", "a line must not begin with white space")
    if hash_sign:
        yield from _comment(path, Comment(line, f"#{remark}".rstrip()))


def _comment(path: str, comment: Comment) -> Iterator[Scanned]:
    if comment.is_synthesized_mark:
        message = "the server synthesized this file from DATA: it shows no more, and is no upload"
        yield Finding(path, comment.line, "warning", "synthesized", message)
    elif not comment.is_plain_ascii:
        message = "the OEIS wants printable ASCII, in comments too"
        yield Finding(path, comment.line, "warning", "comment-characters", message)
    yield comment


def _line_fault(fields: list[str], read: ReadNumber) -> tuple[str, str]:
    shown = quoted(" ".join(fields))
    if read(fields[0]) is None:
        return "bad-line", f"{shown} is not an index and a term{CONVERT_HINT}"
    if len(fields) == 1:
        return "missing-term", f"{shown} stands alone, without an index or a term{CONVERT_HINT}"
    code, message = term_fault(" ".join(fields[1:]))
    if code == "bad-term" and len(fields) > 2:
        return "bad-line", f"{shown} has more than an index and a term{CONVERT_HINT}"
    return code, message
