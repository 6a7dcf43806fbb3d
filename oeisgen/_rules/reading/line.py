"""The rules that one line states, under one reading of its ambiguities."""

from oeisgen._formulas.errors import UnreadError
from oeisgen._rules.reading.claims import claims_in
from oeisgen._rules.reading.constants import continued_fraction_rules, digit_rules
from oeisgen._rules.reading.generating import series_rules
from oeisgen._rules.reading.sets import set_rules
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.reading.terms import term_rules
from oeisgen._rules.reading.transformed import transform_rules
from oeisgen._rules.rule import Rule

# Each yields nothing for what is not of its kind, and raises UnreadError for what is, but fails.
_OF_TEXT = (set_rules, continued_fraction_rules)
_OF_CLAIMS = (term_rules, series_rules, transform_rules, digit_rules)


def rules_in(text: str, setting: Setting) -> list[Rule]:
    """There is at least one, or else UnreadError says why not."""
    for read_text in _OF_TEXT:
        if rules := list(read_text(text, setting)):
            return rules
    formula = claims_in(text, setting)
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
