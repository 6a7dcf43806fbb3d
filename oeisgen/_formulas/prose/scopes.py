"""Which claims a condition belongs to."""

from dataclasses import dataclass, field
from itertools import takewhile

from oeisgen._formulas.formula import Claim
from oeisgen._formulas.tree import (
    Expression,
    conjuncts_of,
    joined,
    name_of,
    operands_of,
    symbols_in,
)


@dataclass(eq=False)
class Statement:
    """`part` counts semicolons as well as full stops."""

    tree: Expression
    sentence: int
    part: int
    is_definition: bool = False
    is_otherwise: bool = False
    conditions: list[Expression] = field(default_factory=list)

    @property
    def claim(self) -> Claim:
        parts = [part for each in self.conditions for part in conjuncts_of(each)]
        return Claim(
            self.tree, joined("and", parts) if parts else None, self.is_otherwise, self.sentence
        )


@dataclass(eq=False)
class Condition:
    tree: Expression
    sentence: int
    part: int
    leads: bool  # it stands where it is likelier to speak of what follows
    is_case: bool  # as after "if", and so of one statement only
    is_adjacent: bool = False  # not even a comma parts it from the statement before

    @property
    def is_range(self) -> bool:
        """Such as n > 1, which may well hold for a whole list of cases."""
        kinds = {name_of(part) for part in conjuncts_of(self.tree)}
        return not self.is_case and kinds <= {">", ">=", "is_integer", "is_positive"}


_Items = list[Statement | Condition]


def attach_conditions(items: _Items, is_strict: bool) -> bool:
    """Whether each belongs to something. If `is_strict`, none reaches past a semicolon."""
    for place, condition in enumerate(items):
        if not isinstance(condition, Condition):
            continue
        before, after = items[:place][::-1], items[place + 1 :]
        if is_strict:
            owners = _owners_in_part(condition, before, after)
        else:
            owners = _owners(condition, before, after)
        if not owners and not condition.is_range:
            return False
        for statement in owners:
            statement.conditions.append(condition.tree)
    return True


def _owners_in_part(condition: Condition, before: _Items, after: _Items) -> list[Statement]:
    """Here a range of n may bound a claim that has no n, as in "a(1) = 1 for n < 5"."""
    before = [each for each in before if each.part == condition.part]
    after = [each for each in after if each.part == condition.part]
    statements = [each for each in (*before, *after) if isinstance(each, Statement)]
    if len(statements) == 1 and "n" in symbols_in(condition.tree):
        return statements
    return _owners(condition, before, after)


def _owners(condition: Condition, before: _Items, after: _Items) -> list[Statement]:
    """Both lists begin with the item next to the condition."""
    earlier, later = _sharing(condition, before), _sharing(condition, after)
    nearest = next((each for each in earlier if each.part == condition.part), None)
    if later and (not earlier or _looks_ahead(condition, nearest, later[0], after[0])):
        return _onward(condition, later, after)
    return _backward(condition, nearest or earlier[0], earlier) if earlier else []


def _looks_ahead(
    condition: Condition,
    nearest: Statement | None,
    following: Statement,
    next_item: Statement | Condition,
) -> bool:
    if following.sentence != condition.sentence:
        return False
    if condition.leads or nearest is None:
        return True
    has_its_own = bool(nearest.conditions) and not condition.is_adjacent
    return has_its_own and next_item is following


def _backward(condition: Condition, first: Statement, earlier: list[Statement]) -> list[Statement]:
    if condition.is_case:
        return [first]
    if first.is_definition:  # in "a(n) = b(n), where b(n) = ... for n > 1", the range is of both
        claims = [each for each in earlier if not each.is_definition]
        return [first, *claims[:1]] if condition.is_range else [first]
    others = [each for each in earlier if each.sentence == first.sentence and each is not first]
    return [first, *(each for each in others if _is_in_one_list(each, first, condition))]


def _onward(condition: Condition, later: list[Statement], after: _Items) -> list[Statement]:
    """Up to the next condition, though a range lasts to the end of the line."""
    if condition.is_range:
        return later
    is_lower_bound = {name_of(part) for part in conjuncts_of(condition.tree)} <= {">", ">="}
    has_cases = any(isinstance(each, Condition) and each.is_adjacent for each in after[:2])
    if is_lower_bound and has_cases and not later[0].is_otherwise:
        return [each for each in later if each.sentence == condition.sentence]
    reach = [after[0], *takewhile(lambda each: isinstance(each, Statement), after[1:])]
    in_part = [each for each in later if each in reach and each.part == later[0].part]
    return [each for each in in_part if not each.is_otherwise] or later[:1]


def _is_in_one_list(statement: Statement, last: Statement, condition: Condition) -> bool:
    """As in "a(2n) = ..., a(2n+1) = ... for n > 0"."""
    if not condition.is_range and symbols_in(condition.tree).keys() - _variables(statement):
        return False
    if statement.conditions:
        is_bounded = any(name_of(each) in (">", ">=", "<", "<=") for each in statement.conditions)
        return condition.is_range and not is_bounded
    is_same = operands_of(statement.tree)[:1] == operands_of(last.tree)[:1]
    return not is_same or (statement.part == last.part and condition.is_range)


def _sharing(condition: Condition, items: _Items) -> list[Statement]:
    """The statements that have one of its variables."""
    variables = symbols_in(condition.tree).keys()
    statements = [each for each in items if isinstance(each, Statement)]
    return [each for each in statements if not variables.isdisjoint(_variables(each))]


def _variables(statement: Statement) -> set[str]:
    names = set(symbols_in(statement.tree))
    for each in statement.conditions:
        names.update(symbols_in(each))
    return names
