"""Risk at any size, as a short Fourier sum in balls. docs/methods.md proves its error bound.

Once running short of dice means that the battle is decided, every further antidiagonal is an
earlier one times a power of the full roll.
"""

from collections import deque
from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache
from itertools import pairwise
from math import isqrt

from flint import acb, acb_poly, arb, fmpq

from oeisgen._numbers.reals import working_precision
from oeisgen.models._enclosure import Enclosure
from oeisgen.models._risk_rules import Candidate, Rules
from oeisgen.models._risk_table import Antidiagonal, antidiagonals

_GUARD_BITS = 24
_WORD = 64  # bits


class Waves:
    """It answers for `least_armies` or more, and finds thresholds for `least_defenders` or more."""

    def __init__(self, rules: Rules, bits: int) -> None:
        latest, self.least_defenders = deque[Antidiagonal](maxlen=rules.pairs), 1
        for each in antidiagonals(rules, bits):
            self.least_defenders = max(self.least_defenders, each.stop)
            latest.append(each)
            if len(latest) == rules.pairs and all(_can_start(rules, each) for each in latest):
                break
        self.least_armies = latest[0].armies
        self._starts = [_Start(rules, each, latest[-1].error, bits) for each in latest]

    def bounds(self, attackers: int, defenders: int) -> Enclosure:
        rolls, place = divmod(attackers + defenders - self.least_armies, len(self._starts))
        return self._starts[place].bounds(rolls, defenders)

    def candidate(self, threshold: Fraction, defenders: int) -> Candidate:
        return min(start.candidate(threshold, defenders) for start in self._starts)


@lru_cache(maxsize=2)
def waves_of(rules: Rules, bits: int) -> Waves:
    return Waves(rules, bits)


def _can_start(rules: Rules, row: Antidiagonal) -> bool:
    """Whether whoever is short of dice has lost, and the cells are the tail of a distribution."""
    are_decided = row.start >= rules.defense_dice and row.armies - row.stop >= rules.attack_dice - 1
    return are_decided and all(earlier >= later for earlier, later in pairwise(row.cells))


