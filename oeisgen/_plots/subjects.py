"""Whatever `plot` is given in Python, as definitions with labels."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, cast

from oeisgen._errors import UsageError
from oeisgen._formats.bfile_reader import BFile
from oeisgen._formats.entry import Entry
from oeisgen._formats.pandas_series import is_data_frame, is_series, series_name
from oeisgen._library.for_study import LIST, studied
from oeisgen._library.given import DRAFT
from oeisgen._library.known_terms import Copies
from oeisgen._numbers.integers import as_integer, counted
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Definition


class Subject(NamedTuple):
    """`label` is empty if it has none."""

    definition: Definition
    label: str


def subjects_of(
    sources: Iterable[object], offset: int | None, copies: Copies, *, rereads: bool
) -> list[Subject]:
    """With `rereads`, the terms of an iterator are kept, so that they can be read again."""
    subjects = []
    for source in sources:
        for label, member in _members(source):
            try:
                subject = subject_of(member, offset, copies, rereads=rereads)
            except UsageError as error:
                if not label:
                    raise
                raise type(error)(f"{label}: {error}") from None
            subjects.append(subject._replace(label=label or subject.label))
    return subjects


def subject_of(source: object, offset: int | None, copies: Copies, *, rereads: bool) -> Subject:
    definition, entry = studied(source, offset, copies, rereads=rereads)
    if definition.name != LIST:
        return Subject(definition, label_of(definition))
    return Subject(definition, f"{entry.sequence}: {entry.name}" if entry else series_name(source))


def label_of(definition: Definition) -> str:
    name, title = definition.name, definition.description.title
    if name == DRAFT:
        return title
    return f"{name}: {title}" if title else name


def labelled(subjects: list[Subject], labels: object) -> list[Subject]:
    """With the user's `labels`, if any. Among several, each gets one that tells it apart."""
    if labels is not None:
        is_one = isinstance(labels, str) or not isinstance(labels, Iterable)
        texts = [labels] if is_one else list(cast(Iterable[object], labels))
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
