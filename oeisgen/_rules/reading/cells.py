"""Rules for T(n, k), and the cells that they are for."""

import re
from contextlib import suppress

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.claims import speaks_of_subject, supplies_value
from oeisgen._formulas.domains import ascending
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import Claim, Formula
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.terms import Table, Terms
from oeisgen._formulas.tree import (
    ZERO,
    Expression,
    K,
    N,
    Node,
    name_of,
    node,
    number,
    operands_of,
    symbols_in,
)
from oeisgen._rules.algebra import linear, shifted
from oeisgen._rules.kinds import Cell, Grid
from oeisgen._rules.reading.beginnings import least_n
from oeisgen._rules.reading.cases import in_parameters, merged, tidied
from oeisgen._rules.reading.equations import value_of
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.reading.standard import Standardizer

_LAST_COLUMN = re.compile(r"\b[km] *(?:<=|= *[0-9] *\.\.) *")
_OUTSIDE = "A cell outside the table counts as 0, unless the formula gives it."


def cell_rule(cases: list[Claim], formula: Formula, setting: Setting) -> Cell:
    standardizer, entry = Standardizer(formula, setting), setting.entry
    tests = [in_parameters(case, "nk")[0] for case in cases]
    offset, notices, grid = grid_of(tests, setting)
    if grid.last is not None:
        grid = grid._replace(last=standardizer.tree(grid.last, "n"))
    seeds: tuple[int, ...] = ()
    recursive = [speaks_of_subject(value_of(each)) for each in cases if value_of(each) != ZERO]
    if recursive and all(recursive):
        if not entry:
            raise UnreadError("it gives no first cell, such as T(0,0) = 1")
        seeds, corner = (entry.values[0],), node("a", number(grid.row), number(grid.column))
        cases = [Claim(node("=", corner, number(seeds[0]))), *cases]
    body = standardizer.tree(merged(cases, "nk"), "nk")
    outside = standardizer.tree(merged(list(filter(supplies_value, cases)), "nk", ZERO), "nk")
    return Cell(
        offset=offset,
        scope=standardizer.scope(body, outside, grid.last or ZERO),
        seeds=seeds,
        notices=(*notices, *[_OUTSIDE] * (any(recursive) and setting.choices.is_strict)),
        body=body,
        grid=grid,
        outside=outside,
        is_integer=not setting.choices.is_strict,
    )


def grid_of(tests: list[list[Expression]], setting: Setting) -> tuple[int, tuple[str, ...], Grid]:
    """From the conditions on each case. It comes after the offset, and any notice of that."""
    if (entry := setting.entry) and entry.is_table and not setting.choices.is_strict:
        return entry.offset, (), _grid_of_entry(entry, tests, setting.choices)
    return _own_grid(tests, setting)


def _own_grid(tests: list[list[Expression]], setting: Setting) -> tuple[int, tuple[str, ...], Grid]:
    """A range on the only case is that of the table. Among several, it is only that case's."""
    row, column = _least_stated(tests, N), _least_stated(tests, K)
    lasts: list[Expression] = []
    if len(tests) == 1:
        _refuse_a_varying_first_column(tests[0])
        lasts = _last_columns(tests[0])
    else:
        row = row if row is not None and row <= 1 and _has_corner(tests, row) else None
        column = column if column is not None and column <= 1 else None
    implied = column if row is None else row
    if row is None and column is not None and lasts:  # the first row that has a cell
        implied = least_n([node("<=", number(column), lasts[0])])
    offset, notices = setting.offset_or(implied, 0)
    column = offset if column is None else column
    if setting.shape == "array":
        return offset, notices, Grid(setting.order, offset, column)
    return offset, notices, Grid("rows", offset, column, next(iter(lasts), N))


def _least_stated(tests: list[list[Expression]], variable: Node) -> int | None:
    bounds = (least_n(each, variable) for each in tests)
    return min((each for each in bounds if each is not None), default=None)


def _refuse_a_varying_first_column(tests: list[Expression]) -> None:
    for test in map(ascending, tests):
        if name_of(test) in ("<", "<="):
            low, *others = operands_of(test)
            if others == [K] and symbols_in(low):
                raise UnreadError("its rows must begin with one and the same column")


def _has_corner(tests: list[list[Expression]], row: int) -> bool:
    return any(node("=", N, number(row)) in each for each in tests)


def _grid_of_entry(entry: Terms, tests: list[list[Expression]], choices: Choices) -> Grid:
    if "tabf" not in entry.keywords:
        table = Table(entry, choices)
        row, column = table.first_row, table.first_column
        return Grid(table.order, row, column, None if table.is_array else _diagonal(row, column))
    lasts = [last for each in tests for last in _last_columns(each)]
    for stated in _LAST_COLUMN.finditer(re.sub(r"_\{[^{}]*\}", "", entry.title)):
        with suppress(UnreadError):
            lasts.append(Parser(stated.string[stated.end() :], Choices()).expression())
    lasts = [each for each in dict.fromkeys(lasts) if list(symbols_in(each)) == ["n"]]
    if not lasts:
        raise UnreadError("the entry does not say how long the rows are")
    last = lasts[choices.pick("last column", len(lasts))]
    row = (entry.offset, 0, 1)[choices.pick("first row", 3)]
    return Grid("rows", row, choices.pick("first column"), last)


def _last_columns(tests: list[Expression]) -> list[Expression]:
    lasts = []
    for test in map(ascending, tests):
        if name_of(test) in ("<", "<=") and operands_of(test)[0] == K:
            bound = operands_of(test)[1]
            line = linear(bound, N)
            is_whole = line is not None and all(each.denominator == 1 for each in line)
            above = bound if is_whole else node("ceiling", bound)
            lasts.append(shifted(above, -1) if name_of(test) == "<" else bound)
    return [each for each in lasts if "k" not in symbols_in(each)]


def _diagonal(row: int, column: int) -> Expression:
    return tidied(shifted(N, column - row))
