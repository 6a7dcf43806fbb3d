"""Constants, by their digits or their continued fractions."""

from collections.abc import Iterator

from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.rule import Rule


def constant_rules(text: str, setting: Setting) -> Iterator[Rule]:
    return iter(())
