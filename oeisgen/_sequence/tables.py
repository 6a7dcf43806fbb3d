"""Triangles and arrays, which the OEIS flattens into sequences."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, ClassVar, Literal, SupportsIndex, cast, overload

from oeisgen._errors import DefinitionError
from oeisgen._numbers.integers import brief, require_integer
from oeisgen._sequence.ambient import Ambient
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.hooks import Shape, carried_by, reader_of, shapes
from oeisgen._sequence.layout import Layout
from oeisgen._sequence.method import Indexed, IndexedRows, call_of
from oeisgen._sequence.streams import InBulk

Pair = tuple[SupportsIndex, SupportsIndex]


class Table(Sequence):
    """What triangles and arrays share."""

    @overload
    def __getitem__(self, index: SupportsIndex | Pair) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> list[int]: ...
    def __getitem__(self, index: SupportsIndex | Pair | slice) -> int | list[int]:
        if not isinstance(index, tuple):
            return super().__getitem__(index)
        if len(index) != 2:
            raise TypeError(f"{self!r} takes [n, k] or a flat [n], not {len(index)} indices")
        return reader_of(self).cell(require_integer("n", index[0]), require_integer("k", index[1]))


class Triangle(Table):
    """A table read by rows, which may be irregular. Rows, columns and flat indices start at offset.

    >>> class Counting(Triangle):
    ...     offset = 1
    ...     def row(self, n): return range(1, n + 1)
    >>> t = Counting()
    >>> t.row(3), t[3, 2], t[1:5]
    ([1, 2, 3], 2, [1, 1, 2, 1])
    """

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # `row` is both the author's hook and the reader's method, so the checks go around it.
        if cls.row is not Triangle.row and _hook_within(cls.row) is None:
            cls.row = _checked(cls.row)  # type: ignore[method-assign, assignment]

    def row(self, n: int) -> list[int]:
        """Hook: row n, as any iterable of integers. A reader gets a new list of ints."""
        if not carried_by(self):
            raise NotImplementedError
        return reader_of(self).row(n)


class Array(Table):
    """A square array read by antidiagonals. n, k, antidiagonals and flat indices start at offset.

    "falling" antidiagonals run T(1,1), T(1,2), T(2,1); "rising" ones T(1,1), T(2,1), T(1,2).

    >>> class Powers(Array):
    ...     offset = 1
    ...     def cell(self, n, k): return n**k
    >>> Powers()[2, 10], Powers().antidiagonal(3), Powers().first(3)
    (1024, [1, 4, 3], [1, 1, 2])
    """

    antidiagonals: ClassVar[Literal["falling", "rising"]] = "falling"

    def cell(self, n: int, k: int) -> SupportsIndex:
        """Hook: compute T(n, k). Readers use `t[n, k]`."""
        if not carried_by(self):
            raise NotImplementedError
        return self[n, k]

    def antidiagonal(self, n: int) -> list[int]:
        """Antidiagonal n, in reading order."""
        reader = reader_of(self)
        layout = cast(Layout, reader.definition.layout)
        indices = layout.indices(reader.checked_row(n))
        if isinstance(reader.definition.method, InBulk) and self.last is None:
            return reader.between(indices[0], indices[-1])
        return [reader.cell(*layout.cell_at(index)) for index in indices]


def _checked(hook: Callable[[Any, int], Iterable[object]]) -> Callable[[Triangle, int], list[int]]:
    @wraps(hook)
    def row(self: Triangle, n: int) -> list[int]:
        return _read_row(self, hook, n)

    vars(row)["checked hook"] = hook
    return row


def _hook_within(row: Any) -> Any:
    """None unless `row` is the wrapper itself; another decorator may have copied its attributes."""
    hook = getattr(row, "checked hook", None)
    return hook if hook is getattr(row, "__wrapped__", None) else None


def _read_row(triangle: Triangle, hook: Callable[[Any, int], object], n: int) -> list[int]:
    reader = reader_of(triangle)
    rows, n = cast(IndexedRows, reader.definition.of_shape), reader.checked_row(n)
    if hook is _hook_within(type(triangle).row):
        return list(reader.unit(rows, n))
    return rows.checker.row(hook(triangle, n), n, rows.offset)  # as for super().row(n)


def _rows(triangle: Triangle, name: str, ambient: Ambient | None) -> IndexedRows:
    hook = _hook_within(type(triangle).row)
    row = triangle.row if hook is None else lambda n: hook(triangle, n)
    return IndexedRows(name, call_of("row"), ambient, row, triangle.offset)


def _cells(array: Array, name: str, ambient: Ambient | None) -> Indexed:
    place, cell = _array_layout(type(array)).cell_at, array.cell

    def call(index: int) -> str:
        return f"cell({', '.join(map(brief, place(index)))})"

    return Indexed(name, call, ambient, lambda index: cell(*place(index)), place)


def _array_layout(cls: type[Array]) -> Layout:
    return Layout(cls.offset, cls.antidiagonals)


def _check_array(cls: type[Array]) -> None:
    if cls.antidiagonals not in ("falling", "rising"):
        raise DefinitionError(f'{cls.__name__}: `antidiagonals` must be "falling" or "rising"')


shapes[Table] = Shape()
shapes[Triangle] = Shape("row", _rows, layout=lambda cls: Layout(cls.offset, growth=0))
shapes[Array] = Shape("cell", _cells, check=_check_array, layout=_array_layout)
