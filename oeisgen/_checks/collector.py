"""The findings of one file, capped so that one habit cannot bury the rest."""

from collections import Counter
from collections.abc import Iterable

from oeisgen._checks.comparison import Extent
from oeisgen._checks.report import Result
from oeisgen._findings import Finding, Severity
from oeisgen._numbers.integers import counted

MAX_PER_KIND = 10


class Collector:
    def __init__(self, path: str) -> None:
        self.path = path
        self._kept: list[Finding] = []
        self._counts: Counter[tuple[Severity, str]] = Counter()

    @property
    def has_errors(self) -> bool:
        return any(severity == "error" for severity, _ in self._counts)

    def add(self, line: int | None, severity: Severity, code: str, message: str) -> None:
        self.extend([Finding(self.path, line, severity, code, message)])

    def extend(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self._counts[finding.severity, finding.code] += 1
            if self._counts[finding.severity, finding.code] <= MAX_PER_KIND:
                self._kept.append(finding)

    def findings(self) -> list[Finding]:
        findings = sorted(self._kept, key=lambda each: (each.line is None, each.line or 0))
        findings += (
            Finding(self.path, None, severity, code, f"and {count - MAX_PER_KIND} more of {code}")
            for (severity, code), count in self._counts.items()
            if count > MAX_PER_KIND
        )
        return findings

    def result(
        self,
        sequence: str | None,
        terms: int,
        extent: Extent,
        require_generator: bool,
        notices: Iterable[str] = (),
    ) -> Result:
        if require_generator and terms and not extent.has_generator:
            missing = "without a sequence; give --sequence"
            if sequence:
                missing = (
                    f"for {sequence}; give one with --sequence, or --load a file that names it"
                )
            self.add(None, "error", "no-generator", f"there is no generator {missing}")
        findings = self.findings()
        verdict = "failed" if self.has_errors else "ok, with warnings" if findings else "ok"
        subject = counted(terms, "term") + (f" of {sequence}" if sequence else "")
        sentences = dict.fromkeys(each.removesuffix(".") for each in notices)
        summary = ". ".join([f"{verdict}: {subject}; {extent.summary}", *sentences])
        return Result(self.path, sequence, findings, extent.compared, summary)
