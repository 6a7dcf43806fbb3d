"""Terms that are simply given, as in a file, made a sequence without a class of its own."""

from collections.abc import Iterable
from dataclasses import dataclass

from oeisgen._sequence.definition import Definition, Description, Recipe
from oeisgen._sequence.layout import Layout
from oeisgen._sequence.method import Indexed, call_of
from oeisgen._sequence.streams import Generated

NOT_COMPUTED = "The terms are listed, so none was recomputed."


@dataclass(frozen=True)
class Listed(Recipe):
    name: str
    offset: int
    terms: list[int]
    layout: Layout | None = None

    def essence(self) -> object:
        return "listed", self.offset, self.terms

    def definition(self) -> Definition:
        offset, terms = self.offset, self.terms
        method = Indexed(self.name, call_of("a"), None, lambda n: terms[n - offset])
        return Definition(
            self.name,
            offset,
            offset + len(terms) - 1,
            method,
            direct=method,
            layout=self.layout,
            description=Description(is_listed=True, notices=(NOT_COMPUTED,)),
            owner=self,
            open_end="no more terms are listed",
        )


def streamed(name: str, offset: int, terms: Iterable[object]) -> Definition:
    """For one pass over terms whose end is not known."""
    method = Generated(name, call_of("a"), None, lambda: terms, offset)
    return Definition(name, offset, None, method, description=Description(is_listed=True))
