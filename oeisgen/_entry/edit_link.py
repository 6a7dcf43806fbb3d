"""The link to a new b-file, in the place of the old one."""

import re

from oeisgen._errors import UsageError
from oeisgen._formats.entry import Entry
from oeisgen._formats.links import BFileLink, bfile_links
from oeisgen._formats.names import Author
from oeisgen._numbers.integers import brief
from oeisgen._runs.run import Run
from oeisgen._sequence.layout import Layout


def own_link(entry: Entry) -> BFileLink | None:
    return next((link for link in bfile_links(entry) if link.target == entry.sequence), None)


def linked_end(entry: Entry, layout: Layout | None) -> int | None:
    """The last n of the b-file that the entry links, if the link tells it."""
    link = own_link(entry)
    if link is None or link.last is None or link.first is None:
        return None
    if not link.counts_rows:
        return link.last
    layout = layout or (Layout(link.first) if "tabl" in entry.keywords else None)
    return layout.indices(link.last).stop - 1 if layout else None


def require_no_shorter(entry: Entry, run: Run, path: str) -> None:
    end = linked_end(entry, run.definition.regular_layout)
    if end is not None and run.last < end:
        raise UsageError(
            f"{path} ends at n = {brief(run.last)}, but the entry links a b-file up to "
            f"n = {brief(end)}; write a longer one, or give --correcting if that one is wrong"
        )


def link_with_credit(entry: Entry, run: Run, author: Author) -> str:
    """The credits come from the old link, and so they are HTML already."""
    line, old = run.link_line(author.plain), own_link(entry)
    if old is None:
        return line
    before, _, rest = old.field.text.partition("<a ")
    name, remarks = before.strip(" ,").replace("_", ""), rest.partition("</a>")[2]
    credits = [f"{_extent(old)} from {name}"] if name and not line.startswith(f"{name}, ") else []
    remarks = re.sub(r"(?i)[(\[]?complete sequence[)\]]?", "", remarks).strip(" .,;")
    if re.search(r"\b(?:from|by)\b", remarks):
        credits.append(remarks[1:-1] if re.fullmatch(r"\([^()]*\)", remarks) else remarks)
    return f"{line} ({'; '.join(credits)})" if credits else line


def _extent(link: BFileLink) -> str:
    if link.first is None or link.last is None:
        return "earlier file"
    unit = "antidiagonals" if "diagonal" in link.text.lower() else "rows"
    return f"{unit if link.counts_rows else 'terms'} {link.first}..{link.last}"
