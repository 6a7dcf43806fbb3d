"""A user's formula against the terms of a sequence or a file."""

from collections.abc import Iterable

from oeisgen._checks.report import Report, Result
from oeisgen._deadline import gather_in_time
from oeisgen._errors import UsageError
from oeisgen._findings import Compared, Finding
from oeisgen._formats.bfile_reader import BFile
from oeisgen._formulas.terms import MAX_TERMS
from oeisgen._formulas.trial import Trial, Verdict
from oeisgen._library.registry import SequenceLike, canonical_name, definition_for, names
from oeisgen._numbers.integers import brief, counted, require_integer
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.listed import Listed
from oeisgen._sequence.span import plan_span

_DEFAULT_COUNT = 1000
_FAULTS = {
    "fails": ("formula-fails", "the formula first fails at"),
    "undefined": ("formula-undefined", "the formula has no value at"),
    "undecided": ("formula-undecided", "the formula is undecided at"),
    "ended": ("ends-early", "the formula cannot be tested at"),
}


def verify_one(sources: tuple[SequenceLike | BFile, ...], formula: str, n: int | None) -> Report:
    """What `verify` does when it is given a formula."""
    if len(sources) != 1:
        raise UsageError("a formula is tested on exactly one sequence or BFile")
    if isinstance(source := sources[0], BFile):
        subject = Listed("b-file", source.offset, source.terms).definition()
    else:
        subject = definition_for(source)
    return Report([verify_formula(subject, formula, n)])


def verify_formula(subject: Definition, formula: str, n: int | None) -> Result:
    """Test up to index n; without one, a whole file, or 1000 terms of a sequence as time allows."""
    if not isinstance(formula, str):
        raise UsageError(f"a formula must be a string, not {formula!r}")

    def resolve(name: str) -> Definition:
        return subject if canonical_name(name) == subject.name else definition_for(name)

    trial, is_computed = (
        Trial(formula, subject, names(), resolve),
        not subject.description.is_listed,
    )
    last = _last_index(subject, n, max(trial.first, subject.offset))
    verdicts: Iterable[Verdict] = trial.verdicts(last)
    late = None
    if n is None and is_computed:
        verdicts, late = gather_in_time(verdicts)
    held, stop = _runs(verdicts)
    remarks = [late] if late else []
    if held and held[0].start > trial.first:
        remarks.insert(0, "earlier n would need a term below an offset")
    fault = None
    if stop is not None and stop.outcome == "ended" and n is None and held:
        remarks.append(stop.reason)  # a finite sequence may end a range that nobody asked for
    elif stop is not None:
        code, words = _FAULTS[stop.outcome]
        fault = code, f"{words} n = {brief(stop.n)}: {stop.reason}"
    elif not held:
        idle = f"up to n = {brief(last)}, the formula never applies or needs a term below an offset"
        fault = "formula-untested", "no term came in time" if late else idle
    if trial.untested and not fault:
        remarks.insert(0, f"not tested on any n: part {', '.join(map(str, trial.untested))}")
    return _result(subject.name, is_computed, held, fault, remarks)


def _result(
    name: str, is_computed: bool, held: list[range], fault: tuple[str, str] | None, notes: list[str]
) -> Result:
    count = sum(map(len, held))
    ranges = ", ".join(f"{brief(run[0])}..{brief(run[-1])}" for run in held)
    extent = f"n = {ranges} ({counted(count, 'term')})" if held else "no n"
    verdict = "not verified: the formula held" if fault else "ok: the formula holds"
    summary = "; ".join([f"{verdict} for {extent}", *notes])
    findings = [Finding(name, None, "error", *fault)] if fault else []
    compared = Compared(generator=count if is_computed else 0, published=0)
    return Result(name, name if is_computed else None, findings, compared, summary)


def _last_index(subject: Definition, n: int | None, first: int) -> int:
    if n is not None:
        require_integer("n", n, minimum=subject.offset, limit=subject.offset + MAX_TERMS - 1)
    count = MAX_TERMS if subject.description.is_listed else _DEFAULT_COUNT
    return plan_span(subject, n=n, default_last=first + count - 1).last or 0


def _runs(verdicts: Iterable[Verdict]) -> tuple[list[range], Verdict | None]:
    """The ranges of n on which the formula holds, and what stopped it."""
    held: list[range] = []
    for verdict in verdicts:
        if verdict.outcome != "holds":
            return held, verdict
        start = held.pop().start if held and held[-1].stop == verdict.n else verdict.n
        held.append(range(start, verdict.n + 1))
    return held, None
