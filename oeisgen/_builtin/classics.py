"""Well-known sequences: a worked example of each shape, on gmpy2, numpy and FLINT.

The libraries are imported where they are used, so that listing the classes loads none of them.
"""

from collections.abc import Callable, Iterator
from itertools import accumulate, count
from math import isqrt, prod

from oeisgen._builtin.shipped import built_in
from oeisgen._errors import LimitError
from oeisgen._numbers.factoring import prime_factors
from oeisgen._numbers.integers import brief
from oeisgen._numbers.packed import Words
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._sequence.expansion import DecimalExpansion
from oeisgen._sequence.filter import Filter
from oeisgen._sequence.method import Order
from oeisgen._sequence.streams import Chunks
from oeisgen._sequence.tables import Triangle

_MAX_PROVED_DIGITS = 500
_FIRST_SEGMENT, _LARGEST_SEGMENT, _MOST_SIEVED = 2**12, 2**17, 10**12
_MOST_EXPANDED = 2**16  # partition numbers; that takes about a second


def _by_sieve(name: str, term: Callable[[int], int]) -> Callable[[int], Iterator[Block]]:
    """For a multiplicative function. Far out, factoring each n is quicker."""

    def blocks_from(start: int) -> Iterator[Block]:
        from oeisgen._numbers.sieves import MULTIPLICATIVE, Sieve

        sieve = Sieve(MULTIPLICATIVE[name])
        for low, high in _segments(start):
            if high > _MOST_SIEVED:
                yield from (Block(n, [term(n)]) for n in count(low))
            yield Block(low, Words(sieve.between(low, high)))

    return blocks_from


def _segments(low: int) -> Iterator[tuple[int, int]]:
    size = _FIRST_SEGMENT
    while True:
        yield low, low + size
        low, size = low + size, min(4 * size, _LARGEST_SEGMENT)


def _tau(n: int) -> int:
    return prod(e + 1 for e in prime_factors(n).values())


def _phi(n: int) -> int:
    return prod((p - 1) * p ** (e - 1) for p, e in prime_factors(n).items())


