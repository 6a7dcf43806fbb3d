"""`write_bfile`: its arguments, and its summary."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from oeisgen._bfile.credit import UNKNOWN, earlier_credit
from oeisgen._bfile.guards import LIFTING_HINT
from oeisgen._bfile.writer import BFileWriter, WriteOptions
from oeisgen._deadline import checked_time_limit
from oeisgen._errors import UsageError
from oeisgen._findings import Tell
from oeisgen._formats.bfile_writer import DIGIT_LIMIT, UPLOAD_LIMIT, comment_lines, file_name
from oeisgen._formats.names import Author
from oeisgen._library.at_hand import sequence_at_hand
from oeisgen._library.known_terms import AnyPath, Copies, Finder, Surroundings, published_terms
from oeisgen._library.registry import SequenceLike, definition_for
from oeisgen._library.wishes import Wishes
from oeisgen._numbers.integers import brief, counted, require_integer
from oeisgen._output.standard import reserved_standard_output, standard_output_is_terminal
from oeisgen._output.targets import is_special
from oeisgen._runs.agreement import Agreement
from oeisgen._runs.progress import is_watched
from oeisgen._runs.progress import progress as shown_progress
from oeisgen._runs.run import Run
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.hooks import reader_of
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
    search_bound: str | None = None  # how far a filter has searched, as in "a(12) > 10^9"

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
    path: AnyPath | None = None,
    *,
    n: int | None = None,
    count: int | None = None,
    rows: int | None = None,
    max_digits: int = DIGIT_LIMIT,
    comment: str | None = None,
    author: str | None = None,
    credit: str | None = None,
    force: bool = False,
    correcting: bool = False,
    oeisdata: AnyPath | None = None,
    cache: AnyPath | None = None,
    trust_existing: bool = False,
    restart: bool = False,
    time_limit: float | str | None = None,
    search_to: int | None = None,
    prove: bool = False,
    jobs: int | None = None,
    executor: "Executor | None" = None,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> BFileSummary:
    """Write a strict b-file up to index `n`, of `count` terms, or up to row `rows`.

    `path` is a file, a folder, or "-" for standard output. A term that disagrees with the published
    ones, with the old file, or with an entry or b-file at hand raises MismatchError, and shortening
    raises UsageError. `force` overrides the old file, and `correcting` any of those files, but
    neither the published terms. On any error the old file stays whole, and the same call resumes.
    If `max_digits` (0: no limit) or `time_limit` (seconds, or as "8h") cuts a requested range
    short, the shorter file is kept and a UserWarning is given. A filter ends with the candidate
    `search_to`. With `prove`, no probable prime is taken for a prime.

    The work is split over `jobs` processes, any concurrent.futures `executor`, or the workers of
    the Dask `scheduler` at an address. `progress` shows by default on a terminal or in a notebook.
    """
    notices: list[str] = []
    is_shown = is_watched() if progress is None else progress

    def tell(notice: str) -> None:
        notices.append(notice)
        if is_shown:
            print(notice, file=sys.stderr)

    for name, text in {"comment": comment, "author": author, "credit": credit}.items():
        if not isinstance(text, str | None):
            raise TypeError(f"{name} must be a string, not {text!r}")
    options = WriteOptions(
        header=comment_lines(comment or ""),
        force=force,
        correcting=correcting,
        trust_existing=trust_existing,
        restart=restart,
        time_limit=checked_time_limit(time_limit),
        workforce=Workforce(jobs, executor, scheduler).checked(),
    )
    with reserved_standard_output() if path == "-" else nullcontext():
        wishes = Wishes(search_to=search_to, prove=prove or None)
        request = Request(sequence, path, n, count, rows, max_digits, author, credit, wishes)
        summary = carry_out(request, options, Copies.at(cache, oeisdata), tell, is_shown)
    if not summary.complete:
        warnings.warn(f"{summary.path}: {summary.notes[0]}", stacklevel=2)
    return replace(summary, notes=(*summary.notes, *notices))


@dataclass(frozen=True)
class Request:
    """Which b-file is wanted, and whom its link line names."""

    sequence: SequenceLike
    path: AnyPath | None
    n: int | None
    count: int | None
    rows: int | None
    max_digits: int
    author: str | None
    credit: str | None
    wishes: Wishes = Wishes()  # noqa: RUF009


def carry_out(
    request: Request, options: WriteOptions, copies: Copies, tell: Tell, show_progress: bool
) -> BFileSummary:
    if options.force and options.trust_existing:
        raise UsageError(
            "the old file cannot be both replaced and trusted; leave out --force or "
            "--trust-existing"
        )
    definition, path = _subject(request, options, copies)
    name, offset = definition.name, definition.offset
    usual = _DEFAULT_LAST if offset < _DEFAULT_LAST else offset + _DEFAULT_LAST - 1
    default_last = definition.default_last(usual)
    span = plan_span(
        definition, n=request.n, count=request.count, rows=request.rows, default_last=default_last
    )
    author = None if request.author is None else Author.parse(request.author).plain
    credit = request.credit and Author.parse(request.credit).plain
    is_stream = path == "-" or is_special(path)
    finder = Finder(name, copies, [] if is_stream else [path])
    at_hand = finder.at_hand(definition, tell)
    agreement = Agreement(definition, published_terms(definition), at_hand, options.correcting)
    run = Run(
        definition, span, agreement, require_integer("max_digits", request.max_digits, minimum=0)
    )
    writer = BFileWriter(run, path, options, tell)
    show_progress &= not (path == "-" and standard_output_is_terminal())
    with shown_progress(name, span, writer.computation) if show_progress else nullcontext():
        writer.write()
    is_longer = writer.extended and run.last > writer.extended[-1]
    earlier = earlier_credit(finder.entries, writer.extended, credit, author) if is_longer else None
    old = writer.old.tally if writer.old else None
    compared = old.compared - old.wrong - writer.trusted if old else 0
    return BFileSummary(
        sequence=name,
        path=path,
        offset=offset,
        last=run.last,
        agreed=agreement.agreed | ({"the old file": compared} if compared > 0 else {}),
        complete=not run.fell_short,
        notes=tuple(_notes(writer, options.header, earlier)),
        link_line=run.link_line(author, earlier),
        resumed=min(writer.resumed, run.last + 1 - offset),
        trusted=writer.trusted,
        search_bound=run.search_bound,
    )


def _subject(request: Request, options: WriteOptions, copies: Copies) -> tuple[Definition, str]:
    beside = () if request.path in (None, "-") else (destination(request.path, "any"),)
    sequence = sequence_at_hand(request.sequence, Surroundings(copies, beside))
    path = destination(request.path, reader_of(sequence).definition.name)
    surroundings = Surroundings(copies, () if path == "-" else (path,), is_replacing=options.force)
    definition = definition_for(sequence, surroundings, request.wishes)
    definition.refuse_if_conjectured("a b-file")
    source = definition.description.file
    if source and os.path.exists(path) and os.path.realpath(source) == os.path.realpath(path):
        raise UsageError(f"{path} is where the terms come from; give another path with -o")
    return definition, path


def destination(path: AnyPath | None, sequence: str) -> str:
    """The file that `path` means: a folder, or nothing, stands for the standard name in it."""
    if path is None:
        return file_name(sequence)
    if not (path := os.fspath(path)):
        raise UsageError("the output path is empty")
    is_folder = path != "-" and (os.path.isdir(path) or path.endswith(("/", os.sep)))
    return os.path.join(path, file_name(sequence)) if is_folder else path


def _notes(writer: BFileWriter, header: list[str], credit: str | None) -> Iterator[str]:
    run, first = writer.run, writer.run.span.first
    if run.early_end:
        outcome = "The range was not reached" if run.fell_short else "The file ends here"
        hint = "" if run.too_long is None else LIFTING_HINT
        if run.timed_out and os.path.isfile(writer.path):
            hint += "; a rerun goes on from here"
        yield f"{outcome}: {run.early_end}{hint}."
    longest = max(run.agreement.tallies, key=lambda tally: tally.last, default=None)
    if run.early_end and longest and longest.last > run.last:
        yield f"Warning: {longest.known.label} has more terms, so this file adds none."
    if run.search_bound:
        yield f"The search shows that {run.search_bound}."
    yield from run.agreement.corrections()
    yield from writer.old.tally.corrections() if writer.old else ()
    yield from writer.remarks
    if writer.trusted:
        trusted = f"n = {brief(first)}..{brief(first + writer.trusted - 1)}"
        yield f"The old file was trusted: {trusted} were copied, and not recomputed."
    if not "".join(header).isascii() or (writer.old and not writer.old.terms.survey.ascii_comments):
        yield "Warning: a comment is not printable ASCII, as the OEIS wants; it is kept as UTF-8."
    if writer.size > UPLOAD_LIMIT:
        yield f"Warning: the file has {writer.size / 1e6:,.1f} MB; the OEIS takes about 10 MB."
    if credit and credit.endswith(UNKNOWN):
        yield 'Name the old file\'s author with --credit NAME; if it is yours, --credit "".'
