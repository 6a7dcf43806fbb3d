"""From whatever holds terms to the guesses about them."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import closing
from itertools import islice
from typing import SupportsIndex

from oeisgen._deadline import NEVER, out_of_patience, patient_deadline
from oeisgen._errors import LimitError, UsageError
from oeisgen._findings import Tell
from oeisgen._formats.bfile_reader import BFile
from oeisgen._formats.entry import Entry
from oeisgen._guessing.results import Guesses, Search
from oeisgen._library.at_hand import listed_at_hand
from oeisgen._library.registry import SequenceLike, resolve
from oeisgen._numbers.integers import as_integer, brief, require_integer
from oeisgen._runs.run import Run
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.hooks import definition_of
from oeisgen._sequence.span import Span

_DEFAULT_COUNT = 1000
MAX_TERMS = 10**6
_DEFAULT_DIGITS = 10_000
_MAX_AREA = 5 * 10**8  # terms times the bits of the longest: the cost of a product of series
_MAX_OFFSET = 10**100


def guess(
    terms: Iterable[SupportsIndex] | BFile | Entry | SequenceLike,
    *,
    offset: int | None = None,
    count: int | None = None,
) -> Guesses:
    """Conjecture formulas for integers that start at n = `offset`, by default 0.

    A sequence, a b-file or an entry brings its own offset. `count` takes that many terms; without
    it a sequence gives 1000, or what it can in 10 seconds.

    >>> print(guess([0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89]))
    From 12 terms, n = 0..11:
    Conjecture: a(n) = a(n-1) + a(n-2) for n >= 2.
      Order 2, signature (1, 1).
      G.f.: x/(1 - x - x^2).
      Linear recurrence with constant coefficients: fitted on 5 terms, confirmed by 7 more.
    """
    source, first = _source_and_offset(terms, offset)
    if count is not None:
        require_integer("count", count, minimum=1, limit=MAX_TERMS)
    if not isinstance(source, Definition):
        return _guesses(list(_checked(islice(source, count), first)), first)
    if count is None:
        return guess_by_default(source, warnings.warn)
    return guess_from(Run(source, Span(first, first + count - 1)), warnings.warn)


def guess_by_default(definition: Definition, tell: Tell) -> Guesses:
    """From all listed terms, or else from a default number, as far as they come in time."""
    first = definition.offset
    if definition.description.is_listed:
        return guess_from(Run(definition, Span(first, first + MAX_TERMS)), tell)
    run = Run(definition, Span(first, first + _DEFAULT_COUNT - 1), max_digits=_DEFAULT_DIGITS)
    return guess_from(run, tell, patient_deadline())


def guess_from(
    run: Run, tell: Tell, deadline: float = NEVER, show_progress: bool = False
) -> Guesses:
    # Lazily, so that terms too large to guess from are refused before the rest are computed.
    with closing(run.blocks(Workforce(), tell, deadline, show_progress)) as blocks:
        terms = list(_checked((term for block in blocks for term in block.terms), run.span.first))
    remark = out_of_patience() if run.timed_out else None
    if run.too_long is not None:
        remark = f"the next term has over {_DEFAULT_DIGITS} digits; give a range to go on"
    if run.early_end and run.search_bound:
        remark = f"{remark or run.early_end}; {run.search_bound}"
    return _guesses(terms, run.span.first, remark)


def _guesses(terms: list[int], first: int, remark: str | None = None) -> Guesses:
    if not terms:
        raise UsageError("there are no terms to guess from" + (f": {remark}" if remark else ""))
    return Guesses(range(first, first + len(terms)), list(_searches(terms, first)), remark)


def _searches(terms: list[int], offset: int) -> Iterator[Search]:
    """A polynomial is also of every later kind, and so is a linear recurrence: stop at either."""
    from oeisgen._guessing.algebraic import find_algebraic
    from oeisgen._guessing.holonomic import find_holonomic
    from oeisgen._guessing.linear import find_linear, find_polynomial

    for find in (find_polynomial, find_linear):
        yield (search := find(terms, offset))
        if search.convincing:
            return
    yield find_holonomic(terms, offset)
    yield find_algebraic(terms, offset)


def _source_and_offset(
    source: object, offset: int | None
) -> tuple[Iterable[object] | Definition, int]:
    if isinstance(source, str | int | type):
        source = listed_at_hand(source) or resolve(source)
    own = source.offset if isinstance(source, Sequence | BFile | Entry) else None
    values = source.terms if isinstance(source, BFile | Entry) else source
    if isinstance(values, Mapping | Set | bytes) or not isinstance(values, Iterable):
        kind = type(source).__name__
        raise UsageError(
            f"guess takes terms in order, a sequence, a BFile or an Entry, not a {kind}"
            + "; define() makes a sequence of it" * callable(source)
        )
    first = (own or 0) if offset is None else require_integer("offset", offset)
    if own not in (None, first):
        raise UsageError(f"these terms have an offset of their own, which is not {brief(first)}")
    if abs(first) > _MAX_OFFSET:
        raise LimitError(f"the offset {brief(first)} is out of reach: the limit is 10^100")
    if isinstance(source, Sequence):
        return definition_of(source).without_notices(), first
    return values, first


def _checked(values: Iterable[object], offset: int) -> Iterator[int]:
    longest = 0
    for size, value in enumerate(values, 1):
        if (term := as_integer(value)) is None:
            raise UsageError(f"a({offset + size - 1}) must be an integer, not {value!r}")
        longest = max(longest, term.bit_length())
        if size > MAX_TERMS or size * longest > _MAX_AREA:
            raise LimitError(
                f"too much to guess from: give a count below {size}; the limits are {MAX_TERMS} "
                f"terms, and {_MAX_AREA} for their number times the bits of the longest"
            )
        yield term
