"""A run into a file: resume, compute and compare, and only then put it in place."""

import os
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import NamedTuple

from oeisgen._bfile.guards import OldFile, Room, check_reached
from oeisgen._bfile.publish import publish_copy
from oeisgen._deadline import NEVER
from oeisgen._errors import DefinitionError, HookError, MismatchError
from oeisgen._findings import Tell
from oeisgen._formats.bfile_writer import data_lines
from oeisgen._numbers.integers import brief
from oeisgen._output.files import naming
from oeisgen._output.replacement import Replacement, check_writable
from oeisgen._output.targets import is_special, open_output
from oeisgen._runs.checkpoints import Checkpoints, checkpoint_path
from oeisgen._runs.computation import Computation
from oeisgen._runs.journal import Journal, discard
from oeisgen._runs.lock import locked_folder
from oeisgen._runs.run import Run
from oeisgen._runs.trust import last_trusted, trusted_blocks
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.block import Block
from oeisgen._sequence.span import Demand

_FEW_TERMS = 2000
_TRIFLE = 1.0  # seconds; a run that goes wrong sooner leaves no checkpoint


class WriteOptions(NamedTuple):
    header: list[str]
    force: bool
    correcting: bool
    trust_existing: bool
    restart: bool
    time_limit: float
    workforce: Workforce


