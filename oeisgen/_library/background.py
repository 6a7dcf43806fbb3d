"""What the files at hand tell of a sequence before it has a definition."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from oeisgen._builtin.shipped import shipped_terms
from oeisgen._errors import PathError
from oeisgen._findings import Finding
from oeisgen._formats.bfile_reader import TermLines, scan_bfile
from oeisgen._formats.bfile_writer import file_name
from oeisgen._formats.entry import Entry
from oeisgen._formats.text import open_text
from oeisgen._library.known_terms import Finder, Surroundings


class Background(NamedTuple):
    offset: int
    opening: tuple[int, ...]
    title: str = ""
    entry: Entry | None = None

    @classmethod
    def of(cls, entry: Entry) -> "Background":
        return cls(entry.offset or 0, tuple(entry.terms), entry.name, entry)

    @property
    def is_array(self) -> bool:
        return re.search("anti-?diagonals", self.title) is not None and "riangle" not in self.title

    @property
    def is_rising(self) -> bool:
        return self.is_array and re.search("ascending|rising|upward", self.title) is not None


def background_of(name: str, file: str | None, surroundings: Surroundings) -> Background | None:
    """From its entry, or else from the terms that come with oeisgen."""
    if entry := entry_at_hand(name, file, surroundings):
        return Background.of(entry)
    shipped = shipped_terms(name)
    return Background(shipped.offset, shipped.opening) if shipped else None


def entry_at_hand(name: str, file: str | None, surroundings: Surroundings) -> Entry | None:
    return found[0] if (found := entry_with_its_file(name, file, surroundings)) else None


def entry_with_its_file(
    name: str, file: str | None, surroundings: Surroundings
) -> tuple[Entry, str | None] | None:
    finder = Finder(name, surroundings.copies)
    for folder in _folders(file, surroundings):
        finder.entries_in(folder)
    finder.entries_in_copies()
    given = [(each, None) for each in surroundings.entries]
    for entry, path in chain(given, zip(finder.entries, finder.entry_files, strict=True)):
        if entry.sequence == name and entry.offset is not None:
            return entry, path
    return None


def offset_of_bfile(
    name: str | None, file: str | None, surroundings: Surroundings
) -> tuple[int, str] | None:
    """The first index of a b-file that is in use or at hand, and its path."""
    folders = _folders(file, surroundings) if name else ()
    at_hand = (os.path.join(folder, file_name(name or "")) for folder in folders)
    replaced = [*map(os.path.realpath, surroundings.in_use if surroundings.is_replacing else ())]
    for path in filter(os.path.isfile, chain(surroundings.in_use, at_hand)):
        if os.path.realpath(path) in replaced:
            continue
        with suppress(PathError), open_text(path) as source:
            for item in scan_bfile(source, path):
                if isinstance(item, TermLines) and item.indices.step > 0:
                    return item.indices.start, os.path.normpath(path)
                if isinstance(item, TermLines) or (
                    isinstance(item, Finding) and item.severity == "error"
                ):
                    break
    return None


def _folders(file: str | None, surroundings: Surroundings) -> Iterator[str]:
    yield from map(os.path.dirname, surroundings.in_use)
    yield from [os.path.dirname(file)] if file else []
    yield os.curdir
