"""What a sum, a product or a search runs over: its variables, and the conditions on them."""

import re

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.patterns import regex
from oeisgen._formulas.syntax.conditions import condition
from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.tree import (
    Expression,
    N,
    Node,
    conjuncts_of,
    is_symbol,
    joined,
    name_of,
    node,
    operands_of,
    symbols_in,
)

SUCH_THAT = regex(r",? *(?:such +that|s\.t\.|for +which|with|where|satisfying)(?![a-z])|:")

_NAMED = regex(
    r"""
    ( (?:[A-Za-z]\ *,\ *){0,9} [A-Za-z] ) \ *             # the variables
    (?: :
      | ,\ *(?= -?[0-9] | [a-z]\ *[|<>=].{0,200}\b\1\b )  # before a condition on them
    )
    """,
    re.VERBOSE,
)
_VARIABLE = regex(r"[A-Za-z]+[0-9]{0,2}")
_MOST_VARIABLES = 10
_UNCLEAR = "it is not clear what the sum or product runs over"

Head = tuple[list[str], Expression]  # the variables, and the condition on them


def loop_node(kind: str, head: Head, body: Expression) -> Node:
    variables, domain = head
    if len(variables) > _MOST_VARIABLES or not all(map(_VARIABLE.fullmatch, variables)):
        raise UnreadError(_UNCLEAR)
    parts = joined("and", conjuncts_of(domain))
    return node(kind, node("list", *map(Node, dict.fromkeys(variables))), parts, body)


def read_head(p: Grammar) -> Head:
    named = p.phrase(_NAMED)
    domain = read_domain(p)
    variables = re.findall("[A-Za-z]", named[1]) if named else _variables(domain)
    if named and not named[0].endswith(":"):
        variables = list(dict.fromkeys([*variables, *_variables(domain)]))
    if not variables:
        raise p.error(_UNCLEAR)
    return variables, domain


def read_domain(p: Grammar) -> Expression:
    def further() -> Expression | None:
        if not (p.phrase(SUCH_THAT) or p.take(",", ";")):
            return None
        is_printed = p.next == "is_integer"
        found = condition(p)
        return None if name_of(found) == "is_integer" and not is_printed else found

    parts = conjuncts_of(condition(p))
    while (more := p.attempt(further)) is not None:
        parts += conjuncts_of(more)
    return joined("and", parts)


def _variables(domain: Expression) -> list[str]:
    """Those that are given a lower bound or run over divisors, or else the first one."""
    variables: list[str] = []
    parts = conjuncts_of(domain)
    lesser = [operands_of(part)[0] if name_of(part) in ("<", "<=") else None for part in parts]
    last_as_lesser = {side: place for place, side in enumerate(lesser)}
    for place, part in enumerate(parts):
        sign, (left, *others) = name_of(part), operands_of(part)
        if sign == "|" and name_of(left) == "^":
            variables = variables or list(symbols_in(left))
        elif sign in ("<", "<=") and is_symbol(right := others[0]):
            is_bounded_below = last_as_lesser.get(right, 0) > place or not symbols_in(left)
            if is_bounded_below and (right != N or not variables):
                variables.append(name_of(right))
        elif is_symbol(left) and sign in (">", ">=", "is_prime", "|"):
            may_follow_another = left != N and sign != "|"
            if may_follow_another or not variables:
                variables.append(name_of(left))
    if not variables:
        symbols = list(symbols_in(operands_of(parts[0])[0]))
        variables = symbols if name_of(parts[0]) == "=" else symbols[:1]
    return list(dict.fromkeys(variables))
