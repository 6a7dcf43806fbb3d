"""An Euler product, written with as few factors as its exponents allow."""

from math import gcd
from typing import NamedTuple

from flint import fmpq_poly

from oeisgen._guessing import notation
from oeisgen._guessing.quasi_polynomials import QuasiPolynomial


class _Factor(NamedTuple):
    """(1 + sign*x^(step*k - less))^exponent(k)."""

    step: int
    less: int
    exponent: fmpq_poly
    sign: int = -1


def written_product(
    constant: int, shift: int, irregular: tuple[int, ...], rule: QuasiPolynomial
) -> str:
    """constant*x^shift*Product_{k>=1} 1/(1 - x^k)^b(k), where b has these first values."""
    exponents = [-each for each in rule.polynomials]
    choices = [_by_remainder(exponents), _with_plus_signs(_by_divisor(exponents))]
    body = notation.shortest(map(_quotient, filter(None, [*choices, _of_distinct_parts(rule)])))
    above, below = notation.power("x", shift), list[str]()
    if rule.period == 1 and irregular and not any(irregular):
        product = f"Product_{{k>={len(irregular) + 1}}} {body}"
        return notation.quotient(constant, [*above, product], [])
    for k, exponent in enumerate(irregular, 1):
        excess = exponent - rule.term(k)
        base = f"(1 - {notation.power('x', k)[0]})"
        (below if excess > 0 else above).extend(notation.power(base, abs(excess)))
    product = f"Product_{{k>=1}} {body}"
    if below:
        return f"({notation.quotient(constant, above, below)})*{product}"
    return notation.quotient(constant, [*above, product], [])


def _by_remainder(exponents: list[fmpq_poly]) -> list[_Factor]:
    """The `exponents` are polynomials in the power of x, one for each remainder of that power."""
    period = len(exponents)
    return [
        _Factor(period, less, exponents[-less](fmpq_poly([-less, period])))
        for less in range(period)
        if not exponents[-less].is_zero()
    ]


def _by_divisor(exponents: list[fmpq_poly]) -> list[_Factor]:
    """As many factors in x^(d*k) as can be had, as in an eta quotient, and then the rest."""
    period, rest, factors = len(exponents), list(exponents), []
    for step in (d for d in range(1, period + 1) if period % d == 0):
        shared = [each for r, each in enumerate(rest) if gcd(r, period) == step]
        exponent = shared[0](fmpq_poly([0, step]))
        is_whole = all(exponent(k).q == 1 for k in range(exponent.degree() + 1))
        if is_whole and not exponent.is_zero() and all(each == shared[0] for each in shared):
            factors.append(_Factor(step, 0, exponent))
            rest[::step] = [each - shared[0] for each in rest[::step]]
    return factors + _by_remainder(rest)


def _with_plus_signs(factors: list[_Factor]) -> list[_Factor]:
    """(1 - x^(2*k))/(1 - x^k) is 1 + x^k."""
    merged: list[_Factor] = []
    for factor in factors:
        half = _Factor(factor.step // 2, 0, -factor.exponent)
        if factor.step % 2 == 0 and factor.less == 0 and half in merged:
            merged[merged.index(half)] = half._replace(exponent=factor.exponent, sign=1)
        else:
            merged.append(factor)
    return merged


def _of_distinct_parts(rule: QuasiPolynomial) -> list[_Factor]:
    """As a product of (1 + x^k)^c(k) with a periodic c, if it is one: b(k) = c(k) - c(k/2)."""
    half, odd = divmod(rule.period, 2)
    if odd or any(each.degree() > 0 for each in rule.polynomials):
        return []
    c = [0] * (2 * half + 1)
    for k in range(1, len(c)):
        c[k] = rule.term(k) + (0 if k % 2 else c[k // 2])
    if c[1 : half + 1] != c[half + 1 :]:
        return []
    factors = _by_remainder([fmpq_poly([each]) for each in c[half:-1]])
    return [each._replace(sign=1) for each in factors]


def _quotient(factors: list[_Factor]) -> str:
    above: list[str] = []
    below: list[str] = []
    for step, less, exponent, sign in factors:
        power = notation.raised("x", notation.shifted(notation.total([(step, ["k"])]), -less))
        side = 1 if exponent.leading_coefficient() > 0 else -1
        text = notation.polynomial_in("k", exponent * side)
        base = f"(1 {'+' if sign > 0 else '-'} {power})"
        (above if side > 0 else below).append(notation.raised(base, text))
    return notation.quotient(1, above, below)
