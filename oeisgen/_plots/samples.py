"""The terms that go into a plot, from a sequence or from a list."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from itertools import count as count_from
from math import isqrt
from typing import Literal, NamedTuple

from oeisgen._deadline import gather_in_time
from oeisgen._errors import UsageError
from oeisgen._numbers.integers import brief, require_integer
from oeisgen._plots.points import MAX_POINTS, Points, too_many_points
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.tables import Array, Triangle

Reading = Literal["rows", "falling", "rising"]

DEFAULT_TERMS = 1000
DEFAULT_ROWS = 64
_DEFAULT_CELLS = 10**5  # for rows that grow fast
_DEFAULT_BITS = 10**6  # for terms that grow fast
_MAX_ROWS = 10**5


class Sample(NamedTuple):
    """`lengths` are those of a table's rows or antidiagonals; the last may be incomplete.

    `remark` says why a default range was cut short.
    """

    title: str
    points: Points
    lengths: list[int] | None = None
    reading: Reading = "rows"
    remark: str | None = None


def sample_terms(title: str, offset: int, terms: Iterable[int]) -> Sample:
    points = Points(offset)
    points.extend(terms)
    if not points:
        raise UsageError("there are no terms to plot")
    return Sample(title, points)


def wanted_count(offset: int, n: int | None, count: int | None, rows: int | None) -> int | None:
    """The number of terms in a range, if it is given by `n` or `count`."""
    if [n, count, rows].count(None) < 2:
        raise UsageError("the range is given twice: use only one of n, count and rows")
    if n is not None:
        count = require_integer("n", n, minimum=offset) - offset + 1
    if count is not None and require_integer("count", count, minimum=1) > MAX_POINTS:
        raise too_many_points()
    return count


def sample_sequence(
    sequence: Sequence, n: int | None, count: int | None, rows: int | None
) -> Sample:
    """With no range, the default number of terms or rows, or as many as come in ten seconds."""
    offset, name = sequence.offset, sequence.name
    count = wanted_count(offset, n, count, rows)
    if count is not None and sequence.last is not None and count > len(sequence):
        raise UsageError(f"{name} ends at n = {sequence.last}: no a({offset + count - 1})")
    title = f"{name}: {sequence.title}" if sequence.title else name
    if isinstance(sequence, Triangle | Array):
        sample = _sample_table(title, sequence, count, rows)
    elif rows is not None:
        raise UsageError(f"{name} is not a triangle or array: give n or count, not rows")
    elif count:
        sample = sample_terms(title, offset, islice(sequence, count))
    else:
        singly, remark = _within_reach([term] for term in islice(sequence, DEFAULT_TERMS))
        sample = sample_terms(title, offset, chain.from_iterable(singly))._replace(remark=remark)
    if len(sample.points) < (count or 1):
        raise UsageError(f"{name} ends before a({brief(offset + len(sample.points))})")
    return sample


def shaped_like(sequence: Sequence, sample: Sample) -> Sample:
    """A file's terms with the title of its sequence, and with its rows if that is a table."""
    sample = sample._replace(title=f"{sample.title}: {sequence.title or sequence.name}")
    if sample.points.offset != sequence.offset or not isinstance(sequence, Triangle | Array):
        return sample
    if isinstance(sequence, Array):
        return sample._replace(lengths=regular_lengths(sample), reading=sequence.antidiagonals)
    # Only its generator knows how long a triangle's rows are, so that gets the usual time.
    rows = _holding(len(sample.points), islice(_rows(sequence), _MAX_ROWS))
    lengths, _ = gather_in_time(map(len, rows))
    return sample._replace(lengths=lengths) if sum(lengths) >= len(sample.points) else sample


def regular_lengths(sample: Sample) -> list[int]:
    """Enough rows of 1, 2, 3, ... terms to hold the sample."""
    return list(range(1, isqrt(2 * len(sample.points)) + 2))


def _sample_table(
    title: str, table: Triangle | Array, count: int | None, rows: int | None
) -> Sample:
    most = count or (MAX_POINTS + 1 if table.last is None else len(table))
    stream, remark = _rows(table), None
    if rows is not None:
        last = require_integer("rows", rows, table.offset, table.offset + _MAX_ROWS)
        end = table._row_start(last + 1)
        if end is not None and end - table.offset > MAX_POINTS:
            raise too_many_points()
        stream = islice(stream, last - table.offset + 1)
    elif count is None:
        stream = _holding(min(most, _DEFAULT_CELLS), islice(stream, DEFAULT_ROWS))
        stream, remark = _within_reach(stream)
    points, lengths = Points(table.offset), []
    for row in _holding(most, islice(stream, 10 * _MAX_ROWS)):
        lengths.append(min(len(row), most - len(points)))
        points.extend(row[: lengths[-1]])
    reading: Reading = table.antidiagonals if isinstance(table, Array) else "rows"
    return Sample(title, points, lengths, reading, remark)


def _rows(table: Triangle | Array) -> Iterator[list[int]]:
    """A triangle's rows, or an array's antidiagonals."""
    if isinstance(table, Triangle):
        return map(table.row, count_from(table.offset))
    terms = iter(table)  # one stream, since a built-in may compute each antidiagonal from the last
    return takewhile(bool, (list(islice(terms, size)) for size in count_from(1)))


def _holding(terms: int, rows: Iterator[list[int]]) -> Iterator[list[int]]:
    """The rows up to the one that brings so many terms."""
    for row in rows:
        yield row
        if (terms := terms - len(row)) <= 0:
            return


def _within_reach(rows: Iterator[list[int]]) -> tuple[Iterator[list[int]], str | None]:
    """The rows that come in time, up to the first with a huge term; and why they stop early."""
    remark = None

    def until_huge() -> Iterator[list[int]]:
        nonlocal remark
        for row in rows:
            yield row
            if any(term.bit_length() > _DEFAULT_BITS for term in row):
                remark = f"a term has over {_DEFAULT_BITS} bits; give a range to go on"
                return

    gathered, excuse = gather_in_time(until_huge())
    if excuse and not gathered:
        raise UsageError(f"there are no terms to plot: {excuse}")
    return iter(gathered), excuse or remark
