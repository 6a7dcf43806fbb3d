"""Sequences that are sets, as in "Numbers k such that"."""

import re
from collections.abc import Iterator

from oeisgen._formulas.formula import Formula
from oeisgen._formulas.syntax.conditions import logic
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.tree import N, conjuncts_of, is_condition, joined, node
from oeisgen._rules.algebra import with_values
from oeisgen._rules.kinds import Condition
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.reading.standard import Standardizer
from oeisgen._rules.rule import Rule


def set_rules(text: str, setting: Setting) -> Iterator[Rule]:
    if not text.startswith(("Numbers", "Primes")):
        return
    p = Parser(text, setting.choices, setting.topic.names)
    if not (subject := p.phrase(re.compile(r"(Numbers|Primes) +([a-z]) +such +that\b"))):
        return
    if not is_condition(test := logic(p, is_enclosed=True)):
        raise p.unexpected("a condition")
    p.take(".")
    if p.next:
        raise p.unexpected("the end")
    standardizer = Standardizer(Formula(), setting)
    tests = conjuncts_of(with_values(standardizer.tree(test, subject[2]), {subject[2]: N}))
    body = joined("and", [node("is_prime", N)] * (subject[1] == "Primes") + tests)
    yield Condition(offset=setting.offset_or(1, 1)[0], scope=standardizer.scope(body), body=body)
