"""Whole arrays are tested for primes exactly, by a table, a sieve or single tests."""

import random

import gmpy2
import numpy as np
import pytest

from oeisgen._rules.primes.arrays import are_prime

STRONG_PSEUDOPRIMES = [2047, 3215031751, 2152302898747, 341550071728321, 3825123056546413051]
AWKWARD = [-(2**63), -7, -2, -1, 0, 1, 2, 3, 199, 211**2, 2**61 - 1, 2**63 - 25, 2**63 - 1]


def check(values):
    expected = [value > 1 and gmpy2.is_prime(value) for value in values]
    assert are_prime(np.array(values, dtype=np.int64)).tolist() == expected


@pytest.mark.parametrize("low", [-(2**63), -3000, 0, 2**24 - 999, 2**25, 2**31 - 999, 2**63 - 4000])
@pytest.mark.parametrize("count", [0, 1, 3, 4000])
def test_consecutive_values(low, count):
    check(list(range(low, low + count)))
    check([-(2**63), 0, *range(low, low + count)])


@pytest.mark.parametrize("bits", [8, 20, 32, 53, 63])
def test_scattered_values(bits):
    chance = random.Random(bits)
    values = [chance.randrange(-(2**bits) // 8, 2**bits) for _ in range(5000)]
    check(values)
    check(values + AWKWARD + STRONG_PSEUDOPRIMES + list(range(300)))


def test_the_shape_is_kept():
    assert are_prime(np.arange(6).reshape(2, 3).T).tolist() == [[0, 1], [0, 0], [1, 1]]
