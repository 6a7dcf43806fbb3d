"""What must hold before a run may replace a file."""

import os
import shutil

from oeisgen._bfile.old_file import OldFile
from oeisgen._errors import FormatError, LimitError, MismatchError, NothingReachedError, UsageError
from oeisgen._numbers.integers import brief
from oeisgen._runs.run import Run
from oeisgen._sequence.block import Block
from oeisgen._sequence.tables import Table

_KEPT = "the file is unchanged, and --force would replace it"


def open_old_file(run: Run, path: str) -> OldFile:
    sequence, span = run.sequence, run.span
    try:
        old = OldFile(path)
        old.check_start(sequence.name, span.first)
    except FormatError as error:
        raise FormatError(path, error.line, f"{error.reason}; {_KEPT}") from None
    except MismatchError as error:
        raise MismatchError(f"{error}; {_KEPT}") from None
    if span.last is not None and (span.requested or not isinstance(sequence, Table)):
        _refuse_to_shorten(old, span.last)
    return old


def compare_with_old_file(old: OldFile | None, block: Block, is_saved: bool) -> None:
    try:
        if old:
            old.compare(block)
    except MismatchError as error:
        origin = " (in the checkpoint, which --restart gives up)" * is_saved
        raise MismatchError(f"{error}{origin}; {_KEPT}") from None


def check_reached(run: Run, old: OldFile | None) -> None:
    if run.last < run.span.first:
        raise NothingReachedError(f"nothing was written: {run.early_end or 'no terms'}")
    if run.timed_out and old and old.indices and run.last < old.indices[-1]:
        raise NothingReachedError(
            f"{run.early_end} at n = {brief(run.last)}, so {old.path}, which goes to "
            f"n = {brief(old.indices[-1])}, is unchanged"
        )
    _refuse_to_shorten(old, run.last, run.early_end)


def _refuse_to_shorten(old: OldFile | None, last: int, reason: str | None = None) -> None:
    if old and old.indices and last < old.indices[-1]:
        raise UsageError(
            f"{old.path} goes to n = {brief(old.indices[-1])}, and this run would shorten it to "
            f"n = {brief(last)}{f' ({reason})' if reason else ''}; {_KEPT}"
        )


def check_room(run: Run, path: str, written: int) -> None:
    first, last = run.span.first, run.span.last
    if last is None:
        return
    lines = last - first + 1
    needed = 2 * lines + (lines if run.max_digits else run.sequence._digits_at_least(last))
    needed += lines + sum(max(0, last + 1 - max(first, 10**k)) for k in range(1, 20))  # indices
    free = shutil.disk_usage(os.path.dirname(os.path.realpath(path))).free
    # Some network and virtual file systems report no free space; a small file is simply tried.
    if needed - written > max(free, 2**20):
        raise LimitError(
            f"{path} would not fit: it needs at least {needed / 1e6:,.0f} MB, "
            f"and the limit is the {free / 1e6:,.0f} MB free on its disk"
        )
