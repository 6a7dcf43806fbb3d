"""The prime factors of an integer."""

from oeisgen._errors import LimitError
from oeisgen._numbers.integers import brief

_MAX_DIGITS = 60
_OUT_OF_REACH = 10**_MAX_DIGITS


def prime_factors(number: int) -> dict[int, int]:
    """The exponent of each prime in a positive number."""
    import flint

    if number >= _OUT_OF_REACH:
        raise LimitError(
            f"{brief(number)} is out of reach: the limit for factoring is {_MAX_DIGITS} digits"
        )
    # FLINT may list a prime more than once, each time with a part of its exponent.
    exponents: dict[int, int] = {}
    for prime, exponent in flint.fmpz(number).factor():
        exponents[int(prime)] = exponents.get(int(prime), 0) + exponent
    return exponents
