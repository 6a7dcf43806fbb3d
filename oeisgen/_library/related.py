"""The other sequences that an entry's formulas name: their terms at hand, and their generators."""

import re
from dataclasses import replace
from functools import cache

from oeisgen._errors import OeisgenError
from oeisgen._formats.entry import Entry
from oeisgen._formats.example_rows import row_lengths
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.terms import Resolver, Terms
from oeisgen._formulas.tree import is_a_number
from oeisgen._formulas.unknown_names import unknown_name
from oeisgen._formulas.well_known import well_known
from oeisgen._library.known_terms import Copies, Finder
from oeisgen._library.registry import canonical_name, find_definition
from oeisgen._sequence.known import KnownTerms

_MOST_TERMS = 10**5  # of a b-file
_KINDS = (("cons", "Decimal expansion"), ("tabf", ".*[Ii]rregular"))


class Sequences:
    def __init__(self, copies: Copies, folder: str | None) -> None:
        self._copies, self._folder = copies, folder
        self._find = cache(self._found)

    def resolver(self, subject: Terms) -> Resolver:
        def resolve(name: str) -> Terms:
            if not is_a_number(name):
                raise unknown_name(name)
            name = canonical_name(name)
            if (terms := subject if name == subject.name else self._find(name)) is None:
                raise UnreadError(f"no terms of {name} are at hand")
            return terms

        return resolve

    def of_entry(self, entry: Entry, terms: list[int]) -> Terms:
        """A generator may tell how its table is laid out, but none of its terms."""
        listed = _listed(entry, terms)
        definition = find_definition(entry.sequence) if listed.is_table else None
        is_same = definition and definition.offset == entry.offset
        return (
            replace(listed, layout=definition.regular_layout) if definition and is_same else listed
        )

    def _found(self, name: str) -> Terms | None:
        try:
            definition = find_definition(name)
        except OeisgenError as error:
            raise UnreadError(str(error)) from None
        if definition:
            return Terms.computed(definition)
        finder = Finder(name, self._copies)
        if self._folder is not None:
            finder.entries_in(self._folder)
        if not finder.entries:
            finder.entries_in_copies()
        entry = next((each for each in finder.entries if each.offset is not None), None)
        later, function = cache(lambda: self._in_bfiles(finder)), well_known(name)
        if function and not (entry and entry.offset != function.offset):
            return replace(function, values=entry.terms if entry else [])
        if entry is None:
            offset, values = later()
            return Terms(name, offset, values) if values else None

        def term(n: int) -> int | None:
            offset, values = later()
            return (
                values[n - offset] if offset == entry.offset and n - offset < len(values) else None
            )

        return replace(_listed(entry, entry.terms), later=term)

    def _in_bfiles(self, finder: Finder) -> tuple[int, list[int]]:
        beside = None if self._folder is None else finder.bfile_in(self._folder)
        files: list[KnownTerms] = [beside] if beside else finder.in_copies()
        for file in files:
            blocks = file.blocks(range(file.offset, file.offset + _MOST_TERMS))
            return file.offset, [term for block in blocks for term in block.terms]
        return 0, []


def _listed(entry: Entry, terms: list[int]) -> Terms:
    """A copy without keywords may still tell its kind by its name."""
    keywords = entry.keywords or [word for word, name in _KINDS if re.match(name, entry.name)][:1]
    listed = Terms(entry.sequence, entry.offset or 0, terms, None, frozenset(keywords), entry.name)
    return replace(listed, row_lengths=row_lengths(entry, terms))
