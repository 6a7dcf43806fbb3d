"""What the code of a tight loop calls. Its numbers are ints, and gmpy2's mpz and mpq."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, count, pairwise
from typing import Any

import gmpy2
from flint import fmpq, fmpz
from gmpy2 import mpq, mpz

from oeisgen._deadline import check_clock, check_time_for
from oeisgen._formulas.values import combinatorics, number_theory
from oeisgen._formulas.values.operations import Value, multiply, of_int, real
from oeisgen._numbers import reals
from oeisgen._numbers.probable_primes import CERTAIN_BELOW, passes_for_prime
from oeisgen._numbers.reals import Real
from oeisgen._rules.shortcuts import DeclinedError

Number = Any

_CHUNK = 2**12  # values of a variable between two looks at the clock
_MOST_BITS = 10**7  # the plain evaluator knows the limit on a longer power
_FIXED_BITS = 128  # after the point, of an irrational constant
_LEAST_TEST_SECONDS = 0.04  # for a number of 10^4 bits
_MOST_FACTORS = 2**17
_SMALL_PRIMES = gmpy2.primorial(47)


def decline(*_: object) -> Number:
    raise DeclinedError


def whole(x: Number) -> Number:
    return x.numerator if x.denominator == 1 else decline()


def to_plain(x: Number) -> Value:
    return of_int(int(x)) if x.denominator == 1 else fmpq(int(x.numerator), int(x.denominator))


def from_plain(x: Value) -> Number:
    if isinstance(x, fmpq):
        return mpz(int(x.p)) if x.q == 1 else mpq(int(x.p), int(x.q))
    return x if isinstance(x, int) else decline()


def divide(x: Number, y: Number) -> Number:
    quotient, rest = divmod(x, y)
    return mpq(x) / y if rest else quotient


@lru_cache(2**4)  # a search or a sum often has the same one in each term
def power(base: Number, exponent: Number) -> Number:
    bits = max(abs(base.numerator), base.denominator).bit_length()
    if (bits - 1) * abs(exponent) > _MOST_BITS or abs(exponent) > _MOST_BITS:
        raise DeclinedError
    if exponent < 0 or base.denominator != 1:
        return mpq(base) ** exponent
    return base.numerator**exponent if bits * exponent < 64 else mpz(base) ** exponent


def powmod(base: Number, exponent: Number, modulus: Number) -> Number:
    return gmpy2.powmod(base, exponent, modulus) if exponent >= 0 < modulus else decline()


def binomial(upper: Number, lower: Number) -> Number:
    if 0 <= upper < _MOST_FACTORS:
        return gmpy2.comb(upper, lower) if 0 <= lower <= upper else 0
    return from_plain(combinatorics.binomial(to_plain(upper), to_plain(lower)))


@lru_cache(2**12)
def factorial(k: Number) -> Number:
    return gmpy2.fac(k) if 0 <= k < _MOST_FACTORS else decline()


def isqrt(x: Number) -> Number:
    return gmpy2.isqrt(x) if x >= 0 else decline()


def floor_of_multiple(c: Real) -> Callable[[Number, Number], Number]:
    """floor(u*c + v), which declines where the bounds on c leave a doubt."""
    low, unit = int(reals.floor(real(multiply(c, 2**_FIXED_BITS))).p), 2**_FIXED_BITS

    def value(u: Number, v: Number) -> Number:
        end = u * low + v * unit
        return floor if (floor := end // unit) == (end + u) // unit else decline()

    return value


def is_prime(n: Number) -> bool:
    """A long number is first tried for all the factors that are cheaper to find than a test."""
    if n < CERTAIN_BELOW:
        return n > 1 and bool(gmpy2.is_prime(n))
    if gmpy2.gcd(n, _SMALL_PRIMES) > 1:
        return False
    bits = n.bit_length()
    if any(gmpy2.gcd(n, each) > 1 for each in _products_of_primes(bits.bit_length())):
        return False
    check_time_for("the next test for a prime", _LEAST_TEST_SECONDS * (bits / 10**4) ** 2.3)
    modulus = fmpz(int(n))  # a power takes half as long as the whole test does to fail
    return pow(fmpz(2), modulus - 1, modulus) == 1 and gmpy2.is_prime(n) and passes_for_prime(n)


@cache
def _products_of_primes(scale: int) -> list[mpz]:
    """For numbers of up to 2^scale bits. Most composites fall to the first, short ones."""
    last = min(2 * scale - 5, 23)
    bounds = sorted([47, *(2**bits for bits in range(last, 8, -4))])
    products = list(map(gmpy2.primorial, bounds))
    return [later // earlier for earlier, later in pairwise(products)]


def span(low: Number, high: Number | None = None) -> Iterable[int]:
    if high is not None and high - low < _CHUNK:
        check_clock()
        return range(low, high + 1)
    return chain.from_iterable(_chunks(int(low), high))


def _chunks(low: int, high: Number | None) -> Iterator[range]:
    for start in count(low, _CHUNK) if high is None else range(low, high + 1, _CHUNK):
        check_clock()
        yield range(start, start + _CHUNK if high is None else min(start + _CHUNK, high + 1))


def divisors(n: Number) -> list[int]:
    return number_theory.divisors(int(n))


def factors(n: Number) -> dict[int, int]:
    return number_theory.factors(int(n))


def first(values: Iterator[Number]) -> Number:
    return decline() if (value := next(values, None)) is None else value


def product(values: Iterable[Number]) -> Number:
    result = mpz(1)
    for value in values:
        result *= value
    return result


def some(values: Iterable[Number]) -> list[Number]:
    return list(values) or decline()


class Running:
    """A sum or a product whose terms do not depend on its end. It goes on from the latest end."""

    def __init__(self, is_sum: bool) -> None:
        self._is_sum = is_sum
        self._latest: tuple[Number, Number] = None, None

    def __call__(
        self, low: Number, high: Number, terms: Callable[[Iterable[int]], Iterable[Number]]
    ) -> Number:
        end, value = self._latest
        if end is None or high < (low + end) // 2 or (high < end and not self._is_sum):
            end, value = low - 1, int(not self._is_sum)
        high = max(high, low - 1)
        if not self._is_sum:
            value *= product(terms(span(end + 1, high)))
        else:
            value += sum(terms(span(end + 1, high))) - sum(terms(span(high + 1, end)))
        self._latest = high, value
        return value


def by_ratios(
    low: Number,
    high: Number,
    lines: list[tuple[int, Number]],
    terms: Callable[[Iterable[int]], Iterable[Number]],
    start: Callable[[int], Number],
    steps: Callable[[Iterable[int]], Iterable[tuple[Number, Number, Number]]],
    is_whole: bool,
) -> Number:
    """A sum whose terms are h(k)*r(k), where h(k+1)/h(k) = u/v while each a*k + b is at least 0.

    `start` is h, and `steps` gives r, u and v. Elsewhere the `terms` are computed singly.
    """
    lowest, highest = low, high
    for a, b in lines:
        if a > 0:
            lowest = max(lowest, -(b // a))
        elif a < 0 or b < 0:
            highest = min(highest, b // -a if a else low - 1)
    if lowest > highest:
        return sum(terms(span(low, high)))
    total = sum(terms(chain(span(low, lowest - 1), span(highest + 1, high))), mpz(0))
    if is_whole:
        h = gmpy2.xmpz(start(lowest))  # which changes in place
        for r, u, v in steps(span(lowest, highest)):
            total += h if r == 1 else h * r
            h *= u
            h //= v or 1  # only the last v can be 0
    else:
        h = mpq(start(lowest))
        for r, u, v in steps(span(lowest, highest)):
            total += h * r
            h *= mpq(u) / (v or 1)
    return total


class Unused:
    """The numbers that are none of a growing list of terms, without a walk over those that are."""

    def __init__(self, terms: Callable[[], Sequence[int]]) -> None:
        self._terms, self._used, self._taken = terms, set[int](), 0
        self._scans: dict[int, tuple[dict[int, None], list[int]]] = {}  # the gaps, and their end

    def _update(self) -> None:
        terms = self._terms()
        for term in terms[self._taken :]:
            self._used.add(term)
            for gaps, _ in self._scans.values():
                gaps.pop(term, None)
        self._taken = len(terms)

    def __call__(self, k: Number) -> bool:
        if self._taken < len(self._terms()):
            self._update()
        return k not in self._used

    def from_(self, low: int) -> Iterator[int]:
        self._update()
        gaps, end = self._scans.setdefault(low, ({}, [low]))
        return chain(gaps, self._later(gaps, end))

    def _later(self, gaps: dict[int, None], end: list[int]) -> Iterator[int]:
        for k in span(end[0]):
            end[0] = k + 1
            if k not in self._used:
                gaps[k] = None
                yield k
