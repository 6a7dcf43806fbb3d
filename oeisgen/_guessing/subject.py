"""The terms that a search looks at, and what a formula calls them."""

from collections.abc import Callable
from dataclasses import dataclass

from oeisgen._guessing import notation

_FARTHEST_POWER = 10**6  # of x, in a formula


def _of_a_sequence(shift: int) -> str:
    return f"a({notation.shifted('n', shift)})"


@dataclass(frozen=True)
class Subject:
    """A whole sequence, or the `part` of a table. `term(shift)` writes the term at n + shift."""

    terms: list[int]
    offset: int
    part: str | None = None
    term: Callable[[int], str] = _of_a_sequence

    @property
    def origin(self) -> int:
        """The n whose term goes with x^0. No series could be expanded as far as a huge offset."""
        return self.offset if abs(self.offset) > _FARTHEST_POWER else 0

    def earlier(self, lag: int) -> str:
        """The term at n - lag, as a factor."""
        text = self.term(-lag)
        return f"({text})" if text.startswith("Sum") else text

    def equal_to(self, right: str, start: int) -> str:
        """A range is stated unless it is that of a whole sequence."""
        formula = f"{self.term(0)} = {right}"
        if self.part is None and start == self.offset:
            return formula
        # After the last of several cases, it would seem to belong to that one.
        return f"For n >= {start}, {formula}" if " if " in right else f"{formula} for n >= {start}"

    def series_equal_to(self, right: str, origin: int, is_exponential: bool = False) -> str:
        """The series in which x^0 goes with the term at n = origin. Earlier terms are left out."""
        if self.part is None and origin == 0 and not (is_exponential and self.offset < 0):
            return f"{'E.g.f.' if is_exponential else 'G.f.'}: {right}"
        first = self.offset - origin
        if is_exponential:
            return f"{self._series(origin, max(first, 0))}/n! = {right}"
        return f"{self._series(origin, first)} = {right}"

    def series_satisfies(self, equation: str) -> str:
        if self.part is None and self.origin == 0:
            return f"G.f. A(x) satisfies {equation}"
        return f"{equation}, where A(x) = {self._series(self.origin, self.offset - self.origin)}"

    def _series(self, origin: int, first: int) -> str:
        return f"Sum_{{n>={first}}} {self.earlier(-origin)}*x^n"
