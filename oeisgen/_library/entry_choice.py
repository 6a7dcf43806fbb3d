"""Which line of an entry defines its terms: the quickest of those that give all of DATA."""

import heapq
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import count
from time import monotonic
from typing import NamedTuple

from oeisgen._deadline import TimeUp, check_clock, cut_off
from oeisgen._errors import OeisgenError, UsageError
from oeisgen._findings import one_line
from oeisgen._formats.entry import Entry
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.numbering import forbidden_numbering
from oeisgen._formulas.prose.trimming import trimmed
from oeisgen._formulas.verdicts import Line, neighbours
from oeisgen._library.doubts import doubts_in
from oeisgen._library.entry_lines import COLUMN_FIRST, has_column_first, lines_of, passages_of
from oeisgen._library.related import Sequences
from oeisgen._numbers.integers import brief, counted
from oeisgen._numbers.reals import giving_up_at
from oeisgen._rules.faults import FAULTS
from oeisgen._rules.forms import Form
from oeisgen._rules.kinds import Condition
from oeisgen._rules.reading.line import rules_in
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.reading.trial import as_reason, terms_of
from oeisgen._rules.rule import Rule
from oeisgen._sequence.derived import Source

_ENOUGH = 4  # terms that a line must give, besides those that it takes from DATA
_MOST_READINGS = 40  # of a line
_TRIAL_SECONDS, _ENTRY_SECONDS = 3.0, 15.0  # for one reading, and for all
_SECOND_LINE_SECONDS = 0.3  # to find one, and as long to compare it
_MOST_COMPARED, _LONGEST_COMPARED = 10**4, 1000  # terms, and digits
_MOST_BITS = 2**14  # of precision
_WITH_SEEDS = 0.1  # of two like rules, that is taken which needs nothing of DATA
_WITH_SOURCES = 6  # as an effort; reading such a line means choosing among those of other entries


class Choice(NamedTuple):
    """`agreed` terms of DATA have been computed. That is all, unless the time ran out."""

    rule: Rule
    place: int  # among the lines, of which the name is the first
    label: str
    text: str
    picks: dict[str, int]
    agreed: int


class _Task(NamedTuple):
    """A reading of a line that is still to be read, or else its `rule`, to be tested."""

    effort: float
    place: int
    number: int  # so that no two are equal
    picks: dict[str, int]
    rule: Rule | None = None


