"""One claim at one point: whether it is true there, and if not, what the two sides are."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, inf
from os.path import commonprefix
from typing import NamedTuple

from flint import arb, fmpq

from oeisgen._formulas.context import Context, Variables
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import SUBJECT
from oeisgen._formulas.tree import Expression, name_of, node, nodes_in, operands_of
from oeisgen._formulas.values import operations as op
from oeisgen._formulas.values.combinatorics import factorial
from oeisgen._formulas.values.dirichlet import Dirichlet
from oeisgen._formulas.values.operations import Value, describe
from oeisgen._formulas.values.series import Series
from oeisgen._numbers.integers import brief, from_decimal, to_decimal
from oeisgen._numbers.reals import Enclosed, ball, working_precision

_SIGNS = ("<", "<=", ">", ">=", "!=", "==", "|")


class Comparison(NamedTuple):
    """`indices` are those that agreed, if the sides are whole series or constants."""

    difference: str | None = None
    indices: range | None = None
    n: int | None = None  # of the difference, likewise


AGREES = Comparison()


class Comparer:
    """With `is_exact`, balls that overlap leave an equation undecided."""

    def __init__(self, statement: Expression, context: Context, is_exact: bool) -> None:
        self._statement, self._context = statement, context
        self._is_equation = name_of(statement) == "="
        has_sides = self._is_equation or name_of(statement) in _SIGNS
        self._sides = list(map(context.compile, operands_of(statement)[:2] if has_sides else ()))
        self._truth = None if self._is_equation else context.compile(statement)
        self._left = operands_of(statement)[0]
        self._are_equal: Callable[[Value, Value], bool] = op.are_equal if is_exact else op.are_close
        self._uses_digits = node("constant", SUBJECT) in nodes_in(statement)
        self.is_numerical = False

    def at(self, variables: Variables) -> Comparison:
        if self._truth:
            return AGREES if self._truth(variables) else Comparison(self._untruth(variables))
        left, right = self._sides[0](variables), self._sides[1](variables)
        if type(left) is int and type(right) is int and left == right:
            return AGREES
        if isinstance(left, Series) or isinstance(right, Series):
            return self._of_series(left, right, variables)
        if isinstance(left, Dirichlet) and isinstance(right, Dirichlet):
            return _of_dirichlet_series(left, right)
        if name_of(self._left) == "constant" and operands_of(self._left) == (SUBJECT,):
            return self._of_digits(right)
        self.is_numerical |= isinstance(op.subtract(left, right), Enclosed)
        if self._are_equal(left, right):
            return self._digits_in_common(left, right) if self._uses_digits else AGREES
        if name_of(self._left) != "a":
            return Comparison(
                f"the left side is {describe(left)}, but the right side is {describe(right)}"
            )
        indices = [
            describe(self._context.compile(each)(variables)) for each in operands_of(self._left)
        ]
        term = f"{'T' if indices[1:] else 'a'}({', '.join(indices)})"
        return Comparison(f"{term} = {describe(left)}, but the formula gives {describe(right)}")

    def _digits_in_common(self, left: Value, right: Value) -> Comparison:
        subject = self._context.subject
        with working_precision(4 * len(subject.values) + 128):
            bits = min(ball(op.real(side)).rel_accuracy_bits() for side in (left, right))
        return Comparison(
            None, range(subject.offset, subject.offset + min(bits * 3 // 10, len(subject.values)))
        )

    def _untruth(self, variables: Variables) -> str:
        if not self._sides:
            return "it is not true"
        left, right = (describe(side(variables)) for side in self._sides)
        return f"the left side is {left}, and the right side is {right}"

    def _of_series(self, left: Value, right: Value, variables: Variables) -> Comparison:
        """The coefficients below the offset are no terms, so a generating function may have any."""
        series = left if isinstance(left, Series) else right
        assert isinstance(series, Series)
        ours, theirs = series.like(left), series.like(right)
        if self._context.is_cut:
            theirs = self._settled_part(theirs, variables)
        difference, kind = ours.plus(theirs.times(-1)), name_of(self._left)
        is_plain = kind in ("gf", "egf") and name_of(operands_of(self._left)[1]).isalpha()
        offset = self._context.subject.offset
        low = (
            offset
            if is_plain and len(operands_of(self._left)) == 2
            else min(0, ours.low, theirs.low)
        )
        known = min(ours.known, theirs.known)
        stop = ceil(known) if known < inf else ceil(max(ours.low, theirs.low)) + series.size
        for place in range(len(difference.poly)):
            if (n := difference.low + place) >= low and difference.poly[place]:
                text = self._coefficients(n, ours, theirs, is_plain)
                return Comparison(text, range(ceil(low), ceil(n)), int(n))
        if difference.known < stop:  # the sides begin far apart
            stop = ceil(difference.known)
        return Comparison(None, range(ceil(max(low, min(offset, ours.low))), stop))

    def _settled_part(self, series: Series, variables: Variables) -> Series:
        """A recursion that was cut off is good as far as a deeper one agrees with it."""
        self._context.depth_limit += 3
        deeper = series.like(self._sides[1](variables))
        self._context.depth_limit -= 3
        return series.truncated(series.plus(deeper.times(-1)).valuation)

    def _coefficients(self, n: int | Fraction, ours: Series, theirs: Series, is_plain: bool) -> str:
        values = [each.coefficient(n) for each in (ours, theirs)]
        if is_plain and name_of(self._left) == "egf" and n == int(n) and n >= 0:
            values = [op.multiply(each, factorial(int(n))) for each in values]
        left, right = map(describe, values)
        if any(
            each.name.endswith("gf") and each.operands[2:] for each in nodes_in(self._statement)
        ):
            return f"the coefficient of the power {n} should be {left}, but is {right}"
        if is_plain:
            return f"a({n}) = {left}, but the formula gives {right}"
        return f"the coefficient of the power {n} is {left} on the left, but {right} on the right"

    def _of_digits(self, value: Value) -> Comparison:
        """As far as the value is known. The digits are cut off, and those of its absolute value."""
        subject, number = self._context.subject, op.real(value)
        digits, offset = subject.values, subject.offset
        if not all(0 <= digit <= 9 for digit in digits) or abs(offset) > 10**5:
            raise UnreadError("the terms are not the digits of a number")
        self.is_numerical |= self._context.is_estimated
        with working_precision(4 * len(digits) + 128):
            scaled = abs(ball(number)) * arb(10) ** (len(digits) - offset)
            if not scaled.is_finite():
                raise UnreadError("its value cannot be computed")
            low, high = (
                int(end.floor().unique_fmpz() or 0) for end in (scaled.lower(), scaled.upper())
            )
        if isinstance(number, fmpq):
            low = high = int((abs(number) * fmpq(10) ** (len(digits) - offset)).floor())
        sure = max(0, len(digits) - (len(to_decimal(high - low)) + 1 if high - low > 1 else 0))
        listed, unit = "".join(map(str, digits[:sure])), 10 ** (len(digits) - sure)
        if not sure or low // unit <= from_decimal(listed) <= high // unit:
            return Comparison(None, range(offset, offset + sure))
        given = to_decimal(low // unit).rjust(sure, "0")
        count = len(commonprefix([listed, given])) * (len(given) == sure)
        text = f"a({brief(offset + count)}) = {digits[count]}, but the formula gives "
        text += given[count] if len(given) == sure else describe(value)
        return Comparison(text, range(offset, offset + count), offset + count)


def _of_dirichlet_series(ours: Dirichlet, theirs: Dirichlet) -> Comparison:
    difference = ours.plus(theirs.times(-1))
    if not difference.terms:
        return Comparison(None, range(1, int((difference.size * difference.scale).floor()) + 1))
    place = min(difference.terms) * difference.scale
    left, right = (each.terms.get(int((place / each.scale).floor()), 0) for each in (ours, theirs))
    text = f"the coefficient of 1/{place}^s should be {describe(left)}, but is {describe(right)}"
    return Comparison(text, range(1, int(place.ceil())), int(place.ceil()))
