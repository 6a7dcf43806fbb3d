"""Chances about totals of dice, to about `bits` bits, in a time that hardly depends on the dice.

The arithmetic is on balls, and docs/odds.md proves the bounds on what each sum leaves out.
"""

from fractions import Fraction
from functools import lru_cache
from math import comb, isqrt

from flint import arb, fmpq

from oeisgen._numbers.reals import working_precision
from oeisgen.models import dicewars
from oeisgen.models._enclosure import Enclosure

_GUARD_BITS = 16


def duel_bounds(attackers: int, defenders: int, sides: int, bits: int) -> Enclosure:
    """The chance that `attackers` dice total more than `defenders` dice, by Fourier inversion."""
    dice = attackers + defenders
    if dice <= bits + _GUARD_BITS:  # too few for the waves to die away
        return Enclosure.exactly(dicewars.win_probability(attackers, defenders, sides=sides))
    twice_lead = (attackers - defenders) * (sides + 1) - 1
    # By Hoeffding's inequality, the total strays this far with a chance below 2^-bits.
    reach = (sides - 1) * (isqrt(dice * (bits + 1) * 7 // 20) + 1)
    if abs(twice_lead) >= 2 * reach:
        return _within(Fraction(twice_lead > 0), bits)
    with working_precision(bits + _GUARD_BITS + dice.bit_length()):
        weights, tail = _waves(dice, sides, 2 * reach, bits)
        chance = arb(fmpq(1, 2)) + arb(0, tail + arb(2) ** -bits)
        for place, weight in enumerate(weights):
            chance += weight * arb.sin_pi_fmpq(fmpq((2 * place + 1) * twice_lead, 4 * reach))
        return Enclosure.of_ball(chance, bits)


@lru_cache(maxsize=1024)
def _waves(dice: int, sides: int, half_period: int, bits: int) -> tuple[list[arb], arb]:
    """The weights of a square wave's odd harmonics, damped by the dice; a bound on the rest."""
    weights: list[arb] = []
    for k in range(1, half_period, 2):
        sine = arb.sin_pi_fmpq(fmpq(k, 2 * half_period))
        damping = (arb.sin_pi_fmpq(fmpq(k * sides, 2 * half_period)) / (sides * sine)) ** dice
        if abs(damping) < arb(2) ** -bits:
            return weights, (abs(damping) + arb(2) ** -dice) * half_period.bit_length()
        weights.append(damping / (half_period * sine))
    return weights, arb(0)


def hit_bounds(sides: int, total: int, bits: int) -> Enclosure:
    """The chance that the running total of a die is ever `total` >= 0."""
    if total >= bits * sides:  # the distance to the limit halves with every `sides` totals
        return _within(Fraction(2, sides + 1), bits)
    cancelled = 3 * total // sides
    with working_precision(bits + _GUARD_BITS + cancelled + total.bit_length()):
        chance = _mean_hits_up_to(sides, total) - _mean_hits_up_to(sides, total - 1)
        return Enclosure.of_ball(chance, bits)


def _mean_hits_up_to(sides: int, total: int) -> arb:
    """The coefficient of z^total in 1 / (1 - (1 + 1/n) z + z^(n+1) / n), for n sides."""
    growth = arb(sides + 1) / sides
    return sum(
        (
            comb(rest + j, j) * growth**rest / (-sides) ** j
            for j, rest in enumerate(range(total, -1, -(sides + 1)))
        ),
        arb(0),
    )


def _within(value: Fraction, bits: int) -> Enclosure:
    middle = value.numerator << bits
    return Enclosure(
        middle - value.denominator, middle + value.denominator, value.denominator << bits
    )
