"""Which searches are made, and in what order."""

from collections.abc import Iterator
from dataclasses import replace

from oeisgen._guessing.algebraic import find_algebraic
from oeisgen._guessing.exponential import find_exponential
from oeisgen._guessing.holonomic import find_holonomic
from oeisgen._guessing.linear import find_linear, find_polynomial
from oeisgen._guessing.multiplicative import find_multiplicative
from oeisgen._guessing.products import find_product
from oeisgen._guessing.quasi_polynomials import find_quasi_polynomial
from oeisgen._guessing.results import Guess, Search, continued
from oeisgen._guessing.subject import Subject

_FIRST_LOOK = 80  # terms of a part of a table


def search_whole(terms: list[int], offset: int) -> tuple[list[Guess], list[str]]:
    """The guesses, and a line on each search."""
    subject = Subject(terms, offset)
    searches = list(_searches(subject))
    return _believed(searches, subject), list(map(str, searches))


def search_part(part: Subject) -> list[Guess]:
    """A table has a dozen parts, so a long one must show something in its first terms."""
    if len(part.terms) > _FIRST_LOOK:
        beginning = replace(part, terms=part.terms[:_FIRST_LOOK])
        if not any(search.fit for search in _searches(beginning)):
            return []
    return _believed(list(_searches(part)), part)


def _searches(subject: Subject) -> Iterator[Search]:
    """A polynomial or a linear recurrence says all that another kind could: stop at either."""
    for find in (find_polynomial, find_linear):
        yield (search := find(subject))
        if search.convincing:
            return
    yield find_holonomic(subject)
    yield find_algebraic(subject)
    yield find_quasi_polynomial(subject)
    yield find_exponential(subject)
    yield find_product(subject)
    yield find_multiplicative(subject)


def _believed(searches: list[Search], subject: Subject) -> list[Guess]:
    return [
        continued(replace(each.fit, part=subject.part), each.law, subject.terms, subject.offset)
        for each in searches
        if each.fit and each.law and each.convincing
    ]
