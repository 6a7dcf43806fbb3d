"""The index against a plain search through every place of every entry."""

import os
import random
from fractions import Fraction
from math import inf

import numpy as np
import pytest

from oeisgen import build_index
from oeisgen._library.cache import Cache
from oeisgen._lookup.candidates import Probe, candidates
from oeisgen._lookup.index_file import open_index
from oeisgen._lookup.windows import PRIME, WIDTH, inverses, residues_of, windows
from small_oeis import Made, write_dumps

SCALE = int(os.environ.get("OEISGEN_TEST_SCALE", "1"))


def keys_of(terms):
    residues = np.array(residues_of(terms), np.uint16)
    return windows(residues, np.array([0, len(terms)]), 31)[1].tolist()


def test_the_inverses():
    assert (inverses()[1:] * np.arange(1, PRIME) % PRIME == 1).all()


@pytest.mark.parametrize("size", [2, 2**16, 2**64, 10**50])
def test_a_key_survives_any_affine_change(size):
    rng = random.Random(size)
    terms = [rng.randint(-size, size) for _ in range(300)]
    for factor, constant in (-1, 0), (PRIME - 1, PRIME - 1), (10**30 + 1, -(2**63)):
        assert keys_of([factor * term + constant for term in terms]) == keys_of(terms)
    assert len(set(keys_of(terms))) > (100 if size == 2 else 290)


def test_no_window_is_constant_or_lies_across_two_lists():
    residues = np.array([1, 1, 1, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11], np.uint16)
    assert windows(residues, np.array([0, 6, 10, 15]), 8)[0].tolist() == [1, 10]


def has_an_affine_match(given, terms):
    for shift in range(WIDTH - len(given), len(terms) - WIDTH + 1):
        points = [(x, terms[i + shift]) for i, x in enumerate(given) if 0 <= i + shift < len(terms)]
        x0, y0 = points[0]
        slopes = {
            Fraction(x - x0, y - y0) if y != y0 else None for x, y in points if (x, y) != (x0, y0)
        }
        if len(slopes) == 1 and slopes.pop():
            return True
    return False


def test_the_index_finds_just_what_a_plain_search_does():
    rng = random.Random(1)
    lists = [[rng.randint(-1, 3) for _ in range(rng.randint(5, 30))] for _ in range(80)]
    build_index(*write_dumps(".", {f"A{i:06}": Made("N.", 0, x) for i, x in enumerate(lists)}))
    hits = 0
    with open_index(Cache().index_path) as index:
        step_bits = [0 if name == "same" else inf for name in index.steps]
        for _ in range(8 * SCALE):
            source, start = rng.choice(lists), rng.randint(0, 9)
            given = [3 * x + 10**20 for x in (source + source + source)[start : start + 7]]
            found = candidates(index, [Probe(given, 9, step_bits, 10**6)], 1000)
            expected = {i for i, terms in enumerate(lists) if has_an_affine_match(given, terms)}
            assert {each.entry for each in found} == expected
            hits += len(expected)
    assert hits > 6 * SCALE
