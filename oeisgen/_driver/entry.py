"""An entry built from a sequence's definition. Nothing in it is made up."""

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from math import isqrt

from oeisgen._catalog.references import references_for, shipped_reference
from oeisgen._driver.old_file import OldFile
from oeisgen._driver.run import Run
from oeisgen._driver.span import Span, plan_span
from oeisgen._errors import DefinitionError, FormatError, MismatchError, UsageError
from oeisgen._findings import Finding
from oeisgen._formats.bfile_reader import NO_TERMS, scan_bfile
from oeisgen._formats.entry import DATA_TAGS, Entry, Field
from oeisgen._formats.entry_writer import DATA_TARGET, MIN_TERMS, second_offset, wrap_data
from oeisgen._formats.names import Author
from oeisgen._formats.text import open_text
from oeisgen._integers import brief, require_integer, to_decimal, to_decimals
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.tables import Array, Table

_MAX_DATA = 10_000  # terms
_SECOND_OFFSET_SEARCH = 10_000  # terms
_SHAPE_ROWS = 6  # at least


def build_entry(
    sequence: Sequence,
    *,
    n: int | None = None,
    count: int | None = None,
    rows: int | None = None,
    author: str | None = None,
    b_file: str | None = None,
    warn: Callable[[str], None],
) -> Entry:
    """Raises MismatchError if a term disagrees with the published ones or with `b_file`."""
    if not sequence.title:
        raise DefinitionError(f"{sequence.name} needs a docstring, whose first line is its title")
    signature = None if author is None else Author.parse(author)
    data = _data(sequence, n, count, rows)
    negative, last, links = min(data) < 0, sequence.offset + len(data) - 1, []
    if len(data) < MIN_TERMS and last != sequence.last:
        warn(f"DATA has fewer than the {MIN_TERMS} terms that the OEIS asks for")
    if b_file is not None:
        run, negative_in_file = _run_beside(sequence, b_file)
        if run.last < last:
            warn(f"{b_file} has fewer terms than DATA")
        if not _is_strict(b_file):
            warn(f"{b_file} is not fit to upload; `oeisgen check` says why")
        negative, last = negative or negative_in_file, max(last, run.last)
        links = [run.link_line(signature.plain if signature else None)]
    position = second_offset(data) or second_offset(islice(sequence, _SECOND_OFFSET_SEARCH)) or 1
    lines = [
        ("I", ""),
        *zip(DATA_TAGS, wrap_data(to_decimals(data)), strict=False),
        ("N", sequence.title),
        *(("H", link) for link in links),
        *(("F", line) for formula in sequence.formulas for line in formula.splitlines()),
        *([("Y", f"Cf. {', '.join(sequence.crossrefs)}.")] if sequence.crossrefs else []),
        ("K", ",".join(_keywords(sequence, negative, last, len(data)))),
        ("O", f"{sequence.offset},{position}"),
        *([("A", signature.signed)] if signature else []),
    ]
    return Entry(sequence.name, tuple(Field(*line) for line in lines))


def _data(sequence: Sequence, n: int | None, count: int | None, rows: int | None) -> list[int]:
    """The requested terms; by default as many as the OEIS has, or else as many as it likes."""
    offset = sequence.offset
    span = plan_span(sequence, n=n, count=count, rows=rows, default_last=offset + DATA_TARGET)
    if span.last is not None:
        require_integer("the number of terms in DATA", span.last - offset + 1, limit=_MAX_DATA)
    # Every published term is compared, however few DATA shows.
    if ends := [max(reference.terms) for reference in references_for(sequence)]:
        for _ in Run(sequence, Span(offset, max(ends))):
            pass
    run = Run(sequence, span)
    terms = (term for block in run for term in block.terms)
    shipped = shipped_reference(sequence.name)
    if span.requested:
        data = list(terms)
    elif shipped and shipped.opening():
        data = list(islice(terms, len(shipped.opening())))
    else:
        data = list(_filling_data(terms))
    if run.fell_short or not data:
        raise UsageError(f"{sequence.name}: {run.early_end}")
    return data


def _filling_data(terms: Iterator[int]) -> Iterator[int]:
    length = -len(", ")
    for position, term in enumerate(terms, start=1):
        length += len(", ") + len(to_decimal(term))
        if length > DATA_TARGET and position > MIN_TERMS:
            return
        yield term


def _run_beside(sequence: Sequence, path: str) -> tuple[Run, bool]:
    """Recompute a b-file's terms; the finished run, and whether any was negative."""
    with closing(OldFile(path)) as file:
        if not file.indices:
            raise FormatError(path, None, NO_TERMS)
        if file.indices.start != sequence.offset:
            raise MismatchError(
                f"{path} starts at n = {brief(file.indices.start)}, "
                f"but {sequence.name} starts at n = {sequence.offset}"
            )
        last = file.indices[-1]
        run, negative = Run(sequence, plan_span(sequence, n=last, default_last=last)), False
        for block in run:
            negative |= min(block.terms) < 0
            for _ in file.merge(block):
                pass
    if run.fell_short:
        raise MismatchError(f"{path} goes to n = {brief(last)}, but {run.early_end}")
    return run, negative


def _is_strict(path: str) -> bool:
    with open_text(path) as source:
        return not any(isinstance(item, Finding) for item in scan_bfile(source, path))


def _keywords(sequence: Sequence, negative: bool, last: int, shown: int) -> list[str]:
    """Sign, shape and extent are derived; a declared `sign` holds for terms not yet shown."""
    derived = ["sign" if negative or "sign" in sequence.keywords else "nonn"]
    if isinstance(sequence, Table):
        derived.append("tabl" if _is_regular(sequence, shown) else "tabf")
    if sequence.last is not None:
        derived += ["fini", "full"] if last == sequence.last else ["fini"]
    shapes = ("tabl", "tabf") if isinstance(sequence, Table) else ()
    declared = [word for word in sequence.keywords if word not in ("nonn", *shapes)]
    return list(dict.fromkeys(derived + declared))


def _is_regular(table: Table, shown: int) -> bool:
    """Whether the rows in DATA have 1, 2, 3, ... terms; a declared `tabf` covers later ones."""
    if isinstance(table, Array):
        return True
    rows = islice(table._stream(table.offset), max(_SHAPE_ROWS, isqrt(2 * shown)))
    return "tabf" not in table.keywords and all(
        len(block.terms) == length and block.row == table.offset + length - 1
        for length, block in enumerate(rows, start=1)
    )
