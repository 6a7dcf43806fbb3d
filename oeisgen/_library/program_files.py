"""The programs in users' files: plain Python functions, and PARI/GP."""

import ast
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from importlib.util import decode_source
from types import ModuleType

from oeisgen._errors import UsageError
from oeisgen._formats.names import is_a_number, sequence_of_file
from oeisgen._formats.text import whole_text
from oeisgen._library.given import settled
from oeisgen._library.known_terms import Copies, Surroundings
from oeisgen._library.loading import source_of
from oeisgen._library.wishes import Wishes
from oeisgen._programs.habits import choose, habit_of, main_functions, number_in
from oeisgen._programs.program import Program
from oeisgen._programs.python_function import described, python_recipe, unwrapped
from oeisgen._programs.python_text import first_comment, without_printing
from oeisgen._sequence.base import Sequence


def gp_file(path: str, chosen: str | None = None) -> Program:
    from oeisgen._programs.gp.program import gp_program

    return gp_program(whole_text(path), path, chosen, os.path.dirname(os.path.abspath(path)))


def python_file(module: ModuleType, path: str, chosen: str | None = None) -> Program:
    """`module` is what `run_file` made of it."""
    functions = {
        name: value
        for name, value in vars(module).items()
        if callable(value) and (name == chosen or _is_written_in(module, name, value))
    }
    if chosen not in (None, *functions):
        defined = ", ".join(functions) or "none"
        raise UsageError(f"{path} has no function or sequence {chosen}; it defines {defined}")
    source = decode_source((source_of(module) or ("", b""))[1])
    tree = ast.parse(source)
    printing = ";".join(map(ast.unparse, without_printing(tree)[1]))
    return Program(
        partial(python_recipe, functions, module.__name__),
        tuple(described(name, function) for name, function in functions.items()),
        chosen,
        file=path,
        text=first_comment(source, tree),
        printing=re.sub(r"\s", "", printing),
        listing=("Python", source),
    )


def sequences_of(program: Program) -> list[Sequence]:
    """Those that loading its file makes known. A file that is named by an A-number has one."""
    surroundings = Surroundings(Copies.at(), may_run=False)
    return [settled(each, Wishes(), surroundings) for each in _mains(program)]


def _mains(program: Program) -> Iterator[Program]:
    number = sequence_of_file(program.file or "") or ""
    if is_a_number(number):
        if program.own_shapes or any(map(habit_of, main_functions(program, number))):
            with suppress(UsageError):
                choose(program, number, None)
                yield program
        return
    numbered = [each for each in program.functions if number_in(each.name) and habit_of(each)]
    others = program._replace(functions=(*(f for f in program.functions if f not in numbered),))
    called = {name for each in others.functions for name in each.calls}
    mains = [each for each in main_functions(others, None) if habit_of(each)]
    if len(mains) == 1 or (program.own_shapes and not (mains or numbered)):
        yield program._replace(chosen=mains[0].name) if mains else program
        numbered = [each for each in numbered if each.name not in called]
    for own in dict.fromkeys(number_in(each.name) for each in numbered):
        group = program._replace(functions=(*(f for f in numbered if number_in(f.name) == own),))
        yield program._replace(chosen=main_functions(group, own)[0].name)


def _is_written_in(module: ModuleType, name: str, value: object) -> bool:
    if isinstance(value, type | Sequence) or name.startswith("_") or not callable(value):
        return False
    return getattr(unwrapped(value), "__module__", None) == module.__name__
