"""The closed form of a linear recurrence whose roots are integers, quadratic, or roots of unity."""

from math import gcd, lcm, prod
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz_poly
from gmpy2 import remove

from oeisgen._guessing import notation
from oeisgen._guessing.quasi_polynomials import QuasiPolynomial, as_rounded, by_cases, interpolated
from oeisgen._guessing.series import divided
from oeisgen._guessing.subject import Subject
from oeisgen._numbers.integers import to_decimal

_MAX_ORDER = 200
_MAX_VALUES = 2000  # that determine the periodic part
_MAX_LENGTH = 1000  # characters; a longer one tells a reader nothing
_MAX_BITS = 4 * _MAX_LENGTH  # of a first term
_NEAR = 4  # a shift of the exponent by so much is tried
_SQUARES_TRIED = 1000  # in a radicand
_ONE = fmpq_poly([1])


class _Summand(NamedTuple):
    """weight(n) * base^(n - origin) * the further factors."""

    weight: fmpq_poly
    base: int = 1
    origin: int = 0
    factors: tuple[str, ...] = ()

    def products(self, scale: int) -> list[notation.Product]:
        """Of its multiple by a `scale` that clears the denominator."""
        weight, origin, factors = (self.weight * scale).numer(), self.origin, list(self.factors)
        if abs(self.base) > 1:
            count = remove(int(weight.content()), abs(self.base))[1]
            weight, origin = weight // self.base**count, origin - count
        if self.base != 1:
            base = to_decimal(self.base) if self.base > 0 else f"({to_decimal(self.base)})"
            factors.append(notation.raised(base, notation.shifted("n", -origin)))
        if factors:
            return [notation.times(weight, "n", *factors)]
        return notation.monomials_in("n", weight)

    def alone(self) -> str:
        if self.base == 1 and not self.factors and self.weight.denom() > 1:
            return notation.polynomial_in("n", self.weight)
        scale = int(self.weight.denom())
        return notation.total(self.products(scale)) + f"/{to_decimal(scale)}" * (scale > 1)


