"""A generating function's tree as a power series in x."""

from oeisgen._formulas.context import Compiled
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import UNKNOWN_SERIES
from oeisgen._formulas.loops import Loop
from oeisgen._formulas.tree import Expression, Node, X, name_of, operands_of
from oeisgen._formulas.values.operations import Value
from oeisgen._formulas.values.series import Series
from oeisgen._rules.scalar import Scalar
from oeisgen._rules.series.endless import EndlessLoop
from oeisgen._rules.series.sparse import SparseLoop, suits

UNKNOWN = Node(UNKNOWN_SERIES)
COMPOSED = "composed_"  # a call whose operands are that and its argument

_SLACK = 4  # coefficients, as a division may lose some
_TRIES = 4


class PlainSeries(Scalar):
    def compile(self, expression: Expression, is_in_loop: bool = False) -> Compiled:
        if name_of(expression) != COMPOSED:
            return super().compile(expression, is_in_loop)
        outer, inner = (self.compile(each, is_in_loop) for each in operands_of(expression))
        return lambda at: _composed(outer(at), inner(at))


class QuickSeries(PlainSeries):
    def endless_loop(self, loop: Loop) -> EndlessLoop:
        return SparseLoop(loop, self) if suits(loop, self) else EndlessLoop(loop, self)


def _composed(outer: Value, inner: Value) -> Value:
    if not (isinstance(outer, Series) and isinstance(inner, Series)):
        raise UnreadError("it takes a generating function at a number")
    return outer if inner.is_variable else outer.composed_with(inner)


def expanded(tree: Compiled, order: int, numbers: dict[str, int], unknown: Series | None) -> Series:
    """Below x^order, or as far as the unknown series determines it."""
    size, latest = max(order, 0) + _SLACK, None
    for _ in range(_TRIES):
        x = Series.variable(size)
        variables: dict[str, Value] = {**numbers, X.name: x}
        if unknown:
            variables[UNKNOWN.name] = unknown.resized(size)
        series = x.like(tree(variables))
        if series.known >= order or (latest and series.known <= latest.known):
            break
        latest, size = series, size + 2 * int(order - series.known + 1)
    return series
