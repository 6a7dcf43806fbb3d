"""When the terms held back are enough. docs/guessing.md gives the argument for each number."""

from itertools import pairwise
from math import log2

MIN_CONFIRMED = 4
_FITTED_PER_CONFIRMED = 8
_MIN_PLAIN = 16  # terms, if they are small or repeat
_MIN_BITS = 20
_MAX_DIFFERENCES = 8
_LATE_START_BITS = 40
_REPEATS = 4  # of a period


def leading_zeros(terms: list[int]) -> int:
    return next((i for i, term in enumerate(terms) if term), len(terms))


def are_enough(terms: list[int], fitted: int) -> bool:
    """Whether the terms after the first `fitted` are many, or else hard to hit."""
    return are_many(terms, fitted) or are_hard_to_hit(terms, fitted)


def are_many(terms: list[int], fitted: int) -> bool:
    return len(terms) - fitted >= max(_MIN_PLAIN, fitted)


def is_seen_often(period: int, length: int) -> bool:
    """Whether a block that repeats over this length is more than the steps of floor(n*phi) show."""
    return length >= _REPEATS * period


def are_hard_to_hit(terms: list[int], fitted: int) -> bool:
    """Whether the held-back terms bring enough new digits, and their differences do too.

    The differences unmask large terms that move by a few kinds of step, as floor(1000*Pi*n) does.
    """
    size = fitted - leading_zeros(terms)  # of the formula
    if len(terms) - fitted < size // _FITTED_PER_CONFIRMED:
        return False
    row, first = terms, fitted
    for _ in range(1 + max(1, min(size // 3, _MAX_DIFFERENCES))):
        new = set(map(abs, row[first:])).difference(map(abs, row[:first]), [0])
        if len(new) < MIN_CONFIRMED or sum(map(int.bit_length, new)) < _MIN_BITS:
            return False
        row, first = [b - a for a, b in pairwise(row)], max(0, first - 1)
    return True


def exceptions_are_over(terms: list[int], order: int, failures: list[int]) -> bool:
    """Whether a recurrence that fails at these positions is past its exceptions.

    The danger is a lull between rare ones, as in the number of digits of n. So they must end
    early, or be so many that chance would not have put them all at the front.
    """
    if not failures:
        return True
    start = failures[-1] + 1
    # Leading zeros only shift a sequence, unless the step away from them is all that happens.
    shift = leading_zeros(terms) if len(set(terms[start:])) > 1 else 0
    irregular = start - shift - order
    if irregular <= order or (irregular - order) ** 2 <= len(terms) - start:
        return True
    exceptions = len(failures) / (order + 1)  # one odd term spoils order + 1 equations
    return exceptions * log2(len(terms) / start) >= _LATE_START_BITS
