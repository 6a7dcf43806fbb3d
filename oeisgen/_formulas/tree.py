"""The tree of a formula.

A number is a Fraction, which is never negative. A Node without operands is a variable or a
constant, and one that is named by a word is a call. The others are:

    "+", "*"              flat, with "-" and "/" around an operand for its negative and reciprocal
    "^", "!", "!!", "mod"
    "=", "!=", "<", "<=", ">", ">=", "|"    only "=" may have more than two sides
    "=="                  a congruence: two sides and the modulus
    "and", "or", "not", "iff", "[]"         the last is 1 if its condition holds, and otherwise 0
    a name in LOOPS       the variables in a "list", the condition on them, and the body
    "[^]"                 a variable, an exponent, and the series of which that is the coefficient
    "d/d", "Integral"     a variable and a series; a definite integral has its two limits between
    "about"               a decimal that ends in dots, and the unit of its last place
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

LOOPS = ("Sum", "Product", "Min", "Max", "Gcd", "Lcm")
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=", "|")
CONNECTIVES = ("and", "or", "not", "iff")

_A_NUMBER = re.compile(r"[Aa][0-9]+")


class Node(NamedTuple):
    name: str
    operands: tuple["Node | Fraction", ...] = ()


Expression = Node | Fraction

N, K, X, INFINITY = Node("n"), Node("k"), Node("x"), Node("oo")
MINUS_INFINITY = Node("-", (INFINITY,))
ZERO, ONE = Fraction(0), Fraction(1)


def node(name: str, *operands: Expression) -> Node:
    return Node(name, operands)


def joined(name: str, operands: list[Expression]) -> Expression:
    return Node(name, tuple(operands)) if operands[1:] else operands[0]


def number(value: int) -> Expression:
    return Fraction(value) if value >= 0 else node("-", Fraction(-value))


def name_of(expression: Expression) -> str:
    return expression.name if isinstance(expression, Node) else ""


def operands_of(expression: Expression) -> tuple[Expression, ...]:
    return expression.operands if isinstance(expression, Node) else ()


def is_symbol(expression: Expression) -> bool:
    return isinstance(expression, Node) and not expression.operands


def is_call(expression: Expression) -> bool:
    name = name_of(expression)
    is_syntax = name in (*LOOPS, *CONNECTIVES, "mod", "list", "Integral")
    return bool(operands_of(expression)) and name.isidentifier() and not is_syntax


def is_condition(expression: Expression) -> bool:
    name = name_of(expression)
    is_named_so = name in (*COMPARISONS, *CONNECTIVES, "==") or name.startswith("is_")
    return is_named_so and bool(operands_of(expression))


def is_a_number(name: str) -> bool:
    """With or without its leading zeros."""
    return _A_NUMBER.fullmatch(name) is not None


def nodes_in(expression: Expression) -> Iterator[Node]:
    pending = [expression]
    while pending:
        if isinstance(each := pending.pop(), Node):
            yield each
            pending += reversed(each.operands)


def depth_of(expression: Expression) -> int:
    depth, level = 0, operands_of(expression)
    while level:
        depth, level = depth + 1, tuple(inner for each in level for inner in operands_of(each))
    return depth


def symbols_in(expression: Expression) -> dict[str, None]:
    """Those that it does not bind itself, as an ordered set."""
    if not isinstance(expression, Node):
        return {}
    if not expression.operands:
        return {} if expression.name == "list" else {expression.name: None}
    symbols: dict[str, None] = {}
    for operand in expression.operands:
        symbols |= symbols_in(operand)
    for bound in bound_by(expression):
        del symbols[bound]
    return symbols


def bound_by(expression: Expression) -> dict[str, None]:
    """The variables of a sum, a coefficient, a definite integral or the like."""
    name, operands = name_of(expression), operands_of(expression)
    is_binding = name in LOOPS or name == "[^]" or (name == "Integral" and len(operands) > 2)
    return symbols_in(operands[0]) if is_binding and operands else {}


def conjuncts_of(condition: Expression | None) -> list[Expression]:
    if condition is None:
        return []
    if name_of(condition) != "and":
        return [condition]
    return [inner for each in operands_of(condition) for inner in conjuncts_of(each)]


def substituted(expression: Expression, symbol: Node, value: Expression) -> Expression:
    if expression == symbol:
        return value
    if not isinstance(expression, Node):
        return expression
    operands = [substituted(each, symbol, value) for each in expression.operands]
    return node(expression.name, *operands)


def integer_in(expression: Expression) -> int | None:
    """If it is one as written."""
    if isinstance(expression, Fraction):
        return expression.numerator if expression.denominator == 1 else None
    value = integer_in(expression.operands[0]) if expression.name == "-" else None
    return value and -value
