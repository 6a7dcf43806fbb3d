"""The options of a check, and the sources that they give for one file."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from oeisgen._checks.formulas.dispatch import Dispatcher
from oeisgen._errors import DefinitionError, PathError, UsageError
from oeisgen._findings import Finding, Severity
from oeisgen._formats.entry import Entry
from oeisgen._formats.stored_terms import StoredTerms
from oeisgen._formats.text import STANDARD_INPUT
from oeisgen._library.background import entry_with_its_file
from oeisgen._library.known_terms import UNUSABLE, Copies, Finder, Surroundings, published_terms
from oeisgen._library.registry import definition_for, find
from oeisgen._runs.computed_terms import ComputedTerms
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.known import KnownTerms, ListedTerms
from oeisgen._sequence.listed import Listed

DEFAULT_TIME_LIMIT = 60.0  # seconds of computing for each file


@dataclass(frozen=True)
class CheckOptions:
    copies: Copies
    sequence: str | None = None
    program: Sequence | None = None  # a generator that no name leads to
    entries: tuple[Entry, ...] = ()  # those given by the caller, from `entries_path`
    entries_path: str = ""
    time_limit: float = DEFAULT_TIME_LIMIT
    require_generator: bool = False
    run_programs: bool = False
    require_formulas: bool = False
    formulas: Dispatcher | None = None  # None if they are not to be tested
    workforce: Workforce = Workforce()  # noqa: RUF009

    @property
    def incomplete(self) -> Severity:
        """How bad it is for a term to go without the generator."""
        return "error" if self.require_generator else "warning"


class Evidence:
    """What the file at `path` can be compared with, if it is of the sequence `name`."""

    def __init__(
        self, options: CheckOptions, name: str | None, path: str, entry: Entry | None = None
    ) -> None:
        in_use = () if path is STANDARD_INPUT else (path,)
        entries = (*options.entries, entry) if entry else options.entries
        surroundings = Surroundings(options.copies, in_use, entries, name)
        definition = _definition(options, surroundings)
        self.notices: list[str] = []  # from the generator
        if definition is None and name and options.require_generator:
            definition = self._by_its_entry(name, surroundings)
        self._options, self._name, self._path, self._definition = options, name, path, definition
        self._finder = Finder(name or "", options.copies, in_use)
        self.generator: ComputedTerms | None = None
        if definition and definition.description.is_conjecture:
            self.notices.append(f"{definition.name} rests on a guess, so it recomputes no term.")
        elif definition and definition.description.is_computed:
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
        return [*published, *self._listed(), *self.own_data, *self._finder.in_copies()]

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

    def _by_its_entry(self, name: str, surroundings: Surroundings) -> Definition | None:
        """Its DATA is compared as that of any entry at hand."""
        if (found := entry_with_its_file(name, None, surroundings)) is None:
            return None
        from oeisgen._library.derived import of_entry

        try:
            definition = definition_for(of_entry(*found, surroundings))
        except UsageError as error:
            # It has a line for each formula that failed, and a summary has only one.
            joined = str(error).replace("\n ", ";").replace(":;", ":")
            self.notices.append(" ".join(joined.split()))
            return None
        return definition._replace(description=definition.description._replace(published=()))

    def _listed(self) -> Iterator[KnownTerms]:
        """They count as published, and only if they are not the file itself."""
        if self._definition and isinstance(listed := self._definition.owner, Listed):
            file = self._definition.description.file
            if not (file and os.path.realpath(file) == os.path.realpath(self._path)):
                yield ListedTerms.in_a_row(file or "the listed terms", listed.offset, listed.terms)


def _definition(options: CheckOptions, surroundings: Surroundings) -> Definition | None:
    is_meant = options.sequence in (None, surroundings.name)
    sequence = (is_meant and options.program) or find(surroundings.name or "")
    try:
        return definition_for(sequence, surroundings) if sequence else None
    except PathError as error:  # it is the generator that cannot be had, and not the file
        raise DefinitionError(str(error)) from None
