"""Transforms of other sequences, as in "Partial sums of A000005"."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from oeisgen._errors import UsageError
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import SUBJECT, Formula
from oeisgen._formulas.tree import (
    ZERO,
    Expression,
    N,
    name_of,
    node,
    nodes_in,
    operands_of,
)
from oeisgen._rules.algebra import shifted, whole
from oeisgen._rules.kinds import Term
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.recipe import RuleRecipe
from oeisgen._rules.rule import Plan, Rule, Scope
from oeisgen._sequence.derived import Source
from oeisgen._sequence.hooks import definition_of
from oeisgen._transforms.recipe import TransformRecipe
from oeisgen._transforms.table import TRANSFORMS

_ALIGNMENTS = 3  # an entry may leave out the first terms of its transform


@dataclass(frozen=True, kw_only=True)
class Transformed(Rule):
    recipe: TransformRecipe

    @property
    def effort(self) -> float:
        return 6.2

    def plan(self, name: str) -> Plan:
        definition = replace(self.recipe, name=name).definition()
        explain = definition.facts.explain or str
        return Plan(definition.method, explain, open_end=definition.open_end)


def transform_rules(formula: Formula, setting: Setting) -> Iterator[Rule]:
    for claim in formula.claims:
        own, *others = operands_of(claim.statement) or (ZERO,)
        for other in others if name_of(claim.statement) == "=" and own == node("a", N) else ():
            is_of_another = name_of(other) == "nth" and SUBJECT not in nodes_in(other)
            if is_of_another and name_of(operands_of(other)[0]) in TRANSFORMS:
                yield _rule(operands_of(other)[0], setting)


def _rule(listing: Expression, setting: Setting) -> Rule:
    if setting.topic.is_table:
        raise UnreadError("a table may be transformed as a matrix")
    dropped = 0 if setting.choices.is_strict else setting.choices.pick("alignment", _ALIGNMENTS)
    recipe = replace(_recipe(listing, setting), dropped=dropped, offset=setting.offset)
    try:
        offset = recipe.definition().offset
    except UsageError as error:
        raise UnreadError(str(error)) from None
    return Transformed(offset=offset, scope=Scope(sources={"": recipe}), recipe=recipe)


def _recipe(listing: Expression, setting: Setting) -> TransformRecipe:
    transform, operands = TRANSFORMS[name_of(listing)], operands_of(listing)
    sources = tuple(_source(each, setting) for each in operands)
    recipe = TransformRecipe("a transform", transform.name, sources)
    if setting.choices.is_strict:
        if transform.name == "bisection":
            raise UnreadError("it does not say which bisection; write a(n) = A000045(2*n)")
        return recipe
    unread = []
    for operand, source in zip(operands, sources, strict=True):
        is_usually_skipped = transform.is_from_1 and definition_of(source).offset == 0
        unread.append(
            int(is_usually_skipped != setting.choices.pick(f"start of {name_of(operand)}"))
        )
    parity = definition_of(sources[0]).offset + unread[0] if transform.name == "bisection" else None
    return replace(recipe, unread=tuple(unread), number=parity)


def _source(listing: Expression, setting: Setting) -> Source:
    name, operands = name_of(listing), operands_of(listing)
    if name in TRANSFORMS:
        return _recipe(listing, setting)
    if name not in ("list", "periodic", "finite"):
        return setting.source(name)
    terms = tuple(term for each in operands if (term := whole(each)) is not None)
    if name == "list" or not terms or len(terms) < len(operands):
        raise UnreadError("its list does not tell all the terms")
    body = node("a", shifted(N, -len(terms))) if name == "periodic" else ZERO
    return RuleRecipe(
        f"a {name} sequence", Term(offset=1, body=body, first=terms), f"{name} {terms}"
    )
