"""The link to an entry's b-file: its target, and its range."""

import re
from collections.abc import Iterator

from oeisgen._findings import Remark, Severity
from oeisgen._formats.bfile_reader import Survey
from oeisgen._formats.bfile_writer import file_name
from oeisgen._formats.entry import Entry
from oeisgen._formats.links import BFileLink, bfile_links, last_of_row
from oeisgen._formats.names import is_a_number
from oeisgen._formats.text import quoted
from oeisgen._numbers.integers import brief
from oeisgen._sequence.layout import Layout


def link_remarks(entry: Entry, bfile: Survey | None, layout: Layout | None) -> Iterator[Remark]:
    name, wanted = entry.sequence, file_name(entry.sequence)
    if bfile and bfile.indices.stop < _end_of_data(entry):
        yield entry._line("S"), "warning", "short-b-file", f"{wanted} has fewer terms than DATA"
    if entry._origin == "page":  # a pasted link has lost its address
        return
    links = list(bfile_links(entry))
    own = [link for link in links if link.target == name]
    for link in links:
        # Another sequence's b-file may be cited, but not in the place of this one's.
        stands_in = not own and re.match(r"table of n, a\(n\)|rows|antidiag", link.text.lower())
        approved = re.sub(r"_[0-9]+(?=\.txt$)", "", link.address)  # a pending upload is numbered
        misplaced = is_a_number(name) and approved != f"/{name}/{wanted}"
        if (misplaced and name in (link.folder, link.target)) or stands_in:
            message = f"the link goes to {quoted(link.address)}, not to /{name}/{wanted}"
            yield link.field.line, "error", "link-target", message
    for link in own[:1]:
        if link.field is not entry._tagged("H")[0]:
            yield link.field.line, "warning", "link-order", "the b-file's link should come first"
        if not re.match(r"[^_<]+, <a ", link.field.text):
            message = "the link begins with its author's name, without underscores or a date"
            yield link.field.line, "warning", "signature", message
        yield from _range_remarks(entry, link, bfile, layout)
    if bfile and not bfile.synthesized and not own:
        yield entry._line("H"), "warning", "link-missing", f"the entry has no link to {wanted}"


def _range_remarks(
    entry: Entry, link: BFileLink, bfile: Survey | None, layout: Layout | None
) -> Iterator[Remark]:
    line, offset = link.field.line, entry.offset
    if link.first is None or link.last is None:
        yield line, "warning", "link-range", "the link should give a range, such as n = 1..1000"
        return
    stated = f"the link says {'rows ' * link.counts_rows}n = {link.first}..{link.last}"
    if link.last < link.first:
        yield line, "error", "link-range", f"{stated}, which is empty"
    elif offset is not None and link.first != offset:
        # Rows are sometimes numbered apart from the flat index.
        severity: Severity = "warning" if link.counts_rows else "error"
        yield line, severity, "link-range", f"{stated}, but the offset is {brief(offset)}"
    elif bfile and not bfile.synthesized:
        end, row_end = bfile.indices[-1], last_of_row(entry, layout, link.first, link.last)
        last = row_end if link.counts_rows else link.last
        # "n = 0..100, flattened" may count either.
        may_be_rows = "flatten" in link.text and row_end in (None, end)
        if last not in (None, end) and not may_be_rows:
            flat = f", which end at n = {brief(last or 0)}" if link.counts_rows else ""
            message = f"{stated}{flat}, but the b-file ends at n = {brief(end)}"
            yield line, "error", "link-range", message
    elif (
        not link.counts_rows and "flatten" not in link.text and link.last + 1 < _end_of_data(entry)
    ):
        yield line, "warning", "link-range", f"{stated}, which is less than DATA has"


def _end_of_data(entry: Entry) -> int:
    return (entry.offset or 0) + len(entry.terms)
