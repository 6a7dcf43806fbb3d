"""`define`, `pari` and `command`: a sequence from the formula, entry or program at hand."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, cast

from oeisgen._errors import DefinitionError
from oeisgen._formats.bfile_reader import BFile
from oeisgen._formats.entry import Entry
from oeisgen._formats.names import is_a_number
from oeisgen._formats.pandas_series import is_series, series_name, series_terms
from oeisgen._library.at_hand import sequence_at_hand
from oeisgen._library.given import DRAFT, settled
from oeisgen._library.known_terms import AnyPath, Copies, Finder, Surroundings, published_terms
from oeisgen._library.loading import file_being_run, is_sequence_class
from oeisgen._library.own_code import Libraries
from oeisgen._library.program_files import gp_file
from oeisgen._library.registry import SequenceLike, find
from oeisgen._library.wishes import Wishes
from oeisgen._programs.executable import command_words, executable
from oeisgen._programs.gp.program import gp_program
from oeisgen._programs.lists import listed_program
from oeisgen._programs.program import Program, Shape
from oeisgen._programs.python_function import described, python_recipe, unwrapped
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._sequence.hooks import definition_of
from oeisgen._sequence.known import compare
from oeisgen._sequence.listed import Listed

Candidates = SequenceLike | Callable[..., Any] | Iterable[int]


def define(
    source: str | Entry | Callable[..., Any] | Iterable[int] | BFile,
    *,
    name: str | None = None,
    title: str | None = None,
    offset: int | None = None,
    shape: Shape | None = None,
    start: int | None = None,
    among: Candidates | None = None,
    oeisdata: AnyPath | None = None,
    cache: AnyPath | None = None,
) -> Sequence:
    """The sequence of a formula, an entry, a function, a generator function, or a list of terms.

    An entry is defined by one of its lines, and never by its DATA alone. Entries that a formula
    names are sought in the current folder, the `cache` and the clone `oeisdata`.

    A pandas Series brings its index as n, and its name unless the terms of that name are others.

    The `shape` goes by the function's name, as in a(n), ok(k), row(n) and T(n, k). The `offset` is
    that of the entry at hand, or else 1; for a table or a list it is 0. A filter tests the integers
    from `start` on, or only those `among` the terms of another sequence, function or list.

    >>> def ok(k): return str(k) == str(k)[::-1]
    >>> define(ok, among="A000040").first(6)
    [2, 3, 5, 7, 11, 101]
    >>> define("Numbers k such that k^2 + 1 is prime").first(6)
    [1, 2, 4, 6, 10, 14]
    """
    copies = Copies.at(cache, oeisdata)
    if listed := series_terms(source, offset):
        source, name = listed, name or _inherited_name(series_name(source), listed, copies)
    if not isinstance(source, str | Entry):
        return _sequence(_program_of(source), name, title, offset, shape, start, among, copies)
    from oeisgen._library.derived import Wording, of_entry

    wishes = Wishes(name, title, offset, shape, start, _candidates(among, copies))
    surroundings = Surroundings(copies, (loaded,) if (loaded := file_being_run()) else ())
    if isinstance(source, Entry):
        return settled(of_entry(source, None, surroundings), wishes, surroundings)
    if re.fullmatch(r" *[Aa][0-9]+ *", source):
        return settled(sequence_at_hand(source, surroundings), wishes, surroundings)
    if source.startswith(("gp:", "exec:")):
        raise DefinitionError("define runs no program; use pari() or command()")
    return settled(Wording(source), wishes, surroundings)


def pari(
    program: AnyPath,
    *,
    function: str | None = None,
    name: str | None = None,
    title: str | None = None,
    offset: int | None = None,
    shape: Shape | None = None,
    start: int | None = None,
    among: Candidates | None = None,
) -> Sequence:
    """The sequence of a PARI/GP program, given as its text or as the path of a .gp file.

    `function` chooses one of several. The other arguments are those of `define`.
    """
    if not isinstance(program, str | os.PathLike):
        raise TypeError(f"pari takes a program's text or path, not {program!r}")
    if isinstance(program, str) and not re.fullmatch(r"[^\n=]+\.gp", program):
        subject = gp_program(program, None, function, _folder())
    else:
        path = os.fspath(program)
        subject = gp_file(os.path.join(_folder(), path) if file_being_run() else path, function)
    return _sequence(subject, name, title, offset, shape, start, among)


def command(
    arguments: Iterable[AnyPath] | str,
    *,
    cwd: AnyPath | None = None,
    name: str | None = None,
    title: str | None = None,
    offset: int | None = None,
    shape: Shape | None = None,
    start: int | None = None,
    among: Candidates | None = None,
) -> Sequence:
    """The sequence that a program prints, one term to a line. No shell is used.

    With "{start}" and "{stop}" among its arguments, it is run for one half-open range at a time.
    It runs in the folder `cwd`. The other arguments are those of `define`.
    """
    words = command_words(arguments) if isinstance(arguments, str) else list(map(str, arguments))
    subject = executable(words, os.path.normpath(os.path.join(_folder(), cwd or "")))
    return _sequence(subject, name, title, offset, shape, start, among)


def _inherited_name(name: str, listed: BFile, copies: Copies) -> str | None:
    """pandas keeps a name through arithmetic and slicing, which make another sequence."""
    is_like_a_number = re.fullmatch("[Aa][0-9]+", name) and not is_a_number(name)
    if not name.isidentifier() or name == DRAFT or is_like_a_number:
        return None
    namesake = definition_of(find(name) or Listed(name, listed.offset, listed.terms))
    at_hand = Finder(name, copies).at_hand(namesake, lambda notice: None)
    for known in (*published_terms(namesake), *at_hand):
        _, differences = compare(Block(listed.offset, listed.terms), known)
        if differences or known.offset != listed.offset:
            return None
    return name if namesake.offset == listed.offset else None


def _program_of(source: object) -> Program:
    if isinstance(source, Sequence) or is_sequence_class(source):
        raise DefinitionError(f"{source!r} is a sequence already; use it without define()")
    if isinstance(source, bytes):
        raise DefinitionError("define takes a formula as a string, not as bytes")
    if isinstance(source, BFile):
        return listed_program(source.terms, source.offset)
    if not callable(source):
        return listed_program(source, None)
    inner = unwrapped(source)
    name, module = getattr(inner, "__name__", "a"), getattr(inner, "__module__", None)
    is_own = module is not None and not Libraries("").has_module(module)
    return Program(
        partial(python_recipe, {name: source}, module if is_own else None),
        (described(name, source),),
        name,
        file=getattr(sys.modules.get(module or ""), "__file__", None) if is_own else None,
        is_in_passing=True,
    )


def _sequence(
    program: Program,
    name: str | None,
    title: str | None,
    offset: int | None,
    shape: Shape | None,
    start: int | None,
    among: Candidates | None,
    copies: Copies | None = None,
) -> Sequence:
    copies = copies or Copies.at()
    wishes = Wishes(name, title, offset, shape, start, _candidates(among, copies))
    if (loaded := file_being_run()) and program.file is None:
        program = program._replace(file=loaded, is_in_passing=True)
    return settled(program, wishes, Surroundings(copies, may_run=loaded is None))


def _candidates(among: Candidates | None, copies: Copies) -> Sequence | None:
    if among is None:
        return None
    if isinstance(among, Sequence | str | int) or is_sequence_class(among):
        return sequence_at_hand(cast(SequenceLike, among), Surroundings(copies))
    # Candidates have no n, so a Series may well be a selection from a longer one.
    return define(cast(Any, among).reset_index(drop=True) if is_series(among) else among)


def _folder() -> str:
    """A file that is being loaded means its own folder, wherever the command was given."""
    return os.path.dirname(loaded) if (loaded := file_being_run()) else os.getcwd()
