"""The sequence that continues a guess."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from oeisgen._errors import DefinitionError
from oeisgen._numbers.integers import brief
from oeisgen._sequence.definition import Definition, Description, Facts, Recipe
from oeisgen._sequence.method import Indexed, Method
from oeisgen._sequence.streams import Generated

NAME = "Conjecture"


class NoTermError(ArithmeticError):
    """A formula gives no integer. The message goes after "it"."""


class ByIndex:
    """A formula that gives each term alone. Like the other kind of law, it is plain data."""

    def term(self, n: int) -> int:
        raise NotImplementedError


class InOrder:
    """A formula that gives the terms after the known ones, one after another."""

    def after(self, terms: list[int], offset: int) -> Iterator[int]:
        raise NotImplementedError


Law = ByIndex | InOrder


def exact_quotient(numerator: int, denominator: int) -> int:
    if denominator == 0:
        raise NoTermError("divides by 0 there")
    quotient, rest = divmod(numerator, denominator)
    if rest:
        raise NoTermError(f"gives {brief(numerator)}/{brief(denominator)}, which is no integer")
    return quotient


@dataclass(frozen=True)
class Continuation(Recipe):
    """The given terms, irregular ones included, and then those of the law."""

    title: str
    offset: int
    terms: list[int] = field(repr=False)
    law: Law
    name: str = NAME

    @property
    def is_pure(self) -> bool:
        return True

    def essence(self) -> object:
        return "conjecture", self.title, self.offset, self.terms

    def definition(self) -> Definition:
        common = self.name, lambda n: f"the guess, at a({brief(n)}),", None
        law = self.law
        method: Method
        if isinstance(law, ByIndex):
            method = Indexed(*common, lambda n: self._term(law, n))
        else:
            method = Generated(*common, lambda: self._stream(law), self.offset)
        return Definition(
            self.name,
            self.offset,
            None,
            method,
            direct=method if isinstance(method, Indexed) else None,
            description=Description(self.title, is_nameless=True, is_conjecture=True),
            facts=Facts(explain=lambda: "from a guess, so they are only conjectured"),
            owner=self,
        )

    def _term(self, law: ByIndex, n: int) -> int:
        if n - self.offset < len(self.terms):
            return self.terms[n - self.offset]
        try:
            return law.term(n)
        except NoTermError as error:
            raise _failure(n, error) from None

    def _stream(self, law: InOrder) -> Iterator[int]:
        yield from self.terms
        n = self.offset + len(self.terms)
        try:
            for term in law.after(self.terms, self.offset):
                yield term
                n += 1
        except NoTermError as error:
            raise _failure(n, error) from None


def _failure(n: int, error: NoTermError) -> DefinitionError:
    return DefinitionError(f"the conjecture cannot be continued to a({brief(n)}): it {error}")
