"""A user's own formula as a rule. No terms choose among its readings, so it must have only one."""

import re
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter
from time import monotonic

from oeisgen._deadline import TimeUp, cut_off
from oeisgen._errors import UsageError
from oeisgen._formats.names import is_a_number
from oeisgen._formats.text import quoted
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import SERIES_LETTERS, Topic
from oeisgen._formulas.prose.reading import read_formula
from oeisgen._formulas.syntax.conditions import logic
from oeisgen._formulas.syntax.grammar import AmbiguityError
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.syntax.printing import text_of
from oeisgen._formulas.tree import Expression, conjuncts_of
from oeisgen._formulas.values.functions import HABITS
from oeisgen._library.background import Background
from oeisgen._library.doubts import doubt_of
from oeisgen._library.registry import names
from oeisgen._library.shelf import Shelf
from oeisgen._library.wishes import Wishes
from oeisgen._rules.reading.line import rules_in
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.reading.trial import first_terms
from oeisgen._rules.recipe import RuleRecipe
from oeisgen._rules.rule import Rule
from oeisgen._sequence.layout import ReadingOrder

_CELL = r"\b([TAat]) ?\((?! *[qt-z] *,)[^(),]*(?:\([^()]*\)[^(),]*)*,"
_OF_A_TABLE = r"(?i)\b(?:column|row) [a-z]\b|\briordan\b"
_OF_A_LAYOUT = r"(?i)triangle|\barray\b|by rows|diagonals"
_OF_A_SERIES = r"(?i)g\.f\b|generating function|expansion of"
# The guesses that only DATA could confirm, and what a user can write instead
_RISKY_GUESSES = {
    "^my is": "write a product with *",
    "an iterate": "write a power as f(n)^2, and an iterate as f(f(n))",
    "other order": "use a subscript, as in sigma_k(n) or log_b(n)",
    "without its label": 'begin it with "G.f.:" or with "a(n) ="',
    "not clear": "write that out",
}
_BOTH_SIGNS = r"\+/?-|-/?\+|\u00b1"
_SHOWN_TERMS, _TRIAL_SECONDS = 8, 2.0


def formula_recipe(
    text: str,
    wishes: Wishes,
    shelf: Shelf,
    background: Background | None,
    found_offset: tuple[int, str] | None,
) -> RuleRecipe:
    if doubt := doubt_of(text):
        raise UsageError(
            f"the formula defines no sequence, as {doubt}; `verify --formula` tests it"
        )
    if signs := re.search(_BOTH_SIGNS, text):
        raise UsageError(
            f"the formula is ambiguous: {signs[0]} may mean both signs; write each out"
        )
    name = wishes.name or ""
    topic, choices = _topic(text, name, wishes), Choices(is_strict=True)
    shape, order = _layout(text, wishes, background)
    entry = background.entry if background else None
    setting = Setting(
        topic,
        choices,
        shelf.listed,
        shelf.source,
        shelf.is_standard,
        offset=background.offset if background and wishes.offset is None else wishes.offset,
        found_offset=found_offset,
        start=wishes.start,
        shape=shape if topic.is_table else None,
        order=order,
        entry=shelf.sequences.of_entry(entry, entry.terms) if entry else None,
    )
    try:
        rule = _rule(text, setting)
        _refuse_if_a_scope_is_open(text, setting)
    except AmbiguityError as error:
        raise UsageError(f"{error}; {_both_readings(text, topic, error.topic)}") from None
    except UnreadError as error:
        _refuse_if_a_scope_is_open(text, setting)
        if str(error) == error.reason:
            raise UsageError(f"the formula defines no sequence: {error}") from None
        raise
    _refuse_if_its_letters_are_ambiguous(text, rule, setting)
    notices = list(map(_as_notice, choices.guesses))
    if rule.seeds:
        notices.append(seeds_in_words(rule))
    rule = replace(rule, notices=(*rule.notices, *notices))
    return RuleRecipe(name, rule, f"{''.join(text.split())} {setting.shape} {setting.order}")


def _layout(text: str, wishes: Wishes, background: Background | None) -> tuple[str, ReadingOrder]:
    """Its own words go before those of its entry's name, and those before its letter."""
    words = text if re.search(_OF_A_LAYOUT, text) or not background else background.title
    is_triangle = re.search(r"(?i)triang(?:le|ular array)|by rows|riordan", words)
    is_array = re.search(r"(?i)diagonals|\barray\b", words) or re.search(r"\bA ?\( *n *,", text)
    order: ReadingOrder = "rising" if re.search("ascending|rising|upward", words) else "falling"
    return wishes.shape or ("array" if is_array and not is_triangle else "triangle"), order


