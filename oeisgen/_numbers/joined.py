"""Terms as a program printed them, which reach a file with no Python object for each."""

from functools import cached_property
from typing import Self, overload

from oeisgen._numbers.integers import from_decimal
from oeisgen._numbers.packed import Digits


class JoinedDigits(Digits):
    """Strict decimal text, with a comma between two terms."""

    def __init__(self, text: bytes) -> None:
        self.text, self._count = text, text.count(b",") + bool(text)

    @cached_property
    def texts(self) -> list[str]:  # type: ignore[override]
        return self.text.decode().split(",") if self.text else []

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> int | Self:
        if isinstance(index, slice):
            return type(self)(",".join(self.texts[index]).encode())
        if self.text and index == -1:
            return from_decimal(self.text[self.text.rfind(b",") + 1 :].decode())
        if self.text and index == 0:
            return from_decimal(self.text.partition(b",")[0].decode())
        return from_decimal(self.texts[index])
