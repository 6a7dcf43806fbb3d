"""What the signs in a tree do to values, where they need nothing but their operands."""

import operator
from collections.abc import Callable

import gmpy2
from flint import arb, fmpq

from oeisgen._formulas.values import combinatorics, number_theory
from oeisgen._formulas.values import operations as op
from oeisgen._formulas.values.functions import PROPERTIES, Function
from oeisgen._formulas.values.operations import Value
from oeisgen._formulas.values.work import check_size
from oeisgen._numbers.reals import Enclosed, UndefinedError


def power_mod(base: Value, exponent: Value, modulus: Value) -> Value:
    """Without forming the power, if all three are integers."""
    given = (op.real(x) for x in (base, exponent, modulus))
    whole = [int(x.p) for x in given if isinstance(x, fmpq) and x.q == 1]
    if len(whole) < 3 or whole[1] < 0 or whole[2] <= 0:
        return op.remainder(op.power(base, exponent), modulus)
    check_size(whole[1].bit_length() * whole[2].bit_length() // 100)  # a like amount of work
    return op.of_int(int(gmpy2.powmod(*whole)))


def _are_equal(x: Value, *others: Value) -> int:
    return int(all(op.are_equal(x, y) for y in others))


def _ordering(order: Callable[[int, int], bool]) -> Function:
    return lambda x, y: int(order(op.sign(op.subtract(x, y)), 0))


def _divides(d: Value, n: Value) -> int:
    return int(n == 0 if d == 0 else op.sign(op.remainder(n, d)) == 0)


def _is_congruent(x: Value, y: Value, modulus: Value) -> int:
    difference = op.rational(op.subtract(x, y), "a congruence")
    if not (m := op.integer(modulus, "a modulus")) or difference.q.gcd(m) != 1:
        raise UndefinedError("the congruence has no meaning there")
    return int(difference.p % m == 0)


def _is_power(n: Value, base: Value) -> int:
    return int(number_theory.is_power(op.integer(n, "a power"), op.integer(base, "a base")))


def _is_unitary(d: Value, n: Value) -> int:
    divisor, multiple = (gmpy2.mpz(op.integer(each, "||")) for each in (d, n))
    return int(divisor != 0 and gmpy2.gcd(divisor, multiple // divisor) == 1)


def _property(test: Callable[[int], bool]) -> Function:
    def verdict(x: Value) -> int:
        whole = op.floor(x)
        return int(op.are_equal(x, whole) and test(op.integer(whole, "a property")))

    return verdict


def _about(value: Value, unit: Value) -> Enclosed:
    """A decimal that is cut off or rounded."""
    middle, radius = op.rational(value, "a decimal"), op.rational(unit, "a decimal")
    return Enclosed(lambda: arb(middle) + arb(0, 1) * radius)


OPERATORS: dict[str, Function] = {
    "-": op.negate,
    "!": lambda x: combinatorics.factorial(op.integer(x, "!")),
    "!!": lambda x: combinatorics.double_factorial(op.integer(x, "!!")),
    "=": _are_equal,
    "!=": lambda x, y: 1 - _are_equal(x, y),
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
    "|": _divides,
    "==": _is_congruent,
    "[]": lambda truth: truth,
    "list": lambda *items: op.Listing(list(items)),
    "about": _about,
    "is_power": _is_power,
    "is_unitary": _is_unitary,
    **{f"is_{name}": _property(test) for name, test in PROPERTIES.items()},
}
