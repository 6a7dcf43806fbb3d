"""The internal format, bare or inside a server's text reply."""

import re
from collections import Counter
from collections.abc import Iterator

from oeisgen._findings import Finding
from oeisgen._formats.entry import ORDER, Entry, Field
from oeisgen._formats.names import is_a_number, sequence_of_file
from oeisgen._formats.text import Text, numbered_lines, quoted

MAX_ENTRY = 10**7  # characters
TOO_LARGE = f"this entry is larger than the limit of {MAX_ENTRY} characters"
TOO_MANY = "the server found too many results to list them; narrow the search"

_NO_BREAK_SPACE = "\u00a0"
_FIELD = re.compile(r"%([A-Za-z])(?: (.*))?")
_WRAPPER = re.compile(r"#|Search: |Showing [0-9]|No results\.|\s*$")


def scan_internal(source: Text, path: str) -> Iterator[Entry | Finding]:
    """Each entry, after the findings about its lines."""
    fields: list[Field] = []  # their texts still begin with the A-number
    size, after_blank = 0, False
    for item in numbered_lines(source):
        if isinstance(item, Finding):
            yield item
            continue
        line, text = item
        if text.startswith("%") and _NO_BREAK_SPACE in text[:11]:
            text = text.replace(_NO_BREAK_SPACE, " ")
            yield Finding(path, line, "warning", "whitespace", "this line has no-break spaces")
        match = _FIELD.fullmatch(text)
        if match:
            field = Field(match[1], match[2] or "", line)
            if fields and _begins_another(fields[0], field, after_blank):
                yield from _assemble(fields, path)
                fields, size = [], 0
            fields.append(field)
        elif text.startswith("Too many results"):
            yield Finding(path, line, "error", "no-entry", TOO_MANY)
        elif not _WRAPPER.match(text):
            message = f"{quoted(text)} does not begin with %, a letter and the A-number"
            yield Finding(path, line, "error", "bad-line", message)
        size, after_blank = size + len(text) + 1, not text.strip()
        if size > MAX_ENTRY:
            yield Finding(path, line, "error", "entry-too-large", TOO_LARGE)
            return
    yield from _assemble(fields, path)


def _label(field: Field) -> str:
    return field.text.partition(" ")[0]


def _begins_another(first: Field, field: Field, after_blank: bool) -> bool:
    if field.tag == "I":
        return first.tag == "I" or _label(field) != _label(first)
    return after_blank and is_a_number(_label(field)) and _label(field) != _label(first)


def _assemble(fields: list[Field], path: str) -> Iterator[Entry | Finding]:
    if not fields:
        return
    for field in fields:
        if field.tag not in ORDER:
            yield Finding(path, field.line, "error", "unknown-field", f"there is no %{field.tag}")
    has_bare_data = any(
        each.tag == "S" and re.match(r"-?[0-9]+,", each.text) for each in fields[:2]
    )
    if has_bare_data and not is_a_number(_label(fields[0])):
        yield from _without_labels(fields, path)
        return
    name = Counter(map(_label, fields)).most_common(1)[0][0]
    if not is_a_number(name) and (not name.isidentifier() or re.fullmatch(r"[Aa][0-9]+", name)):
        message = f"{quoted(name)} is not an A-number, which is A and six digits"
        yield Finding(path, fields[0].line, "error", "a-number", message)
    stripped = []
    for field in fields:
        label, space, text = field.text.partition(" ")
        if label != name:
            message = (
                f"this line has {quoted(label)} where the rest of the entry has {quoted(name)}"
            )
            yield Finding(path, field.line, "error", "a-number", message)
        stripped.append(Field(field.tag, text, field.line, spaced=bool(space)))
    yield Entry(name, tuple(stripped))


def _without_labels(fields: list[Field], path: str) -> Iterator[Entry | Finding]:
    """The server's /internal page leaves the A-number out of its lines."""
    if name := sequence_of_file(path):
        yield Entry(name, tuple(fields))
    else:
        message = "the lines have no A-number; put it in the file's name, as in A000045.seq"
        yield Finding(path, fields[0].line, "error", "a-number", message)
