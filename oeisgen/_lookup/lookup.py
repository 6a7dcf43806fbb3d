"""`lookup`: from whatever holds terms to the first of them, and on to their matches."""

import warnings
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING

from oeisgen._deadline import NEVER, out_of_patience, patient_deadline
from oeisgen._errors import LimitError, UsageError
from oeisgen._findings import Tell
from oeisgen._formats.bfile_reader import BFile
from oeisgen._formats.names import is_a_number
from oeisgen._library.at_hand import listed_at_hand
from oeisgen._library.for_study import Studiable, faults_of_lists, studied
from oeisgen._library.known_terms import AnyPath, Copies, Surroundings
from oeisgen._library.registry import canonical_name, find
from oeisgen._lookup import MOST_TERMS
from oeisgen._lookup.results import Matches
from oeisgen._numbers.integers import brief, require_integer
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.span import Span, plan_span

if TYPE_CHECKING:
    from oeisgen._lookup.index_file import IndexedEntry

DEFAULT_LIMIT = 10  # matches

_HIGHEST_LIMIT = 1000
_DEFAULT_COUNT = 100  # of a sequence that must be computed
_MOST_DIGITS = 1000
_MAX_OFFSET = 10**100


def lookup(
    terms: Studiable,
    *,
    offset: int | None = None,
    n: int | None = None,
    count: int | None = None,
    rows: int | None = None,
    limit: int = DEFAULT_LIMIT,
    oeisdata: AnyPath | None = None,
    cache: AnyPath | None = None,
) -> Matches:
    """The entries that have these terms, perhaps in disguise, best first and `limit` at most.

    The terms start at n = `offset`, by default 0. They may also come as a formula, or as a
    sequence, its name, a b-file, an entry or a pandas Series, which bring their own offset. The
    range ends with index `n`, with `count` terms, or with row `rows`. It works offline, on the
    index that `build_index` or `oeisgen index` has put in the `cache`.
    """
    searcher = Searcher(Copies.at(cache, oeisdata), limit)
    if isinstance(terms, str | int) and (entry := searcher.known_only_to_the_index(terms)):
        terms = entry.terms if entry.offset is None else BFile(entry.offset, entry.terms, [])
    definition = studied(terms, offset, searcher.copies).definition
    span = plan_span(definition, n=n, count=count, rows=rows, default_last=definition.offset)
    require_integer("the number of terms", span.exact_size or 0, limit=MOST_TERMS)
    with faults_of_lists():
        return searcher.matches_of_sequence(
            definition, span if span.requested else None, warnings.warn
        )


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
        from oeisgen._lookup.matches import matches_of

        if abs(offset := definition.offset) > _MAX_OFFSET:
            raise LimitError(f"the offset {brief(offset)} is out of reach: the limit is 10^100")
        terms, cut = _first_terms(definition, span, tell)
        if not terms:
            raise UsageError("there are no terms to look up" + (f": {cut}" if cut else ""))
        remarks = [f"Only these terms were used: {cut}."] if cut else []
        return matches_of(terms, offset, self.copies, self._limit, remarks)


def _first_terms(
    definition: Definition, wanted: Span | None, tell: Tell
) -> tuple[list[int], str | None]:
    """With the reason, if later ones were left out."""
    from oeisgen._runs.run import Run
    from oeisgen._runs.workforce import Workforce

    first = definition.offset
    if wanted is not None:
        span, deadline = wanted, NEVER
    elif definition.description.is_listed:
        span, deadline = Span(first, first + MOST_TERMS), NEVER
    else:
        span, deadline = Span(first, first + _DEFAULT_COUNT - 1), patient_deadline()
    run = Run(definition, span, max_digits=_MOST_DIGITS)
    with closing(run.blocks(Workforce(), tell, deadline)) as blocks:
        terms = list(islice((term for block in blocks for term in block.terms), MOST_TERMS + 1))
    if wanted is not None and run.exhausted:
        raise UsageError(f"the range was not reached: {run.early_end}")
    if len(terms) > MOST_TERMS:
        return terms[:MOST_TERMS], "no DATA is as long"
    if run.timed_out:
        return terms, out_of_patience()
    return terms, None if terms and run.exhausted else run.early_end
