"""The outcome of a check."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from oeisgen._errors import HookError
from oeisgen._findings import Compared, Finding, one_line
from oeisgen._html import Cell, Code, Marked, markup, table, without_math

_MOST_LISTED = 100  # findings of one file, and files; more would stall a notebook
_VERDICT_COLORS = {
    "holds": "good",
    "agrees": "good",
    "fails": "error",
    "differs": "error",
    "failed": "warning",
}
_OUTCOME = ("Verdict", "Terms tested", "Reason")


class FormulaResult(NamedTuple):
    """`tested` counts the terms that agreed. `reason` may be empty."""

    line: int | None
    text: str
    verdict: str
    tested: int
    reason: str
    conjecture: bool
    continues: bool  # the formula of the line before


class ProgramResult(NamedTuple):
    """`tested` counts the terms that were compared. `reason` may be empty."""

    line: int | None
    language: str
    verdict: str
    tested: int
    reason: str


@dataclass(frozen=True)
class Result:
    """The outcome for one sequence or file; `summary` says what was compared with what."""

    path: str
    sequence: str | None
    findings: list[Finding]
    compared: Compared
    summary: str
    traceback: str = ""  # from a user's code
    formulas: list[FormulaResult] | None = None  # of an entry
    programs: list[ProgramResult] | None = None
    # The formula that `verify` was given. Only a notebook shows it.
    given: FormulaResult | None = field(default=None, repr=False, compare=False)

    @classmethod
    def of_failure(cls, path: str, sequence: str | None, code: str, error: Exception) -> "Result":
        findings = [Finding(path, None, "error", code, str(error))]
        traceback = error.traceback if isinstance(error, HookError) else ""
        return cls(
            path, sequence, findings, Compared(generator=0, published=0), "failed", traceback
        )

    @property
    def ok(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)

    def __str__(self) -> str:
        lines = [*map(str, self.findings), one_line(f"{self.path}: {self.summary}")]
        return "\n".join([*self.traceback.splitlines(), *lines])

    def _repr_html_(self) -> str:
        return without_math(self._html())

    def _html(self) -> str:
        summary = f"<b>{markup(self.path)}</b>: {markup(self.summary)}"
        if self.given:  # its row has all that the finding says
            return summary + table(("Formula", *_OUTCOME), [_formula_cells(self.given)])
        parts = [summary, _html_list([_finding_html(finding) for finding in self.findings])]
        if self.formulas:
            rows = [[each.line, *_formula_cells(each)] for each in self.formulas]
            parts.append(table(("Line", "Formula", *_OUTCOME), rows))
        if any(each.verdict != "not-run" for each in self.programs or ()):
            rows = [[each.line, each.language, *_outcome(each)] for each in self.programs or ()]
            parts.append(table(("Line", "Program", *_OUTCOME), rows))
        return "".join(parts)


@dataclass(frozen=True)
class Report:
    """All results of one call. It is true if `ok`, and prints as the command's output."""

    results: list[Result]
    strict: bool = False

    @property
    def ok(self) -> bool:
        """Whether there is no error, and in a strict report no warning either."""
        return not self.findings if self.strict else all(result.ok for result in self.results)

    @property
    def findings(self) -> list[Finding]:
        return [finding for result in self.results for finding in result.findings]

    @property
    def compared(self) -> Compared:
        return Compared(
            generator=sum(result.compared["generator"] for result in self.results),
            published=sum(result.compared["published"] for result in self.results),
        )

    def to_json(self) -> dict[str, Any]:
        keys = ("line", "severity", "code", "message")
        files = [
            {
                "path": result.path,
                "sequence": result.sequence,
                "findings": [{key: getattr(each, key) for key in keys} for each in result.findings],
                "compared": dict(result.compared),
                "summary": result.summary,
            }
            | _records("formulas", result.formulas)
            | _records("programs", result.programs)
            for result in self.results
        ]
        return {"files": files}

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join(map(str, self.results))

    def _repr_html_(self) -> str:
        # The files with something to say come first, since the list may be cut.
        results = sorted(self.results, key=lambda result: (result.ok, not result.findings))
        verdict = "Passed" if self.ok else "Failed"
        items = _html_list([result._html() for result in results])
        return without_math(f"<b>{verdict}</b>{items}")

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def _records(key: str, items: list[FormulaResult] | list[ProgramResult] | None) -> dict[str, Any]:
    return {} if items is None else {key: [item._asdict() for item in items]}


def _finding_html(finding: Finding) -> str:
    place = "" if finding.line is None else f"line {finding.line}: "
    severity = markup(Marked(finding.severity, finding.severity))
    return f"{place}{severity}: {markup(finding.message)} {markup(Code(finding.code))}"


def _formula_cells(formula: FormulaResult) -> list[Cell]:
    if formula.continues:
        return [Code(formula.text), "(continued)", None, None]
    return [Code(formula.text), *_outcome(formula)]


def _outcome(result: FormulaResult | ProgramResult) -> list[Cell]:
    color = _VERDICT_COLORS.get(result.verdict)
    return [
        Marked(result.verdict, color) if color else result.verdict,
        result.tested,
        result.reason,
    ]


def _html_list(items: list[str]) -> str:
    if len(items) > _MOST_LISTED:
        items = [*items[:_MOST_LISTED], f"and {len(items) - _MOST_LISTED} more; print() lists all"]
    return f"<ul><li>{'</li><li>'.join(items)}</li></ul>" if items else ""
