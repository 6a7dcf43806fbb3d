"""The method of a rule for the cells of a triangle or an array."""

from collections.abc import Callable
from functools import cached_property, partial
from time import monotonic

from oeisgen._formulas.tree import N
from oeisgen._formulas.values.work import patiently
from oeisgen._numbers.integers import brief
from oeisgen._rules.algebra import linear
from oeisgen._rules.faults import FAULTS, SpotCheck, at_unit, explained, scattered
from oeisgen._rules.independent import PLAINLY
from oeisgen._rules.kinds import Cell, Grid
from oeisgen._rules.reference import PlainCells
from oeisgen._rules.rule import Plan
from oeisgen._sequence.layout import Layout
from oeisgen._sequence.method import Indexed, IndexedRows


class _Cells:
    """The engine numbers rows and columns from the offset, and the formula from its corner."""

    def __init__(self, name: str, rule: Cell) -> None:
        self._name, self._rule, self._words = name, rule, PLAINLY
        self._check, self.layout = SpotCheck(name), layout_of(rule.offset, rule.grid)

    @cached_property
    def _cells(self) -> PlainCells:
        return PlainCells(self._rule, self._quicker)

    def _quicker(self, cells: PlainCells) -> Callable[[int, int], int]:
        from oeisgen._rules.tight.functions import quick_cell

        if (quick := quick_cell(self._rule, cells.own)) is None:
            return cells.computed
        self._words, function = quick.words, quick.function

        def cell(n: int, k: int) -> int:
            try:
                return function(n, k)
            except ArithmeticError:
                return cells.computed(n, k)

        return cell

    def explain(self) -> str:
        _ = self._cells
        return self._words

    def row(self, row: int) -> list[int]:
        n = row - self._rule.offset + self._rule.grid.row
        try:
            columns = self._cells.columns(n)
        except FAULTS as error:
            raise explained(error, self._name, f"the end of row {brief(n)}") from None
        return self._checked([(n, k) for k in columns])

    def at(self, index: int) -> int:
        offset, grid = self._rule.offset, self._rule.grid
        n, k = self.layout.cell_at(index)
        return self._checked([(n - offset + grid.row, k - offset + grid.column)])[0]

    def _checked(self, places: list[tuple[int, int]]) -> list[int]:
        cell, terms, began = self._cells.cell, list[int](), monotonic()
        try:
            for n, k in places:
                terms.append(cell(n, k))
        except FAULTS as error:
            raise explained(error, self._name, _in_words(n, k)) from None
        if terms and self._words != PLAINLY and self._check.is_due(monotonic() - began):
            chosen = scattered(n, len(places))
            again = partial(self._cells.again, *places[chosen])
            self._check.compare(_in_words(*places[chosen]), terms[chosen], again)
        return terms


def _in_words(n: int, k: int) -> str:
    return f"n = {brief(n)}, k = {brief(k)}"


def layout_of(offset: int, grid: Grid) -> Layout:
    order, row, column, last = grid
    if last is None:
        return Layout(offset, order)
    line = linear(last, N)
    is_regular = line and line[0].denominator == 1 and line[0] * row + line[1] == column
    return Layout(offset, growth=max(0, int(line[0])) if line and is_regular else 0)


def table_plan(name: str, rule: Cell) -> Plan:
    cells = _Cells(name, rule)
    method: Indexed | IndexedRows
    if cells.layout.is_array:
        method = Indexed(name, at_unit, None, cells.at, cells.layout.cell_at)
    else:
        method = IndexedRows(name, at_unit, None, cells.row, rule.offset)
    method.settings = patiently
    return Plan(method, cells.explain, layout=cells.layout)
