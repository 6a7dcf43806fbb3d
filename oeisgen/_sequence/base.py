"""Sequence, the base class of everything that oeisgen computes: how its terms are read."""

from collections.abc import Iterable, Iterator
from functools import partial
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, overload

from oeisgen._errors import (
    DefinitionError,
    LimitError,
    NoSuchTermError,
    UndecidableError,
    UsageError,
)
from oeisgen._numbers.integers import as_integer, brief, require_integer
from oeisgen._sequence.cursor import Cursor
from oeisgen._sequence.definition import DESCRIPTION, STREAM_HOOKS, Definition

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_LIST = 10**8
_MAX_SEARCH = 10**6
_SHORT_SLICE = 64  # up to here, looking terms up beats starting a stream


class Sequence(Definition):
    """An integer sequence: an immutable definition, indexed by the n of the OEIS.

    A subclass is named by its A-number (any other name makes a draft), has its title as the first
    line of its docstring, sets `offset`, and defines `term` or `generate`.

    >>> class A000290(Sequence):
    ...     '''The squares.'''
    ...     offset = 0
    ...     def term(self, n): return n * n
    >>> A000290()[12], A000290()[1:4]
    (144, [1, 4, 9])
    """

    _hooks = Definition._hooks  # which marks a base class, whose methods are not an author's
    _cursor: Cursor

    def term(self, n: int) -> SupportsIndex:
        """Hook: compute a(n) alone. Readers use `a[n]`, which works whichever hook is defined."""
        return self._streamed_term(self._checked_index(n))

    def generate(self) -> Iterable[SupportsIndex]:
        """Hook: yield the terms from the offset on; ending makes the sequence finite."""
        blocks = self._blocks_from(self._method("_blocks", "generate_from", "term"), self.offset)
        return chain.from_iterable(block.terms for block in blocks)

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        cls._check_definition()
        if (args or kwargs) and cls.__init__ is object.__init__:
            raise DefinitionError(
                f"{cls.__name__}() takes no arguments; a term is {cls.__name__}()[n]"
            )
        self = super().__new__(cls)
        self._cursor = Cursor()
        return self

    @overload
    def __getitem__(self, index: SupportsIndex) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> list[int]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> int | list[int]:
        if isinstance(index, slice):
            return self._slice(index)
        return self._lookup(self._checked_index(index))

    def first(self, count: int) -> list[int]:
        """The first `count` terms."""
        return self[self.offset : self.offset + require_integer("count", count, minimum=0)]

    def items(self, start: int | None = None) -> Iterator[tuple[int, int]]:
        """A fresh lazy stream of (n, a(n)), from `start` or else the offset."""
        blocks = self._stream(self.offset if start is None else self._checked_index(start))
        return chain.from_iterable(enumerate(block.terms, block.first) for block in blocks)

    # These three reach up a layer, so they import it only when called.
    def plot(self, **options: Any) -> "Axes":
        """Plot the terms and return the matplotlib Axes; the options are `oeisgen.plot`'s."""
        axes: Axes = import_module("oeisgen._plots.plots").plot(self, **options)
        return axes

    def preview(self, count: int | None = None) -> object:
        """Compute the first `count` terms, or rows of a table, for a notebook to display."""
        return import_module("oeisgen._plots.display").computed_preview(self, count)

    def _repr_html_(self) -> str:
        return str(import_module("oeisgen._plots.display").quick_preview(self)._repr_html_())

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(block.terms for block in self._stream(self.offset))

    def __reversed__(self) -> Iterator[int]:
        return reversed(self.first(len(self)))

    def __len__(self) -> int:
        if self.last is None:
            raise UndecidableError(
                f"{self.name} has no known last term; take some with .first(count) or a slice"
            )
        return self.last - self.offset + 1

    def __bool__(self) -> bool:
        return True

    def __contains__(self, value: object) -> bool:
        if self.last is not None and self.last - self.offset < _MAX_SEARCH:
            return any(term == value for term in self)
        number = as_integer(value)
        is_sorted = self._hook("_nondecreasing", "last", *self._hooks) == "_nondecreasing"
        if number is not None and is_sorted:
            return self._bisect(number)
        raise self._cannot_search()

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.__getstate__() == self.__getstate__()

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{self.name}()"

    def __setattr__(self, name: str, value: object) -> None:
        if name in ("offset", "last", *DESCRIPTION, *self._parameters):
            raise AttributeError(f"{name} is part of the definition: set it in a subclass")
        super().__setattr__(name, value)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_cursor"}

    def _lookup(self, n: int) -> int:
        return self._computed_term(n) if self._has_random_access() else self._streamed_term(n)

    def _streamed_term(self, n: int) -> int:
        self._check_reach(n)
        hook = self._method("_blocks", *STREAM_HOOKS)
        jumps = self._can_jump(hook)
        term = self._cursor.term(n, partial(self._bounded_blocks, hook), jumps)
        if term is None:
            raise self._ends_before(n)
        return term

    def _slice(self, index: slice) -> list[int]:
        step = 1 if index.step is None else require_integer("the step of a slice", index.step, 1)
        start = self.offset if index.start is None else require_integer("an index", index.start)
        if index.stop is None and self.last is None:
            raise UsageError(f"a slice of {self.name} needs a stop; .items(start) streams forever")
        stop = self.offset + len(self) if index.stop is None else index.stop
        indices = range(start, require_integer("an index", stop), step)
        if not indices:
            return []
        first, last = self._checked_index(start), self._checked_index(indices[-1])
        if indices[_MAX_LIST:]:
            raise LimitError(f"a list holds at most {_MAX_LIST} terms; stream them with .items()")
        if not self._has_random_access():
            self._check_reach(last)
        if step > 1 or len(indices) <= _SHORT_SLICE:
            return [self._lookup(n) for n in indices]
        terms: list[int] = []
        for block in self._stream(first):
            terms += block.ending_at(last).terms
            if block.last >= last:
                return terms
        raise self._ends_before(last)

    def _bisect(self, number: int) -> bool:
        low, size = self.offset, 1
        while self[low + size] < number:
            low, size = low + size, 2 * size
            # Even with random access, doubling past a thousand digits would look like a hang.
            if size > (2**4000 if self._has_random_access() else _MAX_SEARCH // 10):
                raise self._cannot_search()
        while size > 1:
            size //= 2
            if self[low + size] < number:
                low += size
        return number in (self[low], self[low + 1])

    def _checked_index(self, index: object) -> int:
        n = as_integer(index)
        if n is None:
            raise TypeError(f"an index of {self.name} must be an integer, not {index!r}")
        if n < self.offset:
            raise NoSuchTermError(f"{self.name} starts at n = {self.offset}: no a({brief(n)})")
        if self.last is not None and n > self.last:
            raise NoSuchTermError(f"{self.name} ends at n = {self.last}: no a({brief(n)})")
        return n

    def _ends_before(self, n: int) -> NoSuchTermError:
        return NoSuchTermError(f"{self.name} ends before a({brief(n)})")

    def _cannot_search(self) -> UndecidableError:
        return UndecidableError(
            f"searching {self.name} might never end; bound it, as in `x in a.first(1000)`"
        )
