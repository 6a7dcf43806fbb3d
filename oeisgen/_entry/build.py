"""An entry built from a sequence's definition. Nothing in it is made up."""

import inspect
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import zip_longest
from math import isqrt

from oeisgen._deadline import checked_time_limit
from oeisgen._entry.data import DEFAULT_SECONDS, EntryTerms
from oeisgen._entry.programs import own_program, program_lines
from oeisgen._errors import DefinitionError, UsageError
from oeisgen._findings import Finding, Tell
from oeisgen._formats.bfile_reader import scan_bfile
from oeisgen._formats.entry import DATA_TAGS, Entry, Field
from oeisgen._formats.entry_writer import MIN_TERMS, wrap_data
from oeisgen._formats.names import Author
from oeisgen._formats.text import open_text, quoted
from oeisgen._library.at_hand import sequence_at_hand
from oeisgen._library.known_terms import Copies, Finder, Surroundings, published_terms
from oeisgen._library.registry import SequenceLike, definition_for
from oeisgen._library.wishes import Wishes
from oeisgen._numbers.integers import to_decimals
from oeisgen._runs.agreement import Agreement
from oeisgen._runs.computation import first_rows
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.definition import Definition, Recipe

_SHAPE_ROWS = 6  # at least
_EXAMPLE_ROWS = 6  # at most
_EXAMPLE_DIGITS = 50
_LINE_BREAKING = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")  # or a control character


@dataclass(frozen=True)
class EntryOptions:
    n: int | None
    count: int | None
    rows: int | None
    author: str | None
    b_file: str | None
    trust_existing: bool
    correcting: bool
    time_limit: float | None
    program: str | None
    workforce: Workforce
    copies: Copies
    wishes: Wishes = Wishes()  # noqa: RUF009


def build_entry(sequence: SequenceLike, options: EntryOptions, tell: Tell) -> Entry:
    """Raises MismatchError if a term disagrees with the known ones or with the b-file."""
    b_file = options.b_file
    if options.trust_existing and b_file is None:
        raise UsageError("--trust-existing needs a file to trust: give --b-file")
    surroundings = Surroundings(options.copies, (b_file,) if b_file else ())
    definition = definition_for(
        sequence_at_hand(sequence, surroundings), surroundings, options.wishes
    )
    definition.refuse_if_conjectured("an entry")
    name, description = definition.name, definition.description
    _check_description(definition, tell)
    signature = None if options.author is None else Author.parse(options.author)
    own = None if options.program and not description.program else own_program(definition, tell)
    code = program_lines(own, options.program, signature)
    at_hand = Finder(name, options.copies, surroundings.in_use).at_hand(definition, tell)
    agreement = Agreement(definition, published_terms(definition), at_hand, options.correcting)
    has_range = (options.n, options.count, options.rows) != (None, None, None)
    is_default = options.time_limit is None and not has_range
    seconds = checked_time_limit(DEFAULT_SECONDS if is_default else options.time_limit)
    terms = EntryTerms(definition, b_file, options.trust_existing, seconds, options.workforce, tell)
    with closing(terms.computed):
        data, second_offset = (
            terms.data(options.n, options.count, options.rows),
            terms.second_offset(),
        )
        run = terms.compare(agreement, is_patient=options.time_limit is not None)
    for correction in agreement.corrections():
        tell(correction)
    if len(data) < MIN_TERMS and definition.offset + len(data) - 1 != terms.computed.last:
        tell(f"Warning: DATA has fewer than the {MIN_TERMS} terms that the OEIS asks for.")
    if b_file and not _is_strict(b_file):
        tell(f"Warning: {b_file} is not fit to upload; `oeisgen check` says why.")
    # A built-in's docstring tells of oeisgen's method, and its published entry has an example.
    is_own = not description.is_built_in
    bound = [f"{terms.search_bound}."] if terms.search_bound else []
    formulas = (line for formula in description.formulas for line in formula.splitlines())
    lines = [
        ("I", ""),
        *zip(DATA_TAGS, wrap_data(to_decimals(data)), strict=False),
        ("N", description.title or name),
        *(("C", comment) for comment in _comments(description.text) if is_own),
        *(("C", comment) for comment in bound),
        *([("H", run.link_line(signature.plain if signature else None))] if run else []),
        *(("F", line) for line in formulas if line.strip()),
        *(("e", line) for line in (_example(definition, data) if is_own else ())),
        *(("o", line) for line in code),
        *([("Y", f"Cf. {', '.join(description.crossrefs)}.")] if description.crossrefs else []),
        ("K", ",".join(_keywords(definition, terms, len(data)))),
        ("O", f"{definition.offset},{second_offset}"),
        *([("A", signature.signed)] if signature else []),
    ]
    for tag, text in lines:
        if _LINE_BREAKING.search(text):
            raise DefinitionError(
                f"{name}: the entry's %{tag} line cannot hold a line break or a control "
                f"character, as in {quoted(text)}"
            )
    return Entry(name, tuple(Field(*line) for line in lines))


