"""Endless sums and products whose terms are series in x^g, as those of Lambert and Euler are.

Such a term is computed in y = x^g, where it is g times as short. A product is found as the
exponential of the sum of its factors' logarithms.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import gcd, inf

from flint import fmpq, fmpq_poly, fmpq_series

from oeisgen._formulas.context import Context, Variables
from oeisgen._formulas.loops import Loop
from oeisgen._formulas.tree import (
    ONE,
    Expression,
    Node,
    X,
    bound_by,
    name_of,
    nodes_in,
    operands_of,
    symbols_in,
)
from oeisgen._formulas.values.operations import Value, power
from oeisgen._formulas.values.series import Order, Series
from oeisgen._numbers.integer_series import coefficients, exponential
from oeisgen._rules.algebra import negative, product
from oeisgen._rules.series.endless import EndlessLoop

_LEAST_SCATTERED = 8  # a series in a lower power of x is added as a whole


class _Part:
    """A term, or a factor's base with its `exponent`. Every x in it has one of the steps."""

    def __init__(self, base: Expression, exponent: Expression, context: Context) -> None:
        self.value, self.exponent = context.compile(base, True), context.compile(exponent)
        steps = _steps_in(base)
        self._steps = list(map(context.compile, steps))
        self._is_of_y_alone = len(set(steps)) == 1 and not _has_other_symbols(base)
        self._polynomial: Series | None = None  # in y, if it is the same one for each step

    def in_y(self, at: Variables, size: int) -> tuple[Series, int]:
        steps = [each(at) for each in self._steps]
        whole = [each for each in steps if type(each) is int]
        step = gcd(*whole) if len(whole) == len(steps) else 1
        size = size // (step := step or 1) + 2
        is_usual = self._is_of_y_alone and steps[0] == step
        if is_usual and (same := self._polynomial) is not None:
            return same.resized(size), step
        small = {name: _resized(value, size) for name, value in at.items()}
        root = Series(fmpq_poly([1]), Fraction(1, step) if step > 1 else 1, inf, size)
        series = root.like(self.value(small | {X.name: root}))
        if is_usual and series.known == inf:
            self._polynomial = series
        return series, step


class _Total:
    def __init__(self, size: int) -> None:
        self._dense, self._scattered = fmpq_poly(), [fmpq()] * size
        self._known: Order = size

    def add(self, series: Series, step: int) -> None:
        """A power series in x^step."""
        size, self._known = len(self._scattered), min(self._known, series.known * step)
        if not series.poly or (low := int(series.low) * step) >= size:
            return
        poly = series.poly.truncate((size - low - 1) // step + 1)
        if step < _LEAST_SCATTERED:
            self._dense += fmpq_poly(poly.numer().inflate(step), poly.denom()).left_shift(low)
            return
        for n, coefficient in zip(range(low, size, step), poly.coeffs(), strict=False):
            self._scattered[n] += coefficient

    def add_logarithm(self, unit: Series, step: int, factor: int | fmpq) -> None:
        """So many times x*f'/f, for a series f in x^step that begins with 1."""
        if len(unit.poly) != 2 or unit.known < inf:
            ratio = unit.derivative().times(unit.power(-1)).times(Series.variable(unit.size))
            self.add(ratio.times(factor * step), step)
            return
        term, ratio_of_terms = fmpq(-factor * step), -unit.poly[1]
        for n in range(step, len(self._scattered), step):
            term *= ratio_of_terms
            self._scattered[n] += term

    def series(self) -> Series:
        poly = self._dense + fmpq_poly(self._scattered)
        return Series(poly, 0, self._known, len(self._scattered))


class SparseLoop(EndlessLoop):
    def __init__(self, loop: Loop, context: Context) -> None:
        super().__init__(loop, context)
        factors = [(loop.body, ONE)] if self._is_sum else _factors(loop.body)
        self._parts = [_Part(base, exponent, context) for base, exponent in factors]

    def _total(self, points: Iterator[Variables], x: Series, variables: Variables) -> Series:
        if not (isinstance(own := variables.get(X.name), Series) and own.is_variable):
            return super()._total(points, x, variables)
        total, others = _Total(x.size), x.like(int(not self._is_sum))
        for at in points:
            for part in self._parts:
                series, step = part.in_y(at, x.size)
                exponent = part.exponent(at)
                if self._is_sum and series.valuation >= 0 and series.low == int(series.low):
                    total.add(series, step)
                elif self._is_sum:
                    others = others.plus(part.value(at))
                elif (
                    series.valuation == 0
                    and series.poly[0] == 1
                    and isinstance(exponent, int | fmpq)
                ):
                    total.add_logarithm(series, step, exponent)
                else:
                    others = others.times(power(part.value(at), exponent))
        if self._is_sum:
            return others.plus(total.series())
        return others.times(_of_log_derivative(total.series()))


def suits(loop: Loop, context: Context) -> bool:
    """Nothing in it may use x but by that name, nor depend on what its variable is."""
    is_calculus = any(each.name in ("d/d", "Integral", "[^]") for each in nodes_in(loop.body))
    return not is_calculus and context.symbols_of(loop.body) == symbols_in(loop.body)


def _factors(tree: Expression, exponent: Expression = ONE) -> list[tuple[Expression, Expression]]:
    name, operands = name_of(tree), operands_of(tree)
    if name == "/":
        return _factors(operands[0], negative(exponent))
    if name == "^" and operands[0] != X:
        return [(operands[0], product(exponent, operands[1]))]
    if name == "*":
        return [pair for each in operands for pair in _factors(each, exponent)]
    return [(tree, exponent)]


def _steps_in(tree: Expression) -> list[Expression]:
    if tree == X:
        return [ONE]
    operands = operands_of(tree)
    if name_of(tree) == "^" and operands[0] == X:
        return [operands[1]]
    steps = [step for each in operands for step in _steps_in(each)]
    is_inner = any(symbols_in(step).keys() & bound_by(tree).keys() for step in steps)
    return [ONE] if is_inner or (steps and isinstance(tree, Node) and tree.name == "if") else steps


def _has_other_symbols(tree: Expression) -> bool:
    """Any name but x, outside the exponents of x. Even a function's, as its value may vary."""
    name, operands = name_of(tree), operands_of(tree)
    if tree == X or (name == "^" and operands[0] == X) or not isinstance(tree, Node):
        return False
    return name not in ("+", "-", "*", "/", "^") or any(map(_has_other_symbols, operands))


def _resized(value: Value, size: int) -> Value:
    return value.resized(size) if isinstance(value, Series) else value


def _of_log_derivative(sums: Series) -> Series:
    count = int(min(sums.known, sums.size))
    numerators = coefficients(sums.poly.numer().left_shift(int(sums.low)), count)
    if sums.poly.denom() == 1:
        with suppress(ArithmeticError):
            terms = exponential(numerators[1:])
            return Series.of_terms(terms, 0, sums.size)
    return sums.times(Series.variable(sums.size).power(-1)).integral().mapped(fmpq_series.exp)
