"""n^s p(s), where p(s) is the chance that the running total of an n-sided die hits s."""

from decimal import Decimal
from math import perm
from typing import TypeVar

Exact = TypeVar("Exact", int, Decimal)


def hit_weight(sides: int, total: int) -> int:
    """One value. Its generating function is (1 - n z) / (1 - (n+1) z + n^n z^(n+1))."""
    if total == 0:
        return 1
    return _reciprocal_series(sides, total) - sides * _reciprocal_series(sides, total - 1)


def _reciprocal_series(n: int, s: int) -> int:
    """Sum_j binomial(r + j, j) (-n^n)^j (n+1)^r with r = s - j (n+1), each term from the last."""
    from gmpy2 import divexact, mpz

    total = term = mpz(n + 1) ** s
    for j, r in enumerate(range(s, n, -(n + 1))):
        gained = mpz(n) ** n * perm(r, n + 1)
        spent = mpz(n + 1) ** (n + 1) * perm(r + j, n) * (j + 1)
        term = -divexact(term * gained, spent)
        total += term
    return int(total)


def hit_weights_to_double(sides: int, number: type[Exact]) -> list[Exact]:
    """The values for s = 0..2n, where the sum above has at most two terms."""
    weights, base = [number(1)], number(sides + 1)
    weight, overshoot = number(1), number(sides**sides)
    for _ in range(sides):  # (n+1)^(s-1)
        weights.append(weight)
        weight *= base
    # From s = n + 1 on, T(s+1) = (n+1) T(s) - n^n (n+1)^(s-n-1).
    weight -= overshoot
    for _ in range(sides):
        weights.append(weight)
        weight, overshoot = weight * base - overshoot, overshoot * base
    return weights
