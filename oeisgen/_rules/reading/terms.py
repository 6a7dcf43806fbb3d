"""Rules for a(n) and T(n, k): closed forms, sums, recurrences and multiplicative rules."""

from collections.abc import Iterator
from dataclasses import replace

from oeisgen._formulas.claims import speaks_of_subject, supplies_value
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import Claim, Formula
from oeisgen._formulas.tree import ZERO, Expression, N, nodes_in, symbols_in
from oeisgen._rules.algebra import whole
from oeisgen._rules.kinds import Term
from oeisgen._rules.reading.beginnings import begun, from_its_first_value, least_n
from oeisgen._rules.reading.cases import in_parameters, merged
from oeisgen._rules.reading.cells import cell_rule
from oeisgen._rules.reading.equations import (
    cases_in,
    has_an_end,
    indices_of,
    is_general,
    selections,
    value_of,
)
from oeisgen._rules.reading.multiplicative import with_prime_powers
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.reading.standard import Standardizer
from oeisgen._rules.rule import Rule


def term_rules(formula: Formula, setting: Setting) -> Iterator[Rule]:
    cases, at_prime_powers = with_prime_powers(list(cases_in(formula)))
    formula = replace(formula, definitions=[*formula.definitions, *at_prime_powers])
    reasons: list[UnreadError] = []
    for count in (2, 1):
        usable = [each for each in cases if len(indices_of(each)) == count]
        if not setting.choices.is_strict:  # an entry's line may say more than defines the terms
            usable = [each for each in usable if _is_usable(each, formula, setting, reasons)]
        for selection in selections(usable):
            try:
                if all(map(has_an_end, selection)):
                    raise UnreadError("it is stated only for a range of n")
                yield (cell_rule if count == 2 else _term_rule)(selection, formula, setting)
            except UnreadError as error:
                reasons.append(error)
    if reasons:  # which counts only if the line has no rule at all
        raise reasons[0]


def _is_usable(case: Claim, formula: Formula, setting: Setting, reasons: list[UnreadError]) -> bool:
    parameters = "nk"[: len(indices_of(case))]
    try:
        Standardizer(formula, setting).tree(merged([case], parameters), parameters)
    except UnreadError as error:
        reasons.append(error)
        return False
    return True


def _term_rule(cases: list[Claim], formula: Formula, setting: Setting) -> Term:
    standardizer = Standardizer(formula, setting)
    body = standardizer.tree(merged(cases, "n"), "n")
    given = _given_terms(cases)
    offset, notices = setting.offset_or(_implied_offset(cases, given), _usual_offset(body))
    given |= dict(enumerate(formula.first_terms, offset))
    first: list[int] = []
    while offset + len(first) in given:
        first.append(given[offset + len(first)])
    outside = standardizer.tree(merged(list(filter(supplies_value, cases)), "n"), "n")
    rule = Term(
        offset=offset,
        scope=standardizer.scope(body, outside),
        notices=notices,
        body=body,
        first=tuple(first),
        outside=outside,
        is_integer=not setting.choices.is_strict,
    )
    return begun(from_its_first_value(rule, setting) if notices else rule, setting)


def _given_terms(cases: list[Claim]) -> dict[int, int]:
    pairs = [(whole(indices_of(each)[0]), whole(value_of(each))) for each in reversed(cases)]
    return {n: term for n, term in pairs if n is not None and term is not None}


def _implied_offset(cases: list[Claim], given: dict[int, int]) -> int | None:
    """A term below a(0) is taken only to start a recurrence."""
    starts = [n for n in given if n >= 0] or [0] * bool(given)
    for case in cases:
        if symbols_in(indices_of(case)[0]) and (is_general(case) or has_an_end(case)):
            least = least_n(in_parameters(case, "n")[0])
            if least is None and has_an_end(case):  # as in "a(n) = n for n < 2"
                least = None if starts else 0
            starts += [] if least is None else [least]
    first = min(starts, default=None)
    is_for_all = any(
        is_general(case) and case.condition is None and not speaks_of_subject(value_of(case))
        for case in cases
    )
    return None if is_for_all and (first or 0) > 1 else first  # then that term is an exception


def _usual_offset(body: Expression) -> int:
    """A sum from 0 and the coefficient of x^n usually begin with n = 0."""
    for each in nodes_in(body):
        is_from_0 = each.name == "<=" and each.operands[0] == ZERO and each.operands[1] != N
        if is_from_0 or each.name == "[^]":
            return 0
    return 1
