"""How a table lies in a flat sequence."""

from collections.abc import Iterable, Iterator
from math import isqrt
from typing import Literal, NamedTuple

from oeisgen._sequence.block import Block

ReadingOrder = Literal["rows", "falling", "rising"]


class Layout(NamedTuple):
    """Rows, columns and flat indices all begin at `offset`. An array's "rows" are antidiagonals.

    The first row has one term, and each has `growth` more than the one before. With a growth of 0
    the layout is irregular: only computing a row tells its length.
    """

    offset: int
    order: ReadingOrder = "rows"
    growth: int = 1

    @property
    def is_regular(self) -> bool:
        return self.growth > 0

    @property
    def is_array(self) -> bool:
        return self.order != "rows"

    @property
    def noun(self) -> str:
        return "antidiagonal" if self.is_array else "row"

    def indices(self, row: int) -> range:
        """The flat indices of a row."""
        earlier = row - self.offset
        first = self.offset + earlier + self.growth * earlier * (earlier - 1) // 2
        return range(first, first + 1 + self.growth * earlier)

    def row_of(self, n: int) -> int:
        slack = self.growth - 2
        root = isqrt(slack * slack + 8 * self.growth * (n - self.offset))
        return self.offset + (slack + root) // (2 * self.growth)

    def cell_at(self, index: int) -> tuple[int, int]:
        """The n and k of the T(n, k) at a flat index."""
        row = self.row_of(index)
        place = index - self.indices(row).start
        if not self.is_array:
            return row, self.offset + place
        rising, falling = self.offset + place, row - place
        return (rising, falling) if self.order == "falling" else (falling, rising)

    def index_of(self, n: int, k: int) -> int:
        """The flat index of an array's T(n, k)."""
        place = (n if self.order == "falling" else k) - self.offset
        return self.indices(n + k - self.offset).start + place

    def cut(self, block: Block) -> Iterator[Block]:
        """A flat block as rows, of which the first and the last may be parts."""
        if not block.terms:
            return
        for row in range(self.row_of(block.first), self.row_of(block.last) + 1):
            indices = self.indices(row)
            part = block.within(indices)
            starts, ends = part.first == indices.start, part.last == indices.stop - 1
            yield Block(part.first, part.terms, row, starts, ends)

    def in_rows(self, blocks: Iterable[Block]) -> Iterator[Block]:
        """Flat blocks as rows, each in one piece."""
        held: Block | None = None
        for block in blocks:
            for part in self.cut(block):
                held = joined(held, part)
                if held.ends_row:
                    yield held
                    held = None
        if held:
            yield held


def joined(beginning: Block | None, rest: Block) -> Block:
    """Two parts of one row."""
    if beginning is None:
        return rest
    return beginning._replace(terms=[*beginning.terms, *rest.terms], ends_row=rest.ends_row)
