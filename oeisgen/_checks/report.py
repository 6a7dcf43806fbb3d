"""The outcome of a check."""

from dataclasses import dataclass

from oeisgen._findings import Compared, Finding


@dataclass(frozen=True)
class Result:
    """The outcome for one sequence or file; `summary` says what was compared with what."""

    path: str
    sequence: str | None
    findings: list[Finding]
    compared: Compared
    summary: str

    @property
    def ok(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)

    def __str__(self) -> str:
        return "\n".join([*map(str, self.findings), f"{self.path}: {self.summary}"])


@dataclass(frozen=True)
class Report:
    """All results of one call. It is true if `ok`, and prints as the command's output."""

    results: list[Result]

    @property
    def ok(self) -> bool:
        """Whether there is no error; warnings are allowed."""
        return all(result.ok for result in self.results)

    @property
    def findings(self) -> list[Finding]:
        return [finding for result in self.results for finding in result.findings]

    @property
    def compared(self) -> Compared:
        return Compared(
            generator=sum(result.compared["generator"] for result in self.results),
            published=sum(result.compared["published"] for result in self.results),
        )

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join(map(str, self.results))
