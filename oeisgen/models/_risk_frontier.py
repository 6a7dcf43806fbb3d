"""The fewest attackers whose chance may reach a threshold, by the band."""

import sys
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from oeisgen._errors import LimitError
from oeisgen.models._risk_band import ULP, stretches
from oeisgen.models._risk_rules import Candidate, Rules


def frontier(
    rules: Rules,
    threshold: Fraction,
    first: int = 1,
    last: int = sys.maxsize,
    *,
    slack: float = 4 * ULP,
) -> Iterator[Candidate]:
    """For first, first + 1, ..., last defenders.

    `slack` covers the rounding of the threshold; a larger one leaves more in doubt. Nothing
    assumes that P is monotonic: every smaller number of attackers is proved to fall short.
    """
    level = float(threshold)
    candidates: dict[int, Candidate] = {}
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
        while defenders in candidates:
            yield candidates.pop(defenders)
            defenders += 1
        if defenders > last:
            return
