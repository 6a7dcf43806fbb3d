"""The one place that chooses among Risk's methods: exact arithmetic, a sweep, or the waves.

A sweep goes through every antidiagonal up to the largest battle, in doubles (the band) or in fixed
point (the table), and answers all smaller battles on its way. The waves take each battle by itself.
What would take too long is refused, unless the band can do it, whose own limit is one of armies.
"""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from itertools import count
from math import inf
from typing import NamedTuple

from oeisgen._errors import LimitError
from oeisgen._numbers.integers import brief, counted
from oeisgen.models import _risk_costs as costs
from oeisgen.models._enclosure import SPARE_BITS, Enclosure
from oeisgen.models._fractions import fraction
from oeisgen.models._risk_closed_form import EVEN_ODDS
from oeisgen.models._risk_rules import Battle, Candidate, Rules
from oeisgen.models._risk_table import table_bounds, table_candidates

MAX_ARMIES = 10**1000
MAX_SECONDS = 60

_CLOSE_CALL_SECONDS = 10  # for one more try at a chance that is very near its threshold
_ANY_THRESHOLD_ARMIES = 10**4  # up to which a threshold is not refused for its time
_TINY_BITS = 100  # of a threshold that a lone attacker may reach against many
_THRESHOLD_BITS = 40  # beyond those that tell one army from the next
_SUMS_FOR_A_THRESHOLD = 4  # for each army lost in a full roll


class _Plan(NamedTuple):
    """The `swept` smallest cases go to a sweep, and the others to the waves."""

    seconds: float
    swept: int


def exact_seconds(rules: Rules, battles: list[Battle]) -> float:
    return min(costs.exact_singly(rules, battles), costs.exact_table(rules, battles))


def exact_chances(rules: Rules, battles: list[Battle]) -> list[Fraction]:
    from oeisgen.models._risk_exact import antidiagonals, wins

    if costs.exact_singly(rules, battles) < costs.exact_table(rules, battles):
        return [fraction(wins(rules, a, d), rules.unit ** (a + d - 1)) for a, d in battles]
    table = enumerate(antidiagonals(rules, max(d for _, d in battles)), start=1)
    chances = {}
    armies, cells = next(table)
    for a, d in sorted(battles, key=sum):
        while armies < a + d:
            armies, cells = next(table)
        chances[a, d] = fraction(cells[d], cells[0])
    return [chances[battle] for battle in battles]


def battle_bounds(rules: Rules, battles: list[Battle], bits: int) -> list[Enclosure]:
    """To about `bits` bits, of which the band may leave out the spare ones."""
    seconds, swept = _plan_for_battles(rules, battles, bits)
    # No exact battle is quicker than this, and so a large table need not be weighed.
    if seconds > 1e-5 * len(battles) and exact_seconds(rules, battles) < min(seconds, MAX_SECONDS):
        return list(map(Enclosure.exactly, exact_chances(rules, battles)))
    most = max(map(sum, battles))
    if seconds > MAX_SECONDS and costs.band(rules, most, bits - SPARE_BITS) == inf:
        wanted = f"{counted(len(battles), 'battle')} of up to {brief(most)} armies"
        raise _too_long(wanted, ["fewer digits", *["fewer battles"] * (len(battles) > 1)])
    if swept == len(battles):
        return _swept_bounds(rules, battles, bits)
    from oeisgen.models._risk_waves import waves_of

    ordered, waves = sorted(battles, key=sum), waves_of(rules, bits)
    swept = max(swept, bisect_left(ordered, waves.least_armies, key=sum))
    found = {battle: waves.bounds(*battle) for battle in ordered[swept:]}
    if small := ordered[:swept]:
        found.update(zip(small, _swept_bounds(rules, small, bits), strict=True))
    return [found[battle] for battle in battles]


