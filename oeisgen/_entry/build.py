"""An entry built from a sequence's definition. Nothing in it is made up."""

import inspect
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from math import isqrt

from oeisgen._entry.data import EntryTerms
from oeisgen._errors import DefinitionError
from oeisgen._findings import Finding
from oeisgen._formats.bfile_reader import scan_bfile
from oeisgen._formats.entry import DATA_TAGS, Entry, Field
from oeisgen._formats.entry_writer import MIN_TERMS, wrap_data
from oeisgen._formats.names import Author
from oeisgen._formats.text import open_text
from oeisgen._numbers.integers import to_decimals
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.expansion import DecimalExpansion
from oeisgen._sequence.tables import Array, Table, whole_rows

_SHAPE_ROWS = 6  # at least
_EXAMPLE_ROWS = 6  # at most
_EXAMPLE_DIGITS = 50


def build_entry(
    sequence: Sequence,
    *,
    n: int | None,
    count: int | None,
    rows: int | None,
    author: str | None,
    b_file: str | None,
    trust_existing: bool,
    time_limit: float,
    program: str | None,
    warn: Callable[[str], None],
) -> Entry:
    """Raises MismatchError if a term disagrees with the published ones or with `b_file`."""
    if not sequence.title:
        raise DefinitionError(f"{sequence.name} needs a docstring, whose first line is its title")
    signature = None if author is None else Author.parse(author)
    terms = EntryTerms(sequence, time_limit, warn)
    run, negative = (None, False) if b_file is None else terms.take_bfile(b_file, trust_existing)
    data = terms.data(n, count, rows)
    last = sequence.offset + len(data) - 1
    if len(data) < MIN_TERMS and last != sequence.last:
        warn(f"DATA has fewer than the {MIN_TERMS} terms that the OEIS asks for")
    if run and b_file:
        if run.last < last:
            warn(f"{b_file} has fewer terms than DATA")
        if not _is_strict(b_file):
            warn(f"{b_file} is not fit to upload; `oeisgen check` says why")
        last = max(last, run.last)
    # A built-in's docstring tells of oeisgen's method, and its published entry has an example.
    is_own = not type(sequence).__module__.startswith("oeisgen.")
    code = ["(Python)", *program.split("\n")] if program else []
    lines = [
        ("I", ""),
        *zip(DATA_TAGS, wrap_data(to_decimals(data)), strict=False),
        ("N", sequence.title),
        *(("C", comment) for comment in _comments(sequence) if is_own),
        *([("H", run.link_line(signature.plain if signature else None))] if run else []),
        *(("F", line) for formula in sequence.formulas for line in formula.splitlines()),
        *(("e", line) for line in (_example(sequence, data) if is_own else ())),
        *(("o", line.rstrip()) for line in code if line.strip()),
        *([("Y", f"Cf. {', '.join(sequence.crossrefs)}.")] if sequence.crossrefs else []),
        ("K", ",".join(_keywords(sequence, negative or min(data) < 0, last, len(data)))),
        ("O", f"{sequence.offset},{terms.second_offset()}"),
        *([("A", signature.signed)] if signature else []),
    ]
    return Entry(sequence.name, tuple(Field(*line) for line in lines))


def _comments(sequence: Sequence) -> Iterator[str]:
    """The docstring's paragraphs after the title, less its doctests."""
    text = inspect.cleandoc(type(sequence).__doc__ or "").partition("\n")[2]
    for paragraph in map(str.split, text.split("\n\n")):
        if paragraph and ">>>" not in paragraph:
            yield " ".join(paragraph)


def _example(sequence: Sequence, data: list[int]) -> list[str]:
    """The style sheet asks for one of a table or a constant."""
    if isinstance(sequence, DecimalExpansion):
        digits, before = "".join(map(str, data)), sequence.offset
        if not -_EXAMPLE_DIGITS < before < len(digits):
            return []
        digits = ("0" * (1 - before) + digits)[: max(before, 0) + _EXAMPLE_DIGITS]
        return [f"{digits[: max(before, 1)]}.{digits[max(before, 1) :]}..."]
    if isinstance(sequence, Array):
        size = min(_EXAMPLE_ROWS, (whole_rows(len(data)) + 1) // 2)  # a square within DATA
        indices = range(sequence.offset, sequence.offset + size)
        return _tabulated("Array", [[sequence[n, k] for k in indices] for n in indices], ", ...")
    if isinstance(sequence, Table):
        blocks = islice(
            sequence._blocks_towards(sequence.offset), min(_EXAMPLE_ROWS, isqrt(len(data)))
        )
        return _tabulated("Triangle", [list(block.terms) for block in blocks], ";")
    return []


def _tabulated(shape: str, rows: list[list[int]], ending: str) -> list[str]:
    cells = list(map(to_decimals, rows))
    widths = [max(map(len, column)) for column in zip_longest(*cells, fillvalue="")]
    lines = (", ".join(map(str.rjust, row, widths)) + ending for row in cells)
    return [f"{shape} begins:", *(f"  {line}" for line in lines), "  ..."]


def _is_strict(path: str) -> bool:
    with open_text(path) as source:
        return not any(isinstance(item, Finding) for item in scan_bfile(source, path))


def _keywords(sequence: Sequence, negative: bool, last: int, shown: int) -> list[str]:
    """Sign, shape and extent are derived; a declared `sign` holds for terms not yet shown."""
    derived = ["sign" if negative or "sign" in sequence.keywords else "nonn"]
    if isinstance(sequence, Table):
        derived.append("tabl" if _is_regular(sequence, shown) else "tabf")
    if isinstance(sequence, DecimalExpansion):
        derived.append("cons")
    if sequence.last is not None:
        derived += ["fini", "full"] if last == sequence.last else ["fini"]
    shapes = ("tabl", "tabf") if isinstance(sequence, Table) else ()
    declared = [word for word in sequence.keywords if word not in ("nonn", *shapes)]
    return list(dict.fromkeys(derived + declared))


def _is_regular(table: Table, shown: int) -> bool:
    """Whether the rows in DATA have 1, 2, 3, ... terms; a declared `tabf` covers later ones."""
    if isinstance(table, Array):
        return True
    # Rows beyond DATA may be out of reach, so a declared `tabl` is taken at its word for those.
    least = 1 if "tabl" in table.keywords else _SHAPE_ROWS
    rows = islice(table._stream(table.offset), max(least, isqrt(2 * shown)))
    return "tabf" not in table.keywords and all(
        len(block.terms) == length and block.row == table.offset + length - 1
        for length, block in enumerate(rows, start=1)
    )
