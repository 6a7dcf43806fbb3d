"""The rules that one line states, under one reading of its ambiguities.

Each reader is imported only for a line of its kind, as all of them take longer than most runs.
"""

import re
from collections.abc import Callable, Iterator

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import GENERATING, OF_LINES, Formula
from oeisgen._formulas.tree import nodes_in
from oeisgen._rules.reading.claims import claims_in
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.rule import Rule

# It yields nothing for what is not of its kind, and raises UnreadError for what is, but fails.
Reader = Callable[[Formula, Setting], Iterator[Rule]]

_MAY_BE_A_SET = r"(?i) *(?:the|num|int|val|pos|ind|non|nat|odd|eve|pri|com|squ|pal|tri|sem|cub)"


def rules_in(text: str, setting: Setting) -> list[Rule]:
    """There is at least one, or else UnreadError says why not."""
    if rules := list(_rules_in_words(text, setting)):
        return rules
    formula, reasons = claims_in(text, setting), list[UnreadError]()
    for reader in _readers(formula):
        try:
            for rule in reader(formula, setting):
                rules.append(rule)
        except UnreadError as error:
            reasons.append(error)
    if not rules:
        raise next(iter(reasons), None) or UnreadError("it does not determine the terms")
    return rules


def _rules_in_words(text: str, setting: Setting) -> Iterator[Rule]:
    if re.match(_MAY_BE_A_SET, text):
        from oeisgen._rules.reading.sets import set_rules

        yield from set_rules(text, setting)
    if "fraction" in text.lower():
        from oeisgen._rules.reading.constants import continued_fraction_rules

        yield from continued_fraction_rules(text, setting)


def _readers(formula: Formula) -> Iterator[Reader]:
    names = {each.name for claim in formula.claims for each in nodes_in(claim.statement)}
    if not names.isdisjoint((*GENERATING, *OF_LINES)):
        from oeisgen._rules.reading.generating import series_rules

        yield series_rules
    if "a" in names:
        from oeisgen._rules.reading.terms import term_rules

        yield term_rules
    if "nth" in names:
        from oeisgen._rules.reading.transformed import transform_rules

        yield transform_rules
    if "constant" in names:
        from oeisgen._rules.reading.constants import digit_rules

        yield digit_rules
