"""Coefficients, derivatives and integrals of power series."""

from oeisgen._formulas.context import Compiled, Context, Variables
from oeisgen._formulas.errors import PastEndError, UnreadError
from oeisgen._formulas.formula import UNKNOWN_SERIES
from oeisgen._formulas.integrals import compile_integral
from oeisgen._formulas.tree import Node, name_of
from oeisgen._formulas.values.number_theory import within
from oeisgen._formulas.values.operations import Formal, Value, integer
from oeisgen._formulas.values.series import Series

_LARGEST_EXPONENT = 10**5  # whose coefficient is extracted
_SLACK = 3  # coefficients, as a division may lose some
_UNCUT = 10**9  # as a limit on depth


def compile_coefficient(context: Context, extraction: Node, is_in_loop: bool) -> Compiled:
    variable, power, series = extraction.operands
    name = name_of(variable)
    exponent, body = context.compile(power, is_in_loop), context.compile(series, is_in_loop)
    others = [each for each in context.symbols_of(series) if each != name]
    latest: list[tuple[list[Value | None], Series]] = []  # it often serves the next n too

    def expanded(variables: Variables, size: int) -> Series:
        x = Series.variable(size)
        outer_limit, context.depth_limit = context.depth_limit, _UNCUT
        try:
            return x.like(body(variables | {name: x}))
        finally:
            context.depth_limit = outer_limit

    def coefficient(variables: Variables) -> Value:
        n = within(integer(exponent(variables), "a coefficient"), _LARGEST_EXPONENT, "[x^n]", None)
        given = [variables.get(each) for each in others]
        if any(isinstance(each, Formal) for each in given):
            raise UnreadError("it takes a coefficient in one of two variables")
        size = max(n, 0) + _SLACK
        if latest and latest[0][0] == given:
            if latest[0][1].known > n:
                return latest[0][1].coefficient(n)
            size += size // 2
        for each in (size, 2 * size + 14):
            if (found := expanded(variables, each)).known > n:
                latest[:] = [(given, found)]
                return found.coefficient(n)
        raise PastEndError("the series is not known that far")

    return coefficient


def compile_calculus(context: Context, operation: Node, is_in_loop: bool) -> Compiled:
    if len(operation.operands) > 2:
        return compile_integral(operation, context)
    variable, body = (context.compile(each, is_in_loop) for each in operation.operands)
    symbols = context.symbols_of(operation.operands[1])

    def value(variables: Variables) -> Value:
        x = variable(variables)
        used = [variables.get(name) for name in symbols if name != UNKNOWN_SERIES]
        has_another = any(isinstance(each, Series) and each is not x for each in used)
        if not (isinstance(x, Series) and x.is_variable) or has_another:
            raise UnreadError("it differentiates or integrates by other than its variable")
        series = x.like(body(variables))
        return series.derivative() if operation.name == "d/d" else series.integral()

    return value
