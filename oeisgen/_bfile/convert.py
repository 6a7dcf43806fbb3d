"""Terms saved by another program, made into a strict b-file."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from tempfile import TemporaryFile, gettempdir

from oeisgen._bfile.old_output import would_lose
from oeisgen._bfile.rounding import KEPT_DIGITS, RoundingWatch
from oeisgen._errors import FormatError, UsageError
from oeisgen._findings import Finding, Tell, raise_if_error
from oeisgen._formats.bfile_lines import CONVERT_HINT, Comment
from oeisgen._formats.bfile_reader import TermLines, in_order, long_terms, turned_round
from oeisgen._formats.ending import may_be_cut
from oeisgen._formats.hints import Hints
from oeisgen._formats.saved_terms import SavedTerms
from oeisgen._formats.text import open_text
from oeisgen._numbers.integers import brief, from_decimal
from oeisgen._output.files import buffered, naming
from oeisgen._output.replacement import remove_dead_drafts
from oeisgen._output.targets import open_output

_Items = Iterator[TermLines | Comment]

_MAY_COUNT_ROWS = "the first column has no name, so it may only count the rows"


@dataclass(frozen=True)
class Conversion:
    """`known_offset` and `known_term` ask the sources of the file's sequence, if it has any."""

    path: str
    offset: int | None
    hints: Hints
    note: Tell
    known_offset: Callable[[], int | None]
    known_term: Callable[[int], int | None] = lambda n: None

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
            if not force and would_lose(target, copy, indices):
                raise UsageError(f"{target} holds something else; --force would replace it")
            copy.seek(0)
            with open_output(target) as write:
                while chunk := copy.read(2**20):
                    write(chunk)
        return indices

    def _items(self) -> _Items:
        saved = SavedTerms(self.path, self.hints, self._first_index, self.note)
        try:
            with open_text(self.path) as source:
                items = self._sound(in_order(saved.scan(source), self.path))
                yield from self._doubting(self._from_the_offset(_ascending(items), saved), saved)
        except FormatError as error:
            raise saved.advised(error) from None

    def _first_index(self) -> int:
        offset = self.known_offset() if self.offset is None else self.offset
        if offset is None:
            raise UsageError(
                f"{self.path} has terms but no indices, so the offset is ambiguous: give --offset"
            )
        return offset

    def _from_the_offset(self, items: _Items, saved: SavedTerms) -> _Items:
        shift = None
        for item in items:
            if isinstance(item, TermLines):
                start, stop = item.indices.start, item.indices.stop
                if shift is None and saved.has_unnamed_indices and start in (0, 1):
                    shift = self._offset_of_counted_rows(start) - start
                elif shift is None:
                    self._check_offset(start)
                    if saved.has_unnamed_indices and self.offset is None:
                        self.note(f"Warning: {_MAY_COUNT_ROWS}; `--columns 2` ignores it.")
                    shift = 0
                item = item._replace(indices=range(start + shift, stop + shift))
            yield item

    def _offset_of_counted_rows(self, first: int) -> int:
        if self.offset is not None:
            return self.offset
        if (known := self.known_offset()) is None:
            self.note(f"Warning: {_MAY_COUNT_ROWS}; if n does not start at {first}, give --offset.")
        elif known != first:
            advice = f"if it does, give --offset {brief(known)}"
            raise UsageError(f"{self.path}: {_MAY_COUNT_ROWS}; {advice}")
        return first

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

    def _doubting(self, items: _Items, saved: SavedTerms) -> _Items:
        """Warn of terms that a spreadsheet or a killed run may have spoilt."""
        rounding = RoundingWatch()
        ends: list[TermLines] = []
        for item in items:
            if isinstance(item, TermLines):
                rounding.take(item)
                ends = [*ends[:1], item]
            yield item
        if saved.is_table and (long := rounding.suspect) and not self._is_confirmed(long, 0):
            self.note(
                f"Warning: from line {long.line} on, every long term has only zeros after its "
                f"{KEPT_DIGITS}th digit, as if a spreadsheet had rounded it."
            )
        last, place = (ends[-1], -1) if ends[-1].line_step > 0 else (ends[0], 0)
        n, line = last.indices[place], saved.ending.open_line
        if line == last.line_of(n) and not self._is_confirmed(last, place):
            self.note(f"Warning: the last line has no line feed, so {may_be_cut(n)}.")

    def _is_confirmed(self, lines: TermLines, place: int) -> bool:
        return self.known_term(lines.indices[place]) == from_decimal(lines.digits[place])


def _ascending(items: _Items) -> _Items:
    for item in items:
        if isinstance(item, TermLines) and item.indices.step < 0:
            yield from turned_round(chain([item], items))
        else:
            yield item


def _text(item: TermLines | Comment) -> str:
    return f"{item.text}\n" if isinstance(item, Comment) else item.strict_text()
