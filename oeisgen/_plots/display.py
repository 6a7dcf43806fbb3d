"""A sequence in a notebook. Displaying one never runs a user's code: it could take hours."""

import operator
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from itertools import islice

from oeisgen._builtin.shipped import shipped_reference
from oeisgen._findings import one_line
from oeisgen._formats.names import is_a_number
from oeisgen._numbers.integers import brief, counted, require_integer
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.tables import Array, Triangle

_TERMS, _ROWS = 30, 6
_MOST_TERMS, _MOST_ROWS = 10**4, 100
_MORE = "..."

Rows = list[list[int]]


@dataclass(frozen=True, repr=False)
class Preview:
    """Some first terms, in `rows` if a table's are known, and a caption on where they are from."""

    sequence: Sequence
    caption: str
    terms: list[int]
    rows: Rows | None = None
    ended: bool = False

    def __repr__(self) -> str:
        name, title = self.sequence.name, self.sequence.title
        body = [" ".join(map(brief, row)) for row in self.rows or []] or [self._term_list()]
        lines = [f"{name}: {title}" if title else name, self._facts(), *body]
        return "\n".join(map(one_line, filter(None, lines)))

    def _repr_html_(self) -> str:
        name = escape(self.sequence.name)
        if is_a_number(name):
            name = f'<a href="https://oeis.org/{name}" target="_blank">{name}</a>'
        body = self._table(self.rows) if self.rows else f"<p>{self._term_list()}</p>"
        # The classes keep MathJax from reading a title's dollar signs.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><b>{name}</b> {escape(one_line(self.sequence.title))}<br>"
            f"<small>{escape(one_line(self._facts()))}</small></p>{body}</div>"
        )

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


def quick_preview(sequence: Sequence) -> Preview:
    """A built-in's first terms, which are all cheap; for any other class, the published ones."""
    if type(sequence).__module__.startswith("oeisgen._builtin."):
        return computed_preview(sequence, None)
    terms, source = _published(sequence)
    if not terms:
        return Preview(sequence, "No published terms; .preview() computes the first ones.", [])
    caption = f"Terms from {source}, not computed; .preview() computes them."
    if isinstance(sequence, Array):
        return Preview(sequence, caption, [], _array_rows(sequence, terms))
    if isinstance(sequence, Triangle) and "tabl" in sequence.keywords:
        return Preview(sequence, caption, [], _regular_rows(terms))
    return Preview(sequence, caption, terms[:_TERMS])


def computed_preview(sequence: Sequence, count: int | None) -> Preview:
    offset = sequence.offset
    if not isinstance(sequence, Triangle | Array):
        count = require_integer("count", _TERMS if count is None else count, 1, _MOST_TERMS)
        terms = list(islice(sequence, count))
        return Preview(
            sequence, f"{counted(len(terms), 'term')}, computed.", terms, ended=len(terms) < count
        )
    count = require_integer("count", _ROWS if count is None else count, 1, _MOST_ROWS)
    if isinstance(sequence, Array):
        indices = range(offset, offset + count)
        if sequence.last is None:
            rows = [[sequence[n, k] for k in indices] for n in indices]
        else:
            rows = _array_rows(sequence, list(islice(sequence, count * (count + 1) // 2)), count)
    else:
        rows, missing = [], None if sequence.last is None else len(sequence)
        while len(rows) < count and missing != 0:
            rows.append(sequence.row(offset + len(rows))[:missing])
            missing = missing and missing - len(rows[-1])
    return Preview(sequence, f"{counted(len(rows), 'row')} of T(n,k), computed.", [], rows)


def _published(sequence: Sequence) -> tuple[list[int], str]:
    """A subclass may compute something else than its parent, so it inherits no terms here."""
    own = vars(type(sequence)).get("published")
    if own and isinstance(own, tuple | list):
        with suppress(TypeError):  # `verify` is what reports a term that is no integer
            return list(map(operator.index, own[:_MOST_TERMS])), "its `published` tuple"
    shipped = shipped_reference(sequence.name)
    if shipped is not None and shipped.offset == sequence.offset:
        return list(shipped.opening()), shipped.source
    return [], ""


def _regular_rows(terms: list[int], count: int = 2 * _ROWS) -> Rows:
    stream = iter(terms)
    return [row for size in range(1, count + 1) if (row := list(islice(stream, size)))]


def _array_rows(array: Array, terms: list[int], count: int = 2 * _ROWS) -> Rows:
    """Terms by antidiagonals, rearranged into rows."""
    rows: Rows = [[] for _ in range(count)]
    for line, antidiagonal in enumerate(_regular_rows(terms, count)):
        for place, term in enumerate(antidiagonal):
            rows[place if array.antidiagonals == "falling" else line - place].append(term)
    return [row for row in rows if row]
