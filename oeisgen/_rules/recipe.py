"""A rule as the recipe of a sequence."""

from dataclasses import dataclass

from oeisgen._rules.independent import independent_plan
from oeisgen._rules.kinds import Cell, Condition, Term
from oeisgen._rules.recurrences import recurrence_plan
from oeisgen._rules.rule import Plan, Rule
from oeisgen._rules.tables import table_plan
from oeisgen._sequence.definition import Definition, Description, Facts, Recipe
from oeisgen._sequence.hooks import home_of
from oeisgen._sequence.method import Independent, Indexed, IndexedRows, Searched


def plan_of(name: str, rule: Rule) -> Plan:
    if isinstance(rule, Cell):
        return table_plan(name, rule)
    if isinstance(rule, Term) and rule.is_recursive:
        return recurrence_plan(name, rule)
    return independent_plan(name, rule) if isinstance(rule, Term | Condition) else rule.plan(name)


@dataclass(frozen=True)
class RuleRecipe(Recipe):
    """`wording` tells the rule from any other. Unlike its trees, it outlasts an upgrade."""

    name: str
    rule: Rule
    wording: str = ""

    @property
    def home(self) -> str:
        homes = (home_of(source.owner) for source in self.rule.scope.sources.values())
        return next((home for home in homes if not home.startswith("oeisgen.")), __name__)

    def essence(self) -> object:
        owners = [(name, source.owner) for name, source in sorted(self.rule.scope.sources.items())]
        sources = [
            (name, each.essence() if isinstance(each, Recipe) else each) for name, each in owners
        ]
        return "formula", self.wording, self.rule.offset, self.rule.seeds, sources

    def definition(self) -> Definition:
        plan = plan_of(self.name, self.rule)
        method = plan.method
        is_of_shape = isinstance(method, Searched | IndexedRows) or plan.layout is not None
        return Definition(
            self.name,
            self.rule.offset,
            plan.last,
            method,
            direct=method if isinstance(method, Indexed) else plan.direct,
            of_shape=method if is_of_shape and isinstance(method, Independent) else None,
            layout=plan.layout,
            description=Description(is_constant=plan.is_constant, notices=self.rule.notices),
            facts=Facts(explain=plan.explain),
            owner=self,
        )
