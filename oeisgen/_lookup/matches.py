"""The matches of a list of terms, ready to be told."""

import re
from collections.abc import Iterable
from operator import eq
from typing import NamedTuple

from oeisgen._formats.names import is_a_number
from oeisgen._library.background import background_of
from oeisgen._library.known_terms import Copies, Surroundings
from oeisgen._lookup.disguises import Side
from oeisgen._lookup.index_file import Index, open_index
from oeisgen._lookup.records import entries
from oeisgen._lookup.relations import Given, Relation, solved
from oeisgen._lookup.results import Match, Matches
from oeisgen._lookup.search import Ranked, ranked_relations, simplest_relation
from oeisgen._lookup.wording import disguise_of, formula_of

_ASSUMED = "is taken to have offset"
_LEAST_SHARED = 4  # terms, for a duplicate
_MOST_UNSHARED = 3  # first terms, by which editors do not tell two sequences apart
_NAMED = 3  # of the entries that have the terms by what may be chance


class Duplicates(NamedTuple):
    """`is_published` if the index has this very DATA under the same A-number."""

    matches: list[Match]
    is_published: bool
    searched: str


def matches_of(
    terms: list[int], offset: int, copies: Copies, limit: int, remarks: list[str]
) -> Matches:
    given = Given(terms, offset)
    with open_index(copies.cache.index_path) as index:
        ranked = ranked_relations(index, given, limit)
        searched = _searched(index)
    unlikely = [each for each in ranked if each.is_unlikely]
    matches = [_match_of(each, given, copies) for each in unlikely[:limit]]
    if len(unlikely) > limit:
        remarks = [*remarks, "There are more matches; a higher limit shows them."]
    if any(_ASSUMED in each.relation for each in matches):
        remarks = [*remarks, "Dumps do not tell offsets; `oeisgen fetch` gets an entry's own."]
    if not any(each.is_exact for each in unlikely):
        remarks = [*remarks, *_on_chance([each for each in ranked if each.is_exact])]
    return Matches(matches, range(offset, offset + len(terms)), searched, remarks)


def duplicates_of(sequence: str, terms: list[int], offset: int, copies: Copies) -> Duplicates:
    """Other entries that have this DATA, but for a few first terms."""
    given = Given(terms, offset)
    with open_index(copies.cache.index_path) as index:
        ranked = ranked_relations(index, given, _NAMED, [Side()])
        own = index.entry_named(sequence) if is_a_number(sequence) else None
        searched = _searched(index)
    matches = [
        _match_of(each, given, copies)
        for each in ranked
        if each.is_unlikely and _is_duplicate(each.relation, sequence)
    ]
    is_published = own is not None and _begin_alike(own.terms, terms)
    return Duplicates(matches[:_NAMED], is_published, searched)


def _is_duplicate(found: Relation, sequence: str) -> bool:
    is_aligned = abs(found.shift) <= _MOST_UNSHARED and found.matched >= _LEAST_SHARED
    is_withdrawn = re.match("Duplicate of|Erroneous", found.entry.name)
    return found.is_plain and is_aligned and found.entry.sequence != sequence and not is_withdrawn


def _begin_alike(first: Iterable[int], second: Iterable[int]) -> bool:
    return all(map(eq, first, second))


def _searched(index: Index) -> str:
    return f"{entries(len(index.arrays.numbers))} indexed on {index.built}"


def _match_of(ranked: Ranked, given: Given, copies: Copies) -> Match:
    found = solved(_with_its_offset(ranked.relation, given, copies), given)
    entry, formula = found.entry, formula_of(found, given)
    if entry.offset is None:
        formula += f"; {entry.sequence} {_ASSUMED} {found.offset}"
    wrong = None if found.wrong is None else given.offset + found.wrong
    bits = int(ranked.evidence)
    return Match(
        entry.sequence, entry.name, formula, found.matched, disguise_of(found), bits, wrong
    )


def _with_its_offset(found: Relation, given: Given, copies: Copies) -> Relation:
    """Dumps have none. An entry at hand tells it, if it begins as the indexed one does."""
    entry = found.entry
    if entry.offset is not None:
        return found
    known = background_of(entry.sequence, None, Surroundings(copies))
    if not (known and known.opening and _begin_alike(known.opening, entry.terms)):
        return found
    entry = entry._replace(offset=known.offset)
    return simplest_relation(given, entry, found.ours, found.theirs, found.shift) or found


def _on_chance(exact: list[Ranked]) -> list[str]:
    if not exact:
        return []
    names = [each.relation.entry.sequence for each in exact[:_NAMED]]
    where = ", ".join(names) + " and others" * (len(exact) > _NAMED)
    return [f"They occur in {where}, but that may well be chance; give more terms."]
