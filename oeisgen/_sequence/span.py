"""The range that a run is asked for."""

from dataclasses import dataclass
from typing import NamedTuple

from oeisgen._deadline import NEVER
from oeisgen._errors import LimitError, UsageError
from oeisgen._numbers.integers import brief, require_integer
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import MAX_TERMS, Definition
from oeisgen._sequence.method import NO_LIMIT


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
        if self.last is not None and block.last >= self.last:
            return self.requested or block.row is None or block.ends_row
        return block.row is not None and block.row == self.last_row and block.ends_row

    def ends_before(self, block: Block) -> bool:
        """This happens when the last row is empty, or lies before the start."""
        return block.row is not None and self.last_row is not None and block.row > self.last_row


@dataclass
class Demand:
    """How far the loop may compute ahead. Whoever reads the loop may change this as it goes.

    Beyond the span, the loop computes one unit at a time, and only when it is asked for more.
    """

    span: Span
    max_digits: int = 0  # nothing is computed ahead of a longer term; 0 is no limit
    deadline: float = NEVER  # a reading of time.monotonic, at which TimeUp is raised

    @property
    def max_bits(self) -> int:
        """No term within the digit limit has more."""
        return self.max_digits * 10 // 3 + 1 if self.max_digits else NO_LIMIT


def plan_span(
    definition: Definition,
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
        raise UsageError(f"the range is given twice: use only one of --{' and --'.join(given)}")
    first = definition.offset if start is None else _index(definition, "the start", start)
    if rows is not None:
        span = _row_span(definition, first, require_integer("rows", rows))
    elif count is not None:
        if (count := require_integer("count", count)) < 1:
            raise UsageError(f"the range is empty: count must be at least 1, not {brief(count)}")
        span = Span(first, first + count - 1)
    elif n is not None:
        span = Span(first, _index(definition, "n", n))
    else:
        definition.check_reach(first)
        reach = default_last if definition.reach is None else definition.reach
        span = Span(first, min(default_last, reach), requested=False)
    _check_extent(definition, span)
    return span


def _index(definition: Definition, name: str, value: int) -> int:
    n = require_integer(name, value)
    if n < definition.offset:
        raise UsageError(
            f"{name} = {brief(n)} is below the offset: "
            f"{definition.name} starts at n = {definition.offset}"
        )
    return n


def _row_span(definition: Definition, first: int, row: int) -> Span:
    if (layout := definition.layout) is None:
        raise UsageError(f"{definition.name} is not a triangle or array: give --n or --count")
    if row < definition.offset:
        raise UsageError(
            f"rows = {brief(row)} is below the offset: "
            f"{definition.name} starts at {layout.noun} {definition.offset}"
        )
    if layout.is_regular:
        return Span(first, layout.indices(row).stop - 1, row)
    if definition.method is not definition.of_shape:
        raise UsageError(f"{definition.name} is not computed by rows: give --n or --count")
    definition.check_reach(first)
    return Span(first, None, row)


def _check_extent(definition: Definition, span: Span) -> None:
    if span.last is None:
        size = (span.last_row or 0) - definition.offset + 1  # taking a row for one term at least
    else:
        size = span.last - span.first + 1
        if size < 1:
            raise UsageError(f"the range n = {brief(span.first)}..{brief(span.last)} is empty")
        if definition.last is not None and span.last > definition.last:
            raise UsageError(
                f"{definition.name} ends at n = {definition.last}: no a({brief(span.last)})"
            )
        definition.check_reach(span.last)
    if size > MAX_TERMS:
        raise LimitError(
            f"{brief(size)} terms are out of reach: the limit is {MAX_TERMS} in one run"
        )
