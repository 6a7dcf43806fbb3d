"""Plain, slow methods, written from the definitions and sharing no code with oeisgen."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import count, product
from math import isqrt


@cache
def risk_roll(attack_dice, defense_dice, sides=6):
    losses = Counter()
    for roll in product(range(sides), repeat=attack_dice + defense_dice):
        red = sorted(roll[:attack_dice], reverse=True)
        white = sorted(roll[attack_dice:], reverse=True)
        wins = [r > w for r, w in zip(red, white, strict=False)]
        losses[wins.count(False), wins.count(True)] += 1
    return {loss: Fraction(rolls, losses.total()) for loss, rolls in losses.items()}


def risk_survivors(attackers, defenders, sides=6, attack_dice=3, defense_dice=2):
    chances = Counter({(attackers, defenders): Fraction(1)})
    for a, d in product(range(attackers, 0, -1), range(defenders, 0, -1)):
        here = chances.pop((a, d), 0)
        roll = risk_roll(min(a, attack_dice), min(d, defense_dice), sides)
        for (lost, won), chance in roll.items():
            chances[a - lost, d - won] += here * chance
    return {end: chance for end, chance in chances.items() if chance}


@cache
def risk_win(a, d, sides=6, attack_dice=3, defense_dice=2):
    if a == 0 or d == 0:
        return Fraction(d == 0)
    return sum(
        chance * risk_win(a - lost, d - won, sides, attack_dice, defense_dice)
        for (lost, won), chance in risk_roll(
            min(a, attack_dice), min(d, defense_dice), sides
        ).items()
    )


def risk_needed(defenders, threshold, *rules):
    return next(a for a in count() if risk_win(a, defenders, *rules) >= threshold)


def hit_chances(sides, last):
    chances = [Fraction(1)]
    for _ in range(last):
        chances.append(sum(chances[-sides:]) / sides)
    return chances


def dicewars_wins(attackers, defenders, sides=6):
    rolls = product(range(1, sides + 1), repeat=attackers + defenders)
    return sum(sum(roll[:attackers]) > sum(roll[attackers:]) for roll in rolls)


def is_prime(k):
    return k > 1 and all(k % divisor for divisor in range(2, isqrt(k) + 1))


@cache
def primes_below(bound):
    return [k for k in range(bound) if is_prime(k)]
