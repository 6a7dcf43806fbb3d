"""Algebraic generating functions: Sum_i p_i(x)*A(x)^i = 0."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from flint import fmpz_poly, nmod_poly

from oeisgen._guessing import notation
from oeisgen._guessing.continuation import InOrder, exact_quotient
from oeisgen._guessing.evidence import MIN_CONFIRMED, are_hard_to_hit, leading_zeros
from oeisgen._guessing.modular import MAX_UNKNOWNS, PRIME, Columns, equations_needed, first_relation
from oeisgen._guessing.results import Guess, Search
from oeisgen._guessing.series import divided
from oeisgen._guessing.subject import Subject

_MAX_POWER = 10
_MAX_DEGREE = 30
_EQUATIONS = 4 * MAX_UNKNOWNS


@dataclass(frozen=True)
class _Root(InOrder):
    coefficients: list[list[int]]  # the polynomials that go with the powers of the series

    def after(self, terms: list[int], offset: int) -> Iterator[int]:
        """By Newton's iteration. If dP/dA starts at x^v, then N terms give N - v more."""
        series, coefficients = terms[leading_zeros(terms) :], [*map(fmpz_poly, self.coefficients)]
        while True:
            known = len(series)
            slope = _substitute(_derivative(coefficients), series, known)
            low = notation.lowest_degree(slope)
            size = min(known - low, known // 2 + 1)
            error = _substitute(coefficients, series, known + low + size)
            for c in divided(-error.right_shift(known + low), slope.right_shift(low), size):
                series.append(exact_quotient(int(c.p), int(c.q)))
                yield series[-1]


def find_algebraic(subject: Subject) -> Search:
    """The equation of least degree in A(x), and then in x.

    The search works on A(x) divided by its lowest power of x, so the offset costs no unknowns.
    """
    terms, offset = subject.terms, subject.offset
    zeros = leading_zeros(terms)
    series, degrees = terms[zeros:], {}
    unknowns = min(MAX_UNKNOWNS, len(series) + 1 - MIN_CONFIRMED)
    for top in range(2, _MAX_POWER + 1):
        if (degree := min(_MAX_DEGREE, unknowns // (top + 1) - 1)) >= 1:
            degrees[top] = degree
    search = Search("algebraic", notation.shapes("degree", "degree in x", degrees))
    for top, degree in degrees.items():
        weights = first_relation(partial(_columns, series[:_EQUATIONS], top, degree))
        if weights is None:
            continue
        dense = [weights.get(column, 0) for column in range(max(weights) + 1)]
        coefficients = [fmpz_poly(dense[i :: top + 1]) for i in range(top + 1)]
        if coefficients[-1].is_zero() or not _is_solved_by(coefficients, series):
            continue
        shape = _columns(series[:_EQUATIONS], top, max(weights) // (top + 1), PRIME)
        fitted = zeros + equations_needed(shape)
        formula = subject.series_satisfies(_equation(coefficients, offset + zeros - subject.origin))
        fit = Guess("algebraic", formula, fitted, len(terms) - fitted, offset)
        law = _Root([list(map(int, p.coeffs())) for p in coefficients])
        return search._replace(fit=fit, convincing=are_hard_to_hit(terms, fitted), law=law)
    return search


def _columns(terms: list[int], top: int, degree: int, prime: int) -> Columns:
    """The coefficients of x^j * A(x)^i, by j and then by i."""
    size, series = len(terms), nmod_poly([term % prime for term in terms], prime)
    powers = [[int(c) for c in series.pow_trunc(i, size).coeffs()] for i in range(top + 1)]
    padded = [[0] * degree + power + [0] * size for power in powers]
    return [each[degree - j :][:size] for j in range(degree + 1) for each in padded]


def _is_solved_by(coefficients: list[fmpz_poly], terms: list[int]) -> bool:
    """Whether P(x, A) = 0 has a root that begins with exactly these terms.

    If dP/dA starts at x^v, a change in term k first shows in P at x^(k+v). So P must vanish to v
    places beyond the terms, or the last v would go unchecked; Hensel's lemma then gives the root.
    """
    slope = _substitute(
        _derivative(coefficients), terms, min(_EQUATIONS, len(terms) - MIN_CONFIRMED)
    )
    if slope.is_zero():
        return False
    return _substitute(coefficients, terms, len(terms) + notation.lowest_degree(slope)).is_zero()


def _derivative(coefficients: list[fmpz_poly]) -> list[fmpz_poly]:
    return [i * p for i, p in enumerate(coefficients)][1:]


def _substitute(coefficients: list[fmpz_poly], terms: list[int], size: int) -> fmpz_poly:
    series, value = fmpz_poly(terms[:size]), fmpz_poly()
    for p in reversed(coefficients):
        value = value.mul_low(series, size) + p
    return value.truncate(size)


def _equation(coefficients: list[fmpz_poly], shift: int) -> str:
    """The equation for x^shift times the series that the coefficients belong to."""
    lowest = {i: notation.lowest_degree(p) for i, p in enumerate(coefficients) if not p.is_zero()}
    common = min(low - i * shift for i, low in lowest.items())
    products = []
    for i, low in reversed(lowest.items()):
        number, factors = notation.times(coefficients[i].right_shift(low), "x")
        in_x = notation.power("x", low - i * shift - common)
        products.append((number, [*in_x, *factors, *notation.power("A(x)", i)]))
    sign = 1 if products[0][0] > 0 else -1
    return f"{notation.total((sign * number, factors) for number, factors in products)} = 0"
