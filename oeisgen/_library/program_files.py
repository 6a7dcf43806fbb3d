"""The programs in users' files: plain Python functions, and PARI/GP."""

import ast
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from oeisgen._errors import UsageError
from oeisgen._formats.names import is_a_number, sequence_of_file
from oeisgen._formats.text import whole_text
from oeisgen._library.given import candidates_of, named, settled
from oeisgen._library.known_terms import Copies, Surroundings
from oeisgen._library.loading import classes_in, instances_in, run_file, source_of
from oeisgen._library.wishes import Wishes
from oeisgen._programs.habits import habit_of, main_functions, number_in
from oeisgen._programs.program import Program
from oeisgen._programs.python_function import AnyFunction, described, python_recipe, unwrapped
from oeisgen._programs.python_text import first_comment, without_printing
from oeisgen._sequence.base import Sequence


class Loaded(NamedTuple):
    sequence: Sequence
    is_helper: bool = False  # its function serves another, and other files may have a copy


def gp_file(path: str, chosen: str | None = None) -> Program:
    from oeisgen._programs.gp.program import gp_program

    return gp_program(whole_text(path), path, chosen, os.path.dirname(os.path.abspath(path)))


def in_python_file(path: str, name: str | None) -> Sequence | Program:
    """What "path:name" means if it is no class: a sequence that the file makes, or a function."""
    module = run_file(path)
    made, value = instances_in(module), getattr(module, name or "", None)
    if isinstance(value, Sequence):
        return _named_instances(module).get(name or "", value)
    if name is None:
        meant = _main_instances(module)
    else:
        meant = [key for key, each in made.items() if each.name == name and not callable(value)]
    if len(meant) > 1:
        raise UsageError(f"name one of {', '.join(meant)}, as in {path}:{meant[0]}")
    return _named_instances(module)[meant[0]] if meant else _python_file(module, path, name)


def _python_file(module: ModuleType, path: str, chosen: str | None = None) -> Program:
    """`module` is what `run_file` made of it."""
    functions = _functions_in(module, chosen)
    if chosen not in (None, *functions):
        defined = ", ".join([*instances_in(module), *functions]) or "none"
        raise UsageError(f"{path} has no function or sequence {chosen}; it defines {defined}")
    source = _source(module)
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


def sequences_in(module: ModuleType, path: str) -> list[Loaded]:
    """Those of a Python file that have no class. Its functions count if nothing else does."""
    made = [Loaded(each) for each in _named_instances(module).values()]
    is_explicit = classes_in(module) or _main_instances(module) or "register(" in _source(module)
    return made if is_explicit else [*made, *sequences_of(_python_file(module, path))]


def sequences_of(program: Program) -> list[Loaded]:
    """Those that loading its file makes known. A file that is named by an A-number has one."""
    called = {name for each in program.functions for name in each.calls - {each.name}}
    path = program.file or ""
    # A123456_tools.py may only serve the file that defines A123456.
    is_in_doubt = path.endswith(".py") and bool(_number_of_file(path)) and not is_numbered(path)
    sequences = []
    for each in _mains(program):
        with suppress(UsageError):  # it is not plain what the file gives
            sequence = settled(each, Wishes(), _while_loading())
            sequences.append(Loaded(sequence, each.chosen in called or is_in_doubt))
    return sequences


def is_numbered(path: str) -> bool:
    """Whether the file is called by an A-number and nothing else."""
    return is_a_number(Path(path).stem.upper())


def _named_instances(module: ModuleType) -> dict[str, Sequence]:
    """By variable, which names a sequence unless it has a name, or is the only one of its file."""
    number, mains = _number_of_file(module.__file__), _main_instances(module)
    sequences = {}
    for variable, sequence in instances_in(module).items():
        has_a_number = is_a_number(variable) or is_a_number(sequence.name)
        name = number if number and mains == [variable] and not has_a_number else variable
        sequences[variable] = named(sequence, name, _while_loading())
    return sequences


def _main_instances(module: ModuleType) -> list[str]:
    """The variables of those that serve no function of the file, and give no one's candidates."""
    made = instances_in(module)
    functions = [described(name, each) for name, each in _functions_in(module).items()]
    used = {name for function in functions if habit_of(function) for name in function.calls}
    used |= {name for function in functions if function.name in used for name in function.calls}
    candidates = [candidates_of(each) for each in made.values()]
    return [
        name
        for name, sequence in made.items()
        if name not in used and not any(sequence is each for each in candidates)
    ]


def _mains(program: Program) -> Iterator[Program]:
    if _number_of_file(program.file):
        yield program
        return
    numbered = [each for each in program.functions if number_in(each.name) and habit_of(each)]
    helpers = {name for each in numbered for name in each.calls}
    others = [each for each in program.functions if each not in numbered]
    others = [each for each in others if each.name not in helpers]
    if any(map(habit_of, others)) or (program.own_shapes and not numbered):
        yield program._replace(functions=tuple(others))
    for own in dict.fromkeys(number_in(each.name) for each in numbered):
        group = program._replace(functions=tuple(f for f in numbered if number_in(f.name) == own))
        yield program._replace(chosen=main_functions(group, own)[0].name)


def _while_loading() -> Surroundings:
    return Surroundings(Copies.at(), may_run=False)


def _number_of_file(path: str | None) -> str | None:
    name = sequence_of_file(path or "")
    return name if name and is_a_number(name) else None


def _source(module: ModuleType) -> str:
    return decode_source((source_of(module) or ("", b""))[1])


def _functions_in(module: ModuleType, chosen: str | None = None) -> dict[str, AnyFunction]:
    return {
        name: value
        for name, value in vars(module).items()
        if callable(value) and (name == chosen or _is_written_in(module, name, value))
    }


def _is_written_in(module: ModuleType, name: str, value: object) -> bool:
    if isinstance(value, type | Sequence) or name.startswith("_") or not callable(value):
        return False
    return getattr(unwrapped(value), "__module__", None) == module.__name__
