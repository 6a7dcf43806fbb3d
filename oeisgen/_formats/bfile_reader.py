"""The one b-file reader. It streams, accepts what people save, and never guesses a number."""

import os
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple

from oeisgen._errors import FormatError
from oeisgen._findings import Finding, raise_if_error
from oeisgen._formats.bfile_lines import Comment, Pairs, Scanned, scan_lines
from oeisgen._formats.bfile_writer import DIGIT_LIMIT
from oeisgen._formats.text import NUL_BYTES, Text, open_text
from oeisgen._numbers.integers import brief, from_decimal, from_decimals, to_decimals

NO_TERMS = "the file has no terms"
ORDER_CODES = ("gap", "repeated-index", "index-order")
_LOOKAHEAD = 10_000  # lines in which the first indices are sought
_VOTERS = 7  # indices that decide whether a file ascends


@dataclass(frozen=True)
class BFile:
    """A b-file in ascending order: `terms[0]` is a(offset). Comments come without their #."""

    offset: int
    terms: list[int] = field(repr=False)
    comments: list[str]

    @property
    def last(self) -> int:
        return self.offset + len(self.terms) - 1

    def items(self) -> Iterator[tuple[int, int]]:
        return enumerate(self.terms, self.offset)


class TermLines(NamedTuple):
    """Terms as strict text, with their indices, from `line` on."""

    line: int
    indices: range
    digits: list[str]
    line_step: int = 1

    def values(self) -> list[int]:
        return from_decimals(self.digits)

    def line_of(self, n: int) -> int:
        return self.line + self.indices.index(n) * self.line_step

    def strict_text(self) -> str:
        pairs = zip(to_decimals(list(self.indices)), self.digits, strict=True)
        return "".join([f"{n} {digits}\n" for n, digits in pairs])

    def reversed(self) -> "TermLines":
        last_line = self.line_of(self.indices[-1])
        return TermLines(last_line, self.indices[::-1], self.digits[::-1], -self.line_step)


class Survey(NamedTuple):
    """What one pass tells about a b-file that has no error."""

    path: str
    indices: range
    descends: bool
    has_comments: bool
    synthesized: bool
    ascii_comments: bool

    def ascending(self) -> Generator[TermLines | Comment, None, None]:
        """Read the file again, from its lowest index up."""
        items = _sound_items(self.path)
        yield from turned_round(items) if self.descends else items


def read_bfile(path: str | os.PathLike[str]) -> BFile:
    """Read a whole b-file. A gap, a repeat or an inexact term raises FormatError with its line."""
    path = os.fspath(path)
    terms: list[int] = []
    comments: list[str] = []
    final = range(0)
    for item in _sound_items(path):
        if isinstance(item, Comment):
            comments.append(item.text[1:].strip())
        else:
            terms += item.values()
            final = item.indices
    if not terms:
        raise FormatError(path, None, NO_TERMS)
    if final.step < 0:
        return BFile(final[-1], terms[::-1], comments)
    return BFile(final.stop - len(terms), terms, comments)


def survey_bfile(path: str) -> Survey:
    """Raises FormatError at the first error; a file with no terms has empty `indices`."""
    final, count = range(0), 0
    has_comments, synthesized, ascii_comments = False, False, True
    for item in _sound_items(path):
        if isinstance(item, Comment):
            has_comments = True
            synthesized |= item.is_synthesized_mark
            ascii_comments &= item.is_plain_ascii
        else:
            final, count = item.indices, count + len(item.digits)
    first = final[-1] if final.step < 0 else final.stop - count
    indices = range(first, first + count)
    return Survey(path, indices, final.step < 0, has_comments, synthesized, ascii_comments)


def scan_bfile(source: Text, path: str) -> Iterator[TermLines | Comment | Finding]:
    """Everything in a b-file, going on past errors."""
    return in_order(scan_lines(source, path), path)


def turned_round(items: Iterable[TermLines | Comment]) -> Iterator[TermLines | Comment]:
    """A descending file is rare, and is turned round in memory, with its comments on top."""
    everything = list(items)
    yield from (item for item in everything if isinstance(item, Comment))
    yield from (item.reversed() for item in everything[::-1] if isinstance(item, TermLines))


