"""The quantities of docs/proof.md, under its names, derived from the dice."""

from fractions import Fraction
from functools import cache
from itertools import islice, pairwise

from flint import acb, arb, arb_poly, fmpq

from oeisgen.models import risk
from oeisgen.models._risk_methods import fewest_by_the_band
from oeisgen.models._risk_rules import Rules


def rational(value: Fraction | str) -> fmpq:
    return fmpq(*Fraction(value).as_integer_ratio())


def roll(attack_dice: int, defense_dice: int) -> list[fmpq]:
    """The chances that the defender loses 0, 1, ... armies."""
    outcomes = risk.roll_outcomes(attack_dice, defense_dice)
    return [rational(outcomes[loss]) for loss in sorted(outcomes, reverse=True)]


P0, P1, P2 = FULL_ROLL = roll(3, 2)
MU = P1 + 2 * P2
VAR, K3 = (sum((p * (d - MU) ** k for d, p in enumerate(FULL_ROLL)), fmpq()) for k in (2, 3))


@cache
def chance(s: int, d: int) -> fmpq:
    """F_s(d)."""
    return rational(risk.win_probability(s - d, d)) if 0 < d < s else fmpq(int(d <= 0))


def boundary(s: int) -> dict[int, fmpq]:
    """eps_s(d), at the d where it need not vanish."""
    return {
        d: chance(s + 2, d) - P0 * chance(s, d) - P1 * chance(s, d - 1) - P2 * chance(s, d - 2)
        for d in (1, s, s + 1)
    }


def drift(b: int, j: int) -> fmpq:
    """nu_s, for s = b + 2j. Q_b'(1) is F_b(1), as b <= 2."""
    errors = (eps for s in range(b, b + 2 * j, 2) for eps in boundary(s).values())
    return sum(errors, chance(b, 1))


def kernel(z: acb) -> acb:
    """K(z)."""
    return z * (z * P2 + P1) + P0


@cache
def circle(arcs: int) -> list[acb]:
    """Balls that cover |w| = 1/2. More arcs give tighter enclosures."""
    ends = pairwise(arb(2 * end) / arcs for end in range(arcs + 1))
    return [acb(low.union(high)).exp_pi_i() / 2 for low, high in ends]


@cache
def ratio_on_circle(b: int, j: int) -> list[acb]:
    """R_s(exp(w)) for s = b + 2j, on balls that cover the circle."""
    terms = [[(d, acb(eps)) for d, eps in boundary(s).items()] for s in range(b, b + 2 * j, 2)]
    values = []
    for w in circle(1000):
        z, total = w.exp(), acb(0)
        inverse = 1 / kernel(z)
        for power, term in enumerate(terms, start=1):
            total += sum(eps * z**d for d, eps in term) * inverse**power
        values.append(1 + (z - 1) * chance(b, 1) + (1 - 1 / z) * total)
    return values


def gaussian_integral(polynomial: arb_poly, rate: arb) -> arb:
    """The integral of polynomial(u) exp(-rate u^2) over u >= 0."""
    total = arb(0)
    for power, coefficient in enumerate(polynomial.coeffs()):
        half = arb(power + 1) / 2
        total += coefficient * half.gamma() / (2 * rate**half)
    return total


@cache
def certified_terms(stop: int) -> list[int]:
    """a(n) for 1 <= n < stop, by the band."""
    attackers = fewest_by_the_band(Rules(), Fraction(1, 2))
    return [k + 1 for k in islice(attackers, stop - 1)]
