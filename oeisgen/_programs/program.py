"""What is known of a program in any language, and a way of reading it as a sequence."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from oeisgen._numbers.integers import brief
from oeisgen._sequence.ambient import Ambient
from oeisgen._sequence.definition import Definition, Recipe
from oeisgen._sequence.layout import Layout, ReadingOrder
from oeisgen._sequence.method import (
    Batch,
    Independent,
    Indexed,
    IndexedRows,
    Method,
    Order,
    Runner,
    Searched,
)

Shape = Literal["term", "filter", "row", "triangle", "array", "stream"]
NO_MORE = "the program gives no more terms"


class Function(NamedTuple):
    name: str
    required: tuple[str, ...]  # its parameters without a default
    optional: tuple[str, ...] = ()
    calls: frozenset[str] = frozenset()
    streams: bool = False  # it yields or prints, and has no value
    is_test: bool = False  # its value looks like a truth value
    text: str = ""  # its docstring


class Columns(NamedTuple):
    """In row n of a triangle, k goes from `first` to `slope` * n + `extra`."""

    first: int
    slope: int = 1
    extra: int = 0

    def of_row(self, n: int) -> range:
        return range(self.first, self.slope * n + self.extra + 1)


class Reading(NamedTuple):
    """Without a `function`, the program itself gives the terms in a row, even those of a table."""

    shape: Shape
    function: str | None
    offset: int
    columns: Columns  # of an array, only the first
    shift: int = 0  # from the number of a table's row to the function's n
    order: ReadingOrder = "falling"  # of an array
    takes_size: bool = False  # a stream's function does
    heeds_indices: bool = True  # printed ones must count from the offset
    digits: int = 0  # so many are the terms, if the program's value is a constant

    @property
    def essence(self) -> str:
        return repr(tuple(self))

    @property
    def layout(self) -> Layout | None:
        if self.shape == "array":
            return Layout(self.offset, self.order)
        if self.shape == "triangle":
            is_regular = len(self.columns.of_row(self.offset + self.shift)) == 1
            return Layout(self.offset, growth=self.columns.slope if is_regular else 0)
        return Layout(self.offset, growth=0) if self.shape == "row" else None

    def cell_at(self, index: int) -> tuple[int, int]:
        """The arguments of an array's function."""
        n, k = Layout(self.offset, self.order).cell_at(index)
        return n + self.shift, k - self.offset + self.columns.first

    def call(self, unit: int) -> str:
        """In words for a message."""
        arguments = [brief(unit)]
        if self.shape == "triangle":
            arguments = [brief(unit + self.shift), "k"]
        elif self.shape == "array":
            arguments = list(map(brief, self.cell_at(unit)))
        return f"{self.function}({', '.join(arguments)})"


class Program(NamedTuple):
    """`make(name, reading)` gives its recipe."""

    make: Callable[[str, Reading], Recipe]
    functions: tuple[Function, ...] = ()
    chosen: str | None = None  # the function that the user named
    own_shapes: tuple[Shape, ...] = ()  # those that it has without a function, the usual one first
    first_index: Callable[[], int | None] | None = None  # which runs it, to see what it prints
    can_prove: bool = True  # its primes
    listed_from: int | None = None  # the offset of a list that has indices
    is_list: bool = False
    file: str | None = None
    is_in_passing: bool = False  # the file holds other things too, so its name says nothing
    text: str = ""  # its docstring or first comment
    printing: str = ""  # the statements that show its terms, without spaces
    listing: tuple[str, str] | None = None  # its language and source, for an entry


def method_of_function(
    name: str,
    reading: Reading,
    ambient: Ambient | None,
    function: Callable[[int], Any],
    runner: Runner | None = None,
) -> Independent:
    """`function` gives a term, a verdict, a whole row, or the cell at a flat index."""
    common = name, reading.call, ambient, function
    if reading.shape == "filter":
        return Searched(*common, 1, runner=runner)
    if reading.shape in ("row", "triangle"):
        return IndexedRows(*common, reading.offset, runner=runner)
    if reading.shape == "array":
        return Indexed(*common, reading.cell_at, runner=runner)
    return Indexed(*common, runner=runner)


def unit_by(runner: Runner, is_search: bool) -> Callable[[int], Any]:
    """A method's function, for a single look-up."""

    def one(unit: int) -> Any:
        values: list[Any] = []
        runner.fill(Batch(unit, unit, values), values, Order(unit, unit + 1))
        return bool(values) if is_search else values[0]

    return one


def definition_from(recipe: Recipe, reading: Reading, method: Method) -> Definition:
    layout = reading.layout
    is_of_shape = isinstance(method, Searched | IndexedRows) or reading.shape == "array"
    return Definition(
        recipe.name,
        reading.offset,
        None,
        method,
        direct=method if isinstance(method, Indexed) else None,
        of_shape=method if is_of_shape and isinstance(method, Independent) else None,
        layout=layout,
        owner=recipe,
    )
