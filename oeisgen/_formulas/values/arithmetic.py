"""Arithmetic that stays exact where it can, and falls back on balls where it cannot."""

from itertools import product

import gmpy2
from flint import fmpq, fmpz

from oeisgen._formulas.values.work import check_size, spend
from oeisgen._numbers.factoring import prime_factors
from oeisgen._numbers.reals import (
    Log,
    PiTimes,
    Real,
    Surd,
    UndefinedError,
    floor,
    magnitude,
    sign,
    sum_of_roots,
    through,
)

_BALL_STEPS = 10  # for one operation, at all the precisions that it may be needed in
_MAX_ROOTS = 16  # unlike square roots in one exact value
_SMALL = 200  # primes and roots that are tried; missing one only leaves a question undecided
# 4*sin(k*Pi/12) for k = 0..6, as the factor of each square root
_SINES: tuple[dict[int, int], ...] = (
    {},
    {6: 1, 2: -1},
    {1: 2},
    {2: 2},
    {3: 2},
    {6: 1, 2: 1},
    {1: 4},
)

ZERO, ONE = fmpq(0), fmpq(1)


def add(x: Real, y: Real) -> Real:
    if isinstance(x, fmpq) and isinstance(y, fmpq):
        return _bounded(x + y)
    if x == ZERO or y == ZERO:
        return y if x == ZERO else x
    if (left := _roots(x)) and (right := _roots(y)):
        return _bounded(sum_of_roots([*left, *right]))
    if isinstance(x, Log) and isinstance(y, Log) and x.base == y.base:
        return multiply(x.factor + y.factor, Log(ONE, x.base))
    return _in_balls("Add", x, y)


def negate(x: Real) -> Real:
    return multiply(-ONE, x)


def multiply(x: Real, y: Real) -> Real:
    if isinstance(y, fmpq):
        x, y = y, x
    if isinstance(x, fmpq):
        if isinstance(y, fmpq):
            return _bounded(x * y)
        if not x:
            return x
        if isinstance(y, Log):
            return Log(x * y.factor, y.base)
        if isinstance(y, PiTimes):
            return PiTimes(x * y.factor)
    if (left := _roots(x)) and (right := _roots(y)):
        spend(len(left) * len(right) * (len(left) + len(right)))
        pairs = ((m, k, m.gcd(k), c * d) for (m, c), (k, d) in product(left, right))
        return _bounded(sum_of_roots((m * k // g**2, c * g) for m, k, g, c in pairs))
    return _in_balls("Mul", x, y)


def divide(x: Real, y: Real) -> Real:
    if sign(y, "whether a divisor is 0") == 0:
        raise UndefinedError("it divides by 0")
    if isinstance(y, fmpq):
        return multiply(x, 1 / y)
    if isinstance(x, Log) and isinstance(y, Log) and x.base == y.base:
        return x.factor / y.factor
    if 0 < len(roots := _roots(y)) <= 2:
        conjugate = sum_of_roots([roots[0], *((m, -c) for m, c in roots[1:])])
        return divide(multiply(x, conjugate), multiply(y, conjugate))
    return x if x == ZERO else _in_balls("Div", x, y)


def power(base: Real, exponent: Real) -> Real:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return _integer_power(base, exponent.p)
    if (base_sign := sign(base, "the sign of a number under a root")) < 0:
        floor(exponent)  # undecided, if the exponent may be an integer after all
        raise UndefinedError("it takes a root of a negative number")
    if base_sign == 0:
        return _integer_power(ZERO, fmpz(sign(exponent, "the sign of an exponent")))
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q == 2:
        return _integer_power(sum_of_roots([(base.p * base.q, fmpq(1, base.q))]), exponent.p)
    return exp(multiply(exponent, log(base)))


def exp(x: Real) -> Real:
    if isinstance(x, Log) and x.factor.q <= 2:
        return power(x.base, x.factor)
    if x == ZERO:
        return ONE
    check_size(magnitude(x) * fmpq(3, 2))
    return _in_balls("exp", x)


def log(x: Real) -> Real:
    if sign(x, "the sign of a number under log") <= 0:
        raise UndefinedError("it takes the log of a number that is not positive")
    if isinstance(x, Surd) and len(x.parts) == 1:
        return multiply(fmpq(1, 2), log(multiply(x, x)))
    if not isinstance(x, fmpq):
        return _in_balls("log", x)
    if x < 1:
        return negate(log(1 / x))
    return ZERO if x == 1 else _reduced_log(x)


def circular(name: str, x: Real) -> Real | None:
    """sin, cos or tan, where it is a sum of square roots: at multiples of Pi/12."""
    if not (isinstance(x, PiTimes) and (12 * x.factor).q == 1 and name in ("sin", "cos", "tan")):
        return None
    twelfths = int((12 * x.factor).p)
    sine, cosine = _sine(twelfths), _sine(twelfths + 6)
    if name == "tan":
        return divide(sine, cosine)
    return sine if name == "sin" else cosine


def _in_balls(function: str, *values: Real) -> Real:
    spend(_BALL_STEPS)
    return through(function, *values)


def _sine(twelfths: int) -> Real:
    half_turns, rest = divmod(twelfths, 12)
    quarters = _SINES[min(rest, 12 - rest)].items()
    return sum_of_roots((fmpz(m), fmpq(-c if half_turns % 2 else c, 4)) for m, c in quarters)


def _reduced_log(base: fmpq) -> Log:
    """With each base reduced to its least root, log(8)/log(4) is seen to be 3/2."""
    factor, degrees = ONE, []
    if prime := next((k for k in range(2, _SMALL) if base.p % k == 0), None):
        multiplicity = gmpy2.remove(int(base.p), prime)[1]
        degrees = list(prime_factors(int(multiplicity)))
    elif base.p.bit_length() < _SMALL**2:
        degrees = list(range(2, min(_SMALL, base.p.bit_length())))
    spend(len(degrees) * (1 + base.height_bits() // _SMALL))
    for degree in degrees:
        while (root := fmpq(base.p.root(degree), base.q.root(degree))) ** degree == base:
            factor, base = factor * degree, root
    return Log(factor, base)


def _integer_power(base: Real, exponent: fmpz) -> Real:
    if exponent < 0:
        return divide(ONE, _integer_power(base, -exponent))
    if exponent == 0:
        return ONE
    if base in (ZERO, ONE, -ONE):
        return base if exponent % 2 else multiply(base, base)
    if isinstance(base, fmpq):
        check_size(exponent * (base.height_bits() - 1))  # at least half of its size
        return _bounded(base ** int(exponent))
    if exponent == 1:
        return base
    check_size(exponent.bit_length() ** 2 * 2**10)
    check_size(exponent * magnitude(base).bit_length() // 2)
    if _roots(base) and _roots(half := _integer_power(base, exponent // 2)):
        square = multiply(half, half)
        return multiply(square, base) if exponent % 2 else square
    return _in_balls("Pow", base, fmpq(exponent))


def _roots(x: Real) -> list[tuple[fmpz, fmpq]]:
    """The pairs (m, c) of a sum of c*sqrt(m); none if x is not known to be one."""
    if isinstance(x, Surd) and len(x.parts) <= _MAX_ROOTS:
        return list(x.parts.items())
    return [(fmpz(1), x)] if isinstance(x, fmpq) else []


def _bounded(x: fmpq | Surd) -> Real:
    if isinstance(x, fmpq):
        check_size(x.height_bits())
    else:
        check_size(max(m.bit_length() + c.height_bits() for m, c in x.parts.items()))
    return x
