"""Transforms of a table. Its rows are those in which it is listed: antidiagonals, for an array."""

from collections.abc import Iterable, Iterator
from itertools import islice

from oeisgen._sequence.layout import Layout

Rows = Iterable[list[int]]


def row_sums(rows: Rows, layout: Layout) -> Iterator[int]:
    return map(sum, rows)


def antidiagonal_sums(rows: Rows, layout: Layout) -> Iterator[int]:
    if layout.is_array:
        yield from map(sum, rows)
        return
    waiting: dict[int, int] = {}
    for n, row in enumerate(rows):
        for later, cell in enumerate(row, n):
            waiting[later] = waiting.get(later, 0) + cell
        yield waiting.pop(n, 0)


def column(rows: Rows, layout: Layout, place: int) -> Iterator[int]:
    """That at this place, counted from 0. A row that does not reach it gives 0."""
    for row in islice(rows, rows_before(layout, place), None):
        cells = row[::-1] if layout.order == "falling" else row
        yield cells[place] if place < len(cells) else 0


def diagonal(rows: Rows, layout: Layout, depth: int) -> Iterator[int]:
    """That so far below the main one. In a triangle, the main one is made of the rows' ends."""
    if layout.is_array:
        for k, row in enumerate(islice(rows, depth, None, 2)):
            yield row[-1 - k] if layout.order == "falling" else row[k]
        return
    for row in islice(rows, rows_before(layout, depth), None):
        yield row[-1 - depth] if depth < len(row) else 0


def rows_before(layout: Layout, place: int) -> int:
    """How many are too short to have this place, if the layout tells that."""
    return -(-place // layout.growth) if layout.is_regular else 0
