"""The fewest attackers whose chance reaches a threshold: doubles propose, integers settle doubt."""

import sys
from collections.abc import Iterator
from fractions import Fraction
from itertools import count

import numpy as np

from oeisgen._errors import LimitError
from oeisgen._numbers.integers import brief
from oeisgen.models._risk_band import ULP, stretches
from oeisgen.models._risk_rules import Rules

MAX_ARMIES = 2 * 10**7
MAX_TABLE_ARMIES = 10**4


def fewest_attackers(rules: Rules, threshold: Fraction, defenders: int) -> int:
    """min{a : P(a, defenders) >= threshold}, for defenders >= 1 and 0 < threshold < 1."""
    killed = sum(won * rolls for won, rolls in enumerate(rules.full_roll))
    armies = defenders * rules.pairs * rules.unit // killed  # about, on both sides together
    # The band's error stays some hundred times below this distance from 0 and 1.
    extreme = min(threshold, 1 - threshold) < Fraction(armies + 10**4, 2**44)
    limit = MAX_TABLE_ARMIES if extreme and armies <= MAX_ARMIES else MAX_ARMIES
    if armies > limit:
        reason = " for a threshold this close to 0 or 1" if limit < MAX_ARMIES else ""
        raise LimitError(
            f"a battle of about {brief(armies)} armies is out of reach: "
            f"the limit{reason} is {limit}"
        )
    if extreme:
        return _from_exact_table(rules, threshold, defenders)
    return next(frontier(rules, threshold, defenders, defenders))[0]


def frontier(
    rules: Rules,
    threshold: Fraction,
    first: int = 1,
    last: int = sys.maxsize,
    *,
    slack: float = 4 * ULP,
) -> Iterator[list[int]]:
    """Batches of min{a : P(a, d) >= threshold} for d = first, first + 1, ..., last.

    `slack` covers the rounding of the threshold; a larger one sends more cells to the exact
    method. Nothing assumes that P is monotonic: every smaller a is proved to fall short.
    """
    level = float(threshold)
    candidates: dict[int, tuple[int, bool]] = {}  # defenders: (attackers, whether certain)
    defenders = first
    for stretch in stretches(rules):
        margin = stretch.error + slack
        if level <= 3 * margin:
            raise LimitError(f"the threshold must exceed {3 * margin:.1e} for so large a battle")
        stop = min(stretch.first_below(level - margin), last + 1)
        if stop <= defenders:
            continue
        table = stretch.table(defenders, stop)
        possible = table >= level - margin
        columns = np.flatnonzero(possible.any(axis=0))
        rows = possible.argmax(axis=0)[columns]
        certain = table[rows, columns] >= level + margin
        for d, row, sure in zip(
            (columns + defenders).tolist(), rows.tolist(), certain.tolist(), strict=True
        ):
            candidates.setdefault(d, (stretch.armies + row - d, sure))
        batch = []
        while defenders in candidates:
            attackers, sure = candidates.pop(defenders)
            batch.append(attackers if sure else _settle(rules, threshold, attackers, defenders))
            defenders += 1
        if batch:
            yield batch
        if defenders > last:
            return


def _settle(rules: Rules, threshold: Fraction, attackers: int, defenders: int) -> int:
    """The first of attackers, attackers + 1, ... that reaches the threshold, exactly."""
    from oeisgen.models._risk_exact import MAX_SIDE, wins

    if max(attackers, defenders) > MAX_SIDE:
        raise LimitError(
            f"at least {attackers} attackers are needed, but only an exact battle can tell whether "
            f"they suffice, and the limit for that is {MAX_SIDE} armies on each side"
        )
    return next(
        a
        for a in count(attackers)
        if _reaches(int(wins(rules, a, defenders)), rules, a + defenders, threshold)
    )


def _from_exact_table(rules: Rules, threshold: Fraction, defenders: int) -> int:
    from oeisgen.models._risk_exact import antidiagonals

    return next(
        armies - defenders
        for armies, cells in enumerate(antidiagonals(rules, defenders), start=1)
        if armies > defenders and _reaches(int(cells[defenders]), rules, armies, threshold)
    )


def _reaches(weight: int, rules: Rules, armies: int, threshold: Fraction) -> bool:
    scale: int = rules.unit ** (armies - 1)
    return weight * threshold.denominator >= scale * threshold.numerator
