"""HTML for a notebook, in which a user's text stays text."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from oeisgen._findings import one_line

COLORS = {"error": "#d32f2f", "warning": "#b26a00", "good": "#2e7d32"}

_MOST_ROWS = 100  # more would stall a notebook


class Link(NamedTuple):
    """A cell that links to its entry if it is an A-number, and is plain text otherwise."""

    name: str


class Code(NamedTuple):
    """A cell in a typewriter's font, as for a formula."""

    text: str


class Marked(NamedTuple):
    """A cell in bold, in one of COLORS."""

    text: str
    color: str


Cell = str | int | None | Link | Code | Marked


def table(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    """A table whose numbers stand on the right and whose text on the left. None is a blank."""
    rows = list(rows)
    sides = [
        "right" if any(isinstance(row[column], int) for row in rows) else "left"
        for column in range(len(headings))
    ]
    body = [_row("td", row, sides) for row in rows[:_MOST_ROWS]]
    if len(rows) > _MOST_ROWS:
        rest = f"and {len(rows) - _MOST_ROWS} more"
        body.append(f'<tr><td colspan="{len(sides)}" style="text-align: left">{rest}</td></tr>')
    head = _row("th", headings, sides)
    return without_math(f"<table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table>")


def markup(cell: Cell) -> str:
    """The HTML of one cell, or of a piece of a sentence."""
    match cell:
        case Link(name) if re.fullmatch("A[0-9]{6}", name):
            return f'<a href="https://oeis.org/{name}" target="_blank">{name}</a>'
        case Link(name):
            return markup(name)
        case Code(text):
            return f"<code>{markup(text)}</code>"
        case Marked(text, color):
            return f'<b style="color: {COLORS[color]}">{markup(text)}</b>'
    return "" if cell is None else escape(one_line(str(cell)))


def without_math(html: str) -> str:
    """These classes keep MathJax 2 and 3 from reading dollar signs and backslashes."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def _row(tag: str, cells: Sequence[Cell], sides: list[str]) -> str:
    parts = [
        f'<{tag} style="text-align: {side}">{markup(cell)}</{tag}>'
        for cell, side in zip(cells, sides, strict=True)
    ]
    return f"<tr>{''.join(parts)}</tr>"
