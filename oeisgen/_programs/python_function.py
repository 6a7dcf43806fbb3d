"""A plain Python function or generator function."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from dis import get_instructions
from functools import partial
from itertools import islice, pairwise
from typing import Any

from oeisgen._errors import LimitError, UsageError
from oeisgen._programs.habits import habit_of
from oeisgen._programs.program import (
    NO_MORE,
    Function,
    Reading,
    definition_from,
    method_of_function,
)
from oeisgen._programs.sizes import GrowingCalls
from oeisgen._sequence.ambient import ambients
from oeisgen._sequence.bytecode import names_used_by
from oeisgen._sequence.definition import Definition, Recipe
from oeisgen._sequence.exact import TermChecker
from oeisgen._sequence.method import Method, Order, stream_call
from oeisgen._sequence.streams import Chunks, Generated, InChunks
from oeisgen._user_code import FAILURES, blame

AnyFunction = Callable[..., Any]

_PIECE = 1000  # terms of a list
_LEAST_SIZE, _MOST_AT_LEAST_SIZE = 2, 200  # an argument, and the terms that it may plausibly give
_CONSTANT_LOADS = ("LOAD_CONST", "LOAD_SMALL_INT", "LOAD_COMMON_CONSTANT")  # up to Python 3.15
_BOUND = re.compile("lim|max|bound|up_?to|terms|count|size|nn", re.IGNORECASE)


def unwrapped(function: AnyFunction) -> Any:
    """What lies under decorators and partials."""
    while isinstance(function := inspect.unwrap(function), partial):
        function = function.func
    return function


def described(name: str, function: AnyFunction) -> Function:
    inner = unwrapped(function)
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # as for some that are written in C
        return Function(name, ("n",))
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    optional = [each.name for each in positional if each.default is not each.empty]
    if any(each.kind is each.VAR_POSITIONAL for each in parameters):
        optional += ["*", "*"]
    is_in_python = inspect.isfunction(inner)
    signature = Function(
        name,
        tuple(each.name for each in positional if each.default is each.empty),
        tuple(optional),
        frozenset(names_used_by(inner) if is_in_python else ()),
        text=inspect.cleandoc(inner.__doc__ or "") if is_in_python else "",
    )
    is_row = habit_of(signature) == "row"  # which may well yield its terms
    return signature._replace(streams=inspect.isgeneratorfunction(inner) and not is_row)


def python_recipe(
    functions: Mapping[str, AnyFunction], module: str | None, name: str, reading: Reading
) -> Recipe:
    """`module` is None for a library's function, which counts by its name alone."""
    function = functions[reading.function or ""]
    if _only_prints(function):
        raise UsageError(
            f"{reading.function} prints and returns nothing; let it `yield` or `return` its terms, "
            "or name another function, as in FILE.py:ok"
        )
    if reading.takes_size and _is_optional_and_no_bound(function):
        reading = reading._replace(takes_size=False)
    return FunctionRecipe(name, function, module, reading)


@dataclass(frozen=True)
class FunctionRecipe(Recipe):
    name: str
    function: AnyFunction
    module: str | None
    reading: Reading

    @property
    def home(self) -> str:
        return self.module or super().home

    @property
    def hooks(self) -> tuple[str, ...]:
        return (getattr(unwrapped(self.function), "__name__", "__call__"),)

    def essence(self) -> object:
        return "python", self.function, self.reading.essence

    def definition(self) -> Definition:
        name, reading, ambient = self.name, self.reading, ambients.get(self.home)
        call = stream_call(f"{reading.function}()")
        method: Method
        if reading.shape != "stream":
            method = method_of_function(name, reading, ambient, self._of_one_unit())
        elif reading.takes_size:
            method = InChunks(name, call, ambient, self._chunks, reading.offset)
        else:
            method = Generated(name, call, ambient, self.function, reading.offset)
        method.checker.function = reading.function
        method.checker.is_streamed = reading.shape == "stream"
        definition = definition_from(self, reading, method)
        # A list ends where its author stopped, and only a generator where the sequence does.
        is_generator = inspect.isgeneratorfunction(unwrapped(self.function))
        is_open = reading.shape == "stream" and (reading.takes_size or not is_generator)
        return definition._replace(open_end=NO_MORE) if is_open else definition

    def _of_one_unit(self) -> Callable[[int], Any]:
        function, reading = self.function, self.reading
        if reading.shape == "array":
            return lambda index: function(*reading.cell_at(index))
        if reading.shape == "triangle":
            shift, columns = reading.shift, reading.columns
            return lambda row: [function(row + shift, k) for k in columns.of_row(row + shift)]
        if reading.shape == "filter" and _says_only_yes(function):
            return lambda k: function(k) or False
        return function

    def _chunks(self, order: Callable[[], Order]) -> Chunks:
        label = f"{self.name}: {self.reading.function}"
        return GrowingCalls(label, self._first_terms, lambda: order().wanted).chunks()

    def _first_terms(self, size: int) -> Chunks:
        call, checker, n = f"{self.reading.function}({size})", TermChecker(self.name), 0
        try:
            result = self.function(size)
            values, is_lazy = iter(checker.in_order(result, call)), isinstance(result, Iterator)
            while piece := list(islice(values, 1 if is_lazy else _PIECE)):
                numbered = enumerate(_flat(piece), self.reading.offset + n)
                terms = [checker.term(value, index) for index, value in numbered]
                n += len(terms)
                if is_lazy and size <= _LEAST_SIZE and n > _MOST_AT_LEAST_SIZE:
                    raise LimitError(
                        f"{self.name}: {call} does not end, so its argument is neither a count "
                        "nor a bound; give that argument a default value"
                    )
                yield terms
        except FAILURES as error:
            raise blame(error, f"{self.name}: {call}")  # noqa: B904


def _flat(values: list[object]) -> Iterable[object]:
    """A table may come as a list of its rows. A tuple is more likely a pair (n, a(n))."""
    for value in values:
        yield from value if isinstance(value, list) else [value]


def _is_optional_and_no_bound(function: AnyFunction) -> bool:
    """As in `agen(n=1)`, where n is where a generator begins, or which one of a family it is."""
    signature = described("", function)
    is_optional = signature.streams and not signature.required
    return is_optional and not any(map(_BOUND.search, signature.optional[:1]))


def _returned(function: AnyFunction) -> set[object]:
    """The constants that it may return, with ... for anything that is computed."""
    if not inspect.isfunction(inner := unwrapped(function)):
        return {...}
    values: set[object] = set()
    for before, step in pairwise(get_instructions(inner)):
        if step.opname == "RETURN_CONST":
            values.add(step.argval)
        elif step.opname == "RETURN_VALUE":
            is_constant = before.opname in _CONSTANT_LOADS and not step.is_jump_target
            values.add(before.argval if is_constant else ...)
    return values


def _says_only_yes(test: AnyFunction) -> bool:
    """It has `return True`, and otherwise runs off its end: its None is no one's "unknown"."""
    return {True, None} <= _returned(test) <= {True, False, None}


def _only_prints(function: AnyFunction) -> bool:
    signature = described("", function)
    return "print" in signature.calls and not signature.streams and _returned(function) <= {None}
