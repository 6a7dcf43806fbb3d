"""The rows that an example shows of a table, as after "Triangle begins:"."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, product
from typing import NamedTuple

from oeisgen._formats.entry import Entry
from oeisgen._numbers.integers import brief, from_decimal
from oeisgen._sequence.layout import Layout

TYPOGRAPHY = str.maketrans("\t\N{NO-BREAK SPACE}\N{MINUS SIGN}", "  -")

_HEADING = re.compile(r"(?i)\b(triangle|table|array|rows|corner)\b.*(\b(begins?|starts?|are)\b|:$)")
_LABEL = re.compile(  # as in "3:", "n=3 |", "[3]" and "Row 3"
    r"(?i) *(?:(?:row +|n *= *)?[0-9]+ *[:|)]|\[ *[0-9]+ *\]:?(?= *[-\[0-9])"
    r"|(?:row +|n *= *)[0-9]+)"
)
_NUMBERS = re.compile(r"[-0-9 ,;.|\[\](){}]+")
_MOST_ROWS, _MOST_HEADINGS = 200, 4  # lines
_LEAST_RIGHT, _MOST_WRONG = 4, 3  # cells, for the rows to be taken for this table's
_LEAST_SHARE = 0.7


class _Row(NamedTuple):
    line: int | None
    numbers: list[int]


class _Cell(NamedTuple):
    line: int | None
    number: int
    place: int  # of its term in DATA


Places = Callable[[int, int], int | None]  # by row and column


def row_faults(entry: Entry, terms: list[int]) -> Iterator[tuple[int | None, str]]:
    """The first in each table, with its line."""
    for rows in _tables(entry):
        wrong = [cell for cell in _cells(rows, terms) if cell.number != terms[cell.place]]
        for line, number, place in wrong[:1]:
            term = f"a({(entry.offset or 0) + place}) = {brief(terms[place])}"
            yield line, f"has {brief(number)} in this row where DATA has {term}"


def row_lengths(entry: Entry, terms: list[int]) -> list[int]:
    """Those of an irregular table, as far as its example shows them."""
    for rows, skipped in product(_tables(entry) if "tabf" in entry.keywords else (), (0, 1)):
        lengths, place = [], 0
        for row in rows:
            numbers = row.numbers[skipped:]
            if terms[place : place + len(numbers)] != numbers:
                break
            lengths.append(len(numbers))
            place += len(numbers)
        if len(lengths) > 2:
            return lengths
    return []


def _tables(entry: Entry) -> Iterator[list[_Row]]:
    """The lines of numbers after each heading. The first may only number the columns."""
    fields = [] if {"tabl", "tabf"}.isdisjoint(entry.keywords) else entry._tagged("e")
    for place, heading in enumerate(fields):
        if not _HEADING.search(heading.text[-200:]):
            continue
        rows: list[_Row] = []
        for count, field in enumerate(fields[place + 1 : place + _MOST_ROWS]):
            text = field.text.translate(TYPOGRAPHY)
            text = text[label.end() :] if (label := _LABEL.match(text)) else text
            if _NUMBERS.fullmatch(text) and (numbers := re.findall("-?[0-9]+", text)):
                rows.append(_Row(field.line, list(map(from_decimal, numbers))))
            elif rows or count >= _MOST_HEADINGS or _HEADING.search(field.text[-200:]):
                break
        yield rows


def _cells(rows: list[_Row], terms: list[int]) -> list[_Cell]:
    """By the layout that fits best. There are none unless it is clearly the one that was meant."""
    best, best_merit = list[_Cell](), (_LEAST_SHARE, 0)
    for first_row, first_column in product((0, 1), repeat=2):
        cut = [_Row(line, numbers[first_column:]) for line, numbers in rows[first_row:]]
        for places in _layouts(cut):
            cells = list(_placed(cut, places, len(terms)))
            right = sum(cell.number == terms[cell.place] for cell in cells)
            if right >= _LEAST_RIGHT and len(cells) - right <= _MOST_WRONG:
                merit = right / len(cells), right
                if merit > best_merit:
                    best, best_merit = cells, merit
    return best


def _placed(rows: list[_Row], places: Places, count: int) -> Iterator[_Cell]:
    for i, row in enumerate(rows):
        for j, number in enumerate(row.numbers):
            if (place := places(i, j)) is not None and place < count:
                yield _Cell(row.line, number, place)


def _layouts(rows: list[_Row]) -> Iterator[Places]:
    """One after another, as a triangle that is cut off or filled with zeros, and as an array."""
    starts = list(accumulate((len(row.numbers) for row in rows), initial=0))
    yield lambda i, j: starts[i] + j
    yield lambda i, j: i * (i + 1) // 2 + j if j <= i else None
    yield Layout(0, "falling").index_of
    yield Layout(0, "rising").index_of
