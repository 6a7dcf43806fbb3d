"""Sequences behind the divisibility test that deletes the last digit."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from oeisgen._builtin.shipped import with_published_terms
from oeisgen._errors import DefinitionError
from oeisgen._numbers.packed import Words
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block

if TYPE_CHECKING:
    from oeisgen._numbers.primes import Integers


class _FromInverseOfTen(Sequence):
    """A function of p = prime(n) and the inverse of 10 modulo p, from a segmented sieve."""

    offset = 4
    _limit = 10**11
    _jumps = True

    @classmethod
    def _check_definition(cls) -> None:
        super()._check_definition()
        if cls.offset < _FromInverseOfTen.offset:
            raise DefinitionError(f"{cls.__name__}: 10 has no inverse modulo 5, so n starts at 4")

    def _from_inverses(self, primes: "Integers", inverses: "Integers") -> "Integers":
        raise NotImplementedError

    def _blocks(self, start: int) -> Iterator[Block]:
        from oeisgen._numbers.primes import inverses_of_ten, prime_blocks

        for first, primes in prime_blocks(start):
            terms = self._from_inverses(primes, inverses_of_ten(primes))
            yield Block(first, Words(terms)).starting_at(self.offset)


@with_published_terms
class A357913(_FromInverseOfTen):
    """The x with 0 < x < prime(n) for which 10*x - 1 is divisible by prime(n).

    >>> A357913().first(5)
    [5, 10, 4, 12, 2]
    """

    keywords = ("nonn", "base")
    formulas = (
        "a(n) = 10^(prime(n)-2) mod prime(n).",
        "a(n) = (A114013(n) + 1)/10 = prime(n) - A103876(n).",
    )
    crossrefs = ("A078606", "A103876", "A114013")

    def _from_inverses(self, primes: "Integers", inverses: "Integers") -> "Integers":
        return inverses


@with_published_terms
class A103876(_FromInverseOfTen):
    """The x with 0 < x < prime(n) for which 10*x + 1 is divisible by prime(n).

    >>> A103876().first(5)
    [2, 1, 9, 5, 17]
    """

    keywords = ("nonn", "base")
    formulas = ("a(n) = prime(n) - A357913(n).",)
    crossrefs = ("A078606", "A357913")

    def _from_inverses(self, primes: "Integers", inverses: "Integers") -> "Integers":
        return primes - inverses


@with_published_terms
class A114013(_FromInverseOfTen):
    """The first positive multiple of prime(n) whose last decimal digit is 9.

    >>> A114013().first(5)
    [49, 99, 39, 119, 19]
    """

    keywords = ("nonn", "base")
    formulas = ("a(n) = 10*A357913(n) - 1.",)
    crossrefs = ("A114011", "A114012", "A357913")

    def _from_inverses(self, primes: "Integers", inverses: "Integers") -> "Integers":
        return 10 * inverses - 1


@with_published_terms
class A078606(_FromInverseOfTen):
    """The x nearest to 0 for which 10*x - 1 is divisible by prime(n).

    >>> A078606().first(5)
    [-2, -1, 4, -5, 2]
    """

    keywords = ("sign", "base")
    formulas = ("a(n) = A357913(n) if 2*A357913(n) < prime(n), and otherwise -A103876(n).",)
    crossrefs = ("A103876", "A357913")

    def _from_inverses(self, primes: "Integers", inverses: "Integers") -> "Integers":
        return inverses - primes * (2 * inverses > primes)
