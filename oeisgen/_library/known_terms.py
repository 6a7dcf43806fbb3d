"""Finding what is known of a sequence: with its class, beside a file, in the cache or a clone."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from oeisgen._builtin.shipped import shipped_terms
from oeisgen._errors import DefinitionError, FormatError, PathError
from oeisgen._findings import Tell
from oeisgen._formats.bfile_writer import file_name
from oeisgen._formats.names import is_a_number
from oeisgen._library.cache import Cache
from oeisgen._library.clone import Clone
from oeisgen._numbers.integers import as_integer
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.known import KnownTerms, ListedTerms

if TYPE_CHECKING:
    from oeisgen._formats.entry import Entry
    from oeisgen._formats.stored_terms import StoredTerms

AnyPath = str | os.PathLike[str]

UNUSABLE = "a source could not be compared with"


class Copies(NamedTuple):
    """The copies of the OEIS on this machine. A command also looks into the current folder."""

    cache: Cache
    clone: Clone | None
    is_for_command: bool = False

    @classmethod
    def at(
        cls,
        cache: AnyPath | None = None,
        oeisdata: AnyPath | None = None,
        is_for_command: bool = False,
    ) -> "Copies":
        oeisdata = os.environ.get("OEISGEN_OEISDATA") or None if oeisdata is None else oeisdata
        return cls(Cache(cache), None if oeisdata is None else Clone(oeisdata), is_for_command)


class Surroundings(NamedTuple):
    """Where a program's entry may be found, to settle what its user has left unsaid."""

    copies: Copies
    in_use: tuple[str, ...] = ()  # files
    entries: "tuple[Entry, ...]" = ()  # that are given, or are being checked
    name: str | None = None  # the A-number of the file that is being checked
    may_run: bool = True  # a command, to see its first index
    is_replacing: bool = False  # the file in use, which then tells nothing


def published_terms(definition: Definition) -> list[KnownTerms]:
    """The terms shipped under the sequence's name, and its own `published` if they are others."""
    name, description = definition.name, definition.description
    shipped, own = shipped_terms(name), []
    for n, value in enumerate(description.published, definition.offset):
        if (term := as_integer(value)) is None:
            raise DefinitionError(f"{name}: `published` has {value!r} for a({n})")
        own.append(term)
    known: list[KnownTerms] = [shipped] if shipped else []
    if own and not (shipped and tuple(own) == shipped.opening):
        label = (None if shipped else description.source) or "its `published` tuple"
        if description.inherits_published and not shipped:
            label = "the `published` tuple that it inherits"
        known.append(ListedTerms.in_a_row(label, definition.offset, own))
    return known


class Finder:
    """It finds each file once, and never those that are `in_use`: a file proves nothing about
    itself. `faults` tells of files that could not be used, and `entries` keeps those that could.
    """

    def __init__(self, name: str, copies: Copies, in_use: Iterable[str] = ()) -> None:
        self._name, self._copies, self._in_use = name, copies, list(in_use)
        self._taken = [path for path in self._in_use if os.path.isfile(path)]
        self.faults: list[str] = []
        self.entries: list[Entry] = []
        self.entry_files: list[str] = []  # of each

    def at_hand(self, definition: Definition, tell: Tell) -> list[KnownTerms]:
        """Beside the files in use, the sequence's own among them, and in the copies."""
        description, found = definition.description, list[KnownTerms]()
        if description.is_nameless:
            return found
        own = [description.file] if description.file else []
        files = [*self._in_use, *own]
        self._taken += filter(os.path.isfile, own)
        looks_here = self._copies.is_for_command or not description.is_built_in
        for folder in (*map(os.path.dirname, files), *[os.curdir] * looks_here):
            found += self.entries_in(folder)
            found += _unless_synthesized(self.bfile_in(folder))
        found += self.in_copies()
        for fault in self.faults:
            tell(f"Warning: {UNUSABLE}: {fault}.")
        return found

    def in_copies(self) -> list[KnownTerms]:
        found: list[KnownTerms] = []
        for place, copy in self._places():
            found += self._entry(copy.path(self._name, "entry"), f"the entry in {place}")
            bfile = self._bfile(copy.path(self._name, "b-file"), f"the b-file in {place}")
            found += _unless_synthesized(bfile)
        return found

    def entries_in_copies(self) -> None:
        """Add them to the `entries`."""
        for place, copy in self._places():
            self._entry(copy.path(self._name, "entry"), f"the entry in {place}")

    def entries_in(self, folder: str) -> list[KnownTerms]:
        found: list[KnownTerms] = []
        for suffix in (".seq", ".json", ".txt") if self._name.isidentifier() else ():
            path = Path(folder, self._name + suffix)
            found += self._entry(path, f"the DATA of {self._shown(path)}")
        return found

    def bfile_in(self, folder: str) -> "StoredTerms | None":
        path = Path(folder, file_name(self._name))
        return self._bfile(path, self._shown(path)) if self._name.isidentifier() else None

    def data_of(self, entry: "Entry", path: AnyPath, label: str) -> Iterator[KnownTerms]:
        self.entries.append(entry)
        self.entry_files.append(os.fspath(path))
        if entry.offset is not None:
            yield ListedTerms(label, entry.offset, [Block(entry.offset, entry.terms)])
        elif entry.terms:
            self.faults.append(f"{os.fspath(path)} has no offset")

    def _places(self) -> Iterator[tuple[str, Cache | Clone]]:
        if is_a_number(self._name):
            yield "the cache", self._copies.cache
            yield from [("the clone", self._copies.clone)] if self._copies.clone else []

    def _entry(self, path: Path, label: str) -> list[KnownTerms]:
        if not self._takes(path):
            return []
        from oeisgen._formats.entry_reader import entry_form, read_entries
        from oeisgen._formats.text import head_of

        if path.name == f"{self._name}.txt" and not entry_form(head_of(path)):  # it may be anything
            return []
        try:
            entries = [entry for entry in read_entries(path) if entry.sequence == self._name]
        except (FormatError, PathError) as error:
            self.faults.append(str(error))
            return []
        if not entries:
            self.faults.append(f"{path} has no entry for {self._name}")
            return []
        return list(self.data_of(entries[0], path, label))

    def _bfile(self, path: Path, label: str) -> "StoredTerms | None":
        if not self._takes(path):
            return None
        from oeisgen._formats.stored_terms import StoredTerms
        from oeisgen._formats.text import LFS_POINTER, head_of

        # A clone holds pointers unless asked otherwise, so one there is nothing to warn of.
        if head_of(path).startswith(LFS_POINTER):
            return None
        try:
            stored = StoredTerms(label, str(path))
        except (FormatError, PathError) as error:
            self.faults.append(str(error))
            return None
        return stored if stored.indices else None

    def _shown(self, path: Path) -> str:
        """By its name alone if it lies beside the first file in use."""
        folder = os.path.dirname(self._in_use[0]) if self._in_use else os.curdir
        is_beside = os.path.realpath(path.parent) == os.path.realpath(folder)
        return path.name if is_beside else str(path)

    def _takes(self, path: Path) -> bool:
        """An empty file is one that the shell has just opened for this command's output."""
        is_there = os.path.isfile(path) and os.path.getsize(path) > 0
        if not is_there or any(os.path.samefile(path, taken) for taken in self._taken):
            return False
        self._taken.append(str(path))
        return True


def _unless_synthesized(bfile: "StoredTerms | None") -> list[KnownTerms]:
    """A synthesized b-file only repeats DATA."""
    return [bfile] if bfile and not bfile.survey.synthesized else []
