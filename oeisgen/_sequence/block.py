"""The unit in which terms travel from a generator to a file."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from oeisgen._errors import DefinitionError
from oeisgen._numbers.integers import as_integer, brief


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


def exact_term(value: object, sequence: str, *index: int) -> int:
    """The plain int for a(n) or T(n, k); anything inexact is refused."""
    term = as_integer(value)
    if term is None:
        place = f"{'aT'[len(index) - 1]}({', '.join(map(brief, index))})"
        hint = " (/ gives a float; // is exact)" if isinstance(value, float) else ""
        raise DefinitionError(f"{sequence}: {place} must be an integer, not {value!r}{hint}")
    return term


def exact_row(values: object, sequence: str, row: int, first_column: int) -> list[int]:
    if not isinstance(values, Iterable):
        raise DefinitionError(f"{sequence}: row({row}) must give its terms, not {values!r}")
    return [
        value if type(value) is int else exact_term(value, sequence, row, k)
        for k, value in enumerate(values, first_column)
    ]
