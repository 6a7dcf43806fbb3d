"""The cell at which a generating function in two variables first differs from a table.

Series have one variable, and a number stands for the other. So a coefficient is a polynomial in
that number, and its values at several numbers give the cells.
"""

from flint import fmpq, fmpq_poly

from oeisgen._errors import LimitError
from oeisgen._formulas.comparing import Comparer
from oeisgen._formulas.context import Context
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import SUBJECT
from oeisgen._formulas.points import Points
from oeisgen._formulas.tree import is_symbol, name_of, operands_of
from oeisgen._formulas.values.combinatorics import factorial
from oeisgen._formulas.values.operations import describe, multiply, plain, rational
from oeisgen._numbers.reals import UndecidedError, UndefinedError

_HIGHEST_POWER = 30
_SLACK = 6  # coefficients, and likewise degrees


def differing_cell(comparer: Comparer, points: Points, context: Context, power: int) -> str | None:
    """The sides first differ at this power of the series' own variable."""
    kind, operands = name_of(comparer.left), operands_of(comparer.left)
    is_plain = kind in ("gf", "egf") and len(operands) == 3 and all(map(is_symbol, operands))
    if not (is_plain and operands[0] == SUBJECT and 0 <= power <= _HIGHEST_POWER):
        return None
    try:
        ours, theirs = _polynomials(comparer, points, power)
    except (UnreadError, UndefinedError, UndecidedError, LimitError):
        return None
    if ours == theirs or max(ours.degree(), theirs.degree()) >= 2 * power + _SLACK:
        return None  # as many coefficients as points: it is no polynomial
    degree = next(i for i, each in enumerate((ours - theirs).coeffs()) if each)
    n, k = power, degree
    if context.table("a").is_array:  # there the second variable is a multiple of the first
        is_of_columns = name_of(operands[2]) == points.formal_order[1]
        n, k = (power - degree, degree) if is_of_columns else (degree, power - degree)
    values = [plain(each[degree]) for each in (ours, theirs)]
    if kind == "egf" and n >= 0:
        scale = multiply(factorial(n), factorial(k) if context.choices.pick("k!") else 1)
        values = [multiply(each, scale) for each in values]
    term, given = map(describe, values)
    return f"at n = {n}, k = {k}, T({n}, {k}) = {term}, but the formula gives {given}"


def _polynomials(comparer: Comparer, points: Points, power: int) -> tuple[fmpq_poly, fmpq_poly]:
    """The coefficient of that power on each side, by Newton's interpolation."""
    sides, vanishing = [fmpq_poly(), fmpq_poly()], fmpq_poly([1])
    for root in range(2, 2 * power + _SLACK + 4):
        y = fmpq(1, root**2)
        both = comparer.series_at(points.formal_values(power + _SLACK, y))
        for place, series in enumerate(both):
            value = rational(series.coefficient(power), "a cell")
            sides[place] += vanishing * ((value - sides[place](y)) / vanishing(y))
        vanishing *= fmpq_poly([-y, 1])
    return sides[0], sides[1]
