"""SEQ as a file of terms, in any form that `convert` reads."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from oeisgen._bfile.convert import Conversion
from oeisgen._cli.printing import tell
from oeisgen._errors import UsageError
from oeisgen._formats.entry import Entry
from oeisgen._formats.entry_reader import entry_form, read_entries
from oeisgen._formats.hints import Hints
from oeisgen._formats.names import sequence_of_file
from oeisgen._formats.text import STANDARD_INPUT, head_of
from oeisgen._library.given import settled
from oeisgen._library.known_terms import Copies, Surroundings
from oeisgen._library.registry import find
from oeisgen._library.wishes import Wishes
from oeisgen._numbers.integers import from_decimal, from_decimals
from oeisgen._programs.lists import listed_program
from oeisgen._programs.program import Program
from oeisgen._sequence.base import Sequence


@dataclass(frozen=True)
class _LenientConversion(Conversion):
    """A missing offset is no refusal here, since an entry at hand may yet tell it."""

    assumed: list[int] = field(default_factory=list)

    def _first_index(self) -> int:
        if self.offset is None and self.known_offset() is None:
            self.assumed.append(0)
            return 0
        return super()._first_index()


def entry_in(argument: str, name: str | None) -> Entry | None:
    """If the file is one of entries. Among several, the `name` chooses."""
    if argument == "-" or not entry_form(head_of(argument)):
        return None
    entries = list(read_entries(argument))
    meant = [each for each in entries if each.sequence == name] if entries[1:] else entries
    if not meant:
        raise UsageError(f"{argument} has {len(entries)} entries; choose one with --name")
    return meant[0]


def terms_in(argument: str, wishes: Wishes, hints: Hints, copies: Copies) -> Program:
    path = STANDARD_INPUT if argument == "-" else argument

    def known_offset() -> int | None:
        sequence = find(sequence_of_file(path) or "")
        return None if sequence is None else sequence.offset

    def known_term(n: int) -> int | None:
        from oeisgen._checks.confirming import SourcesOfFile

        return SourcesOfFile(wishes.name or sequence_of_file(path), path, copies).term(n)

    conversion = _LenientConversion(path, wishes.offset, hints, tell, known_offset, known_term)
    words = "".join(_data(conversion.strict_text())).split()
    first = None if conversion.assumed else from_decimal(words[0])
    return listed_program(from_decimals(words[1::2]), first, None if argument == "-" else path)


def terms_to_study(
    argument: str, wishes: Wishes, hints: Hints, surroundings: Surroundings
) -> tuple[Sequence, str]:
    """They go by the file's name, and nothing published is held against them."""
    program = terms_in(argument, wishes, hints, surroundings.copies)
    return settled(program, wishes, surroundings), wishes.name or program.file or STANDARD_INPUT


def _data(pieces: Iterator[str]) -> Iterator[str]:
    return (piece for piece in pieces if not piece.startswith("#"))
