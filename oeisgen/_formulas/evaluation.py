"""The value of an expression at one n."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import gmpy2
from flint import fmpq, fmpz

from oeisgen._formulas import arithmetic
from oeisgen._formulas.arithmetic import add, check_size, divide, multiply, negate, power
from oeisgen._formulas.syntax import Expression, Node
from oeisgen._numbers.integers import brief
from oeisgen._numbers.reals import Enclosed, Real, UndefinedError, digits, floor, sign, through

Lookup = Callable[[str, int], int]  # the term of "a", "prime" or an A-number at an index


class Point(NamedTuple):
    """A value of n, and where terms come from."""

    n: int
    lookup: Lookup

    def evaluate(self, node: Expression) -> Real:
        match node:
            case Fraction():
                return fmpq(node.numerator, node.denominator)
            case Node("n"):
                return fmpq(self.n)
            case Node("+", summands):
                return reduce(add, map(self.evaluate, summands))
            case Node("*", (first, *factors)):
                return reduce(self._times, factors, self.evaluate(first))
            case Node("^", (Node("e"), exponent)):
                return arithmetic.exp(self.evaluate(exponent))
            case Node("mod", (Node("^", (base, exponent)), modulus)):
                return _power_mod(*map(self.evaluate, (base, exponent, modulus)))
        values = list(map(self.evaluate, node.operands))
        if node.name in _OPERATIONS:
            return _OPERATIONS[node.name](*values)
        return fmpq(self.lookup(node.name, _integer(values[0], node.name)))

    def _times(self, product: Real, factor: Expression) -> Real:
        if isinstance(factor, Node) and factor.name == "/":
            return divide(product, self.evaluate(factor.operands[0]))
        return multiply(product, self.evaluate(factor))


def are_equal(x: Real, y: Real) -> bool:
    if isinstance(x, fmpq) and isinstance(y, fmpq):
        return x == y
    return sign(add(x, negate(y)), "the two sides apart, nor are they known to be equal") == 0


def describe(value: Real) -> str:
    if isinstance(value, Enclosed):
        return f"about {digits(value)}"
    return brief(int(value.p)) + (f"/{brief(int(value.q))}" if value.q != 1 else "")


def _integer(value: Real, taker: str) -> int:
    whole = floor(value)
    if not are_equal(value, whole):
        raise UndefinedError(f"{taker} needs an integer, not {describe(value)}")
    return int(whole.p)


def _factorial(value: Real) -> Real:
    if (k := _integer(value, "!")) < 0:
        raise UndefinedError(f"it takes the factorial of {brief(k)}")
    check_size(k * (k.bit_length() - 2))
    return fmpq(int(gmpy2.fac(k)))


def _binomial(upper: Real, lower: Real) -> Real:
    """x*(x-1)*...*(x-k+1)/k! for any rational x, and 0 for k < 0."""
    k = _integer(lower, "binomial")
    top = upper if isinstance(upper, fmpq) else fmpq(_integer(upper, "binomial"))
    if top.q == 1 and top >= 0:
        k = min(k, int(top.p) - k)
    if k < 0:
        return fmpq(0)
    if top.q == 1:
        check_size(k * ((abs(top.p) // max(k, 1)).bit_length() + 1))
        return fmpq(int(gmpy2.bincoef(int(top.p), k)))
    check_size(k * (top.height_bits() + k.bit_length()))
    return fmpq(_falling(top.p, top.q, k), top.q**k * int(gmpy2.fac(k)))


def _falling(first: fmpz, step: fmpz, count: int) -> fmpz:
    """A product of so many terms of a falling progression, by halves to keep the sizes even."""
    if count < 2:
        return first**count
    half = count // 2
    return _falling(first, step, half) * _falling(first - half * step, step, count - half)


def _mod(x: Real, modulus: Real) -> Real:
    return add(x, negate(multiply(modulus, floor(divide(x, modulus)))))


def _power_mod(base: Real, exponent: Real, modulus: Real) -> Real:
    """Without forming the power, if all three are integers."""
    whole = [int(x.p) for x in (base, exponent, modulus) if isinstance(x, fmpq) and x.q == 1]
    if len(whole) < 3 or whole[1] < 0 or whole[2] <= 0:
        return _mod(power(base, exponent), modulus)
    check_size(whole[1].bit_length() * whole[2].bit_length() // 100)  # a like amount of work
    return fmpq(int(gmpy2.powmod(*whole)))


_OPERATIONS: dict[str, Callable[..., Real]] = {
    "Pi": lambda: through("Pi"),
    "e": lambda: through("Exp1"),
    "-": negate,
    "^": power,
    "!": _factorial,
    "mod": _mod,
    "floor": floor,
    "ceiling": lambda x: -floor(negate(x)),
    "sqrt": lambda x: power(x, fmpq(1, 2)),
    "exp": arithmetic.exp,
    "log": arithmetic.log,
    "binomial": _binomial,
    "gcd": lambda x, y: fmpq(fmpz(_integer(x, "gcd")).gcd(_integer(y, "gcd"))),
}
