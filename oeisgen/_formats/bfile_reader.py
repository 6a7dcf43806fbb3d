"""The one b-file reader. It streams, accepts what people save, and never guesses a number."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import BinaryIO, NamedTuple

from oeisgen._errors import FormatError
from oeisgen._findings import Finding
from oeisgen._formats.bfile_lines import Comment, Pairs, Scanned, scan_lines
from oeisgen._formats.text import open_input
from oeisgen._integers import brief, from_decimal, from_decimals

_LOOKAHEAD = 10_000  # lines in which the first three indices are sought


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


class Terms(NamedTuple):
    """The terms on consecutive lines from `line` on, as strict text, with their indices."""

    line: int
    indices: range
    digits: list[str]

    def values(self) -> list[int]:
        return from_decimals(self.digits)


def read_bfile(path: str | os.PathLike[str]) -> BFile:
    """Read a whole b-file. A gap, a repeat or an inexact term raises FormatError with its line."""
    path = os.fspath(path)
    terms: list[int] = []
    comments: list[str] = []
    ends: list[int] = []
    for item in read_items(path):
        if isinstance(item, Comment):
            comments.append(item.text[1:].strip())
        else:
            ends = [ends[0] if ends else item.indices[0], item.indices[-1]]
            terms += item.values()
    return BFile(min(ends), terms if ends[0] <= ends[1] else terms[::-1], comments)


def read_items(path: str, *, may_be_empty: bool = False) -> Iterator[Terms | Comment]:
    """The terms and comments in the file's order, up to its first error, which is raised."""
    with open_input(path) as file:
        for item in scan_bfile(file, path):
            if not isinstance(item, Finding):
                yield item
            elif item.severity == "error" and not (may_be_empty and item.code == "no-terms"):
                raise FormatError(path, item.line, item.message)


def scan_bfile(file: BinaryIO, path: str) -> Iterator[Terms | Comment | Finding]:
    """Everything in a b-file, going on past errors."""
    return in_order(scan_lines(file, path), path)


def in_order(items: Iterable[Scanned], path: str) -> Iterator[Terms | Comment | Finding]:
    """Check that the indices step by 1, all up or all down."""
    step, items = _direction(iter(items))
    order = _Order(path, step)
    silent = True
    for item in items:
        if isinstance(item, Pairs):
            silent = False
            yield from order.take(item)
            continue
        if isinstance(item, Finding) and item.severity == "error":
            silent = False
            order.unreadable_lines += 1
        yield item
    if silent:
        yield Finding(path, None, "error", "no-terms", "the file has no terms")


def _direction(items: Iterator[Scanned]) -> tuple[int, Iterator[Scanned]]:
    """Down only if the first three indices say so: one wrong index must not turn a file round."""
    seen: list[Scanned] = []
    indices: list[int] = []
    for item in items:
        seen.append(item)
        if isinstance(item, Pairs):
            indices += map(from_decimal, item.indices[:3])
        if len(indices) >= 3 or len(seen) >= _LOOKAHEAD:
            break
    steps = [after - before for before, after in pairwise(indices[:3])]
    descends = steps[:1] == [-1] and max(steps) < 0
    return -1 if descends else 1, chain(seen, items)


class _Order:
    def __init__(self, path: str, step: int) -> None:
        self._path, self._step = path, step
        self._expected: int | None = None
        self._also_fine: int | None = None  # what follows if the last fault was one mistyped index
        self.unreadable_lines = 0  # since the last pair; each may have held an index

    def take(self, pairs: Pairs) -> Iterator[Terms | Finding]:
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
            yield Terms(pairs.line + start, run, pairs.terms[start:stop])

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
