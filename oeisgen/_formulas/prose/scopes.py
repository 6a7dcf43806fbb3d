"""Which claims a condition belongs to."""

from dataclasses import dataclass, field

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


def attach_conditions(items: list[Statement | Condition], is_strict: bool) -> Condition | None:
    """Returns the first that belongs to nothing. If `is_strict`, none reaches past a semicolon."""
    for place, condition in enumerate(items):
        if isinstance(condition, Condition):
            owners = _owners(condition, items[:place][::-1], items[place + 1 :])
            owners = [each for each in owners if each.part == condition.part or not is_strict]
            if not owners and not condition.is_range:
                return condition
            for statement in owners:
                statement.conditions.append(condition.tree)
    return None


def _owners(
    condition: Condition, before: list[Statement | Condition], after: list[Statement | Condition]
) -> list[Statement]:
    earlier, later = _sharing(condition, before), _sharing(condition, after)
    nearest = next((each for each in earlier if each.part == condition.part), None)
    following = [each for each in later if each.sentence == condition.sentence]
    is_taken = not nearest or (bool(nearest.conditions) and not condition.is_adjacent)
    if later and (not earlier or (following and (condition.leads or is_taken))):
        is_next = bool(after) and after[0] is later[0]
        if is_next or not nearest or condition.leads:
            return _onward(condition, later, after)
    if not earlier:
        return []
    first = nearest or earlier[0]
    if condition.is_case or first.is_definition:
        claims = [each for each in earlier if not each.is_definition and condition.is_range]
        return [first, *(each for each in claims[:1] if each is not first)]
    others = [each for each in earlier if each.sentence == first.sentence and each is not first]
    return [first, *(each for each in others if _is_in_one_list(each, first, condition))]


def _onward(
    condition: Condition, later: list[Statement], after: list[Statement | Condition]
) -> list[Statement]:
    """Up to the next condition that leads, though a range lasts to the end of the line."""
    if condition.is_range:
        return later
    if (
        {name_of(part) for part in conjuncts_of(condition.tree)} <= {">", ">="}
        and not later[0].is_otherwise
        and any(isinstance(each, Condition) and each.is_adjacent for each in after[:2])
    ):
        return [each for each in later if each.sentence == condition.sentence]
    stops = (i for i, each in enumerate(after) if isinstance(each, Condition) and i)
    reach = after[: next(stops, len(after))]
    return [
        each
        for each in later
        if each in reach and each.part == later[0].part and not each.is_otherwise
    ] or later[:1]


def _is_in_one_list(statement: Statement, last: Statement, condition: Condition) -> bool:
    """As in "a(2n) = ..., a(2n+1) = ... for n > 0"."""
    if not condition.is_range and symbols_in(condition.tree).keys() - _variables(statement):
        return False
    if statement.conditions:
        is_bounded = any(name_of(each) in (">", ">=", "<", "<=") for each in statement.conditions)
        return condition.is_range and not is_bounded
    is_same = operands_of(statement.tree)[:1] == operands_of(last.tree)[:1]
    return not is_same or (statement.part == last.part and condition.is_range)


def _sharing(condition: Condition, items: list[Statement | Condition]) -> list[Statement]:
    """The statements that have one of its variables."""
    variables = symbols_in(condition.tree).keys()
    statements = [each for each in items if isinstance(each, Statement)]
    return [each for each in statements if not variables.isdisjoint(_variables(each))]


def _variables(statement: Statement) -> set[str]:
    names = set(symbols_in(statement.tree))
    for each in statement.conditions:
        names.update(symbols_in(each))
    return names
