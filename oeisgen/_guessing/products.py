"""Euler products: c*x^v*Product_{k>=1} 1/(1 - x^k)^b(k), where b is a quasi-polynomial."""

from collections.abc import Iterator
from dataclasses import dataclass

from flint import fmpz_poly, nmod_poly

from oeisgen._guessing.continuation import InOrder
from oeisgen._guessing.evidence import (
    are_hard_to_hit,
    are_many,
    is_seen_often,
    leading_zeros,
)
from oeisgen._guessing.modular import PRIME
from oeisgen._guessing.product_notation import written_product
from oeisgen._guessing.quasi_polynomials import (
    Pattern,
    QuasiPolynomial,
    find_pattern,
    scope_of_patterns,
)
from oeisgen._guessing.results import Guess, Search
from oeisgen._guessing.subject import Subject
from oeisgen._transforms.whole import euler, inverse_moebius, moebius

_WINDOW = 500  # exponents
_MIN_SPARSE = 32  # confirming terms, if most are 0: a likely 0 is worth less than a coin flip
_GROWTH = 8  # of the number of terms, from one check to the next


@dataclass(frozen=True)
class _Product(InOrder):
    constant: int
    first: int  # the n whose term is that constant
    irregular: tuple[int, ...]  # b(1), b(2), ...
    rule: QuasiPolynomial

    def exponents(self, count: int) -> list[int]:
        later = map(self.rule.term, range(len(self.irregular) + 1, count + 1))
        return [*self.irregular, *later][:count]

    def gives(self, series: list[int]) -> bool:
        """n*a(n) = Sum_{k=1..n} s(k)*a(n-k), which takes one product and no division."""
        size = 1
        while size < len(series):
            size = min(_GROWTH * max(size, _WINDOW // _GROWTH), len(series))
            sums = inverse_moebius([k * b for k, b in enumerate(self.exponents(size - 1), 1)])
            terms = fmpz_poly(series[:size])
            if terms.mul_low(fmpz_poly(sums), size - 1) != terms.derivative():
                return False
        return True

    def after(self, terms: list[int], offset: int) -> Iterator[int]:
        done = offset + len(terms) - self.first
        while True:
            series = euler(self.exponents(done + done // 2))
            yield from (self.constant * each for each in series[done:])
            done = len(series)


def find_product(subject: Subject) -> Search:
    terms, zeros = subject.terms, leading_zeros(subject.terms)
    size = min(_WINDOW, len(terms) - zeros - 1)
    if (scope := scope_of_patterns(size, least=1)) is None:
        return Search("product", None)
    search = Search("product", f"exponents of {scope}")
    may_lack_its_1 = subject.offset + zeros == 1
    for is_added in (False, True) if may_lack_its_1 else (False,):
        series = [1] * is_added + terms[zeros:]
        exponents = _exponents(series[: _WINDOW + 1])
        if exponents is None or (pattern := find_pattern(exponents)) is None:
            continue
        if not any(exponents[pattern.irregular :]):  # a finite product is the linear search's
            continue
        irregular, rule = tuple(exponents[: pattern.irregular]), pattern.through(exponents, 1)
        law = _Product(series[0], subject.offset + zeros - is_added, irregular, rule)
        if not law.gives(series):
            continue
        text = written_product(law.constant, law.first - subject.origin, irregular, rule)
        formula = subject.series_equal_to("-1 + " * is_added + text, subject.origin)
        fitted = zeros + 1 - is_added + pattern.fitted
        fit = Guess("product", formula, fitted, len(terms) - fitted, subject.offset)
        convincing = _is_enough(series[: _WINDOW + 1], exponents, pattern)
        search = search._replace(fit=fit, convincing=convincing, law=law)
        if convincing:
            break
    return search


def _exponents(series: list[int]) -> list[int] | None:
    """The b(k), modulo a prime. None if they are plainly not the small numbers that are sought."""
    size = len(series) - 1
    residues = nmod_poly([term % PRIME for term in series], PRIME)
    if not residues[0]:
        return None
    slopes = residues.derivative().mul_low(residues.inverse_series_trunc(size), size)
    sums = [(int(slopes[i]) + PRIME // 2) % PRIME - PRIME // 2 for i in range(size)]
    multiples = moebius(sums)
    if any(each % k for k, each in enumerate(multiples, 1)):
        return None
    return [each // k for k, each in enumerate(multiples, 1)]


def _is_enough(series: list[int], exponents: list[int], pattern: Pattern) -> bool:
    """A term adds one exponent to what the earlier ones tell, so the exponents are the evidence."""
    fitted = pattern.fitted
    if not pattern.is_settled(exponents):
        return False
    if are_hard_to_hit(series, 1 + fitted):
        is_confirmed = pattern.is_confirmed_in_each_class(exponents)
        return are_many(exponents, fitted) or (is_confirmed and are_hard_to_hit(exponents, fitted))
    if 2 * series.count(0) > len(series) and len(exponents) - fitted < _MIN_SPARSE:
        return False
    regular = len(exponents) - pattern.irregular
    return are_many(exponents, fitted) and is_seen_often(pattern.period, regular)
