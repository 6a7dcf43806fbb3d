"""Any program that prints terms: by ranges if it takes {start} and {stop}, or else as a stream."""

import errno
import hashlib
import os
import re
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
_START_ADVICE = {
    errno.ENOEXEC: "; a script must begin with a line such as #!/bin/sh",
    errno.ENOENT: "; the program on its #! line may be missing, or that line may end in CRLF",
}
_REDIRECTION = re.compile(r">+\s*\S+")
_BETWEEN_WORDS = re.compile(r"""[\s;&|<()'"]+""")
_IMPLIED_ENDINGS = ("", ".py", ".class")  # as in `python -m search` and `java Search`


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
    shapes: tuple[Shape, ...] = ("term", "filter", "triangle", "array")
    return Program(
        command.recipe,
        own_shapes=shapes if command.has(_START) else ("stream", *shapes),
        first_index=None if command.has(_START) else command.first_index,
        can_prove=False,
        file=command.own_file,
    )


@dataclass(frozen=True)
class _Command:
    arguments: tuple[str, ...]
    folder: str

    def has(self, placeholder: str) -> bool:
        return any(placeholder in argument for argument in self.arguments)

    @property
    def program(self) -> str:
        first = os.path.expanduser(self.arguments[0])
        here = os.path.join(self.folder, first)
        if path := shutil.which(here if os.path.dirname(first) else first):
            return os.path.abspath(path)
        fault = "there is no such program"
        if os.path.isfile(here):
            fault = "it is not executable; see chmod +x"
            if os.access(here, os.X_OK):
                fault = f"it is here, but not on the PATH; write ./{first}"
        raise PathError(f"cannot run {first}: {fault}")

    @property
    def own_file(self) -> str | None:
        """The one that the user wrote, rather than its interpreter."""
        first = self.arguments[0]
        is_own = os.path.dirname(first) and not re.match("python|pypy", os.path.basename(first))
        paths = [self.program] if is_own else []
        paths += [path for each in self.arguments[1:] for path in self._files_in(each).values()]
        return next((path for path in paths if path.startswith(self.folder)), None)

    def contents(self) -> tuple[str, ...]:
        """The arguments, with a digest in place of each file's name."""
        words = [_digest(self.program)]
        for argument in self.arguments[1:]:
            files = self._files_in(argument)
            digests = "".join(map(_digest, files.values()))
            words.append(digests if argument in files else argument + digests)
        return tuple(words)

    def _files_in(self, argument: str) -> dict[str, str]:
        """Their paths by name: the argument, an option's value, or the words of `sh -c "..."`."""
        words = _BETWEEN_WORDS.split(_REDIRECTION.sub("", argument))
        files = {}
        for word in (argument, *words):
            for name in (word, word.partition("=")[2]):
                for ending in _IMPLIED_ENDINGS:
                    if os.path.isfile(path := os.path.join(self.folder, name + ending)):
                        files[name + ending] = os.path.normpath(path)
        return files

    def recipe(self, name: str, reading: Reading) -> Recipe:
        return _CommandRecipe(name, self, self.contents(), reading)

    def first_index(self) -> int | None:
        return self._first_index

    @cached_property
    def _first_index(self) -> int | None:
        lines, deadline = Lines(None), monotonic() + _PROBE_SECONDS
        with suppress(TimeUp, OeisgenError), cut_off(deadline):
            with self.running("", self.arguments) as child:
                terms = next(filter(None, lines.terms(_output(child))), [])
            return lines.n - len(terms) if lines.n is not None and lines.columns == 2 else None
        return None

    @contextmanager
    def running(self, name: str, arguments: Sequence[str]) -> Iterator[Child]:
        shown = f"`{one_line(shlex.join(arguments))}`"
        setting = Setting(self.folder, prints_at_once=not self.has(_START))
        try:
            child = Child([self.program, *arguments[1:]], setting)
        except OSError as error:
            advice = _START_ADVICE.get(error.errno or 0, "")
            reason = error.strerror or error
            raise HookError(f"{name}: {shown} cannot start: {reason}{advice}") from None
        try:
            yield child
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
            contents = self.command.contents()
        except OSError as error:
            raise HookError(f"{self.name}: {error}") from None
        for argument, now, then in zip(
            self.command.arguments, contents, self.contents, strict=True
        ):
            if now != then:
                raise HookError(
                    f"{self.name}: {one_line(argument)} has changed since the sequence was made, "
                    "or is another file on a worker; every file that the command names counts as "
                    "part of the program, so name none that it writes to"
                )

    def _chunks(self, order: Callable[[], Order]) -> Chunks:
        self.check_unchanged()
        with self.command.running(self.name, self.command.arguments) as child:
            yield from Lines(self.reading.offset).terms(_output(child))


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
        with recipe.command.running(recipe.name, arguments) as child:
            is_search = recipe.reading.shape == "filter"
            values = _hits(child, units) if is_search else _terms(child, units)
        recipe.check_unchanged()  # a script may be read as it runs
        if order.candidates is None:
            return values
        return sorted(set(values).intersection(order.candidates))


def _output(child: Child, is_complete: Callable[[], bool] = lambda: False) -> Iterator[bytes]:
    """It ends only if the child exits with status 0."""
    while chunk := child.read(is_complete()):
        yield chunk
    if fault := child.fault():
        raise PrintedError(fault)


def _terms(child: Child, indices: range) -> list[int]:
    terms, count = list[int](), indices.stop - indices.start
    output = _output(child, is_complete=lambda: len(terms) == count)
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


def _hits(child: Child, candidates: range) -> list[int]:
    hits = [candidates.start - 1]
    for chunk in Lines(None).terms(_output(child)):
        for earlier, hit in pairwise([hits[-1], *chunk]):
            if hit not in candidates:
                extent = f"{brief(candidates[0])}..{brief(candidates[-1])}"
                raise PrintedError(
                    f"printed {brief(hit)}, which is not among k = {extent}; "
                    f"let it print only terms with {_START} <= k < {_STOP}"
                )
            if hit <= earlier:
                raise PrintedError(
                    f"printed {brief(hit)} after {brief(earlier)}; the terms must increase"
                )
        hits += chunk
    return hits[1:]


def _digest(path: str) -> str:
    status = os.stat(path)
    return _digest_of_version(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(64)
def _digest_of_version(path: str, *version: int) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
