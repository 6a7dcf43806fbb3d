"""Primes in order, from any index on, and the inverses of 10 modulo them."""

from collections.abc import Iterator
from functools import cache
from math import isqrt, log, prod

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

_FIRST_SEGMENT = 2**12
_LARGEST_SEGMENT = 2**22
_WHEEL = (3, 5, 7, 11, 13, 17)  # struck out by copying a pattern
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
        primes = primes_between(low, low + size)
        yield first, primes
        first, low, size = first + len(primes), low + size, min(2 * size, _LARGEST_SEGMENT)


def inverses_of_ten(primes: Integers) -> Integers:
    """(k p + 1) / 10, where k p is the least multiple of p that ends in 9."""
    k_by_last_digit = np.array([0, 9, 0, 3, 0, 0, 0, 7, 0, 1], dtype=np.int64)
    return (k_by_last_digit.take(primes - primes // 10 * 10) * primes + 1) // 10


def primes_between(low: int, high: int) -> Integers:
    """The primes with 2 <= low <= p < high, from a sieve of the odd numbers."""
    first_odd, wheel = low | 1, _wheel()
    size = max(0, high - first_odd + 1) // 2
    phase = first_odd // 2 % len(wheel)
    is_prime = np.tile(wheel, (phase + size) // len(wheel) + 1)[phase : phase + size]
    if high > _WHEEL[-1] ** 2:
        sievers = _sievers(isqrt(high - 1).bit_length())
        sievers = sievers[: sievers.searchsorted(isqrt(high - 1), side="right")]
        cofactors = np.maximum(sievers, -(-first_odd // sievers) | 1)
        starts = (cofactors * sievers - first_odd) // 2
        for prime, start in zip(sievers.tolist(), starts.tolist(), strict=True):
            is_prime[start::prime] = _STRUCK
    primes = 2 * is_prime.nonzero()[0].astype(np.int64, copy=False) + first_odd
    smallest = [prime for prime in (2, *_WHEEL) if low <= prime < high]
    return np.insert(primes, 0, smallest) if smallest else primes


@cache
def _wheel() -> NDArray[np.bool_]:
    """Over one period: whether 1, 3, 5, ... has none of the wheel's primes as a factor."""
    is_coprime = np.ones(prod(_WHEEL), dtype=np.bool_)
    for prime in _WHEEL:
        is_coprime[prime // 2 :: prime] = False
    return is_coprime


@cache
def _sievers(bits: int) -> Integers:
    """The primes of up to so many bits that are not in the wheel."""
    return primes_between(_WHEEL[-1] + 1, 2**bits)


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
