"""One pass over a span, in which no term goes out before it agrees with the known ones."""

from bisect import bisect_right
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext

from oeisgen._deadline import NEVER, TimeUp
from oeisgen._findings import Tell
from oeisgen._formats.bfile_writer import link_line
from oeisgen._numbers.integers import brief, has_more_digits
from oeisgen._numbers.packed import any_longer
from oeisgen._runs.agreement import Agreement
from oeisgen._runs.computation import Computation
from oeisgen._runs.progress import progress
from oeisgen._runs.search_bounds import bound_in_words, note_bound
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
        self.computation: Computation | None = None  # which knows how far a search has come
        self._stopped = ""  # what the time limit broke off
        self._passed: int | None = None  # a candidate below the search's next term

    def blocks(
        self, workforce: Workforce, tell: Tell, deadline: float = NEVER, show_progress: bool = False
    ) -> Generator[Block, None, None]:
        """For a caller that saves nothing."""
        demand = Demand(self.span, self.max_digits, deadline)
        self.computation = computation = Computation(self.definition, demand, workforce, tell)
        shown = (
            progress(self.definition.name, self.span, computation)
            if show_progress
            else nullcontext()
        )
        with self.noting_its_bound(), shown, closing(computation.blocks()) as source:
            yield from self.admit(source)

    def admit(self, source: Iterable[Block], empty_rows: bool = False) -> Iterator[Block]:
        """As much of the source's blocks as belongs to the span. It may end with TimeUp."""
        try:
            for whole in source:
                if self.span.ends_before(whole):
                    return
                block = self._within_digit_limit(self._within_search(self.span.clip(whole)))
                self._take(block)
                if block.terms or (empty_rows and not whole.terms):
                    yield block
                if self.last == self.definition.last:
                    self.agreement.take_the_end(self.last)
                if self.too_long is not None or self.span.ends_with(block):
                    return
                if block.last < whole.last:  # a saved search has gone further than this one may
                    self._passed = self.definition.search_to
                    break
        except TimeUp as time_up:
            self.timed_out, self._stopped = True, "".join(f"; {each}" for each in time_up.args)
        else:
            self.exhausted = True
            if self.last >= self.span.first:
                self.agreement.take_the_end(self.last)
        self._compare_bound()

    def _take(self, block: Block) -> None:
        if block.terms:
            self.agreement.take(block)
            self.last, self._passed = block.last, block.terms[-1]
            self.last_whole_row = block.row if block.ends_row else None

    def _compare_bound(self) -> None:
        if (bound := self._bound()) is not None:
            self.agreement.take_bound(self.last + 1, bound)

    @property
    def search_bound(self) -> str | None:
        """How far a search has come, as an entry says it."""
        bound = self._bound()
        return None if bound is None else bound_in_words(self.last + 1, bound)

    @contextmanager
    def noting_its_bound(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            note_bound(error, self.search_bound)
            raise

    @property
    def may_go_on(self) -> bool:
        """Whether a later run, with more time or more candidates, has use for this one's work."""
        return self.timed_out or (self.exhausted and self.definition.first_candidate is not None)

    @property
    def early_end(self) -> str | None:
        """Why the run stopped short of its span."""
        if self.timed_out:
            return f"the time limit ran out{self._stopped}"
        if self.too_long is not None:
            return f"a({brief(self.too_long)}) has more than {self.max_digits} digits"
        if self.exhausted:
            return self.definition.open_end or f"the sequence has no a({brief(self.last + 1)})"
        return None

    @property
    def fell_short(self) -> bool:
        return self.span.requested and self.early_end is not None

    def link_line(self, author: str | None, earlier: str | None = None) -> str:
        definition, rows = self.definition, None
        if definition.layout and self.last_whole_row is not None:
            rows = definition.layout.noun, self.last_whole_row
        complete = (self.exhausted or self.last == definition.last) and not definition.open_end
        return link_line(
            definition.name,
            self.span.first,
            self.last,
            rows=rows,
            complete=complete,
            author=author,
            earlier=earlier,
        )

    def _bound(self) -> int | None:
        definition = self.definition
        if definition.first_candidate is None or self.last == definition.last:
            return None
        searched = self.computation.searched_past(self.last + 1) if self.computation else None
        if (bound := self._passed if searched is None else searched) is None:
            return None
        return bound if definition.search_to is None else min(bound, definition.search_to)

    def _within_search(self, block: Block) -> Block:
        if (search_to := self.definition.search_to) is None:
            return block
        return block.ending_at(block.first + bisect_right(block.terms, search_to) - 1)

    def _within_digit_limit(self, block: Block) -> Block:
        limit = self.max_digits
        if not limit or not any_longer(block.terms, limit):
            return block
        numbered = enumerate(block.terms, block.first)
        self.too_long = next(n for n, term in numbered if has_more_digits(term, limit))
        drop_row = block.row is not None and self.span.wants_whole_rows
        return block.ending_at((block.first if drop_row else self.too_long) - 1)
