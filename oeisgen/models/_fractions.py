"""Fractions of huge integers, without Python's quadratic gcd."""

import numbers
from fractions import Fraction
from typing import NamedTuple, SupportsInt, cast


@numbers.Rational.register
class _LowestTerms(NamedTuple):
    """Fraction trusts a Rational to be in lowest terms, and copies it."""

    numerator: int
    denominator: int


def fraction(numerator: SupportsInt, denominator: SupportsInt) -> Fraction:
    import gmpy2

    reduced = gmpy2.mpq(int(numerator), int(denominator))
    parts = _LowestTerms(int(reduced.numerator), int(reduced.denominator))
    return Fraction(cast(numbers.Rational, parts))
