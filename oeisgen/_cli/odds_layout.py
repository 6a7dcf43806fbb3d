"""Columns of odds as text, CSV or JSON."""

import json
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from oeisgen._numbers.integers import to_decimal
from oeisgen._odds.tables import Columns, Value

_SHORT_DENOMINATOR = 10**30
_SURVIVORS = ("attackers_left", "defenders_left")


def chances_text(subject: str, columns: Columns, exact: bool) -> str:
    """A sentence about `subject` for one case, a grid for two ranges, and otherwise a list."""
    down, across, *_ = columns
    survivors = [name for name in _SURVIVORS if name in columns]
    if len(columns[down]) == 1:
        return _sentences(
            subject, {name: _cell_text(values[0]) for name, values in columns.items()}
        )
    rows, tops = (len(set(columns[axis])) for axis in (down, across))
    if not exact and min(rows, tops) > 1 and rows * tops == len(columns[down]):
        means = (f"Mean {name.replace('_', ' ')}\n{as_grid(columns, name)}" for name in survivors)
        return "\n\n".join([as_grid(columns, "text"), *means])
    shown = {down: columns[down], across: columns[across], "chance": columns["text"]}
    shown |= {name: columns[name] for name in survivors}
    if exact or all(
        isinstance(each, Fraction) and each.denominator < _SHORT_DENOMINATOR
        for each in columns["fraction"]
    ):
        shown["fraction"] = columns["fraction"]
    return _as_list(shown)


def _sentences(subject: str, row: dict[str, str]) -> str:
    text = f"{subject}: {row['text']} ({row['fraction'] or 'certified digits'})"
    if _SURVIVORS[0] in row:
        attackers, defenders = (row[name] for name in _SURVIVORS)
        text += f"\nOn average, {attackers} attackers and {defenders} defenders are left."
    return text


def _cell_text(value: Value) -> str:
    if isinstance(value, Fraction):
        return f"{to_decimal(value.numerator)}/{to_decimal(value.denominator)}"
    if isinstance(value, Decimal):
        return f"{value:f}"
    return "" if value is None else str(value)


def as_csv(columns: Columns) -> str:
    """A fraction takes two columns, because a spreadsheet would read 5/12 as a date."""
    texts: dict[str, Iterable[str]] = {
        name: map(_cell_text, values) for name, values in columns.items()
    }
    if fractions := texts.pop("fraction", None):
        texts["numerator,denominator"] = (text.replace("/", ",") or "," for text in fractions)
    return "\n".join(map(",".join, [texts, *zip(*texts.values(), strict=True)]))


def as_json(header: dict[str, object], columns: Columns) -> str:
    # Written by hand, because the json module would pass a percentage through a float.
    def member(name: str, value: Value) -> str:
        text = _cell_text(value)
        return f'"{name}": ' + (
            f'"{text}"' if isinstance(value, str | Fraction) else text or "null"
        )

    rows = (", ".join(map(member, columns, row)) for row in zip(*columns.values(), strict=True))
    return json.dumps(header)[:-1] + ', "rows": [\n  {' + "},\n  {".join(rows) + "}\n]}"


def _as_list(columns: Columns) -> str:
    """A line for each case. Fractions come last and are not padded, since they can be long."""
    texts = {name: [name.replace("_", " "), *map(_cell_text, columns[name])] for name in columns}
    fractions = texts.pop("fraction", None)
    lines = _aligned(list(texts.values()))
    return "\n".join(map("  ".join, zip(lines, fractions, strict=True)) if fractions else lines)


def as_grid(columns: Columns, name: str) -> str:
    """One column of a full table, with its first number down the side and its second on top."""
    down, across, *_ = columns
    sides, tops = (list(dict.fromkeys(columns[axis])) for axis in (down, across))
    body = [[top, *columns[name][place :: len(tops)]] for place, top in enumerate(tops)]
    grid = [[f"{down} \\ {across}", *sides], *body]
    return "\n".join(_aligned([list(map(_cell_text, column)) for column in grid]))


def _aligned(columns: Sequence[list[str]]) -> Iterable[str]:
    widths = [max(map(len, column)) for column in columns]
    return ("  ".join(map(str.rjust, row, widths)) for row in zip(*columns, strict=True))