def _refuse_if_a_scope_is_open(text: str, setting: Setting) -> None:
    for topic in setting.choices.met:
        if topic.startswith("scope of"):
            readings = _both_readings(text, setting.topic, topic)
            raise UsageError(f"brackets must show the {topic}; {readings}")


def _as_notice(guess: str) -> str:
    for words, advice in _RISKY_GUESSES.items():
        if re.search(words, guess):
            raise UsageError(f"the formula is ambiguous: {guess}; {advice}")
    if guess.startswith("a remark"):
        raise UsageError(
            f"the formula is ambiguous: {guess.removesuffix(' is passed over')} may change its "
            "meaning; leave that out, or give it as --title"
        )
    if name := re.fullmatch("(.+) is explained in words", guess):
        return f"{name[1]} has its usual meaning; the words that explain it are not read."
    if start := re.fullmatch("it does not say where (.+) begins", guess):
        return f'{start[1]} is taken to start at 1; "{start[1]} >= 0" changes that.'
    return f"In the formula, {guess}."


def seeds_in_words(rule: Rule) -> str:
    first, last = rule.offset, rule.offset + len(rule.seeds) - 1
    return (
        f"a({first}) is taken from DATA."
        if first == last
        else f"a({first})..a({last}) are taken from DATA."
    )


def _rule(text: str, setting: Setting) -> Rule:
    return min(rules_in(text, setting), key=attrgetter("effort"))


def _topic(text: str, name: str, wishes: Wishes) -> Topic:
    cells = re.findall(_CELL, text)[:1]
    letters = set(re.findall(rf"(?<![A-Za-z])[{SERIES_LETTERS}](?![A-Za-z(])", text))
    has_two_letters = re.search(_OF_A_SERIES, text) and {"x", "y"} <= letters
    is_table = bool(cells or has_two_letters or re.search(_OF_A_TABLE, text))
    is_of_another = re.search(r"(?i)\b(?:of|in) A[0-9]{6}", text) and not cells
    is_table = (is_table and not is_of_another) or wishes.shape in ("triangle", "array", "row")
    is_constant = re.match(r"(?i)\W*(?:equals|decimal)", text) is not None
    drafts = [each for each in names() if not is_a_number(each) and each != name]
    return Topic(["a", name, *cells], is_table, is_constant, drafts)


def _both_readings(text: str, topic: Topic, ambiguity: str) -> str:
    readings = []
    for pick in (0, 1):
        formula = read_formula(text, topic, Choices({ambiguity: pick}))
        readings.append([each.statement for each in (*formula.claims, *formula.definitions)])
        if formula.unread:  # as a set is, whose condition is then read by itself
            readings[-1] = _conditions_in(text, Choices({ambiguity: pick}))
    for first, second in zip(*readings, strict=False):
        if first != second:
            return f"it may mean {quoted(text_of(first))} or {quoted(text_of(second))}"
    return "it can be read in two ways"


def _conditions_in(text: str, choices: Choices) -> list[Expression]:
    rest = re.split(
        r"such that|for which|of the form|expansion of|fraction (?:of|for)", text, maxsplit=1
    )[-1]
    with suppress(UnreadError):
        return conjuncts_of(logic(Parser(rest, choices), is_enclosed=True))
    return []


def _refuse_if_its_letters_are_ambiguous(text: str, rule: Rule, setting: Setting) -> None:
    """p(n) may be a prime or a partition number, and an expansion may be exponential."""
    meanings = {letter: each for (letter, _), each in HABITS.items() if each[1:]}
    meanings["expansion"] = "its ordinary generating function", "its exponential one"
    for topic in filter(meanings.__contains__, list(setting.choices.met)):
        terms, other_terms = "no integers", None
        with suppress(UnreadError, TimeUp), cut_off(monotonic() + _TRIAL_SECONDS, may_ring=False):
            other = _rule(text, replace(setting, choices=Choices({topic: 1}, is_strict=True)))
            other_terms = _opening(other)
            terms = _opening(rule)
        if other_terms not in (None, terms):
            first, second = meanings[topic]
            advice = "G.f.: or E.g.f.:" if topic == "expansion" else "the name that is meant"
            raise UsageError(
                f"the formula is ambiguous: {topic} may mean {first} ({terms:.80}) "
                f"or {second} ({other_terms:.80}); write {advice}"
            )


def _opening(rule: Rule) -> str:
    return ", ".join(map(str, first_terms(rule, _SHOWN_TERMS)))
