"""Which of an array of 64-bit integers are prime."""

from functools import cache
from math import isqrt

import numpy as np
from flint import fmpz

from oeisgen._numbers.columns import Flags
from oeisgen._numbers.primes import Integers, primes_between

_MOST_TABULATED = 2**24
_SPREAD = 32  # sieving so many numbers costs about as much as testing one
_ROUNDS_OF_DIVISION = (3, 14, 54, 200)  # the survivors are gathered at each of these
_WORTH_DIVIDING = 256  # values


def are_prime(values: Integers) -> Flags:
    """For an array of any shape. No number below 2 is prime."""
    flat = values.ravel()
    low, top = (max(int(flat.min()), 2), int(flat.max())) if flat.size else (2, 0)
    budget = _SPREAD * flat.size
    if top < _MOST_TABULATED and top < 8 * budget:
        flags = _table(max(top, 2).bit_length()).take(flat, mode="clip")
    elif 0 <= top - low < budget and isqrt(top) < budget // 8:
        flags = _sieved(low - 1, top + 1).take(np.maximum(flat, low - 1) - (low - 1))
        flags &= flat >= low
    else:
        flags = _tested(flat)
    return flags.reshape(values.shape)


def each_prime(values: Integers) -> Flags:
    """One test for each value, for a row that has few small factors. It is exact below 2^64."""
    verdicts = map(fmpz.is_prime, map(fmpz, np.maximum(values, 0).tolist()))
    return np.fromiter(verdicts, np.bool_, len(values))


@cache
def _table(bits: int) -> Flags:
    return _sieved(0, 2**bits)


def _sieved(low: int, high: int) -> Flags:
    flags = np.zeros(high - low, dtype=np.bool_)
    flags[primes_between(max(low, 2), high) - low] = True
    return flags


def _tested(values: Integers) -> Flags:
    flags: Flags = values == 2
    low = _ROUNDS_OF_DIVISION[0]
    places = np.flatnonzero((values > 2) & (values & 1 == 1))
    for high in _ROUNDS_OF_DIVISION[1:]:
        if len(places) < _WORTH_DIVIDING:
            break
        left = values.take(places).view(np.uint64)
        may_be_prime = np.ones(len(left), dtype=np.bool_)
        for p in primes_between(low, high).tolist():
            # Modulo 2^64, dividing by p takes just its multiples to the least values.
            may_be_prime &= left * np.uint64(pow(p, -1, 2**64)) > np.uint64(2**64 // p)
        places, low = places[may_be_prime | (left < high)], high
    flags[places] = each_prime(values.take(places))
    return flags
