"""What makes a class a built-in: its published terms, which it never computes from, and more."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from functools import cache, wraps
from typing import Any, TypeVar

from oeisgen._errors import DefinitionError
from oeisgen._numbers.integers import as_integer
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import Facts, out_of_reach
from oeisgen._sequence.hooks import Shortcuts, shortcuts
from oeisgen._sequence.known import ListedTerms
from oeisgen._sequence.method import Order
from oeisgen._sequence.reader import checked_index
from oeisgen._sequence.streams import Chunks

SequenceClass = TypeVar("SequenceClass", bound=type[Sequence])

_FOLDER = os.path.join(os.path.dirname(__file__), "published")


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


def shipped_terms(name: str) -> ListedTerms | None:
    """A whole start of the sequence, or scattered terms."""
    if name not in topics():
        return None
    record = _record(name)
    if "terms" in record:
        return ListedTerms.in_a_row(record["source"], record["offset"], record["terms"])
    cells = sorted(Block(int(n), [term]) for n, term in record["terms_by_index"].items())
    return ListedTerms(record["source"], record["offset"], cells)


def built_in(
    bulk: Callable[[int], Iterator[Block]] | None = None,
    growth: int = 0,
    chunks: Callable[[Callable[[], Order]], Chunks] | None = None,
    **facts: Any,
) -> Callable[[SequenceClass], SequenceClass]:
    """Give a class its `published` and `source`, and hooks that check their arguments.

    The arguments are those of `Shortcuts` and `Facts`.
    """

    def decorate(cls: SequenceClass) -> SequenceClass:
        if (shipped := shipped_terms(cls.__name__)) is None:
            raise DefinitionError(f"{cls.__name__} has no file in {_FOLDER}")
        cls.published = shipped.opening
        cls.source = f"{shipped.label}; {_record(cls.__name__)['credit']}"
        shortcuts[cls] = Shortcuts(Facts(**facts), bulk, growth, chunks)
        for hook in vars(cls).keys() & {"term", "cell", "accepts"}:
            setattr(cls, hook, _guarded(cls, getattr(cls, hook), facts.get("limit")))
        return cls

    return decorate


@cache
def _record(name: str) -> Any:
    with open(os.path.join(_FOLDER, topics()[name], f"{name}.json"), encoding="utf-8") as file:
        return json.load(file)


def _guarded(cls: type[Sequence], hook: Any, limit: int | None) -> Any:
    """Outside its range, a formula would give some number that is no term."""
    name, offset = cls.__name__, cls.offset

    def term(self: Sequence, n: int) -> Any:
        if type(n) is not int or n < offset:
            n = checked_index(name, offset, None, n)
        if limit is not None and n > limit:
            raise out_of_reach(name, "n =", n, limit)
        return hook(self, n)

    def cell(self: Sequence, n: int, k: int) -> Any:
        return hook(self, *(checked_index(name, offset, None, index) for index in (n, k)))

    def accepts(self: Sequence, k: int) -> Any:
        if (candidate := as_integer(k)) is None:
            raise TypeError(f"a candidate of {name} must be an integer, not {k!r}")
        return hook(self, candidate)

    guards: dict[str, Any] = {"term": term, "cell": cell, "accepts": accepts}
    return wraps(hook)(guards[hook.__name__])
