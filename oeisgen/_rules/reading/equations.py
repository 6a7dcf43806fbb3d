"""A line's equations as cases: each has a term or a cell alone on its left."""

from collections.abc import Iterator
from fractions import Fraction

from oeisgen._formulas.claims import is_tautology, links_of, speaks_of_subject
from oeisgen._formulas.formula import SUBJECT, Claim, Formula
from oeisgen._formulas.tree import (
    Expression,
    Node,
    conjuncts_of,
    name_of,
    node,
    nodes_in,
    operands_of,
    symbols_in,
)
from oeisgen._rules.algebra import difference, linear, solved_for

_LOWER_BOUNDS = (">", ">=", "is_integer", "is_positive")


def cases_in(formula: Formula) -> Iterator[Claim]:
    for claim in formula.claims:
        for link in links_of(claim):
            names = {each.name for each in nodes_in(link.statement)}
            is_of_whole = SUBJECT in nodes_in(link.statement) or "nth" in names
            is_equation = name_of(link.statement) == "=" and not is_tautology(link)
            if is_equation and not is_of_whole and (case := _solved(link)):
                yield case


def _solved(link: Claim) -> Claim | None:
    """For its latest term, as (n+1)*a(n) - (4*n-2)*a(n-1) = 0 is for a(n)."""
    left, right = operands_of(link.statement)
    free = symbols_in(link.statement)
    calls = [each for each in nodes_in(link.statement) if each.name == "a"]
    places = {each: place for each in calls if (place := _place(each, free))}
    latest = max(places, key=places.__getitem__, default=None)
    if isinstance(left, Node) and left.name == "a":
        if latest is None or left not in places or left == latest or left.operands[1:]:
            return link
        if places[latest][0] != places[left][0]:  # it recurses upward, as a(3*n + 1) does
            return link
    if latest is None or (value := solved_for(latest, difference(left, right))) is None:
        return None
    return link._replace(statement=node("=", latest, value))


def _place(call: Node, free: dict[str, None]) -> tuple[Fraction, ...] | None:
    """The slope and the shift of each index, if each is a rising linear function."""
    place: list[Fraction] = []
    for index in call.operands:
        symbols = list(symbols_in(index))
        line = linear(index, Node(symbols[0])) if len(symbols) == 1 and symbols[0] in free else None
        if line is None or line[0] < 1:
            return None
        place += line
    return tuple(place)


def indices_of(case: Claim) -> tuple[Expression, ...]:
    return operands_of(operands_of(case.statement)[0])


def value_of(case: Claim) -> Expression:
    return operands_of(case.statement)[1]


def is_fixed(case: Claim) -> bool:
    """As a(0) = 1 and T(n,0) = 1 are."""
    return not (symbols_in(value_of(case)) or speaks_of_subject(value_of(case)))


def is_general(case: Claim) -> bool:
    """It is for all terms from some on."""
    indices = indices_of(case)
    places = _place(node("a", *indices), symbols_in(case.statement))
    variables = symbols_in(node("a", *indices))
    if places is None or set(places[::2]) != {1} or len(variables) < len(indices):
        return False
    ranges = (*_LOWER_BOUNDS, "<", "<=") if indices[1:] else _LOWER_BOUNDS
    is_ranged = all(
        name_of(part) in ranges or (name_of(part) in ("<", "<=") and _is_from_below(part))
        for part in conjuncts_of(case.condition)
    )
    return is_ranged and not case.is_otherwise and not (indices[1:] and is_fixed(case))


def _is_from_below(comparison: Expression) -> bool:
    return not symbols_in(operands_of(comparison)[0])


def has_an_end(case: Claim) -> bool:
    """Whether it is stated only for a few n, as by "for 1 <= n <= 20"."""
    variables = symbols_in(indices_of(case)[0])
    return not variables or any(_ends(part, variables) for part in conjuncts_of(case.condition))


def _ends(part: Expression, variables: dict[str, None]) -> bool:
    sign, sides = name_of(part), operands_of(part)
    if sign == "or":
        return all(_ends(each, variables) for each in sides)
    if sign in (">", ">="):
        sides = sides[::-1]
    is_comparison = sign in ("<", "<=", ">", ">=", "=")
    return is_comparison and name_of(sides[0]) in variables and not symbols_in(sides[1])


def selections(cases: list[Claim]) -> list[list[Claim]]:
    """The sets of cases that may each define the sequence, since a line may say that twice."""
    general = [each for each in cases if is_general(each)]
    chains: dict[object, list[Claim]] = {}
    for each in cases:
        if each not in general:
            scope = indices_of(each), each.condition, each.is_otherwise
            chains.setdefault(scope, []).append(each)
    first, last = ([chain[end] for chain in chains.values()] for end in (0, -1))
    fixed = [each for each in last if is_fixed(each)]
    found = [[*others, each] for others in (first, last, fixed) for each in general]
    if general[1:] and len({each.condition for each in general}) == len(general):
        found.append([*first, *general])
    found += [first, last] if first and not general else []
    return [each for place, each in enumerate(found) if each not in found[:place]]
