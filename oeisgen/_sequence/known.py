"""Terms that are known from somewhere, and comparing computed ones with them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from oeisgen._numbers.packed import Digits
from oeisgen._sequence.block import Block
from oeisgen._sequence.layout import Layout

_REVERSED_ROWS = 3  # that must fit before a reversal is named


class KnownTerms(Protocol):
    """Published terms, an entry's DATA, a b-file, or what a generator gives."""

    label: str  # as in "but LABEL has 5"
    offset: int

    @property
    def last(self) -> int | None:
        """The last index with a term, if that is known."""

    def blocks(self, indices: range) -> list[Block]:
        """The terms that it has among these indices, in order."""


class ListedTerms:
    """Terms that are all in memory. There may be gaps between their blocks."""

    def __init__(self, label: str, offset: int, blocks: Sequence[Block]) -> None:
        self.label, self.offset, self._blocks = label, offset, blocks
        self.last = blocks[-1].last if blocks else offset - 1

    @classmethod
    def in_a_row(cls, label: str, offset: int, terms: Sequence[int]) -> "ListedTerms":
        return cls(label, offset, [Block(offset, terms)])

    def blocks(self, indices: range) -> list[Block]:
        return [part for block in self._blocks if (part := block.within(indices)).terms]

    @property
    def opening(self) -> tuple[int, ...]:
        """The terms from the offset up to the first gap."""
        terms: list[int] = []
        for block in self._blocks:
            terms += block.terms if block.first == self.offset + len(terms) else ()
        return tuple(terms)


class Difference(NamedTuple):
    n: int
    ours: int
    theirs: int


def compare(
    block: Block, known: KnownTerms, shift: int = 0
) -> tuple[list[range], list[Difference]]:
    """The indices at which both have a term, and where they differ. Our n + `shift` is their n."""
    shared, differences = [], list[Difference]()
    for part in known.blocks(range(block.first + shift, block.last + 1 + shift)):
        indices = range(part.first - shift, part.last + 1 - shift)
        shared.append(indices)
        ours, theirs = block.within(indices).terms, part.terms
        if isinstance(ours, Digits) and isinstance(theirs, Digits) and ours.texts == theirs.texts:
            continue
        if (ours := list(ours)) != (theirs := list(theirs)):
            triples = zip(indices, ours, theirs, strict=True)
            differences += (Difference(*triple) for triple in triples if triple[1] != triple[2])
    return shared, differences


def fits_reversed(rows: Iterable[Block], known: KnownTerms) -> bool:
    """Whether the whole ones among these rows would all agree if each ran the other way."""
    fitting = 0
    for row in rows:
        if row.terms and row.starts_row and row.ends_row:
            shared, differences = compare(row._replace(terms=list(row.terms)[::-1]), known)
            if differences:
                return False
            fitting += sum(map(len, shared)) == len(row.terms)
    return fitting >= _REVERSED_ROWS


def reversal_hint(layout: Layout) -> str:
    return f"; the terms fit with the {layout.noun}s reversed"
