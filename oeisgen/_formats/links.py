"""Links to b-files in an entry. Their wording is free, so they are known by their address."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from oeisgen._formats.entry import Entry, Field
from oeisgen._sequence.layout import Layout

_ANCHOR = re.compile(r"""<a href=["']?([^"'<> ]*+)["']?>([^<]*+)""", re.IGNORECASE)
_SERVER = re.compile(r"^https?://(?:www\.)?oeis\.org")
_ADDRESS = re.compile(r"/?(?:([^/]*+)/)?[Bb](?:([0-9]++)(?:_[0-9]++)?|_(\w++))(?:\.(?i:te?xt))?")
_RANGE = re.compile(
    r"= *+(-?[0-9]{1,30}) *+,? *+(?:\.\.\.?|to) *+,? *+(-?[0-9]{1,30})(?![0-9^*]|,[0-9])"
)


class BFileLink(NamedTuple):
    field: Field
    address: str
    folder: str | None
    target: str  # the sequence that the file's name belongs to
    text: str
    first: int | None
    last: int | None

    @property
    def counts_rows(self) -> bool:
        """Whether the range counts rows or antidiagonals, and not terms."""
        counted = self.text.lower().partition("=")[0].rpartition("table of n")[2]
        return re.search("row|diagonal", counted) is not None


def bfile_links(entry: Entry) -> Iterator[BFileLink]:
    for field in entry._tagged("H"):
        for address, text in _ANCHOR.findall(field.text):
            if match := _ADDRESS.fullmatch(address := _SERVER.sub("", address)):
                ends = _RANGE.search(text)
                first, last = map(int, ends.groups()) if ends else (None, None)
                target = match[3] or f"A{match[2]}"
                yield BFileLink(field, address, match[1], target, text, first, last)


def last_of_row(entry: Entry, layout: Layout | None, offset: int, row: int) -> int | None:
    """The flat index at which a row ends, if the class or the keyword tabl tells it."""
    layout = layout or (Layout(offset) if "tabl" in entry.keywords else None)
    return layout.indices(row).stop - 1 if layout else None
