"""Products and quotients of polynomials in several variables, as text."""

from collections.abc import Callable
from itertools import repeat
from math import gcd, lcm, prod
from operator import sub
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from oeisgen._guessing import notation
from oeisgen._numbers.integers import to_decimal

Exponents = tuple[int, ...]
Powers = list[tuple[fmpq_mpoly, fmpq]]  # irreducible polynomials, each with its exponent


class Alphabet(NamedTuple):
    """How the monomials of some variables are written, and in which order.

    `monomial` gives the factors above and below a fraction's line. `sign` tells which of a
    polynomial and its negative is written as a factor.
    """

    monomial: Callable[[Exponents], tuple[list[str], list[str]]]
    order: Callable[[Exponents], tuple[int, ...]]
    sign: Callable[[fmpq_mpoly], int]

    def factored(self, above: fmpq_mpoly, below: fmpq_mpoly) -> tuple[fmpq, Powers]:
        """The quotient as a number times powers, whose bases have integers for coefficients."""
        common = above.gcd(below)
        number, powers = fmpq(1), []
        for polynomial, side in ((above / common, 1), (below / common, -1)):
            factors = [(self.primitive(each), times) for each, times in polynomial.factor()[1]]
            first = prod((each.leading_coefficient() ** times for each, times in factors), start=1)
            number *= (polynomial.leading_coefficient() / first) ** side
            powers += [(each, fmpq(side * times)) for each, times in factors]
        return number, powers

    def primitive(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        return polynomial / _content(polynomial) * self.sign(polynomial)

    def product(self, number: fmpq, powers: Powers, *more: str) -> str:
        """The `more` factors come last above the line."""
        if number == 1 and not more and len(powers) == 1 and powers[0][1] == 1:
            return self.sum(powers[0][0])  # without brackets
        groups: dict[fmpq, list[fmpq_mpoly]] = {}
        monomials = []
        for base, exponent in powers:
            if len(base) == 1:
                monomials.append([int(each * exponent) for each in base.monoms()[0]])
            else:
                groups.setdefault(exponent, []).append(base)
        above, below = list[str](), list[str]()
        if monomials:
            above, below = self.monomial(tuple(map(sum, zip(*monomials, strict=True))))
        for exponent, bases in sorted(groups.items(), key=lambda each: abs(each[0])):
            apart = sorted((self._power(base, abs(exponent)) for base in bases), key=len)
            whole = self._power(prod(bases[1:], start=bases[0]), abs(exponent))
            (above if exponent > 0 else below).extend(notation.handier(apart, [whole]))
        below = [to_decimal(int(number.q))] * (number.q > 1) + below
        return notation.quotient(int(number.p), [*above, *more], below)

    def sum(self, polynomial: fmpq_mpoly, divisor: Exponents | None = None) -> str:
        """Of its monomials, each divided by the `divisor`. A positive one comes first."""
        terms = []
        for exponents, c in polynomial.terms():
            lowered = map(sub, map(int, exponents), divisor or repeat(0))
            terms.append((tuple(lowered), c))
        terms.sort(key=lambda each: self.order(each[0]))
        if terms[0][1] < 0 < terms[-1][1]:
            terms.reverse()
        scale = lcm(*(int(c.q) for _, c in terms))
        apart = notation.sum_of(self._monomial(exponents, c) for exponents, c in terms)
        whole = notation.sum_of(self._monomial(exponents, c * scale) for exponents, c in terms)
        return notation.shortest([apart, f"({whole})/{to_decimal(scale)}"])

    def _monomial(self, exponents: Exponents, number: fmpq) -> str:
        above, below = self.monomial(exponents)
        below = [to_decimal(int(number.q))] * (number.q > 1) + below
        return notation.quotient(int(number.p), above, below)

    def _power(self, base: fmpq_mpoly, exponent: fmpq) -> str:
        if exponent == fmpq(1, 2):
            return f"sqrt({self.sum(base)})"
        return notation.raised(f"({self.sum(base)})", str(exponent))


def _content(polynomial: fmpq_mpoly) -> fmpq:
    coefficients = polynomial.coeffs()
    return fmpq(gcd(*(int(c.p) for c in coefficients)), lcm(*(int(c.q) for c in coefficients)))
