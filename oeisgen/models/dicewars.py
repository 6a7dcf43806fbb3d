"""Dicewars: both sides total their dice, and the attacker needs the greater total."""

from fractions import Fraction

from oeisgen._numbers.integers import require_integer
from oeisgen.models._dice_duels import winning_rolls
from oeisgen.models._fractions import fraction

__all__ = ["win_probability"]

_MAX_DICE = 10**5


def win_probability(attackers: int, defenders: int, *, sides: int = 6) -> Fraction:
    """The chance that `attackers` dice beat `defenders` dice; a sum of one term per attack die.

    >>> win_probability(2, 1)
    Fraction(181, 216)
    """
    attackers = require_integer("attackers", attackers, minimum=0, limit=_MAX_DICE)
    defenders = require_integer("defenders", defenders, minimum=0, limit=_MAX_DICE)
    sides = require_integer("sides", sides, minimum=1)
    return fraction(winning_rolls(attackers, defenders, sides), sides ** (attackers + defenders))
