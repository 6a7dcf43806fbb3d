"""How unlikely a match is by chance, in bits. docs/lookup.md gives the argument."""

from collections.abc import Iterator
from itertools import pairwise
from math import gcd, inf, log2

import numpy as np
from numpy.typing import ArrayLike, NDArray

PLACE_BITS = 1.5  # times log2(1 + the terms by which a match is shifted)
SIGN_BITS = 2.0
ZERO_BITS = 1.0
AFFINE_BITS = 3.0
TRANSFORM_BITS = 4.0
WRONG_TERM_BITS = 2.0  # besides those that say which
MARGIN = 0.0  # by which a match must be less likely than one is to be expected
BEYOND_DOUBT = 64.0

_MOST_KINDS, _FEWEST_CHOICES = 4, 7  # in a list that is made by repeated choices
_IRREGULAR_START = 2  # choices


def weight(bits: ArrayLike) -> NDArray[np.float64]:
    """In the ranking. Once a match is beyond doubt, a longer DATA must not outweigh a disguise."""
    excess = np.maximum(np.divide(bits, BEYOND_DOUBT), 1)
    return np.asarray(np.minimum(bits, BEYOND_DOUBT) + 2 * np.log2(excess))


def bits_in(terms: list[int]) -> float:
    """It takes them for random, or the steps between them, whichever leaves less to surprise."""
    of_steps = min(_as_draws(_differences(terms)), _as_choices(terms))
    return min(_as_draws(terms), log2(abs(terms[0]) + 1) + of_steps)


def bits_in_shape(terms: list[int]) -> float:
    """The same for what u*a(n) + v has in common with a(n)."""
    differences, lowest = _differences(terms), min(terms)
    unit = gcd(*differences) or 1
    shape = [(term - lowest) // unit for term in terms]
    return min(_as_draws(shape), _as_draws(_differences(shape)), _as_choices(terms, unit))


def _differences(terms: list[int]) -> list[int]:
    return [later - earlier for earlier, later in pairwise(terms)]


def _as_choices(terms: list[int], unit: int = 1) -> float:
    """Large terms may come of a few small choices, as when each is twice the last, plus 0 or 1.

    Choices that repeat are a rule, as in 2^n - 1, and such terms are well worth looking up.
    """
    if len(terms) <= _FEWEST_CHOICES:
        return inf
    least = inf
    for choices in _kinds_of_step(terms, unit):
        kinds = len(set(choices))
        if kinds <= _MOST_KINDS and not _is_periodic(choices[_IRREGULAR_START:]):
            least = min(least, len(choices) * log2(kinds) + log2(max(choices) - min(choices)))
    return least


def _kinds_of_step(terms: list[int], unit: int) -> Iterator[list[int]]:
    pairs = list(pairwise(terms))
    yield [each // unit for each in _differences(_differences(terms))]
    if all(earlier and later % earlier == 0 for earlier, later in pairs):
        yield [later // earlier for earlier, later in pairs]
    if (size := terms[-2] - terms[0]) and (ratio := (2 * (terms[-1] - terms[1]) // size + 1) // 2):
        yield [(later - ratio * earlier) // unit for earlier, later in pairs]


def _is_periodic(values: list[int]) -> bool:
    return any(values[period:] == values[:-period] for period in range(1, len(values) // 3 + 1))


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
