"""The parts of a table that are searched by themselves, numbered as a formula reads its cells."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, pairwise

from oeisgen._formats.entry import Entry
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import PastEndError
from oeisgen._formulas.terms import Table, Terms
from oeisgen._guessing.evidence import MIN_CONFIRMED
from oeisgen._guessing.notation import shifted
from oeisgen._guessing.subject import Subject
from oeisgen._sequence.definition import Definition

_LINES = 4  # of each kind


def table_of_entry(entry: Entry, terms: list[int], offset: int) -> Table:
    """Its name may tell that it is an array, and where n and k begin."""
    return Table(Terms("a", offset, terms, None, frozenset({"tabl"}), entry.name), Choices())


def table_of(definition: Definition, terms: list[int], row_ends: list[int]) -> Table | None:
    """Only the computed rows, whose last indices are `row_ends`, show a Triangle's shape."""
    listed, layout = Terms.computed(definition, terms), definition.layout
    if layout and not layout.is_regular:
        lengths = [b - a for a, b in pairwise([definition.offset - 1, *row_ends])]
        growth = next((g for g in (1, 2) if lengths == [*range(1, g * len(lengths) + 1, g)]), 0)
        if not (growth and lengths):
            return None
        listed = replace(listed, layout=layout._replace(growth=growth))
    return Table(listed, Choices()) if listed.layout or "tabl" in listed.keywords else None


def parts_of(table: Table) -> list[Subject]:
    """Those that have enough terms for any guess."""
    parts = _parts_of_array(table) if table.is_array else _parts_of_triangle(table)
    return [part for part in parts if len(part.terms) > MIN_CONFIRMED]


def _parts_of_triangle(table: Table) -> Iterator[Subject]:
    top, left = table.first_row, table.first_column
    growth = table.terms.layout.growth if table.terms.layout else 1
    corner = left - growth * top  # row n ends with k = growth*n + corner
    firsts = [top - (-place // growth) for place in range(_LINES)]  # the rows that are so long
    for place, first in enumerate(firsts):
        yield _line(table, f"column {left + place}", first, (1, 0), (0, left + place))
    for place, first in enumerate(firsts):
        yield _line(table, f"diagonal {place}", first, (1, 0), (growth, corner - place))

    def term(shift: int) -> str:
        last = _index((growth, corner), shift)
        return f"Sum_{{k={left}..{last}}} T({shifted('n', shift)},k)"

    yield Subject(_sums(table), top, "row sums", term)


def _parts_of_array(table: Table) -> Iterator[Subject]:
    top, left = table.first_row, table.first_column
    for k in range(left, left + _LINES):
        yield _line(table, f"column {k}", top, (1, 0), (0, k))
    for n in range(top, top + _LINES):
        yield _line(table, f"row {n}", left, (0, n), (1, 0))
    for place in range(_LINES):
        yield _line(table, f"diagonal {place}", top + place, (1, 0), (1, left - top - place))

    def term(shift: int) -> str:
        last = shifted("n", shift + left - top)
        return f"Sum_{{k={left}..{last}}} T({shifted('n-k', shift + left)},k)"

    yield Subject(_sums(table), top, "antidiagonal sums", term)


def _line(
    table: Table, name: str, first: int, row: tuple[int, int], column: tuple[int, int]
) -> Subject:
    """From n = first on. The row and the column are each a multiple of n plus a number."""
    terms = []
    with suppress(PastEndError):
        for n in count(first):
            terms.append(table.cell(row[0] * n + row[1], column[0] * n + column[1]))
    return Subject(terms, first, name, lambda s: f"T({_index(row, s)},{_index(column, s)})")


def _index(line: tuple[int, int], shift: int) -> str:
    slope, number = line
    if slope == 0:
        return str(number)
    return shifted("n" if slope == 1 else f"{slope}*n", number + slope * shift)


def _sums(table: Table) -> list[int]:
    return [sum(term for _, _, term in table.cells(row)) for row in range(table.whole_rows)]
