"""The rows of the index that agree with given lists modulo a prime. Nothing here is trusted."""

from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oeisgen._lookup import MOST_TERMS
from oeisgen._lookup.chance import AFFINE_BITS, BEYOND_DOUBT, PLACE_BITS, WRONG_TERM_BITS, weight
from oeisgen._lookup.index_file import Index
from oeisgen._lookup.windows import PRIME, WIDTH, Numbers, inverses, residues_of, windows

_ANCHORS = 60  # first windows of a list, through which it is sought
_EARLY = range(3, 16)  # windows that nearly any entry with these terms has
_THINNED_FOR_ONE = 100  # places that may be glanced at for each that is examined
# Distances from the anchor, after which the failures are dropped
_STAGES = (0, 2, 6, 16, MOST_TERMS)
_FINALISTS = 2000  # that go through the last stage


class Probe(NamedTuple):
    """A list to seek. `step_bits` has the cost of each of the index's steps; infinity bars it.

    `effort` is how many places are examined. `bits` is the most that a match can have.
    """

    terms: list[int]
    bits: float
    step_bits: list[float]
    effort: int
    may_have_a_wrong_term: bool = False


class Candidate(NamedTuple):
    """Place i of the probe lies at place i + `shift` of the row."""

    probe: int
    entry: int
    step: str
    shift: int


class _Pairs(NamedTuple):
    """Places of the probes against places of the rows, with given = factor*indexed + constant."""

    probe: Numbers
    given: Numbers
    row: Numbers
    indexed: Numbers
    factor: Numbers
    constant: Numbers
    misses: Numbers

    def only(self, chosen: NDArray[np.bool_] | Numbers) -> "_Pairs":
        return _Pairs(*(each[chosen] for each in self))


def candidates(index: Index, probes: list[Probe], most: int) -> list[Candidate]:
    """The most promising first."""
    sieve = _Sieve(index, probes)
    pairs = sieve.anchored()
    for near, far in pairwise(_STAGES):
        if far == _STAGES[-1]:
            pairs = sieve.best(pairs, _FINALISTS)
        pairs = sieve.surviving(pairs, near, far)
    pairs = sieve.best(pairs, most)
    arrays = index.arrays
    steps = [index.steps[each] for each in arrays.row_steps[pairs.row]]
    entries, shifts = arrays.row_entries[pairs.row].tolist(), sieve.shifts(pairs).tolist()
    return list(map(Candidate, pairs.probe.tolist(), entries, steps, shifts))


