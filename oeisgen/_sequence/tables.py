"""Triangles and arrays, which the OEIS flattens into sequences."""

from collections.abc import Callable, Iterable, Iterator
from collections.abc import Sequence as Listed
from functools import wraps
from itertools import count, groupby
from math import isqrt
from typing import Any, ClassVar, Literal, SupportsIndex, overload

from oeisgen._errors import DefinitionError, LimitError, NoSuchTermError
from oeisgen._numbers.integers import brief, require_integer
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block, exact_row, exact_term
from oeisgen._user_code import FAILURES, blame

_MAX_EMPTY_ROWS = 10**5
_FEW_CELLS = 64

Pair = tuple[SupportsIndex, SupportsIndex]


def whole_rows(terms: int) -> int:
    """How many rows of 1, 2, 3, ... terms so many terms fill."""
    return (isqrt(8 * terms + 1) - 1) // 2


class Table(Sequence):
    """What triangles and arrays share. Here "row" also stands for an array's antidiagonal."""

    _hooks: ClassVar[tuple[str, ...]] = ()
    _row_noun: ClassVar[str] = "row"
    _row_limit: ClassVar[int | None] = None  # a built-in's last row that plausibly fits in memory

    @overload
    def __getitem__(self, index: SupportsIndex | Pair) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> list[int]: ...
    def __getitem__(self, index: SupportsIndex | Pair | slice) -> int | list[int]:
        if not isinstance(index, tuple):
            return super().__getitem__(index)
        if len(index) != 2:
            raise TypeError(f"{self.name} takes [n, k] or a flat [n], not {len(index)} indices")
        n, k = require_integer("n", index[0]), require_integer("k", index[1])
        term = self._cell(n, k) if min(n, k) >= self.offset else None
        if term is None:
            raise NoSuchTermError(f"{self.name} has no T({brief(n)}, {brief(k)})")
        return term

    def _cell(self, n: int, k: int) -> int | None:
        """T(n, k) for n, k >= offset, or None beyond the end of a row."""
        raise NotImplementedError

    def _rows(self, start: int) -> Iterator[Listed[int]]:
        """The rows from `start` on, by the best hook."""
        raise NotImplementedError

    def _bulk_rows(self, start: int) -> Iterator[Listed[int]]:
        """Hook of a built-in: the same, by a quicker method; an array's antidiagonals falling."""
        raise NotImplementedError

    def _has_bulk_hook(self) -> bool:
        return self._hook("_bulk_rows", *self._hooks, "offset") == "_bulk_rows"

    def _row_start(self, row: int) -> int | None:
        """The flat index at which a row begins, if that is known without computing."""
        return None

    def _row_of(self, n: int) -> int | None:
        """The row that holds flat index n, if that is known without computing."""
        return None

    def _derived_blocks(self, start: int) -> Iterator[Block]:
        first_row = self._row_of(start)
        n = None if first_row is None else self._row_start(first_row)
        if first_row is None or n is None:
            first_row = n = self.offset
        rows, last_filled = self._rows(first_row), first_row
        for row in count(first_row):
            self._check_row_reach(row)
            terms = next(rows)
            last_filled = row if terms else last_filled
            self._check_empty_rows(last_filled, row)
            yield Block(n, terms, row)
            n += len(terms)

    def _check_empty_rows(self, last_filled: int, row: int) -> None:
        if row - last_filled > _MAX_EMPTY_ROWS:
            raise DefinitionError(
                f"{self.name}: {_MAX_EMPTY_ROWS} rows after row {last_filled} are empty; "
                "if it is finite, give it `last`"
            )

    def _check_reach(self, n: int) -> None:
        if (row := self._row_of(n)) is not None:
            self._check_row_reach(row)

    def _check_row_reach(self, row: int) -> None:
        if self._row_limit is not None and row > self._row_limit:
            raise LimitError(
                f"{self._row_noun} {brief(row)} is out of reach for {self.name}: "
                f"the limit is {self._row_noun} {self._row_limit}"
            )

    def _checked_row(self, row: object) -> int:
        n = require_integer(f"the {self._row_noun}", row)
        if n < self.offset:
            noun = self._row_noun
            raise NoSuchTermError(
                f"{self.name} starts at {noun} {self.offset}: no {noun} {brief(n)}"
            )
        self._check_row_reach(n)
        return n


