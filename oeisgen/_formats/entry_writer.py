"""The OEIS's rules for laying out an entry's terms and offset, and its submission form."""

from collections.abc import Iterable

from oeisgen._formats.entry import DATA_TAGS, Entry

DATA_TARGET = 260  # characters, counting a space after each comma
FULL_DATA, LONGEST_DATA = 200, 500  # the range that the submission form asks for
MIN_TERMS = 4
_DATA_WIDTH = 69
_FORM = {
    "NAME": "N",
    "DATA": DATA_TAGS,
    "OFFSET": "O",
    "COMMENTS": "C",
    "REFERENCES": "D",
    "LINKS": "H",
    "FORMULA": "F",
    "EXAMPLE": "e",
    "MAPLE": "p",
    "MATHEMATICA": "t",
    "PROG": "o",
    "CROSSREFS": "Y",
    "KEYWORD": "K",
    "AUTHOR": "A",
    "EXTENSIONS": "E",
}


def wrap_data(terms: list[str]) -> list[str]:
    """The %S, %T and %U lines: the first two are filled greedily, and the third takes the rest."""
    lines = [""]
    for position, digits in enumerate(terms):
        piece = digits if position == len(terms) - 1 else f"{digits},"
        if lines[-1] and len(lines[-1]) + len(piece) > _DATA_WIDTH:
            if len(lines) == 2:
                return [*lines, ",".join(terms[position:])]
            lines.append("")
        lines[-1] += piece
    return lines


def displayed_length(terms: list[str]) -> int:
    return len(", ".join(terms))


def second_offset(terms: Iterable[int]) -> int | None:
    """The position, counted from 1, of the first term whose absolute value exceeds 1."""
    return next((position for position, term in enumerate(terms, 1) if abs(term) > 1), None)


def submission_form(entry: Entry, before: Entry | None = None) -> str:
    """The fields that have a content, or have changed, each under its label and ready to paste."""
    sections = []
    for label, tags in _FORM.items():
        if (lines := entry.texts(tags)) != (before.texts(tags) if before else []):
            text = "".join(lines).replace(",", ", ") if label == "DATA" else "\n".join(lines)
            sections.append(f"{label}\n{text}\n")
    return "\n".join(sections)
