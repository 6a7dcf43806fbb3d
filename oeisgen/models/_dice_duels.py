"""The number of rolls in which one handful of dice totals more than another.

Count each attack die down from its top face and each defense die up from 1, both from zero. The
attacker then wins exactly when all the dice together count less than attackers * sides - defenders.
"""

from itertools import accumulate


def winning_rolls(attackers: int, defenders: int, sides: int) -> int:
    """One count, by inclusion and exclusion over the dice that would exceed their range."""
    from gmpy2 import comb, mpz

    dice = attackers + defenders
    rolls = mpz(0)
    for excessive, most in enumerate(range(attackers * sides - defenders - 1, -1, -sides)):
        rolls += (-1) ** excessive * comb(dice, excessive) * comb(most + dice, dice)
    return int(rolls)


def winning_rolls_by_attackers(dice: int, sides: int) -> list[int]:
    """The counts for 1, 2, ..., dice - 1 attackers, the rest of the dice defending."""
    # The coefficients of ((1 - z^sides)/(1 - z))^dice, from its derivative, after some zeros.
    ways = [0] * sides + [1]
    for total in range(1, (dice - 1) * sides - 1):
        multiple = (
            (dice + total - 1) * ways[-1]
            + (total - (dice + 1) * sides) * ways[-sides]
            + ((dice + 1) * sides - dice + 1 - total) * ways[-sides - 1]
        )
        ways.append(multiple // total)
    less_than = [0, *accumulate(ways[sides:])]
    return [less_than[max(0, attackers * (sides + 1) - dice)] for attackers in range(1, dice)]
