"""A sequence by its name, also if it has no generator and only its entry is at hand."""

from typing import TYPE_CHECKING

from oeisgen._formats.names import is_a_number
from oeisgen._library.known_terms import Copies, Surroundings
from oeisgen._library.registry import SequenceLike, canonical_name, find, resolve
from oeisgen._library.wishes import Wishes
from oeisgen._sequence.base import Sequence

if TYPE_CHECKING:
    from oeisgen._formats.entry import Entry


def sequence_at_hand(sequence: SequenceLike, surroundings: Surroundings | None = None) -> Sequence:
    """An entry is defined by one of its lines."""
    if (found := _entry_instead(sequence, surroundings)) is None:
        return resolve(sequence)
    from oeisgen._library.derived import of_entry

    return of_entry(*found)


def listed_at_hand(
    sequence: SequenceLike,
    surroundings: Surroundings | None = None,
    wishes: Wishes = Wishes(),  # noqa: B008
) -> Sequence | None:
    """The DATA of such an entry, for a guess, a plot or the test of a formula."""
    if (found := _entry_instead(sequence, surroundings)) is None or not found[0].terms:
        return None
    from oeisgen._library.given import settled
    from oeisgen._programs.lists import listed_program

    entry, _, surroundings = found
    program = listed_program(entry.terms, entry.offset)
    return settled(program, wishes.over(Wishes(entry.sequence)), surroundings)


def _entry_instead(
    sequence: SequenceLike, surroundings: Surroundings | None
) -> "tuple[Entry, str | None, Surroundings] | None":
    name = canonical_name(sequence) if isinstance(sequence, str | int) else ""
    if not is_a_number(name) or find(name) is not None:
        return None
    from oeisgen._library.background import entry_with_its_file

    surroundings = surroundings or Surroundings(Copies.at())
    found = entry_with_its_file(name, None, surroundings)
    return (*found, surroundings) if found else None
