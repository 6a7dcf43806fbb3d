"""The helpers that a line uses and leaves to another line of its entry to define."""

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.formula import Claim, Formula, Topic
from oeisgen._formulas.tree import is_a_number, nodes_in, operands_of, symbols_in
from oeisgen._formulas.values.functions import function_named

_VARIABLES = frozenset("xzqnkeps")


def borrow(formula: Formula, others: list[Formula], topic: Topic, choices: Choices) -> None:
    """Each is taken from the first of the `others` that has it."""
    known = {*_VARIABLES, *topic.letters, *formula.aliases, *formula.described}
    known.update(each.head[0] for each in formula.definitions)
    pending = [*formula.claims, *formula.definitions]
    for claim in pending:
        for name, count in _possible_helpers(claim):
            if name in known:
                continue
            for other in others:
                cases = [each for each in other.definitions if each.head == (name, count)]
                if cases:
                    formula.definitions += cases
                    formula.multiplicative |= other.multiplicative & {name}
                    pending += cases
                elif name in other.aliases:
                    formula.aliases[name] = other.aliases[name]
                else:
                    continue
                known.add(name)
                choices.guess(f"{name} is taken from another line")
                break


def _possible_helpers(claim: Claim) -> list[tuple[str, int]]:
    """Names, with their numbers of arguments."""
    free = symbols_in(claim.statement).keys() - symbols_in(operands_of(claim.statement)[0]).keys()
    used = {
        (each.name, len(each.operands))
        for each in nodes_in(claim.statement)
        if each.name.isidentifier() and (each.operands or each.name in free)
    }
    return sorted(
        (name, count)
        for name, count in used
        if not (is_a_number(name) or function_named(name, count))
    )
