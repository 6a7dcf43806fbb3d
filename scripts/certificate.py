"""Check each statement that docs/proof.md marks with [C]; exit 1 unless all of them hold.

A comparison of balls is true only if it holds for all their points, so rounding can make a claim
fail but never pass. The first terms come from the band, in doubles with a proved error bound.
"""

import os
import sys
from collections.abc import Iterator
from itertools import chain, count, islice
from typing import NamedTuple

from flint import arb, arb_poly, fmpq

from oeisgen.models._risk_closed_form import EVEN_ODDS, ClosedForm
from proof_quantities import (
    K3,
    MU,
    P1,
    P2,
    VAR,
    certified_terms,
    chance,
    circle,
    drift,
    gaussian_integral,
    kernel,
    ratio_on_circle,
    rational,
    roll,
)

Claims = Iterator[tuple[str, bool]]  # the page's words, and whether they are proved


class Stated(arb):
    """A ball around a number of the page, which prints as the page writes it."""

    def __init__(self, text: str) -> None:
        super().__init__(rational(text))
        self.text = text

    def __format__(self, _: str) -> str:
        return self.text


class Bounds(NamedTuple):
    """The numbers that the proof chooses. The claims check every one."""

    first_n: int = 200_000
    first_j: int = 180_000  # J
    exact_terms: int = 60  # of the sum in (1)
    far_kernel: Stated = Stated("0.999")
    far_factor: Stated = Stated("26")
    f_remainder: Stated = Stated("0.0025")
    term_ratio: Stated = Stated("3/4")
    term_factor: Stated = Stated("17")
    r_exact: Stated = Stated("0.27")
    r_all: Stated = Stated("0.28")
    g: Stated = Stated("1/3")
    eta_quartic: Stated = Stated("0.05")
    eta_square: Stated = Stated("1.5")
    x: Stated = Stated("0.6")
    bell_factor: Stated = Stated("1.02")
    bell_rate: Stated = Stated("0.328")
    integral: Stated = Stated("12")
    remainder: Stated = Stated("9")
    c_odd: Stated = Stated("1934.5120")
    c_even: Stated = Stated("2044.3355")
    c_error: Stated = Stated("0.0001")
    gap: Stated = Stated("0.33")


BOUNDS = Bounds()
SPLIT = arb(1) / 10  # between the near arc and the far one
DECAY = arb(4) / 9  # of the bound on eps_s, from s to s + 2; for s <= 2 that bound is 1/DECAY


def dice_and_boundary() -> Claims:
    """Steps 1 to 3, in exact rationals."""
    (_, q1, q2), r = roll(2, 2), roll(1, 2)[1]
    for name, dice, counts in (("p", 3, (2275, 2611, 2890)), ("q", 2, (581, 420, 295))):
        yield (
            f"({name}0, {name}1, {name}2) = {counts}/{sum(counts)}",
            roll(dice, 2) == [fmpq(rolls, sum(counts)) for rolls in counts],
        )
    yield "r = 55/216", r == fmpq(55, 216)
    yield "at least 1/3", all(roll(dice, 1)[1] >= fmpq(1, 3) for dice in (1, 2, 3))
    yield (
        "mu = 2797/2592, var = 0.65797, k3 = -0.07752",
        MU * 2592 == 2797 and 2 * max(abs(VAR * 10**5 - 65797), abs(K3 * 10**5 + 7752)) < 1,
    )
    yield "r <= q1 <= p1 and q2 <= p2", r <= q1 <= P1 and q2 <= P2
    yield "q1 (3/2) + q2 (3/2)^2 <= 1", q1 * fmpq(3, 2) + q2 * fmpq(3, 2) ** 2 <= 1
    yield "Q_1 = 1, Q_2 = (7 + 5 z)/12", chance(2, 1) == fmpq(5, 12)


