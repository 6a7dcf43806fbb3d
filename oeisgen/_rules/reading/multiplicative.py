"""Multiplicative and additive rules, whose values at prime powers are given by cases."""

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import Claim
from oeisgen._formulas.tree import (
    ONE,
    Expression,
    Node,
    name_of,
    node,
    nodes_in,
    number,
    operands_of,
    symbols_in,
)
from oeisgen._numbers.factoring import prime_factors
from oeisgen._rules.algebra import rewritten, whole
from oeisgen._rules.kinds import AT_PRIME_POWERS
from oeisgen._rules.reading.equations import indices_of, value_of

_P, _E = Node("p"), Node("e")


def with_prime_powers(cases: list[Claim]) -> tuple[list[Claim], list[Claim]]:
    """The cases that remain for a(n), and those of a helper of p and e."""
    rule = next((each for each in cases if _is_over_prime_powers(value_of(each))), None)
    if rule is None:
        return cases, []
    remaining, helper = list[Claim](), dict[object, Claim]()
    for case in cases:
        if case == rule or (arguments := _prime_and_exponent(indices_of(case)[0])) is None:
            remaining.append(case)
            continue
        statement = node("=", node(AT_PRIME_POWERS, *arguments), _by_helper(value_of(case)))
        helper.setdefault((arguments, case.condition), case._replace(statement=statement))
    if not helper:
        raise UnreadError("it does not give the terms at prime powers")
    claims = list(helper.values())
    if any(each.name == AT_PRIME_POWERS for c in claims for each in nodes_in(value_of(c))):
        at_1 = number(name_of(value_of(rule)) == "Product")
        claims.insert(0, Claim(node("=", node(AT_PRIME_POWERS, _P, number(0)), at_1)))
    whole_rule = node("=", operands_of(rule.statement)[0], _by_helper(value_of(rule)))
    return [c._replace(statement=whole_rule) if c == rule else c for c in remaining], claims


def _is_over_prime_powers(tree: Expression) -> bool:
    inner = set(nodes_in(tree))
    has_own = not inner.isdisjoint((node("a", node("^", _P, _E)), node("a", _P)))
    return name_of(tree) in ("Sum", "Product") and has_own and "is_unitary" in map(name_of, inner)


def _by_helper(tree: Expression) -> Expression:
    def rewrite(call: Node) -> Expression:
        arguments = _prime_and_exponent(call.operands[0]) if call.name == "a" else None
        return node(AT_PRIME_POWERS, *arguments) if arguments else call

    return rewritten(tree, rewrite)


def _prime_and_exponent(index: Expression) -> tuple[Expression, Expression] | None:
    if name_of(index) == "^" and symbols_in(index):
        base, exponent = operands_of(index)
        return base, exponent
    if index in (_P, Node("q")):
        return index, ONE
    value = whole(index)
    if value is None or not 1 < value < 10**6 or len(powers := prime_factors(value)) > 1:
        return None
    [(prime, power)] = powers.items()
    return number(prime), number(power)
