"""Transforms that go through the terms once. `offset` is the index of the first of those."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, islice, pairwise
from operator import mul

from oeisgen._errors import DefinitionError
from oeisgen._numbers.integers import brief


def partial_sums(terms: Iterable[int], offset: int) -> Iterator[int]:
    return accumulate(terms)


def partial_products(terms: Iterable[int], offset: int) -> Iterator[int]:
    return accumulate(terms, mul)


def differences(terms: Iterable[int], offset: int) -> Iterator[int]:
    return (later - earlier for earlier, later in pairwise(terms))


def records(terms: Iterable[int], offset: int) -> Iterator[int]:
    return (term for _, term in _records(terms, offset))


def record_positions(terms: Iterable[int], offset: int) -> Iterator[int]:
    return (n for n, _ in _records(terms, offset))


def _records(terms: Iterable[int], offset: int) -> Iterator[tuple[int, int]]:
    highest = None
    for n, term in enumerate(terms, offset):
        if highest is None or term > highest:
            highest = term
            yield n, term


def first_occurrence(terms: Iterable[int], offset: int, wanted: int) -> Iterator[int]:
    waiting: dict[int, int] = {}
    for n, term in enumerate(terms, offset):
        if term >= wanted and term not in waiting:
            waiting[term] = n
            while wanted in waiting:
                yield waiting.pop(wanted)
                wanted += 1


def positions(terms: Iterable[int], offset: int, value: int) -> Iterator[int]:
    return (n for n, term in enumerate(terms, offset) if term == value)


def complement(terms: Iterable[int], offset: int) -> Iterator[int]:
    earlier = None
    for n, term in enumerate(terms, offset):
        if earlier is not None and term < earlier:
            raise DefinitionError(
                f"a complement needs terms that never fall, but a({brief(n)}) = {brief(term)} "
                f"follows {brief(earlier)}"
            )
        yield from range(max(earlier or 0, 0) + 1, term)
        earlier = term


def runs(terms: Iterable[int], offset: int) -> Iterator[int]:
    """A run at the end of the known terms may go on, and so it is left out."""
    length = 0
    for earlier, later in pairwise(terms):
        length += 1
        if later != earlier:
            yield length
            length = 0


def bisection(terms: Iterable[int], offset: int, remainder: int = 0) -> Iterator[int]:
    return islice(terms, (remainder - offset) % 2, None, 2)
