"""Sums, products and searches."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.context import Compiled, Context, Variables
from oeisgen._formulas.domains import Domain, Extent, ascending, implied_bounds, uses_any
from oeisgen._formulas.endless import endless_dirichlet_series, endless_series
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.estimates import endless_number
from oeisgen._formulas.tree import (
    Expression,
    Node,
    conjuncts_of,
    joined,
    name_of,
    node,
    nodes_in,
    operands_of,
)
from oeisgen._formulas.values import number_theory
from oeisgen._formulas.values.dirichlet import Abscissa
from oeisgen._formulas.values.functions import function_named
from oeisgen._formulas.values.operations import Value, add, integer, multiply
from oeisgen._formulas.values.series import Series
from oeisgen._formulas.values.work import spend
from oeisgen._numbers.reals import Enclosed, UndefinedError, through

_CHUNK = 16  # values of the variable that are paid for at a time
_NODES_PER_STEP = 4


class Loop(NamedTuple):
    """A sum, a product or the like over one variable."""

    kind: str
    extent: Extent
    body: Expression

    @property
    def is_search(self) -> bool:
        """It is for the least value of its variable, and so ends at the first."""
        extent = self.extent
        return self.kind == "Min" and self.body == Node(extent.variable) and extent.is_ascending


class PrimePowerLoop(NamedTuple):
    """One over the p and e with p^e || `number` for which the `tests` hold."""

    kind: str
    p: str
    e: str
    number: Expression
    tests: list[Expression]
    body: Expression


def parts_of(loop: Node, choices: Choices) -> Loop | PrimePowerLoop:
    """One over several variables becomes one within another."""
    listed, condition, body = loop.operands
    variable, *inner = map(name_of, operands_of(listed))
    parts = list(map(ascending, conjuncts_of(condition)))
    unitary = next((part for part in parts if name_of(part) == "is_unitary"), None)
    if unitary is not None and len(inner) == 1:
        sides = operands_of(unitary)
        if sides[0] != Node("^", operands_of(listed)):
            raise UnreadError("it is not clear what the sum or product runs over")
        implied = Node("|", sides), Node("is_unitary", sides)
        tests = [part for part in conjuncts_of(condition) if part not in implied]
        return PrimePowerLoop(loop.name, variable, inner[0], sides[1], tests, body)
    if inner:
        parts += implied_bounds(variable, parts, inner)
        later = [part for part in parts if uses_any(part, inner)]
        parts = [part for part in parts if not uses_any(part, inner)]
        rest = joined("and", later) if later else node("is_integer", Node(inner[0]))
        body = node(loop.name, node("list", *map(Node, inner)), rest, body)
    return Loop(loop.name, Extent(variable, parts, choices), body)


def compile_loop(tree: Node, context: Context) -> Compiled:
    loop = parts_of(tree, context.choices)
    cost = 1 + sum(1 for _ in nodes_in(tree)) // _NODES_PER_STEP
    if isinstance(loop, PrimePowerLoop):
        return _over_prime_powers(loop, cost, context)
    return _Loop(loop, cost, context).value


class _Loop:
    """`cost` is the steps for one value of the variable."""

    def __init__(self, loop: Loop, cost: int, context: Context) -> None:
        self._kind, self._extent, body = loop
        self._domain, self._cost, self._context = Domain(loop.extent, context), cost, context
        self._body, self._symbols = context.compile(body, is_in_loop=True), context.symbols_of(body)
        self._is_search = loop.is_search

    def value(self, variables: Variables) -> Value:
        terms = self._terms(dict(variables))
        if self._is_search:
            if (least := next(terms, None)) is None:
                raise UndefinedError("it takes the min of no numbers")
            return least
        if not self._extent.is_endless:
            return _combined(self._kind, list(terms))
        if self._kind not in ("Sum", "Product"):
            raise UnreadError(f"it takes the {self._kind.lower()} of endlessly many numbers")
        is_sum = self._kind == "Sum"
        outer = self._symbols.keys() - {self._extent.variable}
        given = [value for name, value in variables.items() if name in outer]
        for each in given:
            if isinstance(each, Series):
                return endless_series(is_sum, terms, each, self._context.choices)
            if isinstance(each, Abscissa):
                return endless_dirichlet_series(is_sum, terms, each)
        scale = max([abs(each) for each in given if isinstance(each, int)], default=0)
        return endless_number(is_sum, terms, scale, self._context)

    def _terms(self, variables: Variables) -> Iterator[Value]:
        variable, tests, body = self._extent.variable, self._domain.tests, self._body
        for step, value in enumerate(self._domain.values(variables)):
            variables[variable] = value
            if not step % _CHUNK:
                spend(self._cost * (_CHUNK if step else 2))
            if not tests or all(test(variables) for test in tests):
                yield body(variables)


def _combined(kind: str, terms: list[Value]) -> Value:
    if kind not in ("Sum", "Product"):
        if not terms or (function := function_named(kind, 2)) is None:
            raise UndefinedError(f"it takes the {kind.lower()} of no numbers")
        return function(*terms)
    # Balls are gathered in one step, since a long chain of them would be too deep to evaluate.
    if balls := [each for each in terms if type(each) is Enclosed]:
        terms = [each for each in terms if type(each) is not Enclosed]
        terms.append(through("Add" if kind == "Sum" else "Mul", *balls))
    neutral: Value = 0 if kind == "Sum" else 1
    return reduce(add if kind == "Sum" else multiply, terms, neutral)


def _over_prime_powers(loop: PrimePowerLoop, cost: int, context: Context) -> Compiled:
    p, e, tests = loop.p, loop.e, list(map(context.compile, loop.tests))
    number, body = context.compile(loop.number), context.compile(loop.body, is_in_loop=True)

    def value(variables: Variables) -> Value:
        powers = number_theory.factors(integer(number(variables), "a product over prime powers"))
        spend(cost * len(powers))
        points = [variables | {p: prime, e: exponent} for prime, exponent in powers.items()]
        return _combined(loop.kind, [body(at) for at in points if all(test(at) for test in tests)])

    return value
