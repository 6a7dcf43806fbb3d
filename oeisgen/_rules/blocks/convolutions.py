"""Divisor sums that are multiplicative, as Sum_{d|n} d*phi(d) is: prime powers tell all of them."""

from collections.abc import Callable
from functools import partial, reduce

from oeisgen._formulas.tree import ONE, Expression, Node, name_of, operands_of
from oeisgen._numbers.columns import Column
from oeisgen._numbers.sieves import MULTIPLICATIVE, Local, sigma_at
from oeisgen._rules.algebra import whole

Factor = Callable[[Column, int, int], Column]  # of p, at d = p^i and n = p^e
Exponents = tuple[int, int]  # of d and of n


def local_sum(body: Expression, d: Node, n: Expression) -> Local | None:
    """The sum at n = p^e, if the body is a product of multiplicative functions of d, n/d and n."""
    factors, monomials = list[Factor](), list[Expression]()
    for each in _factors_of(body):
        if _exponents(each, d, n):
            monomials.append(each)
        elif factor := _function(each, d, n):
            factors.append(factor)
        else:
            return None
    if (powers := _exponents(Node("*", (ONE, *monomials)), d, n)) is None or not _is_whole(powers):
        return None
    factors.append(lambda p, i, e: p ** (powers[0] * i + powers[1] * e))

    def local(p: Column, e: int) -> Column:
        terms = (reduce(Column.__mul__, [each(p, i, e) for each in factors]) for i in range(e + 1))
        return reduce(Column.__add__, terms)

    return local


def _factors_of(tree: Expression) -> list[Expression]:
    if name_of(tree) != "*":
        return [tree]
    return [factor for each in operands_of(tree) for factor in _factors_of(each)]


def _is_whole(powers: Exponents) -> bool:
    return powers[1] >= 0 and sum(powers) >= 0


def _exponents(tree: Expression, d: Node, n: Expression) -> Exponents | None:
    if tree in (d, n, ONE):
        return int(tree == d), int(tree == n)
    name, operands = name_of(tree), operands_of(tree)
    scale = -1 if name == "/" else whole(operands[1]) if name == "^" else 1 if name == "*" else None
    parts = [_exponents(each, d, n) for each in operands[: 1 if name == "^" else None]]
    if scale is None or None in parts:
        return None
    of_d, of_n = (scale * sum(part[i] for part in parts if part) for i in (0, 1))
    return of_d, of_n


def _function(tree: Expression, d: Node, n: Expression) -> Factor | None:
    call, exponent = operands_of(tree) if name_of(tree) == "^" else (tree, ONE)
    local, power = MULTIPLICATIVE.get(name_of(call)), whole(exponent)
    if local is None or not operands_of(call) or power is None or power < 0:
        return None
    argument, *others = operands_of(call)
    if others:
        if (k := whole(others[0])) is None or k < 0:
            return None
        local = partial(sigma_at, k=k)
    if (powers := _exponents(argument, d, n)) is None or not _is_whole(powers):
        return None

    def factor(p: Column, i: int, e: int) -> Column:
        own = powers[0] * i + powers[1] * e
        return Column.of(local(p, own) if own else 1) ** power

    return factor