def far_arc(bounds: Bounds) -> Claims:
    """Step 5."""
    modulus, factor, j = bounds.far_kernel, bounds.far_factor, arb(bounds.first_j)
    yield (
        f"1 - 2 p1 (1 - p1)(1 - cos(1/10)) <= {modulus}^2",
        1 - (1 - SPLIT.cos()) * 2 * P1 * (1 - P1) <= modulus**2,
    )
    yield (
        f"1 + 6 (9/4)/({modulus} - 4/9) <= {factor}",
        modulus > DECAY and 1 + 6 / DECAY / (modulus - DECAY) <= factor,
    )
    yield (
        f"{factor} pi {modulus}^j/(2 sin(1/20)) <= j^(-3/2), "
        "as this holds at J and their ratio falls after it",
        factor * arb.pi() * modulus**j / (2 * (SPLIT / 2).sin()) <= 1 / (j * j.sqrt())
        and modulus.log() + 3 / (2 * j) < 0,
    )


def on_the_circle(bounds: Bounds) -> Claims:
    """Step 6, as far as it concerns the points of |w| = 1/2."""
    points, j = [(w, kernel(w.exp())) for w in circle(10_000)], bounds.exact_terms
    yield "Re K(z) > 0", all(k.real > 0 for _, k in points)
    yield (
        f"|f(w) - mu w - var w^2/2 - k3 w^3/6| <= {bounds.f_remainder}",
        all(
            abs(k.log() - w * MU - w**2 * VAR / 2 - w**3 * K3 / 6) <= bounds.f_remainder
            for w, k in points
        ),
    )
    yield (
        f"(4/9) Z^2/|K(z)| <= {bounds.term_ratio}",
        all(DECAY * abs(w.exp()).max(arb(1)) ** 2 / abs(k) <= bounds.term_ratio for w, k in points),
    )
    yield (
        f"|R_s(z) - 1| <= {bounds.r_exact} for j = {j} and both b",
        all(abs(r - 1) <= bounds.r_exact for b in (1, 2) for r in ratio_on_circle(b, j)),
    )


def expansion(bounds: Bounds) -> Claims:
    """The rest of step 6."""
    ratio, factor, j = bounds.term_ratio, bounds.term_factor, bounds.exact_terms
    widest = (arb(1) / 2).exp()
    yield (
        f"3 (9/4)^2 exp(1/2)(exp(1/2) - 1) <= {factor}",
        3 / DECAY**2 * widest * (widest - 1) <= factor,
    )
    yield (
        f"{bounds.r_exact} + {factor} Sum_(l >= {j}) ({ratio})^(l+1) <= {bounds.r_all}",
        ratio < 1 and bounds.r_exact + factor * ratio ** (j + 1) / (1 - ratio) <= bounds.r_all,
    )
    yield f"-log(1 - {bounds.r_all}) <= {bounds.g}", -(1 - bounds.r_all).log() <= bounds.g
    # The denominators are least at t = 1/10.
    geometric = 1 / (1 - 4 * SPLIT**2)
    yield (
        f"eta = {bounds.eta_quartic} j t^4 + {bounds.eta_square} t^2 >= "
        f"({bounds.f_remainder} j (2t)^4 + ({bounds.g})(2t)^2)/(1 - 4 t^2) + t^2/(24 - t^2)",
        bounds.eta_quartic >= bounds.f_remainder * 2**4 * geometric
        and bounds.eta_square >= bounds.g * 2**2 * geometric + 1 / (24 - SPLIT**2),
    )


def remainder(bounds: Bounds) -> Claims:
    """Step 7."""
    factor, rate = bounds.bell_factor, bounds.bell_rate
    yield (
        f"G exp(eta) <= {factor} exp(-{rate} u^2)",
        (bounds.eta_square * SPLIT**2).exp() <= factor
        and arb(VAR) / 2 - bounds.eta_quartic * SPLIT**2 >= rate,
    )
    u, sixth, per_j = arb_poly([0, 1]), 1 / arb(6), 1 / arb(bounds.first_j)
    h = u**4 * bounds.eta_quartic + u**2 * bounds.eta_square
    w = u**2 * abs(arb(K3)) * sixth + h * 2 * per_j + bounds.x
    errors = h * (w + 2) + u**2 * w**3 * sixth + w * (u * 10) ** 4 * per_j
    yield (
        f"{factor} Integral_0^infinity exp(-{rate} u^2) "
        f"(H (W + 2) + u^2 W^3/6 + W (10 u)^4/J) du <= {bounds.integral}",
        factor * gaussian_integral(errors, rate) <= bounds.integral,
    )
    yield (
        f"({bounds.integral} + 1) sqrt(2 var/pi) <= {bounds.remainder}",
        (bounds.integral + 1) * (2 * arb(VAR) / arb.pi()).sqrt() <= bounds.remainder,
    )


