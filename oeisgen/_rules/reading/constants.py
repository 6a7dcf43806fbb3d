"""Constants, by their digits or their continued fractions."""

import re
from collections.abc import Iterator
from dataclasses import replace

from flint import arb, fmpq

from oeisgen._formulas.claims import links_of
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import SUBJECT, Formula
from oeisgen._formulas.tree import Expression, name_of, node, nodes_in, operands_of
from oeisgen._formulas.values import analysis
from oeisgen._formulas.values import operations as op
from oeisgen._numbers.reals import Real, settle
from oeisgen._rules.constants import ContinuedFraction, Digits, real_of
from oeisgen._rules.faults import FAULTS
from oeisgen._rules.reading.claims import claims_in
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.reading.standard import Standardizer
from oeisgen._rules.rule import Rule, Scope

_CONTINUED_FRACTION = re.compile(
    r"(?i) *(?:the +)?(?:simple +)?continued +fraction(?: +expansion)? +(?:of|for)\b"
)
_OWN_VALUE = node("constant", SUBJECT)


def continued_fraction_rules(text: str, setting: Setting) -> Iterator[Rule]:
    if not (words := _CONTINUED_FRACTION.match(text)):
        return
    of_digits = replace(setting, topic=setting.topic._replace(is_table=False, is_constant=True))
    formula = claims_in("Equals".ljust(words.end()) + text[words.end() :], of_digits)
    offset, notices = setting.offset_or(None, 0)
    for value, scope in _values(formula, setting):
        yield ContinuedFraction(offset=offset, notices=notices, scope=scope, value=value)


def digit_rules(formula: Formula, setting: Setting) -> Iterator[Rule]:
    for value, scope in _values(formula, setting):
        offset = setting.offset
        if offset is None:
            try:
                offset = _digits_before_the_point(real_of(value, scope))
            except FAULTS as error:
                raise UnreadError(getattr(error, "reason", str(error))) from None
        yield Digits(offset=offset, scope=scope, value=value)


def _values(formula: Formula, setting: Setting) -> Iterator[tuple[Expression, Scope]]:
    reasons, has_yielded = list[UnreadError](), False
    for link in (each for claim in formula.claims for each in links_of(claim)):
        sides = operands_of(link.statement)
        others = [side for side in sides if _OWN_VALUE not in nodes_in(side)]
        if name_of(link.statement) == "=" and _OWN_VALUE in sides and others:
            standardizer = Standardizer(formula, setting)
            try:
                value = standardizer.tree(others[0], "")
                yield value, standardizer.scope(value)
                has_yielded = True
            except UnreadError as error:
                reasons.append(error)
    if reasons and not has_yielded:
        raise reasons[0]


def _digits_before_the_point(number: Real) -> int:
    """It is negative for 0.01, so that the terms begin with the first digit other than 0."""
    if not op.sign(number):
        return 0
    size = op.real(analysis.absolute(number))
    rough = abs(size) if isinstance(size, fmpq) else settle(size, _if_sharp, "the size of a value")
    places = int((arb(rough).log() / arb(10).log()).mid().floor().unique_fmpz() or 0) - 1
    while op.sign(op.subtract(size, op.power(10, places))) >= 0:
        places += 1
    return places


def _if_sharp(enclosure: arb) -> arb | None:
    return enclosure if enclosure.rel_accuracy_bits() > 10 else None
