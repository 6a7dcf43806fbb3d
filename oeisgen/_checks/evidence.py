"""The options of a check, and the sources that they give for one file."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from oeisgen._findings import Finding, Severity
from oeisgen._formats.entry import Entry
from oeisgen._formats.stored_terms import StoredTerms
from oeisgen._formats.text import STANDARD_INPUT
from oeisgen._library.known_terms import UNUSABLE, Copies, Finder, published_terms
from oeisgen._library.registry import find_definition
from oeisgen._runs.computed_terms import ComputedTerms
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.known import KnownTerms

DEFAULT_TIME_LIMIT = 60.0  # seconds of computing for each file


@dataclass(frozen=True)
class CheckOptions:
    copies: Copies
    sequence: str | None = None
    entries: tuple[Entry, ...] = ()  # those given by the caller, from `entries_path`
    entries_path: str = ""
    time_limit: float = DEFAULT_TIME_LIMIT
    require_generator: bool = False
    workforce: Workforce = Workforce()  # noqa: RUF009

    @property
    def incomplete(self) -> Severity:
        """How bad it is for a term to go without the generator."""
        return "error" if self.require_generator else "warning"


class Evidence:
    """What the file at `path` can be compared with, if it is of the sequence `name`."""

    def __init__(self, options: CheckOptions, name: str | None, path: str) -> None:
        self._options, self._name, self._path = options, name, path
        self._finder = Finder(name or "", options.copies, [] if path is STANDARD_INPUT else [path])
        self._definition = definition = find_definition(name)
        self.notices: list[str] = []  # from the generator
        self.generator: ComputedTerms | None = None
        if definition:
            seconds, workforce = options.time_limit, options.workforce
            self.generator = ComputedTerms(definition, seconds, workforce, self.notices.append)
        self.own_data: list[KnownTerms] = []  # of the entry that goes with the file

    def for_bfile(self) -> list[KnownTerms]:
        sources = self.for_entry()
        if self._path is not STANDARD_INPUT and not self._options.entries:
            self.own_data = self._finder.entries_in(os.path.dirname(self._path))
            sources += self.own_data
        return sources

    def for_entry(self) -> list[KnownTerms]:
        path = self._options.entries_path
        for entry in self._options.entries:
            if entry.sequence == self._name:
                self.own_data += self._finder.data_of(entry, path, f"the DATA of {path}")
        published = published_terms(self._definition) if self._definition else []
        return [*published, *self.own_data, *self._finder.in_copies()]

    def bfile_beside(self) -> StoredTerms | None:
        is_file = self._path is not STANDARD_INPUT
        return self._finder.bfile_in(os.path.dirname(self._path)) if is_file else None

    def findings(self) -> Iterator[Finding]:
        """About sources that could not be used."""
        name, entries = self._name, self._options.entries
        if name and entries and all(entry.sequence != name for entry in entries):
            message = f"{self._options.entries_path} has no entry for {name}"
            yield Finding(self._path, None, "error", "a-number", message)
        for fault in self._finder.faults:
            yield Finding(self._path, None, "warning", "unusable-source", f"{UNUSABLE}: {fault}")

    def close(self) -> None:
        if self.generator:
            self.generator.close()
