"""The rules that one line states, under one reading of its ambiguities."""

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.prose.reading import read_formula
from oeisgen._formulas.resolution import resolved
from oeisgen._rules.reading.constants import constant_rules
from oeisgen._rules.reading.generating import series_rules
from oeisgen._rules.reading.sets import set_rules
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.reading.terms import term_rules
from oeisgen._rules.reading.transformed import transform_rules
from oeisgen._rules.rule import Rule

# Each yields nothing for what is not of its kind, and raises UnreadError for what is, but fails.
_OF_TEXT = (set_rules, constant_rules)
_OF_CLAIMS = (term_rules, series_rules, transform_rules)


def rules_in(text: str, setting: Setting) -> list[Rule]:
    """There is at least one, or else UnreadError says why not."""
    for read_text in _OF_TEXT:
        if rules := list(read_text(text, setting)):
            return rules
    formula = read_formula(text, setting.topic, setting.choices)
    if formula.unread:
        raise formula.unread
    formula = resolved(formula, setting.borrowed, setting.topic, setting.listed, setting.choices)
    rules, reasons = [], list[UnreadError]()
    for read_claims in _OF_CLAIMS:
        try:
            for rule in read_claims(formula, setting):
                rules.append(rule)
        except UnreadError as error:
            reasons.append(error)
    if not rules:
        raise next(iter(reasons), None) or UnreadError("it does not determine the terms")
    return rules
