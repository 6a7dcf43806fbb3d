"""The link to a new b-file, in the place of the old one."""

import re
from typing import NamedTuple

from oeisgen._formats.entry import Entry
from oeisgen._formats.links import BFileLink, bfile_links, last_of_row
from oeisgen._formats.names import Author
from oeisgen._runs.run import Run
from oeisgen._sequence.layout import Layout

_FIRST_SO_MANY = re.compile(r"(?i)\bfirst ([0-9]{1,9}) (?:rows|(?:anti-?)?diagonals|terms)")
_RANGE = re.compile(
    r"(-?[0-9]{1,30}) *\.\.\.? *([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,30})(?:\^([0-9]{1,2}))?(?![0-9*])"
)


class Extent(NamedTuple):
    unit: str  # terms, rows or antidiagonals
    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.unit} {self.first}..{self.last}"


def own_link(entry: Entry) -> BFileLink | None:
    return next((link for link in bfile_links(entry) if link.target == entry.sequence), None)


def linked_extent(entry: Entry) -> Extent | None:
    if (link := own_link(entry)) is None:
        return None
    of_table = "antidiagonals" if "diagonal" in link.text.lower() else "rows"
    unit, offset = of_table if link.counts_rows else "terms", entry.offset or 0
    if link.first is not None and link.last is not None:
        return Extent(unit, link.first, link.last)
    if match := _RANGE.search(link.text):
        return Extent(unit, int(match[1]), int(match[2].replace(",", "")) ** int(match[3] or 1))
    if match := _FIRST_SO_MANY.search(link.text):
        return Extent(unit, offset, offset + int(match[1]) - 1)
    return None


def linked_end(entry: Entry, layout: Layout | None) -> int | None:
    """The last n of the b-file that the entry links, if the link tells it."""
    extent = linked_extent(entry)
    if extent is None or extent.unit == "terms":
        return extent and extent.last
    return last_of_row(entry, layout, extent.first, extent.last)


def gain(entry: Entry, run: Run) -> int | None:
    """By how many terms or rows the new b-file is longer than the linked one, if that is known."""
    if (end := linked_end(entry, run.definition.regular_layout)) is not None:
        return run.last - end
    extent = linked_extent(entry)
    return (
        None if extent is None or run.last_whole_row is None else run.last_whole_row - extent.last
    )


def link_with_credit(entry: Entry, run: Run, author: Author) -> str:
    """The credits come from the old link, and so they are HTML already."""
    line, old = run.link_line(author.plain), own_link(entry)
    if old is None:
        return line
    before, _, rest = old.field.text.partition("<a ")
    name, credits = before.strip(" ,").replace("_", ""), []
    if name and not line.startswith(f"{name}, "):
        is_longer = (gain(entry, run) or 0) >= 0
        credits.append(f"{(is_longer and linked_extent(entry)) or 'earlier file'} from {name}")
    remarks = re.sub(r"(?i)[(\[]?complete sequence[)\]]?", "", rest.partition("</a>")[2])
    if remarks := remarks.strip(" .,;"):
        is_enclosed = re.fullmatch(r"\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\]", remarks)
        credits.append(remarks[1:-1].rstrip(".") if is_enclosed else remarks)
    return f"{line} ({'; '.join(credits)})" if credits else line
