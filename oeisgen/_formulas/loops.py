"""Sums, products and searches."""

from collections.abc import Iterator
from functools import reduce

from oeisgen._formulas.context import Compiled, Context, Variables
from oeisgen._formulas.domains import Domain, ascending, implied_bounds, uses_any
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


def compile_loop(loop: Node, context: Context) -> Compiled:
    """One over several variables becomes one within another."""
    listed, condition, body = loop.operands
    variable, *inner = map(name_of, operands_of(listed))
    parts = list(map(ascending, conjuncts_of(condition)))
    unitary = next((part for part in parts if name_of(part) == "is_unitary"), None)
    if unitary is not None and len(inner) == 1:
        return _over_prime_powers(loop, operands_of(unitary), context)
    if inner:
        parts += implied_bounds(variable, parts, inner)
        later = [part for part in parts if uses_any(part, inner)]
        parts = [part for part in parts if not uses_any(part, inner)]
        rest = joined("and", later) if later else node("is_integer", Node(inner[0]))
        body = node(loop.name, node("list", *map(Node, inner)), rest, body)
    cost = 1 + sum(1 for _ in nodes_in(loop)) // _NODES_PER_STEP
    return _Loop(loop.name, Domain(variable, parts, context), body, cost, context).value


class _Loop:
    """`cost` is the steps for one value of the variable."""

    def __init__(
        self, kind: str, domain: Domain, body: Expression, cost: int, context: Context
    ) -> None:
        self._kind, self._domain, self._cost, self._context = kind, domain, cost, context
        self._body, self._symbols = context.compile(body, is_in_loop=True), context.symbols_of(body)
        self._is_search = kind == "Min" and body == Node(domain.variable) and domain.is_ascending

    def value(self, variables: Variables) -> Value:
        terms = self._terms(dict(variables))
        if self._is_search:
            if (least := next(terms, None)) is None:
                raise UndefinedError("it takes the min of no numbers")
            return least
        if not self._domain.is_endless:
            return _combined(self._kind, list(terms))
        if self._kind not in ("Sum", "Product"):
            raise UnreadError(f"it takes the {self._kind.lower()} of endlessly many numbers")
        is_sum = self._kind == "Sum"
        outer = self._symbols.keys() - {self._domain.variable}
        given = [value for name, value in variables.items() if name in outer]
        for each in given:
            if isinstance(each, Series):
                return endless_series(is_sum, terms, each, self._context.choices)
            if isinstance(each, Abscissa):
                return endless_dirichlet_series(is_sum, terms, each)
        scale = max([abs(each) for each in given if isinstance(each, int)], default=0)
        return endless_number(is_sum, terms, scale, self._context)

    def _terms(self, variables: Variables) -> Iterator[Value]:
        variable, tests, body = self._domain.variable, self._domain.tests, self._body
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


def _over_prime_powers(loop: Node, sides: tuple[Expression, ...], context: Context) -> Compiled:
    """`sides` are those of p^e || n."""
    listed, condition, summand = loop.operands
    if sides[0] != Node("^", operands_of(listed)):
        raise UnreadError("it is not clear what the sum or product runs over")
    p, e = map(name_of, operands_of(listed))
    number, body = context.compile(sides[1]), context.compile(summand, is_in_loop=True)
    implied = Node("|", sides), Node("is_unitary", sides)
    tests = [context.compile(part) for part in conjuncts_of(condition) if part not in implied]
    cost = 1 + sum(1 for _ in nodes_in(loop)) // _NODES_PER_STEP

    def value(variables: Variables) -> Value:
        powers = number_theory.factors(integer(number(variables), "a product over prime powers"))
        spend(cost * len(powers))
        points = [variables | {p: prime, e: exponent} for prime, exponent in powers.items()]
        return _combined(loop.name, [body(at) for at in points if all(test(at) for test in tests)])

    return value
