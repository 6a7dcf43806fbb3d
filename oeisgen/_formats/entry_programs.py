"""The programs in an entry, told apart by their tags."""

import re
from typing import NamedTuple

from oeisgen._formats.entry import Entry, Field
from oeisgen._formats.names import DATE

NO_CODE = "it is only a comment"

_OF_FIELD = {"p": "Maple", "t": "Mathematica"}
_RUNNABLE = re.compile(r" *\((?:(pari|gp)|python|sympy)\b[^()]{0,60}\):? *", re.IGNORECASE)
_OTHER = re.compile(
    r"\(((?:[A-Z][A-Za-z]|[A-Z]\b|nauty|bc\b|sh\b|bash|awk)[^()]{0,60})\):?(?: +|$)"
)
_SIGNED = re.compile(rf"{DATE}\W*$")
_PROSE = re.compile(r"(?m)/\*(?s:.*?)\*/|^[ \t]*(\\\\|# |#$|#?[Ss]ee ).*")


class Listing(NamedTuple):
    line: int | None
    language: str
    text: str

    @property
    def has_code(self) -> bool:
        """Unlike "See Links section"."""
        return bool(_PROSE.sub("", self.text).strip())


def programs_in(entry: Entry) -> list[Listing]:
    """Maple and Mathematica have no tags, so one of theirs ends with its signature."""
    listings: list[Listing] = []
    before: Field | None = None
    for field in entry._tagged("pto"):
        language, text = _tag_of(field)
        is_first = before is None or before.tag != field.tag
        if is_first or (before and field.tag != "o" and _SIGNED.search(before.text)):
            language = language or _OF_FIELD.get(field.tag, "unknown")
        if language:
            listings.append(Listing(field.line, language, text))
        else:
            listings[-1] = listings[-1]._replace(text=f"{listings[-1].text}\n{text}")
        before = field
    return listings


def _tag_of(field: Field) -> tuple[str | None, str]:
    """The language that this line begins, and the rest of it."""
    if field.tag == "o" and (tag := _RUNNABLE.match(field.text)):
        return "PARI" if tag[1] else "Python", field.text[tag.end() :]
    if field.tag == "o" and (tag := _OTHER.match(field.text)):
        return re.split("[,:]", tag[1])[0].strip(), field.text[tag.end() :]
    return None, field.text
