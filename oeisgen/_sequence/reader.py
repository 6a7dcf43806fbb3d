"""A definition read by index, by slice or in order: what `a[n]` and its kin do."""

import warnings
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from typing import Any, cast

from oeisgen._deadline import NEVER
from oeisgen._errors import (
    DefinitionError,
    LimitError,
    NoSuchTermError,
    UndecidableError,
    UsageError,
)
from oeisgen._numbers.integers import as_integer, brief, require_integer
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.loop import blocks_on_demand
from oeisgen._sequence.method import Independent, IndexedRows, Method, Searched
from oeisgen._sequence.span import Demand, Span
from oeisgen._sequence.window import Window

_MAX_LIST = 10**8
_MAX_SEARCH = 10**6
_SHORT_SLICE = 64  # up to here, looking terms up beats starting a stream


class Reader:
    def __init__(self, definition: Definition) -> None:
        self.definition, self._name = definition, definition.name
        self._window = Window(definition.offset, self._blocks, definition.can_jump)
        # For a hook that reads terms from before the point at which its run began.
        self._earlier = Window(definition.offset, self._blocks, jumps=False, memory=NEVER)
        self._latest_row: tuple[int, list[int]] | None = None
        self._row_starts = [definition.offset]  # for a triangle that reads itself by flat index
        self._has_warned = False

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()  # a copy of the sequence makes its own

    @property
    def is_within_hook(self) -> bool:
        definition = self.definition
        methods = definition.method, definition.direct, definition.of_shape
        return any(method.activity.is_running for method in methods if method)

    def term(self, n: int) -> int:
        """a(n), for an n that was checked."""
        definition = self.definition
        if definition.direct:
            term: int | None = self.unit(definition.direct, n)
        elif definition.method.activity.is_running:
            term = self._own_term(definition.method, n)
        else:
            definition.check_reach(n)
            term = self._window.term(n)
        if term is None:
            raise self._ends_before(n)
        return term

    def unit(self, method: Independent, unit: int) -> Any:
        value = method.one(unit)
        if method.checker.doubt:
            self._pass_on(method.checker.doubt)
        return value

    def items(self, start: int) -> Iterator[tuple[int, int]]:
        """Lazily: no term is computed before it is wanted."""
        definition = self.definition
        method = definition.method_for(jumping=start != definition.offset)
        if self.is_within_hook or (method is definition.direct and not definition.facts.limit):
            last = definition.last
            indices = count(start) if last is None else range(start, last + 1)
            return ((n, self.term(n)) for n in indices)
        blocks = self._blocks(Demand(Span(start, start)))
        return chain.from_iterable(enumerate(block.terms, block.first) for block in blocks)

    def slice(self, index: slice) -> list[int]:
        offset, last = self.definition.offset, self.definition.last
        step = 1 if index.step is None else require_integer("the step of a slice", index.step, 1)
        start = offset if index.start is None else require_integer("an index", index.start)
        if index.stop is None and last is None:
            raise UsageError(f"a slice of {self._name} needs a stop; .items(start) streams forever")
        stop = offset + self.length() if index.stop is None else index.stop
        indices = range(start, require_integer("an index", stop), step)
        if not indices:
            return []
        first, last = self.checked_index(start), self.checked_index(indices[-1])
        if indices[_MAX_LIST:]:
            raise LimitError(f"a list holds at most {_MAX_LIST} terms; stream them with .items()")
        if not self.definition.direct:
            self.definition.check_reach(last)
        if step > 1 or len(indices) <= _SHORT_SLICE or self.is_within_hook:
            return [self.term(n) for n in indices]
        return self.between(first, last)

    def between(self, first: int, last: int) -> list[int]:
        terms: list[int] = []
        for block in self._blocks(Demand(Span(first, last))):
            terms += block.ending_at(last).terms
            if block.last >= last:
                return terms
        raise self._ends_before(last)

    def cell(self, n: int, k: int) -> int:
        """T(n, k) of a table."""
        definition, offset = self.definition, self.definition.offset
        layout, method = definition.layout, definition.of_shape
        asked = n, k
        if corner := definition.corner:
            n, k = n + offset - corner[0], k + offset - corner[1]
        if layout and min(n, k) >= offset:
            if layout.is_array and method:
                return int(self.unit(method, layout.index_of(n, k)))
            if layout.is_array:
                return self.term(self.checked_index(layout.index_of(n, k)))
            if (latest := self._latest_row) is None or latest[0] != n:
                latest = self._latest_row = n, self.row(n)
            if k - offset < len(latest[1]):
                return latest[1][k - offset]
        raise NoSuchTermError(f"{self._name} has no T({', '.join(map(brief, asked))})")

    def row(self, n: int) -> list[int]:
        """Of a triangle. If its terms only come in a row, its layout tells where they are."""
        definition, n = self.definition, self.checked_row(n)
        if definition.of_shape or not definition.regular_layout:
            return list(self.unit(cast(Independent, definition.of_shape), n))
        indices = definition.regular_layout.indices(n)
        return self.slice(slice(indices.start, indices.stop))

    def length(self) -> int:
        if self.definition.last is None:
            raise UndecidableError(
                f"{self._name} has no known last term; take some with .first(count) or a slice"
            )
        return self.definition.last - self.definition.offset + 1

    def contains(self, value: object) -> bool:
        definition, number = self.definition, as_integer(value)
        if definition.last is None and number is not None:
            if isinstance(search := definition.of_shape, Searched):
                return self._is_candidate(number) and bool(search.one(number))
            if definition.facts.nondecreasing:
                return self._bisect(number)
        if definition.last is None or self.length() > _MAX_SEARCH:
            raise self._cannot_search()
        return any(term == value for _, term in self.items(definition.offset))

    def checked_index(self, index: object) -> int:
        return checked_index(self._name, self.definition.offset, self.definition.last, index)

    def checked_row(self, row: object) -> int:
        definition = self.definition
        noun = definition.layout.noun if definition.layout else "row"
        if (n := require_integer(f"the {noun}", row)) < definition.offset:
            raise NoSuchTermError(
                f"{self._name} starts at {noun} {definition.offset}: no {noun} {brief(n)}"
            )
        definition.check_row_reach(n)
        return n

    def _is_candidate(self, k: int) -> bool:
        among = self.definition.among
        if k < (self.definition.first_candidate or 0):
            return False
        if among is None:
            return True
        reader = Reader(among)
        with suppress(UndecidableError):
            return reader.contains(k)
        return next((term for _, term in reader.items(among.offset) if term >= k), None) == k

    def _blocks(self, demand: Demand) -> Iterator[Block]:
        checker = self.definition.method_for(demand.span.first != self.definition.offset).checker
        for block in blocks_on_demand(self.definition, demand):
            if checker.doubt:
                self._pass_on(checker.doubt)
            yield block

    def _own_term(self, method: Method, n: int) -> int | None:
        if isinstance(method, IndexedRows):
            starts, offset = self._row_starts, self.definition.offset
            while starts[-1] <= n:
                starts.append(starts[-1] + len(method.one(offset + len(starts) - 1)))
            place = bisect_right(starts, n) - 1
            return int(method.one(offset + place)[n - starts[place]])
        method.reads_itself, trail = True, method.activity.trail
        if trail is None or n < trail.first:
            return self._earlier.term(n)
        if n >= trail.next:
            raise DefinitionError(
                f"{self._name}: a({brief(trail.next)}) needs a({brief(n)}), which is not earlier"
            )
        return trail.term(n)

    def _pass_on(self, doubt: str) -> None:
        if not self._has_warned and not self.is_within_hook:
            self._has_warned = True
            warnings.warn(doubt, stacklevel=2)

    def _bisect(self, number: int) -> bool:
        low, size = self.definition.offset, 1
        while self.term(low + size) < number:
            low, size = low + size, 2 * size
            if size > 2**4000:  # doubling past a thousand digits would look like a hang
                raise self._cannot_search()
        while size > 1:
            size //= 2
            if self.term(low + size) < number:
                low += size
        return number in (self.term(low), self.term(low + 1))

    def _ends_before(self, n: int) -> NoSuchTermError:
        if reason := self.definition.open_end:
            return NoSuchTermError(f"{self._name}: a({brief(n)}) is not reached, as {reason}")
        return NoSuchTermError(f"{self._name} ends before a({brief(n)})")

    def _cannot_search(self) -> UndecidableError:
        return UndecidableError(
            f"searching {self._name} might never end; bound it, as in `x in a.first(1000)`"
        )


def checked_index(name: str, offset: int, last: int | None, index: object) -> int:
    n = as_integer(index)
    if n is None:
        raise TypeError(f"an index of {name} must be an integer, not {index!r}")
    if n < offset:
        raise NoSuchTermError(f"{name} starts at n = {offset}: no a({brief(n)})")
    if last is not None and n > last:
        raise NoSuchTermError(f"{name} ends at n = {last}: no a({brief(n)})")
    return n
