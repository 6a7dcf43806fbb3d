"""Definite integrals, by double-exponential quadrature: estimates, good only for a test."""

from collections.abc import Callable

from flint import arb

from oeisgen._formulas.context import Compiled, Context, Variables
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.tree import (
    INFINITY,
    MINUS_INFINITY,
    Expression,
    Node,
    name_of,
    nodes_in,
)
from oeisgen._formulas.values.operations import Value, add, multiply, real, subtract
from oeisgen._formulas.values.work import spend
from oeisgen._numbers.reals import Enclosed, ball, working_precision

Rule = Callable[[arb], tuple[arb, arb]]  # the abscissa and the weight at t

_BITS = 384  # the ends are approached to 10^-60
_REACH = 4.5  # of t, either way
_LEVELS = 5  # each halves the step
_LEAST_DIGITS = 12


def compile_integral(integral: Node, context: Context) -> Compiled:
    variable, low, high, integrand = integral.operands
    name, body = name_of(variable), context.compile(integrand)
    ends = [_end(each, context) for each in (low, high)]
    if low == INFINITY or high == MINUS_INFINITY:
        raise UnreadError("its integral runs backwards from infinity")
    cost = sum(1 for _ in nodes_in(integrand))

    def value(variables: Variables) -> Value:
        context.begin_estimate("an integral")
        context.choices.guess("the value of an integral is only extrapolated")
        start, stop = (end and end(variables) for end in ends)

        def at(x: Value) -> Value:
            spend(cost)
            return body(variables | {name: x})

        with working_precision(_BITS):
            estimate = _estimate(at, start, stop)
        return Enclosed(lambda: estimate)

    return value


def _end(limit: Expression, context: Context) -> Compiled | None:
    return None if limit in (INFINITY, MINUS_INFINITY) else context.compile(limit)


def _estimate(at: Callable[[Value], Value], start: Value | None, stop: Value | None) -> arb:
    if start is None:
        end = 0 if stop is None else stop
        lower = _quadrature(lambda x: at(subtract(end, x)), _to_infinity)
        return lower + _quadrature(at, _to_infinity) if stop is None else lower
    if stop is None:
        return _quadrature(lambda x: at(add(start, x)), _to_infinity)
    width = subtract(stop, start)
    return _quadrature(lambda x: at(add(start, multiply(width, x))), _to_1) * ball(real(width))


def _quadrature(at: Callable[[Value], Value], rule: Rule) -> arb:
    """Its radius allows for the last halving of the step, and for what lies beyond the ends."""
    reach = int(_REACH * 2**_LEVELS)
    terms = {0: _term(at, rule, arb(0))}
    tails = arb(0)
    for direction in (1, -1):
        for j in range(direction, direction * (reach + 1), direction):
            terms[j] = _term(at, rule, arb(j) / 2**_LEVELS)
            if abs(j) > 2**_LEVELS and abs(terms[j]) < arb(2) ** -150:
                break
        tails += abs(terms[j])
    fine: arb = sum(terms.values(), arb(0)) / 2**_LEVELS
    coarse = sum((term for j, term in terms.items() if j % 2 == 0), arb(0)) / 2 ** (_LEVELS - 1)
    error = (abs(fine - coarse) + tails).abs_upper()
    if not error * 10**_LEAST_DIGITS < abs(fine):
        raise UnreadError("an integral in it converges too slowly, or not at all")
    return fine + arb(0, 10) * arb(error)


def _term(at: Callable[[Value], Value], rule: Rule, t: arb) -> arb:
    abscissa, weight = rule(t)
    return ball(real(at(Enclosed(lambda: abscissa)))) * weight


def _to_infinity(t: arb) -> tuple[arb, arb]:
    x = (arb.pi() / 2 * t.sinh()).exp()
    return x, x * arb.pi() / 2 * t.cosh()


def _to_1(t: arb) -> tuple[arb, arb]:
    odds = (arb.pi() * t.sinh()).exp()
    return odds / (1 + odds), arb.pi() * t.cosh() * odds / (1 + odds) ** 2
