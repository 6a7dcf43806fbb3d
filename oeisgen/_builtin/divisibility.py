"""Sequences behind the divisibility test that deletes the last digit."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from oeisgen._builtin.shipped import SequenceClass, built_in
from oeisgen._numbers.packed import Words
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block

if TYPE_CHECKING:
    from oeisgen._numbers.primes import Integers


def _built_in_from(
    terms: Callable[["Integers", "Integers"], "Integers"],
) -> Callable[[SequenceClass], SequenceClass]:
    """A function of p = prime(n) and the inverse of 10 modulo p, which exists from n = 4 on."""

    def in_bulk(start: int) -> Iterator[Block]:
        from oeisgen._numbers.primes import inverses_of_ten, prime_blocks

        for first, primes in prime_blocks(start):
            yield Block(first, Words(terms(primes, inverses_of_ten(primes))))

    return built_in(bulk=in_bulk, limit=10**11)


@_built_in_from(lambda p, inverse: inverse)
class A357913(Sequence):
    """The x with 0 < x < prime(n) for which 10*x - 1 is divisible by prime(n).

    >>> A357913().first(5)
    [5, 10, 4, 12, 2]
    """

    offset = 4
    keywords = ("nonn", "base")
    formulas = (
        "a(n) = 10^(prime(n)-2) mod prime(n).",
        "a(n) = (A114013(n) + 1)/10 = prime(n) - A103876(n).",
    )
    crossrefs = ("A078606", "A103876", "A114013")


@_built_in_from(lambda p, inverse: p - inverse)
class A103876(Sequence):
    """The x with 0 < x < prime(n) for which 10*x + 1 is divisible by prime(n).

    >>> A103876().first(5)
    [2, 1, 9, 5, 17]
    """

    offset = 4
    keywords = ("nonn", "base")
    formulas = ("a(n) = prime(n) - A357913(n).",)
    crossrefs = ("A078606", "A357913")


@_built_in_from(lambda p, inverse: 10 * inverse - 1)
class A114013(Sequence):
    """The first positive multiple of prime(n) whose last decimal digit is 9.

    >>> A114013().first(5)
    [49, 99, 39, 119, 19]
    """

    offset = 4
    keywords = ("nonn", "base")
    formulas = ("a(n) = 10*A357913(n) - 1.",)
    crossrefs = ("A114011", "A114012", "A357913")


@_built_in_from(lambda p, inverse: inverse - p * (2 * inverse > p))
class A078606(Sequence):
    """The x nearest to 0 for which 10*x - 1 is divisible by prime(n).

    >>> A078606().first(5)
    [-2, -1, 4, -5, 2]
    """

    offset = 4
    keywords = ("sign", "base")
    formulas = ("a(n) = A357913(n) if 2*A357913(n) < prime(n), and otherwise -A103876(n).",)
    crossrefs = ("A103876", "A357913")