def _plan_for_battles(rules: Rules, battles: list[Battle], bits: int) -> _Plan:
    armies, defenders = sorted(map(sum, battles)), max(d for _, d in battles)
    contested = costs.contested(rules, battles, bits)

    def by_waves(swept: int) -> float:
        sums = len(contested) - bisect_left(contested, armies[swept])
        antidiagonals = min(sums, armies[-1] - armies[swept] + 1)
        others = (len(armies) - swept) * costs.DECIDED_BATTLE
        return others + costs.waves(rules, bits, armies[-1], antidiagonals, sums)

    def by_sweep(swept: int) -> float:
        return min(_sweeps(rules, armies[swept - 1], defenders, bits))

    return _cheapest(armies, by_sweep, by_waves)


def _sweeps(rules: Rules, armies: int, defenders: int, bits: int) -> tuple[float, float]:
    """The seconds of the band and of the table."""
    return costs.band(rules, armies, bits - SPARE_BITS), costs.table(rules, armies, bits, defenders)


def _swept_bounds(rules: Rules, battles: list[Battle], bits: int) -> list[Enclosure]:
    by_band, by_table = _sweeps(rules, max(map(sum, battles)), max(d for _, d in battles), bits)
    if by_table < by_band:
        return table_bounds(rules, battles, bits)
    from oeisgen.models._risk_band import band_bounds

    return band_bounds(rules, battles)


def fewest_attackers(rules: Rules, threshold: Fraction, defenders: Collection[int]) -> list[int]:
    """min{a : P(a, d) >= threshold} for each d >= 1, where 0 < threshold < 1."""
    if (rules, threshold) == (Rules(), Fraction(1, 2)):
        return [EVEN_ODDS.armies(d) - 1 for d in defenders]
    ordered = sorted(defenders)
    if ordered[-1] > MAX_ARMIES:
        raise LimitError(f"{brief(ordered[-1])} defenders are out of reach: the limit is 10^1000")
    easy = _beaten_by_one(rules, threshold, ordered)
    found: dict[int, Candidate] = dict.fromkeys(ordered[:easy], (1, True))
    if ordered[easy:]:
        found |= _candidates(rules, threshold, ordered[easy:])
    return [_settled(rules, threshold, found[d], d) for d in defenders]


def _beaten_by_one(rules: Rules, threshold: Fraction, ordered: list[int]) -> int:
    """How many of these defenders. A tiny threshold would make a sweep for them very precise."""
    if (bits := _smallness(threshold)) < _TINY_BITS:
        return 0
    # Each further defender at least halves the chance of a lone attacker.
    few = ordered[: bisect_left(ordered, min(bits, costs.MAX_EXACT_SIDE) + 1)]
    return bisect_left(few, True, key=lambda d: exact_chances(rules, [(1, d)])[0] < threshold)


def _candidates(rules: Rules, threshold: Fraction, ordered: list[int]) -> dict[int, Candidate]:
    last, bits = ordered[-1], _threshold_bits(threshold, ordered[-1])

    def by_waves(swept: int) -> float:
        sums = (len(ordered) - swept) * rules.pairs * _SUMS_FOR_A_THRESHOLD
        return costs.waves(rules, bits, last, sums, sums)

    def by_sweep(swept: int) -> float:
        return min(_frontiers(rules, threshold, ordered[swept - 1], swept))

    seconds, swept = _cheapest(ordered, by_sweep, by_waves)
    is_small = costs.armies_for(rules, last, _smallness(1 - threshold)) <= _ANY_THRESHOLD_ARMIES
    suits_the_band = _frontiers(rules, threshold, last, len(ordered))[0] < inf
    if seconds > MAX_SECONDS and not (is_small or suits_the_band):
        is_extreme = _rarity(threshold) > SPARE_BITS
        remedies = ["a chance nearer 50%"] * is_extreme + ["fewer defenders"] * (last > 1)
        wanted = f"this chance against {'up to ' * (len(ordered) > 1)}{counted(last, 'defender')}"
        raise _too_long(wanted, remedies)
    found: dict[int, Candidate] = {}
    if ordered[swept:]:
        from oeisgen.models._risk_waves import waves_of

        waves = waves_of(rules, bits)
        swept = max(swept, bisect_left(ordered, waves.least_defenders))
        found = {d: waves.candidate(threshold, d) for d in ordered[swept:]}
    if few := ordered[:swept]:
        found.update(zip(few, _swept_candidates(rules, threshold, few), strict=True))
    return found


