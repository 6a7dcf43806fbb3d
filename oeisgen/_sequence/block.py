"""The unit in which terms travel from a generator to a file."""

from collections.abc import Sequence
from typing import NamedTuple


class Block(NamedTuple):
    """Consecutive terms from a(first) on. In a table, a block never spans two rows."""

    first: int
    terms: Sequence[int]
    row: int | None = None
    starts_row: bool = True
    ends_row: bool = True

    @property
    def last(self) -> int:
        return self.first + len(self.terms) - 1

    def starting_at(self, n: int) -> "Block":
        if n <= self.first:
            return self
        return self._replace(first=n, terms=self.terms[n - self.first :], starts_row=False)

    def ending_at(self, n: int) -> "Block":
        if n >= self.last:
            return self
        return self._replace(terms=self.terms[: max(0, n - self.first + 1)], ends_row=False)

    def within(self, indices: range) -> "Block":
        return self.ending_at(indices.stop - 1).starting_at(indices.start)
