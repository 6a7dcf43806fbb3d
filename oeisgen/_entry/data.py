"""The terms behind an entry: its DATA, the b-file that it links, and where the sequence ends."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from oeisgen._builtin.shipped import shipped_terms
from oeisgen._deadline import NEVER
from oeisgen._errors import FormatError, HookError, MismatchError, NothingReachedError, UsageError
from oeisgen._findings import Finding, Tell
from oeisgen._formats.bfile_reader import NO_TERMS, scan_bfile
from oeisgen._formats.bfile_writer import DIGIT_LIMIT
from oeisgen._formats.entry_writer import (
    DATA_TARGET,
    FULL_DATA,
    LONGEST_DATA,
    MIN_TERMS,
    displayed_length,
    second_offset,
)
from oeisgen._formats.stored_terms import StoredTerms
from oeisgen._formats.text import open_text
from oeisgen._numbers.integers import (
    brief,
    counted,
    has_more_digits,
    require_integer,
    to_decimal,
    to_decimals,
)
from oeisgen._runs.agreement import Agreement, Tally, mismatch_in_file
from oeisgen._runs.computed_terms import ComputedTerms
from oeisgen._runs.run import Run
from oeisgen._runs.search_bounds import bound_in_words
from oeisgen._runs.trust import last_trusted, trusted_blocks
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.span import plan_span
from oeisgen._sequence.streams import Generated

DEFAULT_SECONDS = 20
MAX_DATA = 10_000  # terms; the second offset number is sought as far
_PROBED_TERMS, _PROBE_SECONDS = 1000, 3  # for the end of a stream


class EntryTerms:
    """`seconds` are allowed for terms beyond those of the b-file, or none if that is trusted."""

    def __init__(
        self,
        definition: Definition,
        b_file: str | None,
        trust: bool,
        seconds: float,
        workforce: Workforce,
        tell: Tell,
    ) -> None:
        self._definition, self._tell, self._is_trusting = definition, tell, trust
        self.file = None if b_file is None else _opened(definition, b_file)
        self.has_negative, self.reached = False, definition.offset - 1
        self.search_bound: str | None = None  # if DATA ends where a search did
        trusted = None
        if self.file and trust:
            last = last_trusted(definition, self.file.indices, tell)
            if last >= definition.offset:
                self._warn(f"{b_file} was trusted: only n > {brief(last)} were recomputed")
                trusted = partial(trusted_blocks, definition, self.file, last)
        untimed = self.file.last if self.file else -NEVER
        self.computed = ComputedTerms(
            definition, 0 if trust else seconds, workforce, tell, untimed, trusted
        )

    def data(self, n: int | None, count: int | None, rows: int | None) -> list[int]:
        """The requested terms; by default as many as the OEIS has, or else as many as it likes."""
        definition, offset = self._definition, self._definition.offset
        span = plan_span(definition, n=n, count=count, rows=rows, default_last=offset + DATA_TARGET)
        if span.last is not None:
            require_integer("the number of terms in DATA", span.last - offset + 1, limit=MAX_DATA)
        run, shipped = Run(definition, span), shipped_terms(definition.name)
        if span.requested:
            blocks = (
                self.computed.one_by_one() if span.last is None else self.computed.up_to(span.last)
            )
            data = [term for block in run.admit(blocks) for term in block.terms]
        elif shipped and shipped.opening:
            data = list(islice(self._terms(), len(shipped.opening)))
        else:
            data = list(_filling_data(self._terms()))
        is_cut_short = self._excuse is not None and (run.exhausted or not span.requested)
        if is_cut_short:
            self._note_the_bound(len(data))
        if is_cut_short and (span.requested or not data):
            reason = "; ".join(filter(None, [self._excuse, self.search_bound]))
            raise NothingReachedError(f"{counted(len(data), 'term')} only: {reason}")
        if run.fell_short or not data:
            raise UsageError(f"{definition.name}: the sequence has no a({offset + len(data)})")
        if is_cut_short and not definition.description.is_listed:
            self._warn(f"DATA ends after {counted(len(data), 'term')}: {self._excuse}")
        self.has_negative, self.reached = min(data) < 0, offset + len(data) - 1
        return data

    def lengthened(self, least: int, most: int) -> list[int]:
        """For an edit: `least` terms if they come in time, and up to `most` if they fit."""
        offset, is_searching = self._definition.offset, self._definition.search_to is not None
        # One more than may be shown, as a search that finds none has a bound to tell.
        found = list(_filling_data(islice(self._terms(), most + is_searching), least))
        data = found[:most]
        if self._excuse and len(found) <= most and len(data) >= least:
            self._note_the_bound(len(data))
            if len(data) < most and not (is_searching or self._definition.description.is_listed):
                self._warn(f"DATA ends after {counted(len(data), 'term')}: {self._excuse}")
        self.has_negative, self.reached = min(data, default=0) < 0, offset + len(data) - 1
        return data

    def is_full(self, data: list[int]) -> bool:
        """Whether DATA is long enough, or would be too long with the next term."""
        if displayed_length(to_decimals(data)) >= FULL_DATA:
            return True
        n = self._definition.offset + len(data)
        self.computed.allow(min(self.computed.seconds, _PROBE_SECONDS))
        following = [] if self._excuse else self.computed.blocks(range(n, n + 1))
        longer = [*data, *(term for block in following for term in block.terms)]
        return displayed_length(to_decimals(longer)) > DATA_TARGET

    def position_above_1(self) -> int | None:
        return second_offset(islice(self._terms(), MAX_DATA))

    def second_offset(self) -> int:
        position = self.position_above_1()
        if position is None and self._excuse:
            self._warn(f"no term so far exceeds 1, so check the second offset: {self._excuse}")
        return position or 1

    def compare(self, agreement: Agreement, is_patient: bool) -> Run | None:
        """With every known term, however few DATA shows. Returns the run over the b-file."""
        definition, computed = self._definition, self.computed
        run = self._compare_bfile(self.file, agreement) if self.file else None
        if computed.seconds == NEVER and not is_patient:
            computed.allow(DEFAULT_SECONDS)
        done, last = run.last if run else definition.offset - 1, agreement.last
        for block in computed.up_to(last, first=done + 1):
            agreement.take(block)
            done = block.last
        if done < last and computed.last is None:
            self._warn(f"not every published term was compared: {self._excuse}")
        self._look_for_the_end()
        if computed.last is not None:
            agreement.take_the_end(computed.last)
        if (bound := computed.searched_past(done + 1)) is not None:
            agreement.take_bound(done + 1, bound)
        if run:
            run.exhausted = run.last == computed.last
        return run

    def _compare_bfile(self, file: StoredTerms, agreement: Agreement) -> Run:
        span = plan_span(self._definition, n=file.last, default_last=file.last)
        run, tally = Run(self._definition, span, agreement), Tally(self._definition, file)
        for block in run.admit(self.computed.up_to(file.last)):
            self.has_negative |= min(block.terms) < 0
            tally.take(block)
            if tally.wrong:
                raise MismatchError(mismatch_in_file(file, tally))
        if run.fell_short:
            raise MismatchError(f"{file.path} goes to n = {brief(file.last)}, but {run.early_end}")
        if not _is_strict(file.path):
            self._warn(f"{file.path} is not fit to upload; `oeisgen check` says why")
        if file.last < self.reached:
            self._warn(f"{file.path} has fewer terms than DATA")
        self.reached = max(self.reached, file.last)
        return run

    def _note_the_bound(self, count: int) -> None:
        n = self._definition.offset + count
        if (bound := self.computed.searched_past(n)) is not None:
            self.search_bound = bound_in_words(n, bound)

    def _look_for_the_end(self) -> None:
        """A stream shows that it is finite only when it is asked for more."""
        if isinstance(self._definition.method, Generated) and not self._excuse:
            self.computed.allow(min(self.computed.seconds, _PROBE_SECONDS))
            with suppress(HookError):
                for block in islice(self.computed.one_by_one(self.reached), _PROBED_TERMS):
                    if has_more_digits(block.terms[-1], DIGIT_LIMIT):
                        break

    @property
    def _excuse(self) -> str | None:
        if self.computed.gave_up and self._is_trusting and self.file:
            return f"{self.file.path} has no more"
        return self.computed.gave_up

    def _warn(self, message: str) -> None:
        self._tell(f"Warning: {message}.")

    def _terms(self) -> Iterator[int]:
        return (term for block in self.computed.one_by_one() for term in block.terms)


def _opened(definition: Definition, path: str) -> StoredTerms:
    file = StoredTerms(path, path)
    if not file.indices:
        raise FormatError(path, None, NO_TERMS)
    if file.offset != definition.offset:
        raise MismatchError(
            f"{path} starts at n = {brief(file.offset)}, "
            f"but {definition.name} starts at n = {definition.offset}"
        )
    return file


def _is_strict(path: str) -> bool:
    with open_text(path) as source:
        return not any(isinstance(item, Finding) for item in scan_bfile(source, path))


def _filling_data(terms: Iterator[int], least: int = MIN_TERMS) -> Iterator[int]:
    """The `least` terms, however long they are, and then those that fit."""
    length = -len(", ")
    for position, term in enumerate(terms, start=1):
        length += len(", ") + len(to_decimal(term))
        if position > least and length > (DATA_TARGET if position > MIN_TERMS else LONGEST_DATA):
            return
        yield term
