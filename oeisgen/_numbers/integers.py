"""Integers at the boundary: checked on the way in, and turned to and from text at any size."""

import operator
from numbers import Rational
from typing import SupportsIndex, cast

from oeisgen._errors import LimitError, UsageError

BOOL_NAMES = ("bool", "bool_")  # of Python's type and of numpy's

# Python's own conversion is quadratic, and a user may cap it as low as 640 digits.
_SHORT_DIGITS = 600
_SHORT_BOUND: int = 10**_SHORT_DIGITS


def as_integer(value: object) -> int | None:
    """The plain int for any integer type; None for a float, a bool or anything else."""
    if type(value) is int:
        return value
    # numpy 1 lets its own bool through operator.index.
    if type(value).__name__ in BOOL_NAMES:
        return None
    try:
        return int(operator.index(cast(SupportsIndex, value)))
    except TypeError:
        return None


def require_integer(
    name: str, value: object, minimum: int | None = None, limit: int | None = None
) -> int:
    """Check an argument; `minimum` is what makes sense, `limit` what can be computed."""
    number = as_integer(value)
    if number is None:
        raise UsageError(f"{name} must be an integer, not {shown_value(value)}")
    if minimum is not None and number < minimum:
        raise UsageError(f"{name} must be at least {minimum}, not {brief(number)}")
    if limit is not None and number > limit:
        raise LimitError(
            f"{name} = {brief(number)} is out of reach: the limit is {readable(limit)}"
        )
    return number


def to_decimal(number: int) -> str:
    if -_SHORT_BOUND < number < _SHORT_BOUND:
        return str(number)
    import gmpy2

    return str(gmpy2.mpz(number))


def from_decimal(digits: str) -> int:
    if len(digits) <= _SHORT_DIGITS:
        return int(digits)
    import gmpy2

    return int(gmpy2.mpz(digits))


def to_decimals(numbers: list[int]) -> list[str]:
    short = max(map(abs, numbers), default=0) < _SHORT_BOUND
    return list(map(str if short else to_decimal, numbers))


def from_decimals(texts: list[str]) -> list[int]:
    short = max(map(len, texts), default=0) <= _SHORT_DIGITS
    return list(map(int if short else from_decimal, texts))


def has_more_digits(number: int, digits: int) -> bool:
    # A digit takes over 3 bits, so the power is formed only beside a number of its own size.
    return number.bit_length() > 3 * digits and abs(number) >= pow(10, digits)


def brief(number: int) -> str:
    """A number for a message, with the middle of a long one left out."""
    text = to_decimal(number)
    if len(text) <= 50:
        return text
    return f"{text[:15]}...{text[-15:]} ({len(text.lstrip('-'))} digits)"


def shown_value(value: object) -> str:
    """Any value for a message. `repr` refuses an integer of thousands of digits."""
    if not isinstance(value, Rational) or isinstance(value, bool):
        return repr(value)
    numerator, denominator = brief(int(value.numerator)), brief(int(value.denominator))
    return numerator if value.denominator == 1 else f"{numerator}/{denominator}"


def round_figure(number: int) -> str:
    """In full, or as 10^9 or 25*10^8 if it is a large round one."""
    text = to_decimal(number)
    factor = text.rstrip("0")
    if (zeros := len(text) - len(factor)) < 6:
        return text
    return f"10^{zeros}" if factor == "1" else f"{factor}*10^{zeros}"


def readable(number: int) -> str:
    """With every digit, unless it is a round number whose zeros nobody would count."""
    return to_decimal(number) if abs(number) < 10**20 else round_figure(number)


def counted(count: int, noun: str) -> str:
    return f"{brief(count)} {noun}{'' if count == 1 else 's'}"
