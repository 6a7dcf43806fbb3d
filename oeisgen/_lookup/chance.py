"""How unlikely a match is by chance, in bits. docs/lookup.md gives the argument."""

from itertools import pairwise
from math import gcd, log2

PLACE_BITS = 1.5  # times log2(1 + the terms by which a match is shifted)
SIGN_BITS = 2.0
ZERO_BITS = 1.0
AFFINE_BITS = 3.0
TRANSFORM_BITS = 4.0
WRONG_TERM_BITS = 2.0  # besides those that say which
MARGIN = 0.0  # by which a match must be less likely than one is to be expected


def bits_in(terms: list[int]) -> float:
    """It takes them for random, or their differences, whichever leaves less to surprise."""
    return min(_as_draws(terms), log2(abs(terms[0]) + 1) + _as_draws(_differences(terms)))


def bits_in_shape(terms: list[int]) -> float:
    """The same for what u*a(n) + v has in common with a(n)."""
    differences, lowest = _differences(terms), min(terms)
    unit = gcd(*differences) or 1
    return min(
        _as_draws([(term - lowest) // unit for term in terms]),
        _as_draws([difference // unit for difference in differences]),
    )


def _differences(terms: list[int]) -> list[int]:
    return [later - earlier for earlier, later in pairwise(terms)]


def _as_draws(values: list[int]) -> float:
    """As even draws from their range, or else by their sizes, with the least size cheap."""
    if not values:
        return 0
    least = int(all(values))
    excesses = [abs(value) - least for value in values]
    by_size = sum(log2(excess + 1) for excess in excesses)
    by_size += _to_choose(excesses.count(0), len(values))
    by_size += _to_choose(sum(value < 0 for value in values), len(values) - values.count(0))
    width = max(max(values), -least) - min(min(values), least) + 1
    return min(by_size, len(values) * log2(width))


def _to_choose(chosen: int, count: int) -> float:
    return sum(part * log2(count / part) for part in (chosen, count - chosen) if part)
