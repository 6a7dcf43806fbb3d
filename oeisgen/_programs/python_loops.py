"""How a Python program's own loops call its function, which tells where n and k begin."""

import ast
import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import dropwhile, islice
from typing import NamedTuple

from oeisgen._programs.habits import Loops, Shown, takes_size
from oeisgen._programs.program import Columns, Function
from oeisgen._programs.python_effects import (
    OUTPUT,
    called_by,
    functions_in,
    has_a_value,
    name_called,
    names_in,
    with_procedures,
)
from oeisgen._programs.python_text import without_printing

Arguments = tuple[int, ...]

_TURNS = 5  # of the outer loop
_MOST_COLUMNS = 100
_PASSING_ON = OUTPUT | {"int", "str", "repr", "format", "list", "append", "extend"}
_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
}


class _Use(NamedTuple):
    arguments: list[ast.expr]
    loops: dict[str, ast.expr]  # what each variable runs over, the outermost first
    ancestors: list[ast.AST]  # the innermost last


def functions_shown(source: str) -> set[str]:
    return set[str]().union(*map(called_by, _showing(source)))


def precision_set(source: str) -> str | None:
    """A statement that sets one, and is left out with the printing."""
    for node in (inner for each in _showing(source) for inner in ast.walk(each)):
        match node:
            case ast.Assign([ast.Attribute(attr="dps" | "prec" | "precision")]):
                return ast.unparse(node)
    return None


def shown_by(source: str, function: Function, shape: str) -> Shown:
    """Nothing is run: the bounds of the loops are read, as far as they are plain arithmetic."""
    passed = {"triangle": 2, "array": 2, "stream": int(takes_size(function))}.get(shape, 1)
    readings = []
    for use in (each for node in _showing(source) for each in _uses(node, function.name, {}, [])):
        if len(use.arguments) > passed:  # it may be of another base than the default, say
            readings.append(Shown(is_otherwise=True))
        elif shape == "stream":
            readings.append(Shown(is_otherwise=_drops_first_terms(use)))
        elif use.loops:
            with suppress(LookupError, ZeroDivisionError):  # its bounds are not written out
                readings.append(_read(use, shape))
    return min(readings, key=lambda each: each.is_otherwise, default=Shown())


def _showing(source: str) -> list[ast.AST]:
    tree = ast.parse(source)
    statements, functions = without_printing(tree)[1], functions_in(tree)
    showing = [node for node in statements if not isinstance(node, ast.Assert)]
    nodes = [each for node in showing for each in with_procedures(node, functions)]
    return [node for node in nodes if not has_a_value(node)]


def _uses(
    node: ast.AST, function: str, loops: dict[str, ast.expr], ancestors: list[ast.AST]
) -> Iterator[_Use]:
    for loop in [node] if isinstance(node, ast.For) else getattr(node, "generators", []):
        loops = loops | ({loop.target.id: loop.iter} if isinstance(loop.target, ast.Name) else {})
    match node:
        case ast.Call(ast.Name(name), positional, keywords) if name == function:
            arguments = [*positional, *(each.value for each in keywords)]
            yield _Use(arguments, _loops_behind(arguments, loops), ancestors)
        case ast.Call(ast.Name("map" | "filter"), [ast.Name(name), over]) if name == function:
            yield _Use([ast.Name("n")], {"n": over}, [])
    for child in ast.iter_child_nodes(node):
        yield from _uses(child, function, loops, [*ancestors, node])


def _loops_behind(arguments: list[ast.expr], loops: dict[str, ast.expr]) -> dict[str, ast.expr]:
    used = set[str]().union(*map(names_in, arguments))
    for variable, over in reversed(loops.items()):
        used |= names_in(over) if variable in used else set()
    return {variable: over for variable, over in loops.items() if variable in used}


def _read(use: _Use, shape: str) -> Shown:
    (variable, over), *_ = use.loops.items()
    if not (_keeps_its_candidates(use) if shape == "filter" else _passes_its_value_on(use)):
        return Shown(is_otherwise=True)
    is_of_candidates = shape == "filter" and [*map(ast.unparse, use.arguments)] == [variable]
    if name_called(over) == "primerange" and is_of_candidates:
        return Shown(Loops(_first_prime_bound(over), is_over_primes=True))
    if name_called(over) not in ("range", "count"):
        return Shown(is_otherwise=True)
    start, _, step = _range(over, {}, needs_stop=False)
    turns = (list(_calls(use, {variable: start + turn * step})) for turn in range(2 * _TURNS))
    rows = list(islice(dropwhile(operator.not_, turns), _TURNS))  # the first may be empty
    if shape in ("triangle", "array"):
        return _read_table(rows, shape) or Shown(is_otherwise=True)
    values = [arguments[0] for row in rows for arguments in row]
    if values and values == list(range(values[0], values[0] + len(values))):
        return Shown(Loops(first=values[0]))
    return Shown(is_otherwise=True)


