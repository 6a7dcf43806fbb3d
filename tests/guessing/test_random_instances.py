"""Seeded instances of every kind: each is found, verifies as printed, and is continued."""

import os
import pickle
import random
from fractions import Fraction
from math import comb, factorial, prod

import pytest
import sympy

from oeisgen import BFile, guess, verify

SCALE = int(os.environ.get("OEISGEN_TEST_SCALE", "1"))
OFFSETS = (0, 0, 1, 1, 2, 5, -1, -7, 300, -300, 10**30, -(10**30))
TRIALS = {"polynomial": 16, "linear": 6, "holonomic": 5, "exponential": 8, "quasi-polynomial": 6}
FEWEST_TRIALS = 2  # of the kinds that take longer
BEYOND = 12  # terms that the guess does not see


def small(rng, bound=3):
    return rng.choice([-1, 1]) * rng.randint(1, bound)


def disguised(rng, terms):
    """With leading zeros, a constant factor and an offset, none of which changes its kind."""
    factor = rng.choice([1, 1, -1, 6, -(10**25)])
    return [0] * rng.choice([0, 0, 1, 4]) + [factor * each for each in terms], rng.choice(OFFSETS)


def times(first, second):
    return [sum(first[k] * second[n - k] for k in range(n + 1)) for n in range(len(first))]


def polynomial(rng):
    weights = [small(rng, rng.choice([3, 10**30])) for _ in range(rng.randint(1, 6))]
    terms = [sum(w * comb(n, k) for k, w in enumerate(weights)) for n in range(45)]
    return [9] * rng.randint(0, 1) + terms, rng.choice(OFFSETS)


def linear(rng):
    """Its characteristic polynomial has only factors that a closed form can be made of."""
    x = sympy.Symbol("x")
    factors = [
        1 - small(rng, 12) * x,
        1 + rng.randint(-4, 4) * x + small(rng, 5) * x**2,
        1 - x ** rng.randint(1, 4),
    ]
    denominator = sympy.Poly(prod(rng.choices(factors, k=rng.randint(1, 3))), x)
    signature = [-int(c) for c in denominator.all_coeffs()[-2::-1]]
    terms = [small(rng, 9) for _ in range(len(signature) + rng.randint(0, 1))]
    while len(terms) < 90:
        terms.append(sum(c * terms[-lag] for lag, c in enumerate(signature, 1)))
    return disguised(rng, terms)


def holonomic(rng):
    terms = [small(rng), small(rng)]
    a, b, c, d = (rng.randint(1, rng.choice([4, 10**20])) for _ in range(4))
    sign = small(rng, 1)
    for n in range(2, 40):
        terms.append(sign * (a * n + b) * terms[-1] + (c * n + d) * terms[-2])
    return disguised(rng, terms)


def algebraic(rng):
    """A = 1 + a*x*A + b*x*A^m."""
    a, b, m = rng.randint(-3, 3), small(rng, rng.choice([3, 10**12])), rng.randint(2, 3)
    terms = [1]
    while len(terms) < 55:
        power = times(terms, terms) if m == 2 else times(terms, times(terms, terms))
        terms.append(a * terms[-1] + b * power[-1])
    return disguised(rng, terms)


def quasi_polynomial(rng):
    """Too few terms for its linear recurrence."""
    period, degree = rng.randint(3, 5), rng.randint(2, 3)
    rows = [[small(rng, 10**4) for _ in range(degree + 1)] for _ in range(period)]
    size = period * (degree + 3) + BEYOND
    terms = [sum(c * n**i for i, c in enumerate(rows[n % period])) for n in range(size)]
    return terms, rng.choice(OFFSETS)


def exponential(rng):
    """A series here is the list of its derivatives at 0."""
    size = 22 + BEYOND

    def following(known, other, n):
        return sum(comb(n, k) * known[k] * other[n - k] for k in range(len(known)))

    def vanishing():
        a, b, j = small(rng), rng.randint(-2, 2), rng.choice([1, 1, 2])
        return rng.choice(
            [
                [0, *(a * j**n + b * (n == 1) for n in range(1, size + 1))],
                [n * a + b * (n > 0) for n in range(size + 1)],
                [0, b, a, *[0] * size],
            ]
        )

    inner, terms = vanishing(), [1]
    if rng.random() < 0.5:  # exp(inner)
        for n in range(size - 1):
            terms.append(following(terms, inner[1:], n))
    else:  # exp(slope*x)/(1 - inner)
        slope = rng.randint(0, 1)
        for n in range(1, size):
            terms.append(slope**n + following(terms, inner, n))
    factor, dropped = rng.choice([1, 1, -1, 10**25]), rng.randint(0, 1)
    terms = [factor * each for each in terms]
    return (terms[1:], 1) if dropped and factor == 1 else (terms, rng.choice(OFFSETS))


