"""Primes in order, from any index on, and the inverses of 10 modulo them."""

from collections.abc import Iterator
from math import isqrt, log

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

_FIRST_SEGMENT = 2**12
_LARGEST_SEGMENT = 2**21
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
        primes = _primes_between(low, low + size)
        yield first, primes
        first, low, size = first + len(primes), low + size, min(2 * size, _LARGEST_SEGMENT)


def inverses_of_ten(primes: Integers) -> Integers:
    """(k p + 1) / 10, where k p is the least multiple of p that ends in 9."""
    k_by_last_digit = np.array([0, 9, 0, 3, 0, 0, 0, 7, 0, 1], dtype=np.int64)
    return (k_by_last_digit[primes % 10] * primes + 1) // 10


def _primes_between(low: int, high: int) -> Integers:
    """The primes with 2 <= low <= p < high, from a sieve of the odd numbers."""
    first_odd = low | 1
    is_prime = np.ones(max(0, high - first_odd + 1) // 2, dtype=np.bool_)
    if high > 9:
        sievers = _primes_between(3, isqrt(high - 1) + 1)
        cofactors = np.maximum(sievers, -(-first_odd // sievers) | 1)
        starts = (cofactors * sievers - first_odd) // 2
        for prime, start in zip(sievers.tolist(), starts.tolist(), strict=True):
            is_prime[start::prime] = False
    odd = 2 * is_prime.nonzero()[0].astype(np.int64) + first_odd
    return np.insert(odd, 0, 2) if low == 2 < high else odd


def count_primes(x: int) -> int:
    """pi(x) in O(x^(3/4)) steps: Legendre's sieve, carried out on the values x // i alone."""
    if x < 2:
        return 0
    root = isqrt(x)
    up_to_root = np.arange(root + 1, dtype=np.int64)
    quotients = x // np.maximum(up_to_root, 1)
    # How many of 2..v are not yet struck out: small[v] for v <= root, large[i] for v = x // i.
    small, large = up_to_root - 1, quotients - 1
    for smaller_primes, p in enumerate(_primes_between(2, root + 1).tolist()):
        last = min(root, x // (p * p))
        split = min(last, root // p)
        large[1 : split + 1] -= large[p : split * p + 1 : p] - smaller_primes
        large[split + 1 : last + 1] -= small[quotients[split + 1 : last + 1] // p] - smaller_primes
        small[p * p :] -= small[up_to_root[p * p :] // p] - smaller_primes
    return int(large[1])
