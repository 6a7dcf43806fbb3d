"""Generators against published terms."""

from collections.abc import Iterator
from itertools import islice

from oeisgen._catalog.references import Reference, references_for
from oeisgen._catalog.registry import SequenceLike, names, resolve
from oeisgen._checks.report import Report, Result
from oeisgen._findings import Compared, Finding, Severity
from oeisgen._formats.names import is_a_number
from oeisgen._integers import brief, counted
from oeisgen._sequence.base import Sequence


def verify(*sequences: SequenceLike) -> Report:
    """Compare each sequence's offset and terms with the published ones; all of them by default.

    Terms are computed both by streaming and by indexing, which may use different methods.

    >>> print(verify("A390860"))
    A390860: ok: the offset and 67 terms agree with OEIS A390860
    """
    return Report([_verify(sequence) for sequence in list(map(resolve, sequences or names()))])


def _verify(sequence: Sequence) -> Result:
    name, references = sequence.name, references_for(sequence)
    findings: list[Finding] = []
    if not references:
        severity: Severity = "error" if is_a_number(name) else "warning"
        message = "there are no published terms; give the class a `published` tuple"
        findings.append(Finding(name, None, severity, "no-published-terms", message))
        return Result(name, name, findings, Compared(generator=0, published=0), "nothing compared")
    compared: set[int] = set()
    for reference in references:
        # Terms are paired by position, so that a wrong offset is one finding, not one per term.
        length = max(reference.terms) - reference.offset + 1
        computed = dict(enumerate(islice(sequence, length), reference.offset))
        compared |= computed.keys() & reference.terms.keys()
        faults = _faults(sequence, reference, computed)
        findings += (Finding(name, None, "error", *fault) for fault in faults)
    sources = " and ".join(reference.source for reference in references)
    terms = counted(len(compared), "term")
    summary = (
        f"failed: the offset and {terms} were compared with {sources}"
        if findings
        else f"ok: the offset and {terms} agree with {sources}"
    )
    counts = Compared(generator=len(compared), published=len(compared))
    return Result(name, name, findings, counts, summary)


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
