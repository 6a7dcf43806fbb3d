"""Published terms: what generators are checked against, and never what they compute from."""

import json
import os
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple, TypeVar

from oeisgen._errors import DefinitionError
from oeisgen._numbers.integers import as_integer, brief
from oeisgen._sequence.base import Sequence

SequenceClass = TypeVar("SequenceClass", bound=type[Sequence])

_FOLDER = os.path.join(os.path.dirname(__file__), "published")


class Reference(NamedTuple):
    """Terms by index from one source: a whole start of the sequence, or scattered ones."""

    source: str
    offset: int
    terms: Mapping[int, int]
    credit: str = ""

    def opening(self) -> tuple[int, ...]:
        """The terms from the offset up to the first gap."""
        end = self.offset
        while end in self.terms:
            end += 1
        return tuple(self.terms[n] for n in range(self.offset, end))

    def offset_fault(self, sequence: Sequence) -> str | None:
        if sequence.offset == self.offset:
            return None
        return f"the offset is {sequence.offset}, but {self.source} has {self.offset}"

    def term_fault(self, n: int, term: int) -> str | None:
        if term == self.terms[n]:
            return None
        return f"a({n}) is computed as {brief(term)}, but {self.source} has {brief(self.terms[n])}"


@cache
def topics() -> Mapping[str, str]:
    """The module of each built-in sequence."""
    return {
        file.removesuffix(".json"): topic.name
        for topic in os.scandir(_FOLDER)
        if topic.is_dir()
        for file in os.listdir(topic)
        if file.endswith(".json")
    }


@cache
def shipped_reference(name: str) -> Reference | None:
    if name not in topics():
        return None
    with open(os.path.join(_FOLDER, topics()[name], f"{name}.json"), encoding="utf-8") as file:
        record = json.load(file)
    if "terms" in record:
        terms = dict(enumerate(record["terms"], record["offset"]))
    else:
        terms = {int(n): term for n, term in record["terms_by_index"].items()}
    return Reference(record["source"], record["offset"], terms, record["credit"])


def with_published_terms(cls: SequenceClass) -> SequenceClass:
    """Give a built-in class its `published` and `source`."""
    reference = shipped_reference(cls.__name__)
    if reference is None:
        raise DefinitionError(f"{cls.__name__} has no file in {_FOLDER}")
    cls.published, cls.source = reference.opening(), f"{reference.source}; {reference.credit}"
    return cls


def references_for(sequence: Sequence) -> list[Reference]:
    """The terms shipped under the sequence's name, and its own `published` if they are others."""
    shipped = shipped_reference(sequence.name)
    references = [shipped] if shipped else []
    own: dict[int, int] = {}
    for n, value in enumerate(sequence.published, sequence.offset):
        if (term := as_integer(value)) is None:
            raise DefinitionError(f"{sequence.name}: `published` has {value!r} for a({n})")
        own[n] = term
    if own and not (shipped and tuple(own.values()) == shipped.opening()):
        source = sequence.source if sequence.source and not shipped else "its `published` tuple"
        if "published" not in vars(type(sequence)) and not shipped:
            source = "the `published` tuple that it inherits"
        references.append(Reference(source, sequence.offset, own))
    return references
