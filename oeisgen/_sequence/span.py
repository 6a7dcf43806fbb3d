"""The range that a run is asked for."""

from typing import NamedTuple

from oeisgen._errors import LimitError, UsageError
from oeisgen._numbers.integers import brief, require_integer
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._sequence.tables import Table

MAX_TERMS = 10**10


class Span(NamedTuple):
    """From index `first` to index `last`, or to the end of `last_row`.

    `last` is None only for irregular rows, whose lengths are not known until they are computed.
    A span that was not `requested` is a default: it finishes the row that holds `last`.
    """

    first: int
    last: int | None
    last_row: int | None = None
    requested: bool = True

    @property
    def wants_whole_rows(self) -> bool:
        return self.last_row is not None or not self.requested

    @property
    def exact_size(self) -> int | None:
        return self.last - self.first + 1 if self.last is not None and self.requested else None

    def clip(self, block: Block) -> Block:
        if self.last is None or (block.row is not None and not self.requested):
            return block
        return block.ending_at(self.last)

    def ends_with(self, block: Block) -> bool:
        if self.last is not None:
            return block.last >= self.last and (
                self.requested or block.row is None or block.ends_row
            )
        return block.row == self.last_row

    def ends_before(self, block: Block) -> bool:
        """This happens when the last row is empty, or lies before the start."""
        return block.row is not None and self.last_row is not None and block.row > self.last_row


def plan_span(
    sequence: Sequence,
    *,
    n: int | None = None,
    count: int | None = None,
    rows: int | None = None,
    start: int | None = None,
    default_last: int,
) -> Span:
    """Turn a caller's range into a Span, refusing one that is empty, doubled or out of reach."""
    ranges = {"n": n, "count": count, "rows": rows}
    given = [name for name, value in ranges.items() if value is not None]
    if len(given) > 1:
        raise UsageError(f"the range is given twice: use only one of {' and '.join(given)}")
    first = sequence.offset if start is None else _index(sequence, "the start", start)
    if rows is not None:
        span = _row_span(sequence, first, require_integer("rows", rows))
    elif count is not None:
        if (count := require_integer("count", count)) < 1:
            raise UsageError(f"the range is empty: count must be at least 1, not {brief(count)}")
        span = Span(first, first + count - 1)
    elif n is not None:
        span = Span(first, _index(sequence, "n", n))
    else:
        sequence._check_reach(first)
        last = min(end for end in (default_last, sequence.last, sequence._limit) if end is not None)
        span = Span(first, last, requested=False)
    _check_extent(sequence, span)
    return span


def _index(sequence: Sequence, name: str, value: int) -> int:
    n = require_integer(name, value)
    if n < sequence.offset:
        raise UsageError(
            f"{name} = {brief(n)} is below the offset: "
            f"{sequence.name} starts at n = {sequence.offset}"
        )
    return n


def _row_span(sequence: Sequence, first: int, row: int) -> Span:
    if not isinstance(sequence, Table):
        raise UsageError(f"{sequence.name} is not a triangle or array: give n or count, not rows")
    if row < sequence.offset:
        raise UsageError(
            f"rows = {brief(row)} is below the offset: "
            f"{sequence.name} starts at {sequence._row_noun} {sequence.offset}"
        )
    following = sequence._row_start(row + 1)
    return Span(first, None if following is None else following - 1, row)


def _check_extent(sequence: Sequence, span: Span) -> None:
    if span.last is None:
        size = (span.last_row or 0) - sequence.offset + 1  # taking a row for one term at least
    else:
        size = span.last - span.first + 1
        if size < 1:
            raise UsageError(f"the range n = {brief(span.first)}..{brief(span.last)} is empty")
        if sequence.last is not None and span.last > sequence.last:
            raise UsageError(
                f"{sequence.name} ends at n = {sequence.last}: no a({brief(span.last)})"
            )
        sequence._check_reach(span.last)
    if size > MAX_TERMS:
        raise LimitError(
            f"{brief(size)} terms are out of reach: the limit is {MAX_TERMS} in one run"
        )
