"""Each bound of docs/proof.md against the true value. Only the bounds come from the certificate."""

from itertools import islice, pairwise
from math import pi

import numpy as np
import pytest
from gmpy2 import const_pi, context, exp, log, mpc, mpfr, mpq

import definitions
import proof_quantities
from certificate import BOUNDS
from oeisgen import A390860
from oeisgen.models._risk_band import stretches
from oeisgen.models._risk_exact import antidiagonals
from oeisgen.models._risk_rules import Rules

P = [mpq(definitions.risk_roll(3, 2)[2 - d, d]) for d in range(3)]
MU = P[1] + 2 * P[2]
VAR, K3 = (sum(p * (d - MU) ** k for d, p in enumerate(P)) for k in (2, 3))
LAST = 302
TABLE = list(islice(antidiagonals(Rules()), LAST))
SIZES = [121, 122, 201, 202, LAST - 1, LAST]
CIRCLE = np.exp(2j * pi * np.arange(100) / 100) / 2


@pytest.fixture(autouse=True)
def _precise():
    with context(precision=500):
        yield


def chance(s, d):
    return mpq(TABLE[s - 1][d], TABLE[s - 1][0]) if 0 < d < s else mpq(d <= 0)


def rolls(s):
    return (s - 1) // 2


def kernel(z):
    return P[0] + P[1] * z + P[2] * z * z


def q(s, z):
    cells, total = TABLE[s - 1], 0
    for d in reversed(range(s)):
        total = total * z + (cells[d] - cells[d + 1])
    return total / cells[0]


def nu(s):
    """The mean of Q_s less that of K^j. Past the table it has settled to some 90 digits."""
    s = min(s, LAST - s % 2)
    return mpq(sum(TABLE[s - 1][1:]), TABLE[s - 1][0]) - rolls(s) * MU


def eta(j, t):
    return float(BOUNDS.eta_quartic) * j * t**4 + float(BOUNDS.eta_square) * t**2


def test_step_2_more_attackers_never_hurt():
    for fewer, more in pairwise(TABLE):
        assert all(7776 * cell <= more[d] for d, cell in enumerate(fewer))


def test_step_3_the_boundary_terms():
    for s in range(1, 120):
        assert 1 - chance(s + 1, 1) <= mpq(2, 3) ** s
        assert chance(s + 2, s) <= mpq(2, 3) ** (s - 1)
        for d in range(-2, s + 5):
            eps = chance(s + 2, d) - sum(p * chance(s, d - i) for i, p in enumerate(P))
            assert abs(eps) <= (mpq(2, 3) ** (s - 3) if d in (1, s, s + 1) else 0)


@pytest.mark.parametrize("b", [1, 2])
def test_step_3_the_certificates_sum_is_the_true_ratio(b):
    j = BOUNDS.exact_terms
    assert str(proof_quantities.drift(b, j)) == str(nu(b + 2 * j))
    balls = proof_quantities.ratio_on_circle(b, j)
    for arc in range(0, len(balls), 37):
        z = exp(np.exp(2j * pi * (arc + 0.1) / len(balls)) / 2)
        assert balls[arc].contains(complex(q(b + 2 * j, z) / kernel(z) ** j))


@pytest.mark.parametrize(("k", "n"), [(1, 1), (3, 3), (2, 9), (30, 4), (18, 20)])
def test_step_4_inversion(k, n):
    # I is a trigonometric polynomial of low degree, so the midpoint rule is exact.
    points = [pi * (i + 0.5) / 50 for i in range(50)]
    values = [
        (q(k + n, exp(1j * t)) * exp(-1j * (n - 0.5) * t)).imag / (2 * np.sin(t / 2))
        for t in points
    ]
    assert float(sum(values) / 50) == pytest.approx(definitions.risk_win(k, n) - 0.5, abs=1e-12)


def test_step_5_the_far_arc():
    modulus, factor = float(BOUNDS.far_kernel), float(BOUNDS.far_factor)
    for t in np.linspace(0.1, pi, 100).tolist():
        z = exp(1j * t)
        assert abs(kernel(z)) <= modulus
        assert all(abs(q(s, z)) <= factor * modulus ** rolls(s) for s in (1, 2, 9, 10, LAST))


