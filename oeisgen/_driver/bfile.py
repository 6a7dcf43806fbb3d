"""Writing a b-file: compute, compare, and only then put it in place."""

import os
import shutil
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass

from oeisgen._catalog.registry import SequenceLike, resolve
from oeisgen._driver.old_file import OldFile
from oeisgen._driver.run import Run
from oeisgen._driver.span import Span, plan_span
from oeisgen._errors import FormatError, LimitError, MismatchError, NothingReachedError, UsageError
from oeisgen._formats.bfile_lines import Comment
from oeisgen._formats.bfile_writer import (
    DIGIT_LIMIT,
    UPLOAD_LIMIT,
    comment_lines,
    data_lines,
    file_name,
)
from oeisgen._formats.names import Author
from oeisgen._integers import brief, counted, require_integer
from oeisgen._output import is_special, open_output
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._sequence.tables import Table

_DEFAULT_LAST = 10_000
_KEPT = "the file is unchanged, and --force would replace it"


@dataclass(frozen=True)
class BFileSummary:
    """What was written, and what it was compared with. It prints as the command's summary."""

    sequence: str
    path: str
    offset: int
    last: int
    agreed: dict[str, int]  # terms, by the source that they agreed with
    complete: bool  # whether the requested range was reached
    notes: tuple[str, ...]
    link_line: str

    def __str__(self) -> str:
        place = "standard output" if self.path == "-" else self.path
        terms = counted(self.last - self.offset + 1, "term")
        sources = [
            f"{counted(n, 'term')} agreed with {source}" for source, n in self.agreed.items()
        ]
        return "\n".join(
            [
                f"Wrote {place}: {self.sequence}, n = {self.offset}..{self.last} ({terms}).",
                "; ".join(sources or ["There were no published terms to compare with"]) + ".",
                *self.notes,
                f"Link line: {self.link_line}",
            ]
        )


def write_bfile(
    sequence: SequenceLike,
    path: str | os.PathLike[str] | None = None,
    *,
    n: int | None = None,
    count: int | None = None,
    rows: int | None = None,
    max_digits: int = DIGIT_LIMIT,
    comment: str | None = None,
    author: str | None = None,
    force: bool = False,
) -> BFileSummary:
    """Write a strict b-file up to index `n`, of `count` terms, or up to row `rows`.

    `path` is a file, a folder, or "-" for standard output. A term that disagrees with the published
    ones or with the old file raises MismatchError, and shortening raises UsageError; `force`
    overrides the old file, never the published terms. On any error the old file stays whole.
    If a term over `max_digits` (0: no limit) cuts a requested range short, the shorter file is
    kept and a UserWarning is given.
    """
    job = BFileJob(resolve(sequence), path, n=n, count=count, rows=rows, max_digits=max_digits)
    summary = job.write(comment=comment, author=author, force=force)
    if not summary.complete:
        warnings.warn(f"{summary.path}: {summary.notes[0]}", stacklevel=2)
    return summary


class BFileJob:
    """A run and its destination."""

    def __init__(
        self,
        sequence: Sequence,
        path: str | os.PathLike[str] | None,
        *,
        n: int | None,
        count: int | None,
        rows: int | None,
        max_digits: int,
    ) -> None:
        offset = sequence.offset
        default_last = _DEFAULT_LAST if offset < _DEFAULT_LAST else offset + _DEFAULT_LAST - 1
        span = plan_span(sequence, n=n, count=count, rows=rows, default_last=default_last)
        self.run = Run(sequence, span, require_integer("max_digits", max_digits, minimum=0))
        self.path = destination(path, sequence.name)

    def write(
        self,
        *,
        comment: str | None,
        author: str | None,
        force: bool,
        on_progress: Callable[[], None] = lambda: None,
    ) -> BFileSummary:
        run, path = self.run, self.path
        header = comment_lines(comment or "")
        credit = None if author is None else Author.parse(author).plain
        size = 0
        with ExitStack() as stack:
            write = stack.enter_context(open_output(path))
            old = None
            if path != "-" and not is_special(path):
                _check_room(run, path)
                if os.path.exists(path) and not force:
                    old = _open_old_file(run, path)
                    stack.callback(old.close)
            for data in _content(run, old, header):
                write(data)
                size += len(data)
                on_progress()
            if run.last < run.span.first:
                raise NothingReachedError(f"nothing was written: {run.early_end or 'no terms'}")
            _refuse_to_shorten(old, run.last, run.early_end)
        ascii_only = "".join(header).isascii() and (old is None or old.survey.ascii_comments)
        return BFileSummary(
            sequence=run.sequence.name,
            path=path,
            offset=run.span.first,
            last=run.last,
            agreed=run.agreed | ({"the old file": old.agreed} if old and old.indices else {}),
            complete=not run.fell_short,
            notes=tuple(_notes(run, ascii_only, size)),
            link_line=run.link_line(credit),
        )


