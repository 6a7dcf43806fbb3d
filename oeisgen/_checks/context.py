"""The options of a check, and the sources that they give for a sequence."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from oeisgen._builtin.shipped import references_for
from oeisgen._checks.sources import Generated, Listed, Source, Stored
from oeisgen._errors import FormatError, PathError
from oeisgen._findings import Finding, Severity
from oeisgen._formats.bfile_reader import Survey, survey_bfile
from oeisgen._formats.bfile_writer import file_name
from oeisgen._formats.entry import Entry
from oeisgen._formats.entry_reader import entry_form, read_entries
from oeisgen._formats.names import is_a_number
from oeisgen._formats.text import LFS_POINTER, STANDARD_INPUT, head_of
from oeisgen._library.cache import Cache
from oeisgen._library.clone import Clone
from oeisgen._library.registry import find

DEFAULT_TIME_LIMIT = 60.0  # seconds of computing for each file


@dataclass(frozen=True)
class Context:
    cache: Cache
    clone: Clone | None = None
    sequence: str | None = None
    entries: tuple[Entry, ...] = ()  # those given by the caller, from `entries_path`
    entries_path: str = ""
    time_limit: float = DEFAULT_TIME_LIMIT
    require_generator: bool = False

    @property
    def incomplete(self) -> Severity:
        """How bad it is for a term to go without the generator."""
        return "error" if self.require_generator else "warning"

    def generator(self, name: str | None) -> Generated | None:
        sequence = find(name) if name else None
        return Generated(sequence, self.time_limit) if sequence else None


class Evidence:
    """The published terms of one sequence. `findings` tells of sources that could not be used."""

    def __init__(self, context: Context, name: str | None, path: str) -> None:
        self._context, self._name, self._path = context, name, path
        self.findings: list[Finding] = []
        self.last_of_own_data: int | None = None  # in the entry that goes with the file

    def for_bfile(self) -> list[Source]:
        sources = self.for_entry()
        if self._name and self._path is not STANDARD_INPUT and not self._context.entries:
            for suffix in (".seq", ".json", ".txt"):
                beside = Path(self._path).with_name(self._name + suffix)
                if suffix != ".txt" or entry_form(head_of(beside)):
                    sources += self._own(self._entry(beside, f"the DATA of {beside.name}"))
        return sources

    def for_entry(self) -> list[Source]:
        name, context = self._name, self._context
        if name is None:
            return []
        sequence = find(name)
        references = references_for(sequence) if sequence else []
        sources: list[Source] = [
            Listed(each.source, each.offset, each.terms) for each in references
        ]
        sources += self._own(self._given(name))
        if not is_a_number(name):
            return sources
        for place, copy in (("the cache", context.cache), ("the clone", context.clone)):
            if copy is not None:
                sources += self._entry(copy.path(name, "entry"), f"the entry in {place}")
                survey = self._survey(copy.path(name, "b-file"))
                # A synthesized b-file only repeats DATA.
                if survey and not survey.synthesized:
                    sources.append(Stored(f"the b-file in {place}", survey))
        return sources

    def bfile_beside(self) -> Survey | None:
        if self._path is STANDARD_INPUT or not (self._name and self._name.isidentifier()):
            return None
        return self._survey(Path(self._path).with_name(file_name(self._name)))

    def _own(self, sources: Iterator[Listed]) -> Iterator[Listed]:
        for source in sources:
            self.last_of_own_data = source.last
            yield source

    def _given(self, name: str) -> Iterator[Listed]:
        entries, path = self._context.entries, self._context.entries_path
        matching = [entry for entry in entries if entry.sequence == name]
        if entries and not matching:
            message = f"{path} has no entry for {name}"
            self.findings.append(Finding(self._path, None, "error", "a-number", message))
        for entry in matching:
            yield from self._data(entry, path, f"the DATA of {path}")

    def _entry(self, path: Path, label: str) -> Iterator[Listed]:
        if not self._is_another_file(path):
            return
        try:
            entries = [entry for entry in read_entries(path) if entry.sequence == self._name]
        except (FormatError, PathError) as error:
            self._unusable(str(error))
            return
        if not entries:
            self._unusable(f"{path} has no entry for {self._name}")
        for entry in entries[:1]:
            yield from self._data(entry, str(path), label)

    def _data(self, entry: Entry, path: str, label: str) -> Iterator[Listed]:
        if entry.offset is not None:
            yield Listed(label, entry.offset, dict(enumerate(entry.terms, entry.offset)))
        elif entry.terms:
            self._unusable(f"{path} has no offset")

    def _survey(self, path: Path) -> Survey | None:
        # A clone holds pointers unless asked otherwise, so one there is nothing to warn of.
        if not self._is_another_file(path) or head_of(path).startswith(LFS_POINTER):
            return None
        try:
            survey = survey_bfile(str(path))
        except (FormatError, PathError) as error:
            self._unusable(str(error))
            return None
        return survey if survey.indices else None

    def _is_another_file(self, path: Path) -> bool:
        """A file proves nothing about itself."""
        return os.path.isfile(path) and not (
            os.path.isfile(self._path) and os.path.samefile(path, self._path)
        )

    def _unusable(self, reason: str) -> None:
        message = f"a source could not be compared with: {reason}"
        self.findings.append(Finding(self._path, None, "warning", "unusable-source", message))
