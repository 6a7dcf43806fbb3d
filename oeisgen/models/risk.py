"""Battles in Risk, fought until one side is gone.

Each side rolls a die per army, up to `attack_dice` and `defense_dice`. Highest meets highest,
second meets second, and the defender wins ties. `attackers` always counts the armies that fight,
without the one left at home.
"""

from decimal import Decimal
from fractions import Fraction

from oeisgen._errors import LimitError, UsageError
from oeisgen._numbers.integers import require_integer, shown_value
from oeisgen.models._enclosure import SPARE_BITS
from oeisgen.models._fractions import fraction
from oeisgen.models._risk_costs import MAX_EXACT_SIDE
from oeisgen.models._risk_methods import MAX_ARMIES, battle_bounds, fewest_attackers
from oeisgen.models._risk_rules import Rules

__all__ = ["attackers_needed", "roll_outcomes", "survivors", "win_bounds", "win_probability"]

_MAX_LISTED_ARMIES = 10**4
_MAX_DIGITS = 1000


def roll_outcomes(
    attack_dice: int = 3, defense_dice: int = 2, *, sides: int = 6
) -> dict[tuple[int, int], Fraction]:
    """The chance of each (attackers lost, defenders lost) in one roll of these dice.

    >>> roll_outcomes(1, 1)
    {(1, 0): Fraction(7, 12), (0, 1): Fraction(5, 12)}
    """
    rules = Rules.checked(sides, attack_dice, defense_dice)
    return {
        (rules.pairs - won, won): Fraction(rolls, rules.unit)
        for won, rolls in enumerate(rules.full_roll)
    }


def win_probability(
    attackers: int, defenders: int, *, sides: int = 6, attack_dice: int = 3, defense_dice: int = 2
) -> Fraction:
    """The chance that the attackers destroy the defenders. Time is quadratic in the armies.

    It takes up to 100000 on each side; `win_bounds` takes far more.

    >>> win_probability(2, 1)
    Fraction(1955, 2592)
    """
    from oeisgen.models._risk_exact import wins

    rules = Rules.checked(sides, attack_dice, defense_dice)
    try:
        attackers, defenders = _armies(attackers, defenders, MAX_EXACT_SIDE)
    except LimitError as error:
        raise LimitError(f"{error}; win_bounds takes larger battles") from None
    if attackers == 0 or defenders == 0:
        return Fraction(defenders == 0)
    return fraction(wins(rules, attackers, defenders), rules.unit ** (attackers + defenders - 1))


def win_bounds(
    attackers: int,
    defenders: int,
    digits: int = 30,
    *,
    sides: int = 6,
    attack_dice: int = 3,
    defense_dice: int = 2,
) -> tuple[Fraction, Fraction]:
    """Proved bounds on `win_probability`, at most 10^-digits apart, for armies of any size.

    >>> low, high = win_bounds(853414373, 10**9)
    >>> round(low * 10**30) == round(high * 10**30) == 499997963309860277015647740268
    True
    """
    rules = Rules.checked(sides, attack_dice, defense_dice)
    attackers, defenders = _armies(attackers, defenders, MAX_ARMIES)
    digits = require_integer("digits", digits, minimum=0, limit=_MAX_DIGITS)
    if attackers == 0 or defenders == 0:
        return Fraction(defenders == 0), Fraction(defenders == 0)
    # More bits than a double has rule out the band, whose error is known only afterwards.
    bits = max((10**digits).bit_length(), 53) + SPARE_BITS
    [(low, high, scale)] = battle_bounds(rules, [(attackers, defenders)], bits)
    return fraction(max(low, 0), scale), fraction(min(high, scale), scale)


def survivors(
    attackers: int, defenders: int, *, sides: int = 6, attack_dice: int = 3, defense_dice: int = 2
) -> dict[tuple[int, int], Fraction]:
    """The chance of each final (attackers left, defenders left), the attacker's best first.

    >>> survivors(2, 1)
    {(2, 0): Fraction(125, 216), (1, 0): Fraction(455, 2592), (0, 1): Fraction(637, 2592)}
    """
    from oeisgen.models._risk_exact import endings

    rules = Rules.checked(sides, attack_dice, defense_dice)
    attackers, defenders = _armies(attackers, defenders, _MAX_LISTED_ARMIES)
    if attackers == 0 or defenders == 0:
        return {(attackers, defenders): Fraction(1)}
    ends = sorted(endings(rules, attackers, defenders), key=lambda end: end[1] - end[0])
    return {
        (a, d): fraction(weight, rules.unit ** (attackers + defenders - a - d))
        for a, d, weight in ends
    }


def attackers_needed(
    defenders: int,
    threshold: Fraction | Decimal | float | str = Fraction(1, 2),
    *,
    sides: int = 6,
    attack_dice: int = 3,
    defense_dice: int = 2,
) -> int:
    """The fewest attackers who win with a chance of at least `threshold`.

    A float means the decimal that it prints as: 0.9 is 9/10. The answer is certified. With the
    standard dice it takes a tenth of a second even for 10^100 defenders.

    >>> attackers_needed(1000), attackers_needed(10, 0.9), attackers_needed(10**12, 0.9)
    (855, 16, 853416227281)
    """
    rules = Rules.checked(sides, attack_dice, defense_dice)
    defenders = require_integer("defenders", defenders, minimum=0)
    chance = _probability(threshold)
    if defenders == 0 or chance == 0:
        return 0
    if chance == 1:
        raise UsageError("no number of attackers is certain to win: give a threshold below 1")
    return fewest_attackers(rules, chance, [defenders])[0]


def _armies(attackers: int, defenders: int, limit: int) -> tuple[int, int]:
    return (
        require_integer("attackers", attackers, minimum=0, limit=limit),
        require_integer("defenders", defenders, minimum=0, limit=limit),
    )


def _probability(threshold: Fraction | Decimal | float | str) -> Fraction:
    try:
        chance = Fraction(str(threshold) if isinstance(threshold, float) else threshold)
    except (ValueError, TypeError, ArithmeticError):
        chance = None
    if chance is None or not 0 <= chance <= 1:
        raise UsageError(
            f"threshold must be a probability from 0 to 1, not {shown_value(threshold)}"
        )
    return chance
