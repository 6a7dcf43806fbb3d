"""What a new entry and an edit have in common: their options, and the terms that they rest on."""

from dataclasses import dataclass

from oeisgen._deadline import checked_time_limit
from oeisgen._entry.data import DEFAULT_SECONDS, EntryTerms
from oeisgen._entry.programs import Code
from oeisgen._errors import UsageError
from oeisgen._findings import Tell
from oeisgen._formats.entry import Entry
from oeisgen._formats.names import Author
from oeisgen._library.at_hand import sequence_at_hand
from oeisgen._library.known_terms import Copies, Finder, Surroundings, published_terms
from oeisgen._library.registry import SequenceLike, definition_for
from oeisgen._library.wishes import Wishes
from oeisgen._runs.agreement import Agreement
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.definition import Definition


@dataclass(frozen=True)
class EntryOptions:
    n: int | None
    count: int | None
    rows: int | None
    author: Author | None
    b_file: str | None
    trust_existing: bool
    correcting: bool
    time_limit: float | str | None
    formulas: tuple[str, ...]
    programs: tuple[Code, ...]
    workforce: Workforce
    copies: Copies
    wishes: Wishes = Wishes()  # noqa: RUF009

    def __post_init__(self) -> None:
        if self.trust_existing and self.b_file is None:
            raise UsageError("--trust-existing needs a file to trust: give --b-file")

    @property
    def has_range(self) -> bool:
        return (self.n, self.count, self.rows) != (None, None, None)

    @property
    def surroundings(self) -> Surroundings:
        return Surroundings(self.copies, (self.b_file,) if self.b_file else ())

    @property
    def seconds(self) -> float:
        return checked_time_limit(DEFAULT_SECONDS if self.time_limit is None else self.time_limit)

    def definition_of(self, sequence: SequenceLike) -> Definition:
        found = sequence_at_hand(sequence, self.surroundings)
        definition = definition_for(found, self.surroundings, self.wishes)
        definition.refuse_if_conjectured("an entry")
        return definition

    def finder_for(self, name: str) -> Finder:
        return Finder(name, self.copies, self.surroundings.in_use)

    def agreement(self, definition: Definition, finder: Finder, tell: Tell) -> Agreement:
        at_hand = finder.at_hand(definition, tell)
        return Agreement(definition, published_terms(definition), at_hand, self.correcting)

    def terms_of(self, definition: Definition, tell: Tell) -> EntryTerms:
        """A range that was asked for has no time limit by default."""
        seconds = checked_time_limit(self.time_limit) if self.has_range else self.seconds
        trust = self.trust_existing
        return EntryTerms(definition, self.b_file, trust, seconds, self.workforce, tell)


def defining_entry(definition: Definition) -> Entry | None:
    """The sequence's own entry, if a line of that defines it."""
    entry = definition.description.entry
    return entry if isinstance(entry, Entry) and entry.sequence == definition.name else None
