"""What a line says, once it has been read."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.tree import Expression, K, N, Node, name_of, node, operands_of

SUBJECT = Node("a")
UNKNOWN_SERIES = "A?"  # that for which an equation is being solved; no formula has this name
SERIES_LETTERS = "xqztyuvw"  # of two, the earlier is more likely that of the rows
GENERATING = ("gf", "egf", "lgf", "dgf")  # each takes a sequence's name, and then the variables
OF_LINES = ("column_gf", "column_egf", "row_gf", "row_egf")  # and these a row or column between
OF_SEQUENCES = (*GENERATING, *OF_LINES, "constant", "matrix", "nth", "is_among")


class Topic(NamedTuple):
    """What a line is about. `names` are those of drafts; `letters` those that it goes by."""

    letters: Collection[str] = ("a",)
    is_table: bool = False
    is_constant: bool = False
    names: Collection[str] = ()

    @property
    def value(self) -> Expression:
        """What a bare expression is equal to."""
        if self.is_constant:
            return node("constant", SUBJECT)
        return node("a", N, K) if self.is_table else node("a", N)


class Claim(NamedTuple):
    """A statement, or one case of a helper's definition."""

    statement: Expression
    condition: Expression | None = None
    is_otherwise: bool = False  # it is for whatever the other cases leave
    sentence: int = 0

    @property
    def head(self) -> tuple[str, int]:
        """The name on the left of a definition, and its number of arguments."""
        left = operands_of(self.statement)[0]
        return name_of(left), len(operands_of(left))


@dataclass
class Formula:
    """An alias is a call that lacks its last arguments, as `gf(a)` is for A in A(x)."""

    claims: list[Claim] = field(default_factory=list)
    definitions: list[Claim] = field(default_factory=list)
    first_terms: list[int] = field(default_factory=list)  # that it lists without their indices
    aliases: dict[str, Node] = field(default_factory=dict)
    described: set[str] = field(default_factory=set)  # names that are defined only in words
    multiplicative: set[str] = field(default_factory=set)  # helpers, given at prime powers
    default_generating: Node | None = None  # what A stands for, after a label
    column: Expression | None = None  # of a table, if a(n) is a term of that
    unread: UnreadError | None = None  # of a sentence that is missing from these
    has_exceptions: bool = False  # first terms are joined to a rule by more than a semicolon

    def copy(self) -> "Formula":
        return replace(
            self,
            claims=list(self.claims),
            definitions=list(self.definitions),
            aliases=dict(self.aliases),
            multiplicative=set(self.multiplicative),
        )
