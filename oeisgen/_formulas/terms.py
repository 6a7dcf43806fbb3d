"""A sequence as a formula sees it: by index, by cell, as a generating function or as a constant."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, count

from flint import arb, fmpq

from oeisgen._errors import LimitError
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import BeforeStartError, OutsideTableError, PastEndError, UnreadError
from oeisgen._formulas.values.number_theory import MAX_INDEX
from oeisgen._numbers.integers import brief, from_decimal
from oeisgen._numbers.reals import Enclosed
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.layout import Layout, ReadingOrder
from oeisgen._sequence.loop import blocks_on_demand
from oeisgen._sequence.window import Window

_MAX_HELD = 2**28  # bytes of terms, for each sequence
_NEAR = 64  # terms; the stream is followed this far ahead, and beyond that the sequence is indexed
_FARTHEST_POINT = 10**5  # places
_CORNERS = ((0, 0), (1, 1), (1, 0), (0, 1))


@dataclass(frozen=True)
class Terms:
    """`values` are at hand. `later` gives any other term, or None."""

    name: str
    offset: int
    values: list[int]
    later: Callable[[int], int | None] | None = None
    keywords: frozenset[str] = frozenset()
    title: str = ""
    layout: Layout | None = None  # if a generator tells it
    row_lengths: list[int] = field(default_factory=list)  # the first ones of an irregular table
    corner: tuple[int, int] | None = None  # the n and k of a layout's first cell, if not the offset

    @classmethod
    def computed(cls, definition: Definition, values: list[int] | None = None) -> "Terms":
        description = definition.description
        keywords = set(description.keywords)
        if description.is_constant:
            keywords.add("cons")
        if definition.layout:
            keywords.add("tabl" if definition.regular_layout else "tabf")
        later = _Memory(definition).term if values is None else None
        return cls(
            definition.name,
            definition.offset,
            values or [],
            later,
            frozenset(keywords),
            description.title,
            definition.regular_layout,
            corner=definition.corner,
        )

    @property
    def last(self) -> int:
        return self.offset + len(self.values) - 1

    @property
    def is_table(self) -> bool:
        return not self.keywords.isdisjoint(("tabl", "tabf"))

    def term(self, n: int) -> int:
        place = n - self.offset
        if 0 <= place < len(self.values):
            return self.values[place]
        if place < 0:
            raise BeforeStartError(f"there is no {self.name}({brief(n)})")
        if self.later is None or (term := self.later(n)) is None:
            raise PastEndError(f"there is no {self.name}({brief(n)})")
        return term

    def first(self, wanted: int) -> list[int]:
        """As many of them as there are."""
        terms = self.values[:wanted]
        with suppress(PastEndError):
            for n in range(self.offset + len(terms), self.offset + wanted):
                terms.append(self.term(n))
        return terms

    def constant(self, count: int = 200) -> Enclosed:
        """Its digits are cut off, so it lies within one unit of the last above them."""
        digits = self.first(max(len(self.values), count))
        if not digits or not are_digits(digits, self.offset):
            raise UnreadError(f"the terms of {self.name} are not the digits of a number")
        unit = fmpq(10) ** (self.offset - len(digits))
        middle = (from_decimal("".join(map(str, digits))) + fmpq(1, 2)) * unit
        return Enclosed(lambda: arb(middle) + arb(0, 1) * unit / 2)


Resolver = Callable[[str], Terms]  # of a name in a formula; it raises UnreadError


def are_digits(terms: list[int], offset: int) -> bool:
    """Of a number whose decimal point is within reach."""
    return all(0 <= term <= 9 for term in terms) and abs(offset) <= _FARTHEST_POINT


class Table:
    """One way of reading terms as cells. An entry seldom says just which is meant."""

    def __init__(self, terms: Terms, choices: Choices) -> None:
        self.terms = terms
        layouts = _layouts(terms)
        self.order, self.first_row, self.first_column, lengths = layouts[
            choices.pick(f"layout of {terms.name}", len(layouts))
        ]
        self._lengths, self._starts = lengths(), [0]
        if terms.layout is None and "tabl" not in terms.keywords:
            choices.guess(f"the lengths of the rows of {terms.name} are not known")

    @property
    def is_array(self) -> bool:
        return self.order != "rows"

    @property
    def whole_rows(self) -> int:
        """How many rows or antidiagonals are at hand."""
        while self._starts[-1] <= len(self.terms.values) and self._extend():
            pass
        return bisect_right(self._starts, len(self.terms.values)) - 1

    @property
    def width(self) -> int:
        rows = self.whole_rows
        return self._starts[rows] - self._starts[rows - 1] + 2 if rows else 1

    def cell(self, n: int, k: int) -> int:
        row, column = n - self.first_row, k - self.first_column
        if min(row, column) < 0:
            raise OutsideTableError(f"there is no cell ({brief(n)}, {brief(k)})")
        if self.is_array:
            diagonal = row + column
            place = diagonal * (diagonal + 1) // 2 + (row if self.order == "falling" else column)
            return self.terms.term(self.terms.offset + place)
        while len(self._starts) <= row + 1:
            is_past = self._starts[-1] > (MAX_INDEX if self.terms.later else len(self.terms.values))
            if is_past or not self._extend():
                raise PastEndError(f"there is no row {brief(n)}")
        if self._starts[row] + column >= self._starts[row + 1]:
            raise OutsideTableError(f"there is no cell ({brief(n)}, {brief(k)})")
        return self.terms.term(self.terms.offset + self._starts[row] + column)

    def cells(self, row: int) -> Iterator[tuple[int, int, int]]:
        """n, k and the term, in one of the whole rows, counted from 0."""
        for place in range(self._starts[row + 1] - self._starts[row]):
            n, k = (place, row - place) if self.is_array else (row, place)
            if self.order == "rising":
                n, k = k, n
            term = self.terms.values[self._starts[row] + place]
            yield n + self.first_row, k + self.first_column, term

    def _extend(self) -> bool:
        if (length := next(self._lengths, None)) is not None:
            self._starts.append(self._starts[-1] + length)
        return length is not None


_Shape = tuple[ReadingOrder, int, int, Callable[[], Iterator[int]]]


def _layouts(terms: Terms) -> list[_Shape]:
    """The likeliest first. Each has the n and k of its first cell, and the lengths of its rows."""
    offset, title, regular = terms.offset, terms.title, partial(count, 1)
    if layout := terms.layout:
        row, column = terms.corner or (offset, offset)
        return [(layout.order, row, column, partial(count, 1, layout.growth))]
    words = without_sums(title)
    row, column = (_least(variable, words, offset) for variable in ("n", "[km]"))
    corners = list(dict.fromkeys([(row, column), (row, 0), (row, 1), (row, row), (offset, 0)]))
    if "tabf" in terms.keywords:
        guesses = [partial(iter, terms.row_lengths)] if terms.row_lengths else _IRREGULAR
        return [("rows", *corner, lengths) for lengths in guesses for corner in corners[:3]]
    triangles: list[_Shape] = [("rows", *corner, regular) for corner in corners]
    orders: list[ReadingOrder] = ["falling", "rising"]
    if re.search("ascending|rising|upward", title):
        orders.reverse()
    is_array = re.search("(?i)diagonals|square|array", title) and not re.search("(?i)triang", title)
    corners = list(dict.fromkeys([(row, column), *(_CORNERS if is_array else ())]))
    arrays: list[_Shape] = [(order, *corner, regular) for corner in corners for order in orders]
    return arrays + triangles if is_array else triangles + arrays


def without_sums(text: str) -> str:
    """Without their ranges, which are none of a table's."""
    return re.sub(r"\{[^{}]*\}", "", text)


