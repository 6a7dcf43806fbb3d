"""Arithmetic and digit functions."""

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from math import prod

import gmpy2

from oeisgen._errors import LimitError
from oeisgen._formulas.errors import BeforeStartError
from oeisgen._formulas.values.operations import Value, add, multiply, power
from oeisgen._formulas.values.work import MAX_STEPS, check_size, meter, spend
from oeisgen._numbers.factoring import prime_factors
from oeisgen._numbers.integers import brief
from oeisgen._numbers.probable_primes import passes_for_prime
from oeisgen._numbers.reals import UndefinedError

MAX_INDEX = 10**7  # of a prime, or of a term after the first

_STEPS_AT_A_LIMIT = MAX_STEPS // 10
_PAGE = 2**13  # primes
_MOST_DIVISORS = 10**6
_MOST_FACTORED, _MOST_TESTED = 10**36, 2**4000  # more could take seconds, with no way to stop


def within(value: int, limit: int, taker: str, least: int | None = 0) -> int:
    if least is not None and value < least:
        raise UndefinedError(f"{taker} has no value at {brief(value)}")
    if abs(value) > limit:
        if taker.isidentifier():
            cause = f"{taker}({brief(value)}) is out of reach"
        else:
            cause = f"{brief(value)} is out of reach for {taker}"
        raise LimitError(f"{cause}: the limit is {brief(limit)}")
    return value


def _within_patience(value: int, limit: int, taker: str, least: int | None = 0) -> int:
    return within(value, abs(value) if meter.patience else limit, taker, least)


def paid_for(value: int, limit: int, taker: str, growth: int = 2) -> int:
    """The argument of a slow function, whose work grows like this power of it."""
    spend(_STEPS_AT_A_LIMIT * within(value, limit, taker) ** growth // limit**growth)
    return value


def not_negative(value: int, taker: str) -> int:
    return within(value, value, taker)


@lru_cache(2**12)
def factors(n: int) -> dict[int, int]:
    spend(2 ** min(_within_patience(n, _MOST_FACTORED, "factoring", 1).bit_length() // 8, 30))
    return dict(sorted(prime_factors(n).items()))


@lru_cache(2**10)
def divisors(n: int) -> list[int]:
    count = prod(e + 1 for e in factors(n).values())
    spend(within(count, _MOST_DIVISORS, "the number of divisors") // 2)
    found = [1]
    for p, e in factors(n).items():
        found = [d * p**i for i in range(e + 1) for d in found]
    return sorted(found)


def multiplicative(at_prime_power: Callable[[int, int], int]) -> Callable[[int], int]:
    return lambda n: prod(at_prime_power(p, e) for p, e in factors(n).items())


def sigma(n: int, k: int = 1) -> Value:
    total: Value = 1
    for p, e in factors(n).items():
        step = power(p, k)
        of_prime: Value = 1
        for _ in range(e):
            of_prime = add(multiply(of_prime, step), 1)
        total = multiply(total, of_prime)
    return total


def prime(index: int) -> int:
    if index < 1:
        raise BeforeStartError(f"there is no prime({brief(index)})")
    page, place = divmod(within(index, MAX_INDEX, "prime") - 1, _PAGE)
    return _primes(page)[place]


def prime_count(x: int) -> int:
    from oeisgen._numbers.primes import count_primes

    if x <= _primes(0)[-1]:
        return bisect_right(_primes(0), x)
    spend(_PAGE // 8)
    return count_primes(paid_for(x, 10**10, "primepi", growth=1))


def is_prime(n: int) -> bool:
    """Above 2^64, whether it is a probable prime."""
    if n > 2**64:
        spend(_within_patience(n, _MOST_TESTED, "a test for a prime").bit_length() ** 2 // 2**11)
    return n > 1 and bool(gmpy2.is_prime(n)) and passes_for_prime(n)


def next_prime(n: int) -> int:
    spend(_within_patience(n, 2**1000, "nextprime", None).bit_length() ** 2 // 2**5)
    while not passes_for_prime(n := int(gmpy2.next_prime(n))):
        pass
    return n


def previous_prime(n: int) -> int:
    spend(_within_patience(n, 2**1000, "prevprime", 3).bit_length() ** 2 // 2**5)
    while not passes_for_prime(n := int(gmpy2.prev_prime(n))):
        pass
    return n


def valuation(n: int, base: int) -> int:
    if not n or base < 2:
        raise UndefinedError(f"there is no valuation of {brief(n)} at {brief(base)}")
    return int(gmpy2.remove(n, base)[1])


def digits(n: int, base: int = 10) -> list[int]:
    check_size(100 * not_negative(n, "a function of digits").bit_length())
    return [int(digit, 36) for digit in gmpy2.digits(n, within(base, 36, "a base", 2))]


def reversal(n: int, base: int = 10) -> int:
    value = 0
    for digit in reversed(digits(n, base)):
        value = value * base + digit
    return value


def concatenation(*numbers: int) -> int:
    return int(gmpy2.mpz("".join(str(digit) for each in numbers for digit in digits(each))))


def is_power(n: int, base: int) -> bool:
    return n > 0 and (n == 1 or (base > 1 and gmpy2.remove(n, base)[0] == 1))


@lru_cache(16)
def _primes(page: int) -> list[int]:
    from oeisgen._numbers.primes import prime_blocks

    spend(_PAGE + 100 * page)
    first, found = page * _PAGE + 1, list[int]()
    for index, primes in prime_blocks(first):
        found += primes[max(0, first - index) :].tolist()
        if len(found) >= _PAGE:
            break
    return found[:_PAGE]
