"""floor((n+1)^(n+1) / n^n), certified, without forming the powers."""

from collections.abc import Iterator, Sequence
from math import factorial

from oeisgen._numbers.packed import Words

_SMALL = 256  # below this, the powers themselves are cheapest
_BULK_LIMIT = 2**56  # keeps 24 n and e n inside an int64
_BLOCK = 2**15
_BITS = 44  # of the fixed-point fractions in a block
_E_BITS = 128
_E = sum((1 << _E_BITS) // factorial(k) for k in range(40))  # short of e 2^128 by less than 41


def floor_power_ratio(n: int) -> int:
    """One value, for any n >= 0, in time quasi-linear in the digits of n."""
    if n < _SMALL:
        return int((n + 1) ** (n + 1) // n**n)
    import gmpy2

    # The ratio is no integer for n > 1, so some precision separates it from its neighbours.
    precision = n.bit_length() + 32
    while True:
        low, high = (_floor_of_bound(n, precision, way) for way in (gmpy2.RoundDown, gmpy2.RoundUp))
        if low == high:
            return low
        precision *= 2


def _floor_of_bound(n: int, precision: int, rounding: int) -> int:
    """(n+1) exp(n log(1 + 1/n)) rises with each step, so rounding all one way gives a bound."""
    import gmpy2

    with gmpy2.context(precision=precision, round=rounding):
        x = gmpy2.mpfr(n)
        bound = (x + 1) * gmpy2.exp(x * gmpy2.log1p(1 / x))
    numerator, denominator = bound.as_integer_ratio()
    return int(numerator // denominator)


def power_ratio_blocks(start: int, less_n: bool = False) -> Iterator[tuple[int, Sequence[int]]]:
    """(first n, values) for consecutive blocks from `start` on; n may be taken off each value."""
    n = start
    while True:
        is_bulk = _SMALL <= n < _BULK_LIMIT
        values = _block(n, less_n) if is_bulk else [floor_power_ratio(n) - n * less_n]
        yield n, values
        n += len(values)


def _block(first: int, less_n: bool) -> Words:
    """The ratio is e (n + 1/2 - 1/(24 n)) within 8 / (n (n - 1)); see docs/methods.md."""
    import numpy as np

    steps = np.arange(_BLOCK, dtype=np.int64)
    n = steps + first
    e = _E >> (_E_BITS - _BITS)
    whole, part = divmod(_E * (2 * first + 1) >> (_E_BITS - _BITS + 1), 1 << _BITS)
    estimate = part + steps * e - e // (24 * n)
    error = (8 << _BITS) // n // (n - 1) + 2 * steps + 6
    low, high = (estimate - error) >> _BITS, (estimate + error) >> _BITS
    values = low + whole
    for close_call in (low != high).nonzero()[0].tolist():
        values[close_call] = floor_power_ratio(first + close_call)
    return Words(values - n if less_n else values)
