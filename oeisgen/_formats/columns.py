"""CSV, spreadsheet exports and bare columns, with their titles and headers."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from oeisgen._errors import FormatError, UsageError
from oeisgen._formats.bfile_lines import GROUPED, INVISIBLE, MINUS_SIGNS, strict_integer, term_fault
from oeisgen._formats.lists import Number
from oeisgen._formats.text import MAX_LINE, quoted

Line = tuple[int, str]

_SEPARATORS = "\t;,|:="
_SAMPLE = 200  # lines from which the layout is told
_EMPTY_CELL = "an empty line in a column may be a missing term; fill it or delete it"
_INDEX_HEADERS = ("n", "index", "i")
# Text that stands for a lost term must never pass for a title.
_LOST = re.compile(
    r"[-+$]?(nan|(complex)?inf(inity)?|z?oo|none|null|na|n/a|true|false|indeterminate|undefined"
    r"|failed|overflow|err(or|:\d+))",
    re.IGNORECASE,
)


def begins_data(text: str) -> bool:
    """Whether a line belongs to the table, and is no title or header."""
    cells = re.split(f"[{_SEPARATORS}]", _plain(text).replace('"', ""))
    first = next((cell.strip() for cell in cells if cell.strip()), "")
    if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}.*|[0-9]+(?: +[^\W\d]{2,}){2,}.*", first):
        return False
    if _has_content(text) and not re.search(r"[^\W\d_]", text):  # a heading has a letter
        return not re.fullmatch(r"[-=_*+|: \t]{3,}", text)  # or else is a ruled line
    return bool(re.match(r"[-+'$]?[\d?.#]", first) or _LOST.fullmatch(first))


def parse_columns(
    lines: Iterable[Line],
    path: str,
    separator: str | None,
    columns: tuple[int, ...] | None,
    note: Callable[[str], None],
) -> Iterator[list[Number]]:
    """Rows of one number (a term) or two (an index and a term); `columns` count from 1."""
    lines = iter(lines)
    title: Line | None = None
    blank: Line | None = None
    for line in lines:
        # pandas heads an unnamed column with 0.
        if begins_data(line[1]) and (title or line[1].strip() != ",0"):
            lines = chain([line], lines)
            break
        if not _has_content(line[1]):
            blank = line
        elif re.search(r"\w", line[1]):
            refuse_heading_with_terms(path, line)
            title, blank = line, None
    sample = list(islice(lines, _SAMPLE))
    if not sample:
        raise FormatError(path, None, "no terms were found: no line begins with a number or a list")
    header = title[1] if title else ""
    separator = separator or _separator(
        path, [line for line in sample if _has_content(line[1])], header
    )
    # The header and the first row set the shape, so that a later row that differs is an error.
    first = _cells(path, sample[0], separator)
    names = _cells(path, title, separator) if title else []
    names = names if len(names) == len(first) else [""] * len(first)
    filled = [i for i in range(len(first)) if first[i] or names[i] or columns]
    chosen = [column - 1 for column in columns] if columns else _choose(path, filled, names)
    if title:
        _require_heading(path, title, sample[0][0], names, chosen)
        note(f"The text up to line {title[0]}, {quoted(header)}, was taken as a heading.")
    if blank and len(chosen) == 1:
        if blank[1].strip():  # an empty cell, in quotes or between separators
            raise FormatError(path, blank[0], _EMPTY_CELL)
        note(f"Warning: line {blank[0]} is empty; if a term is missing, every index is wrong.")
    yield from _numbers(path, chain(sample, lines), separator, chosen, {*filled, *chosen})


def refuse_heading_with_terms(path: str, line: Line) -> None:
    if re.search(r"[0-9], ?-?[0-9]++, ?-?[0-9]|[(\[{]-?[0-9]++[)\]}]\s*+$", _plain(line[1])):
        raise _heading_or_term(path, line)


def _heading_or_term(path: str, line: Line) -> FormatError:
    reason = f"{quoted(line[1])} may be a heading or a term; correct it, or begin it with '# '"
    return FormatError(path, line[0], reason)


def _require_heading(path: str, line: Line, data: int, names: list[str], chosen: list[int]) -> None:
    """A spoilt first row must not pass for a heading, nor a column of indices for terms."""
    number, text = line
    name = "".join(names[chosen[-1] : chosen[-1] + 1]) or (text if len(chosen) == 1 else "")
    if (
        number + 1 == data
        and text.strip() != ",0"
        and re.fullmatch(r"(\S+ )?-?[0-9]+", name.strip())
    ):
        raise _heading_or_term(path, line)
    if len(names) == 1 and name.lower() in _INDEX_HEADERS:
        raise FormatError(path, number, "the only column is that of the indices")


def _plain(text: str) -> str:
    """Programs print "a(5) = 6" and "5 -> 6" for a pair."""
    text = text.translate(MINUS_SIGNS).strip(INVISIBLE)
    return re.sub(r"^\s*[A-Za-z]\w*[(\[](-?[0-9]+)[)\]] *=", r"\1=", text).replace("->", "=")


def _has_content(text: str) -> bool:
    return bool(text.strip(f'{_SEPARATORS}"{INVISIBLE} \u00a0').strip())


def _separator(path: str, sample: list[Line], header: str) -> str:
    """A separator that the first row has outside quotes; white space is the last resort."""
    line, text = sample[0] if sample else (1, "")
    bare = re.sub(r'"[^"]*+"', "", _plain(text))
    separator = next((each for each in _SEPARATORS if each in bare), " ")
    if separator == "\t" and not any("\t\t" in each.strip() for _, each in sample):
        return "\t" if header.count("\t") == text.count("\t") or '"' in text else " "
    grouped = all(GROUPED.fullmatch(each.strip()) for _, each in sample)
    has_two_names = re.search(r'(?i)^"?(n|k|i|index)"?,|,\S', header)
    if separator == "," and ((grouped and not has_two_names) or header.strip() == "a(n)"):
        raise UsageError(
            f"{path}:{line}: the separator is ambiguous: {quoted(text)} may be one number; "
            "if the comma separates numbers, give --separator ,"
        )
    return separator


def _cells(path: str, line: Line, separator: str) -> list[str]:
    text = _plain(line[1])
    if separator == " ":
        return [cell.strip(f'"{INVISIBLE}') for cell in text.split()]
    if '"' not in text:
        cells = text.split(separator)
    else:
        limit = csv.field_size_limit(MAX_LINE)
        try:
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
        except (csv.Error, ValueError) as error:
            raise FormatError(path, line[0], f"this line is not CSV: {error}") from None
        finally:
            csv.field_size_limit(limit)
    # A spreadsheet keeps all the digits of a long number only as text: '123 or ="123".
    return [re.sub(r"""^'|^="(.*)"$""", r"\1", cell.strip().strip(INVISIBLE)) for cell in cells]


