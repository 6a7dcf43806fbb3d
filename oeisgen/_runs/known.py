"""Terms that a run need not compute: those of its checkpoint, and those that it takes on trust."""

from collections.abc import Callable, Iterable, Iterator

from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._sequence.tables import Table, Triangle, whole_rows

RECHECKED = 3  # the last terms of a trusted file, at least
_TRIED_ROWS = 4


def last_trusted(sequence: Sequence, indices: range, tell: Callable[[str], None]) -> int:
    """The last n of a file that need not be computed; below the offset if there is none."""
    last, hook = indices.stop - 1 - RECHECKED, sequence._best_hook(jumping=True)
    if not indices or last < sequence.offset:
        return sequence.offset - 1
    if indices.start != sequence.offset:
        reason = "it does not begin at the offset"
    elif hook == "row" and isinstance(sequence, Triangle):
        if (row := _row_holding(sequence, last + 1)) and _begins_as_placed(sequence, row[0]):
            return row[1].start - 1
        reason = 'it takes the keyword "tabl", and rows of 1, 2, 3, ... terms, to find a row'
    elif hook in ("accepts", "cell") or sequence._can_jump(hook):
        return last
    else:
        reason = f"{sequence.name} cannot jump, and replays from its start"
    tell(f"The whole old file is recomputed: {reason}.")
    return sequence.offset - 1


def in_rows(sequence: Sequence, blocks: Iterable[Block]) -> Iterator[Block]:
    """Flat blocks as the rows of a table, if their places are known; the last may be unfinished."""
    if not isinstance(sequence, Table) or not _row_holding(sequence, sequence.offset):
        yield from blocks
        return
    terms: list[int] = []
    n, place = sequence.offset, None
    for block in blocks:
        if block.row is not None:
            yield block
            continue
        n, terms, used = block.first - len(terms), [*terms, *block.terms], 0
        while (place := _row_holding(sequence, n)) and place[1].stop <= block.last + 1:
            row, indices = place
            yield Block(n, terms[used : used + indices.stop - n], row, n == indices.start)
            n, used = indices.stop, used + indices.stop - n
        terms = terms[used:]
    if terms and place:
        yield Block(n, terms, place[0], n == place[1].start, ends_row=False)


def _begins_as_placed(triangle: Triangle, before: int) -> bool:
    """A mistaken "tabl" would shift the rows."""
    n = triangle.offset
    for row in range(triangle.offset, min(before, triangle.offset + _TRIED_ROWS)):
        n += len(triangle.row(row))
        if not (place := _row_holding(triangle, n)) or (place[0], place[1].start) != (row + 1, n):
            return False
    return True


def _row_holding(table: Table, n: int) -> tuple[int, range] | None:
    """A row and its flat indices."""
    if (row := table._row_of(n)) is not None:
        return row, range(table._row_start(row) or 0, table._row_start(row + 1) or 0)
    if "tabl" not in table.keywords:
        return None
    earlier = whole_rows(n - table.offset)
    first = table.offset + earlier * (earlier + 1) // 2
    return table.offset + earlier, range(first, first + earlier + 1)
