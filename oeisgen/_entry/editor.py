"""An entry under edit: what has been changed in it, and who signs for that."""

import re
from typing import NamedTuple

from oeisgen._checks.entry_style import style_remarks
from oeisgen._entry.lines import Lines, dated
from oeisgen._entry.options import EntryOptions
from oeisgen._errors import UsageError
from oeisgen._findings import Tell
from oeisgen._formats.entry import Entry
from oeisgen._formats.names import Author


class Edit(NamedTuple):
    before: Entry
    after: Entry


class Editor:
    """`changes` are clauses for the summary."""

    def __init__(self, entry: Entry, options: EntryOptions, tell: Tell) -> None:
        self.old, self.lines, self.options, self.tell = entry, Lines(entry), options, tell
        self.changes: list[str] = []

    @property
    def author(self) -> Author:
        """Only an edit that adds something needs one."""
        author = self.options.author
        if author is None:
            raise UsageError('what an edit adds must be signed: give --author "Your Name"')
        if re.search(r", .*[0-9]{2}", author.plain):
            raise UsageError('write a date after the name as in "Your Name, Jan 05 2027"')
        return author

    @property
    def signature(self) -> str:
        return dated(self.author)

    def warn(self, message: str) -> None:
        self.tell(f"Warning: {message}.")

    def finished(self) -> Edit:
        name, entry = self.old.sequence, self.lines.entry
        known = {remark[-1] for remark in style_remarks(self.old)}
        for *_, advice in style_remarks(entry):
            if advice not in known:
                self.warn(advice)
        changes = "; ".join(self.changes)
        self.tell(f"In {name}, {changes}." if changes else f"There is nothing to add to {name}.")
        return Edit(self.old, entry)
