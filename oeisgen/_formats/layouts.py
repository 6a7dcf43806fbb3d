"""Telling how another program laid out its terms, and reading them as rows of numbers."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise

from oeisgen._errors import FormatError, UsageError
from oeisgen._findings import Tell
from oeisgen._formats.bfile_lines import GROUPED_AMOUNT, Comment, Pairs
from oeisgen._formats.columns import Table
from oeisgen._formats.decimals import NUMBER
from oeisgen._formats.headings import (
    begins_data,
    is_comment,
    refuse_earlier_row,
    refuse_earlier_term,
    refuse_listed_terms,
)
from oeisgen._formats.hints import Hints
from oeisgen._formats.lists import (
    LABELLED_LIST,
    LABELLED_TERMS,
    OPENING,
    Number,
    parse_list,
    with_commas,
)
from oeisgen._formats.patterns import Pattern
from oeisgen._formats.rows import ROW_LABEL, are_rows, parse_rows
from oeisgen._formats.skipping import Skipped
from oeisgen._formats.text import Line, Lines, Text, quoted

# One number (a term) or two (an index and a term), or such rows in bulk, with or without indices.
Row = list[Number] | Pairs

_MAX_LIST = 2 * 10**7  # characters; a list is parsed in memory
_INTEGER = r"[-+\u2212]?[0-9]++"
_BFILE_LINE = re.compile(rf"\s*+{_INTEGER}\s++{_INTEGER}\s*+(#.*)?")


@dataclass
class RowReader:
    """Reads one file. The fields below `note` are filled as the rows are consumed."""

    path: str
    hints: Hints
    note: Tell
    comments: list[Comment] = field(default_factory=list)
    is_list: bool = False
    has_unnamed_indices: bool = False  # as pandas and R write their row numbers

    def is_bfile(self, head: str) -> bool:
        sample = [line for line in _sample(head) if not line.lstrip().startswith("#")]
        return not sample or (not self.hints.given and _BFILE_LINE.fullmatch(sample[0]) is not None)

    def logged_rows(self, source: Text, pattern: str, skipped: Skipped) -> Iterable[Row]:
        """A pattern may itself begin with #, so comments are not told from other lines."""
        lines = self._lines(source, keeps_comments="#" not in pattern)
        return Pattern(pattern).rows(lines, self.path, skipped)

    def rows(self, head: str, source: Text) -> Iterable[Row]:
        sample, lines = _sample(head), self._lines(source)
        opening = _count_headings(sample)
        heading, data = sample[opening - 1] if opening else "", sample[opening:]
        if self.hints.columns is None and data:
            if are_rows(data, self.hints.separator):
                return self._in_memory(lines, opening, by_rows=True)
            if self._is_list(data, heading):
                return self._in_memory(lines, opening, by_rows=False)
        table = Table(lines, self.path, self.hints, self.note)
        self.has_unnamed_indices = table.has_unnamed_indices
        return table.rows()

    def _lines(self, source: Text, keeps_comments: bool = True) -> Iterator[Line]:
        def lines_of(chunk: Lines) -> Iterator[Line]:
            lines = enumerate(chunk.text.split("\n")[:-1], chunk.first)
            return self._uncommented(lines) if keeps_comments and "#" in chunk.text else lines

        return chain.from_iterable(lines_of(item) for item in source if isinstance(item, Lines))

    def _uncommented(self, lines: Iterator[Line]) -> Iterator[Line]:
        for number, text in lines:
            if is_comment(text):
                self.comments.append(Comment(number, text.strip()))
            else:
                yield number, text

    def _is_list(self, sample: list[str], heading: str) -> bool:
        """A list opens with a bracket or a label, or runs on across commas; a table does not."""
        first = sample[0].strip()
        if OPENING.match(first) or LABELLED_TERMS.match(first) or LABELLED_LIST.match(first):
            return True
        if any(0 < heading.count(mark) == first.count(mark) for mark in ",;"):
            return False  # a header over its columns
        if len(sample) > 1:
            runs_on = [line.rstrip().endswith((",", "\\")) for line in sample]
            has_two_columns = first.rstrip(", ").count(",") == 1
            return "," in first and all(runs_on[:-1]) and not (runs_on[-1] and has_two_columns)
        numbers = len(re.findall(NUMBER, first))
        if numbers == 2 and (heading or re.fullmatch(rf"{NUMBER}\s++{NUMBER}", first)):
            return not heading and self.hints.separator is not None
        is_pair = re.fullmatch(rf"{NUMBER} *+[,;] *+{NUMBER}", first)
        if self.hints.separator is None and (is_pair or GROUPED_AMOUNT.fullmatch(first)):
            raise UsageError(
                f"{self.path}: the separator is ambiguous in {quoted(first)}: give --separator if "
                "it stands between terms, or --columns 1,2 for an index and a term"
            )
        return numbers > 1

    def _in_memory(self, lines: Iterator[Line], headings: int, by_rows: bool) -> list[list[Number]]:
        self.is_list = True
        data: list[Line] = []
        heading, size = None, 0
        for number, text in lines:
            if (size := size + len(text) + 1) > _MAX_LIST:
                reason = f"this list is longer than the limit of {_MAX_LIST} characters"
                raise FormatError(self.path, number, f"{reason}; save one term on each line")
            if not text.strip():
                continue
            if not headings:
                data.append((number, text))
                continue
            headings -= 1
            refuse_listed_terms(self.path, (number, text))
            self.note(f"Line {number}, {quoted(text)}, was taken as a heading.")
            heading = (number, text) if re.search(r"\w", text) else heading
        separator = self.hints.separator
        rows = parse_rows(data, self.path, separator, self.note) if by_rows else self._list(data)
        if heading and rows and len(rows[0]) == 2:
            refuse_earlier_row(self.path, heading, [row[0].digits for row in rows[:2]])
        elif heading and (heading[1].rstrip()[-1] in "]}" or not OPENING.match(data[0][1])):
            refuse_earlier_term(self.path, heading, self.note)
        return rows

    def _list(self, lines: list[Line]) -> list[list[Number]]:
        start, parts = lines[0][0], list[str]()
        for number, text in lines:
            parts += [""] * (number - start - len(parts))  # so that each keeps its number
            parts.append(text)
        text = "\n".join(parts).strip()
        if not OPENING.match(text) and (label := LABELLED_LIST.match(text)):
            self.note(f"The label {quoted(label[0].strip())} on line {start} was skipped.")
            text = text[label.end() :]
        text = with_commas(text, start, self.path, self.hints.separator)
        return parse_list(text, start, self.path, self.note)


def _count_headings(sample: list[str]) -> int:
    for place, (text, following) in enumerate(pairwise([*sample, ""])):
        # A labelled list that does not go on, above more lines, can only be a title.
        is_title = (
            LABELLED_LIST.match(text)
            and not (OPENING.match(text) or ROW_LABEL.match(text))
            and (text.rstrip().endswith(("]", "}")) or not re.search(r"[,\[{]", text))
            and following.strip()[:1] not in ("", "]", "}", ",")
        )
        if begins_data(text) and not is_title:
            return place
    return len(sample)


def _sample(head: str) -> list[str]:
    return [line for line in head.split("\n") if line.strip() and not is_comment(line)]
