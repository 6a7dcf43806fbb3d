"""Terms in forms that reach a file far sooner than a list of ints, and that read like one."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Self, overload

from oeisgen._numbers.integers import from_decimal, from_decimals, has_more_digits, to_decimals

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_WORD_DIGITS = 19  # at most


class Words(Sequence[int]):
    """Machine integers, from numpy."""

    def __init__(self, array: "NDArray[np.int64]") -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def __iter__(self) -> Iterator[int]:
        terms: list[int] = self.array.tolist()
        return iter(terms)

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> int | Self:
        return type(self)(self.array[index]) if isinstance(index, slice) else int(self.array[index])


class Digits(Sequence[int]):
    """Strict decimal text, which spares a long term the conversion from binary."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[int]:
        return iter(from_decimals(self.texts))

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> int | Self:
        if isinstance(index, slice):
            return type(self)(self.texts[index])
        return from_decimal(self.texts[index])


def exact_decimals() -> AbstractContextManager[object]:
    """Within this, the decimal module is an arithmetic of integers, and raises before it rounds."""
    import decimal

    traps = [decimal.Rounded, decimal.InvalidOperation, decimal.Overflow]
    exact = decimal.Context(decimal.MAX_PREC, Emax=decimal.MAX_EMAX, clamp=0, traps=traps)
    return decimal.localcontext(exact)


def decimals_of(terms: Sequence[int]) -> list[str]:
    return terms.texts if isinstance(terms, Digits) else to_decimals(list(terms))


def any_longer(terms: Sequence[int], digits: int) -> bool:
    """Whether a term has more than so many digits."""
    if not terms or (isinstance(terms, Words) and digits >= _WORD_DIGITS):
        return False
    if isinstance(terms, Digits):
        texts = terms.texts
        return max(map(len, texts)) > digits and any(len(t.lstrip("-")) > digits for t in texts)
    if isinstance(terms, Words):
        terms = int(terms.array.min()), int(terms.array.max())
    return has_more_digits(max(max(terms), -min(terms)), digits)
