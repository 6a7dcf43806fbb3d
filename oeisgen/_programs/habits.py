"""The OEIS's habits, by which a function's name tells what it gives."""

import re
from typing import NamedTuple

from oeisgen._errors import UsageError
from oeisgen._programs.program import Columns, Function, Program, Shape
from oeisgen._sequence.layout import ReadingOrder

_NUMBER = re.compile(r"(?<![0-9])[Aa]_?([0-9]{6})(?![0-9])")
_TEST = re.compile(r"(is_?)?(ok.*|good|valid)|is([^a-z].*|a[0-9].*)?|accepts?", re.IGNORECASE)
_ROW = re.compile(r"(.*[0-9_T]|a)?_?row.*", re.IGNORECASE)
_LIST = re.compile(
    r"(.*[0-9_]|a)?_?(li?st[a-z]?|first|seq|up_?to[a-z]*|vec(tor)?|tab[lf]|terms|gen|find)(_.*)?",
    re.IGNORECASE,
)
_SIZE = re.compile(r"n+|m|lim.*|.*max.*|size|count|.*terms|up_?to|bound", re.IGNORECASE)
_ARGUMENTS = {"term": 1, "filter": 1, "row": 1, "triangle": 2, "array": 2}


class Loops(NamedTuple):
    """What the statements that show a function's terms imply."""

    first: int | None = None  # of its first argument
    columns: Columns | None = None  # of a triangle
    first_column: int | None = None
    is_over_primes: bool = False


class Shown(NamedTuple):
    loops: Loops = Loops()
    order: ReadingOrder | None = None  # if they run along antidiagonals
    is_otherwise: bool = False  # they show something else than the function's terms in order
    is_series: bool = False  # whose first power is only guessed from its text


def number_in(name: str) -> str | None:
    """The A-number in a name such as isA123456 or a123456_list."""
    return f"A{match[1]}" if (match := _NUMBER.search(name)) else None


def habit_of(function: Function) -> Shape | None:
    name, count = function.name, len(function.required) or min(1, len(function.optional))
    is_plain = name == "a" or bool(_NUMBER.fullmatch(name))
    if function.streams or _LIST.fullmatch(name):
        is_size = not function.required or _SIZE.fullmatch(function.required[0])
        return "stream" if count <= 1 and (is_size or _LIST.fullmatch(name)) else None
    if count == 2:
        is_triangle = name in ("T", "t") or re.search("_T$|^T_|triangle", name)
        return "triangle" if is_triangle else "array" if name == "A" else None
    if count == 0:
        return "stream" if is_plain else None
    if count > 1:
        return None
    if _TEST.fullmatch(name):
        return "filter"
    return "row" if _ROW.fullmatch(name) else "term" if is_plain else None


def likely_shape(function: Function) -> Shape | None:
    """The same for a function of any name, if there is little room for doubt."""
    if habit := habit_of(function):
        return habit
    if function.streams or len(function.required) != 1:
        return None
    if function.name.lower().startswith("is"):
        return "filter" if function.is_test or function.name.startswith("is_") else None
    return "term" if function.required == ("n",) and not function.is_test else None


def fits(function: Function, shape: Shape) -> bool:
    least, most = len(function.required), len(function.required) + len(function.optional)
    return least <= 1 if shape == "stream" else least <= _ARGUMENTS[shape] <= most


def takes_size(function: Function) -> bool:
    return bool(function.required or any(map(_SIZE.fullmatch, function.optional[:1])))


def main_functions(program: Program, sequence: str | None) -> list[Function]:
    """Those that may give the sequence, of the likeliest kind there is; the others are helpers."""
    functions = program.functions
    if program.chosen:
        return [function for function in functions if function.name == program.chosen]
    called = {name for function in functions for name in function.calls - {function.name}}
    roots = [function for function in functions if function.name not in called]
    own = [f for f in functions if sequence and number_in(f.name) == sequence]
    foreign = [f for f in functions if sequence and number_in(f.name) not in (None, sequence)]
    for kind in (
        [f for f in own if habit_of(f) == "term"],
        [f for f in functions if f.name == "a" and habit_of(f) == "term"],
        [f for f in roots if f in own and habit_of(f)],
        [f for f in roots if f not in foreign and habit_of(f)],
        [f for f in functions if f not in foreign and habit_of(f)],
        [] if program.own_shapes else roots,
    ):
        if kind:
            return kind
    return []


def choose(
    program: Program, sequence: str | None, shape: Shape | None
) -> tuple[Function | None, Shape]:
    """The function, unless the program runs as it stands, and its shape."""
    place = program.file or "the program"
    functions = main_functions(program, sequence)
    if shape and not program.chosen:
        named = [f for f in program.functions if habit_of(f) == shape]
        fitting = [f for f in functions if habit_of(f) == shape] or named
        functions = fitting or [f for f in functions or program.functions if fits(f, shape)]
        if not fitting and program.printing and shape == "stream":
            functions = []
    if len(functions) > 1:
        names = ", ".join(function.name for function in functions)
        example = f"{program.file}:{functions[-1].name}" if program.file else None
        advice = f"name one, as in {example}" if example else "keep one, or give --shape"
        raise UsageError(f"{place} has several functions that may be meant ({names}); {advice}")
    if functions:
        return functions[0], _shape_of(functions[0], shape)
    if not program.own_shapes:
        wanted = f"no function that fits --shape {shape}" if shape else "no function"
        raise UsageError(f"{place} has {wanted}, such as a(n), isok(k), row(n) or T(n,k)")
    if shape not in (None, *program.own_shapes):
        raise UsageError(f"the shape of {place} can only be {' or '.join(program.own_shapes)}")
    return None, shape or program.own_shapes[0]


def _shape_of(function: Function, shape: Shape | None) -> Shape:
    call = f"{function.name}({', '.join(function.required)})"
    if shape is None and (shape := likely_shape(function)) is None:
        raise UsageError(
            f"the name does not tell what {call} gives; "
            "say with --shape term, filter, row, triangle, array or stream"
        )
    if not fits(function, shape):
        raise UsageError(f"{call} has the wrong number of arguments for --shape {shape}")
    return shape
