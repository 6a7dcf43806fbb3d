"""Primes in order, from any index on, and the inverses of 10 modulo them."""

from collections.abc import Iterator
from functools import cache
from math import isqrt, log

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

_FIRST_SEGMENT = 2**12
_LARGEST_SEGMENT = 2**23
_PART = 2**20  # places that are read at once, so that their primes need little fresh memory
_SMALL = 128  # the multiples of smaller primes are struck out by patterns
_SMALL_PRIMES = [p for p in range(2, _SMALL) if all(p % d for d in range(2, isqrt(p) + 1))]
_PATTERN = 2**13  # bytes, at most
_STRUCK = np.array(False)  # quicker to assign than Python's own
_COUNT_FROM = 10**5  # below this index, sieving from 2 is quicker than counting


def prime_blocks(index: int) -> Iterator[tuple[int, Integers]]:
    """(i, [prime(i), prime(i+1), ...]) in consecutive blocks, the first at or before `index`."""
    low = 2
    if index >= _COUNT_FROM:
        # Dusart's lower bound for prime(index) only picks the place; the count there is exact.
        ln, lnln = log(index), log(log(index))
        low = int(index * (ln + lnln - 1 + (lnln - 2.1) / ln))
    while (first := count_primes(low - 1) + 1) > index:
        low = max(2, low // 2)
    size = _FIRST_SEGMENT
    while True:
        for primes in filter(len, _primes_in_parts(low, low + size)):
            yield first, primes
            first += len(primes)
        low, size = low + size, min(2 * size, _LARGEST_SEGMENT)


def inverses_of_ten(primes: Integers) -> Integers:
    """(k p + 1) / 10, where k p is the least multiple of p that ends in 9."""
    k_by_last_digit = np.array([0, 9, 0, 3, 0, 0, 0, 7, 0, 1], dtype=np.uint64)
    ten = np.uint64(10)
    numbers = primes.view(np.uint64)  # which numpy divides twice as fast
    last_digits = numbers - numbers // ten * ten
    inverses: NDArray[np.uint64] = k_by_last_digit.take(last_digits.view(np.int64))
    inverses *= numbers
    inverses += 1
    inverses //= ten
    return inverses.view(np.int64)


def primes_between(low: int, high: int) -> Integers:
    """The primes with 2 <= low <= p < high."""
    return np.concatenate(list(_primes_in_parts(low, high)))


def _primes_in_parts(low: int, high: int) -> Iterator[Integers]:
    """The sieve has places only for 1, 5, 7, 11, ...: each k that is prime to 6 is at k // 3."""
    yield np.array([p for p in _SMALL_PRIMES if low <= p < high], dtype=np.int64)
    low = max(low, _SMALL)
    if high <= low:
        return
    first = _places_below(low)
    is_prime = _without_small_factors(first, _places_below(high))
    if high > _SMALL**2:
        _strike_larger_factors(is_prime, low, high)
    for start in range(0, len(is_prime), _PART):
        primes = is_prime[start : start + _PART].nonzero()[0].astype(np.int64, copy=False)
        # Place i stands for whichever of 3 i + 1 and 3 i + 2 is odd.
        primes *= 3
        primes += 3 * (first + start) + 1
        primes |= 1
        yield primes


def _places_below(number: int) -> int:
    return (number + 4) // 6 + number // 6


def _without_small_factors(first: int, stop: int) -> NDArray[np.bool_]:
    """Small primes have the most multiples, so theirs are struck out as bits, many at a time."""
    first_byte, skipped = divmod(first, 8)
    size = -(-stop // 8) - first_byte
    bits = np.full(size + _PATTERN, 0xFF, dtype=np.uint8)
    for prime, pattern in _patterns().items():
        width = min(len(pattern) - prime, size + 1)  # whole periods, or else a single row
        rows = bits[: -(-size // width) * width].reshape(-1, width)
        rows &= pattern[first_byte % prime :][:width]
    return np.unpackbits(bits[:size]).view(np.bool_)[skipped : skipped + stop - first]


def _strike_larger_factors(is_prime: NDArray[np.bool_], low: int, high: int) -> None:
    root = isqrt(high - 1)
    sievers = _sievers(root.bit_length())
    sievers = sievers[: sievers.searchsorted(root, side="right")]
    least_cofactors = np.maximum(sievers, -(-low // sievers))
    for residue in (1, 5):
        cofactors = least_cofactors + (residue - least_cofactors) % 6
        starts = cofactors * sievers // 3 - _places_below(low)
        hits = starts < len(is_prime)
        for start, step in zip(starts[hits].tolist(), (2 * sievers[hits]).tolist(), strict=True):
            is_prime[start::step] = _STRUCK


@cache
def _patterns() -> dict[int, NDArray[np.uint8]]:
    """A bit for each place, clear at the prime's multiples. The period is `prime` bytes."""
    patterns = {}
    for prime in _SMALL_PRIMES[2:]:
        is_coprime = np.ones(8 * prime, dtype=np.bool_)
        for multiple in (prime, 5 * prime):
            is_coprime[multiple // 3 :: 2 * prime] = False
        patterns[prime] = np.tile(np.packbits(is_coprime), _PATTERN // prime)
    return patterns


@cache
def _sievers(bits: int) -> Integers:
    """The primes of up to so many bits that have no pattern."""
    return primes_between(_SMALL, 2**bits)


def count_primes(x: int) -> int:
    """pi(x) in O(x^(3/4)) steps: Legendre's sieve, carried out on the values x // i alone."""
    if x < 2:
        return 0
    root = isqrt(x)
    up_to_root = np.arange(root + 1, dtype=np.int64)
    quotients = x // np.maximum(up_to_root, 1)
    # How many of 2..v are not yet struck out: small[v] for v <= root, large[i] for v = x // i.
    small, large = up_to_root - 1, quotients - 1
    for smaller_primes, p in enumerate(primes_between(2, root + 1).tolist()):
        last = min(root, x // (p * p))
        split = min(last, root // p)
        large[1 : split + 1] -= large[p : split * p + 1 : p] - smaller_primes
        large[split + 1 : last + 1] -= small[quotients[split + 1 : last + 1] // p] - smaller_primes
        small[p * p :] -= small[up_to_root[p * p :] // p] - smaller_primes
    return int(large[1])
