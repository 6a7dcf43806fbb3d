"""Generators against published terms."""

import time
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count, islice

from oeisgen._checks.evidence import DEFAULT_TIME_LIMIT
from oeisgen._checks.report import Report, Result
from oeisgen._deadline import NEVER, TimeUp, check_clock, checked_time_limit, cut_off
from oeisgen._errors import DefinitionError, HookError, UsageError
from oeisgen._findings import Compared, Finding, Severity
from oeisgen._formats.bfile_reader import BFile
from oeisgen._formats.names import is_a_number
from oeisgen._library.at_hand import sequence_at_hand
from oeisgen._library.known_terms import AnyPath, Copies, Finder, Surroundings, published_terms
from oeisgen._library.registry import SequenceLike, definition_for, names
from oeisgen._numbers.integers import brief, counted
from oeisgen._runs.agreement import CORRECTING, Tally
from oeisgen._runs.computed_terms import ComputedTerms
from oeisgen._runs.state import StateWatch
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.definition import Definition, Recipe
from oeisgen._sequence.method import Searched

_CROSS_CHECK_TERMS = 5000
_CROSS_CHECK_SECONDS = 5


def verify(
    *sequences: SequenceLike | BFile,
    formula: str | Iterable[str] | None = None,
    n: int | None = None,
    correcting: bool = False,
    time_limit: float | str | None = None,
    jobs: int | None = None,
    oeisdata: AnyPath | None = None,
    cache: AnyPath | None = None,
) -> Report:
    """Compare each sequence's offset and terms with the published ones; all of them by default.

    Entries and b-files at hand are compared too, for 60 seconds a sequence or `time_limit`. With
    `correcting`, what differs in those is listed, and is no error. A sequence with two methods has
    them compared with each other. With `formula`, test that or several instead, on one sequence,
    BFile or pandas Series, up to index `n`.

    >>> print(verify("A357913"))
    A357913: ok: the offset and 66 terms agree with OEIS A357913
    """
    workforce = Workforce(jobs).checked()
    copies = Copies.at(cache, oeisdata)
    seconds = None if time_limit is None else checked_time_limit(time_limit)
    if formula is not None:
        from oeisgen._checks.verify_formula import verify_one

        return verify_one(sequences, formula, n, copies, seconds)
    named = [each for each in sequences if not isinstance(each, BFile)]
    if n is not None or len(named) < len(sequences):
        raise UsageError("n and a BFile go with a formula; give one, or use `check` for a b-file")
    return Verifier(copies, correcting, seconds or DEFAULT_TIME_LIMIT, workforce).report(named)


@dataclass(frozen=True)
class Verifier:
    copies: Copies
    correcting: bool
    seconds: float
    workforce: Workforce

    def report(self, sequences: Iterable[SequenceLike]) -> Report:
        results = []
        surroundings = Surroundings(self.copies)
        found = [sequence_at_hand(each, surroundings) for each in [*sequences] or names()]
        for definition in [definition_for(each, surroundings) for each in found]:
            name = definition.name
            try:
                results.append(_Verification(definition, self).result())
            except (DefinitionError, HookError) as error:
                results.append(Result.of_failure(name, name, "generator", error))
        return Report(results)


