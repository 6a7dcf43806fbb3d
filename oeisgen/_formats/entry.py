"""An OEIS entry, and its two written forms."""

from dataclasses import dataclass
from typing import NamedTuple

from oeisgen._formats.names import is_a_number

DATA_TAGS = "STU"
LIST_KEYS = {
    "C": "comment",
    "D": "reference",
    "H": "link",
    "F": "formula",
    "e": "example",
    "p": "maple",
    "t": "mathematica",
    "o": "program",
    "Y": "xref",
    "E": "ext",
}
SINGLE_KEYS = {"N": "name", "K": "keyword", "O": "offset", "A": "author"}


class Field(NamedTuple):
    """One line of the internal format: %`tag`, the A-number, then `text`."""

    tag: str
    text: str


@dataclass(frozen=True)
class Entry:
    sequence: str
    fields: tuple[Field, ...]

    def texts(self, tags: str) -> list[str]:
        return [field.text for field in self.fields if field.tag in tags]

    def to_text(self) -> str:
        return "".join(
            f"%{tag} {self.sequence}{' ' if text else ''}{text}\n" for tag, text in self.fields
        )

    def to_json(self) -> dict[str, object]:
        """The record as the server would give it; a draft has its name under "draft"."""
        record: dict[str, object] = (
            {"number": int(self.sequence[1:])}
            if is_a_number(self.sequence)
            else {"draft": self.sequence}
        )
        record["data"] = "".join(self.texts(DATA_TAGS))
        for tag, text in self.fields:
            if tag in SINGLE_KEYS:
                record[SINGLE_KEYS[tag]] = text
            elif tag in LIST_KEYS:
                record[LIST_KEYS[tag]] = self.texts(tag)
        return record
