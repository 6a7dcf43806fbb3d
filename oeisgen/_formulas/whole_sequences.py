"""What a formula makes of a sequence as a whole: generating functions, transforms, a constant."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import cycle, islice

from flint import fmpq

from oeisgen._formulas.context import Compiled, Context, Variables
from oeisgen._formulas.errors import BeforeStartError, OutsideTableError, PastEndError, UnreadError
from oeisgen._formulas.patterns import regex
from oeisgen._formulas.terms import Table, Terms
from oeisgen._formulas.transforms import transformed
from oeisgen._formulas.tree import Expression, Node, name_of, operands_of
from oeisgen._formulas.values.combinatorics import factorial
from oeisgen._formulas.values.dirichlet import Abscissa
from oeisgen._formulas.values.operations import (
    Value,
    add,
    divide,
    integer,
    multiply,
    of_int,
    power,
    rational,
)
from oeisgen._formulas.values.series import Series
from oeisgen._formulas.values.work import spend
from oeisgen._transforms.table import TRANSFORMS

Divisor = Callable[[int], Value] | None  # of the n-th term

_SPACED = regex(
    r"""
    x\^\(?[2-9]\*?n                                        # x^(2n)
    | \b(even|odd|nonzero)\ (powers|terms|coeff|indi)
    | aerat
    | \(2\*?n\ *[-+]?\ *1?\)!                               # (2n+1)!
    """,
    re.VERBOSE,
)
_MOST_TRANSFORMED = 2000  # terms


def compile_whole(call: Node, context: Context) -> Compiled:
    kind, (target, *rest) = call
    arguments = list(map(context.compile, rest))
    if kind == "nth":
        return _nth(target, arguments[0], context)
    name = name_of(target)
    terms = context.sequence(name)
    if kind == "constant":
        constant = terms.constant()
        return lambda variables: constant
    forms: dict[tuple[str, int], Callable[..., Value]] = {
        ("gf", 1): lambda x: _of_sequence(terms, x, None, context),
        ("egf", 1): lambda x: _of_sequence(terms, x, factorial, context),
        ("lgf", 1): lambda x: _of_sequence(terms, x, lambda n: n or 1, context),
        ("dgf", 1): lambda s: _dirichlet(terms.first, terms.offset, s),
        ("gf", 2): lambda x, y: _of_table(context.table(name), x, y, lambda n, k: 1),
        ("egf", 2): lambda x, y: _of_table(context.table(name), x, y, _factorials(context)),
        ("matrix", 2): lambda n, k: _in_step(terms, context.table("a"), n, k),
        ("column_gf", 2): lambda k, x: _of_column(context, name, k, x, None),
        ("column_egf", 2): lambda k, x: _of_column(context, name, k, x, factorial),
        ("row_gf", 2): lambda n, x: _of_row(context, name, n, x, None),
        ("row_egf", 2): lambda n, x: _of_row(context, name, n, x, factorial),
    }
    if (form := forms.get((kind, len(arguments)))) is None:
        raise UnreadError(f"it has a generating function in {len(arguments)} variables")
    return lambda variables: form(*(argument(variables) for argument in arguments))


def _of_sequence(terms: Terms, x: Value, divisor: Divisor, context: Context) -> Value:
    """Its name may tell that its terms are those of the even or the odd powers alone."""
    if not (isinstance(x, Series) and _SPACED.search(terms.title)):
        return _of_terms(terms.first, terms.offset, x, divisor)
    context.choices.guess("its terms may be those of only some of the powers")
    if not (pick := context.choices.pick("spacing", 4)):
        return _of_terms(terms.first, terms.offset, x, divisor)
    spread = [each for term in terms.first(x.size) for each in (term, 0)]
    return _of_terms(lambda count: spread, 2 * terms.offset + (0, 1, -1)[pick - 1], x, divisor)


def _of_terms(first: Callable[[int], list[int]], low: int, x: Value, divisor: Divisor) -> Value:
    if not isinstance(x, Series):
        raise UnreadError("it takes a generating function at a number")
    spend(x.size)
    weighted = [
        rational(divide(of_int(term), divisor(n)), x.noun) if divisor else fmpq(term)
        for n, term in enumerate(first(x.size), low)
    ]
    return Series.of_terms(weighted, low, x.size).composed_with(x)


def _dirichlet(first: Callable[[int], list[int]], offset: int, s: Value) -> Value:
    if not isinstance(s, Abscissa) or abs(offset) > s.size:
        raise UnreadError("it takes a Dirichlet series at a number")
    return s.series_of(([0] * (offset - 1) + first(s.size + 1))[max(0, 1 - offset) :])


def _factorials(context: Context) -> Callable[[int, int], Value]:
    """What a cell is divided by in an e.g.f.: n!, and perhaps k! too."""
    if context.choices.pick("k!"):
        return lambda n, k: multiply(factorial(n), factorial(k))
    return lambda n, k: factorial(n)


def _of_table(table: Table, x: Value, y: Value, divisor: Callable[[int, int], Value]) -> Value:
    """A triangle's has the variable of its rows as a series, and an array's has both."""
    if not isinstance(x, Series):
        x, y = y, x
    if not isinstance(x, Series) or not x.poly or x.low <= 0:
        raise UnreadError("it takes a generating function at a number")
    rows = min(table.whole_rows, x.size)
    if table.is_array:
        if not isinstance(y, Series) or not y.poly or y.low <= 0:
            raise UnreadError("it takes a generating function at a number")
        known = table.first_row * x.low + table.first_column * y.low + rows * min(x.low, y.low)
    elif isinstance(y, Series) and y.valuation < 0:
        raise UnreadError("it takes a generating function at a negative power")
    else:
        known = (table.first_row + rows) * x.low
    total, power_of_x, power_of_y = x.like(0), cache(x.power), cache(partial(power, y))
    for row in range(rows):
        weights: dict[int, Value] = {}  # of each power of x
        for n, k, term in table.cells(row):
            weight = multiply(power_of_y(k), divide(of_int(term), divisor(n, k)))
            weights[n] = add(weights.get(n, 0), weight)
        for n, weight in weights.items():
            total = total.plus(power_of_x(n).times(weight))
    return total.truncated(known)


def _in_step(terms: Terms, subject: Table, n: Value, k: Value) -> Value:
    """The cell of another triangle that lies where this one of the subject does."""
    row = integer(n, "a row") - subject.first_row
    column = integer(k, "a column") - subject.first_column
    if not 0 <= column <= row:
        return 0
    return of_int(terms.term(terms.offset + row * (row + 1) // 2 + column))


def _of_row(context: Context, name: str, n: Value, x: Value, divisor: Divisor) -> Value:
    table, row = context.table(name), integer(n, "a row")
    if row < table.first_row:
        raise BeforeStartError("there is no such row or column")
    cells = _line(table, partial(table.cell, row), table.first_column)
    low = 0 if context.choices.pick("first power of a line") else table.first_column
    return _of_terms(lambda count: cells[:count], low, x, divisor)


def _of_column(context: Context, name: str, k: Value, x: Value, divisor: Divisor) -> Value:
    """It may begin with x^0, or at its own row."""
    table, column = context.table(name), integer(k, "a column")
    if column < table.first_column:
        raise BeforeStartError("there is no such row or column")
    cells, low = _line(table, lambda n: table.cell(n, column), table.first_row), table.first_row
    if context.choices.pick("first power of a line"):
        above = 0 if table.is_array else column - table.first_column
        cells, low = cells[above:], 0
    return _of_terms(lambda count: cells[:count], low, x, divisor)


def _line(table: Table, cell: Callable[[int], int], first: int) -> list[int]:
    cells = []
    with suppress(PastEndError):
        for place in range(first, first + 2 * table.whole_rows + table.width):
            try:
                cells.append(cell(place))
            except OutsideTableError:
                cells.append(0)
    spend(len(cells))
    if not any(cells) and not table.is_array:
        raise PastEndError("there is no such row or column")
    return cells


def _nth(listing: Expression, index: Compiled, context: Context) -> Compiled:
    """A transform has no indices, so it is laid beside the terms in a few likely ways."""
    subject, choices = context.subject, context.choices
    if subject.is_table:
        choices.guess("a table may be transformed as a matrix")
    terms = _listed(listing, min(len(subject.values) + 4, _MOST_TRANSFORMED), context)
    zeros = next((place for place, term in enumerate(subject.values) if term), 0)
    shifts = list(dict.fromkeys((0, 1, -1, -zeros, 1 - zeros)))
    is_of_subject = Node("a") in operands_of(listing)
    shift = 0 if is_of_subject else shifts[choices.pick("alignment", len(shifts))]

    def term(variables: Variables) -> Value:
        place = integer(index(variables), "an index") - subject.offset + shift
        if place < 0:
            raise BeforeStartError("the transform has no term there")
        if place >= len(terms):
            raise PastEndError("the transform has no term there")
        return of_int(terms[place])

    return term


def _listed(
    listing: Expression, count: int, context: Context, is_from_1: bool = False
) -> list[int]:
    name, operands = name_of(listing), operands_of(listing)
    if name in ("list", "periodic", "finite"):
        return _written_out(listing, count, context)
    if name in ("row_sums", "antidiagonal_sums"):
        return _row_sums(context, name_of(operands[0]), name == "row_sums")
    if name in TRANSFORMS:
        if name == "bisection":
            count = min(2 * count, 2 * _MOST_TRANSFORMED)
        sources = [_listed(each, count, context, TRANSFORMS[name].is_from_1) for each in operands]
        return transformed(name, sources) if all(sources) else []
    sequence = context.sequence(name)
    is_skipped = (is_from_1 and sequence.offset == 0) != context.choices.pick(f"start of {name}")
    return sequence.first(count + 1)[int(is_skipped) :]


def _written_out(listing: Expression, count: int, context: Context) -> list[int]:
    kind, operands = name_of(listing), operands_of(listing)
    items = [each for each in operands if each != Node("etc")]
    terms = [integer(context.compile(each)({}), "a list") for each in items]
    if not terms:
        raise UnreadError("it has an empty list")
    if kind == "periodic":
        return list(islice(cycle(terms), count))
    if kind == "finite":
        terms += [0] * count
    elif len(items) < len(operands) and len(terms) > 2 and terms[-1] == terms[-2]:
        context.choices.guess("the last term of a list is taken to repeat")
        terms += terms[-1:] * count
    return terms[:count]


def _row_sums(context: Context, name: str, is_by_rows: bool) -> list[int]:
    table = context.table(name)
    sums = [0] * table.whole_rows
    for row in range(len(sums)):
        for place, (_, _, term) in enumerate(table.cells(row)):
            line = row if is_by_rows or table.is_array else row + place
            if line < len(sums):
                sums[line] += term
    return sums
