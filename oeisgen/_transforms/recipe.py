"""A transform of other sequences, as the recipe of a new one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, repeat

from oeisgen._errors import UsageError
from oeisgen._numbers.integers import brief
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import Definition, Description, Facts
from oeisgen._sequence.derived import Derived, Piped, Prefixes, Source
from oeisgen._sequence.hooks import definition_of
from oeisgen._sequence.layout import Layout
from oeisgen._sequence.loop import blocks_on_demand
from oeisgen._sequence.method import Method
from oeisgen._sequence.span import Demand, Span
from oeisgen._transforms.of_rows import rows_before
from oeisgen._transforms.table import TRANSFORMS, Transform

_HOW = {
    "running": "in one pass",
    "whole": "by convolutions of whole lists",
    "of_rows": "row by row",
}


@dataclass(frozen=True)
class TransformRecipe(Derived):
    """`number` is the transform's parameter. The last three fields serve an entry's habits."""

    name: str
    transform: str
    sources: tuple[Source, ...]
    number: int | None = None
    unread: tuple[int, ...] | None = None  # how many first terms of each source are passed over
    dropped: int = 0  # and of the result
    offset: int | None = None

    @property
    def parts(self) -> tuple[Source, ...]:
        return self.sources

    def essence(self) -> object:
        details = self.number, self.unread, self.dropped, self.offset
        return "transform", self.transform, details, self.essences()

    def definition(self) -> Definition:
        transform, sources = TRANSFORMS[self.transform], list(map(definition_of, self.sources))
        offset = self._own_offset(transform, sources)
        offset = offset + self.dropped if self.offset is None else self.offset
        descriptions = [each.description for each in sources]
        names = [_mention(each) for each in sources]
        title = transform.title.format(*names, self.number) + "."
        citable = [each.name for each in sources if _is_citable(each)]
        description = Description(
            title=title,
            crossrefs=citable,
            is_listed=any(each.is_listed for each in descriptions),
            is_conjecture=any(each.is_conjecture for each in descriptions),
            is_nameless=True,
            notices=tuple(notice for each in descriptions for notice in each.notices),
            formulas=[title] if len(citable) == len(sources) else [],
        )
        return Definition(
            self.name,
            offset,
            None,
            self._method(transform, sources, offset),
            description=description,
            facts=Facts(explain=lambda: _explanation(transform, sources[0])),
            owner=self,
            open_end=sources[0].open_end or f"the terms of {names[0]} end",
        )

    def _own_offset(self, transform: Transform, sources: list[Definition]) -> int:
        offset, number = sources[0].offset, self.number or 0
        if transform.numbering != "own":
            return offset if transform.numbering == "kept" else transform.numbering
        if transform.kind == "of_rows":
            layout, (row, _) = _layout_of(sources[0]), sources[0].first_cell
            place = self._place(sources[0])
            if layout.is_array:
                return row + place if transform.name == "diagonal" else row
            return row + rows_before(layout, place)
        return {
            "first_occurrence": number,
            "bisection": -((number - offset) // 2),
            "convolution": sum(each.offset for each in sources),
        }[transform.name]

    def _place(self, table: Definition) -> int:
        """That of the column or the diagonal, counted from 0."""
        first = table.first_cell[1] if self.transform == "column" else 0
        place = 0 if self.number is None else self.number - first
        if place < 0:
            raise UsageError(
                f"the {self.transform}s of {_mention(table)} begin with {first}; "
                f"give {self.transform}({first}) or a later one"
            )
        return place

    def _method(self, transform: Transform, sources: list[Definition], offset: int) -> Method:
        common = self.name, lambda n: f"the transform, at a({brief(n)}),", None
        usual = [1 - each.offset if transform.is_from_1 else 0 for each in sources]
        starts = list(zip(sources, self.unread or usual, strict=True))
        reads = transform.reads

        def first(count: int) -> list[int]:
            size = reads(count + self.dropped) if reads else count + self.dropped
            lists = [list(islice(_terms(*each, lambda: size), size)) for each in starts]
            return list(transform.function(*lists))[self.dropped :]

        def piped(wanted: Callable[[], int | None]) -> Iterator[int]:
            def needed() -> int | None:
                return reads(count + self.dropped) if reads and (count := wanted()) else None

            source, unread = starts[0]
            if transform.kind == "of_rows":
                place = [self._place(source)] if transform.parameter else []
                terms = transform.function(_rows(source), _layout_of(source), *place)
            else:
                number = [] if self.number is None else [self.number]
                terms = _terms(source, unread, needed)
                terms = transform.function(terms, source.offset + unread, *number)
            return islice(terms, self.dropped, None)

        if transform.kind == "whole":
            return Prefixes(*common, first, offset)
        return Piped(*common, piped, offset)


def _is_citable(source: Definition) -> bool:
    """In an entry, where the name of a draft or of a file means nothing."""
    return (
        re.fullmatch(r"A[0-9]{6,}", source.name) is not None and not source.description.is_nameless
    )


def _mention(source: Definition) -> str:
    title = source.description.title.removesuffix(".")
    return f'"{title}"' if source.description.is_nameless and title else source.name


def _explanation(transform: Transform, source: Definition) -> str:
    words = f"{_HOW[transform.kind]}, from the terms of {_mention(source)}"
    explain = source.facts.explain
    return f"{words}, which are computed {explain()}" if explain else words


def _terms(source: Definition, unread: int, needed: Callable[[], int | None]) -> Iterator[int]:
    """After the `unread` ones, or after so many zeros. `needed` keeps it from computing ahead."""
    demand = Demand(Span(source.offset, None))

    def blocks() -> Iterator[Block]:
        stream = blocks_on_demand(source, demand)
        while True:
            count = needed()
            last = None if count is None else source.offset + max(unread + count - 1, 0)
            demand.span = Span(source.offset, last)
            if (block := next(stream, None)) is None:
                return
            yield block

    terms = chain.from_iterable(block.terms for block in blocks())
    return islice(terms, unread, None) if unread >= 0 else chain(repeat(0, -unread), terms)


def _layout_of(source: Definition) -> Layout:
    """Listed terms do not tell theirs, and are taken for a triangle."""
    description = source.description
    if source.layout is None and not (description.is_listed or "tabl" in description.keywords):
        raise UsageError(
            f"{_mention(source)} is no table, so it has no rows or columns; "
            "define it by T(n,k) or row(n)"
        )
    return source.layout or Layout(source.offset)


def _rows(source: Definition) -> Iterator[list[int]]:
    layout, demand = _layout_of(source), Demand(Span(source.offset, None))
    blocks: Iterator[Block] = blocks_on_demand(source, demand)
    if layout.is_regular:
        blocks = layout.in_rows(blocks)
    following = source.offset
    for block in blocks:
        if block.ends_row and block.row is not None:
            yield from repeat([], block.row - following)  # the empty ones do not come
            yield list(block.terms)
            following = block.row + 1
