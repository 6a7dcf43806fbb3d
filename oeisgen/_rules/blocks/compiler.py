"""A tree as a function of columns. As in the plain evaluator, a part is evaluated only at those
points at which it is needed, since it may have no value at the others.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from itertools import pairwise

import numpy as np

from oeisgen._formulas.tree import (
    LOOPS,
    ONE,
    Expression,
    Node,
    is_condition,
    joined,
    name_of,
    node,
    operands_of,
)
from oeisgen._numbers.columns import Column, Flags
from oeisgen._rules.algebra import (
    constant,
    multiple_and_divisor,
    negative,
    total,
    whole,
    with_power_mods,
)
from oeisgen._rules.blocks.frames import (
    Frame,
    Test,
    UnknownError,
    Whole,
    at_places,
    places_of,
    shape_of,
)
from oeisgen._rules.blocks.functions import SIEVED, Functions
from oeisgen._rules.blocks.loops import compile_loop
from oeisgen._rules.kinds import UNDEFINED

Ratio = tuple[Column, Column | None]  # a denominator is positive, and None is 1
Rational = Callable[[Frame], Ratio]

_COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class BlockCompiler:
    """Its methods raise UnknownError, and the functions that they give raise ArithmeticError."""

    def __init__(self) -> None:
        self._functions, self.methods = Functions(), dict[str, None]()

    def whole(self, tree: Expression) -> Whole:
        rational = self._rational(tree)
        return lambda at: _exactly(*rational(at))

    def test(self, tree: Expression) -> Test:
        name, operands = name_of(tree), operands_of(tree)
        if name in ("and", "or"):
            return partial(_in_turn, name == "and", list(map(self.test, operands)))
        if name == "not":
            inner = self.test(operands[0])
            return lambda at: ~inner(at)
        if name in _COMPARISONS and operands[2:]:
            return self.test(joined("and", [node(name, *pair) for pair in pairwise(operands)]))
        if name in _COMPARISONS:
            left, right = map(self._rational, operands)
            return partial(_compared, _COMPARISONS[name], left, right)
        if name in ("|", "=="):
            multiple, divisor = multiple_and_divisor(tree)
            top, bottom = self.whole(with_power_mods(multiple, divisor)), self.whole(divisor)
            return lambda at: top(at).is_multiple_of(bottom(at))
        if holds := self._functions.property_named(name):
            if name in ("is_primepower", "is_semiprime", "is_squarefree"):
                self.methods[f"a segmented sieve for {name[3:]} numbers"] = None
            return partial(_of_integers, holds, self._rational(operands[0]))
        if is_condition(tree):
            raise UnknownError
        value = self._rational(tree)
        return lambda at: value(at)[0].values != 0

    def _rational(self, tree: Expression) -> Rational:
        name, operands = name_of(tree), operands_of(tree)
        if (number := constant(tree)) is not None:
            return _constant(number)
        if name in ("+", "*"):
            parts, combine = list(map(self._rational, operands)), _sum if name == "+" else _product
            return lambda at: reduce(combine, (each(at) for each in parts))
        if name in ("-", "/"):
            inner = self._rational(operands[0])
            return lambda at: (_negative if name == "-" else _reciprocal)(*inner(at))
        if name == "^":
            base, exponent = self._rational(operands[0]), self.whole(operands[1])
            return lambda at: _power(base(at), exponent(at))
        integer = self._integer(Node(name, operands))
        return lambda at: (integer(at), None)

    def _integer(self, tree: Node) -> Whole:
        name, operands = tree
        if not operands:
            return partial(_variable, name)
        if name == "whole":
            return self.whole(operands[0])
        if name in LOOPS:
            return compile_loop(tree, self)
        if name == "[]" or is_condition(tree):
            test = self.test(operands[0] if name == "[]" else tree)
            return lambda at: Column(test(at), 0, 1)
        if name == "if":
            first, second = map(self.whole, operands[1:])
            return partial(_by_cases, self.test(operands[0]), first, second)
        if name in ("floor", "ceiling", "round"):
            return self._rounded(name, operands[0])
        if name == "mod":
            dividend, modulus = self.whole(with_power_mods(*operands)), self.whole(operands[1])
            return lambda at: dividend(at) % modulus(at)
        return self._call(tree)

    def _rounded(self, name: str, tree: Expression) -> Whole:
        if name == "floor" and name_of(tree) == "sqrt":
            return self._call(node("isqrt", node("floor", *operands_of(tree))))
        if name != "floor":
            lower = negative(tree) if name == "ceiling" else total(tree, Fraction(1, 2))
            rounded = self._rounded("floor", lower)
            return (lambda at: -rounded(at)) if name == "ceiling" else rounded
        value = self._rational(tree)
        return lambda at: _floor(*value(at))

    def _call(self, call: Node) -> Whole:
        name, (first, *others) = call
        if (function := self._functions.named(name, len(call.operands))) is None:
            raise UnknownError
        if name in SIEVED:
            self.methods[f"a segmented sieve for {name}"] = None
            base, exponent = operands_of(first) if name_of(first) == "^" else (first, ONE)
            if (power := whole(exponent) or 0) > 1:
                first, function = base, partial(self._functions.arithmetic, name, power)
        arguments = [self.whole(each) for each in (first, *others)]
        return lambda at: function(*[each(at).narrow() for each in arguments])


def _variable(name: str, at: Frame) -> Column:
    if name not in at or name == UNDEFINED.name:
        raise ArithmeticError
    return at[name]


def _constant(number: Fraction) -> Rational:
    try:
        top, bottom = Column.of(number.numerator), Column.of(number.denominator)
    except OverflowError:
        raise UnknownError from None
    return lambda at: (top, None if number.denominator == 1 else bottom)


def _times(x: Column | None, y: Column | None) -> Column | None:
    return x if y is None else y if x is None else x * y


def _scaled(x: Column, factor: Column | None) -> Column:
    is_1 = x.low == x.high == 1
    return x if factor is None else factor if is_1 else x * factor


def _sum(x: Ratio, y: Ratio) -> Ratio:
    return _scaled(x[0], y[1]) + _scaled(y[0], x[1]), _times(x[1], y[1])


def _product(x: Ratio, y: Ratio) -> Ratio:
    return _scaled(y[0], x[0]), _times(x[1], y[1])


def _negative(top: Column, bottom: Column | None) -> Ratio:
    return -top, bottom


def _reciprocal(top: Column, bottom: Column | None) -> Ratio:
    if top.low > 0:
        return bottom or Column.of(1), top
    return _scaled(Column(np.sign(top.values), -1, 1), bottom), abs(top).at_least(1)


def _power(base: Ratio, exponent: Column) -> Ratio:
    if exponent.high < 0:
        base, exponent = _reciprocal(*base), -exponent
    return base[0] ** exponent, None if base[1] is None else (base[1] ** exponent).at_least(1)


def _floor(top: Column, bottom: Column | None) -> Column:
    return top if bottom is None else top // bottom


def _exactly(top: Column, bottom: Column | None) -> Column:
    if bottom and not top.is_multiple_of(bottom).all():
        raise ArithmeticError
    return _floor(top, bottom)


def _compared(order: Callable[..., Flags], left: Rational, right: Rational, at: Frame) -> Flags:
    x, y = left(at), right(at)
    return order(_scaled(x[0], y[1]).values, _scaled(y[0], x[1]).values)


def _of_integers(holds: Callable[[Column], Flags], value: Rational, at: Frame) -> Flags:
    top, bottom = value(at)
    flags = holds(_floor(top, bottom).narrow())
    return flags if bottom is None else flags & ((top % bottom).values == 0)


def _in_turn(is_and: bool, tests: list[Test], at: Frame) -> Flags:
    shape = shape_of(at)
    places = places_of(tests[0](at) == is_and, shape)  # those that are still open
    for test in tests[1:]:
        if len(places):
            is_open = test(at_places(at, places, shape)) == is_and
            places = places[np.broadcast_to(is_open, places.shape)]
    flags = np.full(shape, not is_and)
    flags.put(places, is_and)
    return flags


def _by_cases(test: Test, first: Whole, second: Whole, at: Frame) -> Column:
    flags, shape = test(at), shape_of(at)
    if flags.all() or not flags.any():
        return first(at) if flags.all() else second(at)
    places = places_of(flags, shape), places_of(~flags, shape)
    cases = first(at_places(at, places[0], shape)), second(at_places(at, places[1], shape))
    values = np.empty(shape, np.result_type(*(each.values for each in cases)))
    for own, case in zip(places, cases, strict=True):
        values.put(own, case.values)
    return Column(values, min(each.low for each in cases), max(each.high for each in cases))
