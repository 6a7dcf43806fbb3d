"""All that a reader of rules knows besides the text."""

from collections.abc import Callable
from dataclasses import dataclass, field

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.formula import Formula, Topic
from oeisgen._formulas.terms import Resolver, Terms
from oeisgen._sequence.derived import Source
from oeisgen._sequence.layout import ReadingOrder


@dataclass(frozen=True)
class Setting:
    """A reader settles each doubt by `choices.pick`. Of an entry's line every pick is then tried
    against DATA; a user's own formula gets the first, so the likeliest must come first. Only then
    is `choices.is_strict`.

    `listed` tells what kind of sequence a name is. `source` defines it, which may take long. Both
    raise UnreadError. `is_standard` is false for an A-number that a user has given another meaning.
    """

    topic: Topic
    choices: Choices
    listed: Resolver
    source: Callable[[str], Source]
    is_standard: Callable[[str], bool] = lambda name: True
    offset: int | None = None  # if the user or the entry tells it
    found_offset: tuple[int, str] | None = None  # of a b-file at hand, with its path
    shape: str | None = None  # if the user tells it
    start: int | None = None  # of a filter, if the user tells it
    order: ReadingOrder = "falling"  # if that is "array"
    entry: Terms | None = None  # if it is at hand; only first terms may be taken from its DATA
    borrowed: list[Formula] = field(default_factory=list)  # the entry's other lines

    def offset_or(self, implied: int | None, default: int) -> tuple[int, tuple[str, ...]]:
        """The offset, and a notice if neither the user nor the formula has told it."""
        if (known := implied if self.offset is None else self.offset) is not None:
            return known, ()
        offset, path = self.found_offset or (default, None)
        reason = f"as in {path}" if path else "as no offset is given"
        return offset, (f"n starts at {offset}, {reason}; --offset changes that.",)
