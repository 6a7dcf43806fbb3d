"""Rational generating functions: polynomials in n, and recurrences with constant coefficients."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from flint import fmpz_mod_poly_ctx, fmpz_poly

from oeisgen._guessing import notation
from oeisgen._guessing.closed_form import closed_form
from oeisgen._guessing.continuation import InOrder
from oeisgen._guessing.evidence import MIN_CONFIRMED, are_enough, exceptions_are_over, leading_zeros
from oeisgen._guessing.modular import MAX_PRIMES, PRIME, lift
from oeisgen._guessing.quasi_polynomials import QuasiPolynomial, newton
from oeisgen._guessing.results import Guess, Search
from oeisgen._guessing.subject import Subject

_MAX_DEGREE = 100
_MAX_ORDER = 50_000
_LIFTING_WORK = 100_000  # primes times order


@dataclass(frozen=True)
class _Signature(InOrder):
    coefficients: list[int]  # of a(n-1), a(n-2), ...

    def after(self, terms: list[int], offset: int) -> Iterator[int]:
        order = len(self.coefficients)
        weights = [(-lag, c) for lag, c in enumerate(self.coefficients, 1) if c]
        latest = deque(terms[-order:], order)
        while True:
            latest.append(sum(c * latest[place] for place, c in weights))
            yield latest[-1]


class _Recurrence:
    """A candidate denominator of the generating function, tried on every term.

    Positions count from 0; it holds from position `start` on.
    """

    def __init__(self, denominator: fmpz_poly, terms: list[int], offset: int) -> None:
        order = denominator.degree()
        numerator = fmpz_poly(terms).mul_low(denominator, len(terms))
        failures = [i for i in range(order, numerator.length()) if numerator[i]]
        self.start = max(order, numerator.length())
        self.is_settled = exceptions_are_over(terms, order, failures)
        self._fraction = numerator, denominator, offset

    @property
    def gf(self) -> str:
        return notation.fraction_in_x(*self._fraction)


def find_polynomial(subject: Subject) -> Search:
    """Difference the last terms until they vanish, and see how far back that holds."""
    terms, offset = subject.terms, subject.offset
    max_degree = min(_MAX_DEGREE, len(terms) - 1 - MIN_CONFIRMED)
    if max_degree < 0:
        return Search("polynomial", None)
    scope = f"degree up to {max_degree}"
    row = terms[-(max_degree + 1 + MIN_CONFIRMED) :]
    differences: list[int] = []  # backward ones, at the last term
    while any(row[-MIN_CONFIRMED:]):
        if len(differences) > max_degree:
            return Search("polynomial", scope)
        differences.append(row[-1])
        row = [b - a for a, b in pairwise(row)]
    recurrence = _Recurrence(fmpz_poly([1, -1]) ** len(differences), terms, offset)
    fitted, skipped = recurrence.start, recurrence.start - len(differences)
    if skipped > len(terms) // 2:
        return Search("polynomial", scope)
    polynomial = newton(differences, offset + len(terms) - 1)
    formula = subject.equal_to(notation.polynomial_in("n", polynomial), offset + skipped)
    counts = fitted, len(terms) - fitted
    fit = Guess("polynomial", formula, *counts, offset + skipped, gf=recurrence.gf)
    convincing = recurrence.is_settled and are_enough(terms, fitted)
    return Search("polynomial", scope, fit, convincing, QuasiPolynomial((polynomial,)))


def find_linear(subject: Subject) -> Search:
    """Berlekamp-Massey: 2L terms determine the shortest recurrence, if its length is L.

    The length is the order plus the number of irregular terms before it applies.
    """
    terms, offset = subject.terms, subject.offset
    zeros = leading_zeros(terms)
    window = terms[zeros : zeros + 2 * _MAX_ORDER + MIN_CONFIRMED]
    max_length = (len(window) - MIN_CONFIRMED) // 2
    if max_length < 1:
        return Search("linear", None)
    nothing = Search("linear", f"order up to {max_length}")

    @cache
    def minimal(prime: int, size: int) -> list[int]:
        residues = [term % prime for term in window[:size]]
        return [int(c) for c in fmpz_mod_poly_ctx(prime).minpoly(residues).coeffs()]

    length = len(minimal(PRIME, len(window))) - 1
    if not 0 < length <= max_length:
        return nothing
    max_primes = max(4, min(MAX_PRIMES, _LIFTING_WORK // length))
    weights = lift(lambda prime: minimal(prime, 2 * length + MIN_CONFIRMED), max_primes)
    # By Fatou's lemma, integers that obey a recurrence for ever obey one with integer coefficients.
    if weights is None or weights[-1] != 1:
        return nothing
    denominator = fmpz_poly(weights[::-1])
    recurrence = _Recurrence(denominator, terms, offset)
    signature = [-int(c) for c in denominator.coeffs()[1:]]
    if not signature or recurrence.start > zeros + length:
        return nothing
    right = notation.total((c, [subject.earlier(i)]) for i, c in enumerate(signature, 1))
    start, fitted = offset + recurrence.start, zeros + 2 * length
    formula = f"{subject.term(0)} = {right} for n >= {start}"
    fit = Guess("linear", formula, fitted, len(terms) - fitted, start, signature, recurrence.gf)
    if convincing := recurrence.is_settled and are_enough(terms, fitted):
        fit = replace(fit, closed_form=closed_form(subject, denominator, start - len(signature)))
    return nothing._replace(fit=fit, convincing=convincing, law=_Signature(signature))
