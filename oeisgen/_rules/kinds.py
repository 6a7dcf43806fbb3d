"""The rules that are one tree: for a term, for a cell, or for a test of a candidate.

Their trees are in a standard form. A function has its first name in the table of functions, and
each loop has one variable (or the p and e of p^e || m) and a stated start. Cases are nested calls
of `if`. The sequence itself is `a`, and `is_unused(m)` says that m is no earlier term.
"""

from dataclasses import dataclass
from typing import NamedTuple

from oeisgen._formulas.tree import LOOPS, Expression, N, Node, nodes_in, operands_of
from oeisgen._rules.algebra import linear
from oeisgen._rules.rule import Rule
from oeisgen._sequence.layout import ReadingOrder

UNDEFINED = Node("undefined")  # where no case holds
AT_PRIME_POWERS = "ape"  # the helper for a(p^e), whose recursion is never deep


@dataclass(frozen=True, kw_only=True)
class TreeRule(Rule):
    body: Expression

    @property
    def trees(self) -> list[Expression]:
        return [self.body, *(operands_of(each.statement)[1] for each in self.scope.helpers)]

    @property
    def names(self) -> set[str]:
        return {each.name for tree in self.trees for each in nodes_in(tree)}

    @property
    def effort(self) -> float:
        kinds = [each.name for tree in self.trees for each in nodes_in(tree)]
        over_divisors = sum(map(kinds.count, ("|", "is_unitary")))
        loops = max(0, sum(map(kinds.count, LOOPS)) - over_divisors)
        return (
            4.5
            + 3 * min(loops, 3)
            + 5 * ("[^]" in kinds)
            + 1.5 * bool(self.scope.sources)
            + 0.7 * bool({"sqrt", "Pi", "log", "exp", "cos", "sin", "hypergeom"} & set(kinds))
            + min(len(kinds), 200) / 1000
        )


@dataclass(frozen=True, kw_only=True)
class Condition(TreeRule):
    """The terms are the n from `start` on for which the body is not 0."""

    start: int = 1


@dataclass(frozen=True, kw_only=True)
class Term(TreeRule):
    """a(n) is the body, after the `first` terms. Below the offset it is `outside`.

    With `is_integer`, an entry vouches that each value is one, so a narrow ball can tell which.
    """

    first: tuple[int, ...] = ()
    outside: Expression = UNDEFINED
    is_integer: bool = False

    @property
    def is_recursive(self) -> bool:
        """Whether the sequence or a helper uses itself, so that the terms must come in order."""
        helpers = {each.head[0] for each in self.scope.helpers} - {AT_PRIME_POWERS}
        in_helpers = {each.name for tree in self.trees[1:] for each in nodes_in(tree)}
        return bool(self.names & {"a", "is_unused"} or helpers & in_helpers)

    @property
    def look_back(self) -> int | None:
        """How many terms before a(n) decide it, if there is a limit."""
        if self.scope.helpers or "is_unused" in self.names:
            return None
        distance = 0
        for each in nodes_in(self.body):
            if each.name == "list" and N in each.operands:
                return None
            if each.name == "a":
                line = linear(each.operands[0], N)
                if line is None or line[0] != 1 or line[1] >= 0 or line[1].denominator != 1:
                    return None
                distance = max(distance, -int(line[1]))
        return distance


class Grid(NamedTuple):
    """The cells of a table. Row n of a triangle ends with the column `last`, a tree in n."""

    order: ReadingOrder
    row: int  # the first
    column: int  # the first
    last: Expression | None = None  # None for an array


@dataclass(frozen=True, kw_only=True)
class Cell(TreeRule):
    """T(n, k), which is called a(n, k), is the body on the grid, and `outside` beside it."""

    grid: Grid
    outside: Expression = UNDEFINED
    is_integer: bool = False

    @property
    def corner(self) -> tuple[int, int]:
        return self.grid.row, self.grid.column
