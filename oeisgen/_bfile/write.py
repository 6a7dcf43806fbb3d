"""`write_bfile`: its arguments, and its summary."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from oeisgen._bfile.credit import UNKNOWN, earlier_credit
from oeisgen._bfile.writer import Job, Settings
from oeisgen._deadline import checked_time_limit
from oeisgen._errors import UsageError
from oeisgen._formats.bfile_writer import DIGIT_LIMIT, UPLOAD_LIMIT, comment_lines, file_name
from oeisgen._formats.names import Author
from oeisgen._library.registry import SequenceLike, resolve
from oeisgen._numbers.integers import brief, counted, require_integer
from oeisgen._output import is_special
from oeisgen._runs import progress as display
from oeisgen._runs.goal import Means, Status
from oeisgen._runs.run import Run
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.span import plan_span

if TYPE_CHECKING:
    from concurrent.futures import Executor

_DEFAULT_LAST = 10_000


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
    resumed: int = 0  # terms that came from a checkpoint
    trusted: int = 0  # terms that were taken from the old file without being computed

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

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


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
    credit: str | None = None,
    force: bool = False,
    trust_existing: bool = False,
    restart: bool = False,
    time_limit: float | None = None,
    jobs: int | None = None,
    executor: "Executor | None" = None,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> BFileSummary:
    """Write a strict b-file up to index `n`, of `count` terms, or up to row `rows`.

    `path` is a file, a folder, or "-" for standard output. A term that disagrees with the published
    ones or with the old file raises MismatchError, and shortening raises UsageError; `force`
    overrides the old file, never the published terms. On any error the old file stays whole, and
    the same call resumes. If `max_digits` (0: no limit) or `time_limit` (in seconds) cuts a
    requested range short, the shorter file is kept and a UserWarning is given.

    The work is split over `jobs` processes, any concurrent.futures `executor`, or the workers of
    the Dask `scheduler` at an address. `progress` shows by default on a terminal or in a notebook.
    """
    notices: list[str] = []
    is_shown = display.is_watched() if progress is None else progress

    def tell(notice: str) -> None:
        notices.append(notice)
        if is_shown:
            print(notice, file=sys.stderr)

    run = plan_run(resolve(sequence), n=n, count=count, rows=rows, max_digits=max_digits)
    settings = Settings(
        header=comment_lines(comment or ""),
        force=force,
        trust_existing=trust_existing,
        restart=restart,
        time_limit=checked_time_limit(time_limit),
        means=Means(jobs, executor, scheduler).checked(),
    )
    summary = write_run(run, path, settings, author, credit, tell, is_shown)
    if not summary.complete:
        warnings.warn(f"{summary.path}: {summary.notes[0]}", stacklevel=2)
    return replace(summary, notes=(*summary.notes, *notices))


def plan_run(
    sequence: Sequence, *, n: int | None, count: int | None, rows: int | None, max_digits: int
) -> Run:
    offset = sequence.offset
    default_last = _DEFAULT_LAST if offset < _DEFAULT_LAST else offset + _DEFAULT_LAST - 1
    span = plan_span(sequence, n=n, count=count, rows=rows, default_last=default_last)
    return Run(sequence, span, require_integer("max_digits", max_digits, minimum=0))


def write_run(
    run: Run,
    path: str | os.PathLike[str] | None,
    settings: Settings,
    author: str | None,
    credit: str | None,
    tell: Callable[[str], None],
    show_progress: bool,
) -> BFileSummary:
    if settings.force and settings.trust_existing:
        raise UsageError("the old file cannot be both replaced (--force) and trusted")
    name, status = run.sequence.name, Status(tell)
    job = Job(run, destination(path, name), settings, status)
    author = None if author is None else Author.parse(author).plain
    credit = credit and Author.parse(credit).plain
    meter = display.Meter(run.span.first, run.span.last)
    shown = display.progress(
        name, meter, lambda: display.Reading(status.computed, status.candidate)
    )
    with shown if show_progress else nullcontext():
        if job.path == "-" or is_special(job.path):
            job.write_through()
        else:
            job.write()
    is_longer = job.extended and run.last > job.extended[-1]
    earlier = earlier_credit(name, job.path, job.extended, credit, author) if is_longer else None
    compared = job.old.agreed - job.trusted if job.old else 0
    return BFileSummary(
        sequence=name,
        path=job.path,
        offset=run.span.first,
        last=run.last,
        agreed=run.agreed | ({"the old file": compared} if compared > 0 else {}),
        complete=not run.fell_short,
        notes=tuple(_notes(job, settings, earlier)),
        link_line=run.link_line(author, earlier),
        resumed=min(job.resumed, run.last + 1 - run.span.first),
        trusted=job.trusted,
    )


def destination(path: str | os.PathLike[str] | None, sequence: str) -> str:
    """The file that `path` means: a folder, or nothing, stands for the standard name in it."""
    if path is None:
        return file_name(sequence)
    if not (path := os.fspath(path)):
        raise UsageError("the output path is empty")
    is_folder = path != "-" and (os.path.isdir(path) or path.endswith(("/", os.sep)))
    return os.path.join(path, file_name(sequence)) if is_folder else path


def _notes(job: Job, settings: Settings, credit: str | None) -> Iterator[str]:
    run, first = job.run, job.run.span.first
    if run.early_end:
        outcome = "The range was not reached" if run.fell_short else "The file ends here"
        hint = "; --max-digits 0 lifts the limit" if run.too_long is not None else ""
        hint += "; a rerun goes on from here" if run.timed_out and os.path.isfile(job.path) else ""
        yield f"{outcome}: {run.early_end}{hint}."
    if job.trusted:
        trusted = f"n = {brief(first)}..{brief(first + job.trusted - 1)}"
        yield f"The old file was trusted: {trusted} were copied, and not recomputed."
    if not "".join(settings.header).isascii() or (job.old and not job.old.survey.ascii_comments):
        yield "Warning: a comment is not printable ASCII, as the OEIS wants; it is kept as UTF-8."
    if job.size > UPLOAD_LIMIT:
        yield f"Warning: the file has {job.size / 1e6:,.1f} MB; the OEIS takes about 10 MB."
    if credit and credit.endswith(UNKNOWN):
        yield 'Name the old file\'s author with --credit NAME; if it is yours, --credit "".'