class _Start:
    """One antidiagonal, and all those that come whole rolls after it."""

    def __init__(self, rules: Rules, row: Antidiagonal, error: int, bits: int) -> None:
        """`error` is the greatest among the starts, since a short-handed roll may land on any."""
        self.rules, self.row, self.bits = rules, row, bits
        self.chances = [fmpq(rolls, rules.unit) for rolls in rules.full_roll]
        self._kills = rules.kills
        self._error = error + (row.one >> bits)  # with Hoeffding's

    def bounds(self, rolls: int, defenders: int) -> Enclosure:
        row, unit, width = self.row, self.rules.unit, len(self.row.cells)
        # The attackers win if a draw from 0..width, and the kills of the rolls, reach this.
        goal = defenders - row.start + 1
        twice_lead = 2 * rolls * self._kills + (width - 2 * goal + 1) * unit  # in 1/unit
        reach = self.rules.pairs * (isqrt(rolls * (self.bits + 1) * 7 // 20) + 1) + width // 2 + 1
        if abs(twice_lead) >= 2 * reach * unit:
            middle = row.one * (twice_lead > 0)
            return Enclosure(middle - self._error, middle + self._error, row.one)
        half_period = _rounded_up(abs(twice_lead) // (2 * unit) + 1 + reach)
        weights, tail, precision = _weights(self, rolls, half_period)
        with working_precision(precision):
            turn = _turned(fmpq(1 - 2 * goal, 2 * half_period))
            chance = fmpq(1, 2) + (turn * weights(turn * turn)).imag
            chance += arb(0, tail + arb(self._error) / row.one)
            return Enclosure.of_ball(chance, self.bits + _GUARD_BITS)

    def candidate(self, threshold: Fraction, defenders: int) -> Candidate:
        """More rolls only kill more, so one that falls short rules out all before it."""

        @cache
        def bounds(rolls: int) -> Enclosure:
            return self.bounds(rolls, defenders)

        def may_reach(rolls: int) -> bool:
            return bounds(rolls).reaches(threshold) is not False

        rolls = _first(may_reach, self._normal_estimate(threshold, defenders))
        attackers = self.row.armies + rolls * self.rules.pairs - defenders
        return attackers, bool(bounds(rolls).reaches(threshold))

    def _normal_estimate(self, threshold: Fraction, defenders: int) -> int:
        """Of the rolls that are needed. It only says where to begin."""
        with working_precision(defenders.bit_length() + _WORD):
            mean = fmpq(self._kills, self.rules.unit)
            variance = fmpq(*self.rules.variance.as_integer_ratio())
            tail = fmpq(*min(threshold, 1 - threshold).as_integer_ratio())
            excess = arb(2 * tail).erfcinv() * arb(2 * variance).sqrt()
            excess *= 1 if 2 * threshold > 1 else -1
            root = (excess + (excess * excess + 4 * mean * defenders).sqrt()) / (2 * mean)
            rolls = Enclosure.of_ball(root * root, 0).low
        return max(0, rolls - self.row.armies // self.rules.pairs)


@lru_cache(maxsize=16)
def _weights(start: _Start, rolls: int, half_period: int) -> tuple[acb_poly, arb, int]:
    """Of a square wave's odd harmonics; with a bound on the rest, and the precision of the sum."""
    with working_precision(_WORD):
        damping = 2 * rolls * sum((p * q for p, q in pairwise(start.chances)), fmpq())

        def tail(harmonic: int) -> arb:
            sine = arb.sin_pi_fmpq(fmpq(harmonic, 2 * half_period))
            return (-damping * sine * sine).exp() * half_period.bit_length()

        small = arb(2) ** -start.bits
        count = _first(lambda i: 2 * i >= half_period or tail(2 * i + 1) < small, start.bits // 2)
        rest = tail(2 * count + 1) if 2 * count < half_period else arb(0)
    # Horner's rule on complex balls loses up to half a bit at each step.
    precision = _rounded_up(start.bits + _GUARD_BITS + count // 2)
    values = _start_values(start, half_period, _rounded_up(count), precision)
    with working_precision(precision + rolls.bit_length() + _WORD):
        kernel, weights = acb_poly(start.chances), []
        for harmonic, value in zip(range(1, 2 * count, 2), values, strict=False):
            sine = arb.sin_pi_fmpq(fmpq(harmonic, 2 * half_period))
            power = kernel(_turned(fmpq(harmonic, half_period))) ** rolls
            weights.append(value * power / (half_period * sine))
    return acb_poly(weights), rest, precision


@lru_cache(maxsize=16)
def _start_values(start: _Start, half_period: int, count: int, precision: int) -> list[acb]:
    """The polynomial of the first draw, at the first odd harmonics.

    As d (2i + 1) = (d^2 + d) + i^2 - (i - d)^2, one product of polynomials gives them all.
    """
    row, width = start.row, len(start.row.cells)
    law = [earlier - later for earlier, later in pairwise([row.one, *row.cells, 0])]
    with working_precision(precision):
        twisted = [weight * _turned(fmpq(d * d + d, half_period)) for d, weight in enumerate(law)]
        chirp = [_turned(fmpq(-j * j, half_period)) for j in range(max(width + 1, count))]
        product = acb_poly(twisted) * acb_poly([chirp[abs(j)] for j in range(-width, count)])
        return [product[width + i] * chirp[i].conjugate() / row.one for i in range(count)]


def _turned(half_turns: fmpq) -> acb:
    """exp(i Pi `half_turns`). FLINT reduces the fraction exactly."""
    sine, cosine = arb.sin_cos_pi_fmpq(half_turns)
    return acb(cosine, sine)


def _rounded_up(number: int) -> int:
    """To an even number of few significant bits, so that neighbouring battles share their work."""
    step = 1 << max(1, number.bit_length() - 4)
    return -(-number // step) * step


def _first(holds: Callable[[int], bool], guess: int) -> int:
    """An i >= 0 for which it holds, and for i - 1 does not, by galloping from the guess."""
    low, high, step = guess, guess, 1
    while not holds(high):
        low, high, step = high, high + step, 2 * step
    while low >= 0 and holds(low):
        low, high, step = max(-1, low - step), low, 2 * step
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
