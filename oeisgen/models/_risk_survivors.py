"""The mean survivors of Risk battles, exactly or within proved bounds; see docs/odds.md."""

from collections import defaultdict, deque

import numpy as np

from oeisgen.models._enclosure import Enclosure
from oeisgen.models._risk_band import ULP, Doubles
from oeisgen.models._risk_rules import Battle, Rules

_NO_ARMY = 2.0**-200  # stands in for 0, because subnormal doubles are slow


def survivor_bounds(rules: Rules, battles: list[Battle]) -> list[list[Enclosure]]:
    """The mean attackers and defenders left, in time of the order attackers * defenders."""
    most_attackers, most_defenders = map(max, zip(*battles, strict=True))
    wanted = defaultdict(list)
    for a, d in battles:
        wanted[a + d].append(d)
    bounds = {}
    # Antidiagonals by defenders, newest last: the attackers' means above the defenders'.
    means = deque(np.empty((rules.pairs + 1, 2, most_defenders + 1)))
    for armies in range(1, max(wanted) + 1):
        means.rotate(-1)
        span = range(max(0, armies - most_attackers), min(armies, most_defenders) + 1)
        _fill_antidiagonal(rules, armies, span, means)
        relative_error = armies * (rules.pairs + 3) * ULP
        for d in wanted.get(armies, ()):
            bounds[armies - d, d] = [
                Enclosure.around(mean, mean * relative_error + 2 * _NO_ARMY)
                for mean in means[-1][:, d].tolist()
            ]
    return [bounds[battle] for battle in battles]


def exact_survivors(rules: Rules, attackers: int, defenders: int) -> list[Enclosure]:
    """The same two means with no error, in the time of one exact battle."""
    from oeisgen.models._risk_exact import endings

    totals, armies = [0, 0], attackers + defenders
    for a, d, weight in endings(rules, attackers, defenders):
        growth, armies = rules.unit ** (armies - a - d), a + d
        totals = [totals[0] * growth + a * weight, totals[1] * growth + d * weight]
    scale = rules.unit ** (attackers + defenders - armies)
    return [Enclosure(int(total), int(total), scale) for total in totals]


def _fill_antidiagonal(rules: Rules, armies: int, span: range, means: deque[Doubles]) -> None:
    newest = means[-1]
    start = min(max(span.start, rules.defense_dice), span.stop)
    stop = max(min(span.stop, armies - rules.attack_dice + 1), start)
    if start < stop:
        kernel = [rolls / rules.unit for rolls in rules.full_roll]
        for side, earlier in enumerate(means[0][:, start - rules.pairs : stop]):
            newest[side, start:stop] = np.convolve(earlier, kernel, "valid")
    for d in (*range(span.start, start), *range(stop, span.stop)):
        if d in (0, armies):
            newest[:, d] = armies - d or _NO_ARMY, d or _NO_ARMY
        else:
            newest[:, d] = sum(
                weight / rules.unit ** (lost + won) * means[-1 - lost - won][:, d - won]
                for lost, won, weight in rules.moves(armies - d, d)
            )
