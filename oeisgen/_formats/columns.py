"""CSV, spreadsheet exports and bare columns, with their titles and headers."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from oeisgen._errors import FormatError, UsageError
from oeisgen._findings import Tell
from oeisgen._formats.bfile_lines import (
    GROUPED,
    GROUPED_AMOUNT,
    INVISIBLE,
    STRICT_NUMBER,
    Pairs,
    spaced_groups,
    term_fault,
)
from oeisgen._formats.decimals import exact_integer
from oeisgen._formats.headings import (
    SEPARATORS,
    TERM_NAME,
    begins_table,
    has_content,
    heading_or_term,
    plain,
    refuse_earlier_row,
    refuse_earlier_term,
    refuse_listed_terms,
)
from oeisgen._formats.hints import Hints
from oeisgen._formats.lists import Number, counts_up
from oeisgen._formats.text import MAX_LINE, Line, quoted

_SAMPLE = 200  # lines from which the layout is told
_BATCH = 500  # lines that are read in bulk
_EMPTY_CELL = "an empty line in a column may be a missing term; fill it or delete it"
_INDEX_HEADERS = ("n", "index", "i")
_UNNAMED = ("", "Unnamed: 0")
_NUMBERED = re.compile(r"\s*+[,;]0\s*+")  # the header of a column that has only its number
_STRICT_COLUMN = re.compile(rf"(?:{STRICT_NUMBER}\n)++")


class Table:
    """The header and the first row set the shape, so that a later row that differs is an error."""

    def __init__(self, lines: Iterator[Line], path: str, hints: Hints, note: Tell) -> None:
        self._path, self._note = path, note
        self._headings: deque[Line] = deque(maxlen=_SAMPLE)  # those with words
        self._blank: Line | None = None  # the last empty line, until a row accounts for it
        self._name = ""  # of the sequence, if lines read "a(5) = 6"
        self._skipped_to = 0
        lines = self._below_the_headings(lines)
        sample = list(islice(lines, _SAMPLE))
        if not sample:
            reason = "no terms were found: no line begins with a number or a list"
            raise FormatError(path, None, reason)
        self._lines: Iterator[Line] = chain(sample, lines)
        self._first_line = sample[0][0]
        header = self._headings[-1][1] if self._headings else ""
        content = [line for line in sample if has_content(line[1])]
        self._separator = hints.separator or _separator(path, content, header)
        first = self._cells(sample[0])
        self._names = names = self._column_names(len(first), sample[0][1])
        filled = [i for i in range(len(first)) if first[i] or names[i] or hints.columns]
        columns = hints.columns
        self._chosen = [each - 1 for each in columns] if columns else _choose(path, filled, names)
        self._filled = {*filled, *self._chosen}
        index, term = self._chosen[0], self._chosen[-1]
        is_unnamed = not columns and index < term and names[index] in _UNNAMED
        self.has_unnamed_indices = is_unnamed and bool(names[term])
        self._check_headings(content[:3])
        if len(self._chosen) == 1 and _is_double_spaced(sample):
            note("Every second line is empty, and is taken for spacing.")
            self._lines = _single_spaced(self._lines)

    def rows(self) -> Iterator[list[Number] | Pairs]:
        """Rows of one number (a term) or two (an index and a term), in bulk where possible."""
        while batch := list(islice(self._lines, _BATCH)):
            if not self._blank and (pairs := self._in_bulk(batch)):
                yield pairs
                continue
            for line in batch:
                if has_content(line[1]):
                    yield self._row(line)
                elif len(self._chosen) == 1:  # there are no indices to tell
                    self._blank = self._blank or line

    def _below_the_headings(self, lines: Iterator[Line]) -> Iterator[Line]:
        for line in lines:
            if begins_table(line[1]) and (self._headings or not _NUMBERED.fullmatch(line[1])):
                return chain([line], lines)
            if not has_content(line[1]):
                self._blank = line
                continue
            self._skipped_to = line[0]
            if re.search(r"\w", line[1]):
                refuse_listed_terms(self._path, line)
                self._headings.append(line)
                self._blank = None
        return lines

    def _column_names(self, width: int, first_row: str) -> list[str]:
        names = self._cells(self._headings[-1]) if self._headings else []
        # A printed data frame has no name above its row numbers.
        if len(names) == width - 1 > 0 and self._headings[-1][1].startswith((" ", "\t", '"')):
            has_row_names = self._separator in " \t" or first_row.startswith('"')
            return ["", *names] if has_row_names else [""] * width
        return names if len(names) == width else [""] * width

    def _check_headings(self, opening: list[Line]) -> None:
        blank, self._blank = self._blank, None
        if self._headings:
            self._refuse_a_spoilt_row()
            numbers = [row[0].digits for row in map(self._row, opening)]
            if len(self._chosen) == 2:
                for heading in self._headings if numbers else ():
                    refuse_earlier_row(self._path, heading, numbers)
            elif not self._names[1:]:
                refuse_earlier_term(self._path, self._headings[-1], self._note)
            shown = quoted(self._headings[-1][1])
            self._note(f"The text up to line {self._skipped_to}, {shown}, was taken as a heading.")
        elif self._skipped_to:
            self._note(f"The text up to line {self._skipped_to} was taken as a heading.")
        if blank and len(self._chosen) == 1:
            if blank[1].strip():  # an empty cell, in quotes or between separators
                raise FormatError(self._path, blank[0], _EMPTY_CELL)
            self._note(
                f"Warning: line {blank[0]} is empty; if a term is missing, every index is wrong."
            )

    def _refuse_a_spoilt_row(self) -> None:
        """A spoilt first row must not pass for a heading, nor a column of indices for terms."""
        (number, text), names, term = self._headings[-1], self._names, self._chosen[-1]
        name = "".join(names[term : term + 1]) or (text if len(self._chosen) == 1 else "")
        if (
            number + 1 == self._first_line
            and not _NUMBERED.fullmatch(text)
            and re.fullmatch(r"(\S+ )?-?[0-9]+", name.strip())
        ):
            raise heading_or_term(self._path, (number, text))
        if len(names) == 1 and name.lower() in _INDEX_HEADERS:
            reason = "the only column is that of the indices; if it holds the terms, call it a(n)"
            raise FormatError(self._path, number, reason)

    def _in_bulk(self, batch: list[Line]) -> Pairs | None:
        """None unless the lines are plainly sound; `_row` then reads them, or names the fault."""
        numbers, texts = zip(*batch, strict=True)
        if self._separator == " ":
            cells: Iterator[list[str]] = map(str.split, texts)
        else:
            cells = csv.reader(texts, delimiter=self._separator, skipinitialspace=True)
        try:
            columns = list(zip(*cells, strict=True))
        except (csv.Error, ValueError):
            return None
        if (
            TERM_NAME.match(texts[0])
            or len(columns) <= max(self._chosen)
            or len(columns[0]) != numbers[-1] - numbers[0] + 1
            or any(any(column) for i, column in enumerate(columns) if i not in self._filled)
        ):
            return None
        chosen = [list(columns[i]) for i in self._chosen]
        if not all(_STRICT_COLUMN.fullmatch("\n".join(column) + "\n") for column in chosen):
            return None
        return Pairs(numbers[0], chosen[0] if chosen[1:] else [], chosen[-1])

    def _row(self, line: Line) -> list[Number]:
        number, text = line
        if self._blank:
            raise FormatError(self._path, self._blank[0], _EMPTY_CELL)
        if named := TERM_NAME.match(text):
            self._name = self._name or named[1]
            if named[1] != self._name:
                reason = f"the lines belong to two sequences, {self._name} and {named[1]}"
                advice = f'pick one, as with --pattern "{_pattern_for(named)}"'
                raise FormatError(self._path, number, f"{reason}; {advice}")
        cells = self._cells(line)
        if any(cell for i, cell in enumerate(cells) if i not in self._filled):
            rest = self._separator.join(cell for cell in cells[self._chosen[-1] :] if cell)
            grouped = GROUPED.fullmatch(rest)
            reason = term_fault(rest)[1] if grouped else f"{quoted(text)} has too many columns"
            if len(self._filled) == 1 and not (grouped or re.search("[A-Za-z]", text)):
                reason += "; if the lines are the rows of a triangle, end each with a semicolon"
            raise FormatError(self._path, number, reason)
        return [_number(self._path, number, cells, column) for column in self._chosen]

    def _cells(self, line: Line) -> list[str]:
        text = plain(line[1])
        if self._separator == " ":
            return [cell.strip(f'"{INVISIBLE}') for cell in text.split()]
        if '"' not in text:
            cells = text.split(self._separator)
        else:
            limit = csv.field_size_limit(MAX_LINE)
            try:
                cells = next(csv.reader([text], delimiter=self._separator, skipinitialspace=True))
            except (csv.Error, ValueError) as error:
                raise FormatError(self._path, line[0], f"this line is not CSV: {error}") from None
            finally:
                csv.field_size_limit(limit)
        # A spreadsheet keeps all the digits of a long number only as text: '123 or ="123".
        return [re.sub(r"""^'|^="(.*)"$""", r"\1", cell.strip().strip(INVISIBLE)) for cell in cells]


