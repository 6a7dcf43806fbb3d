"""Which steps are tried on the given terms, and which on the entries as the index is built.

A transform that can be undone is undone on the given terms, which costs the index nothing. One that
loses terms cannot be, so the index holds the beginning of its result for each entry that it suits.
"""

import re
from collections.abc import Iterator
from math import gcd
from operator import eq
from typing import NamedTuple

from oeisgen._lookup.steps import SAME, UNSIGNED, Step, step_named
from oeisgen._transforms.table import TRANSFORMS

LEAST_INDEXED = 6  # terms of a transformed entry
MOST_INDEXED = 24

_VALUES = (-1, 0, 1, 2, 3)  # whose positions are sought
_LINES = (0, 1, 2)  # of a triangle
_TRIANGLE_SIZE = LEAST_INDEXED * (LEAST_INDEXED + 1) // 2
_OF_A_TABLE = re.compile(
    r"[Tt]riang|[Aa]rray|[Tt]able|[Mm]atri|read by|rows|diagonals|\(n, ?k\)|^$"
)
_IRREGULAR_START = 3  # terms of an entry that rises otherwise

_WHOLE = [name for name, each in TRANSFORMS.items() if each.kind == "whole" and each.is_offered]
_FROM_A_FIRST_TERM = (*_WHOLE, "convolution_root", "dirichlet_root")
_ANYWHERE = ("partial_sums", "differences", "partial_products", "quotients", "complement")
_BISECTIONS = ("bisection(0)", "bisection(1)")
_OF_A_TRIANGLE = ("row_sums", *(f"{line}({k})" for line in ("column", "diagonal") for k in _LINES))


class Side(NamedTuple):
    """One side of a relation: a step, which passes over the first `unread` terms."""

    step: Step = SAME
    unread: int = 0

    def applied_to(self, terms: list[int], offset: int) -> list[int]:
        return self.step.applied_to(terms[self.unread :], offset + self.unread)


def sides_of_given(terms: list[int]) -> Iterator[Side]:
    places = [place for place, term in enumerate(terms) if term] or [0]
    spacing = gcd(*(place - places[0] for place in places))
    names = ["same", *["unsigned"] * (min(terms) < 0), *_ANYWHERE]
    if spacing > 1:
        section = f"section({spacing},{places[0] % spacing})"
        names += [section, *[f"unsigned {section}"] * (min(terms) < 0)]
    elif places[-1] - places[0] >= len(places):
        names.append("nonzero")
    yield from (Side(step_named(name)) for name in (*names, *_losing(terms, "")))
    # The first term may be an a(0) that the transform ignores, or the 1 that it puts in front.
    for unread in dict.fromkeys((0, 1, places[0])):
        yield from (Side(step_named(name), unread) for name in _FROM_A_FIRST_TERM)


def rows_of_entry(terms: list[int], title: str) -> Iterator[tuple[str, list[int]]]:
    """The lists that the index holds for an entry, each with the name of its step."""
    yield SAME.name, terms
    if min(terms) < 0:
        yield UNSIGNED.name, list(map(abs, terms))
    for name in [*_losing(terms, title), *["nonzero"] * (3 * terms.count(0) > len(terms))]:
        if len(row := step_named(name).applied_to(terms, 0, MOST_INDEXED)) >= LEAST_INDEXED:
            yield name, row


def _losing(terms: list[int], title: str) -> Iterator[str]:
    """Those that can make something new of such terms. Without a title, they may be a table."""
    yield from _BISECTIONS
    later = terms[_IRREGULAR_START:]
    rises = later == sorted(later)
    repeats = sum(map(eq, terms, terms[1:])) >= 2
    if repeats:
        yield "runs"
    if repeats or not rises:
        yield from ("records", "record_positions")
        values = set(terms)
        yield from (f"first_occurrence({v})" for v in (0, 1) if values >= {v, v + 1, v + 2, v + 3})
        yield from (f"positions({v})" for v in _VALUES if terms.count(v) >= LEAST_INDEXED)
    is_table = title.startswith("Triangle") or (not rises and _OF_A_TABLE.search(title))
    if is_table and len(terms) >= _TRIANGLE_SIZE:
        yield from _OF_A_TRIANGLE
