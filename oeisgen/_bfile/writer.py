"""A run into a file: resume, compute and compare, and only then put it in place."""

import os
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import NamedTuple

from oeisgen._bfile.guards import check_reached, check_room, compare_with_old_file, open_old_file
from oeisgen._bfile.old_file import OldFile
from oeisgen._bfile.publish import publish_copy
from oeisgen._errors import DefinitionError, HookError, MismatchError
from oeisgen._formats.bfile_writer import data_lines
from oeisgen._numbers.integers import brief
from oeisgen._output import Replacement, check_writable, naming, open_output
from oeisgen._runs.checkpoints import Checkpoints, checkpoint_path, discard
from oeisgen._runs.computation import compute
from oeisgen._runs.goal import Goal, Means, Position, Status
from oeisgen._runs.journal import Journal
from oeisgen._runs.known import in_rows, last_trusted
from oeisgen._runs.lock import locked_folder
from oeisgen._runs.run import Run
from oeisgen._sequence.block import Block
from oeisgen._sequence.tables import Table

_TRIFLE = 1.0  # seconds; a run that goes wrong sooner leaves no checkpoint


class Settings(NamedTuple):
    header: list[str]
    force: bool
    trust_existing: bool
    restart: bool
    time_limit: float
    means: Means


class Job:
    """After `write`, the attributes tell how it went."""

    def __init__(self, run: Run, path: str, settings: Settings, status: Status) -> None:
        self.run, self.path, self._settings, self._status = run, path, settings, status
        self.old: OldFile | None = None
        self.extended = range(0)  # the indices of the file that this work began with
        self.resumed = self.trusted = 0  # terms
        self.size = 0  # bytes

    def write_through(self) -> None:
        """To a stream or a device, where nothing can be taken back and nothing is saved."""
        with open_output(self.path) as write, closing(self._computed(self._no_block)) as source:
            write("".join(f"{line}\n" for line in self._settings.header).encode())
            for block in self.run.admit(source):
                for lines in data_lines(block.first, block.terms):
                    write(lines)
                    self.size += len(lines)
            check_reached(self.run, self.old)

    def write(self) -> None:
        run, path, settings = self.run, self.path, self._settings
        check_writable(path)
        folder = checkpoint_path(path)
        with naming(path), locked_folder(folder), ExitStack() as stack:
            target = Replacement(path)
            if os.path.exists(path) and not settings.force:
                self.old = stack.enter_context(closing(open_old_file(run, path)))
            trusted = run.span.first - 1
            if self.old and settings.trust_existing:
                trusted = last_trusted(run.sequence, self.old.indices, self._status.tell)
            checkpoints = Checkpoints(folder, run.sequence, self._status.tell)
            if settings.restart:
                checkpoints.discard_all()
            with self._journal(checkpoints, trusted + 1 - run.span.first) as journal:
                self._fill(journal, trusted)
                self._publish(journal, target)
            checkpoints.discard_overtaken(run.last + 1 - run.span.first)

    @property
    def _no_block(self) -> Block:
        return Block(self.run.span.first, [])

    @contextmanager
    def _journal(self, checkpoints: Checkpoints, trusted: int) -> Iterator[Journal]:
        """Afterwards it is kept if a later run has use for it."""
        began, folder, is_fresh = time.monotonic(), checkpoints.journal_path(trusted), False
        journal = Journal(folder, self.run.sequence.name, self.run.span.first)
        try:
            is_fresh = not journal.has_work
            self._announce(checkpoints, journal)
            yield journal
        except BaseException as error:
            with suppress(OSError), closing(journal):
                journal.commit()
            is_mistake = isinstance(error, Exception) and not isinstance(error, OSError)
            is_trifle = is_fresh and time.monotonic() < began + _TRIFLE and not self.run.timed_out
            if journal.has_work and not (is_mistake and is_trifle):
                checkpoints.remember_definition()
                error.add_note(self._saved_work(journal) + _outlook(error))
            else:
                discard(folder)
            raise
        journal.close()
        if self._outlasts_the_run(journal):
            checkpoints.remember_definition()
        else:
            discard(folder)

    def _announce(self, checkpoints: Checkpoints, journal: Journal) -> None:
        for path, reason in checkpoints.others(journal.folder):
            self._status.tell(f"Not resuming {_shown(path)}: {reason}.")
        if journal.has_work:
            self._status.tell(f"Resuming: {self._saved_work(journal)}.")

    def _saved_work(self, journal: Journal) -> str:
        first, count = self.run.span.first, journal.committed
        work = f"the work up to n = {brief(first + count - 1)}" if count else "the work so far"
        return f"{work} is saved in {_shown(os.path.dirname(journal.folder))}"

    def _fill(self, journal: Journal, trusted: int) -> None:
        run, status, sequence = self.run, self._status, self.run.sequence
        self.resumed = journal.mark.terms
        check_room(run, self.path, journal.mark.size)
        saved_last = run.span.first + self.resumed - 1
        irregular = isinstance(sequence, Table) and sequence._row_start(sequence.offset) is None

        def save(position: Position) -> None:
            journal.position = position
            journal.commit_if_due()

        status.position, status.save = journal.position, save
        with closing(self._source(journal, saved_last, trusted)) as source:
            for block in run.admit(source, empty_rows=irregular):
                compare_with_old_file(self.old, block, block.first <= saved_last)
                if block.last > saved_last if block.terms else journal.lacks_row(block.row):
                    is_row = irregular and block.row is not None
                    journal.append(
                        block.starting_at(saved_last + 1), block.first <= trusted, is_row
                    )
        self.trusted = min(journal.mark.trusted, run.last + 1 - run.span.first)
        check_reached(self.run, self.old)

    def _source(
        self, journal: Journal, saved_last: int, trusted: int
    ) -> Generator[Block, None, None]:
        sequence, known = self.run.sequence, self._no_block
        for known in in_rows(sequence, journal.saved()):
            yield known
        if self.old and trusted > saved_last:
            for known in in_rows(sequence, self.old.blocks(trusted)):
                if known.last > saved_last:
                    yield known.starting_at(saved_last + 1)
        yield from self._computed(known)

    def _computed(self, known: Block) -> Generator[Block, None, None]:
        run, settings = self.run, self._settings
        goal = Goal(run.span.last, run.span.last_row, run.span.wants_whole_rows, run.max_digits)
        deadline = time.monotonic() + settings.time_limit
        return compute(run.sequence, goal, known, settings.means, self._status, deadline)

    def _outlasts_the_run(self, journal: Journal) -> bool:
        is_ahead = journal.mark.terms > self.run.last + 1 - self.run.span.first
        return self.run.timed_out or is_ahead or journal.position.has_batches

    def _publish(self, journal: Journal, target: Replacement) -> None:
        old, header = self.old, self._settings.header
        indices = range(self.run.span.first, self.run.last + 1)
        if old:
            old.close()  # Windows replaces no open file
            self.extended = range(0) if old.survey.synthesized else journal.origin_of(old.indices)
        if self._status.computed is not None and not self.run.timed_out:
            journal.position = Position()  # the range is reached; the rest was only looking ahead
        journal.commit()
        if self._outlasts_the_run(journal):
            journal.note_published(indices, self.extended)
        if self._outlasts_the_run(journal) or header or (old and old.survey.has_comments):
            publish_copy(journal.terms_path, indices, header, old, target)
        else:
            journal.close()
            target.replace_with(journal.terms_path)
        self.size = os.path.getsize(self.path)


def _outlook(error: BaseException) -> str:
    if isinstance(error, MismatchError):  # which a plain rerun would only meet again
        return ""
    who = "only unchanged code" if isinstance(error, HookError | DefinitionError) else "a rerun"
    return f", and {who} resumes from there"


def _shown(path: str) -> str:
    return path.removeprefix(os.path.join(os.path.realpath(os.curdir), ""))
