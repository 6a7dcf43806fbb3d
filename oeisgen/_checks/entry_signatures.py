"""Who signed an entry's lines, and when."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from oeisgen._findings import Remark
from oeisgen._formats.entry import Entry, Field
from oeisgen._formats.names import DATE, MONTHS

_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]{{0,6}}\.?"
_ANY_DATE = (
    rf"{_MONTH} [0-9]{{1,2}}(?:st|nd|rd|th)?,? [0-9]{{2,4}}|[0-9]{{1,2}} {_MONTH},? [0-9]{{4}}"
    r"|[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}[/.][0-9]{1,2}[/.][0-9]{2,4}"
)
_SIGNED_DATE = re.compile(
    rf"(?:(?<=[^\W_]_|\._),?| - _?[A-Z][^-,]{{1,60}}+,) ({_ANY_DATE})\b", re.IGNORECASE
)
_AUTHORS_DATE = re.compile(rf"\b({_ANY_DATE})\b", re.IGNORECASE)


def signature_remarks(entry: Entry) -> Iterator[Remark]:
    opened: Field | None = None
    for field in entry._tagged("CDHFeptoYAE"):
        text = field.text
        for written in (_AUTHORS_DATE if field.tag == "A" else _SIGNED_DATE).findall(text):
            yield from _date_remarks(field.line, written)
        if "~~~~" in text:
            message = "only the edit form turns ~~~~ into a signature; write _Name_ and the date"
            yield field.line, "warning", "signature", message
        if opened and (opened.tag != field.tag or "(Start)" in text):
            yield opened.line, "warning", "signature", "this (Start) has no (End)"
            opened = None
        if "(Start)" in text:
            opened = field
        if "(end" in text.lower():
            opened = None
    if opened:
        yield opened.line, "warning", "signature", "this (Start) has no (End)"
    yield from _author_remarks(entry)


def _author_remarks(entry: Entry) -> Iterator[Remark]:
    author = entry.author or ""
    if re.search(r", [A-Za-z]+ [0-9]+ [0-9]+\.?$", author) and not _AUTHORS_DATE.search(author):
        yield entry._line("A"), "warning", "date", "write the date in the form Feb 03 2025"
    # An old line without a registered user gives an address instead; a browser drops underscores.
    if not author or "(AT)" in author or entry._origin == "page":
        return
    if author.count("_") % 2 or "_" not in author:
        message = "an author is written between underscores, as in _Full Name_, Jan 05 2027"
        yield entry._line("A"), "warning", "signature", message


def _date_remarks(line: int | None, written: str) -> Iterator[Remark]:
    if not re.fullmatch(DATE, written):
        yield line, "warning", "date", f"write the date {written!r} in the form Feb 03 2025"
        return
    month, day, year = written.split()
    try:
        signed = date(int(year), MONTHS.index(month) + 1, int(day))
    except ValueError:
        yield line, "error", "date", f"there is no such day as {written}"
        return
    if signed > date.today() + timedelta(days=1):  # it may be tomorrow in another time zone
        yield line, "warning", "date", f"{written} lies in the future"
