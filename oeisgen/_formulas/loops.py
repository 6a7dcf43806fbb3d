"""Sums, products and searches: which values their variables take, and what comes of those."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import count
from typing import cast

from oeisgen._formulas.context import Compiled, Context, Variables
from oeisgen._formulas.endless import endless_formal, endless_number
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.tree import (
    INFINITY,
    Expression,
    Node,
    conjuncts_of,
    joined,
    name_of,
    node,
    nodes_in,
    operands_of,
    symbols_in,
)
from oeisgen._formulas.values import number_theory
from oeisgen._formulas.values.functions import function_named
from oeisgen._formulas.values.operations import (
    Formal,
    Value,
    add,
    ceiling,
    floor,
    integer,
    multiply,
)
from oeisgen._numbers.reals import Enclosed, UndefinedError, through

_MINUS_INFINITY = node("-", INFINITY)
_CHUNK = 64  # steps that are paid for at a time


def compile_loop(loop: Node, context: Context) -> Compiled:
    listed, condition, body = loop.operands
    variable, *inner = map(name_of, operands_of(listed))
    parts = [_ascending(part) for part in conjuncts_of(condition)]
    if len(inner) == 1 and (unitary := [p for p in parts if name_of(p) == "is_unitary"]):
        return _over_prime_powers(loop, operands_of(unitary[0])[1], context)
    parts += _implied_bounds(variable, parts, inner)
    later = [part for part in parts if not symbols_in(part).keys().isdisjoint(inner)]
    if inner:
        rest = joined("and", later) if later else node("is_integer", Node(inner[0]))
        body = node(loop.name, node("list", *map(Node, inner)), rest, body)
    domain = _Domain(variable, [part for part in parts if part not in later], context)
    return _Loop(loop.name, domain, body, context).value


class _Domain:
    """The values of one variable, as far as bounds tell them; the rest is left to `tests`."""

    def __init__(self, variable: str, parts: list[Expression], context: Context) -> None:
        self.variable, self._context = variable, context
        self._lows: list[Callable[[Variables], int]] = []
        self._highs: list[Callable[[Variables], int]] = []
        self._multiple: Compiled | None = None
        self._is_two_sided = False
        rest = [part for part in parts if not self._take(part)]
        self._is_prime = node("is_prime", Node(variable)) in parts
        is_unbounded = not (self._lows or self._is_two_sided or self._is_prime)
        if variable == "p" and is_unbounded:
            self._is_prime = not (self._multiple and context.choices.pick("any p"))
        elif is_unbounded and not self._multiple:
            least = context.choices.pick("least value")
            context.choices.guess(f"it does not say where {variable} begins")
            self._lows.append(lambda variables: 1 - least)
        self.tests = [context.compile(part, is_in_loop=True) for part in rest]
        self.is_endless = not (self._highs or self._multiple)

    def values(self, variables: Variables) -> Iterable[int]:
        low = max([bound(variables) for bound in self._lows], default=None)
        high = min([bound(variables) for bound in self._highs], default=None)
        candidates: Iterable[int]
        if self._multiple:
            multiple = abs(integer(self._multiple(variables), "a sum over divisors"))
            find = number_theory.factors if self._is_prime else number_theory.divisors
            return [d for d in find(multiple) if (low or 0) <= d <= (d if high is None else high)]
        if self._is_prime:
            low = max(low or 2, 2)
        if low is None:
            candidates = (
                (k for i in count() for k in (-i, i + 1)) if high is None else count(high, -1)
            )
        else:
            candidates = count(low) if high is None else range(low, high + 1)
            self._context.spend(0 if high is None else max(0, high - low + 1))
        return filter(number_theory.is_prime, candidates) if self._is_prime else candidates

    def _take(self, part: Expression) -> bool:
        """Use it as a bound, and tell whether that says all of it."""
        sign, variable = name_of(part), Node(self.variable)
        if part in (node("is_integer", variable), node("is_prime", variable)):
            return True
        if sign not in ("<", "<=", "|", "="):
            return False
        left, right = operands_of(part)[:2]
        is_left, is_right = (self.variable in symbols_in(side) for side in (left, right))
        if is_left == is_right or (is_right and (right != variable or sign in "|=")):
            return False
        if is_left and sign != "|" and not _is_at_least(left, variable):
            return False
        if left == _MINUS_INFINITY or right == INFINITY:
            self._is_two_sided |= left == _MINUS_INFINITY
            return True
        other, is_exact = (
            self._context.compile(right if is_left else left),
            variable in (left, right),
        )
        if sign == "|":
            self._multiple = other
        elif sign == "=":
            self._lows += [_bound(other, ceiling, 0)] if is_exact else []
            self._highs.append(_bound(other, floor, 0))
        elif is_right:
            self._lows.append(_bound(other, floor, 1) if sign == "<" else _bound(other, ceiling, 0))
        else:  # as in k^2 <= n too
            is_strict = sign == "<" and is_exact
            self._highs.append(_bound(other, ceiling, -1) if is_strict else _bound(other, floor, 0))
        return is_exact


class _Loop:
    def __init__(self, kind: str, domain: _Domain, body: Expression, context: Context) -> None:
        self._kind, self._domain, self._context = kind, domain, context
        self._body, self._symbols = context.compile(body, is_in_loop=True), context.symbols_of(body)
        self._is_search = kind == "Min" and body == Node(domain.variable)

    def value(self, variables: Variables) -> Value:
        terms = self._terms(dict(variables))
        if self._is_search:
            return _combined("Min", [next(terms, None)])
        if not self._domain.is_endless:
            return _combined(self._kind, list(terms))
        if self._kind not in ("Sum", "Product"):
            raise UnreadError(f"it takes the {self._kind.lower()} of endlessly many numbers")
        given = [variables[name] for name in self._symbols if name in variables]
        formal = next((each for each in given if hasattr(each, "size")), None)
        if isinstance(formal, Formal):
            return endless_formal(self._kind == "Sum", terms, formal)
        scale = max([abs(each) for each in given if isinstance(each, int)], default=0)
        return endless_number(self._kind == "Sum", terms, scale, self._context)

    def _terms(self, variables: Variables) -> Iterator[Value]:
        variable, tests, body = self._domain.variable, self._domain.tests, self._body
        cost = _CHUNK * self._domain.is_endless
        for step, value in enumerate(self._domain.values(variables), 1):
            variables[variable] = value
            if not step % _CHUNK:
                self._context.spend(cost)
            if not tests or all(test(variables) for test in tests):
                yield body(variables)


def _combined(kind: str, terms: list[Value] | list[Value | None]) -> Value:
    values = [term for term in terms if term is not None]
    if kind in ("Sum", "Product"):
        # Balls are gathered in one step, since a long chain of them would be too deep to evaluate.
        balls = [each for each in values if type(each) is Enclosed]
        exact = [each for each in values if type(each) is not Enclosed] if balls else values
        exact += [through("Add" if kind == "Sum" else "Mul", *balls)] if balls else []
        combine, neutral = (add, 0) if kind == "Sum" else (multiply, 1)
        return reduce(combine, exact, cast(Value, neutral))
    if not values or (function := function_named(kind, 2)) is None:
        raise UndefinedError(f"it takes the {kind.lower()} of no numbers")
    return function(*values)


def _over_prime_powers(loop: Node, multiple: Expression, context: Context) -> Compiled:
    p, e = map(name_of, operands_of(loop.operands[0]))
    number, body = context.compile(multiple), context.compile(loop.operands[2], is_in_loop=True)
    parts = [
        part for part in conjuncts_of(loop.operands[1]) if name_of(part) not in ("|", "is_unitary")
    ]
    tests = list(map(context.compile, parts))

    def value(variables: Variables) -> Value:
        powers = number_theory.factors(integer(number(variables), "a product over prime powers"))
        points = [variables | {p: prime, e: exponent} for prime, exponent in powers.items()]
        return _combined(loop.name, [body(at) for at in points if all(test(at) for test in tests)])

    return value


def _bound(
    limit: Compiled, rounded: Callable[[Value], Value], step: int
) -> Callable[[Variables], int]:
    return lambda variables: integer(rounded(limit(variables)), "a bound") + step


def _is_at_least(side: Expression, variable: Node) -> bool:
    """Whether it is plainly no less than the variable, as 2*k + 1 and prime(k) are."""
    kinds = {each.name for each in nodes_in(side) if each.operands}
    return kinds <= {"+", "*", "^", "!", "prime"} and variable in nodes_in(side)


def _ascending(part: Expression) -> Expression:
    if name_of(part) in (">", ">="):
        return node(name_of(part).replace(">", "<"), *reversed(operands_of(part)))
    return part


def _implied_bounds(variable: str, parts: list[Expression], inner: list[str]) -> list[Expression]:
    """The upper ones that hold through later variables, as in i < j <= n and i + j = n."""
    bounds: list[Expression] = []
    above = [Node(variable)]
    for each in above:
        for part in parts:
            if name_of(part) not in ("<", "<=", "=") or each.name not in symbols_in(
                operands_of(part)[0]
            ):
                continue
            left, right = operands_of(part)[:2]
            if isinstance(right, Node) and right.name in inner:
                above += [right] if right not in above else []
            elif symbols_in(right).keys().isdisjoint([*inner, variable]):
                is_new = not symbols_in(left).keys().isdisjoint(inner)
                bounds += [node("<=", Node(variable), right)] * is_new
    return bounds
