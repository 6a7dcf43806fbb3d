"""Rules from formulas, and their terms by the plain evaluator and by the whole engine."""

from dataclasses import replace

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import Topic
from oeisgen._formulas.terms import Terms
from oeisgen._formulas.values.work import patiently
from oeisgen._library.registry import find
from oeisgen._rules.kinds import Cell, Condition
from oeisgen._rules.reading.line import rules_in
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.recipe import RuleRecipe
from oeisgen._rules.reference import History, PlainCells, PlainTerms, verdict_of
from oeisgen._sequence.hooks import definition_of
from oeisgen._sequence.reader import Reader


def source(name):
    if (sequence := find(name)) is None:
        raise UnreadError(f"{name} is not at hand")
    return sequence


def rule_of(text, **setting):
    """Of a user's own formula, which may name the built-ins."""
    is_table = "T(n," in text or setting.get("shape") in ("triangle", "array")
    topic = Topic(("a", "T") if is_table else ("a",), is_table)
    usual = Setting(
        topic,
        Choices(is_strict=True),
        lambda name: Terms.computed(definition_of(source(name))),
        source,
    )
    return rules_in(text, replace(usual, **setting))[0]


def computed(rule, count):
    """The first terms, as a run computes them."""
    return Reader(RuleRecipe("Draft", rule).definition()).between(
        rule.offset, rule.offset + count - 1
    )


def plainly(rule, units):
    """The terms at these n, the hits among these candidates, or the cells at these (n, k).

    For a recursive rule, the n are those from its offset on.
    """
    with patiently:
        if isinstance(rule, Condition):
            return list(filter(verdict_of(rule), units))
        if isinstance(rule, Cell):
            cells = PlainCells(rule)
            return [cells.cell(n, k) for n, k in units]
        history = History(rule.offset)
        plain = PlainTerms(rule, history)
        for n in units:
            history.terms.append(plain.term(n))
        return history.terms
