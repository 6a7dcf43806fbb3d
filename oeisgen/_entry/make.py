"""`make_entry`: its arguments."""

import os
import warnings
from collections.abc import Iterable

from oeisgen._entry.build import build_entry
from oeisgen._entry.edit import edit_entry
from oeisgen._entry.formulas import as_lines
from oeisgen._entry.options import EntryOptions
from oeisgen._entry.programs import Code
from oeisgen._formats.entry import Entry
from oeisgen._formats.names import Author
from oeisgen._library.known_terms import AnyPath, Copies
from oeisgen._library.registry import SequenceLike
from oeisgen._library.wishes import Wishes
from oeisgen._runs.workforce import Workforce


def make_entry(
    sequence: SequenceLike | Entry,
    *,
    edit: bool = False,
    n: int | None = None,
    count: int | None = None,
    rows: int | None = None,
    author: str | None = None,
    b_file: AnyPath | None = None,
    trust_existing: bool = False,
    formula: str | Iterable[str] | None = None,
    program: AnyPath | Iterable[AnyPath] | None = None,
    correcting: bool = False,
    time_limit: float | str | None = None,
    search_to: int | None = None,
    prove: bool = False,
    jobs: int | None = None,
    oeisdata: AnyPath | None = None,
    cache: AnyPath | None = None,
) -> Entry:
    """A new entry for a sequence, or with `edit` the one at hand, changed.

    The options are those of `oeisgen entry`; `formula` and `program` take one or several. That
    command's warnings, corrections and notices of probable primes are UserWarnings here.

    >>> from oeisgen import define
    >>> make_entry(define("a(n) = n^3 + n"), count=5).terms
    [2, 10, 30, 68, 130]
    """
    paths = [program] if isinstance(program, str | os.PathLike) else program or ()
    options = EntryOptions(
        n=n,
        count=count,
        rows=rows,
        author=None if author is None else Author.parse(author),
        b_file=None if b_file is None else os.fspath(b_file),
        trust_existing=trust_existing,
        correcting=correcting,
        time_limit=time_limit,
        formulas=tuple(as_lines([formula] if isinstance(formula, str) else formula or ())),
        programs=tuple(map(Code.in_file, paths)),
        workforce=Workforce(jobs).checked(),
        copies=Copies.at(cache, oeisdata),
        wishes=Wishes(search_to=search_to, prove=prove or None),
    )
    notices: list[str] = []

    def opened() -> SequenceLike:
        if not isinstance(sequence, Entry):
            return sequence
        from oeisgen._library.derived import of_entry

        return of_entry(sequence, None, options.surroundings)

    if edit:
        entry = edit_entry(opened, options, notices.append, bool(options.wishes.given)).after
    else:
        entry = build_entry(opened(), options, notices.append)
    for notice in notices:
        if notice.startswith(("Warning: ", "Correcting")) or "probable prime" in notice:
            warnings.warn(notice.removeprefix("Warning: "), stacklevel=2)
    return entry
