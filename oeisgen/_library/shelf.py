"""The sequences that a formula may name: those with a generator, and those of entries at hand."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from oeisgen._errors import OeisgenError, UsageError
from oeisgen._formats.entry import Entry
from oeisgen._formats.names import is_a_number
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import Topic
from oeisgen._formulas.terms import Terms
from oeisgen._formulas.unknown_names import unknown_name
from oeisgen._formulas.well_known import FORMULAS
from oeisgen._library.background import entry_at_hand
from oeisgen._library.known_terms import Surroundings
from oeisgen._library.registry import canonical_name, fetch_advice, find, registered
from oeisgen._rules.reading.line import rules_in
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.recipe import RuleRecipe
from oeisgen._sequence.derived import Source
from oeisgen._sequence.hooks import definition_of

if TYPE_CHECKING:  # a formula that names no entry need not wait for them
    from oeisgen._library.entry_choice import Choice
    from oeisgen._library.related import Sequences

_DEEPEST = 6  # entries that wait for one another
_COMPLETE = {
    "dead": "is withdrawn (keyword dead); its name may tell which entry replaces it",
    "full": "lists all its terms (keyword full); `oeisgen convert` makes a b-file of them",
}


class Shelf:
    """`file` is that of the entry or the formula for which the others are wanted."""

    def __init__(self, surroundings: Surroundings, file: str | None = None) -> None:
        self._surroundings, self._file = surroundings, file
        self._found: dict[str, Source | UnreadError] = {}
        self._waiting: list[str] = []

    @cached_property
    def sequences(self) -> "Sequences":
        """Their terms at hand, which tell what kind of sequence each is."""
        from oeisgen._library.related import Sequences

        path = self._file or next(iter(self._surroundings.in_use), "")
        return Sequences(self._surroundings.copies, os.path.dirname(path) or os.curdir)

    def is_standard(self, name: str) -> bool:
        return name not in registered()

    def listed(self, name: str) -> Terms:
        """For a user's own formula, which needs each sequence's generator anyway."""
        return Terms.computed(definition_of(self.source(name)))

    def source(self, name: str) -> Source:
        name = canonical_name(name)
        if name in self._waiting:
            raise UnreadError(f"it goes round in a circle, back to {name}")
        if name not in self._found:
            try:
                self._found[name] = self._defined(name)
            except UnreadError as error:
                self._found[name] = error
        if isinstance(found := self._found[name], UnreadError):
            raise found
        return found

    def choose(self, entry: Entry, is_source: bool = False) -> "tuple[Choice, str | None]":
        """With what a second line says. A source must have given all of its DATA."""
        from oeisgen._library.entry_choice import Chooser

        name = entry.sequence
        for keyword, reason in _COMPLETE.items():
            if keyword in entry.keywords:
                raise UsageError(f"the entry {name} {reason}")
        if entry.offset is None or not entry.terms:
            raise UsageError(
                f"the entry {name} has no terms or no offset to test a line on; "
                "add them, or give the formula itself"
            )
        self._waiting.append(name)
        try:
            chooser = Chooser(entry, self.sequences, self.source, self.is_standard)
            choice = chooser.choice(may_be_slow=not is_source)
            return choice, None if is_source else chooser.second_opinion(choice)
        finally:
            self._waiting.pop()

    def _defined(self, name: str) -> Source:
        if (sequence := find(name)) is not None:
            if definition_of(sequence).description.is_listed:
                raise UnreadError(f"the terms of {name} are only listed, and not computed")
            return sequence
        if not is_a_number(name):
            raise unknown_name(name)
        if name in FORMULAS:
            setting = Setting(
                Topic(), Choices(), self.listed, self.source, offset=FORMULAS[name][0]
            )
            return RuleRecipe(name, rules_in(f"a(n) = {FORMULAS[name][1]}", setting)[0], name)
        if (entry := entry_at_hand(name, self._file, self._surroundings)) is None:
            raise UnreadError(f"{name} is not at hand; {fetch_advice(name)}")
        if len(self._waiting) >= _DEEPEST:
            raise UnreadError(f"it leads through more than {_DEEPEST} entries")
        try:
            return recipe_of(entry, self.choose(entry, is_source=True)[0])
        except OeisgenError:
            raise UnreadError(f"it needs {name}, whose entry has no line that defines it") from None


def recipe_of(entry: Entry, choice: "Choice") -> RuleRecipe:
    wording = f"{''.join(choice.text.split())} {sorted(choice.picks.items())}"
    keywords = tuple(word for word in entry.keywords if word in ("tabl", "tabf", "cons"))
    return RuleRecipe(entry.sequence, choice.rule, wording, entry.name, keywords)
