"""Functions of x and exp(x): a constant, times powers of polynomials, times the exp of a quotient.

The polynomials are in x and E, which stands for exp(x).
"""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from oeisgen._guessing import notation
from oeisgen._guessing.expressions import Alphabet, Exponents, Powers

RING = fmpq_mpoly_ctx.get(("x", "E"))
X, E = RING.gens()

_ZERO, _ONE = RING.constant(0), RING.constant(1)


class Form(NamedTuple):
    """The product of the `powers` and of exp(above/below), up to a constant factor."""

    powers: Powers
    above: fmpq_mpoly = _ZERO
    below: fmpq_mpoly = _ONE

    @property
    def is_exponential_sum(self) -> bool:
        """Whether it is a sum of powers of x times powers of exp(x)."""
        sums = [exponent for base, exponent in self.powers if len(base) > 1]
        return self.above.is_zero() and all(each.q == 1 and each > 0 for each in sums)

    def polynomial_degree(self) -> int:
        """In such a sum, the highest power of x that has no exp beside it; -1 if there is none."""
        whole, shifts = _ONE, [0, 0]
        for base, exponent in self.powers:
            if len(base) > 1:
                whole *= base ** int(exponent)
            else:
                shifts[base == E] += int(exponent)
        return max((int(i) + shifts[0] for i, j in whole.monoms() if j == -shifts[1]), default=-1)

    def written(self, first: fmpq) -> str:
        """With the constant that makes this the first coefficient of its series."""
        number = first / prod((_lead(p)[1] ** int(r) for p, r in self.powers if r.q == 1), start=1)
        if self.above.is_zero():
            whole = _ALPHABET.product(number, self.powers)
            return notation.shortest([whole, *_with_polynomial_apart(number, self.powers)])
        texts = [_ALPHABET.product(*_ALPHABET.factored(self.above, self.below))]
        if len(self.below) == 1:
            divisor = tuple(map(int, self.below.monoms()[0]))
            texts.insert(0, _ALPHABET.sum(self.above / self.below.leading_coefficient(), divisor))
        exponent = texts[0] if self.below.is_constant() else notation.shortest(texts)
        return _ALPHABET.product(number, self.powers, f"exp({exponent})")


def _with_polynomial_apart(number: fmpq, powers: Powers) -> Iterator[str]:
    """As 1/(2 - exp(x)) - 1 - x, which is what an offset of 2 makes of that quotient."""
    if any(exponent.q > 1 for _, exponent in powers):
        return
    above = prod((base ** int(r) for base, r in powers if r > 0), start=_ONE * number)
    below = prod((base ** int(-r) for base, r in powers if r < 0), start=_ONE)
    polynomial, rest = divmod(above, below)
    if polynomial.degrees()[1] == 0 and not rest.is_zero():
        quotient = _ALPHABET.product(*_ALPHABET.factored(rest, below))
        yield notation.sum_of([quotient, _ALPHABET.sum(polynomial)])


def rational(above: fmpq_mpoly, below: fmpq_mpoly) -> Form:
    return Form(_ALPHABET.factored(above, below)[1])


def exp_of(above: fmpq_mpoly, below: fmpq_mpoly, powers: Powers) -> Form | None:
    """The exponent is made to vanish at 0. None if it has a pole there."""
    if not above.is_zero():
        (order, top), (other, bottom) = _lead(above), _lead(below)
        if order < other:
            return None
        if order == other:
            above -= below * (top / bottom)
    common = above.gcd(below)
    above, below = above / common, below / common
    slope = above.leading_coefficient() / below.leading_coefficient()
    if slope.q == 1 and above == X * below * slope:
        return Form([*powers, (E, slope)] if slope else powers)
    return Form(powers, above, below)


def with_logarithmic_derivative(above: fmpq_mpoly, below: fmpq_mpoly) -> Form | None:
    """By Risch's ansatz: the integral is a quotient plus logarithms of the factors below.

    None if it is not, as where it would take an arctangent.
    """
    common = above.gcd(below)
    above, below = above / common, below / common
    factors = [(_ALPHABET.primitive(base), times) for base, times in below.factor()[1]]
    bases = [base for base, _ in factors if base != E]
    divisor = prod((base ** (times - (base != E)) for base, times in factors), start=_ONE)
    in_x, in_e = (
        int(d + max(0, a - b))
        for d, a, b in zip(divisor.degrees(), above.degrees(), below.degrees(), strict=True)
    )
    monomials = [X**i * E**j for i, j in product(range(in_x + 2), range(in_e + 1))]
    # All is multiplied by below * divisor^2.
    columns = [_derivative(base) * (below / base) * divisor**2 for base in bases]
    columns += [below * (_derivative(m) * divisor - m * _derivative(divisor)) for m in monomials]
    if (weights := _solution(columns, above * divisor**2)) is None:
        return None
    powers = []
    for base, exponent in zip(bases, weights, strict=False):
        order, first = _lead(base)
        if exponent.q > 1 and order > 0:
            return None
        if exponent:
            powers.append((base if exponent.q == 1 else base / first, exponent))
    terms = (m * weight for m, weight in zip(monomials, weights[len(bases) :], strict=True))
    return exp_of(sum(terms, _ZERO), divisor, powers)


def _solution(columns: list[fmpq_mpoly], target: fmpq_mpoly) -> list[fmpq] | None:
    """Weights with which the columns add up to the target."""
    tables = [each.to_dict() for each in (*columns, target)]
    monomials = {monomial for table in tables for monomial in table}
    rows = [[table.get(monomial, 0) for table in tables] for monomial in monomials]
    echelon, rank = fmpq_mat(rows).rref()
    weights = [fmpq(0)] * len(columns)
    for row in range(rank):
        pivot = next(j for j in range(len(tables)) if echelon[row, j])
        if pivot == len(columns):
            return None
        weights[pivot] = echelon[row, len(columns)]
    return weights


def _derivative(polynomial: fmpq_mpoly) -> fmpq_mpoly:
    return polynomial.derivative(0) + E * polynomial.derivative(1)


def _lead(polynomial: fmpq_mpoly) -> tuple[int, fmpq]:
    """The first power of x in its series, and the coefficient of that."""
    order = 0
    while not (value := polynomial(fmpq(0), fmpq(1))):
        order += 1
        polynomial = _derivative(polynomial) / order
    return order, value


def _monomial(exponents: Exponents) -> tuple[list[str], list[str]]:
    i, j = exponents
    in_e = [f"exp({notation.total([(j, ['x'])])})"] * (j != 0)
    return [*notation.power("x", max(i, 0)), *in_e], notation.power("x", max(-i, 0))


_ALPHABET = Alphabet(
    _monomial,
    order=lambda exponents: (abs(exponents[1]), exponents[1], exponents[0]),
    sign=lambda polynomial: 1 if _lead(polynomial)[1] > 0 else -1,
)
