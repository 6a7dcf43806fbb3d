"""A draft in the fields of the submission form, as plain text or in Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from oeisgen._findings import Finding
from oeisgen._formats.bfile_lines import GROUPED
from oeisgen._formats.entry import DATA_TAGS, ORDER, Entry, Field
from oeisgen._formats.entry_writer import wrap_data
from oeisgen._formats.lists import counts_up
from oeisgen._formats.names import sequence_of_file
from oeisgen._formats.text import FENCE, Line, quoted

_NAMELESS = "Draft"
_TAGS = {
    "name": "N",
    "data": "S",
    "term": "S",
    "offset": "O",
    "comment": "C",
    "reference": "D",
    "link": "H",
    "formula": "F",
    "example": "e",
    "maple": "p",
    "mathematica": "t",
    "prog": "o",
    "program": "o",
    "crossref": "Y",
    "cross-reference": "Y",
    "keyword": "K",
    "author": "A",
    "extension": "E",
    "status": "",
}
_CODE_TAGS = "Fepto"  # in which indentation counts
_LABEL = re.compile(
    r" {0,8}(?P<heading>#++ )?(?:[-*] )?(?P<bold>\*\*|__)?"
    rf"(?P<word>{'|'.join(sorted(_TAGS, key=len, reverse=True))})s?"
    r"(?P<colon>:?(?:\*\*|__)?:?)(?:\s++|(?<=[:*])|$)(?P<text>.*+)",
    re.IGNORECASE,
)
_OTHER_HEADING = re.compile(r"#{2,}+ \w.*+|\*\*[^*]++\*\*.*+|-{3,}+\s*+")


@dataclass
class _Section:
    tag: str  # empty for text that belongs to no field
    line: int
    lines: list[Line]


def is_draft(head: str) -> bool:
    """It has DATA, which is a list and no table, and a name or an offset."""
    if not re.search("(?i)data|term", head):
        return False
    sections = _sections(head)
    data = next((each.lines for each in sections if each.tag == "S"), None)
    if data is None or not any(each.tag in ("N", "O") for each in sections):
        return False
    first = _unquoted(data[0][1]) if data else ""
    if first and not re.match(r"[-+\u2212\u2013]?[0-9]", first):
        return False
    firsts = [line.split()[0] for _, line in data]
    if data[1:] and not any("," in line for _, line in data) and counts_up(firsts):
        return False
    is_row = not first.endswith(",") and len(re.split(r"[\s,;]+", first, maxsplit=3)) < 3
    return not (is_row and (data[1:] or re.fullmatch(r"[^\s,]++\s++[^\s,]++", first)))


def scan_draft(text: str, path: str, sequence: str | None) -> Iterator[Entry | Finding]:
    """`sequence` is its name, if neither the file's name nor its text has one."""
    sections = _sections(text)
    fields = [Field("I", "", next(each.line for each in sections if each.tag))]
    for section in sections:
        if not section.tag:
            yield from (skipped_text(path, *line) for line in section.lines)
        elif section.tag == "S":
            yield from _data_faults(section, path)
            fields += _data_fields(section)
        else:
            fields += _fields(section)
    fields.sort(key=lambda field: ORDER.index(field.tag))
    name = sequence_of_file(path) or _name_in(sections) or sequence or _NAMELESS
    yield Entry(name, tuple(fields))


def skipped_text(path: str, line: int, text: str) -> Finding:
    message = f"{quoted(text.strip())} belongs to no field, and was skipped"
    return Finding(path, line, "warning", "skipped-text", message)


