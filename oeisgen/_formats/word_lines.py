"""B-file lines from machine integers, with no Python step for each line.

A line is first a row of four-byte cells, most of them looked up in a table of four-digit groups.
Leading zeros are NUL bytes there, and are deleted at the end.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

_GROUP = 10_000
_LEADING, _ONLY = _GROUP, 2 * _GROUP  # where the later parts of the table begin


def word_lines(first: int, terms: NDArray[np.int64]) -> Iterator[bytes]:
    """From `first` >= 0 on, in pieces within which only the last four digits of n change."""
    while len(terms):
        count = _GROUP - first % _GROUP
        yield _piece(first, terms[:count])
        first, terms = first + count, terms[count:]


def _piece(first: int, terms: NDArray[np.int64]) -> bytes:
    higher, place = divmod(first, _GROUP)
    digits = b"%d" % higher if higher else b""
    sizes = np.abs(terms).view(np.uint64)  # right for -2^63 too
    left, right = (-(-len(text) // 4) for text in (digits, str(sizes.max())))
    cells = np.empty((len(terms), left + right + 3), dtype=np.uint32)
    space, minus, newline = np.frombuffer(b" \0\0\0 -\0\0\n\0\0\0", dtype=np.uint32)
    for column, cell in enumerate(np.frombuffer(digits.rjust(4 * left, b"\0"), dtype=np.uint32)):
        cells[:, column] = cell
    cells[:, left] = _table()[place if higher else _ONLY + place :][: len(terms)]
    cells[:, left + 1] = np.where(terms < 0, minus, space) if terms.min() < 0 else space
    _fill(cells[:, left + 2 : -1], sizes)
    cells[:, -1] = newline
    return cells.tobytes().translate(None, b"\0")


def _fill(cells: NDArray[np.uint32], numbers: NDArray[np.uint64]) -> None:
    table, part = _table(), _ONLY
    for column in reversed(range(1, cells.shape[1])):
        higher = numbers // np.uint64(_GROUP)
        places = (numbers - higher * np.uint64(_GROUP)).view(np.int64)
        if not higher.all():
            places += (higher == 0) * part
        cells[:, column] = table.take(places)
        numbers, part = higher, _LEADING
    cells[:, 0] = table[part:].take(numbers.view(np.int64))


@cache
def _table() -> NDArray[np.uint32]:
    """Each group in full; as a number's first, or before that; and as a whole number."""
    groups, powers = np.arange(_GROUP)[:, None], np.array([1000, 100, 10, 1])
    full = (groups // powers % 10 + ord("0")).astype(np.uint8)
    leading = full * (groups >= powers)
    only = full * ((groups >= powers) | (powers == 1))
    return np.concatenate([full, leading, only]).view(np.uint32).ravel()
