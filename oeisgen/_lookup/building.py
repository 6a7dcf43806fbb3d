"""Building the index."""

import os
import re
import warnings
from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import date
from itertools import pairwise

import numpy as np

from oeisgen._errors import LimitError, UsageError
from oeisgen._findings import Tell
from oeisgen._library.cache import DUMPS_FOLDER
from oeisgen._library.known_terms import AnyPath, Copies
from oeisgen._lookup.disguises import rows_of_entry
from oeisgen._lookup.index_file import Array, Arrays, Index, text_of, write_index
from oeisgen._lookup.records import Advance, Records, entries, gather
from oeisgen._lookup.windows import Numbers, Residues, residues_of, windows
from oeisgen._numbers.integers import counted, from_decimals
from oeisgen._output.replacement import check_writable
from oeisgen._runs.progress import is_watched, watching

_ROWS_AT_ONCE = 5000
_WINDOWS_FOR_A_KEY = 8  # at most, on average
_MOST = 2**32 - 1  # residues, and bytes of text


def build_index(
    *paths: AnyPath, oeisdata: AnyPath | None = None, cache: AnyPath | None = None
) -> None:
    """Build the index that `lookup` searches, in place of any earlier one.

    A path is the dump `stripped` or `names`, packed or not, a clone of oeis/oeisdata, or a file or
    folder of entries. Without one, it takes the clone at hand, or else the dumps that `oeisgen
    fetch --dumps` has downloaded. A clone that is given as `oeisdata` is read before the paths.
    """
    names = [os.fspath(path) for path in (oeisdata, *paths) if path is not None]
    for warning in build(names, Copies.at(cache), tell=lambda sentence: None):
        warnings.warn(warning, stacklevel=2)


def build(paths: list[str], copies: Copies, tell: Tell) -> list[str]:
    """Returns the warnings."""
    paths, target = paths or _sources_at_hand(copies), copies.cache.index_path
    copies.cache.prepare()
    check_writable(str(target))  # before the work
    with _progress() as advance:
        records, faults = gather(paths, advance, tell)
        count, has_names = len(records), any(record.name for record in records.values())
        index = _index_of(records, advance)
        advance("writing", 1)
        write_index(index, target)
    if not has_names:
        tell("The matches will have no names: those are in the dump `names`.")
    size = f"{target.stat().st_size / 1e6:,.1f} MB"
    tell(f"Indexed {entries(count)}, in {target} ({size}).")
    return [f"left out {counted(len(faults), 'file')}, as for {faults[0]}"] if faults else []


def _sources_at_hand(copies: Copies) -> list[str]:
    if copies.clone:
        return [str(copies.clone.folder)]
    if copies.cache.path(DUMPS_FOLDER, "stripped").exists():
        return [str(copies.cache.folder / DUMPS_FOLDER)]
    raise UsageError(
        "there is nothing to index: run `oeisgen fetch --dumps` first, or give the paths of "
        "`stripped` and `names`, or of a clone of oeis/oeisdata"
    )


@contextmanager
def _progress() -> Iterator[Advance]:
    latest: list[tuple[float | None, str]] = [(None, "starting")]

    def advance(doing: str, done: float) -> None:
        latest[0] = done, doing

    with watching("index", lambda: latest[0]) if is_watched() else nullcontext():
        yield advance


def _index_of(records: Records, advance: Advance) -> Index:
    """It empties `records` as it goes, so that their memory can be used again."""
    numbers, entry_bits = list(records), _entry_bits(records)
    texts, text_bounds, steps = bytearray(), array("q", [0]), dict[str, int]()
    residues, row_bounds, row_entries, row_steps = array("H"), array("q", [0]), array("q"), []
    for position, record in enumerate(map(records.pop, numbers)):
        advance("transforming the entries", position / len(numbers))
        texts += text_of(record.data, record.offset, record.name)
        text_bounds.append(len(texts))
        for name, row in rows_of_entry(from_decimals(record.data.split(",")), record.name):
            residues.fromlist(residues_of(row))
            row_bounds.append(len(residues))
            row_entries.append(position)
            row_steps.append(steps.setdefault(name, len(steps)))
    if max(len(residues), len(texts)) > _MOST:
        raise LimitError(f"too much to index: the limit is {_MOST} terms, and as many bytes")
    all_residues, bounds = np.frombuffer(residues, np.uint16), np.frombuffer(row_bounds, np.int64)
    arrays = Arrays(
        np.array(numbers, np.uint32),
        entry_bits,
        np.array(text_bounds, np.uint32),
        np.frombuffer(texts, np.uint8),
        np.array(row_entries, np.uint32),
        np.array(row_steps, np.uint8),
        bounds.astype(np.uint32),
        all_residues,
        *_sorted_windows(all_residues, bounds, advance),
    )
    return Index(arrays, list(steps), date.today().isoformat())


def _entry_bits(records: Records) -> Array:
    """-log2 of each entry's share in the chance of being meant. The shares sum to 1.

    A third is shared evenly, a third by the mentions in other entries' names, and a third falls
    off as 1/rank, since the lowest A-numbers went to the best-known sequences.
    """
    mentions = Counter(
        int(number) for each in records.values() for number in re.findall(r"A([0-9]{6})", each.name)
    )
    count = len(records)
    ways = np.ones(count), np.array([mentions[n] for n in records]), 1 / np.arange(1, count + 1)
    shares = sum((way / way.sum() for way in ways if way.any()), np.zeros(count))
    return np.array(-np.log2(shares / shares.sum()), np.float32)


def _sorted_windows(residues: Residues, bounds: Numbers, advance: Advance) -> tuple[Array, Array]:
    """Each window is packed with its key into one word, so that they sort in place."""
    bits = max(1, (len(residues) // _WINDOWS_FOR_A_KEY).bit_length())
    packed, count = np.empty(len(residues), "<u8"), 0
    for first, last in pairwise([*range(0, len(bounds) - 1, _ROWS_AT_ONCE), len(bounds) - 1]):
        advance("sorting", first / len(bounds))
        start, stop = bounds[first], bounds[last]
        places, keys = windows(residues[start:stop], bounds[first : last + 1] - start, bits)
        packed[count : count + len(places)] = keys << 32 | places + start
        count += len(places)
    packed = packed[:count]
    packed.sort()
    key_bounds = np.searchsorted(packed, np.arange(2**bits + 1, dtype=np.uint64) << np.uint64(32))
    return key_bounds.astype(np.uint32), packed.view("<u4")[::2]
