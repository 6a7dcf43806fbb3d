"""An entry built from a sequence's definition. Nothing in it is made up."""

import inspect
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import zip_longest
from math import isqrt

from oeisgen._builtin.shipped import shipped_terms
from oeisgen._entry.data import EntryTerms
from oeisgen._entry.formulas import declared_lines, is_written_in, require_true
from oeisgen._entry.lines import Lines
from oeisgen._entry.options import EntryOptions, defining_entry
from oeisgen._entry.programs import besides, own_program
from oeisgen._errors import DefinitionError
from oeisgen._findings import Tell
from oeisgen._formats.entry import DATA_TAGS, Entry
from oeisgen._formats.entry_writer import MIN_TERMS, wrap_data
from oeisgen._formats.names import is_a_number
from oeisgen._library.registry import SequenceLike
from oeisgen._numbers.integers import to_decimals
from oeisgen._runs.computation import first_rows
from oeisgen._sequence.definition import Definition, Recipe

_SHAPE_ROWS = 6  # at least
_EXAMPLE_ROWS = 6  # at most
_EXAMPLE_DIGITS = 50


def build_entry(sequence: SequenceLike, options: EntryOptions, tell: Tell) -> Entry:
    """Raises MismatchError if a term disagrees with the known ones, or a formula with the terms."""
    definition, author = options.definition_of(sequence), options.author
    name, description = definition.name, definition.description
    _check_description(definition, tell)
    own = own_program(definition, options.programs, tell)
    finder = options.finder_for(name)
    agreement = options.agreement(definition, finder, tell)
    terms = options.terms_of(definition, tell)
    with closing(terms.computed):
        data = terms.data(options.n, options.count, options.rows)
        second_offset = terms.second_offset()
        run = terms.compare(agreement, is_patient=options.time_limit is not None)
    for correction in agreement.corrections():
        tell(correction)
    if len(data) < MIN_TERMS and definition.offset + len(data) - 1 != terms.computed.last:
        tell(f"Warning: DATA has fewer than the {MIN_TERMS} terms that the OEIS asks for.")
    added = [line for each in besides(own, options.programs) for line in each.tagged()]
    fields = {
        "I": [""],
        **{tag: [text] for tag, text in zip(DATA_TAGS, wrap_data(to_decimals(data)), strict=False)},
        "N": [description.title or name],
        # A built-in's docstring tells of oeisgen's method.
        "C": [
            *(() if description.is_built_in else _comments(description.text)),
            *([f"{terms.search_bound}."] if terms.search_bound else []),
        ],
        "H": [run.link_line(author.plain if author else None)] if run else [],
        "F": declared_lines(description),
        "e": _example(definition, data),
        "o": [*(own.tagged(author) if own else []), *added],
        "Y": [f"Cf. {', '.join(description.crossrefs)}."] if description.crossrefs else [],
        "K": [",".join(_keywords(definition, terms, len(data)))],
        "O": [f"{definition.offset},{second_offset}"],
        "A": [author.signed] if author else [],
    }
    lines = Lines(Entry(name, ()))
    for tag, texts in fields.items():
        lines.append(tag, *texts)
    given = [each for each in options.formulas if not is_written_in(each, lines.entry)]
    require_true(lines.entry, given, [], options.b_file, options.copies, options.seconds, tell)
    lines.append("F", *given)
    if _exists_already(definition, finder.entries):
        tell(
            f"Warning: the entry {name} exists already, and this new one would replace its title "
            "and its author; --edit changes only what is needed."
        )
    return lines.entry


def _exists_already(definition: Definition, at_hand: list[Entry]) -> bool:
    """A number that is only reserved has no terms."""
    name, entries = definition.name, filter(None, [*at_hand, defining_entry(definition)])
    is_known = shipped_terms(name) is not None or any(each.terms for each in entries)
    return is_a_number(name) and is_known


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
