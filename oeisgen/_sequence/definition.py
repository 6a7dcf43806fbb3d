"""All that the engine knows of a sequence. It never looks into an author's class."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from oeisgen._errors import LimitError, UsageError
from oeisgen._numbers.integers import brief
from oeisgen._sequence.layout import Layout
from oeisgen._sequence.method import Independent, Indexed, IndexedRows, Method, Searched
from oeisgen._sequence.streams import Streamed

MAX_TERMS = 10**10  # in one run

_CONJECTURED = "The terms are conjectured: they rest on a guess."


class Description(NamedTuple):
    """What an entry says besides the terms."""

    title: str = ""
    text: str = ""  # the docstring
    file: str | None = None  # the user's, in which it is defined
    entry: object = None  # the Entry, if one of its lines defines it
    keywords: Collection[str] = ()
    formulas: Collection[str] = ()
    crossrefs: Collection[str] = ()
    published: Collection[object] = ()
    source: str = ""  # of `published`
    inherits_published: bool = False
    is_built_in: bool = False
    is_listed: bool = False  # the terms are given, and not computed
    is_constant: bool = False  # the terms are its digits
    is_nameless: bool = False  # so no file at hand can be told to be its own
    program: tuple[str, str] | None = None  # the language and the text, for an entry
    notices: tuple[str, ...] = ()  # what was assumed of it, which every command tells
    is_conjecture: bool = False  # the terms continue a guess, or come of terms that do

    @property
    def is_computed(self) -> bool:
        """Whether its terms count as recomputed, where they agree with others."""
        return not (self.is_listed or self.is_conjecture)

    def labelled(self) -> "Description":
        """A conjecture says that it is one, whatever title it has been given."""
        if not self.is_conjecture:
            return self
        title = self.title
        if not title.startswith("Conjecture"):
            title = f"Conjecture: {title}" if title else "Conjecture."
        return self._replace(
            title=title, notices=tuple(dict.fromkeys((*self.notices, _CONJECTURED)))
        )


class Facts(NamedTuple):
    """What is known of the terms without computing them."""

    limit: int | None = None  # the last n that the method can plausibly reach
    row_limit: int | None = None
    nondecreasing: bool = False  # and unbounded, so that `in` can bisect
    digits_up_to: Callable[[int], int] | None = None  # a lower bound, for all terms together
    second_opinion: tuple[str, Callable[[], Iterator[int]]] | None = None  # for `verify`
    in_order: str | None = None  # why a unit needs all that come before it
    explain: Callable[[], str] | None = None  # its method, after "The terms are computed"


class Definition(NamedTuple):
    name: str
    offset: int
    last: int | None
    method: Method  # the best for terms in order
    direct: Indexed | None = None  # for any one term alone
    of_shape: Independent | None = None  # a filter's test, a triangle's rows, or an array's cells
    layout: Layout | None = None
    description: Description = Description()
    facts: Facts = Facts()
    owner: object = None  # the author's object or a Recipe; digested, watched and sent to workers
    open_end: str | None = None  # why the terms may end although the sequence does not
    # A run applies the rest to the method's orders, so a worker need not know of them.
    start: int | None = None  # a search's first candidate, if not the method's own
    among: "Definition | None" = None  # whose terms alone are candidates
    search_to: int | None = None  # the last candidate
    proves: bool = False
    corner: tuple[int, int] | None = None  # the n and k of a table's first cell, if not the offset

    @property
    def first_cell(self) -> tuple[int, int]:
        return self.corner or (self.offset, self.offset)

    @property
    def first_candidate(self) -> int | None:
        """None unless this is a search."""
        if not isinstance(self.method, Searched):
            return None
        return self.method.start if self.start is None else self.start

    def default_last(self, usual: int) -> int:
        """Without a range, listed terms and a search that has an end go on to their end."""
        if self.description.is_listed and self.last is not None:
            return self.last
        if self.search_to is None or self.first_candidate is None:
            return usual
        return self.offset + min(max(0, self.search_to - self.first_candidate + 1), MAX_TERMS - 1)

    def without_notices(self) -> "Definition":
        return self._replace(description=self.description._replace(notices=()))

    def refuse_if_conjectured(self, product: str) -> None:
        if self.description.is_conjecture:
            raise UsageError(
                f"the terms of {self.name} are conjectured, as they rest on a guess, and {product} "
                "must have only terms that are known; compute them from the sequence's definition, "
                "or prove the formula and then give it to define()"
            )

    def method_for(self, jumping: bool) -> Method:
        """A stream that would replay gives way to a method that begins anywhere."""
        is_replayed = isinstance(self.method, Streamed) and not self.method.jumps
        return self.direct if jumping and is_replayed and self.direct else self.method

    @property
    def regular_layout(self) -> Layout | None:
        return self.layout if self.layout and self.layout.is_regular else None

    @property
    def declared_layout(self) -> Layout | None:
        """The same, or else that of 1, 2, 3, ... terms if a triangle has the keyword "tabl"."""
        is_declared = self.layout and "tabl" in self.description.keywords
        return self.regular_layout or (Layout(self.offset) if is_declared else None)

    @property
    def can_jump(self) -> bool:
        """Whether a(n) can be had without the terms before it."""
        method = self.method_for(jumping=True)
        if isinstance(method, IndexedRows):
            return self.regular_layout is not None
        return method.jumps if isinstance(method, Streamed) else isinstance(method, Indexed)

    @property
    def reach(self) -> int | None:
        """The last n that can be asked for."""
        if self.last is None and self.facts.row_limit and self.regular_layout:
            return self.regular_layout.indices(self.facts.row_limit)[-1]
        return self.facts.limit if self.last is None else self.last

    def check_reach(self, n: int) -> None:
        if self.regular_layout:
            self.check_row_reach(self.regular_layout.row_of(n))
        limit = self.facts.limit
        if limit is None and n - self.offset > MAX_TERMS and not self.can_jump:
            limit = self.offset + MAX_TERMS
        if limit is not None and n > limit:
            raise out_of_reach(self.name, "n =", n, limit)

    def check_row_reach(self, row: int) -> None:
        if self.layout and self.facts.row_limit is not None and row > self.facts.row_limit:
            raise out_of_reach(self.name, self.layout.noun, row, self.facts.row_limit)


class Recipe:
    """What defines a sequence that has no class of its own. It never changes, and can be sent."""

    name: str

    @property
    def home(self) -> str:
        """The module of the user's Python code in it, or else one of oeisgen's."""
        return __name__

    @property
    def hooks(self) -> tuple[str, ...]:
        """The names of the user's Python functions that its method calls."""
        return ()

    @property
    def is_pure(self) -> bool:
        """Whether it runs only oeisgen's own code, which need not be watched."""
        return False

    def essence(self) -> object:
        """All that the terms depend on, for the digest of a checkpoint."""
        raise NotImplementedError

    def check_tools(self) -> None:
        """Raise PathError if a program that it needs is not installed."""

    def definition(self) -> Definition:
        """A fresh one. Making it runs nothing."""
        raise NotImplementedError


def out_of_reach(name: str, noun: str, wanted: int, limit: int) -> LimitError:
    return LimitError(
        f"{noun} {brief(wanted)} is out of reach for {name}: the limit is {noun} {brief(limit)}"
    )