def product(rng):
    period, degree = rng.choice([(1, 0), (2, 0), (5, 0), (6, 0), (1, 1), (1, 2), (2, 1)])
    rows = [[rng.randint(-3, 3) for _ in range(degree + 1)] for _ in range(period)]
    rows[0][-1] = small(rng)
    extra, terms = rng.choice([0, 0, 1, -2]), [1] + [0] * 44
    for k in range(1, len(terms)):
        b = sum(c * comb(k, i) for i, c in enumerate(rows[k % period])) + extra * (k == 1)
        factor = [0] * len(terms)
        for j in range(len(factor[::k])):
            factor[j * k] = prod(range(b, b + j)) // factorial(j)
        terms = times(terms, factor)
    return disguised(rng, terms)


def multiplicative(rng):
    c, j = small(rng, 5), rng.randint(1, 3)
    rule = rng.choice(
        [
            lambda p, e: Fraction(p ** (j * e + j) - 1, p**j - 1),
            lambda p, e: p ** (j * e - j) * (p**j + c),
            lambda p, e: p ** (j * e) + c,
            lambda p, e: c * e + j,
            lambda p, e: (c * e + 1) * p**e,
            lambda p, e: comb(e + j, j),
            lambda p, e: c * p + e,
            lambda p, e: Fraction(p ** (e + 1) + (-1) ** e, p + 1),
        ]
    )
    at_two = rng.choice([rule, rule, lambda p, e: c, lambda p, e: 2**e + c])
    terms = [
        int(prod((at_two if p == 2 else rule)(p, e) for p, e in sympy.factorint(n).items()))
        for n in range(1, 270)
    ]
    return rng.choice([(terms, 1), (terms, 1), ([0, *terms], 0), ([4, 0, 7, *terms], -2)])


KINDS = {
    "polynomial": polynomial,
    "linear": linear,
    "holonomic": holonomic,
    "algebraic": algebraic,
    "quasi-polynomial": quasi_polynomial,
    "exponential": exponential,
    "product": product,
    "multiplicative": multiplicative,
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_seeded_instances(kind):
    hits, trials = 0, TRIALS.get(kind, FEWEST_TRIALS) * SCALE
    for seed in range(trials):
        terms, offset = KINDS[kind](random.Random(f"{kind} {seed}"))
        if seed == 1 and kind not in ("exponential", "multiplicative"):  # whose offset matters
            offset = 10**30
        guesses = pickle.loads(pickle.dumps(guess(terms[:-BEYOND], offset=offset)))
        kinds = [each.kind for each in guesses]
        hits += kind in kinds
        # An instance may happen to be of a simpler kind, which ends the search.
        assert kind in kinds or kinds in (["polynomial"], ["linear"]), (seed, kinds)
        for found in guesses:
            assert found.fitted + found.confirmed == len(terms) - BEYOND, seed
            assert found.sequence.offset == offset, seed
            assert found.sequence.first(len(terms)) == terms, (seed, found.formula)
            if found.kind == kind == "linear" and max(abs(offset), *map(abs, terms[:8])) < 10**20:
                assert found.closed_form, seed  # with long numbers, it would be too long to give
            for text in filter(None, [found.formula, found.closed_form]):
                report = verify(BFile(offset, terms, []), formula=text)
                assert report.ok, (seed, text, str(report))
                spoiled = BFile(offset, [*terms[:-1], terms[-1] + 1], [])
                assert not verify(spoiled, formula=text).ok, (seed, text)
    assert hits >= 0.8 * trials


@pytest.mark.slow
def test_a_long_recurrence_with_long_coefficients_verifies():
    rng = random.Random(1)
    signature = [small(rng, 10**30) for _ in range(150)]
    terms = [small(rng) for _ in signature]
    while len(terms) < 345:
        terms.append(sum(c * terms[-lag] for lag, c in enumerate(signature, 1)))
    [found] = guess(terms[:-5], offset=-40)
    assert (found.signature, found.closed_form) == (signature, None)
    assert verify(BFile(-40, terms, []), formula=found.formula).ok
    assert found.sequence.first(len(terms)) == terms
