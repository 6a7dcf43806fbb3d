"""What one roll of the dice does in Risk."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb
from typing import NamedTuple

from oeisgen._numbers.integers import require_integer

MAX_DICE = 10

Battle = tuple[int, int]  # attackers and defenders, both at least 1
Candidate = tuple[int, bool]  # the fewest attackers who may suffice, and whether they surely do


class Rules(NamedTuple):
    """The dice in play: their sides, and the most that each player may roll."""

    sides: int = 6
    attack_dice: int = 3
    defense_dice: int = 2

    @classmethod
    def checked(cls, sides: int, attack_dice: int, defense_dice: int) -> "Rules":
        return cls(
            require_integer("sides", sides, minimum=2),
            require_integer("attack_dice", attack_dice, minimum=1, limit=MAX_DICE),
            require_integer("defense_dice", defense_dice, minimum=1, limit=MAX_DICE),
        )

    @property
    def pairs(self) -> int:
        """The armies lost in a full roll, one in which both players use all their dice."""
        return min(self.attack_dice, self.defense_dice)

    @property
    def unit(self) -> int:
        """The number of full rolls: 7776 in the standard game."""
        return int(self.sides ** (self.attack_dice + self.defense_dice))

    @property
    def full_roll(self) -> tuple[int, ...]:
        return roll_counts(self.sides, self.attack_dice, self.defense_dice)

    @property
    def kills(self) -> int:
        """The defenders lost in all the full rolls together."""
        return sum(won * rolls for won, rolls in enumerate(self.full_roll))

    @property
    def variance(self) -> Fraction:
        """Of the defenders lost in one full roll."""
        squares = sum(won * won * rolls for won, rolls in enumerate(self.full_roll))
        return Fraction(squares * self.unit - self.kills**2, self.unit**2)

    def rolls_all_dice(self, attackers: int, defenders: int) -> bool:
        return attackers >= self.attack_dice and defenders >= self.defense_dice

    def short_handed(self, armies: int, start: int, stop: int) -> set[int]:
        """The defenders in this range with whom a side of so many armies in all lacks dice."""
        few_defenders = range(start, min(stop, self.defense_dice))
        return {*few_defenders, *range(max(start, armies - self.attack_dice + 1), stop)}

    def moves(self, attackers: int, defenders: int) -> tuple["Move", ...]:
        """Everything that the next roll can do to these armies."""
        return _moves(self, min(attackers, self.attack_dice), min(defenders, self.defense_dice))


class Move(NamedTuple):
    """An outcome whose chance is weight / unit^(armies lost), so that weights are integers."""

    attackers_lost: int
    defenders_lost: int
    weight: int

    @property
    def lost(self) -> int:
        return self.attackers_lost + self.defenders_lost


@lru_cache(maxsize=1024)
def _moves(rules: Rules, attack_dice: int, defense_dice: int) -> tuple[Move, ...]:
    counts = roll_counts(rules.sides, attack_dice, defense_dice)
    pairs = len(counts) - 1
    scale = rules.unit**pairs // sum(counts)
    return tuple(Move(pairs - won, won, count * scale) for won, count in enumerate(counts))


@lru_cache(maxsize=1024)
def roll_counts(sides: int, attack_dice: int, defense_dice: int) -> tuple[int, ...]:
    """The number of rolls in which the defender loses 0, 1, 2, ... armies.

    Only the order of the dice matters, so this enumerates how they fall into groups of equal
    value, highest first. Each way with g groups stands for binomial(sides, g) choices of values.
    """
    pairs = min(attack_dice, defense_dice)
    counts = [0] * (pairs + 1)
    ways = Counter({(0, 0, 0): 1})  # attack dice placed, defense dice placed, pairs won
    for groups in range(1, min(sides, attack_dice + defense_dice) + 1):
        extended: Counter[tuple[int, int, int]] = Counter()
        for (red, white, won), count in ways.items():
            red_left, white_left = attack_dice - red, defense_dice - white
            for reds, whites in product(range(red_left + 1), range(white_left + 1)):
                if reds or whites:
                    # An attack die wins if its opponent is in a later, lower group.
                    wins = max(0, min(red + reds, pairs) - max(red, white + whites))
                    choices = comb(red_left, reds) * comb(white_left, whites)
                    extended[red + reds, white + whites, won + wins] += count * choices
        ways = extended
        for won in range(pairs + 1):
            counts[won] += ways.pop((attack_dice, defense_dice, won), 0) * comb(sides, groups)
    return tuple(counts)