def _least(variable: str, words: str, default: int) -> int:
    stated = re.search(rf"\b{variable} *>=? *(\d)|(\d) *<=? *{variable}\b", words)
    return int(stated[1] or stated[2]) + ("=" not in stated[0]) if stated else default


_IRREGULAR: list[Callable[[], Iterator[int]]] = [
    partial(count, 1, 2),
    lambda: (row // 2 + 1 for row in count()),
    lambda: accumulate(count(1), initial=1),
    lambda: (2**row for row in count()),
    partial(count, 1),
    partial(count, 2),
    lambda: ((row + 1) // 2 + (not row) for row in count()),
    lambda: (row + (not row) for row in count()),
    lambda: (row // 3 + 1 for row in count()),
]


class _Memory:
    """Keeps the first terms of a sequence, so that a(n-1) and a(floor(n/2)) cost nothing."""

    def __init__(self, definition: Definition) -> None:
        self.definition, self._reached = definition, definition.offset - 1
        self._window = Window(
            definition.offset, partial(blocks_on_demand, definition), False, _MAX_HELD
        )

    def term(self, n: int) -> int | None:
        direct, last = self.definition.direct, self.definition.last
        if n - self.definition.offset >= MAX_INDEX:
            raise LimitError(
                f"{self.definition.name}({brief(n)}) is out of reach: "
                f"a formula may use the first {MAX_INDEX} terms"
            )
        if last is not None and n > last:
            return None
        is_at_hand = self._reached < n <= self._reached + _NEAR or self._window.holds(n)
        if direct and (self.definition.description.is_listed or not is_at_hand):
            return int(direct.one(n))
        self._reached = max(self._reached, n)
        return self._window.term(n)
