"""One claim at one point: whether it is true there, and if not, what the two sides are."""

from fractions import Fraction
from math import ceil, inf
from typing import NamedTuple

from oeisgen._formulas.context import Context, Variables
from oeisgen._formulas.digits import agreement, digits_known
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import OF_LINES, SUBJECT
from oeisgen._formulas.tree import Expression, N, is_symbol, name_of, node, nodes_in, operands_of
from oeisgen._formulas.values import operations as op
from oeisgen._formulas.values.combinatorics import factorial
from oeisgen._formulas.values.dirichlet import Dirichlet
from oeisgen._formulas.values.operations import Value, describe
from oeisgen._formulas.values.series import Series
from oeisgen._numbers.integers import brief
from oeisgen._numbers.reals import Enclosed

_DEEPER = 3  # levels
_CONSTANT = node("constant", SUBJECT)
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
        self._context, self.left = context, operands_of(statement)[0]
        is_equation = name_of(statement) == "="
        sides = operands_of(statement)[:2] if is_equation or name_of(statement) in _SIGNS else ()
        self._sides = list(map(context.compile, sides))
        self._truth = None if is_equation else context.compile(statement)
        self._are_equal = op.are_equal if is_exact else op.are_close
        self._uses_digits = _CONSTANT in nodes_in(statement)
        self._has_met_balls = False

    @property
    def is_numerical(self) -> bool:
        """Whether the sides were not known exactly at some point."""
        return self._has_met_balls or self._context.is_estimated

    def at(self, variables: Variables) -> Comparison:
        if self._truth:
            return AGREES if self._truth(variables) else Comparison(self._untruth(variables))
        left, right = self._sides[0](variables), self._sides[1](variables)
        if type(left) is int and type(right) is int and left == right:
            return AGREES
        if isinstance(left, Series) or isinstance(right, Series):
            return self._of_series(*self._as_series(left, right, variables), variables)
        if isinstance(left, Dirichlet) and isinstance(right, Dirichlet):
            return _of_dirichlet_series(left, right)
        if self.left == _CONSTANT:
            return self._of_digits(right)
        self._has_met_balls |= isinstance(op.subtract(left, right), Enclosed)
        if not self._are_equal(left, right):
            return Comparison(self._inequality(left, right, variables))
        if self._uses_digits:
            return Comparison(None, self._first(digits_known(self._context.subject, left, right)))
        return AGREES

    def series_at(self, variables: Variables) -> tuple[Series, Series]:
        left, right = self.sides_at(variables)
        return self._as_series(left, right, variables)

    def sides_at(self, variables: Variables) -> list[Value]:
        return [side(variables) for side in self._sides]

    def _first(self, count: int) -> range:
        offset = self._context.subject.offset
        return range(offset, offset + count)

    def _untruth(self, variables: Variables) -> str:
        if not self._sides:
            return "it is not true"
        left, right = (describe(side(variables)) for side in self._sides)
        return f"the left side is {left}, and the right side is {right}"

    def _inequality(self, left: Value, right: Value, variables: Variables) -> str:
        indices = operands_of(self.left)
        # The messages about a user's own formula name no term but a(n).
        is_named = not self._context.choices.is_strict or indices == (N,) or len(indices) == 2
        if name_of(self.left) != "a" or not is_named:
            return f"the left side is {describe(left)}, but the right side is {describe(right)}"
        return _against([self._context.compile(each)(variables) for each in indices], left, right)

    def _of_digits(self, value: Value) -> Comparison:
        subject = self._context.subject
        count, instead = agreement(subject, value)
        if instead is None:
            return Comparison(None, self._first(count))
        n = subject.offset + count
        text = f"a({brief(n)}) = {subject.values[count]}, but the formula gives {instead}"
        return Comparison(text, self._first(count), n)

    def _as_series(self, left: Value, right: Value, variables: Variables) -> tuple[Series, Series]:
        model = left if isinstance(left, Series) else right
        if not isinstance(model, Series):
            raise UnreadError("neither side is a power series")
        ours, theirs = model.like(left), model.like(right)
        if self._context.is_cut:  # a recursion is good as far as a deeper one agrees with it
            self._context.depth_limit += _DEEPER
            deeper = model.like(self._sides[1](variables))
            self._context.depth_limit -= _DEEPER
            theirs = theirs.truncated(theirs.plus(deeper.times(-1)).valuation)
        return ours, theirs

    def _of_series(self, ours: Series, theirs: Series, variables: Variables) -> Comparison:
        difference = ours.plus(theirs.times(-1))
        low = self._first_power()
        if low is None:
            low = min(0, ours.low, theirs.low)
        for place in range(len(difference.poly)):
            if (n := difference.low + place) >= low and difference.poly[place]:
                if name_of(self.left) == "egf" and _skips_powers(theirs):
                    self._context.choices.guess("the terms may be those of every other power")
                text = self._coefficients(n, ours.coefficient(n), theirs.coefficient(n), variables)
                return Comparison(text, range(ceil(low), ceil(n)), int(n))
        known = min(ours.known, theirs.known, difference.known)
        stop = ceil(known) if known < inf else ceil(max(ours.low, theirs.low)) + ours.size
        start = max(low, min(self._context.subject.offset, ours.low))
        return Comparison(None, range(ceil(start), stop))

    @property
    def _is_plain(self) -> bool:
        """Whether the left side is a generating function at its bare variable."""
        return name_of(self.left).endswith("gf") and is_symbol(operands_of(self.left)[-1])

    def _first_power(self) -> int | Fraction | None:
        """The coefficients below the offset are no terms, so a generating function may have any."""
        if name_of(self.left) not in ("gf", "egf") or not self._is_plain:
            return None
        sequence, *variables = operands_of(self.left)
        if sequence != SUBJECT or not all(map(is_symbol, variables)):
            return None
        if len(variables) == 1:
            return self._context.subject.offset
        table = self._context.table("a")
        return None if table.is_array else min(table.first_row, self._context.subject.offset)

    def _coefficients(
        self, power: int | Fraction, left: Value, right: Value, variables: Variables
    ) -> str:
        if power != int(power) or (indices := self._term_at(int(power), variables)) is None:
            sides = f"{describe(left)} on the left, but {describe(right)} on the right"
            return f"the coefficient of the power {power} is {sides}"
        if name_of(self.left).endswith("egf") and power >= 0:
            left, right = (op.multiply(each, factorial(int(power))) for each in (left, right))
        return _against(indices, left, right)

    def _term_at(self, power: int, variables: Variables) -> list[Value] | None:
        """The indices of the term that this power has on the left, if it has just one."""
        kind, operands = name_of(self.left), operands_of(self.left)
        if not self._is_plain or operands[0] != SUBJECT:
            return None
        if kind in ("gf", "egf"):
            return [power] if len(operands) == 2 else None
        if kind not in OF_LINES or self._context.choices.pick("first power of a line"):
            return None
        fixed = self._context.compile(operands[1])(variables)
        return [power, fixed] if kind.startswith("column") else [fixed, power]


def _against(indices: list[Value], term: Value, given: Value) -> str:
    name = f"{'a' if len(indices) == 1 else 'T'}({', '.join(map(describe, indices))})"
    return f"{name} = {describe(term)}, but the formula gives {describe(given)}"


def _skips_powers(series: Series) -> bool:
    """As the series of cos(x) does, whose zeros an entry usually leaves out."""
    coefficients = series.poly.coeffs()
    return len(coefficients) > 2 and not any(coefficients[1::2])


def _of_dirichlet_series(ours: Dirichlet, theirs: Dirichlet) -> Comparison:
    difference = ours.plus(theirs.times(-1))
    if not difference.terms:
        return Comparison(None, range(1, int((difference.size * difference.scale).floor()) + 1))
    place = min(difference.terms) * difference.scale
    left, right = (each.terms.get(int((place / each.scale).floor()), 0) for each in (ours, theirs))
    text = f"the coefficient of 1/{place}^s should be {describe(left)}, but is {describe(right)}"
    return Comparison(text, range(1, int(place.ceil())), int(place.ceil()))
