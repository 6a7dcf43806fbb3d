"""Sequences that are sets, as in "Numbers k such that" and "Primes of the form"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import Formula
from oeisgen._formulas.patterns import any_of, in_any_case
from oeisgen._formulas.prose.fillers import ASSERTS_IN_WORDS
from oeisgen._formulas.prose.trimming import trimmed
from oeisgen._formulas.syntax.conditions import requirements
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.tree import Expression, N, Node, joined, node, number
from oeisgen._formulas.values.work import impatiently
from oeisgen._rules.algebra import with_values
from oeisgen._rules.faults import FAULTS
from oeisgen._rules.kinds import Condition
from oeisgen._rules.reading.beginnings import first_with_a_value
from oeisgen._rules.reading.claims import claims_in
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.reading.standard import Standardizer
from oeisgen._rules.reference import verdict_of
from oeisgen._rules.rule import Rule

_QUALITIES = "odd|even|prime|composite|squarefree|palindromic|triangular|square"
_KINDS = "prime|semiprime|square|cube|palindrome|composite"
_SUBJECT = in_any_case(rf"""
    (?:the\s+)?
    (?P<qualities> (?: (?:positive|nonnegative|natural|(?:non-?)?(?:{_QUALITIES})) ,? \s+ )* )
    (?: numbers | integers | values\s+of | (?P<kind>(?:non)?(?:{_KINDS}))s ) \b
    (?: \s+ (?P<variable>[a-z]) \b (?!\()
        (?: \s* (?P<sign>>=?) \s* (?P<bound>[0-9]{{1,30}}) )? )? ,?
""")
_LINKS = "such that, for which, with the property that, with property that, where, with, satisfying"
_SUCH_THAT = rf"{any_of(_LINKS)} \b :?"
_OF_THE_FORM = in_any_case(r"(?:(?:that|which)\s+are\s+)? of \s+ (?:the\s+)? form \b :?")
_BEFORE_CONDITIONS = in_any_case(
    rf",? \s* (?: {_SUCH_THAT} | for (?:\s+some)? \b | (?=[a-z]\s*>) )"
)
_POSITIONS = in_any_case(r"""
    (?:positions|indices) \s+ of \s+ (?:the\s+)?
    (?: (?P<value>-?[0-9]{1,30}) (?:'?s)? | (?P<word>zeros|ones) | (?P<primes>primes) )
    \s+ in \s+ (?P<sequence>A[0-9]{6}) \b
""")
_MOST_UNDEFINED = 8  # first candidates at which a test has no value


def set_rules(text: str, setting: Setting) -> Iterator[Rule]:
    bare = trimmed(text, may_be_numbered=False)
    p = Parser(bare.text, setting.choices, setting.topic.names)
    if positions := p.phrase(_POSITIONS):
        rule = _positions(p, positions, setting)
    elif (subject := p.phrase(_SUBJECT)) and p.next != ":":  # or it only labels a formula
        rule = _set(p, subject, setting)
    else:
        return
    if bare.has_assertion:
        raise UnreadError(ASSERTS_IN_WORDS)
    if bare.has_aside:
        setting.choices.guess("a remark in brackets is passed over")
    yield rule


def _positions(p: Parser, words: re.Match[str], setting: Setting) -> Rule:
    term = node(words["sequence"], N)
    value = int(words["value"] or (words["word"] or "").lower() == "ones")
    test = node("is_prime", term) if words["primes"] else node("=", term, number(value))
    standardizer, start = _rest(p, setting), setting.listed(words["sequence"]).offset
    return _filter([standardizer.tree(test, "n")], start, standardizer, setting)


def _set(p: Parser, subject: re.Match[str], setting: Setting) -> Rule:
    variable, tests = Node(subject["variable"] or "n"), _qualities(subject)
    if p.phrase(_OF_THE_FORM):
        return _form(p, subject, tests, setting)
    if p.phrase(in_any_case(_SUCH_THAT)):
        stated = requirements(p)
    elif p.next in ("", "."):
        stated = []
    else:
        p.take("that", "which")
        stated = requirements(p, variable)
    standardizer = _rest(p, setting)
    for test in stated:
        tests.append(with_values(standardizer.tree(test, [variable.name]), {variable.name: N}))
    stated_start = _stated_start(subject)
    if setting.start is not None and stated_start is not None and setting.start < stated_start:
        tests.insert(0, node(">=", N, number(stated_start)))  # an earlier start overrules no word
    start = 1 if stated_start is None else stated_start
    if setting.entry and setting.entry.values and not subject["bound"]:
        return _filter(tests, min(1, setting.entry.values[0]), standardizer, setting)
    rule = _filter(tests, start, standardizer, setting)
    is_assumed = stated_start is None and setting.start is None and rule.start == 1
    return _with_a_notice_of_0(rule) if is_assumed and "natural" not in subject[0].lower() else rule


def _stated_start(subject: re.Match[str]) -> int | None:
    if subject["bound"]:
        return int(subject["bound"]) + (subject["sign"] == ">")
    qualities = subject["qualities"].lower()
    return 0 if "nonnegative" in qualities else 1 if "positive" in qualities else None


def _form(p: Parser, subject: re.Match[str], tests: list[Expression], setting: Setting) -> Rule:
    from oeisgen._rules.reading.forms import form_rule

    if p.ahead(1) == "=":  # the value is named, as in "p = k^2 + 1"
        p.position += 2
    value = p.expression()
    conditions = requirements(p) if p.phrase(_BEFORE_CONDITIONS) else []
    has_any_sign = re.search(r"integer|\bin +Z\b", p.text[subject.end() :]) is not None
    return form_rule(value, conditions, tests, has_any_sign, _rest(p, setting), setting)


def _with_a_notice_of_0(rule: Condition) -> Condition:
    with suppress(*FAULTS), impatiently():
        if verdict_of(rule)(0):
            return replace(rule, notices=("The candidates start at 1; --start 0 makes 0 a term.",))
    return rule


def _qualities(subject: re.Match[str]) -> list[Expression]:
    tests: list[Expression] = []
    words = f"{subject['qualities']} {subject['kind'] or ''}".lower().replace("ic", "e")
    for negation, word in re.findall(rf"\b(non-?)?({_QUALITIES}|{_KINDS})\b", words):
        test = node(f"is_{word}", N)
        tests.append(node("not", test) if negation else test)
    return tests


def _rest(p: Parser, setting: Setting) -> Standardizer:
    """It may define helpers. In an entry, DATA shows whether a later sentence is only a remark."""
    if p.next not in ("", ".", ",", ";", "where"):
        raise p.unexpected("the end")
    place = p.tokens[p.position].start
    if not p.ahead(1) or (p.next == "." and not setting.choices.is_strict):
        return Standardizer(Formula(), setting)
    formula = claims_in("a(n) = 0".ljust(place) + p.text[place:], setting)
    if formula.claims[1:] or any(claim.condition is not None for claim in formula.claims):
        raise p.unexpected("the end, or a helper's definition after where")
    return Standardizer(formula, setting)


def _filter(
    tests: list[Expression], start: int, standardizer: Standardizer, setting: Setting
) -> Condition:
    body = joined("and", tests or [Fraction(1)])
    offset, scope = setting.offset_or(1, 1)[0], standardizer.scope(body)
    rule = Condition(offset=offset, scope=scope, body=body, start=start)
    k = first_with_a_value(verdict_of(rule), range(start, start + _MOST_UNDEFINED))
    notice = f"The candidates start at {k}, as the test has no value before that."
    return replace(rule, start=k, notices=(notice,) * (k > start and setting.start is None))