def _sections(text: str) -> list[_Section]:
    lines: list[tuple[int, str, bool]] = []  # each with whether it stands in a fence
    is_fenced = False
    for number, line in enumerate(text.split("\n"), 1):
        if FENCE.match(line):
            is_fenced = not is_fenced
        elif line.strip():
            lines.append((number, line.rstrip(), is_fenced))
    # The label of DATA shows how labels are written, so that a line of a program passes for none.
    labels = ((_label(line), fenced) for _, line, fenced in lines)
    model, in_fence = next(((m, f) for m, f in labels if m and _tag(m) == "S"), (None, False))
    sections = [_Section("", 1, [])]
    if model is None:
        return sections
    seen = set()
    for number, line, is_fenced in lines:
        label = _label(line) if is_fenced == in_fence else None
        if label and _is_like(label, model) and not (_tag(label) in seen and _is_prose(label)):
            seen.add(_tag(label))
            sections.append(_Section(_tag(label), number, []))
            line = label["text"]
        elif sections[-1].tag and (
            in_fence > is_fenced
            or (_is_marked(model) and not is_fenced and _OTHER_HEADING.fullmatch(line))
        ):
            sections.append(_Section("", number, []))
        if line:
            sections[-1].lines.append((number, line))
    return sections


def _label(line: str) -> re.Match[str] | None:
    if not (match := _LABEL.fullmatch(line)):
        return None
    if match["text"] and match["heading"] == "# ":  # a comment, as in a b-file
        return None
    return None if _is_prose(match) and not match["word"].isupper() else match


def _tag(label: re.Match[str]) -> str:
    return _TAGS[label["word"].lower()]


def _is_prose(label: re.Match[str]) -> bool:
    """Text follows it without a colon."""
    return bool(label["text"] and not label["colon"])


def _is_marked(label: re.Match[str]) -> bool:
    return bool(label["heading"] or label["bold"])


def _is_like(label: re.Match[str], model: re.Match[str]) -> bool:
    if _is_marked(label) or _is_marked(model):
        return _is_marked(label) == _is_marked(model)
    return label["word"].isupper() or not model["word"].isupper()


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if re.fullmatch(r"`[^`]++`", text) else text


def _data_faults(section: _Section, path: str) -> Iterator[Finding]:
    texts = [_unquoted(text) for _, text in section.lines]
    has_commas = any("," in text for text in texts)
    for (line, _), text in zip(section.lines, texts, strict=True):
        words = [word.rstrip(",") for word in text.split()]
        grouped = [word for word in words if words[1:] and GROUPED.fullmatch(word)]
        if grouped := grouped or re.findall(r"(?<![0-9])[0-9]++[, ]0[0-9]{2}(?![0-9])", text):
            message = f"{quoted(grouped[0])} is ambiguous; write one integer, with no separators"
            yield Finding(path, line, "error", "grouped-digits", message)
        if has_commas and line != section.lines[-1][0] and not text.endswith(","):
            message = "DATA goes on, so this line must end with a comma"
            yield Finding(path, line, "error", "data-comma", message)


def _data_fields(section: _Section) -> Iterator[Field]:
    """The form takes commas or spaces between terms."""
    data = " ".join(_unquoted(text) for _, text in section.lines)
    data = re.sub(r"(?<=[0-9])\.$", "", data)  # a full stop
    terms = [term.strip() for term in data.split("," if "," in data else None)]
    line = section.lines[0][0] if section.lines else section.line
    return (Field(tag, text, line) for tag, text in zip(DATA_TAGS, wrap_data(terms), strict=False))


def _fields(section: _Section) -> list[Field]:
    tag, lines = section.tag, section.lines
    if tag in _CODE_TAGS:
        return [Field(tag, text, line) for line, text in lines]
    texts = [(line, _unquoted(text)) for line, text in lines]
    if tag == "N" and texts:
        return [Field(tag, " ".join(text for _, text in texts), texts[0][0])]
    if tag in "KO":
        return [Field(tag, ",".join(re.split(r"[\s,]+", text)), line) for line, text in texts]
    return [Field(tag, text, line) for line, text in texts]


def _name_in(sections: list[_Section]) -> str | None:
    """That in a title above the fields, or in the link to a b-file, which comes first."""
    for _, text in takewhile(lambda line: line[0] < sections[1].line, sections[0].lines):
        if title := re.match(r"(?i:\W*+(?:draft(?: for| of)?\W*+)?)(A[0-9]{6})\b", text):
            return title[1]
    links = (text for each in sections if each.tag == "H" for _, text in each.lines[:1])
    link = re.search(r'href="(?:[^"]*/)?(b\w++\.txt)"', next(links, ""))
    return sequence_of_file(link[1]) if link else None
