"""A rule is a formula in the form in which it defines a sequence. It is plain data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from oeisgen._formulas.formula import Claim
from oeisgen._formulas.terms import Terms
from oeisgen._formulas.unknown_names import unknown_name
from oeisgen._rules.sources import growing_terms
from oeisgen._sequence.derived import Source
from oeisgen._sequence.hooks import definition_of
from oeisgen._sequence.layout import Layout
from oeisgen._sequence.method import Method


@dataclass(frozen=True)
class Scope:
    """What the names in a rule's trees stand for. A helper has one case, with plain arguments."""

    helpers: tuple[Claim, ...] = ()
    sources: Mapping[str, Source] = field(default_factory=dict)

    def terms(self, name: str) -> Terms:
        """A fresh view of a source, which computes its terms as they are wanted."""
        if (source := self.sources.get(name)) is None:
            raise unknown_name(name)
        return growing_terms(definition_of(source))


class Plan(NamedTuple):
    """How a rule is computed. `explain` words that to follow "The terms are computed"."""

    method: Method
    explain: Callable[[], str]
    layout: Layout | None = None
    open_end: str | None = None
    is_constant: bool = False  # the terms are its digits


@dataclass(frozen=True, kw_only=True)
class Rule:
    """`seeds` of its first terms are an entry's. `notices` tell the user what was assumed."""

    offset: int
    scope: Scope = Scope()
    seeds: tuple[int, ...] = ()
    notices: tuple[str, ...] = ()

    def plan(self, name: str) -> Plan:
        """A fresh one. Making it computes nothing, and imports no heavy library."""
        raise NotImplementedError

    @property
    def effort(self) -> float:
        """Roughly, 10^4 terms take 10^effort steps. Of an entry's rules the least is taken."""
        return 6

    @property
    def corner(self) -> tuple[int, int] | None:
        """The n and k of the first cell, if it is of a table."""
        return None
