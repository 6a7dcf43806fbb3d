"""Terms saved by another program, made into a strict b-file. A doubt is an error, never a guess."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count

from oeisgen._errors import UsageError
from oeisgen._findings import Finding, raise_if_error
from oeisgen._formats.bfile_lines import CONVERT_HINT, Comment, Pairs, Scanned, scan_lines
from oeisgen._formats.bfile_reader import Terms, in_order, long_terms, turned_round
from oeisgen._formats.entry_reader import entry_form, only_entry, sound_entries
from oeisgen._formats.layouts import Layout
from oeisgen._formats.lists import Number
from oeisgen._formats.text import Text, open_text, peek
from oeisgen._integers import brief, to_decimal

_BATCH = 4096  # rows


@dataclass(frozen=True)
class Conversion:
    """`known_offset` looks up the offset of the file's sequence, if there is one to be had."""

    path: str
    offset: int | None
    known_offset: Callable[[], int | None]
    separator: str | None
    columns: tuple[int, ...] | None
    note: Callable[[str], None]

    def strict_text(self) -> Iterator[str]:
        """The b-file, piece by piece; an error may come after some of it."""
        indices: range | None = None
        with open_text(self.path) as source:
            for item in _ascending(self._sound(in_order(self._scan(source), self.path))):
                if isinstance(item, Comment):
                    yield f"{item.text}\n"
                    continue
                if indices is None:
                    self._check_offset(item.indices.start)
                indices = range((indices or item.indices).start, item.indices.stop)
                yield item.strict_text()
        if indices:
            self.note(f"Converted the terms for n = {brief(indices[0])}..{brief(indices[-1])}.")

    def _scan(self, source: Text) -> Iterator[Scanned]:
        head, source = peek(source)
        layout = Layout(self.path, self.separator, self.columns, self.note)
        if entry_form(head):
            entry = only_entry(sound_entries(source, self.path), self.path)
            rows = ([Number(entry._line("S") or 1, to_decimal(term))] for term in entry.terms)
            yield from self._pairs(rows, entry.offset, [])
        elif layout.is_bfile(head):
            yield from scan_lines(source, self.path)
        else:
            yield from self._pairs(layout.rows(head, source), None, layout.comments)

    def _pairs(
        self, rows: Iterable[list[Number]], stated_offset: int | None, comments: list[Comment]
    ) -> Iterator[Pairs | Comment]:
        """Give each term its index, gather rows of consecutive lines, and place the comments."""
        indices: Iterator[int] | None = None
        batch = Pairs(0, [], [])
        for row in rows:
            line, size = row[0].line, len(batch.terms)
            if len(row) == 1 and indices is None:
                indices = count(self._first_index(stated_offset))
            if size == _BATCH or line != batch.line + size:
                yield from [batch] * bool(size)
                batch = Pairs(line, [], [])
            while comments and comments[0].line < line:
                yield comments.pop(0)
            batch.indices.append(row[0].digits if indices is None else to_decimal(next(indices)))
            batch.terms.append(row[-1].digits)
        yield from [batch] * bool(batch.terms)
        yield from comments

    def _first_index(self, stated: int | None) -> int:
        offset = stated if self.offset is None else self.offset
        if offset is None and (offset := self.known_offset()) is None:
            raise UsageError(
                f"{self.path} has terms but no indices, so the offset is ambiguous: give --offset"
            )
        return offset

    def _check_offset(self, first: int) -> None:
        if self.offset not in (None, first):
            raise UsageError(
                f"{self.path} has indices of its own, from {brief(first)}, which --offset does not "
                "change; to number the terms of a table afresh, add --columns 2"
            )
        if self.offset is None and (known := self.known_offset()) not in (None, first):
            self.note(f"Warning: the terms start at n = {brief(first)}, but the offset is {known}.")

    def _sound(self, items: Iterable[Terms | Comment | Finding]) -> Iterator[Terms | Comment]:
        warned = False
        for item in items:
            if isinstance(item, Finding):
                raise_if_error(item._replace(message=item.message.removesuffix(CONVERT_HINT)))
            elif isinstance(item, Terms):
                if not warned and (finding := next(long_terms(item, self.path), None)):
                    self.note(f"Warning: {finding.message}.")
                    warned = True
                yield item
            elif item.is_synthesized_mark:
                self.note(
                    "Warning: the server synthesized this file from DATA; its mark is dropped."
                )
            else:
                if not item.is_plain_ascii:
                    self.note(f"Warning: the comment on line {item.line} is not printable ASCII.")
                yield item


def _ascending(items: Iterator[Terms | Comment]) -> Iterator[Terms | Comment]:
    for item in items:
        if isinstance(item, Terms) and item.indices.step < 0:
            yield from turned_round(chain([item], items))
        else:
            yield item