def test_step_6_on_the_circle():
    for w in map(mpc, CIRCLE.tolist()):
        z = exp(w)
        cubic = MU * w + VAR * w**2 / 2 + K3 * w**3 / 6
        assert abs(log(kernel(z)) - cubic) <= float(BOUNDS.f_remainder)
        for s in SIZES:
            assert abs(q(s, z) / kernel(z) ** rolls(s) - 1) <= float(BOUNDS.r_all)
        for term, s in ((term, b + 2 * term) for term in (0, 1, 5, 60) for b in (1, 2)):
            size = abs((q(s + 2, z) - kernel(z) * q(s, z)) / kernel(z) ** (term + 1))
            assert size <= float(BOUNDS.term_factor) * float(BOUNDS.term_ratio) ** (term + 1)


@pytest.mark.parametrize("s", SIZES)
def test_step_6_modulus_and_argument(s):
    j = rolls(s)
    for t in map(mpfr, np.geomspace(1e-6, 0.1, 30).tolist()):
        model = mpc(-j * VAR * t**2 / 2, (j * MU + nu(s)) * t - j * K3 * t**3 / 6)
        rest = log(q(s, exp(1j * t)) / exp(model) * t / (2 * exp(0.5j * t).imag))
        assert abs(rest.real) <= eta(j, t)
        assert abs(rest.imag / t) <= 2 * eta(j, t)


def test_step_8_the_medians():
    for s in SIZES:
        c = 5184 * (-(nu(s) + rolls(s) * MU - s * MU / 2) - mpq(1, 2) + K3 / (6 * VAR))
        stated = BOUNDS.c_odd if s % 2 else BOUNDS.c_even
        assert abs(c - float(stated)) <= float(BOUNDS.c_error)


@pytest.mark.slow
def test_step_7_the_remainder_against_the_band():
    """Inequality (3) at every cell with |x| <= 0.6, for j from J until n is well past N0."""
    drifts, mu, var = np.array([float(nu(LAST)), float(nu(LAST - 1))]), float(MU), float(VAR)
    cells = 0
    for stretch in stretches(Rules()):
        if rolls(stretch.armies) < BOUNDS.first_j:
            continue
        if stretch.armies > 2.2 * BOUNDS.first_n:
            break
        n = int(stretch.armies * mu / 2) + np.arange(-2, 74)
        table = stretch.table(n[0], n[-1] + 1)
        s = stretch.armies + np.arange(len(table))[:, None]
        j = rolls(s)
        x = j * mu + drifts[s % 2] - n + 0.5
        errors = j * abs(np.sqrt(2 * pi * var * j) * (table - 0.5) - x + float(K3 / (6 * VAR)))
        near = abs(x) <= float(BOUNDS.x)
        assert errors[near].max() <= float(BOUNDS.remainder)
        cells += near.sum()
    assert cells > 90_000


def scaled_excess(k, n):
    """sqrt(2 pi var j) (P(k, n) - 1/2) by quadrature of (2), with R_s from the table's end."""
    s = k + n
    j, known = rolls(s), LAST - s % 2
    step, total = 1 / (3 * mpfr(j) ** 0.5), 0
    for i in range(75):
        t = (i + 0.5) * step
        z = exp(1j * t)
        turn = exp((j - rolls(known)) * log(kernel(z)) - 1j * t * (n - mpq(1, 2)))
        total += (q(known, z) * turn).imag / (2 * exp(0.5j * t).imag)
    return total * step * (2 * VAR * j / const_pi()) ** 0.5


@pytest.mark.parametrize("size", [10**6, 10**9, 10**15, 10**50])
@pytest.mark.parametrize("m", [1933, 1935, 2044, 2046])
def test_the_closest_calls_far_out(size, m):
    n = next(n for n in range(size, size + 2797) if (m + 2387 * n) % 2797 == 0)
    k = A390860()[n] - 1
    assert m in (2797 * k - 2387 * n, 2797 * (k - 1) - 2387 * n)
    for attackers in (k - 1, k):
        j, excess = rolls(attackers + n), scaled_excess(attackers, n)
        y = j * MU + nu(attackers + n) - n + mpq(1, 2) - K3 / (6 * VAR)
        assert j * abs(excess - y) <= float(BOUNDS.remainder)
        assert (excess > 0) == (attackers == k)
