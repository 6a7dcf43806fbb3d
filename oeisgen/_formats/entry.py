"""An OEIS entry: its lines as they were written, and what they mean."""

import copy
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from oeisgen._findings import Finding, Severity
from oeisgen._formats.bfile_lines import strict_integer, term_fault
from oeisgen._formats.names import DATE, MONTHS, is_a_number
from oeisgen._numbers.integers import from_decimal

ORDER = "ISTUVWXNCDHFeptoYKOAE"  # as the server gives them
DATA_TAGS = "STU"
SIGNED_DATA_TAGS = "VWX"  # retired
SINGLE_TAGS = "ISTUVWXNKOA"
JSON_KEYS = {
    "N": "name",
    "C": "comment",
    "D": "reference",
    "H": "link",
    "F": "formula",
    "e": "example",
    "p": "maple",
    "t": "mathematica",
    "o": "program",
    "Y": "xref",
    "K": "keyword",
    "O": "offset",
    "A": "author",
    "E": "ext",
}
_STAMP = re.compile(rf"#([0-9]{{1,9}})(?: ({DATE}) ([0-9:]{{8}}))?$")


@dataclass(frozen=True)
class Field:
    """One line of the internal format: %`tag`, the A-number, then `text`."""

    tag: str
    text: str
    line: int | None = field(default=None, compare=False)
    spaced: bool = field(default=False, compare=False)  # an empty text had a space before it


@dataclass(frozen=True, repr=False)
class Entry:
    """An entry. `str(entry)` is the internal format, and `to_json()` the server's record."""

    sequence: str
    _fields: tuple[Field, ...]
    _origin: Literal["internal", "json", "page"] = field(default="internal", compare=False)
    _record: dict[str, Any] | None = field(default=None, compare=False)  # as read from JSON

    @property
    def name(self) -> str:
        return " ".join(self.texts("N"))

    @property
    def terms(self) -> list[int]:
        return [item[1] for item in scan_data(self, "") if not isinstance(item, Finding)]

    @property
    def offset(self) -> int | None:
        """The index of the first term; an allocated or recycled number has none."""
        return self._offsets()[0]

    @property
    def second_offset(self) -> int | None:
        return self._offsets()[1]

    @property
    def keywords(self) -> list[str]:
        return [word for each in ",".join(self.texts("K")).split(",") if (word := each.strip())]

    @property
    def author(self) -> str | None:
        return next(iter(self.texts("A")), None)

    def texts(self, tags: str) -> list[str]:
        """The lines with these tags: "C" gives the comments, "pto" all programs."""
        return [each.text for each in self._tagged(tags)]

    def to_text(self) -> str:
        return "".join(
            f"%{each.tag} {self.sequence}{' ' if each.text or each.spaced else ''}{each.text}\n"
            for each in self._fields
        )

    def to_json(self) -> dict[str, Any]:
        """The record as the server would give it; a draft has its name under "draft"."""
        if self._record is not None:
            return copy.deepcopy(self._record)
        name = self.sequence
        record: dict[str, Any] = {"number": int(name[1:])} if is_a_number(name) else {"draft": name}
        record |= _from_identification(" ".join(self.texts("I")))
        record["data"] = "".join(self.texts(SIGNED_DATA_TAGS) or self.texts(DATA_TAGS))
        for tag, key in JSON_KEYS.items():
            if texts := self.texts(tag):
                record[key] = " ".join(texts) if tag in SINGLE_TAGS else texts
        return record

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Entry {self.sequence}: {self.name}>"

    def _tagged(self, tags: str) -> list[Field]:
        return [each for each in self._fields if each.tag in tags]

    def _line(self, tags: str) -> int | None:
        """The first line with one of these tags, or else the entry's first line."""
        return next((each.line for each in (*self._tagged(tags), *self._fields[:1])), None)

    def _offsets(self) -> tuple[int | None, int | None]:
        parts = ",".join(self.texts("O")).split(",")
        numbers = [number for part in parts if (number := strict_integer(part.strip()))]
        if len(numbers) != len(parts) or len(parts) > 2:
            return None, None
        return from_decimal(numbers[0]), from_decimal(numbers[1]) if numbers[1:] else None


def scan_data(entry: Entry, path: str) -> Iterator[tuple[int | None, int] | Finding]:
    """Each term of DATA with its line, and the faults among them."""
    fields = entry._tagged(SIGNED_DATA_TAGS) or entry._tagged(DATA_TAGS)
    fields = sorted((each for each in fields if each.text.strip()), key=lambda each: each.tag)
    for each in fields:
        text = each.text.strip()
        for fault in _punctuation_faults(each.text, is_last=each is fields[-1]):
            yield Finding(path, each.line, *fault)
        for piece in map(str.strip, text.removesuffix(",").split(",")):
            if (digits := strict_integer(piece)) is None:
                yield Finding(path, each.line, "error", *term_fault(piece))
                continue
            if digits != piece:
                message = "write a term with no + or leading 0, and an ASCII minus"
                yield Finding(path, each.line, "warning", "number-form", message)
            yield each.line, from_decimal(digits)


def _punctuation_faults(text: str, is_last: bool) -> Iterator[tuple[Severity, str, str]]:
    if not is_last and not text.rstrip().endswith(","):
        yield "error", "data-comma", "DATA goes on, so this line must end with a comma"
    if is_last and text.rstrip().endswith(","):
        yield "warning", "data-comma", "DATA ends with a comma; is a line of it missing?"
    if re.search(r"\s", text):
        yield "warning", "whitespace", "DATA has no spaces or tabs in the internal format"


def _from_identification(text: str) -> dict[str, Any]:
    stamp = _STAMP.search(text)
    books = text[: stamp.start() if stamp else None].strip()
    record: dict[str, Any] = {"id": books} if books else {}
    if stamp:
        record["revision"] = int(stamp[1])
    if stamp and stamp[2]:
        from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

        month, day, year = stamp[2].split()
        record["time"] = f"{year}-{MONTHS.index(month) + 1:02}-{day}T{stamp[3]}"
        # The server's clock is US Eastern; without a time zone database the offset is left out.
        with suppress(ValueError, OverflowError, ZoneInfoNotFoundError):
            local = datetime.fromisoformat(record["time"])
            record["time"] = local.replace(tzinfo=ZoneInfo("America/New_York")).isoformat()
    return record