def _check_description(definition: Definition, tell: Tell) -> None:
    name, description = definition.name, definition.description
    if not description.title and isinstance(definition.owner, Recipe):
        tell(f"Warning: {name} has no title, so its name stands in for one; give --title.")
    elif not description.title:
        raise DefinitionError(f"{name} needs a docstring, whose first line is its title")
    if not re.fullmatch(r"\S+", name) or not name.isprintable():
        raise DefinitionError(f"the name of an entry must be one word, not {name!r}")
    for field in ("keywords", "formulas", "crossrefs"):
        if not all(isinstance(text, str) for text in getattr(description, field)):
            raise DefinitionError(f"{name}: `{field}` must be a tuple of strings")


def _comments(docstring: str) -> Iterator[str]:
    """The paragraphs after the title, less the doctests."""
    text = inspect.cleandoc(docstring).partition("\n")[2]
    for paragraph in map(str.split, text.split("\n\n")):
        if paragraph and ">>>" not in paragraph:
            yield " ".join(paragraph)


def _example(definition: Definition, data: list[int]) -> list[str]:
    """The style sheet asks for one of a table or a constant."""
    offset, layout = definition.offset, definition.layout
    if definition.description.is_constant:
        digits = "".join(map(str, data))
        if not -_EXAMPLE_DIGITS < offset < len(digits):
            return []
        digits = ("0" * (1 - offset) + digits)[: max(offset, 0) + _EXAMPLE_DIGITS]
        return [f"{digits[: max(offset, 1)]}.{digits[max(offset, 1) :]}..."]
    if layout and layout.is_array:
        whole_rows = layout.row_of(offset + len(data)) - offset
        square = range(offset, offset + min(_EXAMPLE_ROWS, (whole_rows + 1) // 2))  # within DATA
        cells = [[data[layout.index_of(n, k) - offset] for k in square] for n in square]
        return _tabulated("Array", cells, ", ...")
    rows = first_rows(definition, min(_EXAMPLE_ROWS, isqrt(len(data)))) if layout else []
    return _tabulated("Triangle", [list(row.terms) for row in rows], ";") if rows else []


def _tabulated(shape: str, rows: list[list[int]], ending: str) -> list[str]:
    cells = list(map(to_decimals, rows))
    widths = [max(map(len, column)) for column in zip_longest(*cells, fillvalue="")]
    lines = (", ".join(map(str.rjust, row, widths)) + ending for row in cells)
    return [f"{shape} begins:", *(f"  {line}" for line in lines), "  ..."]


def _is_strict(path: str) -> bool:
    with open_text(path) as source:
        return not any(isinstance(item, Finding) for item in scan_bfile(source, path))


def _keywords(definition: Definition, terms: EntryTerms, shown: int) -> list[str]:
    """Sign, shape and extent are derived; a declared `sign` holds for terms not yet shown."""
    keywords, last = definition.description.keywords, terms.computed.last
    derived = ["sign" if terms.has_negative or "sign" in keywords else "nonn"]
    if definition.layout:
        derived.append("tabl" if _is_regular(definition, shown) else "tabf")
    if definition.description.is_constant:
        derived.append("cons")
    if last is not None:
        derived += ["fini", "full"] if terms.reached == last else ["fini"]
    if terms.search_bound:
        derived.append("more")
    shapes = ("tabl", "tabf") if definition.layout else ()
    declared = [word for word in keywords if word not in ("nonn", *shapes)]
    return list(dict.fromkeys(derived + declared))


def _is_regular(table: Definition, shown: int) -> bool:
    """Whether the rows in DATA have 1, 2, 3, ... terms; a declared `tabf` covers later ones."""
    if table.regular_layout:
        return table.regular_layout.growth == 1
    if "tabf" in table.description.keywords:
        return False
    # Rows beyond DATA may be out of reach, so a declared `tabl` is taken at its word for those.
    rows = first_rows(table, max(1 if table.declared_layout else _SHAPE_ROWS, isqrt(2 * shown)))
    return bool(rows) and all(len(row.terms) == length for length, row in enumerate(rows, start=1))
