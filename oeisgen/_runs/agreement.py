"""Computed terms against the known ones."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from oeisgen._errors import MismatchError, OeisgenError
from oeisgen._numbers.integers import brief, counted
from oeisgen._runs.computation import first_rows
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.known import Difference, KnownTerms, compare, fits_reversed, reversal_hint

if TYPE_CHECKING:
    from oeisgen._formats.stored_terms import StoredTerms

_MOST_LISTED = 100  # corrected terms, for each source
_TRIED_ROWS, _TRIAL_SECONDS = 6, 2  # for the hint at a reversal

CORRECTING = "if that copy is wrong, --correcting goes on"


class Tally:
    """How a sequence has fared against one source.

    Terms are paired by position, so that a wrong offset is one fault, and not one for each term.
    """

    def __init__(self, definition: Definition, known: KnownTerms, by_index: bool = False) -> None:
        self.definition, self.known = definition, known
        self.shift = 0 if by_index else known.offset - definition.offset
        self.last = (known.last or 0) - self.shift  # the last n to compare
        self.verb = "listed" if definition.description.is_listed else "computed"
        self.compared = self.wrong = 0
        self.differences: list[Difference] = []  # the first ones
        self.ends_at: int | None = None  # the sequence, if the source goes on
        self.missed: tuple[int, int] | None = None  # an n and its term, which a search has passed

    def take(self, block: Block) -> None:
        if block.first > self.last:
            return
        shared, differences = compare(block, self.known, self.shift)
        self.compared += sum(map(len, shared))
        self.wrong += len(differences)
        self.differences += differences[: _MOST_LISTED - len(self.differences)]

    def take_the_end(self, last: int) -> None:
        if last < self.last and not self.definition.open_end:
            self.ends_at = last

    def take_bound(self, n: int, bound: int) -> None:
        """A search has shown that a(n) > bound."""
        for block in self.known.blocks(range(n + self.shift, n + self.shift + 1)):
            if block.terms[0] <= bound:
                self.missed = n, block.terms[0]

    def faults(self) -> Iterator[tuple[str, str]]:
        """Each with its code."""
        known, offset = self.known, self.definition.offset
        if self.shift:
            yield "offset", f"the offset is {offset}, but {known.label} has {known.offset}"
        for n, ours, theirs in self.differences[:1]:
            there = f"{known.label} has {brief(theirs)}"
            yield "wrong-term", f"a({brief(n)}) is {self.verb} as {brief(ours)}, but {there}"
        if self.missed:
            index, term = map(brief, self.missed)
            yield "missed-term", f"{term} is not found, but is a({index}) in {known.label}"
        if self.ends_at is not None:
            there = f"{known.label} goes on to n = {known.last}"
            yield "ends-early", f"the sequence ends at n = {self.ends_at}, but {there}"

    def corrections(self) -> list[str]:
        lines = [f"Correcting: {fault}." for code, fault in self.faults() if code != "wrong-term"]
        changes = [
            f"a({brief(n)}) from {brief(old)} to {brief(new)}" for n, new, old in self.differences
        ]
        if self.wrong > len(changes):
            changes.append(f"and {self.wrong - len(changes)} more")
        if changes:
            terms = f"{counted(self.wrong, 'term')} of {self.known.label}"
            lines.append(f"Correcting {terms}: {'; '.join(changes)}{self.hint()}.")
        return lines

    def hint(self) -> str:
        """The commonest mistake in a table is to read it the other way round."""
        if (layout := self.definition.layout) and self.wrong and not self.shift:
            with suppress(OeisgenError):
                rows = first_rows(self.definition, _TRIED_ROWS, _TRIAL_SECONDS)
                reaches_the_fault = rows and rows[-1].last >= self.differences[0].n
                if reaches_the_fault and fits_reversed(rows, self.known):
                    return reversal_hint(layout)
        return ""


class Agreement:
    """Raises MismatchError at the first fault, except in `copies` that the user is `correcting`."""

    def __init__(
        self,
        definition: Definition,
        published: Sequence[KnownTerms],
        copies: Sequence[KnownTerms] = (),
        correcting: bool = False,
    ) -> None:
        self._name, self._offset, self._correcting = definition.name, definition.offset, correcting
        self._published = [Tally(definition, known) for known in published]
        self._copies = [Tally(definition, known) for known in copies]
        self.tallies = [*self._published, *self._copies]
        self._insist()

    @property
    def agreed(self) -> dict[str, int]:
        return {tally.known.label: tally.compared - tally.wrong for tally in self.tallies}

    @property
    def last(self) -> int:
        """The last n at which some source has a term."""
        return max([self._offset - 1, *(tally.last for tally in self.tallies)])

    def take(self, block: Block) -> None:
        for tally in self.tallies:
            tally.take(block)
        self._insist()

    def take_the_end(self, last: int) -> None:
        for tally in self.tallies:
            tally.take_the_end(last)
        self._insist()

    def take_bound(self, n: int, bound: int) -> None:
        for tally in self.tallies:
            tally.take_bound(n, bound)
        self._insist()

    def corrections(self) -> list[str]:
        return [line for tally in self._copies for line in tally.corrections()]

    def _insist(self) -> None:
        for tally in self._published if self._correcting else self.tallies:
            for _, fault in tally.faults():
                advice = f"; {CORRECTING}" * (tally in self._copies)
                raise MismatchError(f"{self._name}: {fault}{tally.hint()}{advice}")


def mismatch_in_file(file: "StoredTerms", tally: Tally) -> str:
    n, ours, theirs = tally.differences[0]
    there = f"{file.path}:{file.line_of(n)}: a({brief(n)}) is {brief(theirs)} there"
    return f"{there}, but is {tally.verb} as {brief(ours)}{tally.hint()}"
