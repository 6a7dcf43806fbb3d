"""Any program that prints terms: by ranges if it takes {start} and {stop}, or else as a stream."""

import hashlib
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from time import monotonic
from typing import Any

from oeisgen._deadline import TimeUp, cut_off
from oeisgen._errors import HookError, OeisgenError, PathError, UsageError
from oeisgen._findings import one_line
from oeisgen._numbers.integers import brief, counted, to_decimal
from oeisgen._programs.child import Child, Setting
from oeisgen._programs.printed import Lines, PrintedError
from oeisgen._programs.program import NO_MORE, Program, Reading, Shape, definition_from, unit_by
from oeisgen._sequence.definition import Definition, Recipe
from oeisgen._sequence.method import Batch, Indexed, Method, Order, Runner, Searched
from oeisgen._sequence.streams import Chunks, InChunks

_START, _STOP = "{start}", "{stop}"
_PROBE_SECONDS = 2  # for a stream's first index


def command_words(line: str) -> list[str]:
    try:
        return shlex.split(line.replace("\\", "\\\\") if sys.platform == "win32" else line)
    except ValueError as error:
        raise UsageError(f"the command {line!r} cannot be split into words: {error}") from None


def executable(arguments: Sequence[str], folder: str) -> Program:
    if not arguments:
        raise UsageError("the command is empty; write it as in exec:./search {start} {stop}")
    command = _Command(tuple(arguments), folder)
    if command.has(_START) != command.has(_STOP):
        raise UsageError(f"the command needs both {_START} and {_STOP}, or neither")
    files = [path for path in command.files.values() if path.startswith(folder)]
    shapes: tuple[Shape, ...] = ("term", "filter", "triangle", "array")
    return Program(
        command.recipe,
        own_shapes=shapes if command.has(_START) else ("stream", *shapes),
        first_index=None if command.has(_START) else command.first_index,
        can_prove=False,
        file=files[0] if files else None,
    )


