"""A plain Python function or generator function."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from oeisgen._programs.program import (
    NO_MORE,
    Function,
    Reading,
    definition_from,
    method_of_function,
)
from oeisgen._programs.sizes import GrowingCalls
from oeisgen._sequence.ambient import ambients
from oeisgen._sequence.definition import Definition, Recipe
from oeisgen._sequence.exact import TermChecker
from oeisgen._sequence.method import Method, Order
from oeisgen._sequence.streams import Chunks, Generated, InChunks
from oeisgen._user_code import FAILURES, blame

AnyFunction = Callable[..., Any]

_PIECE = 1000  # terms of a list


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
    codes = [inner.__code__] if inspect.isfunction(inner) else []
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
    return Function(
        name,
        tuple(each.name for each in positional if each.default is each.empty),
        tuple(optional),
        frozenset(called for code in codes for called in code.co_names),
        streams=inspect.isgeneratorfunction(inner),
        text=inspect.cleandoc(inner.__doc__ or "") if codes else "",
    )


def python_recipe(
    functions: Mapping[str, AnyFunction], module: str | None, name: str, reading: Reading
) -> Recipe:
    """`module` is None for a library's function, which counts by its name alone."""
    return _FunctionRecipe(name, functions[reading.function or ""], module, reading)


@dataclass(frozen=True)
class _FunctionRecipe(Recipe):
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
        if reading.shape != "stream":
            method: Method = method_of_function(name, reading, ambient, self._of_one_unit())
            method.checker.function = reading.function
            return definition_from(self, reading, method)

        def call(n: int) -> str:
            return f"{reading.function}(), at a({n}),"

        if reading.takes_size:
            method = InChunks(name, call, ambient, self._chunks, reading.offset)
            return definition_from(self, reading, method)._replace(open_end=NO_MORE)
        method = Generated(name, call, ambient, self.function, reading.offset)
        method.checker.function = reading.function
        is_a_list = not inspect.isgeneratorfunction(unwrapped(self.function))
        return definition_from(self, reading, method)._replace(open_end=NO_MORE * is_a_list or None)

    def _of_one_unit(self) -> Callable[[int], Any]:
        function, reading = self.function, self.reading
        if reading.shape == "array":
            return lambda index: function(*reading.cell_at(index))
        if reading.shape == "triangle":
            shift, columns = reading.shift, reading.columns
            return lambda row: [function(row + shift, k) for k in columns.of_row(row + shift)]
        return function

    def _chunks(self, order: Callable[[], Order]) -> Chunks:
        label = f"{self.name}: {self.reading.function}"
        return GrowingCalls(label, self._first_terms, lambda: order().wanted).chunks()

    def _first_terms(self, size: int) -> Chunks:
        call, checker, n = f"{self.reading.function}({size})", TermChecker(self.name), 0
        try:
            result = self.function(size)
            values = iter(checker.in_order(result, call))
            while piece := list(islice(values, _PIECE if isinstance(result, list) else 1)):
                numbered = enumerate(_flat(piece), self.reading.offset + n)
                terms = [checker.term(value, index) for index, value in numbered]
                n += len(terms)
                yield terms
        except FAILURES as error:
            raise blame(error, f"{self.name}: {call}")  # noqa: B904


def _flat(values: list[object]) -> Iterable[object]:
    """A table may come as a list of its rows."""
    for value in values:
        yield from value if isinstance(value, list | tuple) else [value]
