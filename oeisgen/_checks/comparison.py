"""A file's terms against every source, with the shift that explains a mismatch, if any."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from oeisgen._findings import Compared, Finding, Severity
from oeisgen._numbers.integers import brief, counted
from oeisgen._runs.computed_terms import ComputedTerms
from oeisgen._sequence.block import Block
from oeisgen._sequence.known import KnownTerms, ListedTerms, compare, fits_reversed, reversal_hint
from oeisgen._sequence.layout import Layout

LineOf = Callable[[int], int | None]

_SHIFTS = sorted(set(range(-5, 6)) - {0}, key=abs)
_HEAD = 50  # opening terms kept, to tell a shifted file from a dropped term
_EVIDENCE = 3  # terms that a shift must fit before it is named


@dataclass
class _Mismatch:
    n: int
    line: int | None
    found: int
    expected: int
    count: int = 0
    fits: dict[int, int] = field(default_factory=lambda: dict.fromkeys(_SHIFTS, 0))  # by shift


class _Record:
    """How the file has fared against one source."""

    def __init__(self, source: KnownTerms) -> None:
        self.source = source
        self.compared = 0
        self.mismatch: _Mismatch | None = None
        self._head_fits: set[int] = set()

    def take(self, block: Block, head: Block, line_of: LineOf) -> list[range]:
        """Returns the indices that the source had."""
        shared, differences = compare(block, self.source)
        self.compared += sum(map(len, shared))
        if differences and self.mismatch is None:
            n, found, expected = differences[0]
            self.mismatch = _Mismatch(n, line_of(n), found, expected)
            if head.first <= n <= head.last:
                self._head_fits = set(self._fitting(head, _SHIFTS))
        if (mismatch := self.mismatch) is not None:
            mismatch.count += len(differences)
            if (later := block.starting_at(mismatch.n)).terms:
                fitting = self._fitting(later, list(mismatch.fits))
                mismatch.fits = {shift: mismatch.fits[shift] + n for shift, n in fitting.items()}
        return shared

    def reversal(self, head: Block, layout: Layout) -> str:
        """The commonest mistake in a table is to read it the other way round."""
        if not (self.mismatch and self.mismatch.n <= head.last and head.first == layout.offset):
            return ""
        rows = self.source.blocks(range(head.first, head.last + 1))
        if layout.is_regular:
            rows = list(layout.in_rows(rows))
        rows = [row for row in rows if row.row is not None]
        is_reversed = fits_reversed(rows, ListedTerms("", head.first, [head]))
        return reversal_hint(layout) if is_reversed else ""

    def explanation(self, first: int) -> str:
        mismatch = self.mismatch
        if mismatch is None or mismatch.count < 2:
            return ""
        shift = next((shift for shift, n in mismatch.fits.items() if n >= _EVIDENCE), None)
        if shift is None:
            return ""
        if shift in self._head_fits and first != self.source.offset:
            return f"; the terms fit with every index {_moved(shift)}"
        cause = "dropped" if shift > 0 else "inserted"
        terms = "a term was" if abs(shift) == 1 else f"{abs(shift)} terms were"
        return f"; the rest fit with every index {_moved(shift)}, as if {terms} {cause} here"

    def _fitting(self, block: Block, shifts: list[int]) -> dict[int, int]:
        """The shifts that no term contradicts, each with the number of terms that it fits."""
        fits = {}
        for shift in shifts:
            shared, differences = compare(block, self.source, shift)
            if not differences:
                fits[shift] = sum(map(len, shared))
        return fits


class Extent(NamedTuple):
    """What a file was compared with, without the terms themselves."""

    compared: Compared
    has_generator: bool
    summary: str


class Comparison:
    """Feed it the terms in ascending order, then ask for the findings."""

    def __init__(
        self, path: str, generator: ComputedTerms | None, published: Sequence[KnownTerms]
    ) -> None:
        self._path, self._generator = path, generator
        self._records = [_Record(source) for source in (generator, *published) if source]
        self._head: Block | None = None
        # The first n that the generator lacks, with its term and its line.
        self._first_unknown: tuple[int, int, int | None] | None = None
        self.compared = Compared(generator=0, published=0)

    @property
    def has_sources(self) -> bool:
        return bool(self._records)

    def take(self, block: Block, line_of: LineOf) -> None:
        head = self._head or Block(block.first, [])
        if len(head.terms) < _HEAD and head.last + 1 == block.first:
            head = self._head = Block(head.first, [*head.terms, *block.terms[:_HEAD]])
        published: set[int] = set()
        for record in self._records:
            shared = record.take(block, head, line_of)
            if record.source is not self._generator:
                published.update(*shared)
                continue
            self.compared["generator"] += sum(map(len, shared))
            n = shared[-1].stop if shared else max(block.first, record.source.offset)
            if n <= block.last and self._first_unknown is None:
                self._first_unknown = n, block.terms[n - block.first], line_of(n)
        self.compared["published"] += len(published)

    def findings(self, first: int, line: int | None, incomplete: Severity) -> Iterator[Finding]:
        """`first` is the file's offset, stated on `line`. Sources that say the same speak once."""
        offsets: dict[int, list[_Record]] = {}
        mismatches: dict[tuple[int, int], list[_Record]] = {}
        for record in self._records:
            if record.source.offset != first:
                offsets.setdefault(record.source.offset, []).append(record)
            if mismatch := record.mismatch:
                mismatches.setdefault((mismatch.n, mismatch.expected), []).append(record)
        for offset, records in offsets.items():
            message = f"the terms start at n = {brief(first)}, but at n = {brief(offset)}"
            cause = records[0].explanation(first)
            yield Finding(
                self._path, line, "error", "offset", f"{message} in {_names(records)}{cause}"
            )
        for records in mismatches.values():
            yield from self._wrong_term(records, first)
        yield from self._beyond_the_generator(incomplete)

    def extent(self) -> Extent:
        return Extent(self.compared, self._generator is not None, self._summary())

    def _summary(self) -> str:
        parts = [f"{record.compared} with {record.source.label}" for record in self._records]
        if not parts:
            return "checked for format only: there is no generator and no published term"
        return f"compared {', '.join(parts)}" + ("" if self._generator else "; no generator")

    def _wrong_term(self, records: list[_Record], first: int) -> Iterator[Finding]:
        record = records[0]
        if mismatch := record.mismatch:
            verb = "differs" if mismatch.count == 1 else "differ"
            message = (
                f"a({brief(mismatch.n)}) is {brief(mismatch.found)}, "
                f"but {brief(mismatch.expected)} in {_names(records)}; "
                f"{mismatch.count} of {counted(record.compared, 'term')} {verb}"
                f"{self._reversal(record) or record.explanation(first)}"
            )
            yield Finding(self._path, mismatch.line, "error", "wrong-term", message)

    def _reversal(self, record: _Record) -> str:
        if self._head is None:
            return ""
        layout = self._generator.definition.layout if self._generator else None
        return record.reversal(self._head, layout or Layout(self._head.first, "falling"))

    def _beyond_the_generator(self, incomplete: Severity) -> Iterator[Finding]:
        if self._generator is None or self._first_unknown is None:
            return
        (n, term, line), last = self._first_unknown, self._generator.last
        bound = self._generator.searched_past(n)
        if bound is not None and term <= bound:
            message = f"a({brief(n)}) is {brief(term)}, but the generator's search passes that"
            yield Finding(self._path, line, "error", "missed-term", message)
        elif last is not None and n > last:
            message = f"there is no a({brief(n)}): the generator ends at n = {brief(last)}"
            yield Finding(self._path, line, "error", "past-the-end", message)
        else:
            reason = self._generator.gave_up or "the indices are out of order"
            message = f"from a({brief(n)}) on, terms were not compared with the generator: {reason}"
            yield Finding(self._path, line, incomplete, "not-compared", message)


def _moved(shift: int) -> str:
    return f"{'raised' if shift > 0 else 'lowered'} by {abs(shift)}"


def _names(records: list[_Record]) -> str:
    return " and ".join(record.source.label for record in records)
