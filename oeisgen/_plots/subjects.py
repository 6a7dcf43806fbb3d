"""Whatever `plot` is given in Python, as definitions with labels."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from copy import copy
from itertools import tee
from typing import Any, NamedTuple

from oeisgen._errors import UsageError
from oeisgen._formats.bfile_reader import BFile
from oeisgen._formats.entry import Entry
from oeisgen._formats.pandas_series import is_data_frame, is_series, series_name, series_terms
from oeisgen._library.at_hand import listed_at_hand
from oeisgen._library.given import DRAFT
from oeisgen._library.registry import definition_for, is_a_formula
from oeisgen._numbers.integers import as_integer, counted
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.listed import streamed

LIST = "the list"  # the name of terms that have none


class Subject(NamedTuple):
    """`label` is empty if it has none."""

    definition: Definition
    label: str


def subjects_of(sources: Iterable[object], *, rereads: bool) -> list[Subject]:
    """With `rereads`, the terms of an iterator are kept, so that they can be read again."""
    subjects = []
    for source in sources:
        for label, member in _members(source):
            try:
                subject = subject_of(member, rereads=rereads)
            except UsageError as error:
                raise type(error)(f"{label}: {error}") if label else error from None
            subjects.append(subject._replace(label=label or subject.label))
    return subjects


def subject_of(source: Any, *, rereads: bool) -> Subject:
    if isinstance(source, str) and is_a_formula(source):
        from oeisgen._library.defining import define

        source = define(source)
    if isinstance(source, Sequence | type | str | int):
        definition = definition_for(listed_at_hand(source) or source).without_notices()
        return Subject(definition, label_of(definition))
    label, offset = series_name(source), 0
    source = series_terms(source) or source
    if isinstance(source, Entry):
        label, offset = f"{source.sequence}: {source.name}", source.offset or 0
    elif isinstance(source, BFile):
        offset = source.offset
    elif not isinstance(source, Iterable) or isinstance(source, Mapping | Set | bytes):
        kind = type(source).__name__
        kind += "; define() makes a sequence of it" * callable(source)
        raise UsageError(f"plot takes a sequence, its name or its terms in order, not a {kind}")
    terms = map(_exact, source.terms if isinstance(source, Entry | BFile) else source)
    return Subject(streamed(LIST, offset, _Replay(terms) if rereads else terms), label)


def label_of(definition: Definition) -> str:
    name, title = definition.name, definition.description.title
    if name == DRAFT:
        return title
    return f"{name}: {title}" if title else name


def labelled(subjects: list[Subject], labels: object) -> list[Subject]:
    """With the user's `labels`, if any. Among several, each gets one that tells it apart."""
    if labels is not None:
        texts = (
            [labels] if isinstance(labels, str) or not isinstance(labels, Iterable) else [*labels]
        )
        if len(texts) != len(subjects):
            given = f"{counted(len(subjects), 'sequence')} and {counted(len(texts), 'label')}"
            raise UsageError(f"each sequence takes one label, but the plot has {given}")
        pairs = zip(subjects, texts, strict=True)
        return [subject._replace(label=str(text)) for subject, text in pairs]
    if len(subjects) == 1:
        return subjects
    taken, distinct = [subject.label for subject in subjects], []
    for place, (definition, label) in enumerate(subjects, 1):
        is_telling = label and taken.count(label) == 1
        label = re.sub(r"(?<!\.)\.$", "", label)  # a title's full stop
        if not is_telling:
            label = f"{label} (sequence {place})" if label else f"sequence {place}"
        distinct.append(Subject(definition, label))
    return distinct


def _members(source: Any) -> list[tuple[str, object]]:
    """The sequences in one argument, with the labels that it gives them."""
    if is_data_frame(source):
        if "n" in source.columns:
            source = source.set_index("n")
        return [(str(name), _without_margins(column)) for name, column in source.items()]
    if isinstance(source, Mapping) and all(as_integer(each) is None for each in source.values()):
        return [(str(label), member) for label, member in source.items()]
    if isinstance(source, list | tuple) and source and _is_a_sequence(source[0]):
        return [("", member) for member in source]
    return [("", source)]


def _is_a_sequence(member: object) -> bool:
    """A list within a list is not: it may as well be a row of a table, or a pair (n, a(n))."""
    if isinstance(member, str):
        return any(map(str.isalpha, member))
    return isinstance(member, Sequence | type | BFile | Entry) or is_series(member)


def _without_margins(column: Any) -> Any:
    """A frame pads a column that starts later or ends sooner than another."""
    present = column.notna().tolist()
    if not any(present):
        return column
    return column.iloc[present.index(True) : len(present) - present[::-1].index(True)]


def _exact(value: object) -> int:
    if (term := as_integer(value)) is None:
        raise UsageError(f"a term must be an integer, not {value!r}")
    return term


class _Replay:
    def __init__(self, terms: Iterator[int]) -> None:
        self._start = tee(terms, 1)[0]

    def __iter__(self) -> Iterator[int]:
        return copy(self._start)
