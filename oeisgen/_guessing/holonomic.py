"""Recurrences with polynomial coefficients: Sum_i p_i(n)*a(n-i) = 0."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, reduce
from itertools import count

from flint import fmpz_poly, nmod_poly

from oeisgen._guessing import notation
from oeisgen._guessing.continuation import InOrder, exact_quotient
from oeisgen._guessing.evidence import (
    MIN_CONFIRMED,
    are_hard_to_hit,
    exceptions_are_over,
    leading_zeros,
)
from oeisgen._guessing.modular import MAX_UNKNOWNS, PRIME, Columns, equations_needed, first_relation
from oeisgen._guessing.results import Guess, Search
from oeisgen._guessing.subject import Subject

_MAX_ORDER = 20
_MAX_DEGREE = 30
_QUICKLY_LIFTED = 60  # unknowns
_EQUATIONS = 2 * MAX_UNKNOWNS  # with room for those that zeros make trivial


@dataclass(frozen=True)
class _Recurrence(InOrder):
    coefficients: list[list[int]]  # the polynomials that go with a(n), a(n-1), ...

    def after(self, terms: list[int], offset: int) -> Iterator[int]:
        leading, *others = map(fmpz_poly, self.coefficients)
        latest = deque(terms[-len(others) :], len(others))
        for n in count(offset + len(terms)):
            rest = sum(int(p(n)) * latest[-lag] for lag, p in enumerate(others, 1))
            latest.append(exact_quotient(-rest, int(leading(n))))
            yield latest[-1]


def find_holonomic(subject: Subject) -> Search:
    """The recurrence of least order, and then of least degree."""
    terms, offset = subject.terms, subject.offset
    degrees = {}
    for order in range(1, _MAX_ORDER + 1):
        unknowns = min(MAX_UNKNOWNS, len(terms) - order + 1 - MIN_CONFIRMED)
        if (degree := min(_MAX_DEGREE, unknowns // (order + 1) - 1)) >= 1:
            degrees[order] = degree
    search = Search("holonomic", notation.shapes("order", "degree", degrees))
    for order, degree in degrees.items():
        # The last equations, which an irregular beginning does not reach.
        first = max(0, len(terms) - order - _EQUATIONS)
        columns = partial(_columns, terms[first:], offset + first, order, degree)
        late = range(offset + max(first, len(terms) // 2), offset + len(terms))
        weights = first_relation(columns, partial(_is_promising, order, late))
        coefficients = _coefficients(weights, order) if weights else []
        if max((p.degree() for p in coefficients), default=0) < 1:
            continue
        if outcome := _confirm(coefficients, subject):
            law = _Recurrence([list(map(int, p.coeffs())) for p in coefficients])
            search = search._replace(fit=outcome[0], convincing=outcome[1], law=law)
            if search.convincing:
                break
    return search


def _columns(terms: list[int], offset: int, order: int, degree: int, prime: int) -> Columns:
    """(n-i)^j * a(n-i), by j and then by i. In this basis, a lag is only a slice."""
    columns, scaled = [], [term % prime for term in terms]
    for _ in range(degree + 1):
        columns += [scaled[order - lag : len(terms) - lag] for lag in range(order + 1)]
        scaled = [n * value % prime for n, value in enumerate(scaled, offset)]
    return columns


def _is_promising(order: int, late: range, weights: list[int]) -> bool:
    """Not if it is large, and has an exception at a late n, as at each new row of a table.

    That is never believed, and it takes seconds to lift to the integers.
    """
    if len(weights) <= _QUICKLY_LIFTED:
        return True
    polynomials = [
        nmod_poly(weights[lag :: order + 1], PRIME)(nmod_poly([-lag, 1], PRIME))
        for lag in range(order + 1)
    ]
    leading = polynomials[0] // reduce(nmod_poly.gcd, polynomials)
    return all(leading(n % PRIME) for n in late)


def _coefficients(weights: dict[int, int], order: int) -> list[fmpz_poly]:
    """p_0, p_1, ... without a common factor; none if a lower order would have done."""
    polynomials = [fmpz_poly() for _ in range(order + 1)]
    for column, weight in weights.items():
        exponent, lag = divmod(column, order + 1)
        polynomials[lag] += weight * fmpz_poly([-lag, 1]) ** exponent
    if polynomials[0].is_zero() or polynomials[-1].is_zero():
        return []
    common = reduce(fmpz_poly.gcd, polynomials)
    sign = 1 if polynomials[0].leading_coefficient() > 0 else -1
    return [sign * p // common for p in polynomials]


def _confirm(coefficients: list[fmpz_poly], subject: Subject) -> tuple[Guess, bool] | None:
    """Try the recurrence on every term. Returns it, and whether it is convincing."""
    terms, offset = subject.terms, subject.offset
    order, degree = len(coefficients) - 1, max(p.degree() for p in coefficients)
    failures = []
    for i in reversed(range(order, len(terms))):
        if sum(p(offset + i) * terms[i - lag] for lag, p in enumerate(coefficients)) != 0:
            if i - order >= len(terms) // 2:
                return None
            failures.append(i)
    start = failures[0] + 1 if failures else order
    first = max(start, leading_zeros(terms)) - order
    columns = _columns(terms[first:][: 2 * _EQUATIONS], offset + first, order, degree, PRIME)
    fitted = first + order + equations_needed(columns)
    # Where p_0(n) = 0 the recurrence says nothing about a(n): such a term is an exception too.
    roots = (int(root) - offset for root, _ in coefficients[0].roots())
    exceptions = sorted({*failures, *(i for i in roots if order <= i < len(terms))})
    fitted = max([fitted, *(i + 1 for i in exceptions)])
    if len(terms) - fitted < MIN_CONFIRMED:
        return None
    left, *right = (
        notation.times(-p if lag else p, "n", subject.earlier(lag))
        for lag, p in enumerate(coefficients)
    )
    formula = f"{notation.total([left])} = {notation.total(right)} for n >= {offset + start}"
    convincing = exceptions_are_over(terms, order, exceptions) and are_hard_to_hit(terms, fitted)
    return Guess("holonomic", formula, fitted, len(terms) - fitted, offset + start), convincing
