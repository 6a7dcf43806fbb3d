"""The sequence that a formula or an entry defines, with its description."""

from dataclasses import dataclass

from oeisgen._errors import UsageError
from oeisgen._formats.entry import Entry
from oeisgen._library.background import Background
from oeisgen._library.given import Derivable, Derivation, of_recipe
from oeisgen._library.known_terms import Copies, Surroundings
from oeisgen._library.own_formula import formula_recipe, seeds_in_words
from oeisgen._library.shelf import Shelf, recipe_of
from oeisgen._library.undefined import UndefinedEntryError
from oeisgen._library.wishes import Wishes
from oeisgen._sequence.base import Sequence


@dataclass(frozen=True)
class Wording(Derivable):
    """A formula as its user has written it."""

    text: str

    def derivation(
        self,
        wishes: Wishes,
        background: Background | None,
        found_offset: tuple[int, str] | None,
        surroundings: Surroundings | None,
    ) -> Derivation:
        shelf = Shelf(surroundings or Surroundings(Copies.at()))
        recipe = formula_recipe(self.text, wishes, shelf, background, found_offset)
        line = " ".join(self.text.split()).removesuffix(".") + "."
        title = wishes.title or (background.title if background else "")
        return Derivation(recipe, {"title": title or line, "formulas": [line] * bool(title)})


def of_entry(entry: Entry, file: str | None, surroundings: Surroundings) -> Sequence:
    """Raises UndefinedEntryError if no line of the entry can extend it."""
    if not entry.sequence.isidentifier():
        raise UsageError(
            f"the entry has no A-number or name, but {entry.sequence!r}; "
            "put one, such as Draft, after each line's tag"
        )
    try:
        choice, second_opinion = Shelf(surroundings, file).choose(entry)
    except UsageError as error:
        raise UndefinedEntryError(str(error), entry, file) from None
    notices = [f"{entry.sequence} is defined by {choice.label} of its entry: {choice.text}"]
    if choice.rule.seeds:
        notices.append(seeds_in_words(choice.rule))
    if choice.agreed < len(entry.terms):
        notices.append(f"It is slow, and so far only {choice.agreed} terms of DATA bear it out.")
    return of_recipe(
        recipe_of(entry, choice),
        published=tuple(entry.terms),
        source="the DATA of its entry",
        file=file,
        entry=entry,
        notices=(*notices, *filter(None, [second_opinion])),
    )