def fewest_by_the_band(rules: Rules, threshold: Fraction) -> Iterator[int]:
    """For 1, 2, ... defenders. It owes nothing to the closed form, which it serves to check."""
    from oeisgen.models._risk_frontier import frontier

    for defenders, candidate in enumerate(frontier(rules, threshold), start=1):
        yield _settled(rules, threshold, candidate, defenders)


def _frontiers(
    rules: Rules, threshold: Fraction, defenders: int, cases: int
) -> tuple[float, float]:
    """The seconds of the band and of the table, for so many cases up to these defenders."""
    armies, bits = costs.armies_for(rules, defenders), _threshold_bits(threshold, defenders)
    reach = costs.armies_for(rules, defenders, _smallness(1 - threshold))
    by_table = costs.table(rules, reach, bits, defenders)
    rarity = _rarity(threshold)
    if costs.doubts_of_the_band(rules, armies, cases, rarity) > MAX_SECONDS:
        return inf, by_table
    return costs.band(rules, armies, rarity + 2), by_table


def _swept_candidates(rules: Rules, threshold: Fraction, ordered: list[int]) -> list[Candidate]:
    first, last = ordered[0], ordered[-1]
    by_band, by_table = _frontiers(rules, threshold, last, len(ordered))
    if by_table < by_band:
        return table_candidates(rules, threshold, ordered, _threshold_bits(threshold, last))
    from oeisgen.models._risk_frontier import frontier

    wanted = set(ordered)
    everyone = enumerate(frontier(rules, threshold, first, last), start=first)
    found = {d: candidate for d, candidate in everyone if d in wanted}
    return [found[d] for d in ordered]


def _settled(rules: Rules, threshold: Fraction, candidate: Candidate, defenders: int) -> int:
    attackers, is_certain = candidate
    if is_certain:
        return attackers
    return next(a for a in count(attackers) if _reaches(rules, threshold, (a, defenders)))


def _reaches(rules: Rules, threshold: Fraction, battle: Battle) -> bool:
    """By ever tighter bounds. Those never settle a tie, so an exact battle has the last word."""
    bits, exactly = _threshold_bits(threshold, battle[1]), costs.exact_singly(rules, [battle])
    patience = min(exactly, _CLOSE_CALL_SECONDS)
    while _plan_for_battles(rules, [battle], bits := 2 * bits).seconds < patience:
        if (verdict := battle_bounds(rules, [battle], bits)[0].reaches(threshold)) is not None:
            return verdict
    if exactly == inf:
        raise LimitError(
            f"at least {brief(battle[0])} attackers are needed, but only an exact battle can tell "
            f"whether they suffice, and the limit for that is {costs.MAX_EXACT_SIDE} armies on "
            "each side; change the threshold a little"
        )
    return exact_chances(rules, [battle])[0] >= threshold


def _cheapest(
    sizes: list[int], by_sweep: Callable[[int], float], by_waves: Callable[[int], float]
) -> _Plan:
    """The sizes rise. Each function gives the seconds of its part, if so many are swept."""
    plans = []
    for swept in {bisect_left(sizes, 2**power) for power in range(32)} | {len(sizes)}:
        seconds = by_sweep(swept) if swept else 0
        plans.append(_Plan(seconds + (by_waves(swept) if swept < len(sizes) else 0), swept))
    return min(plans)


def _threshold_bits(threshold: Fraction, defenders: int) -> int:
    return _THRESHOLD_BITS + defenders.bit_length() // 2 + _rarity(threshold)


def _rarity(threshold: Fraction) -> int:
    """How near it is to 0 or 1, in bits."""
    return _smallness(min(threshold, 1 - threshold))


def _smallness(chance: Fraction) -> int:
    """log2(1/chance), rounded up."""
    return (chance.denominator // chance.numerator).bit_length()


def _too_long(wanted: str, remedies: list[str]) -> LimitError:
    return LimitError(
        f"with these dice, {wanted} would take more than the limit, about a minute: "
        f"ask for {' or '.join(remedies)}"
    )
