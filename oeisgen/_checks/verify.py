"""Generators against published terms."""

import time
from collections.abc import Iterable, Iterator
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
from oeisgen._library.known_terms import AnyPath, Copies, Finder, published_terms
from oeisgen._library.registry import SequenceLike, definition_for, names
from oeisgen._numbers.integers import brief, counted
from oeisgen._runs.agreement import CORRECTING, Tally
from oeisgen._runs.computed_terms import ComputedTerms
from oeisgen._runs.state import StateWatch
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.method import Searched

_CROSS_CHECK_TERMS = 5000
_CROSS_CHECK_SECONDS = 5


def verify(
    *sequences: SequenceLike | BFile,
    formula: str | None = None,
    n: int | None = None,
    correcting: bool = False,
    time_limit: float = DEFAULT_TIME_LIMIT,
    jobs: int | None = None,
    oeisdata: AnyPath | None = None,
    cache: AnyPath | None = None,
) -> Report:
    """Compare each sequence's offset and terms with the published ones; all of them by default.

    Entries and b-files at hand are compared too, for up to `time_limit` seconds a sequence. With
    `correcting`, what differs in those is listed, and is no error. A sequence with two methods has
    them compared with each other. With `formula`, test that instead, on one sequence or BFile, up
    to index `n`.

    >>> print(verify("A357913"))
    A357913: ok: the offset and 66 terms agree with OEIS A357913
    """
    workforce = Workforce(jobs).checked()
    if formula is not None:
        from oeisgen._checks.formula import verify_one

        return verify_one(sequences, formula, n)
    named = [each for each in sequences if not isinstance(each, BFile)]
    if n is not None or len(named) < len(sequences):
        raise UsageError("n and a BFile go with a formula")
    copies, seconds = Copies.at(cache, oeisdata), checked_time_limit(time_limit)
    return Verifier(copies, correcting, seconds, workforce).report(named)


@dataclass(frozen=True)
class Verifier:
    copies: Copies
    correcting: bool
    seconds: float
    workforce: Workforce

    def report(self, sequences: Iterable[SequenceLike]) -> Report:
        definitions = [definition_for(sequence) for sequence in list(sequences) or names()]
        return Report([self._guarded(definition) for definition in definitions])

    def _guarded(self, definition: Definition) -> Result:
        try:
            return self._result(definition)
        except (DefinitionError, HookError) as error:
            return Result.of_failure(definition.name, definition.name, "generator", error)

    def _result(self, definition: Definition) -> Result:
        name, notes = definition.name, list[str]()
        published = [Tally(definition, known) for known in published_terms(definition)]
        at_hand = Finder(name, self.copies).at_hand(definition, notes.append)
        tallies = published + [Tally(definition, known) for known in at_hand]
        findings = [
            Finding(name, None, *each)
            for each in self._faults(definition, published, tallies, notes)
        ]
        compared = max((tally.compared for tally in tallies), default=0)
        crossed, fault = _cross_check(definition, compared)
        findings += [Finding(name, None, "error", "hooks-disagree", fault)] if fault else []
        sources, terms = (
            " and ".join(tally.known.label for tally in tallies),
            counted(compared, "term"),
        )
        corrections = [
            line
            for tally in tallies[len(published) :]
            for line in tally.corrections()
            if self.correcting
        ]
        if not tallies:
            summary = "nothing published was compared"
        elif corrections or findings:
            has_failed = any(finding.severity == "error" for finding in findings)
            summary = f"{'failed' if has_failed else 'ok'}: the offset and {terms} were compared with {sources}"
        else:
            summary = f"ok: the offset and {terms} agree with {sources}"
        if crossed and not fault and not definition.layout:
            summary += f"; two methods agree on {counted(crossed, 'term')}"
        summary = ". ".join([summary, *(note.removesuffix(".") for note in corrections + notes)])
        return Result(
            name, name, findings, Compared(generator=compared, published=compared), summary
        )

    def _faults(
        self, definition: Definition, published: list[Tally], tallies: list[Tally], notes: list[str]
    ) -> Iterator[tuple[Severity, str, str]]:
        if not tallies:
            message = "there are no published terms; give the class a `published` tuple"
            yield (
                "error" if is_a_number(definition.name) else "warning",
                "no-published-terms",
                message,
            )
            return
        if rejections := list(_rejected_terms(definition, published)):
            yield from (("error", "wrong-term", message) for message in rejections)
            return
        untimed, last = (
            max((tally.last for tally in published), default=-NEVER),
            max(tally.last for tally in tallies),
        )
        with closing(
            ComputedTerms(definition, self.seconds, self.workforce, notes.append, untimed)
        ) as computed:
            reached = definition.offset - 1
            for block in computed.up_to(last):
                reached = block.last
                for tally in tallies:
                    tally.take(block)
        for tally in tallies:
            if computed.last is not None:
                tally.take_the_end(computed.last)
            is_copy = tally not in published
            for code, message in () if is_copy and self.correcting else tally.faults():
                if code == "wrong-term":
                    message += f" ({tally.wrong} of {tally.compared} differ){tally.hint()}"
                yield "error", code, message + f"; {CORRECTING}" * is_copy
        if computed.gave_up:
            message = (
                f"from a({brief(reached + 1)}) on, terms were not compared: {computed.gave_up}"
            )
            yield "warning" if reached >= definition.offset else "error", "not-compared", message


def _rejected_terms(definition: Definition, tallies: list[Tally]) -> Iterator[str]:
    """A filter that rejects a published term might search for ever; one that accepts all cannot."""
    if not isinstance(search := definition.of_shape, Searched):
        return
    watch = StateWatch(definition.owner)
    try:
        for tally in () if watch.reason() else tallies:
            for block in tally.known.blocks(
                range(tally.known.offset, tally.last + tally.shift + 1)
            ):
                for n, k in enumerate(block.terms, block.first):
                    if k < search.start or not (search.one(k) or watch.reason()):
                        yield f"{brief(k)} is not accepted, but is a({n}) in {tally.known.label}"
                        return
    finally:
        watch.leave()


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
                return (
                    agreed,
                    f"a({n}) is {brief(term)} by streaming, but {brief(second)} by {label}",
                )
            agreed += 1
    return agreed, None
