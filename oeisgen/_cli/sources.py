"""The argument SEQ|FILE: a sequence, or any file that `convert` reads."""

import os
import re

from oeisgen._bfile.convert import Conversion
from oeisgen._cli.printing import tell
from oeisgen._errors import UsageError
from oeisgen._formats.names import sequence_of_file
from oeisgen._formats.text import STANDARD_INPUT
from oeisgen._library.registry import IN_A_FILE, canonical_name, definition_for, find
from oeisgen._numbers.integers import from_decimal, from_decimals
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.listed import listed


def open_source(argument: str, offset: int | None) -> Definition:
    """The sequence that the argument names, or else the terms in that file."""
    if _is_file(argument):
        return _read(STANDARD_INPUT if argument == "-" else argument, offset)
    if re.fullmatch(r"[-0-9\s]*[0-9][,\s]+[-0-9][-0-9,\s]*", argument):
        raise UsageError("terms are read from a file, or from standard input if FILE is -")
    sequence = definition_for(argument)
    if offset not in (None, sequence.offset):
        raise UsageError(f"--offset is for files: {sequence.name} starts at n = {sequence.offset}")
    return sequence


def _is_file(argument: str) -> bool:
    if IN_A_FILE.fullmatch(argument):
        return False
    if argument == "-" or (os.path.exists(argument) and not os.path.isdir(argument)):
        return find(canonical_name(argument)) is None
    return re.search(r"[./\\]", argument) is not None


class _LenientConversion(Conversion):
    """Nothing is written, so a missing offset is worth a note but not a refusal."""

    def _first_index(self, stated: int | None) -> int:
        if stated is None and self.offset is None and self.known_offset() is None:
            self.note("The terms have no indices, so n starts at 0; --offset changes that.")
            return 0
        return super()._first_index(stated)


def _read(path: str, offset: int | None) -> Definition:
    def known_offset() -> int | None:
        sequence = find(sequence_of_file(path) or "")
        return None if sequence is None else sequence.offset

    pieces = _LenientConversion(path, offset, known_offset, None, None, tell).strict_text()
    words = "".join(piece for piece in pieces if not piece.startswith("#")).split()
    return definition_for(listed(str(path), from_decimal(words[0]), from_decimals(words[1::2])))
