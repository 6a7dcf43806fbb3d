"""Terms saved by another program, made into a strict b-file. A doubt is an error, never a guess."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, count
from operator import ne
from tempfile import TemporaryFile, gettempdir
from typing import BinaryIO

from oeisgen._errors import FormatError, UsageError
from oeisgen._findings import Finding, raise_if_error
from oeisgen._formats.bfile_lines import CONVERT_HINT, Comment, Pairs, Scanned, scan_lines
from oeisgen._formats.bfile_reader import (
    TermLines,
    in_order,
    long_terms,
    scan_bfile,
    survey_bfile,
    turned_round,
)
from oeisgen._formats.entry import scan_data
from oeisgen._formats.entry_reader import entry_form, only_entry, sound_entries
from oeisgen._formats.layouts import Layout
from oeisgen._formats.lists import Number
from oeisgen._formats.text import Lines, Text, open_text, peek, read_lines
from oeisgen._numbers.integers import brief, to_decimal
from oeisgen._output.files import buffered, naming
from oeisgen._output.replacement import remove_dead_drafts
from oeisgen._output.targets import is_special, open_output

_BATCH = 4096  # rows
_SPREADSHEET_DIGITS = 15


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
        return map(_text, self._items())

    def write(self, target: str, force: bool) -> range:
        """Nothing goes out until all of it is known to be sound. Returns the indices."""
        remove_dead_drafts(target)  # even if this run is refused
        shown = "the output" if target == "-" else target
        scratch = f"a temporary copy of {shown} in {gettempdir()}"
        with naming(scratch):
            copy = TemporaryFile()  # noqa: SIM115 - it has no name, so a kill leaves nothing
        with copy:
            indices = range(0)
            with buffered(copy.fileno(), scratch) as write:
                for item in self._items():
                    write(_text(item).encode())
                    if isinstance(item, TermLines):
                        indices = range((indices or item.indices).start, item.indices.stop)
            if not force and _would_lose(target, copy, indices):
                raise UsageError(f"{target} holds something else; --force would replace it")
            copy.seek(0)
            with open_output(target) as write:
                while chunk := copy.read(2**20):
                    write(chunk)
        return indices

    def _items(self) -> Iterator[TermLines | Comment]:
        started = False
        with open_text(self.path) as source:
            items = self._sound(in_order(self._scan(source), self.path))
            for item in _ascending(self._watching_for_rounding(items)):
                if isinstance(item, TermLines) and not started:
                    self._check_offset(item.indices.start)
                    started = True
                yield item

    def _scan(self, source: Text) -> Iterator[Scanned]:
        head, source = peek(_without_colours(source))
        layout = Layout(self.path, self.separator, self.columns, self.note)
        if entry_form(head):
            entry = only_entry(sound_entries(source, self.path), self.path)
            for item in scan_data(entry, self.path):
                if isinstance(item, Finding) and item.code == "data-comma":
                    self.note(f"Warning: {item.message}")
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
                if size:
                    yield batch
                batch = Pairs(line, [], [])
            while comments and comments[0].line < line:
                yield comments.pop(0)
            batch.indices.append(row[0].digits if indices is None else to_decimal(next(indices)))
            batch.terms.append(row[-1].digits)
        if batch.terms:
            yield batch
        yield from comments

    def _first_index(self, stated: int | None) -> int:
        offset = self.offset if stated is None else stated
        if offset is None and (offset := self.known_offset()) is None:
            raise UsageError(
                f"{self.path} has terms but no indices, so the offset is ambiguous: give --offset"
            )
        return offset

    def _check_offset(self, first: int) -> None:
        if self.offset not in (None, first):
            raise UsageError(
                f"{self.path} has indices of its own, from {brief(first)}, which --offset does not "
                "change; to number the terms of a table afresh, use `oeisgen convert --columns 2`"
            )
        if self.offset is None and (known := self.known_offset()) not in (None, first):
            self.note(f"Warning: the terms start at n = {brief(first)}, but the offset is {known}.")

    def _sound(
        self, items: Iterable[TermLines | Comment | Finding]
    ) -> Iterator[TermLines | Comment]:
        warned = False
        for item in items:
            if isinstance(item, Finding):
                raise_if_error(item._replace(message=item.message.removesuffix(CONVERT_HINT)))
            elif isinstance(item, TermLines):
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

    def _watching_for_rounding(
        self, items: Iterable[TermLines | Comment]
    ) -> Iterator[TermLines | Comment]:
        suspect, exact = None, False
        for item in items:
            if isinstance(item, TermLines) and not exact:
                for n, digits in zip(item.indices, item.digits, strict=True):
                    if len(digits.lstrip("-")) > _SPREADSHEET_DIGITS:
                        exact = exact or len(digits.strip("-0")) > _SPREADSHEET_DIGITS
                        suspect = suspect or item.line_of(n)
            yield item
        if suspect and not exact:
            self.note(
                f"Warning: from line {suspect} on, every long term has only zeros after its "
                f"{_SPREADSHEET_DIGITS}th digit, as if a spreadsheet had rounded it."
            )


def _without_colours(source: Text) -> Text:
    """PARI/GP, as Debian sets it up, colours its output even in a pipe."""
    for item in source:
        if isinstance(item, Lines):
            item = item._replace(text=re.sub(r"\x1b\[[0-9;]*+m", "", item.text))
        yield item


def _ascending(items: Iterator[TermLines | Comment]) -> Iterator[TermLines | Comment]:
    for item in items:
        if isinstance(item, TermLines) and item.indices.step < 0:
            yield from turned_round(chain([item], items))
        else:
            yield item


def _text(item: TermLines | Comment) -> str:
    return f"{item.text}\n" if isinstance(item, Comment) else item.strict_text()


def _would_lose(target: str, copy: BinaryIO, indices: range) -> bool:
    """Whether the target has any term or comment that the new copy has not."""
    if target == "-" or is_special(target) or not os.path.isfile(target):
        return False
    try:
        old = survey_bfile(target)
    except FormatError:
        return True
    if not old.indices:
        return os.path.getsize(target) > 0
    if old.indices.start != indices.start or old.indices.stop > indices.stop:
        return True

    def new_items() -> Iterator[object]:
        copy.seek(0)
        return scan_bfile(read_lines(copy, target), target)

    with closing(old.ascending()) as old_items:
        if any(map(ne, _terms(old_items), _terms(new_items()))):
            return True
    if not old.has_comments:
        return False
    # Only comments that are out of step are held in memory.
    in_step = _comments(new_items())
    others = {comment for comment in _comments(old.ascending()) if comment not in in_step}
    others.difference_update(_comments(new_items()) if others else ())
    return bool(others)


def _terms(items: Iterable[object]) -> Iterator[str]:
    return chain.from_iterable(item.digits for item in items if isinstance(item, TermLines))


def _comments(items: Iterable[object]) -> Iterator[str]:
    return (item.text[1:].strip() for item in items if isinstance(item, Comment))
