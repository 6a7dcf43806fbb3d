"""`make_entry`: its arguments."""

import os
import warnings

from oeisgen._entry.build import EntryOptions, build_entry
from oeisgen._formats.entry import Entry
from oeisgen._formats.text import whole_text
from oeisgen._library.known_terms import AnyPath, Copies
from oeisgen._library.registry import SequenceLike
from oeisgen._library.wishes import Wishes
from oeisgen._runs.workforce import Workforce


def make_entry(
    sequence: SequenceLike,
    *,
    n: int | None = None,
    count: int | None = None,
    rows: int | None = None,
    author: str | None = None,
    b_file: AnyPath | None = None,
    trust_existing: bool = False,
    program: AnyPath | None = None,
    correcting: bool = False,
    time_limit: float | None = None,
    search_to: int | None = None,
    prove: bool = False,
    jobs: int | None = None,
    oeisdata: AnyPath | None = None,
    cache: AnyPath | None = None,
) -> Entry:
    """A new entry for a sequence; the options are those of `oeisgen entry`.

    That command's warnings, corrections and notices of probable primes are UserWarnings here.

    >>> make_entry("A000045", count=8).terms
    [0, 1, 1, 2, 3, 5, 8, 13]
    """
    options = EntryOptions(
        n=n,
        count=count,
        rows=rows,
        author=author,
        b_file=None if b_file is None else os.fspath(b_file),
        trust_existing=trust_existing,
        correcting=correcting,
        time_limit=time_limit,
        program=None if program is None else whole_text(os.fspath(program)),
        workforce=Workforce(jobs).checked(),
        copies=Copies.at(cache, oeisdata),
        wishes=Wishes(search_to=search_to, prove=prove or None),
    )
    notices: list[str] = []
    entry = build_entry(sequence, options, notices.append)
    for notice in notices:
        if notice.startswith(("Warning: ", "Correcting")) or "probable prime" in notice:
            warnings.warn(notice.removeprefix("Warning: "), stacklevel=2)
    return entry
