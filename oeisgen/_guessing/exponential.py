"""Exponential generating functions A(x) that are made of x and exp(x).

One of A, log(A) and A'/A must be a quotient P/Q of polynomials in those two. That is a linear
relation among the series x^i*exp(j*x), with and without that function as a factor.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, islice, product, zip_longest
from math import factorial
from typing import Literal, NamedTuple

from flint import fmpq, nmod_poly

from oeisgen._errors import LimitError
from oeisgen._guessing import exponential_forms as forms
from oeisgen._guessing.continuation import InOrder, NoTermError
from oeisgen._guessing.evidence import MIN_CONFIRMED, are_hard_to_hit, leading_zeros
from oeisgen._guessing.modular import PRIME, Columns, equations_needed, first_relation
from oeisgen._guessing.results import Guess, Search
from oeisgen._guessing.subject import Subject

Monomial = tuple[int, int]  # the i and j of x^i*exp(j*x)
Unknown = tuple[int, int, int]  # 0 for P or 1 for Q, and a monomial
Target = Literal["itself", "logarithm", "logarithmic derivative"]

_MAX_UNKNOWNS = 36
_WINDOW = 60  # terms, after the leading zeros
_MAX_MISSING = 60  # terms below the offset, which are taken for 0
_LESS_ONES = ("", " - 1", " - 1 - x")  # as in exp(exp(x) - 1) - 1, for offset 1
_TARGETS: tuple[Target, ...] = ("itself", "logarithm", "logarithmic derivative")


@dataclass(frozen=True)
class _Expansion(InOrder):
    """The formula machinery expands the very text that is printed."""

    function: str
    origin: int  # the n that goes with x^0

    def terms(self, indices: range) -> Iterator[int]:
        from oeisgen._guessing.expansion import exponential_coefficients

        return exponential_coefficients(
            self.function, range(indices.start - self.origin, indices.stop - self.origin)
        )

    def after(self, terms: list[int], offset: int) -> Iterator[int]:
        start = offset + len(terms)
        while True:
            stop = start + (start - self.origin) // 2 + 1
            yield from self.terms(range(start, stop))
            start = stop


class _Reading(NamedTuple):
    """The terms from n = origin on. It begins with so many `ones` that the sequence has not."""

    origin: int
    values: list[int]
    ones: int = 0


def find_exponential(subject: Subject) -> Search:
    terms = subject.terms
    zeros = leading_zeros(terms)
    window = terms[zeros : zeros + _WINDOW]
    if (unknowns := min(_MAX_UNKNOWNS, len(window) + 1 - MIN_CONFIRMED)) < 2:
        return Search("exponential", None)
    search = Search("exponential", f"in x and exp(x), with up to {unknowns} unknowns")
    if not _may_be_exponential(window):
        return search
    confirm = cache(partial(_gives_the_terms, subject))
    for reading in _readings(subject):
        for form, needed in _fitting_forms(reading.values):
            # The choice among so many shapes counts as one more unknown.
            fitted = 1 + max(reading.origin + needed - subject.offset, zeros + 1)
            if len(terms) - fitted < MIN_CONFIRMED or _is_for_the_linear_search(form, reading):
                continue
            low = leading_zeros(reading.values)
            function = form.written(fmpq(reading.values[low], factorial(low)))
            law = _Expansion(function + _LESS_ONES[reading.ones], reading.origin)
            if not confirm(law):
                continue
            formula = subject.series_equal_to(law.function, law.origin, is_exponential=True)
            start = max(subject.offset, law.origin)
            fit = Guess("exponential", formula, fitted, len(terms) - fitted, start)
            search = search._replace(fit=fit, convincing=are_hard_to_hit(terms, fitted), law=law)
            if search.convincing:
                return search
    return search


def _may_be_exponential(window: list[int]) -> bool:
    """Terms that do not grow, or are easy to hit, are not worth a hundred linear systems."""
    sizes, half = list(map(abs, window)), len(window) // 2
    return max(sizes[half:]) > 2 * max(sizes[:half]) and are_hard_to_hit(window, 1)


def _readings(subject: Subject) -> Iterator[_Reading]:
    """x^0 goes with n = 0, or else with the first term, or with the first that is not 0."""
    offset, zeros = subject.offset, leading_zeros(subject.terms)
    first, window = offset + zeros, subject.terms[zeros : zeros + _WINDOW]
    origins = [0] * (first >= 0) + [offset, first]
    for origin in dict.fromkeys(origins):
        if (missing := first - origin) > _MAX_MISSING:
            continue
        most_ones = min(missing, len(_LESS_ONES) - 1) if origin == 0 else 0
        for ones in range(1 + most_ones):
            yield _Reading(origin, [1] * ones + [0] * (missing - ones) + window, ones)


def _is_for_the_linear_search(form: forms.Form, reading: _Reading) -> bool:
    """An exponential sum obeys a linear recurrence, though it may show in fewer terms.

    A polynomial in it would excuse irregular terms, which is for that search's rules to do.
    """
    if not form.is_exponential_sum:
        return False
    zeros = leading_zeros(reading.values)
    is_long = len(reading.values) - zeros >= _WINDOW
    return is_long or form.polynomial_degree() >= max(zeros, reading.ones)


def _gives_the_terms(subject: Subject, law: _Expansion) -> bool:
    """The first ones are tried alone, as all may take seconds."""
    terms, offset = subject.terms, subject.offset
    start, end = max(offset, law.origin), offset + len(terms)
    try:
        while start < end:
            stop = min(end, start + max(2 * _WINDOW, 4 * (start - law.origin)))
            if list(law.terms(range(start, stop))) != terms[start - offset : stop - offset]:
                return False
            start = stop
    except (NoTermError, LimitError):
        return False
    return True


def _fitting_forms(values: list[int]) -> Iterator[tuple[forms.Form, int]]:
    """Each with the number of first values that determine it."""
    zeros = leading_zeros(values)
    for target in _TARGETS:
        equations = _Equations(values, target)
        size = min(_MAX_UNKNOWNS, equations.count + 1 - MIN_CONFIRMED)
        for unknowns in _shapes(size, target == "logarithm"):
            if (weights := first_relation(partial(equations.columns, unknowns))) is None:
                continue
            sides: list[dict[tuple[int, ...], int]] = [{}, {}]
            for column, weight in weights.items():
                side, i, j = unknowns[column]
                sides[side][i, j] = weight if side else -weight
            above, below = map(forms.RING.from_dict, sides)
            if above.is_zero() or below.is_zero():
                continue
            form: forms.Form | None
            if target == "itself":
                form = forms.rational(above, below)
            elif target == "logarithm":
                form = forms.exp_of(above, below, [(forms.X, fmpq(zeros))] * (zeros > 0))
            else:
                form = forms.with_logarithmic_derivative(above, below)
            if form is not None:
                needed = equations_needed(equations.columns(unknowns[: max(weights) + 1], PRIME))
                yield form, len(values) - equations.count + needed


class _Equations:
    """P*G + Q*F = 0, coefficient by coefficient, where F/G is the target."""

    def __init__(self, values: list[int], target: Target) -> None:
        self._values, self._target, self._zeros = values, target, leading_zeros(values)
        self.count = len(values)
        if target == "logarithm":
            self.count -= self._zeros
        elif target == "logarithmic derivative":
            self.count -= max(self._zeros, 1)
        self._sides, self._times_exp = cache(self._sides_modulo), cache(self._side_times_exp)

    def columns(self, unknowns: tuple[Unknown, ...], prime: int) -> Columns:
        return [
            ([0] * i + self._times_exp(side, j, prime))[: self.count] for side, i, j in unknowns
        ]

    def _side_times_exp(self, side: int, j: int, prime: int) -> list[int]:
        exp = _series([j**n for n in range(self.count)], prime)
        coefficients = self._sides(prime)[side].mul_low(exp, self.count).coeffs()
        return [*map(int, coefficients), *[0] * (self.count - len(coefficients))]

    def _sides_modulo(self, prime: int) -> tuple[nmod_poly, nmod_poly]:
        series, one, zeros = _series(self._values, prime), nmod_poly([1], prime), self._zeros
        if self._target == "itself":
            return one, series
        if self._target == "logarithmic derivative":
            common = max(zeros - 1, 0)
            return series.right_shift(common), series.derivative().right_shift(common)
        unit = series.right_shift(zeros)
        if not unit[0]:  # the prime is unlucky
            return one, unit
        slope = unit.derivative().mul_low(unit.inverse_series_trunc(self.count), self.count)
        return one, slope.integral()


def _series(values: list[int], prime: int) -> nmod_poly:
    """The exponential generating function."""
    inverses = _inverse_factorials(prime)
    return nmod_poly([v % prime * i % prime for v, i in zip(values, inverses, strict=False)], prime)


@cache
def _inverse_factorials(prime: int) -> list[int]:
    return [pow(factorial(n), -1, prime) for n in range(_MAX_MISSING + _WINDOW)]


def _by_x(highest_j: int) -> list[Monomial]:
    return list(product(range(_MAX_UNKNOWNS), range(highest_j + 1)))


def _by_exp(highest_i: int) -> list[Monomial]:
    return [(i, j) for j, i in _by_x(highest_i)]


@cache
def _shapes(size: int, has_polynomials: bool) -> list[tuple[Unknown, ...]]:
    """Orders in which P and Q take on more monomials. In each, the first relation is the least."""
    by_degree = [(i, degree - i) for degree in range(_MAX_UNKNOWNS) for i in range(degree + 1)]
    both = [_by_x(0), _by_exp(0), _by_x(1), _by_exp(1), by_degree, _by_x(2), _by_exp(2)]
    pairs = [(each, each) for each in both]
    pairs += [(_by_exp(1), _by_exp(0)), (_by_x(1), _by_x(0)), (_by_x(2), _by_x(0))]
    if has_polynomials:
        pairs += [(each, [(0, 0)]) for each in both[:4]]
    shapes = []
    for above, below in pairs:
        in_turn = zip_longest([(0, i, j) for i, j in above], [(1, i, j) for i, j in below])
        unknowns = (each for each in chain.from_iterable(in_turn) if each is not None)
        shapes.append(tuple(islice(unknowns, size)))
    return list(dict.fromkeys(shapes)) if size > 1 else []
