"""What a check has to say, and what it compared."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple, TypedDict, TypeVar

from oeisgen._errors import FormatError

Item = TypeVar("Item")

Tell = Callable[[str], None]  # gives the user a sentence at once
Severity = Literal["error", "warning"]
Remark = tuple[int | None, Severity, str, str]  # a Finding that has yet to get its path


class Finding(NamedTuple):
    """An error is a wrong or ambiguous datum; a warning is readable, but not as it should be."""

    path: str
    line: int | None
    severity: Severity
    code: str
    message: str

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return one_line(f"{place}: {self.severity}: {self.message}")


class Compared(TypedDict):
    """How many terms were compared with a generator, and how many with published ones."""

    generator: int
    published: int


def one_line(text: str) -> str:
    """Escape control characters, so that a file's name cannot forge a line of a report."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def raise_if_error(finding: Finding) -> None:
    if finding.severity == "error":
        raise FormatError(finding.path, finding.line, finding.message)


def without_findings(items: Iterable[Item | Finding]) -> Iterator[Item]:
    """Warnings are dropped, and the first error raises FormatError."""
    for item in items:
        if isinstance(item, Finding):
            raise_if_error(item)
        else:
            yield item
