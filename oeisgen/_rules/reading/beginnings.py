"""Where a rule for a(n) takes over from its first terms, which may have to come from DATA."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor

from oeisgen._errors import LimitError
from oeisgen._formulas.domains import ascending
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.tree import Expression, N, Node, conjuncts_of, joined, name_of, operands_of
from oeisgen._formulas.values.work import impatiently
from oeisgen._numbers.integers import brief
from oeisgen._numbers.reals import UndecidedError, UndefinedError
from oeisgen._rules.algebra import difference, linear
from oeisgen._rules.faults import FAULTS
from oeisgen._rules.kinds import Term
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.reference import History, PlainTerms
from oeisgen._rules.scalar import NoIntegerError

_STEADY = 4  # terms in a row that have a value, after which no more are taken from DATA
_MOST_UNDEFINED = 16
_TESTS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne}


def begun(rule: Term, setting: Setting) -> Term:
    """With the first terms that it lacks, and without the cases that those make needless."""
    entry, is_own = setting.entry, setting.choices.is_strict
    if entry and entry.offset == rule.offset and (rule.is_recursive or not is_own):
        seeds = tuple(entry.values[: _count_of_seeds(rule, entry.values)])
        if len(seeds) > len(rule.first):
            rule = replace(rule, first=seeds, seeds=seeds)
    return replace(rule, body=_from_n_on(rule.body, rule.offset + len(rule.first)))


def from_its_first_value(rule: Term, setting: Setting) -> Term:
    """If its offset was only assumed, and lies before that."""
    if rule.is_recursive or rule.first or setting.found_offset:
        return rule
    n = first_with_a_value(PlainTerms(rule).term, range(rule.offset, rule.offset + _MOST_UNDEFINED))
    notice = f"n starts at {n}, as the formula has no value before that."
    return replace(rule, offset=n, notices=(notice,)) if n > rule.offset else rule


def first_with_a_value(value_at: Callable[[int], object], places: range) -> int:
    """The first place if none has one. That fault, like any other, is left for the run to tell."""
    for place in places:
        try:
            with impatiently():
                value_at(place)
        except FAULTS as error:
            if isinstance(error, UndefinedError) and not isinstance(error, NoIntegerError):
                continue
        return place
    return places.start


def _count_of_seeds(rule: Term, data: list[int]) -> int:
    """Up to the last early term for which the rule has no value."""
    plain, count = PlainTerms(rule, History(rule.offset, data)), 0
    wrong: list[tuple[int, int]] = []
    for place, term in enumerate(data):
        if place >= max(count, len(rule.first)) + _STEADY:
            break
        try:
            with impatiently():
                value = plain.term(rule.offset + place)
            wrong += [(place, value)] if value != term else []
        except (NoIntegerError, UndecidedError, LimitError, RecursionError):
            break
        except UndefinedError:
            count = place + 1
    if wrong and wrong[0][0] < count:
        place, value = wrong[0]
        n = rule.offset + place
        raise UnreadError(f"it gives a({n}) = {brief(value)}, but DATA has {brief(data[place])}")
    return count


def least_n(tests: Iterable[Expression], variable: Node = N) -> int | None:
    """The greatest lower bound that these conditions state in numbers."""
    bounds = []
    for test in map(ascending, tests):
        if name_of(test) in ("<", "<=", "=") and (line := _as_line(test, variable)):
            slope, rest = line
            if slope < 0 or (slope and name_of(test) == "="):
                root = -rest / slope
                bounds.append(floor(root) + 1 if name_of(test) == "<" else ceil(root))
    return max(bounds, default=None)


def _as_line(test: Expression, variable: Node) -> tuple[Fraction, Fraction] | None:
    left, right, *others = operands_of(test)
    return None if others else linear(difference(left, right), variable)


def _from_n_on(tree: Expression, least: int) -> Expression:
    if name_of(tree) != "if":
        return tree
    condition, value, otherwise = operands_of(tree)
    truths = {test: _truth_from(test, least) for test in conjuncts_of(condition)}
    if False in truths.values():
        return _from_n_on(otherwise, least)
    if not (open_tests := [test for test, truth in truths.items() if truth is None]):
        return _from_n_on(value, least)
    return Node("if", (joined("and", open_tests), value, _from_n_on(otherwise, least)))


def _truth_from(test: Expression, least: int) -> bool | None:
    """If it is the same for all n from there on."""
    test = ascending(test)
    if name_of(test) not in _TESTS or (line := _as_line(test, N)) is None:
        return None
    slope, at_first = line[0], line[0] * least + line[1]
    truth = _TESTS[name_of(test)](at_first, 0)
    stays = slope * at_first > 0 or (not at_first and truth == _TESTS[name_of(test)](slope, 0))
    return truth if stays or not slope else None
