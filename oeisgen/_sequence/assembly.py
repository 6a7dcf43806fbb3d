"""How the batches of a method, taken in order, become blocks of terms."""

from oeisgen._errors import DefinitionError
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.layout import Layout, joined
from oeisgen._sequence.method import NO_LIMIT, Batch, IndexedRows, Method, Searched
from oeisgen._sequence.span import Demand
from oeisgen._sequence.streams import Streamed

_MAX_EMPTY_ROWS = 10**5


class Assembly:
    """Where the units are terms."""

    def __init__(self, definition: Definition, demand: Demand, n: int, start: int) -> None:
        self.n, self.start = n, start  # of the next term to go out, and of the first unit
        self._name, self._reach, self._demand = definition.name, definition.reach, demand

    @property
    def _last(self) -> int | None:
        """The last n that is demanded and can be had."""
        last = self._demand.span.last
        return last if last is None or self._reach is None else min(last, self._reach)

    @property
    def stop(self) -> int | None:
        """The first unit that is not demanded, if that is known."""
        return None if (last := self._last) is None else last + 1

    @property
    def wanted(self) -> int:
        return NO_LIMIT if (last := self._last) is None else max(1, last + 1 - self.n)

    def blocks(self, batch: Batch) -> list[Block]:
        self.n = batch.stop
        return [Block(batch.start, batch.values)] if batch.values else []

    def unsent(self) -> tuple[Batch, ...]:
        """Work that was taken in, and that the blocks so far do not show."""
        return ()


class _OfCells(Assembly):
    """A row goes out whole, so that a file can end before one that it cannot finish."""

    def __init__(self, definition: Definition, demand: Demand, n: int, layout: Layout) -> None:
        super().__init__(definition, demand, n, n)
        self._layout = layout
        self._held: Block | None = None

    @property
    def stop(self) -> int | None:
        last, layout = self._last, self._layout
        if last is None or not self._demand.span.wants_whole_rows:
            return super().stop
        stop = layout.indices(layout.row_of(last)).stop
        return stop if self._reach is None else min(stop, self._reach + 1)

    def blocks(self, batch: Batch) -> list[Block]:
        rows = list(self._layout.cut(Block(batch.start, batch.values)))
        if self._held:
            rows[:1] = [joined(self._held, rows[0]) if rows else self._held]
        self._held = None
        if rows and not rows[-1].ends_row:
            is_too_long = rows[-1].terms[-1].bit_length() > self._demand.max_bits
            is_enough = (stop := self.stop) is not None and batch.stop >= stop
            self._held = None if batch.is_last or is_enough or is_too_long else rows.pop()
        self.n = self._held.first if self._held else batch.stop
        return rows

    def unsent(self) -> tuple[Batch, ...]:
        held = self._held
        return (Batch(held.first, held.last + 1, list(held.terms)),) if held else ()


class _OfCandidates(Assembly):
    def __init__(self, definition: Definition, demand: Demand, n: int, start: int) -> None:
        super().__init__(definition, demand, n, start)
        self._barren = Batch(start, start)

    @property
    def stop(self) -> None:
        return None

    def blocks(self, batch: Batch) -> list[Block]:
        first, hits = self.n, batch.values
        self.n += len(hits)
        self._barren = Batch(hits[-1] + 1 if hits else self._barren.start, batch.stop)
        return [Block(first, hits)] if hits else []

    def unsent(self) -> tuple[Batch, ...]:
        return (self._barren,)


class _OfRows(Assembly):
    """Empty rows go out too, as a checkpoint must count them."""

    def __init__(self, definition: Definition, demand: Demand, n: int, start: int) -> None:
        super().__init__(definition, demand, n, start)
        self._last_filled = start

    @property
    def stop(self) -> int | None:
        last_row = self._demand.span.last_row
        return None if last_row is None else last_row + 1

    def blocks(self, batch: Batch) -> list[Block]:
        rows = []
        for row, terms in enumerate(batch.values, batch.start):
            self._last_filled = row if terms else self._last_filled
            if row - self._last_filled > _MAX_EMPTY_ROWS:
                raise DefinitionError(
                    f"{self._name}: {_MAX_EMPTY_ROWS} rows after row {self._last_filled} are "
                    "empty; if it is finite, give it `last`"
                )
            rows.append(Block(self.n, terms, row))
            self.n += len(terms)
        return rows


def assembly_for(definition: Definition, method: Method, demand: Demand, known: Block) -> Assembly:
    """It begins as near to the end of `known` as the method can."""
    offset, layout = definition.offset, definition.regular_layout
    n = method.start if isinstance(method, Streamed) else known.last + 1
    if isinstance(method, Searched):
        start = method.start if definition.start is None else definition.start
        n, k = (n, known.terms[-1] + 1) if known.terms else (offset, start)
        return _OfCandidates(definition, demand, n, k)
    if not isinstance(method, IndexedRows):
        if layout:
            return _OfCells(definition, demand, n, layout)
        return Assembly(definition, demand, n, n)
    if layout:
        row = layout.row_of(n)
        return _OfRows(definition, demand, layout.indices(row).start, row)
    if known.row is None:
        return _OfRows(definition, demand, offset, offset)
    n = n if known.ends_row else known.first
    return _OfRows(definition, demand, n, known.row + known.ends_row)
