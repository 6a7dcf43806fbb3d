"""Quasi-polynomials: one polynomial for each remainder of n modulo a period."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import comb
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly

from oeisgen._guessing import notation
from oeisgen._guessing.continuation import ByIndex, exact_quotient
from oeisgen._guessing.evidence import (
    MIN_CONFIRMED,
    are_hard_to_hit,
    are_many,
    exceptions_are_over,
    is_seen_often,
)
from oeisgen._guessing.results import Guess, Search
from oeisgen._guessing.subject import Subject

_MAX_PERIOD = 60
_MAX_DEGREE = 6
_MAX_IRREGULAR = 6  # first values
_CONFIRMED_IN_A_CLASS = 2
_CONSTANTS_TRIED = 100  # within a floor, in each direction


@dataclass(frozen=True)
class QuasiPolynomial(ByIndex):
    polynomials: tuple[fmpq_poly, ...]  # by the remainder of n

    @property
    def period(self) -> int:
        return len(self.polynomials)

    def term(self, n: int) -> int:
        value = self.polynomials[n % self.period](n)
        return exact_quotient(int(value.p), int(value.q))

    def __reduce__(self) -> tuple[Any, ...]:
        """FLINT's polynomials cannot be pickled."""
        parts = [(list(map(int, p.numer().coeffs())), int(p.denom())) for p in self.polynomials]
        return _of_fractions, (parts,)


def _of_fractions(parts: list[tuple[list[int], int]]) -> QuasiPolynomial:
    return QuasiPolynomial(tuple(fmpq_poly(above, below) for above, below in parts))


class Pattern(NamedTuple):
    """The shape of a quasi-polynomial that gives all values but the `irregular` first ones."""

    period: int
    degree: int
    irregular: int

    @property
    def fitted(self) -> int:
        return self.irregular + self.period * (self.degree + 1)

    def is_settled(self, values: list[int]) -> bool:
        order = self.fitted - self.irregular
        failures = [i for i in range(order, self.fitted) if self.difference(values, i)]
        return exceptions_are_over(values, order, failures)

    def is_confirmed_in_each_class(self, values: list[int]) -> bool:
        """However large the terms of one class are, they say nothing of another."""
        return len(values) - self.fitted >= _CONFIRMED_IN_A_CLASS * self.period

    def difference(self, values: list[int], position: int) -> int:
        """It is 0 if the value there follows from the earlier ones of its class."""
        steps, total = self.degree + 1, 0
        for k in range(steps + 1):
            total += (-1) ** k * comb(steps, k) * values[position - k * self.period]
        return total

    def through(self, values: list[int], first: int) -> QuasiPolynomial:
        """`first` is the index of the first value, irregular or not."""
        regular = values[self.irregular : self.fitted]
        return interpolated(list(map(fmpq, regular)), first + self.irregular, self.period)


def find_quasi_polynomial(subject: Subject) -> Search:
    """It has half as many unknowns as its linear recurrence may have, so fewer terms show it."""
    terms, offset = subject.terms, subject.offset
    search = Search("quasi-polynomial", scope_of_patterns(len(terms), least=2))
    if search.scope is None or (pattern := find_pattern(terms)) is None:
        return search
    if pattern.period == 1 or pattern.degree == 0:  # the first two searches have judged these
        return search
    law, start = pattern.through(terms, offset), offset + pattern.irregular
    formula = subject.equal_to(written(law), start)
    fit = Guess("quasi-polynomial", formula, pattern.fitted, len(terms) - pattern.fitted, start)
    return search._replace(fit=fit, convincing=_is_enough(terms, pattern), law=law)


def _is_enough(terms: list[int], pattern: Pattern) -> bool:
    if not (pattern.is_settled(terms) and pattern.is_confirmed_in_each_class(terms)):
        return False
    fitted = pattern.fitted
    is_regular = not pattern.irregular
    if is_regular and are_many(terms, fitted) and is_seen_often(pattern.period + 1, len(terms)):
        return True
    # What the classes have in common is easy to hit, so differences take that away.
    steps = terms
    for _ in range(pattern.degree):
        steps = [b - a for a, b in pairwise(steps)]
    return are_hard_to_hit(terms, fitted) and are_hard_to_hit(steps, fitted - pattern.degree)