@dataclass(frozen=True)
class _Command:
    arguments: tuple[str, ...]
    folder: str

    def has(self, placeholder: str) -> bool:
        return any(placeholder in argument for argument in self.arguments)

    @property
    def files(self) -> dict[int, str]:
        """The program, and each argument that names a file, by position."""
        first = os.path.expanduser(self.arguments[0])
        path = shutil.which(os.path.join(self.folder, first) if os.path.dirname(first) else first)
        if path is None:
            here = os.path.join(self.folder, first)
            fault = "it is not executable" if os.path.dirname(first) else f"write ./{first}"
            fault = fault if os.path.isfile(here) else "there is no such program"
            raise PathError(f"cannot run {first}: {fault}")
        files = {0: os.path.abspath(path)}
        for position, argument in enumerate(self.arguments[1:], 1):
            if os.path.isfile(path := os.path.join(self.folder, argument.rpartition("=")[2])):
                files[position] = path
        return files

    def contents(self) -> tuple[str, ...]:
        """The arguments, with a digest in place of each file's name."""
        words = list(self.arguments)
        for position, path in self.files.items():
            status = os.stat(path)
            digest = _digest(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            words[position] = "".join(words[position].rpartition("=")[:2]) + digest
        return tuple(words)

    def recipe(self, name: str, reading: Reading) -> Recipe:
        return _CommandRecipe(name, self, self.contents(), reading)

    def first_index(self) -> int | None:
        return self._first_index

    @cached_property
    def _first_index(self) -> int | None:
        lines = Lines(None)
        with suppress(TimeUp, OeisgenError), cut_off(monotonic() + _PROBE_SECONDS):
            with self.running("", self.arguments) as output:
                terms = next(filter(None, lines.terms(output)), [])
            return lines.n - len(terms) if lines.n is not None and lines.columns == 2 else None
        return None

    @contextmanager
    def running(self, name: str, arguments: Sequence[str]) -> Iterator[Iterator[bytes]]:
        """Its output, which ends only if it exits with status 0."""
        shown = f"`{one_line(shlex.join(arguments))}`"
        try:
            child = Child([self.files[0], *arguments[1:]], Setting(self.folder))
        except OSError as error:
            raise HookError(f"{name}: {shown} cannot start: {error.strerror or error}") from None

        def output() -> Iterator[bytes]:
            yield from iter(child.read, b"")
            if fault := child.fault():
                raise PrintedError(fault)

        try:
            yield output()
        except PrintedError as error:
            raise HookError(f"{name}: {shown} {error}{child.last_words()}") from None
        except TimeUp:
            raise TimeUp(f"{shown} was stopped{child.last_words()}") from None
        finally:
            child.close()


@dataclass(frozen=True)
class _CommandRecipe(Recipe):
    name: str
    command: _Command
    contents: tuple[str, ...]
    reading: Reading

    def essence(self) -> object:
        return "command", self.contents, self.reading.shape == "filter", self.reading.offset

    def definition(self) -> Definition:
        name, reading, call = self.name, self.reading, lambda unit: "the command"
        if not self.command.has(_START):
            stream = InChunks(name, call, None, self._chunks, reading.offset)
            return definition_from(self, reading, stream)._replace(open_end=NO_MORE)
        runner, is_search = _Ranges(self), reading.shape == "filter"
        method: Method = Indexed(name, call, None, unit_by(runner, False), runner=runner)
        if is_search:
            method = Searched(name, call, None, unit_by(runner, True), 1, runner=runner)
        return definition_from(self, reading, method)

    def check_unchanged(self) -> None:
        try:
            is_same = self.command.contents() == self.contents
        except OSError as error:
            raise HookError(f"{self.name}: {error}") from None
        if not is_same:
            raise HookError(
                f"{self.name}: {self.command.arguments[0]}, or a file among its arguments, has "
                "changed since the run began, or is another on a worker"
            )

    def _chunks(self, order: Callable[[], Order]) -> Chunks:
        self.check_unchanged()
        with self.command.running(self.name, self.command.arguments) as output:
            yield from Lines(self.reading.offset).terms(output)


class _Ranges(Runner):
    starts_for_each_order = True

    def __init__(self, recipe: _CommandRecipe) -> None:
        self._recipe = recipe

    def fill(self, batch: Batch, values: list[Any], order: Order) -> None:
        if order.units:
            values += self._values(order)
        batch.stop = order.stop

    def _values(self, order: Order) -> list[int]:
        recipe, units = self._recipe, range(order.start, order.stop)
        arguments = [
            each.replace(_START, to_decimal(units.start)).replace(_STOP, to_decimal(units.stop))
            for each in recipe.command.arguments
        ]
        recipe.check_unchanged()
        with recipe.command.running(recipe.name, arguments) as output:
            is_search = recipe.reading.shape == "filter"
            values = _hits(output, units) if is_search else _terms(output, units)
        if order.candidates is None:
            return values
        return sorted(set(values).intersection(order.candidates))


def _terms(output: Iterator[bytes], indices: range) -> list[int]:
    terms, count = list[int](), indices.stop - indices.start
    for chunk in Lines(indices.start).terms(output):
        terms += chunk
        if len(terms) > count:
            raise PrintedError(f"went on past a({brief(indices[-1])}); {_STOP} is not in the range")
    if len(terms) < count:
        raise PrintedError(
            f"printed {counted(len(terms), 'term')} for n = {brief(indices[0])}.."
            f"{brief(indices[-1])}; if it is a search, give --shape filter"
        )
    return terms


def _hits(output: Iterator[bytes], candidates: range) -> list[int]:
    hits = [candidates.start - 1]
    for chunk in Lines(None).terms(output):
        for earlier, hit in pairwise([hits[-1], *chunk]):
            if hit not in candidates:
                extent = f"{brief(candidates[0])}..{brief(candidates[-1])}"
                raise PrintedError(f"printed {brief(hit)}, which is not among k = {extent}")
            if hit <= earlier:
                raise PrintedError(f"printed {brief(hit)} after {brief(earlier)}")
        hits += chunk
    return hits[1:]


@lru_cache(64)
def _digest(path: str, *version: int) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
