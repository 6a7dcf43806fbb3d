"""About how many seconds each of Risk's methods takes. They only choose a method, or refuse."""

from functools import lru_cache
from itertools import pairwise
from math import ceil, inf, log, log2, sqrt

from oeisgen.models._risk_rules import Battle, Rules, roll_counts
from oeisgen.models._risk_table import GUARD_BITS

MAX_EXACT_SIDE = 10**5  # armies; such a battle takes minutes
MAX_BAND_ARMIES = 2 * 10**7

DECIDED_BATTLE = 4e-6  # by the waves

_FAR = 10**30  # armies; beyond it a sweep is hopeless, and a float might overflow
_IMPORT_NUMPY, _IMPORT_FLINT, _IMPORT_GMPY = 0.1, 0.04, 0.02


def exact_singly(rules: Rules, battles: list[Battle]) -> float:
    if max(map(max, battles), default=0) > MAX_EXACT_SIDE:
        return inf
    steps = (rules.attack_dice + rules.defense_dice) * rules.pairs * (rules.pairs + 3) // 2
    return _IMPORT_GMPY + steps * sum((a + d) * _exact_step(rules, a + d) for a, d in battles)


def exact_table(rules: Rules, battles: list[Battle]) -> float:
    armies = min(max(map(sum, battles)), _FAR)
    defenders = min(max(d for _, d in battles), _FAR)
    steps = armies * defenders * rules.pairs // 2 + len(battles) * armies // 8
    return _IMPORT_GMPY + steps * _exact_step(rules, armies)


def _exact_step(rules: Rules, armies: int) -> float:
    return 1e-6 + 1.5e-11 * armies * rules.unit.bit_length()


def band(rules: Rules, armies: int, bits: int) -> float:
    """Infinite unless its error stays well below 2^-bits."""
    if armies > MAX_BAND_ARMIES:
        return inf
    singly = min(armies, _start_armies(rules, 45))
    if log2(300 * singly + 4 * armies + 10**4) + bits > 50:  # the error, in units of 2^-53
        return inf
    return _IMPORT_NUMPY + 1e-4 * singly + 5e-7 * armies + 2e-9 * armies * sqrt(armies)


def doubts_of_the_band(rules: Rules, armies: int, count: int, rarity: int) -> float:
    """To settle those of so many thresholds that it cannot tell, at a chance of 2^-rarity."""
    share = min(armies, _FAR) ** 1.5 * 2.0 ** min(rarity - 53, 0)
    return count * min(1.0, share) * 0.003 * rules.pairs


def table(rules: Rules, armies: float, bits: int, defenders: int = _FAR) -> float:
    armies, bits = min(armies, _FAR), bits + GUARD_BITS
    width = min(_width(rules, armies, bits), defenders)
    operation = 8e-8 + 2e-12 * bits * (30 + rules.unit.bit_length())
    overhead = 5e-6 * (rules.attack_dice + rules.defense_dice)
    return armies * (overhead + 0.6 * width * (rules.pairs + 2) * operation)


def waves(rules: Rules, bits: int, armies: int, antidiagonals: int, battles: int) -> float:
    """For so many contested battles on so many antidiagonals, with `armies` at most."""
    start = _start_armies(rules, bits + GUARD_BITS // 2)
    chances = [rolls / rules.unit for rolls in rules.full_roll]
    neighbours = sum(p * q for p, q in pairwise(chances))
    terms, width = 0.15 * bits * rules.pairs / sqrt(neighbours), _width(rules, start, bits)
    precision = bits + terms / 2
    values = (terms + 2 * width) * 40 * _product(precision) * min(antidiagonals, 2 * rules.pairs)
    weights = terms * (1e-5 + 60 * _product(precision + armies.bit_length()))
    sums = 2e-5 + terms * _product(precision)
    opening = _IMPORT_FLINT + table(rules, start, bits)
    return opening + values + antidiagonals * weights + battles * sums


def contested(rules: Rules, battles: list[Battle], bits: int) -> list[int]:
    """The armies of those that need the waves' sum, in order. The others are decided at once."""
    kills, lost = rules.kills, rules.pairs * rules.unit
    margin = ceil(_width(rules, _start_armies(rules, bits), bits))
    spread = rules.pairs * bits // 3 + 1
    return sorted(
        a + d
        for a, d in battles
        if max(0, abs((a + d) * kills // lost - d) - margin) ** 2 <= spread * (a + d)
    )


def armies_for(rules: Rules, defenders: int, bits: int = 0) -> int:
    """About how many, on both sides together, leave the defenders a chance of 2^-bits."""
    rolls = roll_counts(rules.sides, rules.attack_dice, min(defenders, rules.defense_dice))
    return defenders * rules.pairs * rules.unit // rules.kills + ceil(0.7 * bits / _decay(rolls))


def _product(bits: float) -> float:
    """Of two complex balls."""
    return 3e-7 + 2e-11 * bits * sqrt(bits)


def _width(rules: Rules, armies: float, bits: int) -> float:
    """Of the part of an antidiagonal that is neither 0 nor 1."""
    return min(armies, 2.4 * sqrt(bits * float(rules.variance) * armies / rules.pairs) + bits / 4)


def _start_armies(rules: Rules, bits: int) -> float:
    """From which on a side that is short of dice has a chance below 2^-bits."""
    return rules.pairs + (0.7 * bits + 3 * max(rules[1:])) / _slowest_decay(rules)


@lru_cache(maxsize=64)
def _slowest_decay(rules: Rules) -> float:
    sides, attack_dice, defense_dice = rules
    rolls = [roll_counts(sides, attack_dice, d) for d in range(1, defense_dice)]
    rolls += [roll_counts(sides, a, defense_dice)[::-1] for a in range(1, attack_dice)]
    return min(map(_decay, rolls), default=inf)


def _decay(rolls: tuple[int, ...]) -> float:
    """Of the chance that a side loses nothing in such rolls, for each army the other loses."""
    return log(sum(rolls) / rolls[0]) / (len(rolls) - 1)
