"""`lookup`: from whatever holds terms to the first of them, and on to their matches."""

import warnings
from collections.abc import Iterable, Mapping, Set
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING, SupportsIndex

from oeisgen._deadline import NEVER, out_of_patience, patient_deadline
from oeisgen._errors import UsageError
from oeisgen._findings import Tell
from oeisgen._formats.bfile_reader import BFile
from oeisgen._formats.entry import Entry
from oeisgen._formats.names import is_a_number
from oeisgen._formats.pandas_series import series_terms
from oeisgen._formats.typed_terms import are_typed_terms, typed_terms
from oeisgen._library.at_hand import listed_at_hand
from oeisgen._library.known_terms import AnyPath, Copies, Surroundings
from oeisgen._library.registry import (
    SequenceLike,
    canonical_name,
    definition_for,
    find,
    is_a_formula,
)
from oeisgen._lookup import MOST_TERMS
from oeisgen._lookup.results import Matches
from oeisgen._numbers.integers import as_integer, brief, has_more_digits, require_integer
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.span import Span

if TYPE_CHECKING:
    from oeisgen._lookup.index_file import IndexedEntry

DEFAULT_LIMIT = 10  # matches

_HIGHEST_LIMIT = 1000
_DEFAULT_COUNT = 100  # of a sequence that must be computed
_MOST_DIGITS = 1000
_MAX_OFFSET = 10**100


def lookup(
    terms: Iterable[SupportsIndex] | BFile | Entry | SequenceLike,
    *,
    offset: int | None = None,
    count: int | None = None,
    limit: int = DEFAULT_LIMIT,
    oeisdata: AnyPath | None = None,
    cache: AnyPath | None = None,
) -> Matches:
    """The entries that have these terms, perhaps in disguise, best first and `limit` at most.

    The terms start at n = `offset`, by default 0. A sequence, a b-file, an entry or a pandas Series
    brings its own offset. `count` takes that many terms. It works offline, on the index that
    `build_index` or `oeisgen index` has put in the `cache`.
    """
    searcher = Searcher(Copies.at(cache, oeisdata), limit)
    if count is not None:
        require_integer("count", count, minimum=1, limit=MOST_TERMS)
    if isinstance(terms, str) and are_typed_terms(terms):
        terms = typed_terms(terms)
    elif isinstance(terms, str) and is_a_formula(terms):
        from oeisgen._library.defining import define

        terms = define(terms, offset=offset, oeisdata=oeisdata, cache=cache)
    elif isinstance(terms, str | int) and (entry := searcher.known_only_to_the_index(terms)):
        terms = entry.terms if entry.offset is None else BFile(entry.offset, entry.terms, [])
    if not isinstance(terms, Sequence | str | int | type):
        values, first = _values_and_offset(terms, offset)
        return searcher.matches_of_terms(islice(values, count), first)
    listed = listed_at_hand(terms, Surroundings(searcher.copies))
    definition = definition_for(listed or terms).without_notices()
    _require_own_offset(definition.offset, offset)
    span = None if count is None else Span(definition.offset, definition.offset + count - 1)
    return searcher.matches_of_sequence(definition, span, warnings.warn)


class Searcher:
    """It refuses at once if there is no index, before any term is computed."""

    def __init__(self, copies: Copies, limit: int) -> None:
        self.copies, self._limit = copies, require_integer("limit", limit, 1, _HIGHEST_LIMIT)
        if not copies.cache.index_path.exists():
            raise UsageError(
                f"there is no index of the OEIS in {copies.cache.folder.parent}; to get one, run "
                "`oeisgen fetch --dumps` and then `oeisgen index`, or give `oeisgen index` the "
                "files `stripped` and `names` or a clone of oeis/oeisdata"
            )

    def known_only_to_the_index(self, sequence: str | int) -> "IndexedEntry | None":
        """For an A-number that has neither a generator nor an entry at hand."""
        from oeisgen._lookup.matches import indexed_entry

        name = canonical_name(sequence)
        if not is_a_number(name) or find(name) or listed_at_hand(name, Surroundings(self.copies)):
            return None
        return indexed_entry(name, self.copies)

    def matches_of_sequence(self, definition: Definition, span: Span | None, tell: Tell) -> Matches:
        """Without a span, from the listed terms, or else from those that come in time."""
        from oeisgen._runs.run import Run
        from oeisgen._runs.workforce import Workforce

        first, deadline = definition.offset, NEVER
        if span is None and definition.description.is_listed:
            span = Span(first, first + MOST_TERMS)
        elif span is None:
            span, deadline = Span(first, first + _DEFAULT_COUNT - 1), patient_deadline()
        run = Run(definition, span, max_digits=_MOST_DIGITS)
        with closing(run.blocks(Workforce(), tell, deadline)) as blocks:
            terms = [term for block in blocks for term in block.terms]
        remark = out_of_patience() if run.timed_out else None
        if run.too_long is not None:
            remark = run.early_end
        if not terms:
            raise UsageError(f"there are no terms to look up: {remark or run.early_end}")
        return self.matches_of_terms(terms, first, remark)

    def matches_of_terms(
        self, values: Iterable[object], offset: int, remark: str | None = None
    ) -> Matches:
        from oeisgen._lookup.matches import matches_of

        if abs(offset) > _MAX_OFFSET:
            raise UsageError(f"the offset {brief(offset)} is out of reach: the limit is 10^100")
        terms: list[int] = []
        for n, value in enumerate(islice(values, MOST_TERMS + 1), offset):
            if (term := as_integer(value)) is None:
                raise UsageError(f"a({brief(n)}) must be an integer, not {value!r}")
            if has_more_digits(term, _MOST_DIGITS):
                remark = f"a({brief(n)}) has more than {_MOST_DIGITS} digits"
                break
            terms.append(term)
        if not terms:
            raise UsageError("there are no terms to look up" + (f": {remark}" if remark else ""))
        if len(terms) > MOST_TERMS:
            terms, remark = terms[:MOST_TERMS], "no DATA is as long"
        remarks = [f"Only these terms were used: {remark}."] if remark else []
        return matches_of(terms, offset, self.copies, self._limit, remarks)


def _values_and_offset(source: object, offset: int | None) -> tuple[Iterable[object], int]:
    source = series_terms(source, offset) or source
    if isinstance(source, BFile | Entry):
        _require_own_offset(source.offset, offset)
        return source.terms, source.offset or offset or 0
    if isinstance(source, Mapping | Set | bytes) or not isinstance(source, Iterable):
        kind = type(source).__name__ + "; define() makes a sequence of it" * callable(source)
        raise UsageError(f"lookup takes terms in order, a sequence or an entry, not a {kind}")
    return source, 0 if offset is None else require_integer("offset", offset)


def _require_own_offset(own: int | None, offset: int | None) -> None:
    if own is not None and offset is not None and require_integer("offset", offset) != own:
        raise UsageError(f"these terms have the offset {brief(own)}, and not {brief(offset)}")
