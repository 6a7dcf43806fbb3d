"""B-file lines from machine integers, with no Python step for each line.

Lines are first rows of one width, filled from a table of four-digit groups. A number that is
shorter than its field is led by NUL bytes there, which are deleted at the end.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

_GROUP = 10_000
_LEADING, _ONLY = _GROUP, 2 * _GROUP  # where the later parts of the table begin
_BYTES_PER_GAP = 20  # deleting one NUL takes as long as filtering so many bytes


def word_lines(first: int, terms: NDArray[np.int64]) -> Iterator[bytes]:
    """From `first` >= 0 on, in pieces within which only the last four digits of n change."""
    while len(terms):
        count = _GROUP - first % _GROUP
        yield _piece(first, terms[:count])
        first, terms = first + count, terms[count:]


def _piece(first: int, terms: NDArray[np.int64]) -> bytes:
    higher, place = divmod(first, _GROUP)
    higher_digits = b"%d" % higher if higher else b""
    is_signed = bool(terms.min() < 0)
    sizes = (np.abs(terms) if is_signed else terms).view(np.uint64)  # right for -2^63 too
    blank = higher_digits + b"0000 " + b"-" * is_signed + b"0" * len(str(sizes.max())) + b"\n"
    rows = np.frombuffer(bytearray(blank) * len(terms), dtype=np.uint8).reshape(len(terms), -1)

    space = len(higher_digits) + 4
    last_digits = _table()[place if higher else _ONLY + place :][: len(terms)]
    _put(rows[:, space - 4 : space], last_digits)
    if is_signed:
        rows[:, space + 1] = (terms < 0) * np.uint8(ord("-"))
    _fill(rows[:, space + 1 + is_signed : -1], sizes)
    return _without_gaps(rows)


def _fill(field: NDArray[np.uint8], numbers: NDArray[np.uint64]) -> None:
    table, part = _table(), _ONLY
    least = int(numbers.min())
    while field.shape[1] > 4:
        higher = numbers // np.uint64(_GROUP)
        places = (numbers - higher * np.uint64(_GROUP)).view(np.int64)
        if least < 1000:  # some number may have no digit for the first of these four places
            places += (higher == 0) * part
        _put(field[:, -4:], table.take(places))
        field, numbers, least, part = field[:, :-4], higher, least // _GROUP, _LEADING
    _put(field, table[part:].take(numbers.view(np.int64)))


def _put(field: NDArray[np.uint8], groups: NDArray[np.uint32]) -> None:
    """The end of each group, by whole columns: numpy is slow to copy many short rows."""
    width = field.shape[1]
    if width == 4:
        field.view(np.uint32)[:, 0] = groups
        return
    digits = groups.view(np.uint8).reshape(-1, 4)
    for column in range(-width, 0):
        field[:, column] = digits[:, column]


def _without_gaps(rows: NDArray[np.uint8]) -> bytes:
    gaps = rows.size - np.count_nonzero(rows)
    if gaps * _BYTES_PER_GAP < rows.size:
        return rows.tobytes().replace(b"\0", b"")
    return rows.tobytes().translate(None, b"\0")


@cache
def _table() -> NDArray[np.uint32]:
    """Each group in full; as a number's first, or before that; and as a whole number."""
    groups, powers = np.arange(_GROUP)[:, None], np.array([1000, 100, 10, 1])
    full = (groups // powers % 10 + ord("0")).astype(np.uint8)
    leading = full * (groups >= powers)
    only = full * ((groups >= powers) | (powers == 1))
    return np.concatenate([full, leading, only]).view(np.uint32).ravel()
