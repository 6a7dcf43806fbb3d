"""The verdict on a line: the readings that it allows are tried in turn, on more and more terms."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import NamedTuple

from oeisgen._deadline import TimeUp, cut_off
from oeisgen._errors import LimitError
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import Formula
from oeisgen._formulas.prose.reading import Topic, read_formula
from oeisgen._formulas.resolution import resolved
from oeisgen._formulas.terms import Resolver, Terms
from oeisgen._formulas.testing import ENOUGH, Outcome, tested
from oeisgen._formulas.tree import LOOPS, nodes_in
from oeisgen._numbers.reals import UndecidedError, UndefinedError, giving_up_at

_MOST_READINGS = 40
MOST_BITS = 2**14  # of precision
_FIRST_STAGES = (7, 15)  # terms, for a formula that may be slow
_GROWTH = 3
_SHIFTS = (1, -1, 2, -2, 3, -3)
_SYNTACTIC = ("mod", "division", "brackets", "expansion")


class _Attempt(NamedTuple):
    outcome: Outcome
    choices: Choices
    formula: Formula | None


@dataclass
class Line:
    """`borrowed` are the other lines of its entry, whose helpers it may use."""

    text: str
    topic: Topic
    resolve: Resolver
    borrowed: list[Formula] = field(default_factory=list)
    is_strict: bool = False
    doubt: str | None = None  # about its context, as of a heading that is not understood
    _read: dict[tuple[int, ...], tuple[Formula, Choices]] = field(default_factory=dict)

    def read(self, choices: Choices) -> Formula:
        key = tuple(choices.picks.get(topic, 0) for topic in _SYNTACTIC)
        if key not in self._read:
            own = Choices(choices.picks, self.is_strict)
            self._read[key] = read_formula(self.text, self.topic, own), own
        formula, own = self._read[key]
        choices.met |= own.met
        choices.guesses += own.guesses
        return formula

    @property
    def is_empty(self) -> bool:
        """As "Other identities." is."""
        with suppress(UnreadError):
            formula = self.read(Choices())
            return not (formula.claims or formula.definitions or formula.unread or formula.aliases)
        return False

    def verdict(self, subject: Terms, seconds: float, layouts: dict[str, int]) -> Outcome:
        """On these terms. `further` then goes on with the reading that has held.

        `layouts` are those of tables under which an earlier line has held. It learns this one's.
        """
        deadline = monotonic() + seconds
        attempts: list[_Attempt] = []
        pending: list[dict[str, int]] = [dict(layouts), {}][: 1 + bool(layouts)]
        for picks in pending:
            attempts.append(attempt := self._in_stages(picks, subject, deadline))
            if attempt.outcome.verdict == "holds":
                self._held, picks = attempt, attempt.choices.picks
                layouts |= {topic: picks[topic] for topic in picks if topic.startswith("layout")}
                return attempt.outcome
            if len(attempts) >= _MOST_READINGS or monotonic() > deadline:
                break
            pending += (each for each in _neighbours(attempt.choices) if each not in pending)
        best = max(attempts, key=lambda each: _merit(each.outcome, each is attempts[0]))
        if best.outcome.verdict == "unread":
            return best.outcome
        if any(
            each.outcome.verdict == "unread" and each.outcome.tested > best.outcome.tested
            for each in attempts
        ):
            return Outcome("unread", best.outcome.tested, "too few terms tell its readings apart")
        if doubt := self.doubt or next(iter(best.choices.guesses), None):
            return Outcome("unread", best.outcome.tested, f"it disagrees, but {doubt}")
        return replace(
            best.outcome,
            reason=best.outcome.reason + self._hint(attempts[0], best, subject, deadline),
        )

    def further(self, outcome: Outcome, subject: Terms, done: int, seconds: float) -> Outcome:
        """On more than the `done` terms that gave this outcome, as far as the time allows."""
        deadline = monotonic() + seconds
        while done < len(subject.values) and (left := deadline - monotonic()) > 0:
            terms = _first(subject, done := _GROWTH * done)
            if outcome.lacks_terms:
                more = self.verdict(terms, left, {})
                outcome = more if more.verdict != "unread" or more.lacks_terms else outcome
                continue
            if outcome.verdict != "holds":
                break
            try:
                more, choices, _ = self._attempt(self._held.choices.picks, terms, deadline)
            except TimeUp:
                break
            if more.verdict == "unread" or (more.verdict == "fails" and self._doubt_of(choices)):
                break
            outcome = more
        return outcome

    def _doubt_of(self, choices: Choices) -> bool:
        """DATA has borne out any other guess, but not these."""
        is_inexact = any("decimals" in each or "extrapolated" in each for each in choices.guesses)
        return is_inexact or self.doubt is not None

    def _in_stages(self, picks: dict[str, int], subject: Terms, deadline: float) -> _Attempt:
        """If time or size forbids all the terms, fewer may still do."""
        choices, size = Choices(picks), len(subject.values)
        formula = self.read(choices)
        trees = [each.statement for each in (*formula.claims, *formula.definitions)]
        may_be_slow = any(each.name in (*LOOPS, "[^]") for tree in trees for each in nodes_in(tree))
        stages = [stage * (1 + subject.is_table) for stage in _FIRST_STAGES if may_be_slow]
        latest = _Attempt(Outcome("unread", 0, "its time ran out"), choices, None)
        for count in (*(each for each in stages if 2 * each < size), size):
            try:
                attempt = self._attempt(picks, _first(subject, count), deadline)
            except TimeUp:
                break
            if attempt.formula is None and latest.outcome.verdict == "holds":
                break
            latest = attempt
            if attempt.outcome.verdict == "fails" or attempt.formula is None:
                break
        return latest

    def _attempt(self, picks: dict[str, int], subject: Terms, deadline: float) -> _Attempt:
        """Without a formula if it could not be evaluated at all."""
        choices = Choices(picks)
        try:
            with cut_off(deadline), giving_up_at(MOST_BITS):
                formula = resolved(
                    self.read(choices), self.borrowed, self.topic, self.resolve, choices
                )
                return _Attempt(tested(formula, subject, self.resolve, choices), choices, formula)
        except UnreadError as error:
            reason = (self.read(choices).unread or error).reason
        except (LimitError, UndefinedError, UndecidedError) as error:
            reason = str(error)
        except RecursionError:
            reason = "it recurses too deeply"
        return _Attempt(Outcome("unread", 0, reason), choices, None)

    def _hint(self, first: _Attempt, best: _Attempt, subject: Terms, deadline: float) -> str:
        if best.outcome.holds_from is not None:
            return f"; it holds from n = {best.outcome.holds_from} on"
        with suppress(TimeUp):
            for shift in _SHIFTS if best.outcome.may_be_shifted else ():
                for picks in {tuple(a.choices.picks.items()): None for a in (first, best)}:
                    moved = replace(
                        _first(subject, 4 * _FIRST_STAGES[1]), offset=subject.offset - shift
                    )
                    outcome = self._attempt(dict(picks), moved, deadline).outcome
                    if outcome.verdict == "holds" and outcome.tested >= min(
                        2 * ENOUGH, len(subject.values)
                    ):
                        return f"; it holds with the index shifted, as a formula for a(n{shift:+})"
        return ""


def _first(subject: Terms, count: int) -> Terms:
    return (
        subject if count >= len(subject.values) else replace(subject, values=subject.values[:count])
    )


def _neighbours(choices: Choices) -> Iterator[dict[str, int]]:
    for topic, count in choices.met.items():
        if topic not in choices.picks:
            yield from (choices.picks | {topic: pick} for pick in range(1, count))


def _merit(outcome: Outcome, is_first: bool) -> tuple[bool, int]:
    """The first reading stands, unless another gets clearly further."""
    return is_first or outcome.tested >= ENOUGH, outcome.tested + ENOUGH * is_first