def _choose(path: str, filled: list[int], names: list[str]) -> list[int]:
    named = {name.lower().replace(" ", ""): i for i, name in enumerate(names)}
    index = next((named[name] for name in _INDEX_HEADERS if name in named), None)
    if index is None and "a(n)" in named and len(filled) == 2:
        index = next(i for i in filled if i != named["a(n)"])
    if index is not None and "a(n)" in named:
        return [index, named["a(n)"]]
    if len(filled) > 2:
        raise UsageError(
            f"{path} has {len(filled)} columns, so the terms are ambiguous: give --columns I,T for "
            "the index and the term, or --columns T for the terms alone"
        )
    return filled[::-1] if filled[-1:] == [index] else filled or [0]


def _numbers(
    path: str, lines: Iterable[Line], separator: str, chosen: list[int], filled: set[int]
) -> Iterator[list[Number]]:
    blank = None
    for number, text in lines:
        if not _has_content(text):
            blank = blank or number
            continue
        if blank and len(chosen) == 1:  # there are no indices to tell
            raise FormatError(path, blank, _EMPTY_CELL)
        cells = _cells(path, (number, text), separator)
        if any(cell for i, cell in enumerate(cells) if i not in filled):
            rest = separator.join(cell for cell in cells[chosen[-1] :] if cell)
            grouped = GROUPED.fullmatch(rest)
            reason = term_fault(rest)[1] if grouped else f"{quoted(text)} has too many columns"
            raise FormatError(path, number, reason)
        yield [_number(path, number, cells, column) for column in chosen]


def _number(path: str, line: int, cells: list[str], column: int) -> Number:
    if column >= len(cells) or not cells[column]:
        raise FormatError(path, line, f"column {column + 1} is empty, so a number is missing")
    if (digits := strict_integer(cells[column])) is None:
        raise FormatError(path, line, term_fault(cells[column])[1])
    return Number(line, digits)
