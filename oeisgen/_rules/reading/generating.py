"""Generating functions and their equations."""

from collections.abc import Iterator

from oeisgen._formulas.formula import Formula
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.rule import Rule


def series_rules(formula: Formula, setting: Setting) -> Iterator[Rule]:
    return iter(())
