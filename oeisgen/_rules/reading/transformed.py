"""Transforms of other sequences."""

from collections.abc import Iterator

from oeisgen._formulas.formula import Formula
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.rule import Rule


def transform_rules(formula: Formula, setting: Setting) -> Iterator[Rule]:
    return iter(())
