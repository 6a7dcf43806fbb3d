"""Whatever `guess`, `lookup` and `plot` are given in Python, as a definition."""

import os
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from copy import copy
from itertools import tee
from typing import NamedTuple, SupportsIndex

from oeisgen._errors import HookError, UsageError
from oeisgen._formats.bfile_reader import BFile
from oeisgen._formats.entry import Entry
from oeisgen._formats.pandas_series import series_terms
from oeisgen._formats.typed_terms import are_typed_terms, typed_terms
from oeisgen._library.at_hand import listed_at_hand
from oeisgen._library.background import entry_at_hand
from oeisgen._library.known_terms import Copies, Surroundings
from oeisgen._library.registry import (
    IN_A_FILE,
    OF_A_FORMULA,
    OF_A_PROGRAM,
    SequenceLike,
    definition_for,
)
from oeisgen._library.wishes import Wishes
from oeisgen._numbers.integers import as_integer, brief, require_integer
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.listed import streamed

Studiable = SequenceLike | BFile | Entry | Iterable[SupportsIndex]

LIST = "the list"  # the name of terms that have none


class Studied(NamedTuple):
    """`entry` is the one whose DATA the terms are."""

    definition: Definition
    entry: Entry | None = None


def studied(
    source: object, offset: int | None, copies: Copies, *, rereads: bool = False
) -> Studied:
    """`offset` numbers a formula or bare terms. Whatever has indices of its own must agree with it.

    An iterable is read lazily, and so it must be read within `faults_of_lists`. It can be read only
    once, unless with `rereads` its terms are kept.
    """
    if offset is not None:
        offset = require_integer("offset", offset)
    if isinstance(source, str):
        source = _meaning_of(source, offset, copies)
    if isinstance(source, Sequence | str | int) or (
        isinstance(source, type) and issubclass(source, Sequence)
    ):
        found = _of_sequence(source, copies)
    else:
        found = _of_terms(series_terms(source, offset) or source, offset or 0, rereads)
    if offset not in (None, own := found.definition.offset):
        raise UsageError(
            f"these terms have an offset of their own, {brief(own)}; leave out the offset"
        )
    return found


@contextmanager
def faults_of_lists() -> Iterator[None]:
    """An iterator is no hook, so its errors come out of a run as they were raised."""
    try:
        yield
    except _ListError as carrier:
        raise carrier.error from carrier.error.__cause__


def _meaning_of(text: str, offset: int | None, copies: Copies) -> str | list[int] | Sequence:
    """A name stays as it is, and a lone number is an A-number."""
    if text.strip().isdigit() or IN_A_FILE.fullmatch(text) or OF_A_PROGRAM.search(text):
        return text
    if are_typed_terms(text):
        return typed_terms(text)
    if not OF_A_FORMULA.search(text):
        return text
    from oeisgen._library.derived import Wording
    from oeisgen._library.given import settled

    return settled(Wording(text), Wishes(offset=offset), Surroundings(copies))


def _of_sequence(sequence: SequenceLike, copies: Copies) -> Studied:
    """An A-number that has no generator stands for the DATA of its entry."""
    surroundings = Surroundings(copies)
    if (listed := listed_at_hand(sequence, surroundings)) is None:
        return Studied(definition_for(sequence).without_notices())
    entry = entry_at_hand(listed.name, None, surroundings)
    return Studied(definition_for(listed).without_notices(), entry)


def _of_terms(source: object, offset: int, rereads: bool) -> Studied:
    values: Iterable[object]
    if isinstance(source, BFile | Entry):
        values, offset = source.terms, offset if source.offset is None else source.offset
    elif isinstance(source, Iterable) and not isinstance(source, Mapping | Set | bytes):
        values = source
    else:
        advice = "; define() makes a sequence of it" * callable(source)
        advice += "; read_bfile() or read_entry() reads a file" * isinstance(source, os.PathLike)
        raise UsageError(
            "give a sequence, its name, a formula, a BFile, an Entry or terms in order, "
            f"not a {type(source).__name__}{advice}"
        )
    terms = _exact(values, offset)
    definition = streamed(LIST, offset, _Replay(terms) if rereads else terms)
    return Studied(definition, source if isinstance(source, Entry) else None)


def _exact(values: Iterable[object], offset: int) -> Iterator[int]:
    try:
        for n, value in enumerate(values, offset):
            if (term := as_integer(value)) is None:
                raise UsageError(f"a({brief(n)}) must be an integer, not {value!r}")
            yield term
    except Exception as error:
        raise _ListError(error) from None


class _ListError(HookError):
    """It takes an error through the loop, which would blame any other kind on a hook."""

    def __init__(self, error: Exception) -> None:
        super().__init__(f"{LIST} raised {type(error).__name__}")
        self.error = error


class _Replay:
    def __init__(self, terms: Iterator[int]) -> None:
        self._start = tee(terms, 1)[0]

    def __iter__(self) -> Iterator[int]:
        return copy(self._start)
