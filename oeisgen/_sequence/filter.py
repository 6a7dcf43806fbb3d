"""Numbers k such that."""

from collections.abc import Iterator
from itertools import count
from typing import ClassVar

from oeisgen._deadline import check_clock
from oeisgen._errors import DefinitionError
from oeisgen._numbers.integers import BOOL_NAMES, as_integer, brief
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._user_code import FAILURES, blame

_FOREIGN_BOOLS = (*BOOL_NAMES, "BooleanTrue", "BooleanFalse")  # sympy's too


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

    _hooks = ("accepts",)
    _parameters = ("start", "offset")

    def accepts(self, k: int) -> object:
        """Hook: whether k is a term, as a bool; an integer counts as true unless it is 0."""
        raise NotImplementedError

    def __contains__(self, value: object) -> bool:
        k = as_integer(value)
        if k is None or self.last is not None:
            return super().__contains__(value)
        return k >= self.start and self._verdict(k)

    @classmethod
    def _check_definition(cls) -> None:
        super()._check_definition()
        if type(cls.start) is not int:
            raise DefinitionError(f"{cls.__name__}: `start` must be an int, the first candidate")

    def _verdict(self, k: int) -> bool:
        try:
            return self._as_bool(self.accepts(k), k)
        except FAILURES as error:
            raise blame(error, f"{self.name}: accepts({brief(k)})")  # noqa: B904

    def _as_bool(self, verdict: object, k: int) -> bool:
        # Truthiness would hide a forgotten `return` or `all`, and sympy's None for "unknown".
        if type(verdict).__name__ in _FOREIGN_BOOLS or as_integer(verdict) is not None:
            return bool(verdict)
        raise DefinitionError(
            f"{self.name}: accepts({brief(k)}) must return True or False, not {verdict!r}"
        )

    def _derived_blocks(self, start: int) -> Iterator[Block]:
        n = self.offset
        for k in count(self.start):
            if self._verdict(k):
                yield Block(n, [k])
                n += 1
            else:
                check_clock()
