"""Equations such as a(2n+1) = ... as one tree, in which the most particular case comes first."""

from collections.abc import Sequence

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import Claim
from oeisgen._formulas.helpers import generality
from oeisgen._formulas.syntax.printing import text_of
from oeisgen._formulas.tree import (
    ZERO,
    Expression,
    Node,
    conjuncts_of,
    joined,
    name_of,
    node,
    number,
    operands_of,
    symbols_in,
)
from oeisgen._rules.algebra import linear, product, rewritten, shifted, with_values
from oeisgen._rules.kinds import UNDEFINED


def merged(
    cases: Sequence[Claim], parameters: Sequence[str], otherwise: Expression = UNDEFINED
) -> Expression:
    """The left side of each is a call, whose arguments become the parameters."""
    tree = otherwise
    for case in sorted(cases, key=generality)[::-1]:
        tests, value = in_parameters(case, parameters)
        tree = node("if", joined("and", tests), value, tree) if tests else value
    return tree


def in_parameters(case: Claim, parameters: Sequence[str]) -> tuple[list[Expression], Expression]:
    """When it holds, and its value."""
    left, right = operands_of(case.statement)[:2]
    values: dict[str, Expression] = {}
    tests: list[Expression] = []
    pairs = zip(map(Node, parameters), operands_of(left), strict=True)
    for parameter, pattern in sorted(pairs, key=lambda pair: len(symbols_in(pair[1]))):
        unknowns = [name for name in symbols_in(pattern) if name not in values]
        if not unknowns:
            tests.append(node("=", parameter, with_values(pattern, values)))
            continue
        line = linear(pattern, Node(unknowns[0]))
        if line is None or line[0] < 1 or any(each.denominator != 1 for each in line):
            raise UnreadError(f"it gives {text_of(left)}, and not every term")
        slope, rest = map(int, line)
        values[unknowns[0]] = value = shifted(parameter, -rest)
        if slope > 1:
            tests.append(node("=", node("mod", parameter, number(slope)), number(rest % slope)))
            values[unknowns[0]] = node("floor", product(value, node("/", number(slope))))
    tests += [with_values(part, values) for part in conjuncts_of(case.condition)]
    tests = [each for each in tests if not _is_trivial(each)]
    return [tidied(each) for each in tests], tidied(with_values(right, values))


def _is_trivial(test: Expression) -> bool:
    first, *others = operands_of(test) or (test,)
    is_plain_integer = name_of(test) == "is_integer" and not operands_of(first)
    return is_plain_integer or (name_of(test) == "=" and others == [first])


def tidied(tree: Expression) -> Expression:
    """With n - 2 + 1 as n - 1."""
    return rewritten(tree, _tidied_sum)


def _tidied_sum(tree: Node) -> Expression:
    if tree.name != "+" or len(symbols := symbols_in(tree)) != 1:
        return tree
    variable = Node(next(iter(symbols)))
    if (line := linear(tree, variable)) is None or any(each.denominator != 1 for each in line):
        return tree
    slope, rest = map(int, line)
    return shifted(product(number(slope), variable) if slope else ZERO, rest)


def without_settled_case(tree: Node) -> Expression:
    """As that for e = 1 is, once 1 has been put for e."""
    if tree.name != "if" or len(tree.operands) != 3:
        return tree
    condition, value, otherwise = tree.operands
    tests = [each for each in conjuncts_of(condition) if not _is_trivial(each)]
    return node("if", joined("and", tests), value, otherwise) if tests else value
