"""Numbers k such that."""

from typing import ClassVar

from oeisgen._errors import DefinitionError
from oeisgen._sequence.ambient import Ambient
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.hooks import Shape, carried_by, shapes
from oeisgen._sequence.method import Searched, call_of


class Filter(Sequence):
    """The integers from `start` on that `accepts` holds for, in order.

    >>> class Palindromes(Filter):
    ...     start = 10
    ...     def accepts(self, k): return str(k) == str(k)[::-1]
    >>> Palindromes().first(3), 12321 in Palindromes()
    ([11, 22, 33], True)
    """

    offset = 1
    start: ClassVar[int] = 1

    def accepts(self, k: int) -> object:
        """Hook: whether k is a term, as a bool; an integer counts as true unless it is 0."""
        if not carried_by(self):
            raise NotImplementedError
        return k in self


def _search(sequence: Filter, name: str, ambient: Ambient | None) -> Searched:
    return Searched(name, call_of("accepts"), ambient, sequence.accepts, sequence.start)


def _check(cls: type[Filter]) -> None:
    if type(cls.start) is not int:
        raise DefinitionError(f"{cls.__name__}: `start` must be an int, the first candidate")


shapes[Filter] = Shape("accepts", _search, parameters=("start", "offset"), check=_check)
