"""Whole Risk battles in exact integers. A chance is scaled by `rules.unit` for each army lost."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from itertools import count, repeat
from operator import add, mul
from typing import Any

from gmpy2 import divexact, mpz

from oeisgen.models._risk_rules import Rules


def antidiagonals(
    rules: Rules, max_defenders: int | None = None, number: Callable[[int], Any] = mpz
) -> Iterator[list[Any]]:
    """For s = 1, 2, ...: unit^(s-1) P(s - d, d) for d = 0..s. The first s cost O(s^3) bits.

    `number` is the type of the arithmetic, which must be exact.
    """
    earlier: deque[list[Any]] = deque(maxlen=rules.pairs)
    full_roll = rules.moves(rules.attack_dice, rules.defense_dice)
    weights = [number(move.weight) for move in full_roll]
    certain = number(1)
    for armies in count(1):
        last = min(armies, max_defenders or armies)
        cells = [certain, *[number(0)] * last]
        full = range(rules.defense_dice, min(last, armies - rules.attack_dice) + 1)
        for won, weight in enumerate(weights if full else ()):
            parts = map(mul, earlier[0][full.start - won : full.stop - won], repeat(weight))
            cells[full.start : full.stop] = (
                map(add, cells[full.start : full.stop], parts) if won else parts
            )
        for d in range(1, min(last, armies - 1) + 1):
            if d not in full:
                for lost, won, weight in rules.moves(armies - d, d):
                    cells[d] += weight * earlier[-lost - won][d - won]
        earlier.append(cells)
        yield cells
        certain = certain * rules.unit


def wins(rules: Rules, attackers: int, defenders: int) -> mpz:
    """unit^(a+d-1) P(a, d), for a, d >= 1."""
    total, armies = mpz(0), attackers + defenders
    for attackers_left, _, weight in endings(rules, attackers, defenders):
        if attackers_left:
            total = total * mpz(rules.unit) ** (armies - attackers_left) + weight
            armies = attackers_left
    return total * mpz(rules.unit) ** (armies - 1)


def endings(rules: Rules, attackers: int, defenders: int) -> Iterator[tuple[int, int, mpz]]:
    """(attackers left, defenders left, weight) for each end of a battle, most armies first.

    Only the positions where a player is short of dice are visited, O(a + d) of them, so a battle
    costs O((a + d)^2) bits instead of the whole table's O((a + d)^3).
    """
    pending: defaultdict[int, defaultdict[int, mpz]] = defaultdict(lambda: defaultdict(mpz))
    if not rules.rolls_all_dice(attackers, defenders):
        pending[attackers + defenders][attackers] = mpz(1)
    rims = _last_full_rolls(rules, attackers, defenders)
    for armies in range(attackers + defenders, 0, -1):
        positions: dict[int, mpz] = pending.pop(armies, {})
        if (attackers + defenders - armies) % rules.pairs == 0:
            positions = positions | next(rims, {})
        for a, weight in positions.items():
            d = armies - a
            if a == 0 or d == 0:
                yield a, d, weight
                continue
            for lost, won, factor in rules.moves(a, d):
                if not rules.rolls_all_dice(a - lost, d - won):
                    pending[armies - lost - won][a - lost] += weight * factor


def _last_full_rolls(rules: Rules, attackers: int, defenders: int) -> Iterator[dict[int, mpz]]:
    """After 0, 1, ... full rolls: the weight, by attackers left, of each position whose full
    roll may be the last. Every roll before it was full too, so a weight is a coefficient of a
    power of the full roll's polynomial.
    """
    if not rules.rolls_all_dice(attackers, defenders):
        return
    kernel = [move.weight for move in rules.moves(attackers, defenders)]
    by_defenders = _power_coefficients(kernel, defenders - rules.defense_dice)
    by_attackers = _power_coefficients(kernel[::-1], attackers - rules.attack_dice)
    fewest = rules.attack_dice + rules.defense_dice
    for armies in range(attackers + defenders, fewest - 1, -rules.pairs):
        rim = {armies - defenders + won: weight for won, weight in next(by_defenders).items()}
        rim |= {attackers - lost: weight for lost, weight in next(by_attackers).items()}
        yield {a: weight for a, weight in rim.items() if rules.rolls_all_dice(a, armies - a)}


def _power_coefficients(kernel: list[int], top: int) -> Iterator[dict[int, mpz]]:
    """For j = 0, 1, ...: the nonzero coefficients of z^x in K(z)^j for top - deg K < x <= top."""
    degree = len(kernel) - 1
    window = range(top, top - degree, -1)
    known = {0: mpz(1)} if 0 in window else {}
    for j in count():
        yield {x: c for x, c in known.items() if c}
        # K (K^j)' = j K' K^j gives each coefficient from the `degree` above it.
        for x in range(top - degree, max(top - 2 * degree, -1), -1):
            if x == degree * j:
                known[x] = mpz(kernel[-1]) ** j
            elif x < degree * j:
                above = sum(
                    kernel[i] * (x + degree - i * (j + 1)) * known.get(x + degree - i, 0)
                    for i in range(degree)
                )
                known[x] = divexact(above, kernel[-1] * (degree * j - x))
        known = {
            x: sum((k * known.get(x - i, 0) for i, k in enumerate(kernel)), mpz(0)) for x in window
        }
