"""The keys of the index. They are part of its format, and must not change within a version.

A window is five consecutive terms. Its key is made of the ratios of its four differences modulo a
prime, so it is the same for u*a(n) + v as for a(n), wherever the window stands.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

Residues = NDArray[np.uint16]
Numbers = NDArray[np.int64]

PRIME = 65521
WIDTH = 5

_GENERATOR = 17  # of the nonzero residues
_MIXER = np.uint64(0x9E37_79B9_7F4A_7C15)


def residues_of(terms: Iterable[int]) -> list[int]:
    return [term % PRIME for term in terms]


@cache
def inverses() -> Numbers:
    """Of each residue; 0 for 0."""
    powers = np.ones(1, np.int64)
    while len(powers) < PRIME:
        powers = np.concatenate([powers, powers * pow(_GENERATOR, len(powers), PRIME) % PRIME])
    table = np.zeros(PRIME, np.int64)
    table[powers[:PRIME]] = powers[:PRIME][::-1]
    return table


def windows(residues: Residues, bounds: Numbers, bits: int) -> tuple[Numbers, Numbers]:
    """Where each window begins, and its key of so many bits. Constant windows have none.

    The residues are those of several lists, and list i lies between bounds[i] and bounds[i + 1].
    """
    ends = np.repeat(bounds[1:], np.diff(bounds))
    places = np.flatnonzero(np.arange(len(residues)) + WIDTH <= ends)
    differences = np.mod(np.diff(residues.astype(np.int32)), PRIME)
    steps = [differences[places + i].astype(np.uint32) for i in range(WIDTH - 1)]
    leading = steps[-1]
    for step in steps[-2::-1]:
        leading = np.where(step != 0, step, leading)
    inverse = inverses().astype(np.uint32)[leading]
    mixed = np.zeros(len(places), np.uint64)
    for step in steps:  # a product of two residues fits 32 bits, and the mixing is meant to wrap
        mixed = (mixed ^ (step * inverse % np.uint32(PRIME))) * _MIXER
        mixed ^= mixed >> np.uint64(29)
    keys = (mixed * _MIXER >> np.uint64(64 - bits)).astype(np.int64)
    return places[leading != 0], keys[leading != 0]
