"""A rule as the recipe of a sequence."""

from collections.abc import Iterable
from dataclasses import dataclass

from oeisgen._rules.independent import independent_plan
from oeisgen._rules.kinds import Cell, Condition, Term
from oeisgen._rules.recurrences import recurrence_plan
from oeisgen._rules.rule import Plan, Rule
from oeisgen._rules.tables import table_plan
from oeisgen._sequence.definition import Definition, Description, Facts
from oeisgen._sequence.derived import Derived, Source
from oeisgen._sequence.method import Independent, Indexed, IndexedRows, Searched


def _plan_of(name: str, rule: Rule) -> Plan:
    if isinstance(rule, Cell):
        return table_plan(name, rule)
    if isinstance(rule, Term) and rule.is_recursive:
        return recurrence_plan(name, rule)
    return independent_plan(name, rule) if isinstance(rule, Term | Condition) else rule.plan(name)


@dataclass(frozen=True)
class RuleRecipe(Derived):
    """`wording` tells the rule from any other. Unlike its trees, it outlasts an upgrade."""

    name: str
    rule: Rule
    wording: str = ""
    title: str = ""
    keywords: tuple[str, ...] = ()

    @property
    def parts(self) -> Iterable[Source]:
        return self.rule.scope.sources.values()

    def essence(self) -> object:
        return "formula", self.wording, self.rule.offset, self.rule.seeds, self.essences()

    def definition(self) -> Definition:
        plan = _plan_of(self.name, self.rule)
        method = plan.method
        is_of_shape = isinstance(method, Searched | IndexedRows) or plan.layout is not None
        return Definition(
            self.name,
            self.rule.offset,
            None,
            method,
            direct=method if isinstance(method, Indexed) else None,
            of_shape=method if is_of_shape and isinstance(method, Independent) else None,
            layout=plan.layout,
            description=Description(
                self.title,
                keywords=self.keywords,
                is_constant=plan.is_constant,
                notices=self.rule.notices,
                is_conjecture=self.is_conjecture,
            ),
            facts=Facts(explain=plan.explain),
            owner=self,
            open_end=plan.open_end,
            corner=self.rule.corner,
        )
