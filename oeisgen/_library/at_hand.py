"""A sequence by its name, also if it has no generator and only its entry is at hand."""

from oeisgen._formats.names import is_a_number
from oeisgen._library.known_terms import Surroundings
from oeisgen._library.registry import SequenceLike, canonical_name, find, resolve
from oeisgen._sequence.base import Sequence


def sequence_at_hand(sequence: SequenceLike, surroundings: Surroundings) -> Sequence:
    name = canonical_name(sequence) if isinstance(sequence, str | int) else ""
    if is_a_number(name) and find(name) is None:
        from oeisgen._library.background import entry_with_its_file
        from oeisgen._library.derived import of_entry

        if found := entry_with_its_file(name, None, surroundings):
            return of_entry(*found, surroundings)
    return resolve(sequence)