class _Verification:
    def __init__(self, definition: Definition, options: Verifier) -> None:
        self._definition, self._options = definition, options
        self._findings: list[Finding] = []
        self._notes: list[str] = []
        at_hand = Finder(definition.name, options.copies).at_hand(definition, self._notes.append)
        self._published = [Tally(definition, known) for known in published_terms(definition)]
        self._tallies = self._published + [Tally(definition, known) for known in at_hand]

    def result(self) -> Result:
        definition, name = self._definition, self._definition.name
        if not self._tallies:
            advice = "give the class a `published` tuple"
            if isinstance(definition.owner, Recipe):
                advice = "put its entry beside it, and name it with --name"
            message = f"there are no published terms; {advice}"
            self._add("error" if is_a_number(name) else "warning", "no-published-terms", message)
        elif rejection := _rejected_term(definition, self._published):
            self._add("error", "wrong-term", rejection)
        else:
            self._compare()
        compared = max((tally.compared for tally in self._tallies), default=0)
        crossed, fault = _cross_check(definition, compared)
        if fault:
            self._add("error", "hooks-disagree", fault)
        summary = self._summary(counted(compared, "term"))
        if crossed and not fault and not definition.layout:
            summary += f"; two methods agree on {counted(crossed, 'term')}"
        summary = ". ".join([summary, *(note.removesuffix(".") for note in self._notes)])
        recomputed = compared if definition.description.is_computed else 0
        counts = Compared(generator=recomputed, published=compared)
        return Result(name, name, self._findings, counts, summary)

    def _compare(self) -> None:
        definition, options, reached = self._definition, self._options, self._definition.offset - 1
        untimed = max((tally.last for tally in self._published), default=-NEVER)
        computed = ComputedTerms(
            definition, options.seconds, options.workforce, self._notes.append, untimed
        )
        with closing(computed):
            for block in computed.up_to(max(tally.last for tally in self._tallies)):
                reached = block.last
                for tally in self._tallies:
                    tally.take(block)
        for tally in self._tallies:
            if computed.last is not None:
                tally.take_the_end(computed.last)
            if (bound := computed.searched_past(reached + 1)) is not None:
                tally.take_bound(reached + 1, bound)
            self._judge(tally)
        if computed.gave_up:
            message = f"from a({brief(reached + 1)}) on, terms were not compared"
            severity: Severity = "warning" if reached >= definition.offset else "error"
            self._add(severity, "not-compared", f"{message}: {computed.gave_up}")

    def _judge(self, tally: Tally) -> None:
        is_copy = tally not in self._published
        if is_copy and self._options.correcting:
            self._notes += tally.corrections()
            return
        for code, message in tally.faults():
            if code == "wrong-term":
                message += f" ({tally.wrong} of {tally.compared} differ){tally.hint()}"
            self._add("error", code, f"{message}; {CORRECTING}" if is_copy else message)

    def _summary(self, terms: str) -> str:
        sources = " and ".join(tally.known.label for tally in self._tallies)
        if not sources:
            return "nothing published was compared"
        if any(finding.severity == "error" for finding in self._findings):
            return f"failed: the offset and {terms} were compared with {sources}"
        verb = "were compared" if any(any(tally.faults()) for tally in self._tallies) else "agree"
        return f"ok: the offset and {terms} {verb} with {sources}"

    def _add(self, severity: Severity, code: str, message: str) -> None:
        self._findings.append(Finding(self._definition.name, None, severity, code, message))


def _rejected_term(definition: Definition, tallies: list[Tally]) -> str | None:
    """A filter that rejects a published term might search for ever; one that accepts all cannot."""
    if not isinstance(search := definition.of_shape, Searched) or definition.facts.in_order:
        return None
    first = search.start if definition.start is None else definition.start
    with closing(StateWatch(definition.owner)) as watch, closing(search):
        for known in () if watch.reason() else (tally.known for tally in tallies):
            for block in known.blocks(range(known.offset, (known.last or 0) + 1)):
                for n, k in enumerate(block.terms, block.first):
                    # A filter with a state may reject a term that is asked out of turn.
                    if k < first or not (search.one(k) or watch.reason()):
                        return f"{brief(k)} is not accepted, but is a({n}) in {known.label}"
    return None


def _cross_check(definition: Definition, compared: int) -> tuple[int, str | None]:
    """On how many terms two methods of one sequence agree, and how they first differ."""
    direct, agreed = definition.direct, 0
    if definition.facts.second_opinion:
        label, terms = definition.facts.second_opinion
    elif direct and direct is not definition.method:
        label, terms = "indexing", lambda: map(direct.one, count(definition.offset))
    else:
        return agreed, None
    computed = ComputedTerms(definition, NEVER, Workforce(), lambda notice: None)
    # One cell of a built-in's table can cost as much as its whole row.
    blocks = islice(computed.one_by_one(), compared if definition.layout else _CROSS_CHECK_TERMS)
    with closing(computed), suppress(TimeUp), cut_off(time.monotonic() + _CROSS_CHECK_SECONDS):
        for (n, [term], *_), second in zip(blocks, terms(), strict=False):
            check_clock()
            if term != second:
                both = f"{brief(term)} by streaming, but {brief(second)} by {label}"
                return agreed, f"a({n}) is {both}"
            agreed += 1
    return agreed, None