def _pattern_for(named: re.Match[str]) -> str:
    """For lines that begin like this one, as "a(5) =" does."""
    before, after = named.string[: named.start(2)], named.string[named.end(2) : named.end()]
    return f"{before.lstrip()}{{n}}{after} {{a}}"


def _is_double_spaced(sample: list[Line]) -> bool:
    is_filled = [bool(text.strip()) for _, text in sample]
    if len(sample) <= 4 or not all(is_filled[::2]) or any(is_filled[1::2]):
        return False
    # Otherwise they are indices, each with its term wrapped below it.
    return not counts_up([text.strip(f"{SEPARATORS} ") for _, text in sample[::4]])


def _single_spaced(lines: Iterator[Line]) -> Iterator[Line]:
    """A second empty line in a row stays, and so is still refused."""
    follows_a_term = False
    for line in lines:
        if line[1].strip() or not follows_a_term:
            yield line
        follows_a_term = bool(line[1].strip())


def _separator(path: str, sample: list[Line], header: str) -> str:
    """A separator that the first row has outside quotes; white space is the last resort."""
    line, text = sample[0] if sample else (1, "")
    bare = re.sub(r'"[^"]*+"', "", plain(text))
    separator = next((each for each in SEPARATORS if each in bare), " ")
    if separator == "\t" and not any("\t\t" in each.strip() for _, each in sample):
        return "\t" if header.count("\t") == text.count("\t") or '"' in text else " "
    grouped = all(GROUPED_AMOUNT.fullmatch(each.strip()) for _, each in sample)
    has_two_names = re.search(r'(?i)^"?(n|k|i|index)"?,|,\S', header)
    if separator == "," and ((grouped and not has_two_names) or header.strip() == "a(n)"):
        raise UsageError(
            f"{path}:{line}: the separator is ambiguous: {quoted(text)} may be one number; "
            "if the comma separates numbers, give --separator ,"
        )
    has_two_names = re.match(r"(?i)\s*+(n|k|i|index)\s++\S", header)
    spaced = None if has_two_names else spaced_groups(each for _, each in sample)
    if re.fullmatch(r'"[-0-9]++\s[0-9]{3}"', text):
        spaced = text  # one cell
    if spaced:
        raise UsageError(
            f"{path}:{line}: the separator is ambiguous: {quoted(spaced)} may be one number; "
            "if the space separates numbers, give --separator space"
        )
    return separator