def long_terms(terms: TermLines, path: str) -> Iterator[Finding]:
    if max(map(len, terms.digits)) > DIGIT_LIMIT:
        for n, digits in zip(terms.indices, terms.digits, strict=True):
            if (length := len(digits.removeprefix("-"))) > DIGIT_LIMIT:
                message = f"a({brief(n)}) has {length} digits; the OEIS wants at most {DIGIT_LIMIT}"
                yield Finding(path, terms.line_of(n), "warning", "long-term", message)


def _sound_items(path: str) -> Iterator[TermLines | Comment]:
    with open_text(path) as source:
        for item in scan_bfile(source, path):
            if not isinstance(item, Finding):
                yield item
            elif item.code != "no-terms":
                raise_if_error(item)


def in_order(items: Iterable[Scanned], path: str) -> Iterator[TermLines | Comment | Finding]:
    """Check that the indices step by 1, all up or all down."""
    step, items = _direction(iter(items))
    order = _Order(path, step)
    silent = True
    for item in items:
        if isinstance(item, Pairs):
            silent = False
            yield from order.take(item)
            continue
        if isinstance(item, Comment) and "\0" in item.raw:
            item = Finding(path, item.line, "error", "not-text", NUL_BYTES)
        if isinstance(item, Finding) and item.severity == "error":
            silent = False
            order.unreadable_lines += 1
        yield item
    if silent:
        yield Finding(path, None, "error", "no-terms", NO_TERMS)


def _direction(items: Iterator[Scanned]) -> tuple[int, Iterator[Scanned]]:
    """The first few steps vote, since one wrong index must not turn a file round."""
    seen: list[Scanned] = []
    indices: list[int] = []
    for item in items:
        seen.append(item)
        if isinstance(item, Pairs):
            indices += map(from_decimal, item.indices[:_VOTERS])
        if len(indices) >= _VOTERS or len(seen) >= _LOOKAHEAD:
            break
    steps = [after - before for before, after in pairwise(indices[:_VOTERS])]
    descends = steps.count(-1) > steps.count(1) and 2 * sum(step < 0 for step in steps) > len(steps)
    return -1 if descends else 1, chain(seen, items)


class _Order:
    def __init__(self, path: str, step: int) -> None:
        self._path, self._step = path, step
        self._expected: int | None = None
        self._also_fine: int | None = None  # what follows if the last fault was one mistyped index
        self.unreadable_lines = 0  # since the last pair; each may have held an index

    def take(self, pairs: Pairs) -> Iterator[TermLines | Finding]:
        indices, step = from_decimals(pairs.indices), self._step
        breaks: list[int] = []
        if indices != list(range(indices[0], indices[0] + step * len(indices), step)):
            breaks = [i for i in range(1, len(indices)) if indices[i] - indices[i - 1] != step]
        for start, stop in zip([0, *breaks], [*breaks, len(indices)], strict=True):
            run = range(indices[start], indices[stop - 1] + step, step)
            fault = self._fault(run[0])
            if fault:
                yield Finding(self._path, pairs.line + start, "error", *fault)
            missed = self._expected if fault and len(run) == 1 else None
            self._also_fine = None if missed is None else missed + step
            self._expected, self.unreadable_lines = run.stop, 0
            yield TermLines(pairs.line + start, run, pairs.terms[start:stop])

    def _fault(self, n: int) -> tuple[str, str] | None:
        expected, step = self._expected, self._step
        if expected is None or n == self._also_fine:
            return None
        skipped = (n - expected) * step
        if 0 <= skipped <= self.unreadable_lines:
            return None
        follows = f"n = {brief(n)} follows n = {brief(expected - step)}"
        if skipped == 1:
            return "gap", f"n = {brief(expected)} is missing: {follows}"
        if skipped > 1:
            return "gap", f"n = {brief(expected)}..{brief(n - step)} are missing: {follows}"
        if skipped == -1:
            return "repeated-index", f"n = {brief(n)} is repeated"
        return "index-order", f"the indices are out of order: {follows}"
