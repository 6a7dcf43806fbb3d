"""An entry's web page, copied from a browser and pasted as text."""

import re
from collections.abc import Iterator

from oeisgen._findings import Finding
from oeisgen._formats.entry import DATA_TAGS, ORDER, Entry, Field
from oeisgen._formats.entry_writer import wrap_data

_TAGS = {
    "Offset": "O",
    "Comments": "C",
    "References": "D",
    "Links": "H",
    "Formula": "F",
    "Example": "e",
    "Maple": "p",
    "Mathematica": "t",
    "Prog": "o",
    "Crossrefs": "Y",
    "Keyword": "K",
    "Author": "A",
    "Extensions": "E",
    "Status": "",
}
# Alone on its line in either case, or in capitals with the first of its content behind it.
_HEADING = re.compile(rf"\s*+(?:({'|'.join(_TAGS)})\s*+|({'|'.join(_TAGS).upper()})(?:\s++(.*))?)")
_TITLE = re.compile(r"\s*+(A[0-9]{6})(?:\s++(.*))?")
_DATA = re.compile(r"\s*+[-\u2212]?[0-9]++\s*+(,|$|\(list;)")
_SERVERS_OWN = ("Sequence in context:", "Adjacent sequences:")


def is_page(head: str) -> bool:
    return any(_heading(line) == "Offset" for line in head.split("\n", 200)[:200])


def scan_page(text: str, path: str) -> Iterator[Entry | Finding]:
    lines = [(n, line.rstrip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    while True:
        body = next((i for i, (_, line) in enumerate(lines) if _heading(line) == "Offset"), None)
        if body is None:
            return
        if (top := _top(lines[:body])) is None:
            message = "above Offset must stand the A-number, the name, and terms broken at commas"
            yield Finding(path, lines[body][0], "error", "bad-page", message)
            return
        name, fields = top
        lines = _take_sections(lines[body:], fields)
        fields.sort(key=lambda field: ORDER.index(field.tag))
        yield Entry(name, tuple(fields), "page")


def _heading(line: str) -> str | None:
    match = _HEADING.fullmatch(line)
    return (match[1] or match[2]).capitalize() if match else None


def _top(lines: list[tuple[int, str]]) -> tuple[str, list[Field]] | None:
    """The A-number, and the fields of what stands above the first heading."""
    lines = [(n, line) for n, line in lines if not line.lstrip().startswith("(list;")]
    end = len(lines)
    # Above the last line of terms, a line with no comma is the count of mentions.
    while (
        end and _DATA.match(lines[end - 1][1]) and (end == len(lines) or "," in lines[end - 1][1])
    ):
        end -= 1
        if not (end and lines[end - 1][1].endswith(",")):
            break
    titles = [(i, m) for i, (_, line) in enumerate(lines[:end]) if (m := _TITLE.fullmatch(line))]
    if end == len(lines) or not titles:
        return None
    # A name on a line of its own may itself begin with an A-number.
    at, title = next(((i, m) for i, m in titles[::-1] if not m[2]), titles[-1])
    words = [title[2] or "", *(line.strip() for _, line in lines[at + 1 : end])]
    words = [word for word in words if word and not re.fullmatch(r"\+?[0-9]{1,5}", word)]
    if not all(re.search(r"[^\W\d]", word) for word in words):  # terms, wrapped in an odd place
        return None
    name = " ".join(words)
    data = " ".join(line for _, line in lines[end:]).partition("(list;")[0]
    wrapped = wrap_data([term.strip() for term in data.split(",")])
    return title[1], [
        Field("I", "", lines[at][0]),
        *(Field(tag, text, lines[end][0]) for tag, text in zip(DATA_TAGS, wrapped, strict=False)),
        Field("N", re.sub(r"\t+[0-9]+$", "", name), lines[at][0]),
    ]


def _take_sections(lines: list[tuple[int, str]], fields: list[Field]) -> list[tuple[int, str]]:
    """Add the sections up to Status to `fields`, and return the lines that are left."""
    order, section = list(_TAGS), -1
    for i, (number, line) in enumerate(lines):
        match, heading = _HEADING.fullmatch(line), _heading(line)
        # Sections come in a fixed order, so a line "Example" among the programs is no heading.
        if match and heading and order.index(heading) > section:
            section, line = order.index(heading), match[3] or ""
        tag = _TAGS[order[section]]
        if not tag:
            return lines[i + 1 :]
        if line and not line.lstrip().startswith(_SERVERS_OWN):
            fields.append(Field(tag, line if tag in "Fepto" else line.strip(), number))
    return []
