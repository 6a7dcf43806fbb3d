"""The plain claims in an entry's examples: single terms, and the rows of a table."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from oeisgen._findings import Remark, Severity
from oeisgen._formats.entry import Entry, Field
from oeisgen._numbers.integers import brief, from_decimal
from oeisgen._sequence.layout import Layout

_NUMBER = r"-?[0-9]{1,1000}"
_TERM = re.compile(r"(?:([aTA])\( *(-?[0-9]{1,9}) *(?:, *([0-9]{1,9}) *)?\) *= *)")
_PLAIN = re.compile(
    rf"({_NUMBER}) *(?=[,;:]|\.(?![0-9.])|$| (?:because|since|as|and|is the|=) |= ?[-0-9(]| \([a-z])"
)
_LAST_SIDE = re.compile(rf"[-+*/^!(). 0-9=]*= *({_NUMBER}) *(?=[,;:]|\.(?![0-9.])|$| [a-z]{{2}})")
_OPENING = re.compile(r" *(?:(?:Thus|So|Hence|Therefore|For example|E\.g\.|We have),? +)?")
_BETWEEN = re.compile(r" *(?:[,;] *(?:and +)?|and +)")
_DENIAL = re.compile(
    r"\b(would|cannot|impossible|if|base|binary|ternary|modulo|instead)\b", re.IGNORECASE
)
_HEADING = re.compile(r"(?i)\b(triangle|table|array|rows)\b.*\b(begins?|starts?|are)\b.{0,60}$")
_LABEL = re.compile(
    r"(?i)^ *(?:(?:row +|n *= *)?[0-9]+ *[:|)]|\[ *[0-9]+ *\]:?(?= *[-\[0-9])|(?:row +|n *= *)[0-9]+)"
)
_ROW = re.compile(r"[-0-9 ,;.|\[\](){}\t]+")
_LEAST_CELLS, _LEAST_SHARE = 5, 0.7  # that must agree, before rows are taken for this table's


class _Row(NamedTuple):
    line: int | None
    numbers: list[int]


Cell = tuple[_Row, int, int]  # a row, a number in it, and the place of its term in DATA


def example_remarks(entry: Entry, terms: list[int], is_required: bool = False) -> Iterator[Remark]:
    if entry.offset is None:
        return
    severity: Severity = "error" if is_required else "warning"
    fields, is_table = entry._tagged("e"), not {"tabl", "tabf"}.isdisjoint(entry.keywords)
    for field in fields if "cons" not in entry.keywords else ():
        for message in _term_faults(field.text, entry.offset, terms, entry.keywords):
            yield field.line, severity, "example-fails", message
    for rows in _tables(fields) if is_table else ():
        cells = _best_cells(rows, terms)
        for row, number, place in [cell for cell in cells if cell[1] != terms[cell[2]]][:1]:
            there = f"DATA has a({entry.offset + place}) = {brief(terms[place])}"
            yield (
                row.line,
                severity,
                "example-fails",
                f"the example's row has {brief(number)} where {there}",
            )


def row_lengths(entry: Entry, terms: list[int]) -> list[int]:
    """Those of an irregular table, as far as its example shows them."""
    for rows in _tables(entry._tagged("e")) if "tabf" in entry.keywords else ():
        for skipped in (0, 1):
            lengths, place = [], 0
            for row in rows:
                numbers = row.numbers[skipped:]
                if terms[place : place + len(numbers)] != numbers:
                    break
                lengths.append(len(numbers))
                place += len(numbers)
            if len(lengths) > 2:
                return lengths
    return []


def _term_faults(text: str, offset: int, terms: list[int], keywords: list[str]) -> Iterator[str]:
    """Only at the beginning of a line, since a later claim may be one that is being refuted."""
    opening = _OPENING.match(text)
    position = opening.end() if opening else 0
    while not _DENIAL.search(text):
        heads = []
        while head := _TERM.match(text, position):
            heads.append(head)
            position = head.end()
        matches = [
            each
            for each in (_PLAIN.match(text, position), _LAST_SIDE.match(text, position))
            if each
        ]
        if not (heads and matches):
            return
        values = {from_decimal(match[1]) for match in matches}
        # The digits of one number may stand in groups.
        grouped = re.match(r"-?[0-9]{1,3}(?:[, ][0-9]{3})+", text[position:])
        values |= {from_decimal(re.sub("[, ]", "", grouped[0]))} if grouped else set()
        for head in heads:
            known = _terms_at(head, offset, terms, keywords)
            if known and values.isdisjoint(known):
                name = head[0].rstrip(" =")
                yield f"the example says {name} = {brief(from_decimal(matches[0][1]))}, but DATA has {brief(known[0])}"
        if not (between := _BETWEEN.match(text, max(match.end() for match in matches))):
            return
        position = between.end()


def _terms_at(head: re.Match[str], offset: int, terms: list[int], keywords: list[str]) -> list[int]:
    """That which it names. For a cell, those of all the usual layouts; none if one is unknown."""
    n = int(head[2])
    if head[3] is None:
        is_known = head[1] == "a" and 0 <= n - offset < len(terms) and "tabf" not in keywords
        return [terms[n - offset]] if is_known else []
    places, k = list[int](), int(head[3])
    for row, column in ((offset, offset), (offset, 0), (offset, 1), (0, 0), (1, 1), (1, 0), (0, 1)):
        i, j = n - row, k - column
        places += [i * (i + 1) // 2 + j] if 0 <= j <= i else []
        places += [(i + j) * (i + j + 1) // 2 + each for each in (i, j) if min(i, j) >= 0]
    if "tabl" not in keywords or not places or places[0] >= len(terms):
        return []
    return (
        [terms[place] for place in places if place < len(terms)]
        if k <= n and max(places[:1]) < len(terms)
        else []
    )


def _tables(fields: list[Field]) -> Iterator[list[_Row]]:
    """The lines of numbers after each heading. A line of column numbers may be among them."""
    for place, field in enumerate(fields):
        if not _HEADING.search(field.text[-200:]):
            continue
        rows: list[_Row] = []
        for count, later in enumerate(fields[place + 1 : place + 200]):
            text = _LABEL.sub("", later.text)
            if _ROW.fullmatch(text) and (numbers := re.findall(_NUMBER, text)):
                rows.append(_Row(later.line, list(map(from_decimal, numbers))))
            elif rows or count > 3:
                break
        yield rows


def _best_cells(rows: list[_Row], terms: list[int]) -> list[Cell]:
    """By the layout that fits best, if that is clearly the one that was meant."""
    best, best_share = list[Cell](), 0.0
    for first_row in (0, 1):
        for first_column in (0, 1):
            cut = [row._replace(numbers=row.numbers[first_column:]) for row in rows[first_row:]]
            for places in _layouts(cut):
                cells = [
                    (row, number, place)
                    for i, row in enumerate(cut)
                    for j, number in enumerate(row.numbers)
                    if (place := places(i, j)) is not None and place < len(terms)
                ]
                agreeing = sum(number == terms[place] for _, number, place in cells)
                wrong = len(cells) - agreeing
                share = agreeing / len(cells) if agreeing >= _LEAST_CELLS else 0
                if (
                    share >= _LEAST_SHARE
                    and (share, len(cells)) > (best_share, len(best))
                    and wrong <= 3
                ):
                    best, best_share = cells, share
    return best


def _layouts(rows: list[_Row]) -> Iterator[Callable[[int, int], int | None]]:
    starts = list(accumulate((len(row.numbers) for row in rows), initial=0))
    yield lambda i, j: starts[i] + j
    yield lambda i, j: i * (i + 1) // 2 + j if j <= i else None
    yield Layout(0, "falling").index_of
    yield Layout(0, "rising").index_of
