"""The index on disk: one file of arrays, which a look-up maps. docs/lookup.md gives the format."""

import json
import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oeisgen._errors import FormatError, PathError
from oeisgen._lookup.steps import step_named
from oeisgen._lookup.windows import PRIME, WIDTH
from oeisgen._numbers.integers import from_decimal, from_decimals, to_decimal
from oeisgen._output.targets import open_output

FORMAT = 1

_MAGIC = b"oeisgen index\n"
_ALIGNMENT = 8  # bytes
_WRITTEN_AT_ONCE = 2**20  # items
_TYPES = ["<u4", "<f4", "<u4", "|u1", "<u4", "|u1", "<u4", "<u2", "<u4", "<u4"]  # of the Arrays
_OF_BAD_DATA = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)

Array = NDArray[Any]


class Arrays(NamedTuple):
    """A row is one list of an entry: its DATA, or a transform of that.

    Item i of something that has `bounds` lies between bounds[i] and bounds[i + 1].
    """

    numbers: Array  # of the entries, in order
    entry_bits: Array  # what it costs to name each
    text_bounds: Array
    texts: Array  # for each entry, its DATA, offset and name, with line feeds between
    row_entries: Array
    row_steps: Array
    row_bounds: Array
    residues: Array  # of all the rows
    key_bounds: Array
    places: Array  # of the windows among the residues, by their keys


class IndexedEntry(NamedTuple):
    sequence: str
    name: str
    terms: list[int]
    offset: int | None


class Index(NamedTuple):
    arrays: Arrays
    steps: list[str]  # the names that `row_steps` refers to
    built: str  # the date
    path: str = ""  # of its file, if it was read from one

    @property
    def key_bits(self) -> int:
        return (len(self.arrays.key_bounds) - 1).bit_length() - 1

    def entry(self, position: int) -> IndexedEntry:
        start, stop = self.arrays.text_bounds[position : position + 2]
        sequence, text = f"A{self.arrays.numbers[position]:06}", self.arrays.texts[start:stop]
        try:
            data, offset, name = text.tobytes().decode().split("\n", 2)
            terms, first = from_decimals(data.split(",")), from_decimal(offset) if offset else None
        except ValueError as error:
            raise _damaged(self.path) from error
        return IndexedEntry(sequence, name, terms, first)

    def entry_named(self, sequence: str) -> IndexedEntry | None:
        found = np.flatnonzero(self.arrays.numbers == int(sequence[1:]))
        return self.entry(int(found[0])) if len(found) else None


def text_of(data: str, offset: int | None, name: str) -> bytes:
    lines = data, "" if offset is None else to_decimal(offset), name
    return "\n".join(lines).encode(errors="replace")


def write_index(index: Index, path: Path) -> None:
    """In one step, so that the old index stays whole until the new one is."""
    arrays = [each.astype(each.dtype.newbyteorder("<"), copy=False) for each in index.arrays]
    shapes = {name: [a.dtype.str, len(a)] for name, a in zip(Arrays._fields, arrays, strict=True)}
    header = {"format": FORMAT, "built": index.built, "steps": index.steps, "arrays": shapes}
    with open_output(str(path)) as write:
        for part in np.frombuffer(_MAGIC + json.dumps(header).encode() + b"\n", np.uint8), *arrays:
            for start in range(0, len(part), _WRITTEN_AT_ONCE):
                write(part[start : start + _WRITTEN_AT_ONCE].tobytes())
            write(b"\0" * (-part.nbytes % _ALIGNMENT))


@contextmanager
def open_index(path: Path) -> Iterator[Index]:
    """Its arrays are examined only if their reader fails, as that means reading them all."""
    try:
        with path.open("rb") as file:
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        index = _mapped(content, str(path))
    except OSError as error:
        raise PathError(f"cannot read {path}: {error.strerror}") from error
    except FormatError:
        raise
    except _OF_BAD_DATA as error:
        raise _damaged(str(path)) from error
    try:
        yield index
    except _OF_BAD_DATA as error:
        if isinstance(error, FormatError) or _is_sound(index):
            raise
        raise _damaged(str(path)) from error


def _damaged(path: str) -> FormatError:
    return FormatError(path, None, "the index is damaged; build it again with `oeisgen index`")


def _is_sound(index: Index) -> bool:
    """Whether every number in it refers to something that it has."""
    arrays = index.arrays
    entries, rows, residues = len(arrays.numbers), len(arrays.row_entries), len(arrays.residues)
    try:
        for name in index.steps:
            step_named(name)
    except _OF_BAD_DATA:
        return False
    if [each.dtype.str for each in arrays] != _TYPES:
        return False
    return bool(
        (len(arrays.entry_bits), len(arrays.row_steps)) == (entries, rows)
        and index.key_bits > 0
        and _are_bounds(arrays.text_bounds, entries, len(arrays.texts))
        and _are_bounds(arrays.row_bounds, rows, residues)
        and _are_bounds(arrays.key_bounds, 2**index.key_bits, len(arrays.places))
        and np.isfinite(arrays.entry_bits).all()
        and (arrays.row_entries < entries).all()
        and (arrays.row_steps < len(index.steps)).all()
        and (arrays.residues < PRIME).all()
        and (arrays.places <= residues - WIDTH).all()
    )


def _are_bounds(bounds: Array, items: int, end: int) -> bool:
    if len(bounds) != items + 1:
        return False
    return bool(bounds[0] == 0 and bounds[-1] == end and (bounds[:-1] <= bounds[1:]).all())


def _mapped(content: mmap.mmap, path: str) -> Index:
    if content.readline() != _MAGIC:
        raise _damaged(path)
    header = json.loads(content.readline())
    if header["format"] != FORMAT:
        reason = f"the index has format {header['format']}, of a later oeisgen"
        raise FormatError(path, None, f"{reason}; upgrade, or build it again with `oeisgen index`")
    arrays, start = {}, content.tell()
    for name, (kind, count) in header["arrays"].items():
        start += -start % _ALIGNMENT
        arrays[name] = np.frombuffer(content, kind, count, start)
        start += arrays[name].nbytes
    return Index(Arrays(**arrays), header["steps"], header["built"], path)