class Chooser:
    """`source` gives another sequence, or raises UnreadError."""

    def __init__(
        self,
        entry: Entry,
        sequences: Sequences,
        source: Callable[[str], Source],
        is_standard: Callable[[str], bool],
    ) -> None:
        self._entry, self._source, self._is_standard = entry, source, is_standard
        self._subject = sequences.of_entry(entry, entry.terms)
        self._passages = passages_of(entry)
        self._lines = lines_of(self._passages, self._subject, sequences)
        self._reasons: dict[int, tuple[int, str]] = {}  # with how many terms were right
        self._queue: list[_Task] = []
        self._tried: dict[int, list[dict[str, int]]] = {}
        self._numbers, self._slow = count(), list[Choice]()
        for place, doubt in enumerate(doubts_in(self._passages, entry)):
            line = self._lines[place]
            is_transposed = has_column_first(line, self._subject)
            if reason := doubt or line.doubt or (COLUMN_FIRST if is_transposed else None):
                self._reasons[place] = 0, reason
            elif not line.is_empty or not place:
                others = set(re.findall(r"A[0-9]{6}", line.text)) - {entry.sequence}
                self._enqueue(_WITH_SOURCES * bool(others), place, {})

    def choice(self, may_be_slow: bool) -> Choice:
        """With `may_be_slow`, a name will do that has given a part of DATA in the time."""
        found = next(self._choices(monotonic() + _ENTRY_SECONDS), None)
        if found := found or (self._slow[0] if self._slow and may_be_slow else None):
            return found
        raise UsageError("\n".join(self._refusal()))

    def second_opinion(self, first: Choice) -> str | None:
        """What another line says of the terms after DATA, if one is found soon."""
        others = (task for task in self._queue if task.place != first.place)
        self._queue = [task if task.place else task._replace(effort=0) for task in others]
        heapq.heapify(self._queue)
        if (second := next(self._choices(monotonic() + _SECOND_LINE_SECONDS), None)) is None:
            return None
        compared, difference, name = 0, None, self._entry.sequence
        streams = [
            terms_of(each.rule, _MOST_COMPARED, _LONGEST_COMPARED) for each in (first, second)
        ]
        with closing(streams[0]), closing(streams[1]), _attempt(monotonic() + _SECOND_LINE_SECONDS):
            for n, (term, other) in enumerate(zip(*streams, strict=False), first.rule.offset):
                if term != other:
                    difference = f"{first.label} has a({n}) = {brief(term)}"
                    difference += f", and {second.label} has {brief(other)}"
                    break
                compared += 1
        if difference:
            raise UsageError(
                f"{name}: two lines give all of DATA, but then {difference}. "
                f"Give the formula that is right as SEQ, with --name {name}"
            )
        if compared <= first.agreed:
            return None
        return f"{second.label.capitalize()} gives the same first {compared} terms."

    def _enqueue(self, effort: float, place: int, picks: dict[str, int]) -> None:
        tried = self._tried.setdefault(place, [])
        if picks not in tried and len(tried) < _MOST_READINGS:
            tried.append(picks)
            heapq.heappush(self._queue, _Task(effort, place, next(self._numbers), picks))

    def _choices(self, deadline: float) -> Iterator[Choice]:
        while self._queue and monotonic() < deadline:
            check_clock()
            effort, place, _, picks, rule = heapq.heappop(self._queue)
            if rule is None:
                self._read(effort, place, picks, deadline)
                continue
            choice = Choice(rule, place, self._label(place), self._text(place), picks, 0)
            if found := self._tested(choice, deadline):
                yield found

    def _read(self, effort: float, place: int, picks: dict[str, int], deadline: float) -> None:
        line, choices, rules = self._lines[place], Choices(picks), list[Rule]()
        with _attempt(deadline) as attempt:
            rules = rules_in(line.text, self._setting(line, choices))
            self._refuse_if_unfit(line, choices)
        if attempt.failure:
            rules = []
            self._note(place, 0, attempt.failure)
        for rule in rules:
            effort = rule.effort + _WITH_SEEDS * bool(rule.seeds)
            heapq.heappush(self._queue, _Task(effort, place, next(self._numbers), picks, rule))
        later = max((rule.effort for rule in rules), default=effort) + 1e-3
        for each in neighbours(choices):
            self._enqueue(later, place, each)

    def _setting(self, line: Line, choices: Choices) -> Setting:
        return Setting(
            line.topic,
            choices,
            line.resolve,
            self._source,
            self._is_standard,
            offset=self._subject.offset,
            entry=self._subject,
            borrowed=line.borrowed,
        )

    def _refuse_if_unfit(self, line: Line, choices: Choices) -> None:
        if numbering := forbidden_numbering(self._subject, line.text, choices.picks):
            raise UnreadError(f"it may hold {numbering}")
        if guess := next((each for each in choices.guesses if "decimals" in each), None):
            raise UnreadError(guess)

    def _tested(self, choice: Choice, deadline: float) -> Choice | None:
        rule, place, data = choice.rule, choice.place, self._subject.values
        is_set, agreed = isinstance(rule, Condition | Form), 0
        stream = terms_of(rule, len(data), search_to=data[-1] if is_set else None)
        with closing(stream), _attempt(min(deadline, monotonic() + _TRIAL_SECONDS)) as attempt:
            if "fini" in self._subject.keywords and not (is_set and not place):
                raise UnreadError("the sequence is finite, and the line does not say where it ends")
            for n, listed in enumerate(data, rule.offset):
                if (term := next(stream, None)) != listed:
                    own = f"no a({n})" if term is None else f"a({n}) = {brief(term)}"
                    raise UnreadError(f"it gives {own}, but DATA has {brief(listed)}")
                agreed += 1
            if agreed - len(rule.seeds) < _ENOUGH and (place or rule.seeds):
                raise UnreadError("too few terms of DATA are left to test it")
        if attempt.failure is None:
            return choice._replace(agreed=agreed)
        if attempt.is_late and not place and agreed - len(rule.seeds) >= _ENOUGH:
            self._slow.append(choice._replace(agreed=agreed))
        self._note(place, agreed, attempt.failure)
        return None

    def _note(self, place: int, agreed: int, reason: str) -> None:
        """The first reading stands, unless another gets clearly further."""
        if place not in self._reasons or agreed >= self._reasons[place][0] + _ENOUGH:
            self._reasons[place] = agreed, reason

    def _label(self, place: int) -> str:
        if not place:
            return "the name"
        number = self._passages[place].fields[0].line
        return f"line {number}" if number else f"formula {place}"

    def _text(self, place: int) -> str:
        return one_line(" ".join(trimmed(self._passages[place].text).text.split()))

    def _refusal(self) -> Iterator[str]:
        terms = counted(len(self._subject.values), "term")
        name, need = self._entry.sequence, "a formula or a program of your own"
        yield f"no line of {name} can extend its {terms}, so it needs {need}:"
        for task in self._queue:
            self._reasons.setdefault(task.place, (0, "no time was left to try it"))
        for place, (_, reason) in sorted(self._reasons.items()):
            text = self._text(place)
            yield f"  {self._label(place)}, {text[:60] + '...' * bool(text[60:])!r}: {reason}"
        if any(re.match(r"\((PARI|Python)\)", text) for text in self._entry.texts("o")):
            yield f"  its program is not run; read it, save it in a file, and give --name {name}"


def _in_plain_words(reason: str) -> str:
    """The parser's reasons are meant for a slip in a formula, but many lines are prose."""
    if word := re.match(r"unknown name ('[A-Za-z]{3,}')$", reason):
        return f"it is not a formula that oeisgen reads, as it has the word {word[1]}"
    if reason.startswith(("unknown name", "expected")):
        return f"it is not understood ({reason})"
    return reason


@dataclass
class _Outcome:
    failure: str | None = None
    is_late: bool = False


@contextmanager
def _attempt(deadline: float) -> Iterator[_Outcome]:
    """A line's failure is noted instead of raised, and so is the end of its time."""
    outcome = _Outcome()
    try:
        with giving_up_at(_MOST_BITS), cut_off(max(deadline, monotonic() + 0.01), may_ring=False):
            yield outcome
    except TimeUp:
        check_clock()  # the time of an entry that refers to this one may be up, too
        outcome.failure, outcome.is_late = "it does not give all of DATA within seconds", True
    except UnreadError as error:
        outcome.failure = _in_plain_words(error.reason)
    except (OeisgenError, *FAULTS) as error:
        outcome.failure = as_reason(error)
