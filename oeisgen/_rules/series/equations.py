"""The power series that an equation determines, from its first coefficients on."""

from math import inf

from flint import fmpq, fmpq_poly

from oeisgen._deadline import check_clock
from oeisgen._formulas.context import Compiled
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.values.operations import divide, rational, subtract
from oeisgen._formulas.values.series import Order, Series
from oeisgen._rules.series.evaluator import expanded

UNDETERMINED = "its equation does not determine the coefficient of x^{}; state that, as in a(0) = 1"

_NEWTON_FROM = 16  # known coefficients
_LOSS = 6  # of them at each step, as a divisor or the derivative may begin with a power of x
_REACH = 8  # how much later than a coefficient the one that determines it may come
_FAR = 10**9  # as a size; each evaluation has its own


class Solver:
    """`residual` is 0 at the solution. `image`, if there is one, is equal to the solution.

    Each series carries the order to which it is known, so a step gives only what follows from the
    coefficients before it. With `is_pointwise`, Newton's iteration applies, and is checked.
    """

    def __init__(
        self,
        residual: Compiled,
        image: Compiled | None,
        start: Series,
        numbers: dict[str, int],
        is_pointwise: bool,
    ) -> None:
        self._residual, self._image, self._numbers = residual, image, numbers
        self._solution, self._is_pointwise = start, is_pointwise
        self._first = int(start.known)

    def solution(self, order: int) -> Series:
        while (known := int(self._solution.known)) < order:
            check_clock()
            is_begun = known >= max(self._first, self._solution.valuation) + _NEWTON_FROM
            if self._is_pointwise and is_begun:
                goal, loss = order, self._first + _LOSS
                while goal > 2 * known - loss:  # so that the last step is a full one
                    goal = (goal + loss + 1) // 2
                found = self._by_newton(known, goal)
                self._is_pointwise = found is not None
            else:
                found = self._by_image(known, order) or self._next_coefficient(known)
            if found:
                self._solution = _with(found, found.known)
        return self._solution

    def _at(self, tree: Compiled, series: Series, order: int) -> Series:
        return expanded(tree, order, self._numbers, series)

    def _by_image(self, known: int, order: int) -> Series | None:
        if self._image is None:
            return None
        try:
            image = self._at(self._image, self._solution, min(order, known + 1))
        except (UnreadError, ArithmeticError):  # it may need the first coefficient
            return None
        if image.known <= known:
            return None
        if image.plus(self._solution.times(-1)).poly or image.low != int(image.low):
            raise UnreadError("its equation has no solution that begins so")
        return image.truncated(int(min(image.known, order + _REACH)))

    def _next_coefficient(self, n: int) -> Series:
        """The first coefficient of the residual that depends on it must be linear in it."""
        at_0, at_1, at_7 = (
            self._at(self._residual, _with(self._solution, n + 1, c, n), n + _REACH)
            for c in (0, 1, 7)
        )
        slope = at_1.plus(at_0.times(-1))
        bend = at_7.plus(at_0.times(-1)).plus(slope.times(-7))
        if not slope.poly or bend.valuation <= slope.low:
            raise UnreadError(UNDETERMINED.format(n))
        if at_0.valuation < slope.low:
            raise UnreadError("its equation has no solution that begins so")
        root = divide(subtract(0, at_0.coefficient(slope.low)), slope.poly[0])
        return _with(self._solution, n + 1, rational(root, "a coefficient"), n)

    def _by_newton(self, known: int, order: int) -> Series | None:
        """A step of x^known gives the derivative, as far as it is needed."""
        exact, reach = _with(self._solution, inf), order + _REACH
        residual = self._at(self._residual, exact, reach)
        change = self._at(self._residual, _with(exact, inf, 1, known), reach)
        change = change.plus(residual.times(-1))
        if not change.poly or residual.valuation < change.low:
            return None
        slope = Series(change.poly, change.low - known, change.known - known, order - known + 1)
        better = exact.plus(_with(residual.times(slope.power(-1)), order).times(-1))
        is_right = (
            self._at(self._residual, _with(better, inf), reach).valuation >= order + slope.low
        )
        return better if is_right else None


def _with(series: Series, known: Order, coefficient: fmpq | int = 0, power: int = 0) -> Series:
    """Its coefficients and one more, as a series that is known so far."""
    exact = Series(series.poly, series.low, inf, _FAR)
    return exact.plus(Series(fmpq_poly([coefficient]), power, inf, _FAR)).truncated(known)
