"""An entry's Python program. This process only reads it, and a child runs it and prints terms."""

import ast
import io
import os
import pickle
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from textwrap import dedent
from typing import Any, NamedTuple, NoReturn

from oeisgen._checks.programs.attempts import Attempt
from oeisgen._deadline import cut_off
from oeisgen._errors import FormatError, HookError, OeisgenError
from oeisgen._numbers.integers import to_decimal
from oeisgen._programs.child import Child, Setting
from oeisgen._programs.habits import habit_of
from oeisgen._programs.printed import Lines, PrintedError, loose_terms
from oeisgen._programs.program import Function, Program, Reading
from oeisgen._programs.python_function import python_recipe
from oeisgen._programs.python_text import as_script, without_printing
from oeisgen._sequence.loop import blocks_on_demand
from oeisgen._sequence.span import Demand, Span
from oeisgen._sequence.streams import Chunks
from oeisgen._user_code import FAILURES, blame

_PLACE = "the program"
_ROOT = __file__[: -len("oeisgen/_checks/programs/python.py")]
_START = f"import sys; sys.path.append(sys.argv.pop()); import {__name__} as child; child.serve()"


class _Job(NamedTuple):
    source: str
    name: str
    search_to: int
    attempt: Attempt


def python_program(text: str, name: str) -> Program:
    """It has no recipe, as nothing of it may run here."""
    # Old entries have dots for indentation.
    source = dedent(re.sub(r"(?m)^\.+", lambda dots: " " * len(dots[0]), text))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except SyntaxError as error:
        raise FormatError(_PLACE, error.lineno, f"{error.msg}, in Python 3") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise FormatError(_PLACE, None, str(error) or "it is nested too deeply") from None
    printing = ";".join(map(ast.unparse, without_printing(tree)[1]))
    return Program(
        _no_recipe,
        tuple({function.name: function for function in _functions_in(tree)}.values()),
        own_shapes=("stream",) if as_script(tree, name) else (),
        printing=re.sub(r"\s", "", printing),
        listing=("Python", source),
    )


def python_terms(
    program: Program, name: str, search_to: int, setting: Setting, attempt: Attempt, demand: Demand
) -> Chunks:
    job = _Job(program.listing[1] if program.listing else "", name, search_to, attempt)
    try:
        child = Child([sys.executable, "-u", "-c", _START, _ROOT], setting, has_input=True)
    except OSError as error:
        raise HookError(f"{name}: Python cannot start: {error}") from None

    def output() -> Iterator[bytes]:
        while True:
            with cut_off(demand.deadline):
                chunk = child.read()
                fault = None if chunk else child.fault()
            if fault:
                words = child.last_words().rpartition(" | ")[2].rpartition("error ends: ")[2]
                raise HookError(f"{name}: {words or f'it {fault}'}")
            if not chunk:
                return
            yield chunk

    try:
        with closing(child):
            child.send(pickle.dumps(job))
            is_script = attempt.reading.function is None
            yield from loose_terms(output(), None) if is_script else Lines(None).terms(output())
    except PrintedError as error:
        raise HookError(f"{name}: it {error}") from None


def serve() -> None:
    """The child's side."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each thread's buffer counts as memory
    sys.set_int_max_str_digits(0)
    job: _Job = pickle.load(sys.stdin.buffer)
    sys.stdin = io.StringIO()
    try:
        _run(job)
    except FAILURES as error:
        if not (isinstance(error, SystemExit) and not error.code):
            failure = error if isinstance(error, OeisgenError) else blame(error, "it")
            sys.exit(f"\n{str(failure).removeprefix(f'{job.name}: ') or type(failure).__name__}")


def _run(job: _Job) -> None:
    tree, reading = ast.parse(job.source), job.attempt.reading
    if reading.function is None:
        exec(compile(as_script(tree, job.name) or tree, _PLACE, "exec"), {"__name__": "__main__"})
        return
    namespace: dict[str, Any] = {"__name__": "program"}
    terms, sys.stdout = sys.stdout, open(os.devnull, "w")  # noqa: SIM115
    exec(compile(without_printing(tree)[0], _PLACE, "exec"), namespace)
    program = Program(partial(python_recipe, namespace, None))
    definition = job.attempt.definition(program, job.name, job.search_to)
    # Beyond a span, terms come singly, so none is lost when the time runs out.
    for block in blocks_on_demand(definition, Demand(Span(reading.offset, reading.offset))):
        terms.write("".join(f"{to_decimal(term)}\n" for term in block.terms))


def _functions_in(tree: ast.Module) -> Iterator[Function]:
    for node in tree.body:
        match node:
            case ast.FunctionDef(name, arguments) | ast.Assign(
                [ast.Name(name)], ast.Lambda(arguments)
            ):
                names = tuple(each.arg for each in (*arguments.posonlyargs, *arguments.args))
                required = len(names) - len(arguments.defaults)
                inner = list(ast.walk(node))
                function = Function(
                    name,
                    names[:required],
                    names[required:],
                    frozenset(each.id for each in inner if isinstance(each, ast.Name)),
                )
                yields = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in inner)
                yield function._replace(streams=yields and habit_of(function) != "row")


def _no_recipe(name: str, reading: Reading) -> NoReturn:
    raise HookError(f"{name}: an entry's program runs only in a process of its own")
