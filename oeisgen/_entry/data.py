"""The terms behind an entry: its DATA, and the b-file that it links."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import count, islice

from oeisgen._bfile.old_file import OldFile
from oeisgen._builtin.shipped import references_for, shipped_reference
from oeisgen._deadline import NEVER, TimeUp
from oeisgen._errors import FormatError, MismatchError, NothingReachedError, UsageError
from oeisgen._formats.bfile_reader import NO_TERMS
from oeisgen._formats.entry_writer import DATA_TARGET, MIN_TERMS, second_offset
from oeisgen._numbers.integers import brief, counted, require_integer, to_decimal
from oeisgen._runs.computation import compute
from oeisgen._runs.goal import Goal, Means, Status
from oeisgen._runs.known import in_rows, last_trusted
from oeisgen._runs.run import Run
from oeisgen._runs.streams import bulk_blocks
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._sequence.span import Span, plan_span

_MAX_DATA = 10_000  # terms; the second offset number is sought as far


class EntryTerms:
    """The start of a sequence, computed once however often it is read."""

    def __init__(self, sequence: Sequence, seconds: float, warn: Callable[[str], None]) -> None:
        """`seconds` are allowed for terms beyond those of a b-file."""
        self._sequence, self._seconds, self._warn = sequence, seconds, warn
        self._blocks: list[Block] = []
        self._more: Iterator[Block] | None = None
        self._cut_short: str | None = None  # why no more terms will come

    def take_bfile(self, path: str, trust: bool) -> tuple[Run, bool]:
        """Recompute a b-file's terms; the finished run, and whether any was negative."""
        sequence, negative = self._sequence, False
        with closing(OldFile(path)) as file:
            if not file.indices:
                raise FormatError(path, None, NO_TERMS)
            if file.indices.start != sequence.offset:
                raise MismatchError(
                    f"{path} starts at n = {brief(file.indices.start)}, "
                    f"but {sequence.name} starts at n = {sequence.offset}"
                )
            last = file.indices[-1]
            run = Run(sequence, plan_span(sequence, n=last, default_last=last))
            for block in run.admit(self._beside(file, trust)):
                negative |= min(block.terms) < 0
                file.compare(block)
                if block.first < sequence.offset + _MAX_DATA:
                    self._blocks.append(block)
        if run.fell_short:
            raise MismatchError(f"{path} goes to n = {brief(last)}, but {run.early_end}")
        self._cut_short = f"{path} has no more" if trust else None
        return run, negative

    def data(self, n: int | None, count: int | None, rows: int | None) -> list[int]:
        """The requested terms; by default as many as the OEIS has, or else as many as it likes."""
        sequence, offset = self._sequence, self._sequence.offset
        span = plan_span(sequence, n=n, count=count, rows=rows, default_last=offset + DATA_TARGET)
        if span.last is not None:
            require_integer("the number of terms in DATA", span.last - offset + 1, limit=_MAX_DATA)
        # Every published term is compared, however few DATA shows.
        if ends := [max(reference.terms) for reference in references_for(sequence)]:
            run = Run(sequence, Span(offset, max(ends)))
            if len(list(self._terms(run))) <= max(ends) - offset:
                self._warn(f"not every published term was compared: {self._cut_short}")
        run, shipped = Run(sequence, span), shipped_reference(sequence.name)
        if span.requested:
            data = list(self._terms(run))
        elif shipped and shipped.opening():
            data = list(islice(self._terms(run), len(shipped.opening())))
        else:
            data = list(_filling_data(self._terms(run)))
        if run.timed_out and (span.requested or not data):
            raise NothingReachedError(f"{counted(len(data), 'term')} only: {self._cut_short}")
        if run.fell_short or not data:
            raise UsageError(f"{sequence.name}: {run.early_end}")
        if run.timed_out:
            self._warn(f"DATA ends after {counted(len(data), 'term')}: {self._cut_short}")
        return data

    def second_offset(self) -> int:
        offset = self._sequence.offset
        run = Run(self._sequence, Span(offset, offset + _MAX_DATA - 1))
        position = second_offset(self._terms(run))
        if position is None and run.timed_out:
            self._warn(f"no term so far exceeds 1, so check the second offset: {self._cut_short}")
        return position or 1

    def _beside(self, file: OldFile, trust: bool) -> Iterator[Block]:
        sequence, last = self._sequence, file.indices[-1]
        status = Status(lambda notice: self._warn(notice.removesuffix(".")))
        known = Block(sequence.offset, [])
        if trust:
            trusted = last_trusted(sequence, file.indices, status.tell)
            for known in in_rows(sequence, file.blocks(trusted)):
                yield known
            if known.terms:
                self._warn(f"{file.path} was trusted: only n > {brief(trusted)} were recomputed")
        yield from compute(sequence, Goal(last, None, False, 0), known, Means(), status, NEVER)

    def _terms(self, run: Run) -> Iterator[int]:
        return (term for block in run.admit(self._from_the_start()) for term in block.terms)

    def _from_the_start(self) -> Iterator[Block]:
        for place in count():
            if place == len(self._blocks):
                self._more = self._more or self._further_blocks()
                if (block := next(self._more, None)) is None:
                    if self._cut_short:
                        raise TimeUp
                    return
                self._blocks.append(block)
            yield self._blocks[place]

    def _further_blocks(self) -> Iterator[Block]:
        sequence, deadline = self._sequence, time.monotonic() + self._seconds
        n = self._blocks[-1].last + 1 if self._blocks else sequence.offset
        if sequence.last is not None and n > sequence.last:
            self._cut_short = None
        elif not self._cut_short:
            hook = sequence._best_hook(jumping=n != sequence.offset)
            try:
                for block in bulk_blocks(sequence, hook, n, Status(self._warn), deadline):
                    if block.terms and block.last >= n:
                        yield block.starting_at(n)
            except TimeUp:
                self._cut_short = f"the time limit of {self._seconds:g} s ran out; see --time-limit"


def _filling_data(terms: Iterator[int]) -> Iterator[int]:
    length = -len(", ")
    for position, term in enumerate(terms, start=1):
        length += len(", ") + len(to_decimal(term))
        if length > DATA_TARGET and position > MIN_TERMS:
            return
        yield term
