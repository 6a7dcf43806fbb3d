"""A text as claims, all of which are understood."""

from oeisgen._formulas.formula import Formula
from oeisgen._formulas.prose.reading import read_formula
from oeisgen._formulas.resolution import resolved
from oeisgen._rules.reading.setting import Setting


def claims_in(text: str, setting: Setting) -> Formula:
    formula = read_formula(text, setting.topic, setting.choices)
    if formula.unread:
        raise formula.unread
    return resolved(formula, setting.borrowed, setting.topic, setting.listed, setting.choices)
