"""What must hold before a run may replace a file."""

import os
import shutil

from oeisgen._errors import FormatError, LimitError, MismatchError, NothingReachedError, UsageError
from oeisgen._numbers.integers import brief
from oeisgen._runs.agreement import Tally, mismatch_in_file
from oeisgen._runs.run import Run
from oeisgen._sequence.block import Block

LIFTING_HINT = "; --max-digits 0 lifts the limit"

_KEPT = "the file is unchanged, and --force would replace it"
_FIRST_FORECAST = 2**20  # bytes


class OldFile:
    """The target as it is. Opening surveys it, so that a fault or a shorter range is refused."""

    def __init__(self, run: Run, path: str, correcting: bool) -> None:
        from oeisgen._formats.stored_terms import StoredTerms
        from oeisgen._formats.text import is_packed

        if is_packed(path):
            raise FormatError(path, None, f"this is a gzip file; {_KEPT}")
        self._run, self._correcting = run, correcting
        definition, span = run.definition, run.span
        try:
            self.terms = StoredTerms("the old file", path)
        except FormatError as error:
            raise FormatError(path, error.line, f"{error.reason}; {_KEPT}") from None
        is_too_early = bool(self.terms.indices) and self.terms.offset < span.first
        self.tally = Tally(definition, self.terms, by_index=not is_too_early)
        if is_too_early and not correcting:
            raise MismatchError(
                f"{path} starts at n = {brief(self.terms.offset)}, "
                f"but {definition.name} starts at n = {span.first}; {_KEPT}"
            )
        if span.last is not None and (span.requested or not definition.layout):
            self._refuse_to_shorten(span.last)

    def compare(self, block: Block, is_saved: bool) -> None:
        self.tally.take(block)
        if self.tally.wrong and not self._correcting:
            origin = " (in the checkpoint, which --restart gives up)" * is_saved
            raise MismatchError(f"{mismatch_in_file(self.terms, self.tally)}{origin}; {_KEPT}")

    def check_covered(self) -> None:
        run, terms = self._run, self.terms
        if run.timed_out and terms.indices and run.last < terms.last:
            raise NothingReachedError(
                f"{run.early_end} at n = {brief(run.last)}, so {terms.path}, which goes to "
                f"n = {brief(terms.last)}, is unchanged"
            )
        self._refuse_to_shorten(run.last, run.early_end)

    def close(self) -> None:
        self.terms.close()

    def _refuse_to_shorten(self, last: int, reason: str | None = None) -> None:
        if self.terms.indices and last < self.terms.last:
            raise UsageError(
                f"{self.terms.path} goes to n = {brief(self.terms.last)}, and this run would "
                f"shorten it to n = {brief(last)}{f' ({reason})' if reason else ''}; {_KEPT}"
            )


def check_reached(run: Run) -> None:
    if run.last < run.span.first:
        hint = "" if run.too_long is None else LIFTING_HINT
        raise NothingReachedError(f"nothing was written: {run.early_end or 'no terms'}{hint}")


class Room:
    """Refuses a file that cannot fit on its disk: at once, or when its growth shows that."""

    def __init__(self, run: Run, path: str, is_timed: bool) -> None:
        self._run, self._path = run, path
        self._may_end_early = bool(run.max_digits or is_timed or run.definition.open_end)
        self._terms = self._size = self._line = 0  # at the last forecast

    def check(self, written: int) -> None:
        first, last = self._run.span.first, self._run.span.last
        if last is None or self._run.definition.open_end:
            return
        lines, digits_up_to = last - first + 1, self._run.definition.facts.digits_up_to
        digits = lines
        if digits_up_to and not self._may_end_early:
            digits = max(lines, digits_up_to(last))
        indices = lines + sum(max(0, last + 1 - max(first, 10**k)) for k in range(1, 20))
        self._require(indices + digits + 2 * lines - written, "it needs at least")

    def forecast(self, terms: int, size: int) -> None:
        """Each time the file has doubled. While its lines grow, the rest will be no shorter."""
        last = self._run.span.last
        if size < max(_FIRST_FORECAST, 2 * self._size) or self._may_end_early or last is None:
            return
        line = (size - self._size) // max(1, terms - self._terms)
        if 0 < self._line < line:
            self._require((last - self._run.last) * line, "as its terms grow, it needs over")
        self._terms, self._size, self._line = terms, size, line

    def _require(self, needed: int, words: str) -> None:
        free = shutil.disk_usage(os.path.dirname(os.path.realpath(self._path))).free
        # Some network and virtual file systems report no free space; a small file is simply tried.
        if needed > max(free, 2**20):
            raise LimitError(
                f"{self._path} would not fit: {words} {needed / 1e6:,.0f} MB, "
                f"and the limit is the {free / 1e6:,.0f} MB free on its disk; "
                "ask for fewer terms, or write elsewhere with -o"
            )
