"""Terms printed row by row, perhaps behind labels such as "[3]", "3:" or "Row 3:"."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from oeisgen._errors import FormatError
from oeisgen._findings import Tell
from oeisgen._formats.bfile_lines import GROUPED_AMOUNT
from oeisgen._formats.decimals import NUMBER
from oeisgen._formats.lists import Number, counts_up, pairs_or_rows, parse_list, with_commas
from oeisgen._formats.text import Line, quoted

_K = r"-?[0-9]{1,18}+"
ROW_LABEL = re.compile(
    rf"\s*+(?:(?P<bracketed>\[ *+{_K}(?P<matrix>,)? *+\])[:,]?"
    rf"|(?P<worded>(?:row *+(?:n *+= *+)?|n *+= *+){_K}) *+(?:[:|=]|->|,?(?=\s*+[\[{{]))"
    rf"|\(?{_K} *+(?:[:|)=]|->|,?(?=\s*+[\[{{]))|[a-z]++[(\[]{_K}[)\]] *+:?=(?= *+[\[{{]))"
    r"""(?=\s*+(?:[\[{(]\s*+(?:[\]})]|$)|[\[{("\s]*+(?:[-+\u2212]?[0-9]|f?mpz|np\.)))""",
    re.IGNORECASE,
)
_NUMBER = re.compile(rf"(?<![\w.]){NUMBER}")
_BARE_ROW = re.compile(r"[-+\u22120-9\s,;.]++")
_PADDING = ",; \t"  # a spreadsheet fills short rows with empty cells
_AND_SO_ON = re.compile(r"\s*+(?:\.\.\.|\u2026|etc)[\s.;]*+")


class _Row(NamedTuple):
    line: int
    label: re.Match[str] | None
    text: str

    @property
    def number(self) -> int:
        return int(re.findall(_K, self.label[0])[0]) if self.label else 0

    @property
    def name(self) -> str:
        named = self.label and re.match(r"\s*+(\w++)[(\[]-?[0-9]++[)\]]", self.label[0])
        return named[1] if named else ""

    @property
    def is_list(self) -> bool:
        return self.text.lstrip()[:1] in ("[", "{", "(")


def are_rows(sample: list[str], separator: str | None) -> bool:
    """As opposed to a table, whose rows are all as wide, and to one list."""
    rows = list(_rows(_without_dots(list(enumerate(sample)))))
    if not rows:
        return False
    if label := rows[0].label:
        first = rows[0].text.rstrip()
        if len(re.findall(r"[\[{]", first)) > 1 or (label[0][-1], first[-1:]) == (",", ","):
            return False  # a list of lists
        is_repeated = any(row.label for row in rows[1:])
        if label["bracketed"] or (is_repeated and (label["worded"] or rows[0].is_list)):
            return True
    elif not all(_BARE_ROW.fullmatch(row.text) for row in rows):
        return False
    else:
        firsts = [next(iter(_NUMBER.findall(row.text)), "") for row in rows]
        may_be_labels = not _are_closed(rows) or len(_NUMBER.findall(rows[0].text)) > 1
        if may_be_labels and counts_up(firsts):
            return False
    return _are_ragged(rows, separator)


def parse_rows(
    lines: list[Line], path: str, separator: str | None, note: Tell
) -> list[list[Number]]:
    """Rows of one number (a term) or two (an index and a term)."""
    kept = _without_dots(lines)
    if len(kept) < len(lines):
        note(f"Line {lines[-1][0]}, {quoted(lines[-1][1].strip())}, was skipped.")
    rows = list(_rows(kept))
    terms = [_terms(row, path, separator) for row in rows]
    if not (label := rows[0].label):
        return _flattened(terms, note)
    if unlabelled := next((row for row in rows if not row.label), None):
        raise FormatError(path, unlabelled.line, "this row has no label, as the others have")
    may_be_positions = label["bracketed"] and not label["matrix"] and not rows[0].is_list
    if may_be_positions and (vectors := _vectors(rows, terms)):
        if vectors[1:]:
            return pairs_or_rows(vectors, rows[0].line, path, note)
        return [[number] for number in vectors[0]]
    _require_every_label(rows, path)
    widths = set(map(len, terms))
    if label["matrix"]:
        return pairs_or_rows(terms, rows[0].line, path, note)
    if widths == {1} and not rows[0].is_list:
        return [
            [Number(row.line, str(row.number)), *each]
            for row, each in zip(rows, terms, strict=True)
        ]
    is_triangle = len(widths) > 1 and (rows[0].is_list or _are_ragged(rows, separator))
    is_one_row = not rows[1:] and not GROUPED_AMOUNT.fullmatch(rows[0].text.strip())
    if widths != {1} and not (is_triangle or is_one_row):
        reason = "these are neither the rows of a triangle, nor one term to a label"
        raise FormatError(path, rows[0].line, f"{reason}; save the terms as one list")
    return _flattened(terms, note)


def _require_every_label(rows: list[_Row], path: str) -> None:
    for before, row in pairwise(rows):
        if row.name != before.name:
            reason = f"the lines belong to two sequences, {before.name!r} and {row.name!r}"
            raise FormatError(path, row.line, f"{reason}; keep only one of them")
        if row.number != before.number + 1:
            reason = f"the label {row.number} follows {before.number}, so terms are missing"
            raise FormatError(path, row.line, f"{reason} or out of order")


def _without_dots(lines: list[Line]) -> list[Line]:
    """The OEIS ends the rows of an example with dots, or with "etc."."""
    if not lines[1:]:
        return lines
    (number, last), before = lines[-1], lines[:-1]
    row, semicolon, rest = last.rpartition(";")
    if _AND_SO_ON.fullmatch(last):
        return before
    return [*before, (number, row + semicolon)] if _AND_SO_ON.fullmatch(rest) else lines


def _rows(lines: list[Line]) -> Iterator[_Row]:
    """A row goes on after a comma, if labels or semicolons show where rows end."""
    is_labelled = bool(lines and ROW_LABEL.match(lines[0][1]))
    may_go_on = is_labelled or any(text.rstrip().endswith(";") for _, text in lines)
    groups: list[tuple[int, re.Match[str] | None, list[str]]] = []
    for number, text in lines:
        label = ROW_LABEL.match(text) if is_labelled else None
        after_a_break = bool(groups) and groups[-1][2][-1].rstrip().endswith((",", "["))
        if may_go_on and groups and not label and (after_a_break or text.strip() == "]"):
            groups[-1][2].append(text)
        else:
            groups.append((number, label, [text[label.end() if label else 0 :]]))
    return (_Row(number, label, "\n".join(parts)) for number, label, parts in groups)


def _are_closed(rows: list[_Row]) -> bool:
    """Each by a semicolon, which the last may lack."""
    texts = [row.text.rstrip() for row in rows]
    return all(text.endswith(";") for text in texts[:-1]) and not any(
        ";" in text[:-1] for text in texts
    )


def _are_ragged(rows: list[_Row], separator: str | None) -> bool:
    """By design, and not since a row of a table is spoilt or a column has grouped digits."""
    widths = [len(_NUMBER.findall(row.text)) for row in rows]
    wide = [row.text.strip(_PADDING) for row, width in zip(rows, widths, strict=True) if width > 1]
    if len(set(widths)) < 2 or (separator is None and all(map(GROUPED_AMOUNT.fullmatch, wide))):
        return False
    steps = {after - before for before, after in pairwise(widths)}
    if len(steps) == 1 and len(rows) > 2 and widths[0] < widths[1]:
        return True
    is_marked = rows[0].label is not None or _are_closed(rows)
    is_listed = all(", " in text for text in wide) and (_are_closed(rows) or widths == [1, 2])
    return is_marked and (len(set(widths)) > 2 or is_listed)


def _terms(row: _Row, path: str, separator: str | None) -> list[Number]:
    text = row.text.strip().rstrip(_PADDING)
    if re.fullmatch(r'"[^"]*+"', text):  # as R prints a string
        text = text[1:-1]
    items = parse_list(
        with_commas(text, row.line, path, separator), row.line, path, lambda note: None
    )
    if any(len(item) != 1 for item in items):
        raise FormatError(path, row.line, f"{quoted(row.text.strip())} is not a row of terms")
    return [item[0] for item in items]


def _vectors(rows: list[_Row], terms: list[list[Number]]) -> list[list[Number]] | None:
    """R labels each line with the position of its first term, from 1 in each vector."""
    vectors: list[list[Number]] = []
    for row, numbers in zip(rows, terms, strict=True):
        if "," in row.text and GROUPED_AMOUNT.fullmatch(row.text.strip()):  # R prints no commas
            return None
        if row.number == 1:
            vectors.append([])
        elif not vectors or row.number != len(vectors[-1]) + 1:
            return None
        vectors[-1] += numbers
    return vectors


def _flattened(rows: list[list[Number]], note: Tell) -> list[list[Number]]:
    note(f"The terms were read from {len(rows)} rows, one after the other.")
    return [[number] for row in rows for number in row]
