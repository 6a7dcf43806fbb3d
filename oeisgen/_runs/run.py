"""One pass over a span, in which no term goes out before it agrees with the published ones."""

from collections.abc import Iterable, Iterator

from oeisgen._builtin.shipped import references_for
from oeisgen._deadline import TimeUp
from oeisgen._errors import MismatchError
from oeisgen._formats.bfile_writer import link_line
from oeisgen._numbers.integers import brief, has_more_digits
from oeisgen._numbers.packed import any_longer
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._sequence.span import Span
from oeisgen._sequence.tables import Table


class Run:
    """Iterate once for the blocks; afterwards the attributes tell how it went."""

    def __init__(self, sequence: Sequence, span: Span, max_digits: int = 0) -> None:
        self.sequence, self.span, self.max_digits = sequence, span, max_digits
        self.last = span.first - 1
        self.last_whole_row: int | None = None  # set if the last term ends a row
        self.too_long: int | None = None  # the n of the term that broke the digit limit
        self.exhausted = self.timed_out = False
        self._references = [(each, max(each.terms)) for each in references_for(sequence)]
        self.agreed = {reference.source: 0 for reference, _ in self._references}
        for reference, _ in self._references:
            if fault := reference.offset_fault(sequence):
                raise MismatchError(f"{sequence.name}: {fault}")

    def __iter__(self) -> Iterator[Block]:
        return self.admit(self.sequence._stream(self.span.first, self.span.exact_size))

    def admit(self, source: Iterable[Block], empty_rows: bool = False) -> Iterator[Block]:
        """As much of the source's blocks as belongs to the span. It may end with TimeUp."""
        try:
            for whole in source:
                if not whole.terms and whole.row is None:
                    continue
                if self.span.ends_before(whole):
                    return
                block = self._within_digit_limit(self.span.clip(whole))
                if block.terms:
                    self._compare(block)
                    self.last = block.last
                    self.last_whole_row = block.row if block.ends_row else None
                if block.terms or (empty_rows and not whole.terms):
                    yield block
                if self.too_long is not None or self.span.ends_with(block):
                    return
        except TimeUp:
            self.timed_out = True
        else:
            self._note_the_end()

    def _note_the_end(self) -> None:
        self.exhausted = True
        for reference, last in self._references:
            if self.span.first <= self.last < last:
                raise MismatchError(
                    f"{self.sequence.name} ends at n = {self.last}, "
                    f"but {reference.source} goes on to n = {last}"
                )

    @property
    def early_end(self) -> str | None:
        """Why the run stopped short of its span."""
        if self.timed_out:
            return "the time limit ran out"
        if self.too_long is not None:
            return f"a({brief(self.too_long)}) has more than {self.max_digits} digits"
        return f"the sequence has no a({brief(self.last + 1)})" if self.exhausted else None

    @property
    def fell_short(self) -> bool:
        return self.span.requested and self.early_end is not None

    def link_line(self, author: str | None, earlier: str | None = None) -> str:
        sequence, rows = self.sequence, None
        if isinstance(sequence, Table) and self.last_whole_row is not None:
            rows = sequence._row_noun, self.last_whole_row
        complete = self.exhausted or self.last == sequence.last
        return link_line(
            sequence.name,
            self.span.first,
            self.last,
            rows=rows,
            complete=complete,
            author=author,
            earlier=earlier,
        )

    def _within_digit_limit(self, block: Block) -> Block:
        limit = self.max_digits
        if not limit or not any_longer(block.terms, limit):
            return block
        numbered = enumerate(block.terms, block.first)
        self.too_long = next(n for n, term in numbered if has_more_digits(term, limit))
        drop_row = block.row is not None and self.span.wants_whole_rows
        return block.ending_at((block.first if drop_row else self.too_long) - 1)

    def _compare(self, block: Block) -> None:
        for reference, last in self._references:
            for n in range(block.first, min(block.last, last) + 1):
                if n in reference.terms:
                    if fault := reference.term_fault(n, block.terms[n - block.first]):
                        raise MismatchError(f"{self.sequence.name}: {fault}")
                    self.agreed[reference.source] += 1
