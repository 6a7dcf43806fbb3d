"""Taking the terms of a b-file on trust, and going on from them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from oeisgen._findings import Tell
from oeisgen._runs.computation import first_rows
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.layout import Layout
from oeisgen._sequence.method import IndexedRows, Searched

if TYPE_CHECKING:
    from oeisgen._formats.stored_terms import StoredTerms

_RECHECKED = 3  # the last terms of a trusted file, at least
_TRIED_ROWS = 4


def last_trusted(definition: Definition, indices: range, tell: Tell) -> int:
    """The last n of a file that need not be computed; below the offset if there is none."""
    last, method = indices.stop - 1 - _RECHECKED, definition.method_for(jumping=True)
    if not indices or last < definition.offset:
        return definition.offset - 1
    if indices.start != definition.offset:
        reason = "it does not begin at the offset"
    elif isinstance(definition.of_shape, IndexedRows) and (layout := definition.declared_layout):
        if definition.regular_layout or _begins_as_laid_out(definition, layout, last + 1):
            return layout.indices(layout.row_of(last + 1)).start - 1
        reason = 'its rows are not of 1, 2, 3, ... terms, as the keyword "tabl" says'
    elif isinstance(method, IndexedRows):
        reason = 'it takes the keyword "tabl", and rows of 1, 2, 3, ... terms, to find a row'
    elif isinstance(method, Searched) or definition.can_jump:
        return last
    else:
        reason = f"{definition.name} cannot jump, and replays from its start"
    tell(f"The whole old file is recomputed: {reason}.")
    return definition.offset - 1


def trusted_blocks(definition: Definition, file: "StoredTerms", last: int) -> Iterator[Block]:
    layout = definition.declared_layout
    for block in layout.in_rows(file.stream()) if layout else file.stream():
        if block.first > last:
            return
        yield block.ending_at(last)


def _begins_as_laid_out(definition: Definition, layout: Layout, n: int) -> bool:
    """A mistaken "tabl" would shift the rows."""
    rows = first_rows(definition, min(layout.row_of(n) - layout.offset, _TRIED_ROWS))
    return all(len(block.terms) == length for length, block in enumerate(rows, 1))
