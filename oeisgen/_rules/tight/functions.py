"""The tight loops of rules."""

from collections.abc import Callable

from oeisgen._rules.kinds import Cell, Condition, Term
from oeisgen._rules.reference import History
from oeisgen._rules.shortcuts import Extender, Quick


def quick_function(rule: Term | Condition) -> Quick | None:
    """For a rule that is not recursive, past its first terms."""
    return None


def quick_cell(rule: Cell, own: Callable[[int, int], int]) -> Quick | None:
    """`own` gives another cell. Whatever it raises must pass."""
    return None


def extender(rule: Term, history: History) -> Extender | None:
    """For a recursive rule."""
    return None
