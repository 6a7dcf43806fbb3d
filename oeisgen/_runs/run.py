"""One pass over a span, in which no term goes out before it agrees with the known ones."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, nullcontext

from oeisgen._deadline import NEVER, TimeUp
from oeisgen._findings import Tell
from oeisgen._formats.bfile_writer import link_line
from oeisgen._numbers.integers import brief, has_more_digits
from oeisgen._numbers.packed import any_longer
from oeisgen._runs.agreement import Agreement
from oeisgen._runs.computation import Computation
from oeisgen._runs.progress import progress
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.span import Demand, Span


class Run:
    """Take the blocks once; afterwards the attributes tell how it went."""

    def __init__(
        self,
        definition: Definition,
        span: Span,
        agreement: Agreement | None = None,
        max_digits: int = 0,
    ) -> None:
        self.definition, self.span, self.max_digits = definition, span, max_digits
        self.agreement = agreement or Agreement(definition, [])
        self.last = span.first - 1
        self.last_whole_row: int | None = None  # set if the last term ends a row
        self.too_long: int | None = None  # the n of the term that broke the digit limit
        self.exhausted = self.timed_out = False

    def blocks(
        self, workforce: Workforce, tell: Tell, deadline: float = NEVER, show_progress: bool = False
    ) -> Generator[Block, None, None]:
        """For a caller that saves nothing."""
        demand = Demand(self.span, self.max_digits, deadline)
        computation = Computation(self.definition, demand, workforce, tell)
        shown = (
            progress(self.definition.name, self.span, computation)
            if show_progress
            else nullcontext()
        )
        with shown, closing(computation.blocks()) as source:
            yield from self.admit(source)

    def admit(self, source: Iterable[Block], empty_rows: bool = False) -> Iterator[Block]:
        """As much of the source's blocks as belongs to the span. It may end with TimeUp."""
        try:
            for whole in source:
                if self.span.ends_before(whole):
                    return
                block = self._within_digit_limit(self.span.clip(whole))
                if block.terms:
                    self.agreement.take(block)
                    self.last = block.last
                    self.last_whole_row = block.row if block.ends_row else None
                if block.terms or (empty_rows and not whole.terms):
                    yield block
                if self.last == self.definition.last:
                    self.agreement.take_the_end(self.last)
                if self.too_long is not None or self.span.ends_with(block):
                    return
        except TimeUp:
            self.timed_out = True
        else:
            self.exhausted = True
            if self.last >= self.span.first:
                self.agreement.take_the_end(self.last)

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
        definition, rows = self.definition, None
        if definition.layout and self.last_whole_row is not None:
            rows = definition.layout.noun, self.last_whole_row
        complete = self.exhausted or self.last == definition.last
        return link_line(
            definition.name,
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