def sign(form: ClosedForm, bounds: Bounds) -> Claims:
    """Step 8."""
    scale, skew, j = form.period + form.rise, K3 / (6 * VAR), bounds.exact_terms
    yield (
        f"mu/2 = {form.period}/{scale}, where {scale} = {form.period} + {form.rise}",
        fmpq(form.period, scale) == MU / 2,
    )
    stated, error, gap = {1: bounds.c_odd, 2: bounds.c_even}, bounds.c_error, bounds.gap
    exact = {b: scale * (b * MU / 2 - drift(b, j) - fmpq(1, 2) + skew) for b in stated}
    later_terms = scale * 3 / DECAY * DECAY**j / (1 - DECAY)
    yield (
        f"c_s is within {error} of {stated[1]} for odd s, and of {stated[2]} for even s",
        all(abs(stated[b] - exact[b]) + later_terms <= error for b in stated),
    )
    least = {1: form.least_odd, 2: form.least_even}
    yield (
        f"m - c_s >= {gap} if k passes, and m - c_s <= -{gap} if not",
        form.period % 2 == form.rise % 2 == 1
        and all(least[b] % 2 == b % 2 for b in least)
        and all(least[b] - 2 + gap + error <= stated[b] <= least[b] - gap - error for b in least),
    )
    passing, failing = min(least.values()), max(least.values()) - 2
    low, high = passing - form.period, failing + form.period
    fewest_armies = arb(scale * bounds.first_n + low) / form.period  # s = (m + scale n)/period
    widest_y = [(abs(m - c) + error) / scale for m in (low, high) for c in stated.values()]
    yield (
        f"both have {low} = {passing} - {form.period} <= m <= {failing} + {form.period} = {high}, "
        f"and hence j >= J and |x| <= {bounds.x}",
        (fewest_armies - 2) / 2 >= bounds.first_j >= j
        and all(y + abs(skew) <= bounds.x for y in widest_y),
    )
    yield f"{bounds.remainder}/J < {gap}/{scale}", bounds.remainder / bounds.first_j < gap / scale


def first_terms(form: ClosedForm, bounds: Bounds) -> Claims:
    """Step 9, for both ways in which oeisgen evaluates the closed form."""

    def least_that_passes(n: int) -> int:
        margins = (
            (k, form.period * k - form.rise * n) for k in count(form.rise * n // form.period)
        )
        return next(k for k, m in margins if m >= (form.least_odd if m % 2 else form.least_even))

    small = range(1, bounds.first_n)
    in_bulk = islice(chain.from_iterable(block for _, block in form.blocks(1)), len(small))
    yield (
        f"the theorem holds for n < {bounds.first_n}",
        certified_terms(bounds.first_n) == list(map(form.armies, small)) == list(in_bulk)
        and all(form.by_rule(n) == 1 + least_that_passes(n) for n in small[: form.period])
        and all(n in small and a != form.by_rule(n) for n, a in form.exceptions.items()),
    )


def claims(form: ClosedForm = EVEN_ODDS, bounds: Bounds = BOUNDS) -> Claims:
    yield from dice_and_boundary()
    for step in (far_arc, on_the_circle, expansion, remainder):
        yield from step(bounds)
    yield from sign(form, bounds)
    yield from first_terms(form, bounds)


def main(form: ClosedForm = EVEN_ODDS) -> int:
    failures = 0
    for text, holds in claims(form):
        print(f"{'ok' if holds else 'FAILED':6}  {text}")
        failures += not holds
    print("The closed form is NOT certified." if failures else "The closed form is certified.")
    return 1 if failures else 0


if __name__ == "__main__":
    # The band's matrices are small, and on a busy machine BLAS's threads only wait for each other.
    # They read this as numpy is loaded, which is not before the band is needed.
    for library in "OPENBLAS", "OMP", "MKL":
        os.environ[f"{library}_NUM_THREADS"] = "1"
    sys.exit(main())
