"""Multiplicative sequences, whose terms at the prime powers follow a formula."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import prod

from flint import fmpq, fmpq_poly

from oeisgen._guessing.continuation import ByIndex
from oeisgen._guessing.evidence import MIN_CONFIRMED, are_enough
from oeisgen._guessing.expressions import Exponents
from oeisgen._guessing.prime_power_rules import Fit, PrimePowerRule, Sample, fit_rule, gives
from oeisgen._guessing.results import Guess, Search
from oeisgen._guessing.subject import Subject
from oeisgen._numbers.factoring import prime_factors

_LEAST_N = 27  # up to here there are just enough higher powers to confirm a rule
_WINDOW = 2500  # the last n that is fitted
_MAX_PRIMES = 40  # that are fitted
_MAX_DEGREE = 16  # of a(p)


@dataclass(frozen=True)
class _Multiplicative(ByIndex):
    """The `rule` has at most one kind of exception."""

    rule: PrimePowerRule
    at_two: PrimePowerRule | None = None
    at_primes: PrimePowerRule | None = None

    def at(self, p: int, e: int) -> int:
        exception = (self.at_two if p == 2 else None) or (self.at_primes if e == 1 else None)
        return (exception or self.rule).at(p, e)

    def term(self, n: int) -> int:
        return prod(self.at(p, e) for p, e in prime_factors(n).items())

    def written(self, letter: str) -> str:
        text = f"{letter}(p^e) = {self.rule.written('p')}"
        if self.at_two:
            return f"{letter}(2^e) = {self.at_two.written('2')} and {text} for p > 2"
        if self.at_primes:
            return f"{letter}(p) = {self.at_primes.written('p')} and {text} for e >= 2"
        return text


def find_multiplicative(subject: Subject) -> Search:
    """Terms below n = 1 are passed over, and a(1) = 1 may be missing."""
    terms, offset = subject.terms, subject.offset
    last = offset + len(terms) - 1
    if offset > 2:
        return Search("multiplicative", "none, as the terms begin after n = 2")
    if last < _LEAST_N:
        return Search("multiplicative", None)
    search = Search("multiplicative", "a(p^e) in terms of p, p^e and e")
    by_n = [0, *[1] * (offset == 2), *terms[max(0, 1 - offset) :]]
    if by_n[1] != 1 or (samples := _prime_powers(by_n[: _WINDOW + 1])) is None:
        return search
    for law, fitted in _laws(samples):
        everywhere = samples if last <= _WINDOW else _prime_powers(by_n)
        if everywhere is None or not gives(law.at, everywhere):
            continue
        start, count = max(offset, 1), max((p**e for e, p, _ in fitted), default=2) + 1 - offset
        if subject.part is None:
            formula = f"Multiplicative with {law.written('a')}"
        else:
            formula = f"{subject.equal_to('b(n)', start)}, where b is multiplicative with "
            formula += law.written("b")
        fit = Guess("multiplicative", formula, count, len(terms) - count, start)
        values = [each.value for each in (*fitted, *(s for s in samples if s not in fitted))]
        search = search._replace(fit=fit, convincing=are_enough(values, len(fitted)), law=law)
        if search.convincing:
            break
    return search


def _prime_powers(by_n: list[int]) -> list[Sample] | None:
    """The terms at prime powers, or None if another term is not their product."""
    part, samples = [0] * len(by_n), []  # the power of the largest prime in n, as far as sieved
    for n in range(2, len(by_n)):
        if part[n] == 0:
            power, e = n, 1
            while power < len(by_n):
                samples.append(Sample(e, n, by_n[power]))
                part[power::power] = [power] * ((len(by_n) - 1) // power)
                power, e = power * n, e + 1
        elif by_n[n] != by_n[part[n]] * by_n[n // part[n]]:
            return None
    return samples


def _laws(samples: list[Sample]) -> Iterator[tuple[_Multiplicative, list[Sample]]]:
    """Each with the samples that determine it. One formula for all is tried first."""
    primes = [each for each in samples if each.e == 1][:_MAX_PRIMES]
    higher = [each for each in samples if each.e > 1]
    if (degree := _degree(primes[1:])) is None:
        return
    is_regular_at_two = _degree(primes) == degree
    if is_regular_at_two and (fit := fit_rule(primes + higher, degree)):
        yield _Multiplicative(fit.rule), fit.fitted
    twos = [each for each in samples if each.p == 2]
    odd = [each for each in primes + higher if each.p > 2]
    if (fit := fit_rule(odd, degree)) and (other := fit_rule(twos, degree + 1)):
        yield _Multiplicative(fit.rule, at_two=other.rule), fit.fitted + other.fitted
    if is_regular_at_two and (fit := fit_rule(higher, degree)):
        other = _through(primes[: degree + 1])
        yield _Multiplicative(fit.rule, at_primes=other.rule), fit.fitted + other.fitted


def _degree(primes: list[Sample]) -> int | None:
    """That of a(p). A quotient of polynomials that is an integer at every prime is a polynomial."""
    for degree, row in enumerate(_divided_differences(primes)):
        if degree > _MAX_DEGREE or len(row) <= MIN_CONFIRMED:
            break
        if all(each == row[0] for each in row):
            return degree
    return None


def _through(primes: list[Sample]) -> Fit:
    polynomial, basis = fmpq_poly(), fmpq_poly([1])
    for sample, row in zip(primes, _divided_differences(primes), strict=True):
        polynomial += basis * row[0]
        basis *= fmpq_poly([-sample.p, 1])
    coefficients = enumerate(polynomial.numer().coeffs())
    above: dict[Exponents, int] = {(0, i, 0, 0): int(c) for i, c in coefficients if c}
    return Fit(PrimePowerRule(above, {0: int(polynomial.denom())}), primes)


def _divided_differences(primes: list[Sample]) -> Iterator[list[fmpq]]:
    row = [fmpq(each.value) for each in primes]
    for span in range(1, len(primes) + 1):
        yield row
        widths = (b.p - a.p for a, b in zip(primes, primes[span:], strict=False))
        row = [(b - a) / width for (a, b), width in zip(pairwise(row), widths, strict=True)]
