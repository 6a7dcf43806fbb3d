"""What a report says of an entry's programs."""

from collections.abc import Iterator

from oeisgen._checks.evidence import CheckOptions
from oeisgen._checks.report import ProgramResult
from oeisgen._findings import Remark
from oeisgen._formats.entry import Entry
from oeisgen._formats.entry_programs import NO_CODE, programs_in
from oeisgen._numbers.integers import counted
from oeisgen._sequence.known import KnownTerms

_UNASKED = "programs run only with --run-programs"


def program_results(
    entry: Entry, terms: list[int], bfile: KnownTerms | None, options: CheckOptions
) -> list[ProgramResult]:
    listings = programs_in(entry)
    if not options.run_programs:
        return [
            ProgramResult(each.line, each.language, "not-run", 0, _UNASKED) for each in listings
        ]
    from oeisgen._checks.programs.run import verdicts_on

    verdicts = verdicts_on(listings, entry, terms, bfile, options.time_limit)
    pairs = zip(listings, verdicts, strict=True)
    return [ProgramResult(each.line, each.language, *verdict) for each, verdict in pairs]


def program_remarks(results: list[ProgramResult]) -> Iterator[Remark]:
    for line, language, verdict, _, reason in results:
        if verdict == "differs":
            yield line, "error", "program-differs", f"the {language} program differs: {reason}"
        elif verdict == "failed":
            yield line, "warning", "program-failed", f"the {language} program failed: {reason}"
        elif verdict == "not-run" and language == "PARI" and reason not in (_UNASKED, NO_CODE):
            yield line, "warning", "program-not-run", f"the PARI program was not run: {reason}"


def program_summary(results: list[ProgramResult]) -> str:
    parts = []
    for result in results:
        extent = f" on {counted(result.tested, 'term')}" * (result.verdict == "agrees")
        parts.append(f"{result.language} {result.verdict.replace('not-', 'was not ')}{extent}")
    return f"Programs: {', '.join(parts) or 'there are none'}"
