"""The argument SEQ|FILE: a sequence, or any file that `convert` reads."""

import os
import re
from typing import NamedTuple

from oeisgen._bfile.convert import Conversion
from oeisgen._cli.printing import tell
from oeisgen._errors import UsageError
from oeisgen._formats.names import sequence_of_file
from oeisgen._formats.text import STANDARD_INPUT
from oeisgen._library.registry import IN_A_FILE, canonical_name, find, get
from oeisgen._numbers.integers import brief, from_decimal, from_decimals
from oeisgen._sequence.base import Sequence


class Listing(NamedTuple):
    """Terms in memory; `name` is that of the sequence or the file."""

    name: str
    offset: int
    terms: list[int]


def open_source(argument: str, offset: int | None) -> Sequence | Listing:
    """The sequence that the argument names, or else the terms in that file."""
    if _is_file(argument):
        return _read(STANDARD_INPUT if argument == "-" else argument, offset)
    if re.fullmatch(r"[-0-9\s]*[0-9][,\s]+[-0-9][-0-9,\s]*", argument):
        raise UsageError("terms are read from a file, or from standard input if FILE is -")
    sequence = get(argument)
    if offset not in (None, sequence.offset):
        raise UsageError(f"--offset is for files: {sequence.name} starts at n = {sequence.offset}")
    return sequence


def _is_file(argument: str) -> bool:
    if IN_A_FILE.fullmatch(argument):
        return False
    if argument == "-" or (os.path.exists(argument) and not os.path.isdir(argument)):
        return find(canonical_name(argument)) is None
    return re.search(r"[./\\]", argument) is not None


def cut(listing: Listing, n: int | None, count: int | None, rows: int | None) -> Listing:
    """The terms in a range, or all if none is given."""
    name, offset, terms = listing
    if rows is not None:
        raise UsageError(f"{name} is a file, which has no rows: give n or count")
    if n is not None and count is not None:
        raise UsageError("the range is given twice: use only one of n and count")
    if n is not None:
        count = n - offset + 1
    if count is not None and not 1 <= count <= len(terms):
        held = f"{brief(offset)}..{brief(offset + len(terms) - 1)}"
        raise UsageError(f"{name} has n = {held}, so no range ends at {brief(offset + count - 1)}")
    return Listing(name, offset, terms[:count])


class _Reading(Conversion):
    """Nothing is written, so a missing offset is worth a note but not a refusal."""

    def _first_index(self, stated: int | None) -> int:
        if stated is None and self.offset is None and self.known_offset() is None:
            self.note("The terms have no indices, so n starts at 0; --offset changes that.")
            return 0
        return super()._first_index(stated)


def _read(path: str, offset: int | None) -> Listing:
    def known_offset() -> int | None:
        sequence = find(sequence_of_file(path) or "")
        return None if sequence is None else sequence.offset

    pieces = _Reading(path, offset, known_offset, None, None, tell).strict_text()
    words = "".join(piece for piece in pieces if not piece.startswith("#")).split()
    return Listing(str(path), from_decimal(words[0]), from_decimals(words[1::2]))
