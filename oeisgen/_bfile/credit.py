"""The credit that a link line gives to the b-file that it extends."""

import re
from html import unescape
from typing import TYPE_CHECKING

from oeisgen._numbers.integers import to_decimal

if TYPE_CHECKING:
    from oeisgen._formats.entry import Entry

UNKNOWN = "..."


def earlier_credit(
    entries: list["Entry"], indices: range, named: str | None, author: str | None
) -> str | None:
    """Such as "terms 1..1000 from A. Name", for a file that had these indices.

    `named` is its author, or "" for no credit. Failing that, the entries at hand may name them,
    and the credits that their own link gave are kept.
    """
    older = None
    if named is None and (link := _published_link(entries, indices)):
        named, older = link
        if named == author:
            return older
    if named == "":
        return None
    terms = f"terms {to_decimal(indices[0])}..{to_decimal(indices[-1])} from {named or UNKNOWN}"
    return f"{terms}; {older}" if older else terms


def _published_link(entries: list["Entry"], indices: range) -> tuple[str, str | None] | None:
    from oeisgen._formats.links import bfile_links

    for entry in entries:
        for link in bfile_links(entry):
            # A link with another range is to another file, whose author this is not.
            is_this_file = link.counts_rows or link.last in (None, indices[-1])
            name = re.match(r"([^<]+?),? <a ", link.field.text)
            if link.target == entry.sequence and is_this_file and name:
                older = re.search(r"</a>\.? *\(([^<]*\bfrom\b[^<]*)\)", link.field.text)
                return unescape(name[1]).replace("_", ""), older and unescape(older[1])
    return None