def _first_prime_bound(primerange: ast.expr) -> int | None:
    """None unless it leaves primes out."""
    match primerange:
        case ast.Call(args=[ast.Constant(int(lower)), _]) if lower > 2:
            return lower
    return None


def _read_table(rows: list[list[Arguments]], shape: str) -> Shown | None:
    if len(rows) < _TURNS or len(rows[0][0]) != 2:
        return None
    n, k = rows[0][0]
    falling = [[(n + i, k + row - i) for i in range(row + 1)] for row in range(_TURNS)]
    if rows in (falling, [row[::-1] for row in falling]):
        return Shown(Loops(n, Columns(k)), "falling" if rows == falling else "rising")
    slope = len(rows[1]) - len(rows[0])
    columns = Columns(k, slope, k + len(rows[0]) - 1 - slope * n)
    by_rows = [[(row, each) for each in columns.of_row(row)] for row in range(n, n + _TURNS)]
    if rows != by_rows:
        return None
    if shape == "array":  # its rows are shown, which leaves the order of reading open
        return Shown(Loops(n, Columns(k))) if slope == 0 else None
    return Shown(Loops(n, columns)) if slope > 0 else None


def _calls(use: _Use, values: dict[str, int]) -> Iterator[Arguments]:
    """Those in one turn of the loops whose variables have values."""
    for variable, over in use.loops.items():
        if variable not in values:
            for value in range(*_range(over, values, needs_stop=True))[:_MOST_COLUMNS]:
                yield from _calls(use, values | {variable: value})
            return
    yield tuple(_value(each, values) for each in use.arguments)


def _range(over: ast.expr, values: dict[str, int], needs_stop: bool) -> tuple[int, int, int]:
    name, bounds = name_called(over), list(getattr(over, "args", ()))
    if name == "count" and not needs_stop:
        bounds = [*(bounds[:1] or [ast.Constant(0)]), ast.Constant(0), *bounds[1:]]
    elif name != "range" or not bounds:
        raise LookupError
    if len(bounds) == 1:
        bounds.insert(0, ast.Constant(0))
    step = _value(bounds[2], values) if bounds[2:] else 1
    return _value(bounds[0], values), _value(bounds[1], values) if needs_stop else 0, step or 1


def _value(node: ast.expr, values: dict[str, int]) -> int:
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.Name(name):
            return values[name]
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand, values)
        case ast.BinOp(base, ast.Pow(), exponent) if 0 <= (power := _value(exponent, values)) < 99:
            return int(_value(base, values) ** power)
        case ast.BinOp(left, operation, right):
            return _OPERATORS[type(operation)](_value(left, values), _value(right, values))
    raise LookupError


def _passes_its_value_on(use: _Use) -> bool:
    """For every n, and unchanged."""
    for node in use.ancestors:
        is_branch = isinstance(node, ast.If) and names_in(node.test) & use.loops.keys()
        if is_branch or any(loop.ifs for loop in getattr(node, "generators", ())):
            return False
    match use.ancestors[-1:]:
        case [ast.BinOp(ast.Constant(str()), ast.Mod())]:
            return True
        case [ast.BinOp() | ast.UnaryOp() | ast.Compare() | ast.Subscript()]:
            return False
        case [ast.Call() as call]:
            return name_called(call) in _PASSING_ON
    return True


def _drops_first_terms(use: _Use) -> bool:
    match use.ancestors[-1:]:
        case [ast.Subscript(slice=ast.Slice(lower=ast.Constant(first)))]:
            return bool(first)
    return False


def _keeps_its_candidates(use: _Use) -> bool:
    match use.ancestors[-2:]:
        case [ast.ListComp(element) | ast.GeneratorExp(element), ast.comprehension(ifs=[_])]:
            return [ast.unparse(element)] == [*map(ast.unparse, use.arguments[:1])]
        case [_, ast.UnaryOp() | ast.BoolOp() | ast.comprehension()]:
            return False
    return True
