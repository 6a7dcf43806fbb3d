"""What a user may say of any sequence, in options or in keyword arguments."""

import re
from typing import NamedTuple

from oeisgen._errors import UsageError
from oeisgen._numbers.integers import brief, require_integer, round_figure
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Definition, Facts
from oeisgen._sequence.hooks import definition_of
from oeisgen._sequence.method import Searched

SHAPES = ("term", "filter", "row", "triangle", "array", "stream")


class Wishes(NamedTuple):
    """None is what was left unsaid."""

    name: str | None = None
    title: str | None = None
    offset: int | None = None
    shape: str | None = None
    start: int | None = None
    among: Sequence | None = None
    search_to: int | None = None
    prove: bool | None = None

    @property
    def given(self) -> list[str]:
        return [field for field in self._fields if getattr(self, field) is not None]

    def over(self, earlier: "Wishes") -> "Wishes":
        return earlier._replace(**{field: getattr(self, field) for field in self.given})

    def checked(self) -> "Wishes":
        name, title = self.name, self.title
        if name is not None and (number := re.fullmatch(r"[Aa]?0*([0-9]{1,6})", str(name))):
            name = f"A{number[1].zfill(6)}"
        if name is not None and not (isinstance(name, str) and name.isidentifier()):
            raise UsageError(f"a name is an A-number, or one word such as Idea, not {name!r}")
        if title is not None and not (isinstance(title, str) and title.isprintable()):
            raise UsageError(f"a title is one line of text, not {title!r}")
        if self.shape not in (None, *SHAPES):
            raise UsageError(f"the shape must be one of {', '.join(SHAPES)}, not {self.shape!r}")
        offset, start, search_to = (
            None if getattr(self, field) is None else require_integer(field, getattr(self, field))
            for field in ("offset", "start", "search_to")
        )
        prove = True if self.prove else None
        return Wishes(name, title, offset, self.shape, start, self.among, search_to, prove)

    def applied_to(self, definition: Definition) -> Definition:
        """The offset and the shape are only compared: a definition has its own by now."""
        if not {"start", "among", "search_to"}.isdisjoint(self.given):
            definition = _as_a_search(definition)
        self._check_fit(definition)
        description = definition.description
        if self.title is not None:
            description = description._replace(title=self.title)
        if self.name is not None and self.name != definition.name:
            description = description._replace(is_nameless=False)
            if self.start is not None or self.among is not None:  # it is another sequence
                description = description._replace(published=(), formulas=(), keywords=())
        definition = definition._replace(
            name=self.name or definition.name,
            description=description,
            proves=definition.proves or bool(self.prove),
        )
        if self.start not in (None, definition.first_candidate):
            definition = definition._replace(start=self.start)
        if self.among is not None:
            definition = _among(definition, definition_of(self.among))
        if self.search_to is not None:
            if self.search_to < (first := definition.first_candidate or 0):
                raise UsageError(f"the search starts at {brief(first)}, which is past --search-to")
            ending = f"the search ends at {round_figure(self.search_to)}"
            definition = definition._replace(search_to=self.search_to, open_end=ending)
        return definition._replace(description=definition.description.labelled())

    def _check_fit(self, definition: Definition) -> None:
        name = definition.name
        if self.offset not in (None, definition.offset):
            raise UsageError(
                f"--offset is for files and programs: {name} starts at n = {definition.offset}"
            )
        if self.shape not in (None, *_shapes_of(definition)):
            raise UsageError(f"--shape is for files and programs: {name} has a shape of its own")
        for field in ("start", "among", "search_to"):
            if field in self.given and definition.first_candidate is None:
                option = field.replace("_", "-")
                advice = "; --from gives later terms" * (field == "start")
                if self.shape == "filter":
                    advice = "; a command is one only with {start} and {stop}"
                raise UsageError(f"--{option} is for a filter, which {name} is not{advice}")


def _as_a_search(definition: Definition) -> Definition:
    """A filter may have a quicker method, such as a sieve, which knows nothing of candidates."""
    search = definition.of_shape
    if not isinstance(search, Searched) or search is definition.method:
        return definition
    # With a start of its own, it resumes from no checkpoint of that other method.
    return definition._replace(method=search, direct=None, facts=Facts(), start=search.start)


def _among(search: Definition, among: Definition) -> Definition:
    """What was assumed of the candidates is told once, and as theirs."""
    notices, theirs = search.description.notices, among.description
    if theirs.notices and not theirs.is_listed:
        k = among.first_candidate
        first = f"n = {brief(among.offset)}" if k is None else f"k = {brief(k)}"
        notices += (f"The candidates are the terms of {among.name} from {first} on.",)
    is_conjecture = search.description.is_conjecture or theirs.is_conjecture
    return search._replace(
        among=among.without_notices()._replace(proves=among.proves or search.proves),
        description=search.description._replace(notices=notices, is_conjecture=is_conjecture),
        open_end=f"{among.name} gives no more candidates",
    )


def _shapes_of(definition: Definition) -> tuple[str, ...]:
    if isinstance(definition.of_shape, Searched) or definition.first_candidate is not None:
        return ("filter",)
    if definition.layout:
        return ("array",) if definition.layout.is_array else ("row", "triangle")
    return ("term", "stream")
