"""Whatever another program saved, as the lines of a b-file. A doubt is an error, never a guess."""

import re
from collections.abc import Callable, Iterable, Iterator

from oeisgen._errors import FormatError
from oeisgen._findings import Finding, Tell, raise_if_error
from oeisgen._formats.bfile_lines import Comment, Pairs, Scanned, scan_lines
from oeisgen._formats.decimals import exact_integer
from oeisgen._formats.ending import Ending
from oeisgen._formats.entry import Entry
from oeisgen._formats.entry_reader import entry_form, only_entry, scan_entries
from oeisgen._formats.hints import Hints
from oeisgen._formats.layouts import Row, RowReader
from oeisgen._formats.pattern_advice import pattern_advice
from oeisgen._formats.skipping import Skipped
from oeisgen._formats.text import Text, peek
from oeisgen._formats.transcript import without_chatter
from oeisgen._formats.wrapping import unwrapped
from oeisgen._numbers.integers import to_decimal, to_decimals

_BATCH = 4096  # rows


class SavedTerms:
    """Reads one file. `first_index` is asked only if its terms have no indices."""

    def __init__(self, path: str, hints: Hints, first_index: Callable[[], int], note: Tell) -> None:
        self._path, self._hints, self._first_index, self._note = path, hints, first_index, note
        self._reader = RowReader(path, hints, note)
        self._head = ""
        self._is_entry = False
        self.ending = Ending()

    @property
    def is_table(self) -> bool:
        return not (self._is_entry or self._reader.is_list or self._hints.pattern)

    @property
    def has_unnamed_indices(self) -> bool:
        """They may only count rows. A printed Series has no header, but ends with its dtype."""
        is_series = re.search(r"(?m)^(Name: .*)?dtype: ", self._head) and self.is_table
        return self._reader.has_unnamed_indices or (bool(is_series) and not self._hints.columns)

    def scan(self, source: Text) -> Iterator[Scanned]:
        self._head, source = peek(source)
        pattern, reader, skipped = self._hints.pattern, self._reader, Skipped(self._note)
        form = None if pattern else entry_form(self._head)
        if form == "json" and not re.search('"(number|draft|results)"|^[^{]*$', self._head):
            reason = "this JSON is no entry; save the terms alone, as a list or as {n: a(n)}"
            raise FormatError(self._path, None, reason)
        if form and not (form == "draft" and self._hints.columns):
            self._is_entry = True
            yield from self._of_entry(self.ending.watch(source))
            return
        self._head, source = peek(self.ending.watch(unwrapped(source, self._path)))
        if pattern is not None:
            yield from self._numbered(reader.logged_rows(source, pattern, skipped))
        else:
            head, source = peek(without_chatter(source, self._path, skipped))
            if reader.is_bfile(head):
                yield from scan_lines(source, self._path, exact_integer)
            else:
                yield from self._numbered(reader.rows(head, source))
        skipped.close()

    def advised(self, error: FormatError) -> FormatError:
        """With a pattern to try, if the file looks like a log."""
        is_read = re.search("missing|repeated|order|two sequences|ambiguous|exact", error.reason)
        if self._is_entry or self._hints.pattern or is_read:
            return error
        advice = pattern_advice(self._head, error.line, self._path)
        return FormatError(error.path, error.line, error.reason + advice)

    def _of_entry(self, source: Text) -> Iterator[Pairs | Comment]:
        entries = []
        for item in scan_entries(source, self._path):
            if isinstance(item, Entry):
                entries.append(item)
            else:
                self._tell_of(item)
        entry = only_entry(entries, self._path)
        line, terms = entry._line("S") or 1, entry.terms
        if terms and re.search(rf", *{to_decimal(terms[-1])}$", self.ending.open_text):
            self.ending.open_line = line  # which all the terms are said to be on
        first = self._first_index() if entry.offset is None and terms else entry.offset
        for n, term in enumerate(terms, first or 0):
            yield Pairs(line, [to_decimal(n)], [to_decimal(term)])

    def _tell_of(self, finding: Finding) -> None:
        raise_if_error(finding)
        if finding.code == "data-comma":
            self._note(f"Warning: {finding.message}")
        elif finding.code == "skipped-text":
            self._note(f"Line {finding.line}: {finding.message}.")

    def _numbered(self, rows: Iterable[Row]) -> Iterator[Pairs | Comment]:
        """Give each term its index, and place the comments."""
        comments, n = self._reader.comments, None
        for pairs in _batches(rows):
            if not pairs.indices:
                n = self._first_index() if n is None else n
                pairs.indices.extend(to_decimals(list(range(n, n + len(pairs.terms)))))
                n += len(pairs.terms)
            while comments and comments[0].line < pairs.line:
                yield comments.pop(0)
            yield pairs
        yield from comments


def _batches(rows: Iterable[Row]) -> Iterator[Pairs]:
    """The rows of consecutive lines, together."""
    batch = Pairs(0, [], [])
    for row in rows:
        line, size = row.line if isinstance(row, Pairs) else row[0].line, len(batch.terms)
        if isinstance(row, Pairs) or size == _BATCH or line != batch.line + size:
            if size:
                yield batch
            batch = Pairs(line, [], [])
        if isinstance(row, Pairs):
            yield row
        else:
            batch.indices.extend(number.digits for number in row[:-1])
            batch.terms.append(row[-1].digits)
    if batch.terms:
        yield batch
