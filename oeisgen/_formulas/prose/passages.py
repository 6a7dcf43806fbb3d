"""An entry's formula lines as passages: wrapped lines are joined, and headings passed down."""

from collections.abc import Iterator
from typing import NamedTuple

from oeisgen._formats.entry import Field
from oeisgen._formulas.patterns import regex, verbose
from oeisgen._formulas.prose.trimming import is_conjecture, is_signed, trimmed

_OPEN_END = regex(r"(?:[-+*/=^(]|\b(?:where|with|and|by|satisfies))$")
_GOES_ON = regex(r" *(?:[+*/=]|(?:where|with|otherwise)\b)")
_SAYS_SOMETHING = regex(r"[A-Za-z0-9]")
_CLAIM = verbose(r"""
    (?<![<>=!]) = (?!=) (?! \s* -?[0-9]+ (?:[ ,:.]|$) )  # but "For k = 2:" is a heading
    | \) \s* = | ~
""")
_MOST_JOINED = 40  # lines


class Passage(NamedTuple):
    fields: list[Field]
    heading: str = ""
    is_conjecture: bool = False

    @property
    def text(self) -> str:
        return " ".join(field.text for field in self.fields)


def passages_in(fields: list[Field]) -> Iterator[Passage]:
    """Those that say something. A heading holds until the end of its block, or a signature."""
    heading, block_is_conjecture, heading_is_conjecture = "", False, False
    for group in _joined(fields):
        text = " ".join(field.text for field in group)
        bare = trimmed(text).text.strip()
        is_heading = bare.endswith(":") or "(Start" in text
        if "(Start" in text:
            heading, block_is_conjecture = "", is_conjecture(text)
        if is_heading and not _CLAIM.search(bare):
            heading, heading_is_conjecture = bare.strip(" :."), is_conjecture(text)
        elif _SAYS_SOMETHING.search(bare):
            is_labelled = block_is_conjecture or heading_is_conjecture or is_conjecture(text)
            yield Passage(group, heading, is_labelled)
            if is_heading and "satisf" in bare:  # G.f. A(x) = ... satisfies:
                heading = bare.rstrip(" :")
        if "(End" in text or (is_signed(text) and not is_heading):
            heading, block_is_conjecture, heading_is_conjecture = "", False, False


def _joined(fields: list[Field]) -> Iterator[list[Field]]:
    group: list[Field] = []
    for field in fields:
        if group and not (len(group) < _MOST_JOINED and _goes_on(group, field)):
            yield group
            group = []
        group.append(field)
    if group:
        yield group


def _goes_on(group: list[Field], field: Field) -> bool:
    before = group[-1].text.rstrip()
    if is_signed(before) or "(End" in before or "(Start" in before:
        return False
    if _OPEN_END.search(before[-12:]) or _GOES_ON.match(field.text):
        return True
    text = "".join(each.text for each in group)
    has_open_bracket = text.count("(") > text.count(")")
    return has_open_bracket and not before.endswith(".") and "=" not in field.text
