"""From whatever holds terms to the guesses about them."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from oeisgen._deadline import NEVER, out_of_patience, patient_deadline
from oeisgen._errors import LimitError, UsageError
from oeisgen._findings import Tell
from oeisgen._formats.entry import Entry
from oeisgen._guessing.results import Guesses
from oeisgen._library.for_study import Studiable, faults_of_lists, studied
from oeisgen._library.known_terms import AnyPath, Copies
from oeisgen._numbers.integers import brief, require_integer
from oeisgen._runs.run import Run
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.span import Span, plan_span

if TYPE_CHECKING:
    from oeisgen._formulas.terms import Table

MAX_TERMS = 10**6

_DEFAULT_COUNT = 1000
_DEFAULT_DIGITS = 10_000
_MAX_AREA = 5 * 10**8  # terms times the bits of the longest: the cost of a product of series
_MAX_OFFSET = 10**100


def guess(
    terms: Studiable,
    *,
    offset: int | None = None,
    n: int | None = None,
    count: int | None = None,
    rows: int | None = None,
    oeisdata: AnyPath | None = None,
    cache: AnyPath | None = None,
) -> Guesses:
    """Conjecture formulas for integers that start at n = `offset`, by default 0.

    They may also come as a formula, or as a sequence, its name, a b-file or an entry, which bring
    their own offset. The index of a pandas Series is n. The range ends with index `n`, with `count`
    terms at most, or with row `rows`. Without one a sequence gives 1000 terms, or what it can in 10
    seconds. Of a table, the first columns and diagonals and the row sums are searched too.

    >>> print(guess([0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89]))
    From 12 terms, n = 0..11:
    Conjecture: a(n) = a(n-1) + a(n-2) for n >= 2.
      Order 2, signature (1, 1).
      G.f.: x/(1 - x - x^2).
      Closed form: a(n) = (((1 + sqrt(5))/2)^n - ((1 - sqrt(5))/2)^n)/sqrt(5).
      Linear recurrence with constant coefficients: fitted on 5 terms, confirmed by 7 more.
    """
    definition, entry = studied(terms, offset, Copies.at(cache, oeisdata))
    with faults_of_lists():
        if n is None and count is None and rows is None:
            return guess_by_default(definition, warnings.warn, entry)
        if count is not None:
            count = require_integer("count", count, minimum=1, limit=MAX_TERMS)
            if definition.last is not None:
                count = min(count, definition.last - definition.offset + 1)
        span = plan_span(definition, n=n, count=count, rows=rows, default_last=definition.offset)
        require_integer("the number of terms", span.exact_size or 0, limit=MAX_TERMS)
        guesses = guess_from(run := Run(definition, span), warnings.warn, entry)
    if run.fell_short and count is None:
        raise UsageError(f"the range was not reached: {run.early_end}")
    return guesses


def guess_by_default(definition: Definition, tell: Tell, entry: Entry | None) -> Guesses:
    """From all listed terms, or else from a default number, as far as they come in time."""
    first = definition.offset
    if definition.description.is_listed:
        return guess_from(Run(definition, Span(first, first + MAX_TERMS)), tell, entry)
    run = Run(definition, Span(first, first + _DEFAULT_COUNT - 1), max_digits=_DEFAULT_DIGITS)
    return guess_from(run, tell, entry, patient_deadline())


def guess_from(
    run: Run, tell: Tell, entry: Entry | None, deadline: float = NEVER, show_progress: bool = False
) -> Guesses:
    """The `entry` of listed terms tells whether they are a table."""
    first, row_ends = run.span.first, list[int]()
    if abs(first) > _MAX_OFFSET:
        raise LimitError(f"the offset {brief(first)} is out of reach: the limit is 10^100")

    def values(blocks: Iterable[Block]) -> Iterator[int]:
        for block in blocks:
            if block.row is not None and block.ends_row:
                row_ends.append(block.last)
            yield from block.terms

    # Lazily, so that terms too large to guess from are refused before the rest are computed.
    with closing(run.blocks(Workforce(), tell, deadline, show_progress)) as blocks:
        terms = list(_within_limits(values(blocks)))
    remark = out_of_patience() if run.timed_out else None
    if run.too_long is not None:
        remark = f"the next term has over {_DEFAULT_DIGITS} digits; give a range to go on"
    if run.early_end and run.search_bound:
        remark = f"{remark or run.early_end}; {run.search_bound}"
    guesses = _guesses(terms, first, remark)
    if run.definition.layout or "tabl" in run.definition.description.keywords:
        from oeisgen._guessing.tables import table_of

        return _with_parts(guesses, table_of(run.definition, terms, row_ends))
    return _with_parts_by_entry(guesses, terms, entry)


def _guesses(terms: list[int], first: int, remark: str | None) -> Guesses:
    from oeisgen._guessing.searches import search_whole

    if not terms:
        raise UsageError("there are no terms to guess from" + (f": {remark}" if remark else ""))
    return Guesses(range(first, first + len(terms)), *search_whole(terms, first), remark)


def _with_parts_by_entry(guesses: Guesses, terms: list[int], entry: Entry | None) -> Guesses:
    first = guesses.indices.start
    if entry is None or "tabl" not in entry.keywords or entry.offset not in (None, first):
        return guesses
    from oeisgen._guessing.tables import table_of_entry

    return _with_parts(guesses, table_of_entry(entry, terms, first))


def _with_parts(guesses: Guesses, table: "Table | None") -> Guesses:
    from oeisgen._guessing.searches import search_part
    from oeisgen._guessing.tables import parts_of

    parts = parts_of(table) if table else []
    for part in parts:
        guesses += search_part(part)
    names = ", ".join(str(part.part) for part in parts) or "too few terms"
    guesses.searched.append(f"parts of the table: {names if table else 'its rows are irregular'}")
    return guesses


def _within_limits(terms: Iterable[int]) -> Iterator[int]:
    longest = 0
    for size, term in enumerate(terms, 1):
        longest = max(longest, term.bit_length())
        if size > MAX_TERMS or size * longest > _MAX_AREA:
            raise LimitError(
                f"too much to guess from: give a count below {size}; the limits are {MAX_TERMS} "
                f"terms, and {_MAX_AREA} for their number times the bits of the longest"
            )
        yield term
