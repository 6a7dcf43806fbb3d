"""Sequences that are sets, as in "Numbers k such that"."""

from collections.abc import Iterator

from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.rule import Rule


def set_rules(text: str, setting: Setting) -> Iterator[Rule]:
    return iter(())
