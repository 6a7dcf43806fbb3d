"""Terms that are simply given, as in a file, made a sequence without a class of its own."""

from collections.abc import Iterable

from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Definition, Description
from oeisgen._sequence.hooks import carrying
from oeisgen._sequence.method import Indexed, call_of
from oeisgen._sequence.streams import Generated


def listed(name: str, offset: int, terms: list[int]) -> Sequence:
    method = Indexed(name, call_of("a"), None, lambda n: terms[n - offset])
    last, description = offset + len(terms) - 1, Description(is_listed=True)
    return carrying(
        Sequence, Definition(name, offset, last, method, method, description=description)
    )


def streamed(name: str, offset: int, terms: Iterable[object]) -> Definition:
    """For one pass over terms whose end is not known."""
    method = Generated(name, call_of("a"), None, lambda: terms, offset)
    return Definition(name, offset, None, method, description=Description(is_listed=True))
