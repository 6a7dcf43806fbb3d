"""A little algebra on trees: what they are as numbers or as linear functions, and rewriting."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import prod

from oeisgen._formulas.tree import (
    ONE,
    ZERO,
    Expression,
    Node,
    bound_by,
    joined,
    name_of,
    node,
    nodes_in,
    number,
    operands_of,
    symbols_in,
)

_MOST_BITS = 4096  # of a power that is worked out


def constant(tree: Expression) -> Fraction | None:
    """Its value, if it is plain arithmetic on numbers."""
    if isinstance(tree, Fraction):
        return tree
    if tree.name not in ("+", "*", "-", "/", "^"):
        return None
    values = [value for each in tree.operands if (value := constant(each)) is not None]
    if len(values) < len(tree.operands):
        return None
    match tree.name, values:
        case "+", _:
            return sum(values, ZERO)
        case "*", _:
            return prod(values, start=ONE)
        case "-", [value]:
            return -value
        case "/", [value] if value:
            return 1 / value
        case "^", [base, exponent] if exponent.denominator == 1 and (base or exponent >= 0):
            bits = max(abs(base.numerator), base.denominator).bit_length() * abs(exponent)
            return base ** int(exponent) if bits <= _MOST_BITS else None
    return None


def whole(tree: Expression) -> int | None:
    value = constant(tree)
    return value.numerator if value is not None and value.denominator == 1 else None


def affine(tree: Expression, unknown: Node) -> tuple[Expression, Expression] | None:
    """The u and v of u*unknown + v. The unknown may be a call, such as a(n+1)."""
    if tree == unknown:
        return ONE, ZERO
    if not uses(tree, unknown):
        return ZERO, tree
    name, operands = name_of(tree), operands_of(tree)
    if name in ("+", "-"):
        pairs = [pair for each in operands if (pair := affine(each, unknown))]
        if len(pairs) < len(operands):
            return None
        slope, rest = (total(*column) for column in zip(*pairs, strict=True))
        return (slope, rest) if name == "+" else (negative(slope), negative(rest))
    inner = [each for each in operands if uses(each, unknown)]
    if name != "*" or inner[1:] or (pair := affine(inner[0], unknown)) is None:
        return None
    others = [each for each in operands if each is not inner[0]]
    return product(pair[0], *others), product(pair[1], *others)


def linear(tree: Expression, variable: Node) -> tuple[Fraction, Fraction] | None:
    """The same, if both are numbers."""
    if (pair := affine(tree, variable)) is None:
        return None
    slope, rest = map(constant, pair)
    return None if slope is None or rest is None else (slope, rest)


def solved_for(unknown: Node, residual: Expression) -> Expression | None:
    """The value of the unknown at which the residual is 0, if that is affine in it."""
    if (line := affine(residual, unknown)) is None:
        return None
    return product(negative(line[1]), node("/", line[0]))


def uses(tree: Expression, part: Node) -> bool:
    return part in nodes_in(tree) if part.operands else part.name in symbols_in(tree)


def total(*terms: Expression) -> Expression:
    return joined("+", [each for each in terms if each != ZERO] or [ZERO])


def product(*factors: Expression) -> Expression:
    """A reciprocal, as `node("/", x)`, may be among them."""
    if ZERO in factors:
        return ZERO
    kept = [each for each in factors if each != ONE and each != node("/", ONE)]
    return joined("*", [ONE, *kept] if not kept or name_of(kept[0]) == "/" else kept)


def negative(tree: Expression) -> Expression:
    if name_of(tree) == "-":
        return operands_of(tree)[0]
    return tree if tree == ZERO else node("-", tree)


def difference(left: Expression, right: Expression) -> Expression:
    return total(left, negative(right))


def shifted(tree: Expression, step: int) -> Expression:
    return total(tree, number(step))


def size_of(tree: Expression) -> int:
    return sum(1 for _ in nodes_in(tree))


def rewritten(tree: Expression, rewrite: Callable[[Node], Expression]) -> Expression:
    """From the leaves up."""
    if not isinstance(tree, Node):
        return tree
    return rewrite(Node(tree.name, tuple(rewritten(each, rewrite) for each in tree.operands)))


def with_values(tree: Expression, values: Mapping[str, Expression]) -> Expression:
    """For its free variables, all at once. A bound one is renamed if a value has the same."""
    if not isinstance(tree, Node) or not values:
        return tree
    if not tree.operands:
        return values.get(tree.name, tree)
    if bound := bound_by(tree):
        free = symbols_in(tree)
        values = {name: value for name, value in values.items() if name in free}
        taken = {name for value in values.values() for name in symbols_in(value)}
        names = taken | {each.name for each in nodes_in(tree)}
        values |= {name: Node(_unused(name, names)) for name in bound if name in taken}
    return Node(tree.name, tuple(with_values(each, values) for each in tree.operands))


def _unused(name: str, names: set[str]) -> str:
    suffix = 1
    while f"{name}{suffix}" in names:
        suffix += 1
    return f"{name}{suffix}"


def multiple_and_divisor(relation: Expression) -> tuple[Expression, Expression]:
    """Those of "d | m", or of a congruence."""
    first, second, *modulus = operands_of(relation)
    return (difference(first, second), modulus[0]) if modulus else (second, first)


def with_power_mods(tree: Expression, modulus: Expression) -> Expression:
    """One that is congruent, in which a power such as 2^n is a call of `powmod`.

    That holds only among integers, and so each other part is a call of `whole`, which insists.
    """

    def reduced(part: Expression) -> Expression:
        name, operands = name_of(part), operands_of(part)
        if name == "^" and constant(operands[1]) is None and whole(operands[0]) != -1:
            return node("powmod", *operands, modulus)
        if name in ("+", "-", "*", "whole") and "/" not in map(name_of, operands):
            return Node(name, tuple(map(reduced, operands)))
        return node("whole", part)

    return found if "powmod" in map(name_of, nodes_in(found := reduced(tree))) else tree
