"""The rules that are generating functions."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count as endlessly
from math import factorial, isqrt

from flint import fmpq

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.tree import LOOPS, Expression, N, Node, X, name_of, nodes_in
from oeisgen._formulas.values.dirichlet import Abscissa, Dirichlet
from oeisgen._formulas.values.operations import Value, integer, multiply, rational
from oeisgen._formulas.values.series import Series
from oeisgen._formulas.values.work import impatiently, patiently
from oeisgen._rules.algebra import linear
from oeisgen._rules.faults import FAULTS
from oeisgen._rules.kinds import Grid
from oeisgen._rules.prefixes import prefix_method
from oeisgen._rules.rule import Plan, Rule
from oeisgen._rules.scalar import NoIntegerError, Scalar, as_term
from oeisgen._rules.series.equations import Solver
from oeisgen._rules.series.evaluator import COMPOSED, PlainSeries, QuickSeries, expanded
from oeisgen._rules.tables import layout_of

WIDTH = Node("W?")  # in two variables, x stands for x^W, and the other for x


@dataclass(frozen=True, kw_only=True)
class SeriesRule(Rule):
    """The terms are the coefficients of the `body`, or of the series at which that is 0.

    An equation has a `start`: the power at which its solution begins, and the first terms.
    """

    kind: str  # "gf", "egf" or "lgf"
    body: Expression
    start: tuple[int, tuple[int, ...]] | None = None
    image: Expression | None = None  # if the equation has the series alone on one side

    @property
    def effort(self) -> float:
        loops = sum(each.name in LOOPS for each in nodes_in(self.body))
        is_slow = self.start is not None and not self._is_pointwise
        return 5 + (self.kind == "egf") + 2 * loops + 1.5 * bool(self.start) + 3 * is_slow

    @property
    def _is_pointwise(self) -> bool:
        """Whether the series is taken only at x and at powers of x."""
        for each in nodes_in(self.body):
            argument = each.operands[-1] if each.name == COMPOSED else X
            is_power = name_of(argument) == "^" and X in list(nodes_in(argument))[1:2]
            if each.name in ("d/d", "Integral", "[^]") or not (argument == X or is_power):
                return False
        return True

    def plan(self, name: str) -> Plan:
        method = prefix_method(name, self.offset, self._terms_by(True), self._terms_by(False))
        return Plan(method, self._explanation)

    def expansion(self, order: int) -> Series:
        """Its series, known below x^order. The coefficients need not give integers."""
        with patiently:
            return self._series(True, {}, order, 0)

    def lowest_power(self) -> int:
        """If it is below 0. A fault is left for the run to tell."""
        with suppress(*FAULTS), impatiently():
            return int(min(0, self._series(True, {}, 0, 0).valuation))
        return 0

    def _explanation(self) -> str:
        words = "as the coefficients of a power series on FLINT"
        names = {each.name for each in nodes_in(self.body)}
        if "Product" in names:
            words += ", with an Euler transform for an endless product"
        if self.start is not None:
            words += ", by Newton's iteration" if self._is_pointwise else ", one after another"
        return words

    def _terms_by(self, is_quick: bool) -> Callable[[int], list[int]]:
        solvers: dict[int, Solver] = {}
        return partial(self._terms, partial(self._series, is_quick, solvers))

    def _terms(self, series_to: Callable[[int, int], Series], count: int) -> list[int]:
        series, weights = series_to(self.offset + count, 0), self._weights(self.offset)
        indices = range(self.offset, self.offset + count)
        return [_term(series, n, weight, f"a({n})") for n, weight in zip(indices, weights)]  # noqa: B905

    def _weights(self, first: int) -> Iterator[int]:
        """What the coefficients from this one on are multiplied by."""
        weight = 1
        for n in endlessly(min(first, 0)):
            weight = max(n, 1) * (weight if self.kind == "egf" else 1)
            if n >= first:
                yield 1 if self.kind == "gf" else weight

    def _series(self, is_quick: bool, solvers: dict[int, Solver], order: int, width: int) -> Series:
        evaluator = (QuickSeries if is_quick else PlainSeries)(self.scope)
        body, numbers = evaluator.compile(self.body), {WIDTH.name: width}
        if self.start is None:
            series = expanded(body, order, numbers, None)
        else:
            low, terms = self.start
            first = [fmpq(term, weight) for term, weight in zip(terms, self._weights(low))]  # noqa: B905
            image = None if self.image is None else evaluator.compile(self.image)
            start = Series.of_terms(first, low, len(first) + 1)
            solver = Solver(body, image, start, numbers, is_quick and self._is_pointwise)
            series = solvers.setdefault(width, solver).solution(order)
        if series.known < order:
            raise UnreadError("its power series is not known that far")
        if series.poly and series.low != int(series.low):
            raise UnreadError("the exponents in its power series are no integers")
        return series


@dataclass(frozen=True, kw_only=True)
class TableSeriesRule(SeriesRule):
    """Its two variables are powers of one, so far apart that each cell has its own exponent."""

    grid: Grid
    divides_by_k: bool = False  # an e.g.f. has k! too

    @property
    def effort(self) -> float:
        return super().effort + 2.5

    @property
    def corner(self) -> tuple[int, int]:
        return self.grid.row, self.grid.column

    def plan(self, name: str) -> Plan:
        return super().plan(name)._replace(layout=layout_of(self.offset, self.grid))

    def _terms(self, series_to: Callable[[int, int], Series], count: int) -> list[int]:
        layout, (order, row, column, last) = layout_of(self.offset, self.grid), self.grid
        rows = range(row, row + layout.row_of(self.offset + count - 1) - self.offset + 1)
        if last is None:
            return self._of_array(series_to, len(rows), order == "rising")
        slope, rest = linear(last, N) or (0, 0)
        width = 2 * max(int(slope * rows.stop + rest), isqrt(count)) + 2
        series, terms = series_to(width * rows.stop, width), []
        for n in rows:
            columns = range(column, int(slope * n + rest) + 1)
            for k in range(columns.stop, width):
                if series.coefficient(width * n + k):
                    raise UnreadError(f"its series has a term beside row {n}, in column {k}")
            terms += [self._cell(series, width * n + k, n, k) for k in columns]
        return terms

    def _of_array(
        self, series_to: Callable[[int, int], Series], count: int, is_rising: bool
    ) -> list[int]:
        """There x stands for x^(W+1), and the other for x^W."""
        _, row, column, _ = self.grid
        width = row + column + count + 1
        series, terms = series_to(width * (width - 1), width), []
        for diagonal in range(count):
            cells = [(row + i, column + diagonal - i) for i in range(diagonal + 1)]
            for n, k in cells[::-1] if is_rising else cells:
                terms.append(self._cell(series, width * (n + k) + n, n, k))
        return terms

    def _cell(self, series: Series, exponent: int, n: int, k: int) -> int:
        weight = next(self._weights(n)) * (factorial(k) if self.divides_by_k else 1)
        return _term(series, exponent, weight, f"T({n}, {k})")


@dataclass(frozen=True, kw_only=True)
class DirichletRule(Rule):
    body: Expression  # in s

    @property
    def effort(self) -> float:
        return 6.5

    def plan(self, name: str) -> Plan:
        method = prefix_method(name, self.offset, self._terms)
        return Plan(method, lambda: "as the coefficients of a Dirichlet series")

    def _terms(self, count: int) -> list[int]:
        body = Scalar(self.scope).compile(self.body)
        for size in (count, 16 * count):
            series: Value = body({"s": Abscissa(fmpq(1), fmpq(0), size)})
            if isinstance(series, Dirichlet) and series.size * series.scale >= count:
                by_index = {k * series.scale: c for k, c in series.terms.items()}
                terms = [0] * count
                for n in (each for each in by_index if each <= count):
                    terms[integer(n, "a Dirichlet series") - 1] = as_term(by_index[n])
                return terms
        raise UnreadError("it is no Dirichlet series that can be expanded")


def _term(series: Series, exponent: int, weight: int, what: str) -> int:
    value = rational(multiply(series.coefficient(exponent), weight), what)
    if value.q != 1:
        raise NoIntegerError(f"it gives {what} = {str(value)[:60]}, which is no integer")
    return int(value.p)
