"""A sequence in a notebook. Displaying one never runs a user's code: it could take hours."""

import operator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from oeisgen._builtin.shipped import shipped_terms
from oeisgen._findings import one_line
from oeisgen._html import Link, markup, without_math
from oeisgen._numbers.integers import brief, counted, require_integer
from oeisgen._runs.computation import first_rows
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.hooks import reader_of
from oeisgen._sequence.layout import Layout

_TERMS, _ROWS = 30, 6
_MOST_TERMS, _MOST_ROWS = 10**4, 100
_MORE = "..."

Rows = list[list[int]]


@dataclass(frozen=True, repr=False)
class Preview:
    """Some first terms, in `rows` if a table's are known, and a caption on where they are from."""

    sequence: Definition
    caption: str
    terms: list[int]
    rows: Rows | None = None
    ended: bool = False

    def __repr__(self) -> str:
        name, title = self.sequence.name, self.sequence.description.title
        body = [" ".join(map(brief, row)) for row in self.rows or []] or [self._term_list()]
        lines = [f"{name}: {title}" if title else name, self._facts(), *body]
        return "\n".join(map(one_line, filter(None, lines)))

    def _repr_html_(self) -> str:
        name, title = markup(Link(self.sequence.name)), markup(self.sequence.description.title)
        body = self._table(self.rows) if self.rows else f"<p>{self._term_list()}</p>"
        facts = markup(self._facts())
        return without_math(f"<p><b>{name}</b> {title}<br><small>{facts}</small></p>{body}")

    def _facts(self) -> str:
        offset, last = self.sequence.offset, self.sequence.last
        end = "" if last is None else f", last index {brief(last)}"
        return f"Offset {brief(offset)}{end}. {self.caption}"

    def _term_list(self) -> str:
        is_whole = self.ended or self.sequence.last == self.sequence.offset + len(self.terms) - 1
        more = [_MORE] if self.terms and not is_whole else []
        return ", ".join([*map(brief, self.terms), *more])

    def _table(self, rows: Rows) -> str:
        offset, width = self.sequence.offset, min(max(map(len, rows)), max(_TERMS, len(rows)))
        head = "".join(f"<th>{brief(offset + k)}</th>" for k in range(width))
        lines = [f"<thead><tr><th>n \\ k</th>{head}</tr></thead><tbody>"]
        for n, row in enumerate(rows, offset):
            texts = [*map(brief, row[:width]), *[_MORE] * (len(row) > width)]
            cells = "".join(f"<td>{text}</td>" for text in texts)
            lines.append(f"<tr><th>{brief(n)}</th>{cells}</tr>")
        return f'<div style="overflow-x: auto"><table>{"".join(lines)}</tbody></table></div>'


def quick_preview(sequence: object) -> Preview:
    """A built-in's or a list's first terms, which are cheap; for any other, the published ones."""
    definition = reader_of(sequence).definition
    if definition.description.is_built_in or definition.description.is_listed:
        return computed_preview(sequence, None)
    terms, source = _published(definition)
    if not terms:
        return Preview(definition, "No published terms; .preview() computes the first ones.", [])
    caption = f"Terms from {source}, not computed; .preview() computes them."
    if layout := definition.declared_layout:
        return Preview(definition, caption, [], _in_rows(layout, terms, 2 * _ROWS))
    return Preview(definition, caption, terms[:_TERMS])


def computed_preview(sequence: object, count: int | None) -> Preview:
    reader = reader_of(sequence)
    definition = reader.definition
    offset, layout = definition.offset, definition.layout
    origin = "listed" if definition.description.is_listed else "computed"
    if layout is None:
        count = require_integer("count", _TERMS if count is None else count, 1, _MOST_TERMS)
        terms = [term for _, term in islice(reader.items(offset), count)]
        caption = f"{counted(len(terms), 'term')}, {origin}."
        return Preview(definition, caption, terms, ended=len(terms) < count)
    count = require_integer("count", _ROWS if count is None else count, 1, _MOST_ROWS)
    if layout.is_array and definition.last is None:
        square = range(offset, offset + count)
        rows = [[reader.cell(n, k) for k in square] for n in square]
    else:
        rows = [list(row.terms) for row in first_rows(definition, count)]
        rows = _in_rows(layout, list(chain(*rows)), count) if layout.is_array else rows
    return Preview(definition, f"{counted(len(rows), 'row')} of T(n,k), {origin}.", [], rows)


def _published(definition: Definition) -> tuple[list[int], str]:
    """A subclass may compute something else than its parent, so it inherits no terms here."""
    own = definition.description.published
    if own and isinstance(own, tuple | list) and not definition.description.inherits_published:
        with suppress(TypeError):  # `verify` is what reports a term that is no integer
            return list(map(operator.index, own[:_MOST_TERMS])), "its `published` tuple"
    shipped = shipped_terms(definition.name)
    if shipped is not None and shipped.offset == definition.offset:
        return list(shipped.opening), shipped.label
    return [], ""


def _in_rows(layout: Layout, terms: list[int], count: int) -> Rows:
    """The terms of so many rows or antidiagonals, by their n in T(n, k)."""
    rows: Rows = [[] for _ in range(count)]
    for index, term in zip(
        range(layout.offset, layout.indices(layout.offset + count).start), terms, strict=False
    ):
        rows[layout.cell_at(index)[0] - layout.offset].append(term)
    return [row for row in rows if row]
