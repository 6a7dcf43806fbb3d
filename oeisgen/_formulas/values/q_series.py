"""Theta and eta functions, and the q-Pochhammer symbol."""

from fractions import Fraction
from math import inf

from flint import acb, arb, fmpq_poly

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.values.balls import special
from oeisgen._formulas.values.number_theory import within
from oeisgen._formulas.values.operations import Value, integer, multiply, negate, subtract
from oeisgen._formulas.values.series import Series
from oeisgen._formulas.values.work import spend

_MOST_FACTORS = 10**4


def theta(a: Value, b: Value) -> Series:
    """Ramanujan's f(a, b): the sum of a^(k(k+1)/2) * b^(k(k-1)/2) over all integers k."""
    if not (isinstance(product := multiply(a, b), Series) and 0 < product.valuation < inf):
        raise UnreadError("a theta function is known only as a power series")
    total = product.like(1)
    for ratio in map(product.like, (a, b)):  # the positive k, and then the negative
        term = ratio
        while term.valuation < product.size:  # once they are that high, they only rise
            total, ratio = total.plus(term), ratio.times(product)
            term = term.times(ratio)
    return total.truncated(product.size)


def euler_function(q: Series) -> Series:
    """The product of 1 - q^k."""
    return theta(negate(q), negate(q.power(2)))


def eta(q: Series) -> Series:
    return euler_function(q).times(_root_of_monomial(q, 24))


def chi(q: Series) -> Series:
    """Ramanujan's: the product of 1 + q^k over the odd k."""
    return theta(q, q).times(euler_function(q.times(-1)).power(-1))


def cubic_a(q: Series) -> Series:
    """The Borweins' a(q), as the next are their b(q) and c(q)."""
    return cubic_b(q).plus(_cubic_ratio(q.power(3)).times(q).times(9))


def cubic_b(q: Series) -> Series:
    return euler_function(q).power(3).times(euler_function(q.power(3)).power(-1))


def cubic_c(q: Series) -> Series:
    return _cubic_ratio(q).times(_root_of_monomial(q, 3)).times(3)


def jacobi_theta(kind: Value, *rest: Value) -> Value:
    """Of q, or of 0 and q."""
    *angle, q = rest
    if angle not in ([], [0]) or kind not in (2, 3, 4):
        raise UnreadError("only theta_2(q), theta_3(q) and theta_4(q) are known")
    if not isinstance(q, Series):
        place = integer(kind, "theta") - 1
        return special(lambda nome: _thetas(nome)[place].real, q)
    if kind == 2:
        return theta(1, q.power(2)).times(_root_of_monomial(q, 4))
    return theta(q, q) if kind == 3 else theta(negate(q), negate(q))


def q_pochhammer(a: Value, q: Value | None = None, length: Value | None = None) -> Value:
    """The product of 1 - a*q^k over k >= 0, or over so many of them."""
    q = a if q is None else q
    if length is None:
        return _endless_q_pochhammer(a, q)
    count = within(integer(length, "a q-Pochhammer symbol"), _MOST_FACTORS, "a q-Pochhammer symbol")
    spend(count)
    result: Value = 1
    for _ in range(count):
        result, a = multiply(result, subtract(1, a)), multiply(a, q)
    return result


def _endless_q_pochhammer(a: Value, q: Value) -> Series:
    if not isinstance(q, Series) or q.valuation <= 0:
        raise UnreadError("an endless q-Pochhammer symbol is known only as a power series")
    result, term = q.like(1), q.like(a)
    while term.valuation < q.size:
        result, term = result.times(subtract(1, term)), term.times(q)
    return result.times(q.like(1).truncated(term.valuation))


def _thetas(nome: arb) -> tuple[acb, ...]:
    return tuple(acb.modular_theta(acb(0), acb(0, -nome.log() / arb.pi())))


def _cubic_ratio(q: Series) -> Series:
    return euler_function(q.power(3)).power(3).times(euler_function(q).power(-1))


def _root_of_monomial(q: Series, degree: int) -> Series:
    """Of its power of x alone, so that eta(-q) has the same factor as eta(q)."""
    if not q.is_monomial or abs(q.poly[0]) != 1:
        raise UnreadError("an eta or theta function is known only at a power of its variable")
    return Series(fmpq_poly([1]), Fraction(q.low) / degree, inf, q.size)