class BFileWriter:
    """After `write`, the attributes tell how it went."""

    def __init__(self, run: Run, path: str, options: WriteOptions, tell: Tell) -> None:
        self.run, self.path, self._options, self._tell = run, path, options, tell
        self._demand = Demand(run.span, run.max_digits)
        self.computation = Computation(run.definition, self._demand, options.workforce, tell)
        run.computation = self.computation
        self.old: OldFile | None = None
        self.extended = range(0)  # the indices of the file that this work began with
        self.resumed = self.trusted = 0  # terms
        self.size = 0  # bytes
        self.remarks: list[str] = []  # on what the new file could not take over from the old

    def write(self) -> None:
        with self.run.noting_its_bound():
            if self.path == "-" or is_special(self.path) or self._is_over_at_once():
                self._write_through()
            else:
                self._write_with_checkpoint()

    def _is_over_at_once(self) -> bool:
        """A short new file of a built-in takes less time than taking the lock would."""
        run, options = self.run, self._options
        is_short = (
            run.definition.description.is_built_in and 0 < (run.span.exact_size or 0) <= _FEW_TERMS
        )
        is_new = not any(map(os.path.lexists, (self.path, checkpoint_path(self.path))))
        return (
            is_short
            and is_new
            and options.time_limit == NEVER
            and run.definition.search_to is None
            and not options.workforce.is_parallel
        )

    def _write_through(self) -> None:
        """Nothing is saved on the way."""
        self._demand.deadline = time.monotonic() + self._options.time_limit
        with open_output(self.path) as write, closing(self.computation.blocks()) as source:
            write("".join(f"{line}\n" for line in self._options.header).encode())
            for block in self.run.admit(source):
                for lines in data_lines(block.first, block.terms):
                    write(lines)
                    self.size += len(lines)
            check_reached(self.run)

    def _write_with_checkpoint(self) -> None:
        run, path, options = self.run, self.path, self._options
        check_writable(path)
        folder = checkpoint_path(path)
        with naming(path), locked_folder(folder), ExitStack() as stack:
            target = Replacement(path)
            if os.path.exists(path) and not options.force:
                self.old = stack.enter_context(closing(OldFile(run, path, options.correcting)))
            trusted = run.span.first - 1
            if self.old and options.trust_existing:
                trusted = last_trusted(run.definition, self.old.terms.indices, self._tell)
            checkpoints = Checkpoints(folder, run.definition, self._tell)
            if options.restart:
                checkpoints.discard_all()
            with self._journal(checkpoints, trusted + 1 - run.span.first) as journal:
                self._fill(journal, trusted)
                self._publish(journal, target)
            checkpoints.discard_overtaken(run.last + 1 - run.span.first)

    @contextmanager
    def _journal(self, checkpoints: Checkpoints, trusted: int) -> Iterator[Journal]:
        """Afterwards it is kept if a later run has use for it."""
        began, folder, is_fresh = time.monotonic(), checkpoints.journal_path(trusted), False
        journal = Journal(folder, self.run.definition.name, self.run.span.first)
        try:
            is_fresh = not journal.has_work
            self._announce(checkpoints, journal)
            yield journal
        except BaseException as error:
            with suppress(OSError), closing(journal):
                journal.commit()
            is_trifle = is_fresh and time.monotonic() < began + _TRIFLE and not self.run.may_go_on
            if journal.has_work and not (is_trifle and self._is_mistake(error)):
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

    def _is_mistake(self, error: BaseException) -> bool:
        """As opposed to bad luck. A command may fail for reasons outside it."""
        runner = self.run.definition.method.runner
        if runner and runner.starts_for_each_order and isinstance(error, HookError):
            return False
        return isinstance(error, Exception) and not isinstance(error, OSError)

    def _announce(self, checkpoints: Checkpoints, journal: Journal) -> None:
        for path, reason in checkpoints.others(journal.folder):
            self._tell(f"Not resuming {_shown(path)}: {reason}.")
        if journal.has_work:
            self._tell(f"Resuming: {self._saved_work(journal)}.")
            self.computation.tell_of(journal.save_point)

    def _saved_work(self, journal: Journal) -> str:
        first, count = self.run.span.first, journal.committed
        work = f"the work up to n = {brief(first + count - 1)}" if count else "the work so far"
        return f"{work} is saved in {_shown(os.path.dirname(journal.folder))}"

    def _fill(self, journal: Journal, trusted: int) -> None:
        run, self.resumed = self.run, journal.mark.terms
        room = Room(run, self.path, is_timed=self._options.time_limit != NEVER)
        room.check(journal.mark.size)
        saved_last = run.span.first + self.resumed - 1
        irregular = run.definition.layout is not None and run.definition.regular_layout is None
        with closing(self._source(journal, saved_last, trusted)) as source:
            for block in run.admit(source, empty_rows=irregular):
                if self.old:
                    self.old.compare(block, is_saved=block.first <= saved_last)
                is_new = block.last > saved_last if block.terms else journal.lacks_row(block.row)
                if is_new:
                    is_trusted, is_row = block.first <= trusted, irregular and block.row is not None
                    journal.append(block.starting_at(saved_last + 1), is_trusted, is_row)
                    room.forecast(journal.mark.terms, journal.mark.size)
        self.trusted = min(journal.mark.trusted, run.last + 1 - run.span.first)
        check_reached(run)
        if self.old:
            self.old.check_covered()

    def _source(
        self, journal: Journal, saved_last: int, trusted: int
    ) -> Generator[Block, None, None]:
        """The saved terms, then the trusted ones, and then those that must be computed."""
        definition, known = self.run.definition, Block(self.run.span.first, [])
        layout = definition.regular_layout
        for known in layout.in_rows(journal.saved()) if layout else journal.saved():
            yield known
        if self.old and trusted > saved_last:
            for known in trusted_blocks(definition, self.old.terms, trusted):
                if known.last > saved_last:
                    yield known.starting_at(saved_last + 1)
        self._demand.deadline = time.monotonic() + self._options.time_limit
        with closing(self.computation.steps(known, journal.save_point)) as steps:
            for blocks, save_point in steps:
                journal.note_order(save_point.in_order)
                yield from blocks
                journal.save_point = save_point
                journal.commit_if_due()

    def _outlasts_the_run(self, journal: Journal) -> bool:
        is_ahead = journal.mark.terms > self.run.last + 1 - self.run.span.first
        return self.run.may_go_on or is_ahead or journal.save_point.has_batches

    def _publish(self, journal: Journal, target: Replacement) -> None:
        old, header = self.old.terms if self.old else None, self._options.header
        indices = range(self.run.span.first, self.run.last + 1)
        if old:
            old.close()  # Windows replaces no open file
            self.extended = range(0) if old.survey.synthesized else journal.origin_of(old.indices)
        if self.computation.computed is not None and not self.run.may_go_on:
            # The range is reached; the rest was only looking ahead.
            journal.save_point = journal.save_point._replace(batches=())
        journal.commit()
        if self._outlasts_the_run(journal):
            journal.note_published(indices, self.extended)
        if self._outlasts_the_run(journal) or header or (old and old.survey.has_comments):
            publish_copy(journal.terms_path, indices, header, old, target)
        else:
            journal.close()
            target.replace_with(journal.terms_path)
        self.size, self.remarks = os.path.getsize(self.path), target.remarks


def _outlook(error: BaseException) -> str:
    if isinstance(error, MismatchError):  # which a plain rerun would only meet again
        return ""
    who = "only unchanged code" if isinstance(error, HookError | DefinitionError) else "a rerun"
    return f", and {who} resumes from there"


def _shown(path: str) -> str:
    return path.removeprefix(os.path.join(os.path.realpath(os.curdir), ""))
