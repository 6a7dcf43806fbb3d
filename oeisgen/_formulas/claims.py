"""A line's claims as single comparisons, and what kind of claim each is."""

from collections.abc import Iterator

from oeisgen._formulas.formula import OF_SEQUENCES, SUBJECT, Claim, Formula
from oeisgen._formulas.tree import (
    Expression,
    conjuncts_of,
    is_symbol,
    name_of,
    node,
    nodes_in,
    number,
    operands_of,
    symbols_in,
)


def speaks_of_subject(tree: Expression) -> bool:
    return any(each.name == "a" for each in nodes_in(tree))


def is_whole_subject(tree: Expression) -> bool:
    """As its generating function is."""
    return name_of(tree) in OF_SEQUENCES and operands_of(tree)[0] == SUBJECT


def claims_of(formula: Formula, offset: int) -> list[Claim]:
    """With one for each of the first terms that it lists."""
    listed = [
        Claim(node("=", node("a", number(n)), number(term)))
        for n, term in enumerate(formula.first_terms, offset)
    ]
    return [*formula.claims, *listed]


def links_of(claim: Claim) -> Iterator[Claim]:
    """Each side of a chain is compared with that which is plainly the subject."""
    for statement in conjuncts_of(claim.statement):
        if name_of(statement) == "=":
            for pair in _pairs(list(operands_of(statement))):
                yield claim._replace(statement=node("=", *pair))
        else:
            yield claim._replace(statement=statement)


def _pairs(sides: list[Expression]) -> Iterator[tuple[Expression, Expression]]:
    plain = [each for each in sides if name_of(each) == "a" or is_whole_subject(each)]
    pivot = plain[0] if plain else sides[0]
    sides.remove(pivot)
    value = sides[-1]
    for side in sides:  # first terms such as a(0) = a(1) = 1 are each equal to the number
        is_first_term = side in plain and not symbols_in(side) and value not in plain
        yield (side, value) if is_first_term else (pivot, side)


def supplies_value(claim: Claim) -> bool:
    """Whether it may give a value outside the terms, as "T(n,k) = 0 for k > n" does."""
    if name_of(claim.statement) != "=":
        return False
    left, right = operands_of(claim.statement)[:2]
    if name_of(left) != "a" or speaks_of_subject(right) or symbols_in(right):
        return False
    fixed = [index for index in operands_of(left) if not is_symbol(index)]
    if any(map(symbols_in, fixed)):
        return False
    return bool(fixed) or claim.condition is not None or claim.is_otherwise


def is_tautology(claim: Claim) -> bool:
    """As a(n) = a(n) is, to which no term can make a difference."""
    return name_of(claim.statement) == "=" and len(set(operands_of(claim.statement))) == 1


def is_recurrence(claim: Claim) -> bool:
    """Only that can have a use for a value outside the terms."""
    return sum(each.name == "a" for each in nodes_in(claim.statement)) > 1
