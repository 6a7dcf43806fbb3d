"""The matches of a list of terms, ready to be told."""

import re
from collections.abc import Iterable
from operator import eq
from typing import NamedTuple

from oeisgen._formats.names import is_a_number
from oeisgen._library.background import background_of
from oeisgen._library.known_terms import Copies, Surroundings
from oeisgen._lookup.disguises import Side
from oeisgen._lookup.index_file import Index, IndexedEntry, open_index
from oeisgen._lookup.records import entries
from oeisgen._lookup.relations import Given, Relation, solved
from oeisgen._lookup.results import Match, Matches
from oeisgen._lookup.search import Ranked, ranked_relations, simplest_relation
from oeisgen._lookup.wording import disguise_of, formula_of

_LEAST_SHARED = 4  # terms, for a duplicate
_MOST_UNSHARED = 3  # first terms, by which editors do not tell two sequences apart
_NAMED = 3  # of the entries that have the terms by what may be chance


class Duplicates(NamedTuple):
    """`is_published` if the index has this very DATA under the same A-number.

    `by_chance` names the entries that have it too, though it is too short to tell much.
    """

    matches: list[Match]
    by_chance: str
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
    told = [_as_told(each, given, copies) for each in unlikely[:limit]]
    if len(unlikely) > limit:
        remarks = [*remarks, "There are more matches; a higher limit shows them."]
    if any(each.relation.entry.offset is None for each in told):
        remarks = [*remarks, "Dumps do not tell offsets; `oeisgen fetch` gets an entry's own."]
    exact = [each for each in ranked if each.is_exact]
    if exact and not any(each.is_unlikely for each in exact):
        doubt = f"They occur in {_named(exact)}, but that may well be chance; give more terms."
        remarks = [*remarks, doubt]
    matches = [_match_of(each, given) for each in told]
    return Matches(matches, range(offset, offset + len(terms)), searched, remarks)


def duplicates_of(sequence: str, terms: list[int], offset: int, copies: Copies) -> Duplicates:
    """Other entries that have this DATA, but for a few first terms."""
    given = Given(terms, offset)
    with open_index(copies.cache.index_path) as index:
        ranked = ranked_relations(index, given, _NAMED, [Side()])
        own = index.entry_named(sequence) if is_a_number(sequence) else None
        searched = _searched(index)
    alike = [each for each in ranked if _is_duplicate(each.relation, sequence)]
    told = [_as_told(each, given, copies) for each in alike[:_NAMED] if each.is_unlikely]
    by_chance = _named([each for each in alike if each.is_exact and not each.is_unlikely])
    is_published = own is not None and _begin_alike(own.terms, terms)
    return Duplicates([_match_of(each, given) for each in told], by_chance, is_published, searched)


def indexed_entry(sequence: str, copies: Copies) -> IndexedEntry | None:
    with open_index(copies.cache.index_path) as index:
        return index.entry_named(sequence)


def _is_duplicate(found: Relation, sequence: str) -> bool:
    is_aligned = abs(found.shift) <= _MOST_UNSHARED and found.matched >= _LEAST_SHARED
    is_alike = found.is_unchanged and (found.wrong is None or found.wrong < _MOST_UNSHARED)
    is_withdrawn = re.match("Duplicate of|Erroneous", found.entry.name)
    return is_alike and is_aligned and found.entry.sequence != sequence and not is_withdrawn


def _begin_alike(first: Iterable[int], second: Iterable[int]) -> bool:
    return all(map(eq, first, second))


def _searched(index: Index) -> str:
    return f"{entries(len(index.arrays.numbers))} indexed on {index.built}"


def _as_told(ranked: Ranked, given: Given, copies: Copies) -> Ranked:
    found = solved(_with_its_offset(ranked.relation, given, copies), given)
    if found.wrong and found.wrong == found.places.start:  # it just begins one term later
        found = found._replace(places=found.places[1:], wrong=None)
    return ranked._replace(relation=found)


def _match_of(ranked: Ranked, given: Given) -> Match:
    found = ranked.relation
    entry, formula = found.entry, formula_of(found, given)
    if entry.offset is None:
        formula += f"; {entry.sequence} is taken to have offset {found.offset}"
    wrong = None if found.wrong is None else given.offset + found.wrong
    untested = len(given.after(found.ours)) - found.places.stop
    evidence = found.matched, disguise_of(found), int(ranked.evidence), wrong, untested
    return Match(entry.sequence, entry.name, formula, *evidence)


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


def _named(ranked: list[Ranked]) -> str:
    names = [each.relation.entry.sequence for each in ranked[:_NAMED]]
    return ", ".join(names) + " and others" * (len(ranked) > _NAMED)
