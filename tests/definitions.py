"""Plain, slow methods, written from the definitions and sharing no code with oeisgen."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import count, product
from math import gcd, isqrt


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


def passes_miller_rabin(k):
    """With these thirteen bases, a proof of primality below 3.3 * 10^24."""
    bases = primes_below(42)
    if k < 2 or any(k % base == 0 for base in bases):
        return k in bases
    twos = ((k - 1) & (1 - k)).bit_length() - 1
    for base in bases:
        powers = [pow(base, (k - 1) >> twos, k)]
        for _ in range(twos - 1):
            powers.append(powers[-1] ** 2 % k)
        if powers[0] != 1 and k - 1 not in powers:
            return False
    return True


def prime_beyond(k, step=1):
    return next(filter(passes_miller_rabin, count(k + step, step)))


def factorization(k, known_primes=()):
    """By trial division, and then Pollard's rho, which can find factors of about ten digits."""
    exponents = Counter()
    for prime in (*primes_below(100), *known_primes):
        while k % prime == 0:
            exponents[prime] += 1
            k //= prime
    if k == 1:
        return exponents
    if passes_miller_rabin(k):
        return exponents + Counter([k])
    divisor, shift = k, 0
    while divisor == k:
        slow, fast, divisor, shift = 2, 2, 1, shift + 1
        while divisor == 1:
            slow = (slow * slow + shift) % k
            fast = ((fast * fast + shift) ** 2 + shift) % k
            divisor = gcd(slow - fast, k)
    return exponents + factorization(divisor) + factorization(k // divisor)


@cache
def dice_totals(dice):
    """In how many rolls of six-sided dice the total is 0, 1, 2, ..."""
    ways = [1]
    for _ in range(dice):
        ways = [sum(ways[max(0, total - 6) : total]) for total in range(len(ways) + 6)]
    return ways