def closed_form(subject: Subject, denominator: fmpz_poly, start: int) -> str | None:
    """For the terms from n = start on, whose generating function is a proper fraction."""
    order = denominator.degree()
    values = fmpz_poly(subject.terms[start - subject.offset :][:order])
    if order > _MAX_ORDER or max(values.height_bits(), denominator.height_bits()) > _MAX_BITS:
        return None
    numerator = values.mul_low(denominator, order)

    def share_of(divisor: fmpz_poly, count: int) -> list[fmpq]:
        """The first terms of the partial fraction with this denominator."""
        _, inverse, _ = fmpq_poly(denominator // divisor).xgcd(fmpq_poly(divisor))
        return divided(inverse * numerator % divisor, divisor, count)

    factors = denominator.factor()[1]
    cycles = [(factor, times) for factor, times in factors if factor.is_cyclotomic()]
    others = [
        (factor * factor[0], times) for factor, times in factors if not factor.is_cyclotomic()
    ]
    period = lcm(*(factor.is_cyclotomic() for factor, _ in cycles))
    count = period * max((times for _, times in cycles), default=0)
    if count > _MAX_VALUES or any(factor.degree() > 2 for factor, _ in others):
        return None
    summands = []
    for factor, times in sorted(others, key=lambda each: _rank(each[0]), reverse=True):
        share = share_of(factor**times, factor.degree() * times)
        summands += (_geometric if factor.degree() == 1 else _binet)(factor, share, start)
    cyclic = prod((factor**times for factor, times in cycles), start=fmpz_poly([1]))
    rest = interpolated(share_of(cyclic, count) if cycles else [], start, period)
    text = _with_periodic_part(summands, rest)
    return subject.equal_to(text, start) if len(text) <= _MAX_LENGTH else None


def _rank(factor: fmpz_poly) -> tuple[int, int]:
    """About the square of its larger root, so that the leading summand comes first."""
    return int(factor[1] ** 2 + abs(factor[2])), -int(factor[1])


def _with_periodic_part(summands: list[_Summand], rest: QuasiPolynomial) -> str:
    if rest.period == 1:
        return _sum([*summands, _Summand(rest.polynomials[0])])
    texts = []
    if rounded := as_rounded(rest):
        texts.append(_sum([*summands, _Summand(_ONE, factors=(rounded,))]))
    if rest.period == 2:
        even, odd = rest.polynomials
        texts.append(_sum([*summands, _Summand((even + odd) / 2), _Summand((even - odd) / 2, -1)]))
    if texts:
        return notation.shortest(texts)
    return by_cases([_sum([*summands, _Summand(each)]) for each in rest.polynomials])


def _sum(summands: list[_Summand]) -> str:
    """Over one denominator, or each over its own."""
    summands = [each for each in summands if not each.weight.is_zero()]
    if len(summands) == 1 and summands[0] == _Summand(summands[0].weight):
        return notation.polynomial_in("n", summands[0].weight)
    scale = lcm(*(int(each.weight.denom()) for each in summands))
    texts = [notation.sum_of(each.alone() for each in summands)]
    if scale > 1:
        whole = notation.total(product for each in summands for product in each.products(scale))
        texts.insert(0, f"({whole})/{to_decimal(scale)}")
    return notation.shortest(texts)


def _geometric(factor: fmpz_poly, share: list[fmpq], start: int) -> list[_Summand]:
    base = -int(factor[1])
    values = [value / base**i for i, value in enumerate(share)]
    weight, origin = interpolated(values, start, 1).polynomials[0], start
    while gcd(int(weight.denom()), base) > 1:  # 2^(n-1), and not 2^n/2
        weight, origin = weight * base, origin + 1
    return [_Summand(weight, base, origin)]


def _binet(factor: fmpz_poly, share: list[fmpq], start: int) -> list[_Summand]:
    """In terms of the sum and the difference of the powers of the two roots."""
    origins = {start + shift for shift in range(-_NEAR, _NEAR + 1)}
    if abs(start) <= 4 * _NEAR:
        origins |= {-1, 0, 1}
    forms = [_binet_from(factor, share, start, origin) for origin in sorted(origins, key=abs)]
    return min(forms, key=lambda summands: len(_sum(summands)))


def _binet_from(factor: fmpz_poly, share: list[fmpq], start: int, origin: int) -> list[_Summand]:
    trace, norm = -int(factor[1]), int(factor[2])
    root, radicand = _square_apart(trace * trace - 4 * norm)
    # A power of this matrix holds the parts p and q of the power p + q*sqrt(radicand) of a root.
    step = fmpq_mat([[trace, root * radicand], [root, trace]]) / 2
    power = (step if start >= origin else step.inv()) ** abs(start - origin)
    rows, times = [], len(share) // 2
    for i in range(len(share)):
        rows.append([2 * power[side, 0] * i**j for side in (0, 1) for j in range(times)])
        power *= step
    weights = fmpq_mat(rows).solve(fmpq_mat(len(share), 1, share)).entries()
    of_sum, of_difference = (
        fmpq_poly(part)(fmpq_poly([-start, 1])) for part in (weights[:times], weights[times:])
    )
    surd = [*["i"] * (radicand < 0), *[f"sqrt({to_decimal(abs(radicand))})"] * (radicand != -1)]
    first, second = (
        notation.raised(_root(trace, sign * root, surd), notation.shifted("n", -origin))
        for sign in (1, -1)
    )
    difference = f"({first} - {second})"
    if radicand > 0 and of_difference.denom() == 1:
        odd = _Summand(of_difference, factors=(f"{difference}/{surd[0]}",))
    else:
        odd = _Summand(of_difference / radicand, factors=(*surd, difference))
    if of_sum.is_one():
        return [_Summand(_ONE, factors=(first,)), _Summand(_ONE, factors=(second,)), odd]
    return [_Summand(of_sum, factors=(f"({first} + {second})",)), odd]


def _root(trace: int, root: int, surd: list[str]) -> str:
    """(trace + root*surd)/2, as the base of a power."""
    if trace % 2 or root % 2:
        return f"(({notation.total([(trace, []), (root, surd)])})/2)"
    text = notation.total([(trace // 2, []), (root // 2, surd)])
    return text if [text] == surd else f"({text})"


def _square_apart(number: int) -> tuple[int, int]:
    """root and rest, with root^2*rest = number. A square of a large prime may stay in the rest."""
    root = 1
    for k in range(2, min(_SQUARES_TRIED, abs(number))):
        while number % (k * k) == 0:
            root, number = root * k, number // (k * k)
    return root, number
