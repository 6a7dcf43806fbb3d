"""The recipe and the description of a sequence that a formula or an entry defines."""

from typing import Any, NamedTuple

from oeisgen._errors import UsageError
from oeisgen._formats.entry import Entry
from oeisgen._library.background import Background
from oeisgen._library.known_terms import Copies, Surroundings
from oeisgen._library.wishes import Wishes
from oeisgen._sequence.definition import Recipe


class Derivation(NamedTuple):
    """A recipe, and the fields of its description."""

    recipe: Recipe
    description: dict[str, Any]


class Wording(NamedTuple):
    """A formula as its user has written it."""

    text: str

    def derivation(
        self,
        wishes: Wishes,
        background: Background | None,
        found_offset: tuple[int, str] | None,
        surroundings: Surroundings | None,
    ) -> Derivation:
        from oeisgen._library.own_formula import formula_recipe
        from oeisgen._library.shelf import Shelf

        shelf = Shelf(surroundings or Surroundings(Copies.at()))
        recipe = formula_recipe(self.text, wishes, shelf, background, found_offset)
        text = " ".join(self.text.split())
        line = text if text.endswith(".") else f"{text}."
        has_title = bool(wishes.title or (background and background.title))
        title = background.title if background and background.title else line
        return Derivation(recipe, {"title": title, "formulas": [line] * has_title})


def entry_derivation(entry: Entry, file: str | None, surroundings: Surroundings) -> Derivation:
    from oeisgen._library.own_formula import seeds_in_words
    from oeisgen._library.shelf import Shelf, recipe_of

    if not entry.sequence.isidentifier():
        raise UsageError(f"the entry has no A-number or name, but {entry.sequence!r}")
    choice, second_opinion = Shelf(surroundings, file).choose(entry)
    notices = [f"{entry.sequence} is defined by {choice.label} of its entry: {choice.text}"]
    if choice.rule.seeds:
        notices.append(seeds_in_words(choice.rule))
    if choice.agreed < len(entry.terms):
        notices.append(f"It is slow, and so far only {choice.agreed} terms of DATA bear it out.")
    description = {
        "formulas": [choice.text] * bool(choice.place),
        "published": tuple(entry.terms),
        "source": "the DATA of its entry",
        "file": file,
        "notices": (*notices, *filter(None, [second_opinion])),
    }
    return Derivation(recipe_of(entry, choice), description)
