"""Undoing what a terminal's width and colours did to a program's output."""

import re
from collections.abc import Iterator

from oeisgen._errors import FormatError
from oeisgen._findings import Finding, raise_if_error
from oeisgen._formats.text import MAX_LINE, Lines, Text, decode_stray_bytes, gathered, peek

_COLOUR = re.compile(r"\x1b\[[0-9;]*+m")  # Debian's PARI/GP colours its output even in a pipe
_CONTINUED = re.compile(r"[^#]*+(?<=[-0-9]\\)")

# A program moves a term to the next line only if it is long.
_LONG_TERM = r" *+-?[0-9]{50,}+"
_INDEX = r" *+-?[0-9]{1,18}+"
_MARKED_INDEX = rf" *+(?:[A-Za-z]\w*+[(\[])?{_INDEX}[)\]]? *+[=:]"
_OPENING = re.compile(
    rf"(?P<index>{_INDEX})(?:(?P<term>[ \t,;]++-?[0-9]++ *+\n|[,;]? ++\n{_LONG_TERM}\n)"
    rf"|[,;]?\n{_LONG_TERM}\n++(?P<next>{_INDEX})[\s,;])"
)


def unwrapped(source: Text, path: str) -> Text:
    """A line that was put together again has the number of its first part. Errors are raised."""
    head, source = peek(gathered(_joined_at_backslashes(source, path)))
    index = f"(?:{_MARKED_INDEX}|{_INDEX}[,;]?)" if _has_indices(head) else _MARKED_INDEX
    return gathered(_joined_to_indices(source, index))


def _joined_at_backslashes(source: Text, path: str) -> Text:
    parts: list[str] = []
    began = size = 0
    for item in source:
        if isinstance(item, Finding):
            raise_if_error(item)
            yield item
            continue
        chunk = _COLOUR.sub("", item.text)
        chunk = chunk if chunk.isascii() else decode_stray_bytes(chunk)
        if not parts and "\\" not in chunk:
            yield Lines(item.first, chunk)
            continue
        for line, text in enumerate(chunk.split("\n")[:-1], item.first):
            if not parts:
                began, size = line, 0
            elif not (text := text.lstrip(" \t>")):  # Mathematica skips a line, and marks the next
                continue
            if (size := size + len(text)) > MAX_LINE:
                reason = f"this term is longer than the limit of {MAX_LINE} characters"
                raise FormatError(path, began, reason)
            if _CONTINUED.fullmatch(text.rstrip()):
                parts.append(text.rstrip()[:-1])
            else:
                yield Lines(began, "".join([*parts, text, "\n"]))
                parts = []
    if parts:
        raise FormatError(path, began, "the file ends inside a continued term")


def _has_indices(head: str) -> bool:
    """Otherwise a short number above a long one is just another term."""
    start = re.search(r"(?m)^ *+-?[0-9]", head)
    if not (start and (match := _OPENING.match(head, start.start()))):
        return False
    return bool(match["term"]) or int(match["next"]) == int(match["index"]) + 1


def _joined_to_indices(source: Text, index: str) -> Text:
    broken = re.compile(rf"(?m)^({index}) *+\n({_LONG_TERM} *+\n)")
    held: Lines | None = None  # an index at the end of a chunk
    for item in source:
        if held and isinstance(item, Lines):
            item = Lines(held.first, held.text + item.text)
        elif held:
            yield held
        held = None
        if isinstance(item, Finding):
            yield item
            continue
        first, text = item
        start = text.rfind("\n", 0, -1) + 1
        if re.fullmatch(rf"{index} *+\n", text[start:]):
            held, text = Lines(first + text.count("\n") - 1, text[start:]), text[:start]
        if re.search(rf"\n{_LONG_TERM}", text):
            yield from _joined(first, text, broken)
        elif text:
            yield Lines(first, text)
    if held:
        yield held


def _joined(line: int, text: str, broken: re.Pattern[str]) -> Iterator[Lines]:
    start = 0
    for match in broken.finditer(text):
        yield Lines(line, f"{text[start : match.start()]}{match[1]} {match[2]}")
        line, start = line + text.count("\n", start, match.end()), match.end()
    if start < len(text):
        yield Lines(line, text[start:])