class _Sieve:
    def __init__(self, index: Index, probes: list[Probe]) -> None:
        self._index, self._arrays, self._probes = index, index.arrays, probes
        terms = chain.from_iterable(probe.terms for probe in probes)
        self._residues = np.array(residues_of(terms), np.uint16)
        self._bounds = np.array([0, *accumulate(len(probe.terms) for probe in probes)])
        self._step_bits = np.array([probe.step_bits for probe in probes])
        self._allowed_misses = np.array([probe.may_have_a_wrong_term for probe in probes], int)

    def anchored(self) -> _Pairs:
        """The pairs whose windows agree, each alignment once."""
        anchors, keys = windows(self._residues, self._bounds, self._index.key_bits)
        starts, stops = (self._arrays.key_bounds[keys + i].astype(int) for i in (0, 1))
        found: list[tuple[int, Numbers]] = []
        for probe, first in zip(self._probes, self._bounds, strict=False):
            reach = first + min(len(probe.terms), _ANCHORS)
            own = np.flatnonzero((anchors >= first) & (anchors < reach))
            found += self._through_windows(probe, anchors[own], starts[own], stops[own])
        by_windows = self._fitted(self._joined(found))
        plain = self._joined(self._without_windows(anchors))
        pairs = _Pairs(*map(np.concatenate, zip(by_windows, plain, strict=True)))
        return pairs.only(np.isfinite(self._costs_of_steps(pairs)))

    def _through_windows(
        self, probe: Probe, anchors: Numbers, starts: Numbers, stops: Numbers
    ) -> list[tuple[int, Numbers]]:
        """The rarest windows first, and a few of the others if no early one is among those."""
        found, effort, crowded = [], probe.effort, []
        for i in np.argsort(stops - starts, kind="stable").tolist():
            effort -= stops[i] - starts[i]
            if effort >= 0:
                found.append((anchors[i], self._arrays.places[starts[i] : stops[i]]))
            else:
                crowded.append(i)
        early = [i for i in _EARLY if i < len(anchors) and i not in crowded]
        if early and early[-1] - early[0] >= WIDTH * probe.may_have_a_wrong_term:
            return found
        ends = [min(crowded), max(crowded)] if crowded and probe.may_have_a_wrong_term else []
        for i in dict.fromkeys([*crowded[:1], *ends]):
            places = self._arrays.places[starts[i] : stops[i]]
            found.append((anchors[i], self._thinned(places, anchors[i], probe.effort)))
        return found

    def _thinned(self, places: Numbers, anchor: int, effort: int) -> Numbers:
        """Those with the same rise across the window, and then ever more of the same terms."""
        residues, last = self._arrays.residues, WIDTH - 1
        places = places[: effort * _THINNED_FOR_ONE].astype(int)
        rise = int(self._residues[anchor + last]) - int(self._residues[anchor])
        rises = residues[places + last].astype(np.int32) - residues[places]
        places = places[(rises == rise % PRIME) | (rises == rise % PRIME - PRIME)]
        end = self._bounds[np.searchsorted(self._bounds, anchor, "right")]
        return self._with_the_same_terms(places, anchor, end - anchor, effort)[:effort]

    def _without_windows(self, anchors: Numbers) -> list[tuple[int, Numbers]]:
        """The first probe, as it is, where it or the entry is too short or too flat for one."""
        arrays, size = self._arrays, int(self._bounds[1])
        starts = arrays.row_bounds[:-1]
        if (anchors < size).any():
            starts = starts[np.diff(arrays.row_bounds) < WIDTH]
            return [(i, self._with_the_same_terms(starts, i, 1)) for i in range(2)]
        if len(set(self._probes[0].terms)) > 1:
            largest = int(self._residues[:size].argmax())
            starts = np.flatnonzero(arrays.residues == self._residues[largest]) - largest
        places = self._with_the_same_terms(starts[starts >= 0], 0, min(size, WIDTH))
        return [(0, places[: self._probes[0].effort])]

    def _with_the_same_terms(
        self, places: Numbers, anchor: int, count: int, few: int = 0
    ) -> Numbers:
        """For `count` terms from the anchor on, or until `few` places are left."""
        for i in range(count):
            if len(places) <= few:
                break
            residues = self._arrays.residues.take(places + i, mode="clip")
            places = places[residues == self._residues[anchor + i]]
        return places

    def _joined(self, found: list[tuple[int, Numbers]]) -> _Pairs:
        sizes = [len(places) for _, places in found]
        given = np.repeat(np.array([anchor for anchor, _ in found], int), sizes)
        indexed = np.concatenate([np.zeros(0, int), *(places for _, places in found)])
        probe = np.searchsorted(self._bounds, given, "right") - 1
        row = np.searchsorted(self._arrays.row_bounds, indexed.astype(np.uint32), "right") - 1
        zeros = np.zeros_like(given)
        return _Pairs(probe, given, row, indexed, zeros + 1, zeros, zeros)

    def _fitted(self, pairs: _Pairs) -> _Pairs:
        """With the factor and the constant that their windows call for, if any do."""
        within = np.arange(WIDTH)
        given = self._residues[pairs.given[:, None] + within].astype(int)
        indexed = self._arrays.residues[pairs.indexed[:, None] + within].astype(int)
        each, other = np.arange(len(given)), (given != given[:, :1]).argmax(axis=1)
        rise, run = given[each, other] - given[:, 0], indexed[each, other] - indexed[:, 0]
        factor = rise * inverses()[run % PRIME] % PRIME
        constant = (given[:, 0] - factor * indexed[:, 0]) % PRIME
        fits = ((factor[:, None] * indexed + constant[:, None]) % PRIME == given).all(axis=1)
        pairs = pairs._replace(factor=factor, constant=constant).only(fits)
        alignments = (pairs.indexed - pairs.given) * len(self._probes) + pairs.probe
        # Two rows may lie under one alignment, and so it is the rows that tell them apart.
        order = np.lexsort((pairs.row, alignments))
        has_new_alignment = np.diff(alignments[order], prepend=-(2**62)) != 0
        has_new_row = np.diff(pairs.row[order], prepend=-1) != 0
        return pairs.only(order[has_new_alignment | has_new_row])

    def surviving(self, pairs: _Pairs, near: int, far: int) -> _Pairs:
        """Compare the terms from `near` to `far` places before and after the window."""
        before, after = self._overlap(pairs)
        earlier = -np.arange(near + 1, min(far, before.max(initial=0)) + 1)
        later = np.arange(near + WIDTH if near else 0, min(far + WIDTH, after.max(initial=0)))
        distances = np.concatenate([earlier, later])
        is_common = (distances >= -before[:, None]) & (distances < after[:, None])
        given = self._residues.take(pairs.given[:, None] + distances, mode="clip")
        indexed = self._arrays.residues.take(pairs.indexed[:, None] + distances, mode="clip")
        expected = (pairs.factor[:, None] * indexed + pairs.constant[:, None]) % PRIME
        misses = pairs.misses + (is_common & (given != expected)).sum(axis=1)
        return pairs._replace(misses=misses).only(misses <= self._allowed_misses[pairs.probe])

    def best(self, pairs: _Pairs, most: int) -> _Pairs:
        """By a rough measure of their evidence, and one for each row and probe."""
        common, sizes = sum(self._overlap(pairs)), np.diff(self._bounds)[pairs.probe]
        bits = np.array([probe.bits for probe in self._probes])[pairs.probe] * common / sizes
        is_plain, shifts = (pairs.factor == 1) & (pairs.constant == 0), self.shifts(pairs)
        factor = np.minimum(_size(pairs.factor), _size(inverses()[pairs.factor]))
        costs = (
            self._arrays.entry_bits[self._arrays.row_entries[pairs.row]]
            + self._costs_of_steps(pairs)
            + PLACE_BITS * np.log2(1 + abs(shifts))
            + pairs.misses * (WRONG_TERM_BITS + np.log2(common) + weight(bits) / common)
            + ~is_plain * (AFFINE_BITS + factor + _size(pairs.constant))
        )
        is_exact = is_plain & (pairs.probe == 0) & (pairs.misses == 0) & (shifts >= 0)
        is_exact &= self._arrays.row_steps[pairs.row] == 0
        is_exact &= (common == sizes) | (bits >= BEYOND_DOUBT)
        order = np.lexsort((costs - weight(bits), ~is_exact))
        _, firsts = np.unique((pairs.row * len(self._probes) + pairs.probe)[order], True)
        return pairs.only(order[np.sort(firsts)[:most]])

    def shifts(self, pairs: _Pairs) -> Numbers:
        in_row = pairs.indexed - self._arrays.row_bounds[pairs.row]
        return np.asarray(in_row - (pairs.given - self._bounds[pairs.probe]))

    def _overlap(self, pairs: _Pairs) -> tuple[Numbers, Numbers]:
        """How many places the two lists share before their anchors, and from them on."""
        rows, probes = self._arrays.row_bounds, self._bounds
        return (
            np.minimum(pairs.indexed - rows[pairs.row], pairs.given - probes[pairs.probe]),
            np.minimum(rows[pairs.row + 1] - pairs.indexed, probes[pairs.probe + 1] - pairs.given),
        )

    def _costs_of_steps(self, pairs: _Pairs) -> NDArray[np.float64]:
        return np.asarray(self._step_bits[pairs.probe, self._arrays.row_steps[pairs.row]])


def _size(residues: Numbers) -> NDArray[np.float64]:
    """In bits, of the least integers with these residues."""
    return np.asarray(np.log2(1 + np.minimum(residues, PRIME - residues)))
