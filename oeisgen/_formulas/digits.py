"""A number against the terms that are said to be its decimal digits."""

from typing import NamedTuple

from flint import arb, fmpq

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.terms import Terms, are_digits
from oeisgen._formulas.values import operations as op
from oeisgen._formulas.values.operations import Value, describe
from oeisgen._numbers.integers import from_decimal, to_decimal
from oeisgen._numbers.reals import ball, working_precision


class Agreement(NamedTuple):
    digits: int
    instead: str | None = None  # what the number has in place of the next digit, if that differs


def agreement(subject: Terms, value: Value) -> Agreement:
    """As far as the value is known. The digits are cut off, and those of its absolute value."""
    digits = subject.values
    if not are_digits(digits, subject.offset):
        raise UnreadError("the terms are not the digits of a number")
    low, high = _scaled_bounds(subject, value)
    doubtful = len(to_decimal(high - low)) + 1 if high - low > 1 else 0
    sure = max(0, len(digits) - doubtful)
    listed, unit = "".join(map(str, digits[:sure])), 10 ** (len(digits) - sure)
    if not sure or low // unit <= from_decimal(listed) <= high // unit:
        return Agreement(sure)
    given = to_decimal(low // unit).rjust(sure, "0")
    if len(given) > sure:
        return Agreement(0, describe(value))
    count = next(place for place in range(sure) if listed[place] != given[place])
    return Agreement(count, given[count])


def digits_known(subject: Terms, *values: Value) -> int:
    """To how many all of them are, given the digits at hand."""
    with working_precision(_bits_for(subject)):
        bits = min(ball(op.real(each)).rel_accuracy_bits() for each in values)
    return min(int(bits) * 3 // 10, len(subject.values))


def _scaled_bounds(subject: Terms, value: Value) -> tuple[int, int]:
    """On the integer part, with the point moved to just after the last digit at hand."""
    number, places = op.real(value), len(subject.values) - subject.offset
    if isinstance(number, fmpq):
        whole = int((abs(number) * fmpq(10) ** places).floor())
        return whole, whole
    with working_precision(_bits_for(subject)):
        scaled = abs(ball(number)) * arb(10) ** places
        low, high = (end.floor().unique_fmpz() for end in (scaled.lower(), scaled.upper()))
    if not scaled.is_finite() or low is None or high is None:
        raise UnreadError("its value cannot be computed")
    return int(low), int(high)


def _bits_for(subject: Terms) -> int:
    return 4 * len(subject.values) + 128
