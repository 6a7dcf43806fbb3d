"""Generators against published terms."""

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from oeisgen._builtin.shipped import Reference, references_for
from oeisgen._checks.report import Report, Result
from oeisgen._deadline import TimeUp, check_clock, cut_off
from oeisgen._errors import DefinitionError, HookError, UsageError
from oeisgen._findings import Compared, Finding, Severity
from oeisgen._formats.bfile_reader import BFile
from oeisgen._formats.names import is_a_number
from oeisgen._library.registry import SequenceLike, names, resolve
from oeisgen._numbers.integers import brief, counted
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.filter import Filter

_CROSS_CHECK_TERMS = 5000
_CROSS_CHECK_SECONDS = 5


def verify(
    *sequences: SequenceLike | BFile, formula: str | None = None, n: int | None = None
) -> Report:
    """Compare each sequence's offset and terms with the published ones; all of them by default.

    A sequence with two methods has them compared with each other too, on further terms.
    With `formula`, test that instead, on one sequence or BFile, up to index `n`.

    >>> print(verify("A357913"))
    A357913: ok: the offset and 66 terms agree with OEIS A357913
    """
    if formula is not None:
        from oeisgen._checks.formula import verify_one

        return verify_one(sequences, formula, n)
    named = [each for each in sequences if not isinstance(each, BFile)]
    if n is not None or len(named) < len(sequences):
        raise UsageError("n and a BFile go with a formula")
    return Report([_verify(sequence) for sequence in list(map(resolve, named or names()))])


def _verify(sequence: Sequence) -> Result:
    try:
        return _compare(sequence, references_for(sequence))
    except (DefinitionError, HookError) as error:
        return Result.of_failure(sequence.name, sequence.name, "generator", error)


def _compare(sequence: Sequence, references: list[Reference]) -> Result:
    name = sequence.name
    findings: list[Finding] = []
    if not references:
        severity: Severity = "error" if is_a_number(name) else "warning"
        message = "there are no published terms; give the class a `published` tuple"
        findings.append(Finding(name, None, severity, "no-published-terms", message))
    compared: set[int] = set()
    for reference in references:
        if fault := _rejected_term(sequence, reference):
            findings.append(Finding(name, None, "error", "wrong-term", fault))
            continue
        # Terms are paired by position, so that a wrong offset is one finding, not one per term.
        length = max(reference.terms) - reference.offset + 1
        computed = dict(enumerate(islice(sequence, length), reference.offset))
        compared |= computed.keys() & reference.terms.keys()
        faults = _faults(sequence, reference, computed)
        findings += (Finding(name, None, "error", *fault) for fault in faults)
    crossed, fault = _cross_check(sequence)
    if fault and not any(finding.code == "hooks-disagree" for finding in findings):
        findings.append(Finding(name, None, "error", "hooks-disagree", fault))
    sources = " and ".join(reference.source for reference in references)
    terms = counted(len(compared), "term")
    if not references:
        summary = "nothing published was compared"
    elif findings:
        summary = f"failed: the offset and {terms} were compared with {sources}"
    else:
        summary = f"ok: the offset and {terms} agree with {sources}"
    if crossed and not fault:
        summary += f"; two methods agree on {counted(crossed, 'term')}"
    counts = Compared(generator=len(compared), published=len(compared))
    return Result(name, name, findings, counts, summary)


def _rejected_term(sequence: Sequence, reference: Reference) -> str | None:
    """A filter that rejects a published term might search for ever; one that accepts all cannot."""
    if isinstance(sequence, Filter):
        for n, k in reference.terms.items():
            if k < sequence.start or not sequence._verdict(k):
                return f"{brief(k)} is not accepted, but is a({n}) in {reference.source}"
    return None


def _cross_check(sequence: Sequence) -> tuple[int, str | None]:
    """On how many terms two methods of one sequence agree, and how they first differ."""
    agreed, deadline = 0, time.monotonic() + _CROSS_CHECK_SECONDS
    if (other := sequence._other_method()) is None:
        return agreed, None
    label, terms = other
    with suppress(TimeUp), cut_off(deadline):
        for (n, term), second in zip(sequence.items(), terms, strict=False):
            check_clock()
            if term != second:
                return (
                    agreed,
                    f"a({n}) is {brief(term)} by streaming, but {brief(second)} by {label}",
                )
            agreed += 1
            if agreed == _CROSS_CHECK_TERMS:
                break
    return agreed, None


def _faults(
    sequence: Sequence, reference: Reference, computed: dict[int, int]
) -> Iterator[tuple[str, str]]:
    if fault := reference.offset_fault(sequence):
        yield "offset", fault
    shared = sorted(computed.keys() & reference.terms.keys())
    if wrong := [fault for n in shared if (fault := reference.term_fault(n, computed[n]))]:
        yield "wrong-term", f"{wrong[0]} ({len(wrong)} of {len(shared)} differ)"
    if len(shared) < len(reference.terms):
        published = counted(len(reference.terms), "term")
        yield "ends-early", f"the generator ends after {len(shared)} of the {published} published"
    for n, streamed in enumerate(computed.values(), sequence.offset):
        if (indexed := sequence[n]) != streamed:
            both = f"{brief(streamed)} by streaming, but {brief(indexed)} by indexing"
            yield "hooks-disagree", f"a({n}) is {both}"
            break