class Triangle(Table):
    """A table read by rows, which may be irregular. Rows, columns and flat indices start at offset.

    >>> class Counting(Triangle):
    ...     offset = 1
    ...     def row(self, n): return range(1, n + 1)
    >>> t = Counting()
    >>> t.row(3), t[3, 2], t[1:5]
    ([1, 2, 3], 2, [1, 1, 2, 1])
    """

    _hooks = ("row",)
    _latest_row: tuple[int, list[int]] | None = None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # `row` is both the author's hook and the reader's method, so the checks go around it.
        if cls._hook("row") and not hasattr(cls.row, "is_checked"):
            cls.row = _checked(cls.row)  # type: ignore[method-assign, assignment]

    def row(self, n: int) -> list[int]:
        """Hook: row n, as any iterable of integers. A reader gets a new list of ints."""
        raise NotImplementedError

    def _terms_before(self, row: int) -> int:
        """Hook of a built-in: how many terms the earlier rows have. No row may be empty."""
        raise NotImplementedError

    def _row_start(self, row: int) -> int | None:
        if self._hook("_terms_before", "row", "offset") != "_terms_before":
            return None
        return self.offset + self._terms_before(row)

    def _row_of(self, n: int) -> int | None:
        if self._row_start(self.offset) is None:
            return None
        row = self.offset
        for bit in reversed(range((n - self.offset).bit_length())):
            if self._terms_before(row + (1 << bit)) <= n - self.offset:
                row += 1 << bit
        return row

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        state.pop("_latest_row", None)
        return state

    def _cell(self, n: int, k: int) -> int | None:
        latest = self._latest_row
        if latest is None or latest[0] != n:
            latest = self._latest_row = n, self.row(n)
        return latest[1][k - self.offset] if k - self.offset < len(latest[1]) else None

    def _rows(self, start: int) -> Iterator[Listed[int]]:
        return self._bulk_rows(start) if self._has_bulk_hook() else map(self.row, count(start))


def _checked(hook: Callable[[Any, int], Iterable[object]]) -> Callable[[Triangle, int], list[int]]:
    @wraps(hook)
    def row(self: Triangle, n: int) -> list[int]:
        n = self._checked_row(n)
        try:
            return exact_row(hook(self, n), self.name, n, self.offset)
        except FAILURES as error:
            raise blame(error, f"{self.name}: row({brief(n)})")  # noqa: B904

    vars(row)["is_checked"] = True
    return row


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

    _hooks = ("cell",)
    _row_noun = "antidiagonal"

    def cell(self, n: int, k: int) -> SupportsIndex:
        """Hook: compute T(n, k). Readers use `t[n, k]`."""
        raise NotImplementedError

    def antidiagonal(self, n: int) -> list[int]:
        """Antidiagonal n, in reading order."""
        return list(next(self._rows(self._checked_row(n))))

    @classmethod
    def _check_definition(cls) -> None:
        super()._check_definition()
        if cls.antidiagonals not in ("falling", "rising"):
            raise DefinitionError(f'{cls.__name__}: `antidiagonals` must be "falling" or "rising"')

    def _cell(self, n: int, k: int) -> int:
        try:
            return exact_term(self.cell(n, k), self.name, n, k)
        except FAILURES as error:
            raise blame(error, f"{self.name}: cell({brief(n)}, {brief(k)})")  # noqa: B904

    def _rows(self, start: int) -> Iterator[Listed[int]]:
        if not self._has_bulk_hook():
            for row in count(start):
                yield [self._cell_of(row, place) for place in range(row - self.offset + 1)]
        for terms in self._bulk_rows(start):
            yield terms if self.antidiagonals == "falling" else terms[::-1]

    def _row_start(self, row: int) -> int:
        earlier = row - self.offset
        return self.offset + earlier * (earlier + 1) // 2

    def _row_of(self, n: int) -> int:
        return self.offset + whole_rows(n - self.offset)

    def _stream(self, start: int, wanted: int | None = None) -> Iterator[Block]:
        """A few cells are cheaper singly than with their whole antidiagonal."""
        if wanted is None or wanted > _FEW_CELLS:
            yield from super()._stream(start)
            return
        for row, group in groupby(range(start, start + wanted), self._row_of):
            indices = list(group)
            starts = indices[0] == self._row_start(row)
            ends = indices[-1] + 1 == self._row_start(row + 1)
            yield Block(indices[0], [self._lookup(n) for n in indices], row, starts, ends)

    def _lookup(self, n: int) -> int:
        row = self._row_of(n)
        return self._cell_of(row, n - self._row_start(row))

    def _cell_of(self, row: int, place: int) -> int:
        n, k = self.offset + place, row - place
        return self._cell(n, k) if self.antidiagonals == "falling" else self._cell(k, n)