def _choose(path: str, filled: list[int], names: list[str]) -> list[int]:
    named = {name.lower().replace(" ", ""): i for i, name in enumerate(names)}
    index = next((named[name] for name in _INDEX_HEADERS if name in named), None)
    if index and len(filled) == 3 and names[0] in _UNNAMED and filled[0] == 0:
        filled = filled[1:]  # row numbers, beside the real indices
    if index is None and "a(n)" in named and len(filled) == 2:
        index = next(i for i in filled if i != named["a(n)"])
    if index is not None and "a(n)" in named:
        return [index, named["a(n)"]]
    if len(filled) > 2:
        raise UsageError(
            f"{path} has {len(filled)} columns, so the terms are ambiguous: give --columns I,T for "
            "the index and the term, or --columns T for the terms alone"
        )
    is_swapped = filled[-1:] == [index] and names[filled[0]] not in _UNNAMED
    return filled[::-1] if is_swapped else filled or [0]


def _number(path: str, line: int, cells: list[str], column: int) -> Number:
    if column >= len(cells) or not cells[column]:
        raise FormatError(path, line, f"column {column + 1} is empty, so a number is missing")
    if (digits := exact_integer(cells[column])) is None:
        raise FormatError(path, line, term_fault(cells[column])[1])
    return Number(line, digits)
