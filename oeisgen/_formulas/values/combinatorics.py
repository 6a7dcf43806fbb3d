"""Factorials, binomial coefficients, and the families of numbers and polynomials."""

from collections.abc import Callable
from functools import lru_cache

import gmpy2
from flint import arb, fmpq, fmpq_poly, fmpz

from oeisgen._formulas.values.balls import special
from oeisgen._formulas.values.number_theory import not_negative, paid_for, within
from oeisgen._formulas.values.operations import (
    Value,
    add,
    divide,
    integer,
    multiply,
    of_int,
    plain,
    power,
    subtract,
)
from oeisgen._formulas.values.work import check_size, spend
from oeisgen._numbers.integers import brief
from oeisgen._numbers.reals import UndefinedError

_MOST_STEPS = 10**4


@lru_cache(2**9)
def factorial(k: int) -> Value:
    if k < 0:
        raise UndefinedError(f"it takes the factorial of {brief(k)}")
    check_size(k * (k.bit_length() - 2))
    return of_int(int(gmpy2.fac(k)))


def double_factorial(k: int) -> Value:
    if k in (-1, -3):
        return k + 2
    check_size(not_negative(k, "!!") * (k.bit_length() - 2) // 2)
    return of_int(int(gmpy2.double_fac(k)))


def gamma(x: Value) -> Value:
    return factorial(x - 1) if isinstance(x, int) else special(arb.gamma, x)


def binomial(upper: Value, lower: Value) -> Value:
    """x*(x-1)*...*(x-k+1)/k! for any x, and 0 for k < 0."""
    if type(upper) is int and type(lower) is int and 0 <= lower <= upper < 2**12:
        if upper > 2**8:
            spend(upper // 2**7)
        return int(gmpy2.comb(upper, lower))
    k = integer(lower, "binomial")
    if not isinstance(upper, int | fmpq):
        return divide(falling(upper, k), factorial(k)) if k >= 0 else 0
    top = fmpq(upper)
    if top.q == 1 and top >= 0:
        k = min(k, int(top.p) - k)
    if k < 0:
        return 0
    if top.q == 1:
        check_size(k * ((abs(top.p) // max(k, 1)).bit_length() + 1))
        return of_int(int(gmpy2.bincoef(int(top.p), k)))
    check_size(k * (top.height_bits() + k.bit_length()))
    return plain(fmpq(_falling(top.p, top.q, k), top.q**k * int(gmpy2.fac(k))))


def multinomial(total: Value, *parts: Value) -> Value:
    if total != sum(integer(part, "multinomial") for part in parts):
        raise UndefinedError("the parts of a multinomial must add up to its total")
    result = factorial(integer(total, "multinomial"))
    for part in parts:
        result = divide(result, factorial(integer(part, "multinomial")))
    return result


def falling(x: Value, count: Value) -> Value:
    result: Value = 1
    length = within(integer(count, "a falling factorial"), _MOST_STEPS, "the number of factors")
    spend(length)
    for i in range(length):
        result = multiply(result, subtract(x, i))
    return result


def rising(x: Value, count: Value) -> Value:
    return falling(add(x, subtract(count, 1)), count)


def fibonacci(n: int) -> Value:
    check_size(abs(n))
    return of_int(int(gmpy2.fib(abs(n))) * (-1 if n < 0 and n % 2 == 0 else 1))


def lucas(n: int) -> Value:
    check_size(abs(n))
    return of_int(int(gmpy2.lucas(abs(n))) * (-1 if n < 0 and n % 2 else 1))


def pell(n: int) -> Value:
    return _recurrence(n, 0, 1, lambda i, old, new: add(old, multiply(2, new)))


def catalan(n: int) -> Value:
    return divide(binomial(2 * not_negative(n, "Catalan"), n), n + 1)


def subfactorial(n: int) -> Value:
    return _recurrence(n, 1, 0, lambda i, old, new: multiply(i, add(old, new)))


def stirling(kind: int, n: int, k: int) -> Value:
    """Those of the first kind have their signs."""
    if not 0 <= k <= paid_for(n, 3000, "Stirling", growth=3):
        return 0
    return plain(fmpq(fmpz.stirling_s1(n, k) if kind == 1 else fmpz.stirling_s2(n, k)))


def bell_polynomial(n: Value, x: Value) -> Value:
    degree = within(integer(n, "Bell"), 1000, "Bell")
    return _polynomial([stirling(2, degree, k) for k in range(degree + 1)], x)


def bernoulli_polynomial(n: Value, x: Value) -> Value:
    degree = paid_for(integer(n, "Bernoulli"), 1000, "Bernoulli")
    return _polynomial(list(fmpq_poly.bernoulli_poly(degree).coeffs()), x)


def euler_polynomial(n: Value, x: Value) -> Value:
    degree = paid_for(integer(n, "Euler"), 1000, "Euler")
    return _polynomial(list(fmpq_poly.euler_poly(degree).coeffs()), x)


def chebyshev(first: Value, n: Value, x: Value) -> Value:
    """That with P(0) = 1, P(1) = `first` and P(i+1) = x*P(i) - P(i-1)."""
    if n == -1:
        return subtract(x, first)
    return _recurrence(n, 1, first, lambda i, old, new: subtract(multiply(x, new), old))


def gegenbauer(n: Value, order: Value, x: Value) -> Value:
    def step(i: int, old: Value, new: Value) -> Value:
        rise = multiply(multiply(2, add(order, i)), multiply(x, new))
        return divide(subtract(rise, multiply(add(multiply(2, order), i - 1), old)), i + 1)

    return _recurrence(n, 1, multiply(multiply(2, order), x), step)


def hermite(n: Value, x: Value) -> Value:
    def step(i: int, old: Value, new: Value) -> Value:
        return multiply(2, subtract(multiply(x, new), multiply(i, old)))

    return _recurrence(n, 1, multiply(2, x), step)


def laguerre(n: Value, order: Value, x: Value) -> Value:
    def step(i: int, old: Value, new: Value) -> Value:
        rise = multiply(subtract(add(order, 2 * i + 1), x), new)
        return divide(subtract(rise, multiply(add(order, i), old)), i + 1)

    return _recurrence(n, 1, subtract(add(order, 1), x), step)


def harmonic(n: int, order: int = 1) -> Value:
    if order == 1:
        return plain(fmpq.harmonic(paid_for(n, 10**5, "harmonic", growth=1)))
    total: Value = 0
    for k in range(1, paid_for(n, 3000, "harmonic", growth=1) + 1):
        total = add(total, power(k, -order))
    return total


def _recurrence(
    n: Value, old: Value, new: Value, step: Callable[[int, Value, Value], Value]
) -> Value:
    """From the values at 0 and 1; `step` gets i and the values at i - 1 and i."""
    index = within(integer(n, "a polynomial"), _MOST_STEPS, "a recurrence")
    spend(2 * index)
    for i in range(1, index):
        old, new = new, step(i, old, new)
    return new if index else old


def _polynomial(coefficients: list[Value], x: Value) -> Value:
    spend(len(coefficients))
    value: Value = 0
    for coefficient in reversed(coefficients):
        value = add(multiply(value, x), coefficient)
    return value


def _falling(first: fmpz, step: fmpz, count: int) -> fmpz:
    """A product of so many terms of a falling progression, by halves to keep the sizes even."""
    if count < 2:
        return first**count
    half = count // 2
    return _falling(first, step, half) * _falling(first - half * step, step, count - half)