def destination(path: str | os.PathLike[str] | None, sequence: str) -> str:
    """The file that `path` means: a folder, or nothing, stands for the standard name in it."""
    if path is None:
        return file_name(sequence)
    if not (path := os.fspath(path)):
        raise UsageError("the output path is empty")
    is_folder = path != "-" and (os.path.isdir(path) or path.endswith(("/", os.sep)))
    return os.path.join(path, file_name(sequence)) if is_folder else path


def _content(run: Run, old: OldFile | None, header: list[str]) -> Iterator[bytes]:
    # A header that the old file opens with is not written twice, so a rerun gives the same bytes.
    repeats = list(header)
    yield "".join(f"{line}\n" for line in header).encode()
    for block in run:
        try:
            pieces: Iterable[Block | Comment] = list(old.merge(block)) if old else [block]
        except MismatchError as error:
            raise MismatchError(f"{error}; {_KEPT}") from None
        for piece in pieces:
            if not isinstance(piece, Comment):
                repeats = [] if piece.terms else repeats
                yield data_lines(piece.first, piece.terms)
            elif piece.text in repeats:
                repeats.remove(piece.text)
            else:
                yield f"{piece.text}\n".encode()


def _open_old_file(run: Run, path: str) -> OldFile:
    try:
        old = OldFile(path)
        old.check_start(run.sequence.name, run.span.first)
    except FormatError as error:
        raise FormatError(path, error.line, f"{error.reason}; {_KEPT}") from None
    except MismatchError as error:
        raise MismatchError(f"{error}; {_KEPT}") from None
    if (last := _planned_last(run.sequence, run.span)) is not None:
        _refuse_to_shorten(old, last)
    return old


def _planned_last(sequence: Sequence, span: Span) -> int | None:
    return span.last if span.requested or not isinstance(sequence, Table) else None


def _refuse_to_shorten(old: OldFile | None, last: int, reason: str | None = None) -> None:
    if old and old.indices and last < old.indices[-1]:
        raise UsageError(
            f"{old.path} goes to n = {brief(old.indices[-1])}, and this run would shorten it to "
            f"n = {brief(last)}{f' ({reason})' if reason else ''}; {_KEPT}"
        )


def _check_room(run: Run, path: str) -> None:
    first, last = run.span.first, run.span.last
    if last is None:
        return
    lines = last - first + 1
    needed = 2 * lines + (lines if run.max_digits else run.sequence._digits_at_least(last))
    needed += lines + sum(max(0, last + 1 - max(first, 10**k)) for k in range(1, 20))  # indices
    free = shutil.disk_usage(os.path.dirname(os.path.realpath(path))).free
    # Some network and virtual file systems report no free space; a small file is simply tried.
    if needed > max(free, 2**20):
        raise LimitError(
            f"{path} would not fit: it needs at least {needed / 1e6:,.0f} MB, "
            f"and the limit is the {free / 1e6:,.0f} MB free on its disk"
        )


def _notes(run: Run, ascii_only: bool, size: int) -> Iterator[str]:
    if run.early_end:
        outcome = "The range was not reached" if run.fell_short else "The file ends here"
        hint = "; --max-digits 0 lifts the limit" if run.too_long is not None else ""
        yield f"{outcome}: {run.early_end}{hint}."
    if not ascii_only:
        yield "Warning: a comment is not printable ASCII, as the OEIS wants; it is kept as UTF-8."
    if size > UPLOAD_LIMIT:
        yield f"Warning: the file has {size / 1e6:,.1f} MB; the OEIS takes about 10 MB."
