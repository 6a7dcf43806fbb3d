"""The verdict on a line: the readings that it allows are tried in turn, on more and more terms."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, product
from time import monotonic
from typing import NamedTuple

from oeisgen._deadline import TimeUp, cut_off
from oeisgen._errors import LimitError
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import Formula, Topic
from oeisgen._formulas.numbering import AS_AN_ARRAY, forbidden_numbering, with_first_cell
from oeisgen._formulas.prose.reading import read_formula
from oeisgen._formulas.resolution import resolved
from oeisgen._formulas.sweep import ENOUGH
from oeisgen._formulas.terms import Resolver, Table, Terms
from oeisgen._formulas.testing import Outcome, tested
from oeisgen._formulas.tree import LOOPS, nodes_in
from oeisgen._numbers.reals import UndecidedError, UndefinedError, giving_up_at

MOST_BITS = 2**14  # of precision

_MOST_READINGS = 40
_FIRST_STAGES = (7, 15)  # terms, for a formula that may be slow
_GROWTH = 3
_SHIFTS = (1, -1, 2, -2, 3, -3)
_SHIFTED_TERMS = 60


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
    _readings: list[tuple[Formula, Choices]] = field(default_factory=list)
    _held: dict[str, int] = field(default_factory=dict)  # the picks of the reading that has held

    def read(self, choices: Choices) -> Formula:
        formula, own = self._reading(choices.picks)
        choices.met |= own.met
        choices.guesses += own.guesses
        return formula

    def _reading(self, picks: dict[str, int]) -> tuple[Formula, Choices]:
        """An earlier one will do if it has settled alike all that it met."""
        for formula, own in self._readings:
            if all(own.picks.get(topic, 0) == picks.get(topic, 0) for topic in own.met):
                return formula, own
        own = Choices(picks, self.is_strict)
        self._readings.append((read_formula(self.text, self.topic, own), own))
        return self._readings[-1]

    @property
    def is_empty(self) -> bool:
        """As "Other identities." is."""
        with suppress(UnreadError):
            formula = self.read(Choices())
            statements = formula.claims or formula.definitions or formula.first_terms
            return not (statements or formula.unread or formula.aliases)
        return False

    def verdict(self, subject: Terms, seconds: float, layouts: dict[str, int]) -> Outcome:
        """On these terms. `further` then goes on with the reading that has held.

        `layouts` are those of tables under which an earlier line has held. It learns this one's.
        """
        deadline = monotonic() + seconds
        attempts: list[_Attempt] = []
        hint = None
        pending: list[dict[str, int]] = [dict(layouts), {}] if layouts else [{}]
        for picks in islice(pending, _MOST_READINGS):
            attempt = self._in_stages(picks, subject, deadline)
            holds = attempt.outcome.verdict == "holds"
            if numbering := forbidden_numbering(subject, self.text, picks):
                hint = hint or (numbering if holds else None)
            elif holds:
                self._held = picks
                layouts |= {topic: picks[topic] for topic in picks if topic.startswith("layout")}
                return attempt.outcome
            else:
                attempts.append(attempt)
            if attempts and monotonic() > deadline:
                break
            pending += [each for each in neighbours(attempt.choices) if each not in pending]
        if hint == AS_AN_ARRAY:  # its author may well mean that
            return Outcome("unread", 0, f"it holds {hint}")
        best = max(attempts, key=lambda each: _merit(each.outcome, each is attempts[0]))
        outcome = self._unless_in_doubt(best, attempts)
        if outcome.verdict == "fails":
            _improve_reason(outcome, deadline)
            hint = hint or self._hint(attempts[0], best, subject, deadline)
            outcome.reason += f"; it holds {hint}" if hint else ""
        return outcome

    def _unless_in_doubt(self, best: _Attempt, attempts: list[_Attempt]) -> Outcome:
        """A line fails only if the fault cannot be in how it was read."""
        outcome = best.outcome
        if outcome.verdict == "unread":
            return outcome
        others = [each.outcome for each in attempts if each.outcome.verdict == "unread"]
        if any(other.tested > outcome.tested for other in others):
            return Outcome("unread", outcome.tested, "too few terms tell its readings apart")
        if doubt := self.doubt or next(iter(best.choices.guesses), None):
            return Outcome("unread", outcome.tested, f"it disagrees, but {doubt}")
        return outcome

    def further(self, outcome: Outcome, subject: Terms, done: int, seconds: float) -> Outcome:
        """On more than the `done` terms that gave this outcome, as far as the time allows."""
        deadline = monotonic() + seconds
        while done < len(subject.values) and (left := deadline - monotonic()) > 0:
            done *= _GROWTH
            terms = _first(subject, done)
            if outcome.lacks_terms:
                more = self.verdict(terms, left, {})
                if more.verdict != "unread" or more.lacks_terms:
                    outcome = more
                continue
            if outcome.verdict != "holds":
                break
            try:
                more, choices, _ = self._attempt(self._held, terms, deadline)
            except TimeUp:
                break
            if more.verdict == "unread" or (more.verdict == "fails" and self._is_doubtful(choices)):
                break
            outcome = more
            _improve_reason(outcome, deadline)
        return outcome

    def _is_doubtful(self, choices: Choices) -> bool:
        """DATA has borne out any other guess, but not these."""
        is_inexact = any("decimals" in each or "extrapolated" in each for each in choices.guesses)
        return is_inexact or self.doubt is not None

    def _in_stages(self, picks: dict[str, int], subject: Terms, deadline: float) -> _Attempt:
        """If time or size forbids all the terms, fewer may still do."""
        latest = _Attempt(Outcome("unread", 0, "its time ran out"), Choices(picks), None)
        for count in _stages(self.read(latest.choices), subject):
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

    def _hint(self, first: _Attempt, best: _Attempt, subject: Terms, deadline: float) -> str | None:
        """How a formula that fails would hold."""
        if best.outcome.holds_from is not None:
            return f"from n = {best.outcome.holds_from} on"
        if not best.outcome.may_be_shifted:
            return None
        readings = [first] if best is first else [first, best]
        needed = min(2 * ENOUGH, len(subject.values))
        with suppress(TimeUp):
            for shift, reading in product(_SHIFTS, readings):
                moved = replace(_first(subject, _SHIFTED_TERMS), offset=subject.offset - shift)
                outcome, choices, _ = self._attempt(reading.choices.picks, moved, deadline)
                if outcome.verdict == "holds" and outcome.tested >= needed:
                    return self._shift_in_words(shift, moved, choices)
        return None

    def _shift_in_words(self, shift: int, moved: Terms, choices: Choices) -> str:
        if f"layout of {moved.name}" in choices.met:
            return with_first_cell(Table(moved, choices))
        if self.topic.is_constant:
            return f"with the decimal point shifted, as for the offset {moved.offset}"
        return f"with the index shifted, as a formula for a(n{shift:+})"


def _improve_reason(outcome: Outcome, deadline: float) -> None:
    if outcome.find_better_reason:
        with suppress(TimeUp), cut_off(deadline), giving_up_at(MOST_BITS):
            outcome.reason = outcome.find_better_reason() or outcome.reason


def _stages(formula: Formula, subject: Terms) -> list[int]:
    """Numbers of terms, the last of which is all."""
    size = len(subject.values)
    trees = [each.statement for each in (*formula.claims, *formula.definitions)]
    if not any(each.name in (*LOOPS, "[^]") for tree in trees for each in nodes_in(tree)):
        return [size]
    early = [2 * stage if subject.is_table else stage for stage in _FIRST_STAGES]
    return [*(stage for stage in early if 2 * stage < size), size]


def _first(subject: Terms, count: int) -> Terms:
    if count >= len(subject.values):
        return subject
    return replace(subject, values=subject.values[:count])


def neighbours(choices: Choices) -> Iterator[dict[str, int]]:
    """The picks that settle one more ambiguity otherwise."""
    for topic, count in choices.met.items():
        if topic not in choices.picks:
            yield from (choices.picks | {topic: pick} for pick in range(1, count))


def _merit(outcome: Outcome, is_first: bool) -> tuple[bool, int]:
    """The first reading stands, unless another gets clearly further."""
    if is_first:
        return True, outcome.tested + ENOUGH
    return outcome.tested >= ENOUGH, outcome.tested
