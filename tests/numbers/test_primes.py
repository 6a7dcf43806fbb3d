"""The segmented sieve, against the plain sieve of Eratosthenes and a test of each number."""

from math import isqrt

import numpy as np
import pytest
from gmpy2 import is_prime, next_prime

from oeisgen._numbers.primes import inverses_of_ten, prime_blocks, primes_between


def eratosthenes(high):
    flags = np.ones(high, dtype=bool)
    flags[:2] = False
    for d in range(2, isqrt(high) + 1):
        if flags[d]:
            flags[d * d :: d] = False
    return np.flatnonzero(flags)


def one_by_one(low, high):
    return [k for k in range(low, high) if is_prime(k)]


@pytest.mark.parametrize("around", [32, 128, 127**2, 128**2, 131**2, 131 * 137, 257**2])
def test_every_pair_of_ends_near_a_change_of_method(around):
    primes = one_by_one(around - 12, around + 20)
    for low in range(around - 12, around + 20):
        for high in range(low - 2, around + 20):
            assert primes_between(low, high).tolist() == [p for p in primes if low <= p < high]


@pytest.mark.parametrize("around", [2**31, 2**32, 65537**2, 1_000_003**2, 3 * 10**12])
def test_far_segments(around):
    for low, high in ((-3000, 3000), (0, 1), (-50, 0), (-50, 1), (1, 50)):
        low, high = around + low, around + high
        assert primes_between(low, high).tolist() == one_by_one(low, high)


def test_segments_about_as_long_as_one_or_two_patterns():
    primes, low = eratosthenes(10**6), 300_007
    for numbers in (24 * 2**13, 48 * 2**13):
        for high in range(low + numbers - 12_500, low + numbers + 50, 23):
            expected = primes[primes.searchsorted(low) : primes.searchsorted(high)]
            assert np.array_equal(primes_between(low, high), expected)


def test_a_segment_of_several_parts():
    assert np.array_equal(primes_between(2, 5 * 10**6), eratosthenes(5 * 10**6))


@pytest.fixture(scope="module")
def primes():
    """Far enough for the segments to reach their largest size."""
    return eratosthenes(3 * 10**7)


@pytest.mark.parametrize("index", [1, 99_999, 100_000, 1_000_000])
def test_blocks_are_consecutive_within_and_across_segments(index, primes):
    following = None
    for first, block in prime_blocks(index):
        assert first == following if following else first <= index
        following = first + len(block)
        if following > len(primes):
            break
        assert np.array_equal(block, primes[first - 1 : following - 1])


@pytest.mark.parametrize("start", [5, 2**31 - 200, 2**32 // 9, 2**32 - 200, 3 * 10**12])
def test_inverses_of_ten(start):
    primes = [int(next_prime(start))]
    while len(primes) < 50:
        primes.append(int(next_prime(primes[-1])))
    array = np.array(primes)
    assert inverses_of_ten(array).tolist() == [pow(10, -1, p) for p in primes]
    assert array.tolist() == primes