def scope_of_patterns(size: int, least: int) -> str | None:
    """In so many values, from the `least` period on, and the degree one below that."""
    unknowns = size - MIN_CONFIRMED
    period, degree = min(_MAX_PERIOD, unknowns // least), min(_MAX_DEGREE, unknowns // least - 1)
    return f"period up to {period}, degree up to {degree}" if period >= least else None


def find_pattern(values: list[int]) -> Pattern | None:
    """That with the fewest unknowns. Most are ruled out by the last value alone."""
    unknowns = len(values) - MIN_CONFIRMED
    shapes = [
        Pattern(period, degree, 0)
        for degree in range(_MAX_DEGREE + 1)
        for period in range(1, min(_MAX_PERIOD, unknowns // (degree + 1)) + 1)
    ]
    for shape in sorted(shapes, key=lambda each: each.fitted):
        due = range(min(shape.fitted + _MAX_IRREGULAR, unknowns), len(values))
        if shape.difference(values, due[-1]) or any(shape.difference(values, i) for i in due):
            continue
        failures = [i for i in range(shape.fitted, due.start) if shape.difference(values, i)]
        return shape._replace(irregular=failures[-1] + 1 - shape.fitted if failures else 0)
    return None


def interpolated(values: list[fmpq], first: int, period: int) -> QuasiPolynomial:
    """Through the values from n = first on."""
    polynomials = [fmpq_poly()] * period
    for place in range(period):
        row, differences = values[place::period], []
        last = first + place + (len(row) - 1) * period
        while row:
            differences.append(row[-1])
            row = [b - a for a, b in pairwise(row)]
        polynomials[last % period] = newton(differences, last, period)
    return QuasiPolynomial(tuple(polynomials))


def newton(differences: Iterable[int | fmpq], last: int, step: int = 1) -> fmpq_poly:
    """The polynomial with these backward differences at n = last."""
    polynomial, basis = fmpq_poly(), fmpq_poly([1])
    for k, difference in enumerate(differences):
        polynomial += basis * difference
        basis *= fmpq_poly([k * step - last, 1], (k + 1) * step)
    return polynomial


def written(law: QuasiPolynomial) -> str:
    if text := as_rounded(law):
        return text
    return by_cases([notation.polynomial_in("n", each) for each in law.polynomials])


def by_cases(texts: list[str]) -> str:
    """One text for each remainder of n."""
    if len(texts) == 2:
        return f"{texts[0]} if n is even, {texts[1]} if n is odd"
    remainders: dict[str, list[str]] = {}
    for remainder, text in enumerate(texts):
        remainders.setdefault(text, []).append(str(remainder))
    return ", ".join(
        f"{text} if n == {', '.join(each)} (mod {len(texts)})" for text, each in remainders.items()
    )


def as_rounded(law: QuasiPolynomial) -> str | None:
    """As the floor of one polynomial or its nearest integer, if they all lie close together."""
    constants = [each[0] for each in law.polynomials]
    common = law.polynomials[0] - constants[0]
    low, high = min(constants), max(constants)
    if high - low >= 1 or any((each - common).degree() > 0 for each in law.polynomials):
        return None
    if any(each(n).q != 1 for n, each in enumerate(law.polynomials)):
        return None  # it is a summand, which others make whole
    return notation.shortest(_roundings(common, low, high))


def _roundings(common: fmpq_poly, low: fmpq, high: fmpq) -> Iterator[str]:
    """Any constant will do that keeps each value on its side; a tie is never left to `round`."""
    unit, half = fmpq(1, common.denom()), fmpq(1, 2)
    steps = min(_CONSTANTS_TRIED, int(unit.q))
    for constant in [fmpq(0), *(high + step * unit for step in range(-steps, steps))]:
        text = notation.polynomial_in("n", common + constant)
        if high <= constant < low + 1:
            yield f"floor({text})"
        elif high - half < constant < low + half:
            yield f"round({text})"
        elif high - 1 < constant <= low:
            yield f"ceiling({text})"