def _sigma(n: int) -> int:
    return prod((p ** (e + 1) - 1) // (p - 1) for p, e in prime_factors(n).items())


@built_in(bulk=_by_sieve("tau", _tau))
class A000005(Sequence):
    """How many positive divisors n has.

    >>> A000005()[360]
    24
    """

    offset = 1
    keywords = ("nonn", "easy", "core", "mult")
    formulas = ("Multiplicative with a(p^e) = e + 1.",)
    crossrefs = ("A000010", "A000203")

    def term(self, n: int) -> int:
        return _tau(n)


@built_in(bulk=_by_sieve("phi", _phi))
class A000010(Sequence):
    """Euler's phi: how many of 1..n have no factor in common with n.

    >>> A000010()[360]
    96
    """

    offset = 1
    keywords = ("nonn", "easy", "core", "mult")
    formulas = ("Multiplicative with a(p^e) = (p-1)*p^(e-1).",)
    crossrefs = ("A000005", "A000203")

    def term(self, n: int) -> int:
        return _phi(n)


@built_in(bulk=_by_sieve("sigma", _sigma))
class A000203(Sequence):
    """The total of the positive divisors of n.

    >>> A000203()[360]
    1170
    """

    offset = 1
    keywords = ("nonn", "easy", "core", "mult")
    formulas = ("Multiplicative with a(p^e) = (p^(e+1) - 1)/(p-1).",)
    crossrefs = ("A000005", "A000010")

    def term(self, n: int) -> int:
        return _sigma(n)


def _primes_in_bulk(start: int) -> Iterator[Block]:
    from oeisgen._numbers.primes import prime_blocks

    return (Block(first, Words(primes)) for first, primes in prime_blocks(start))


@built_in(bulk=_primes_in_bulk, limit=10**11)
class A000040(Filter):
    """The primes.

    Terms come from a segmented sieve. `in` proves primality, and does not settle for probable.

    >>> A000040()[1000], 2**127 - 1 in A000040()
    (7919, True)
    """

    keywords = ("nonn", "easy", "core")
    formulas = ("a(n) = min{k > a(n-1) : A000005(k) = 2} for n > 1.",)
    crossrefs = ("A000005", "A005117")

    def accepts(self, k: int) -> bool:
        import flint

        if k >= 10**_MAX_PROVED_DIGITS and flint.fmpz(k).is_probable_prime():
            raise LimitError(
                f"{brief(k)} is a probable prime; "
                f"the limit for a proof is {_MAX_PROVED_DIGITS} digits"
            )
        return k > 1 and bool(flint.fmpz(k).is_prime())


def _squarefree_in_bulk(start: int) -> Iterator[Block]:
    from oeisgen._numbers.sieves import count_squarefree, squarefree_between

    # Their density is 6/Pi^2, but that only picks the place; the count there is exact.
    place, margin = start * 16449340668 // 10**10, isqrt(start) + 1
    while (first := count_squarefree(place - 1) + 1) > start:
        place, margin = max(1, place - margin), 2 * margin
    for low, high in _segments(max(1, place)):
        yield Block(first, Words(terms := squarefree_between(low, high)))
        first += len(terms)


@built_in(bulk=_squarefree_in_bulk, limit=10**13)
class A005117(Filter):
    """Numbers k that no square above 1 divides.

    >>> A005117().first(8)
    [1, 2, 3, 5, 6, 7, 10, 11]
    """

    keywords = ("nonn", "easy", "core")
    formulas = ("a(n) = min{k > a(n-1) : mu(k) != 0} for n > 1.",)
    crossrefs = ("A000040",)

    def accepts(self, k: int) -> bool:
        return k > 0 and all(e == 1 for e in prime_factors(k).values())


def _partitions(order: Callable[[], Order]) -> Chunks:
    """Many first ones come together, as the reciprocal of Euler's pentagonal series."""
    import flint

    from oeisgen._numbers.integer_series import coefficients, reciprocal

    size = min(order().wanted, _MOST_EXPANDED)
    pentagonal = [0] * size
    for k in range(-isqrt(size), isqrt(size) + 1):
        if (exponent := k * (3 * k - 1) // 2) < size:
            pentagonal[exponent] = -1 if k % 2 else 1
    yield coefficients(reciprocal(flint.fmpz_poly(pentagonal), size), size)
    while True:
        yield [int(flint.fmpz(n).partitions_p()) for n in range(order().start, order().stop)]


# p(n) > e^(2 sqrt(n))/14 has over sqrt(n)/2 digits.
@built_in(
    chunks=_partitions, limit=10**12, nondecreasing=True, digits_up_to=lambda n: n * isqrt(n) // 4
)
class A000041(Sequence):
    """The number of ways to write n as a sum of positive integers, whose order does not count.

    FLINT sums Rademacher's series in ball arithmetic, so a far term needs no earlier ones.

    >>> A000041()[100]
    190569292
    """

    offset = 0
    keywords = ("nonn", "easy", "core")
    formulas = ("G.f.: Product_{k>=1} 1/(1 - x^k).", "n*a(n) = Sum_{k=1..n} A000203(k)*a(n-k).")
    crossrefs = ("A000203",)

    def term(self, n: int) -> int:
        import flint

        return int(flint.fmpz(n).partitions_p())


# F(n) >= phi^(n-2) has over (n-2)/5 digits.
@built_in(limit=10**9, nondecreasing=True, digits_up_to=lambda n: (n - 3) * n // 10)
class A000045(Sequence):
    """The Fibonacci numbers: 0, 1, and then each the sum of the two before it.

    With two hooks: `generate_from` for the terms in order, and `term` for a far one.

    >>> A000045()[100]
    354224848179261915075
    """

    offset = 0
    keywords = ("nonn", "easy", "core")
    formulas = ("a(n) = a(n-1) + a(n-2) for n >= 2.", "G.f.: x/(1 - x - x^2).")
    crossrefs = ("A000032", "A007318")

    def term(self, n: int) -> int:
        import gmpy2

        return int(gmpy2.fib(n))

    def generate_from(self, state: tuple[int, int] | None) -> Iterator[tuple[int, tuple[int, int]]]:
        a, b = state or (0, 1)
        while True:
            yield a, (b, a + b)
            a, b = b, a + b


# C(n) >= 2^(n-1) has over (n-1)/4 digits.
@built_in(limit=10**8, nondecreasing=True, digits_up_to=lambda n: (n - 1) * n // 8)
class A000108(Sequence):
    """The Catalan numbers: the ways to nest n pairs of parentheses.

    With two hooks: `generate` for the terms in order, and `term` for a far one.

    >>> A000108()[10]
    16796
    """

    offset = 0
    keywords = ("nonn", "easy", "core")
    formulas = ("a(n) = binomial(2*n,n)/(n+1).", "(n+2)*a(n+1) = (4*n+2)*a(n).")
    crossrefs = ("A000984", "A007318")

    def term(self, n: int) -> int:
        import gmpy2

        return int(gmpy2.comb(2 * n, n) // (n + 1))

    def generate(self) -> Iterator[int]:
        term = 1
        for n in count():
            yield term
            term = term * (4 * n + 2) // (n + 2)


# binomial(n, k) >= 2^min(k, n-k), so row n has over n^2/16 digits.
@built_in(growth=1, row_limit=50_000, digits_up_to=lambda n: (isqrt(2 * n) - 2) ** 3 // 48)
class A007318(Triangle):
    """Triangle of the binomial coefficients: T(n,k) = binomial(n,k) for k = 0..n.

    >>> A007318().row(4)
    [1, 4, 6, 4, 1]
    """

    offset = 0
    keywords = ("nonn", "tabl", "easy", "core")
    formulas = ("T(n,k) = T(n-1,k-1) + T(n-1,k) for 0 < k < n.",)
    crossrefs = ("A000045", "A000108")

    def row(self, n: int) -> list[int]:
        return list(accumulate(range(n), lambda term, k: term * (n - k) // (k + 1), initial=1))


@built_in()
class A000796(DecimalExpansion):
    """The decimal digits of Pi.

    >>> A000796().first(6)
    [3, 1, 4, 1, 5, 9]
    """

    offset = 1
    keywords = ("nonn", "cons", "easy", "core")
    formulas = ("Equals 16*arctan(1/5) - 4*arctan(1/239).",)
    crossrefs = ("A001113",)

    def value(self) -> object:
        import flint

        return flint.arb.pi()


@built_in()
class A001113(DecimalExpansion):
    """The decimal digits of e.

    >>> A001113().first(6)
    [2, 7, 1, 8, 2, 8]
    """

    offset = 1
    keywords = ("nonn", "cons", "core")
    formulas = ("Equals Sum_{k>=0} 1/k!.",)
    crossrefs = ("A000796",)

    def value(self) -> object:
        import flint

        return flint.arb.const_e()
