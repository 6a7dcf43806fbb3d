"""From given terms to the relations that are worth telling."""

from math import inf
from typing import NamedTuple

from oeisgen._lookup import chance
from oeisgen._lookup.candidates import Probe, candidates
from oeisgen._lookup.disguises import Side, sides_of_given
from oeisgen._lookup.index_file import Index, IndexedEntry
from oeisgen._lookup.relations import (
    Given,
    Relation,
    bits_of_sides,
    clumsiness,
    evidence,
    relation,
)
from oeisgen._lookup.steps import SAME, UNSIGNED, step_named
from oeisgen._lookup.windows import WIDTH

_EFFORT, _EFFORT_IF_TRANSFORMED = 30_000, 1000  # places in the index
_LEAST_TESTED, _TESTED_FOR_A_MATCH = 100, 4  # candidates
_USUAL_OFFSETS = 0, 1


class Ranked(NamedTuple):
    """`evidence` is in bits. `is_exact` if the entry has the given terms just as they are.

    That is all of them, or else the first ones to the end of DATA, if those leave no doubt.
    """

    relation: Relation
    evidence: float
    is_exact: bool
    merit: float

    @property
    def is_unlikely(self) -> bool:
        return self.evidence >= chance.MARGIN


def ranked_relations(
    index: Index, given: Given, limit: int, sides: list[Side] | None = None
) -> list[Ranked]:
    """The best for each entry, best first. Those that chance explains are among them."""
    sides = sides or _useful_sides(given)
    probes = [_probe(index, given, side) for side in sides]
    best: dict[int, Ranked] = {}
    for found in candidates(index, probes, max(_LEAST_TESTED, _TESTED_FOR_A_MATCH * limit)):
        entry, theirs = index.entry(found.entry), Side(step_named(found.step))
        holding = simplest_relation(given, entry, sides[found.probe], theirs, found.shift)
        if holding is None:
            continue
        ranked = _ranked(holding, given, float(index.arrays.entry_bits[found.entry]))
        best[found.entry] = max(best.get(found.entry, ranked), ranked, key=_order)
    return sorted(best.values(), key=_order, reverse=True)


def simplest_relation(
    given: Given, entry: IndexedEntry, ours: Side, theirs: Side, shift: int
) -> Relation | None:
    """If the entry's offset is not known, the usual one with the plainer relation is assumed."""
    offsets = _USUAL_OFFSETS if entry.offset is None else (entry.offset,)
    if theirs.step.gives_indices:
        forms = [relation(given, entry, each, ours, theirs, shift) for each in offsets]
    else:  # the terms do not depend on it
        form = relation(given, entry, 0, ours, theirs, shift)
        forms = [form._replace(offset=each) for each in offsets] if form else []
    return min(filter(None, forms), key=lambda each: clumsiness(each, given), default=None)


def _ranked(found: Relation, given: Given, entry_bits: float) -> Ranked:
    bits, cost = evidence(found, given, entry_bits)
    is_enough = found.matched == len(given.terms) or bits >= chance.BEYOND_DOUBT
    is_exact = found.is_plain and found.places.start == 0 and is_enough
    merit = float(chance.weight(bits)) - cost - found.affine.bits
    return Ranked(found, bits - cost, is_exact, merit)


def _order(ranked: Ranked) -> tuple[bool, bool, float]:
    return ranked.is_unlikely, ranked.is_exact, ranked.merit


def _useful_sides(given: Given) -> list[Side]:
    """The first is that of the terms themselves. No list is sought twice."""
    sides: dict[tuple[int, ...], Side] = {}
    for side in sides_of_given(given.terms):
        if len(terms := given.after(side)) >= WIDTH or not sides:
            sides.setdefault(tuple(terms), side)
    return list(sides.values())


def _probe(index: Index, given: Given, side: Side) -> Probe:
    terms, step_bits = given.after(side), []
    for theirs in (Side(step_named(name)) for name in index.steps):
        is_allowed = theirs.step is SAME or side.step is SAME
        is_allowed |= theirs.step is UNSIGNED and side.step.drops_signs
        step_bits.append(bits_of_sides(side, theirs) if is_allowed else inf)
    bits = chance.bits_in(terms)
    if side.step.is_transform:
        bits = min(bits, given.bits_in_first(len(given.terms)))
    effort = _EFFORT if side.step is SAME else _EFFORT_IF_TRANSFORMED
    return Probe(terms, bits, step_bits, effort, side.step is SAME)
