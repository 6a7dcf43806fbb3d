"""What the parts of the parser need of each other."""

from collections.abc import Callable, Collection
from typing import TypeVar

from oeisgen._deadline import check_clock
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.syntax.tokens import Cursor, HopelessError
from oeisgen._formulas.tree import Expression

Part = TypeVar("Part")

_MOST_RETRIES = 2000  # brackets within brackets could make them grow without bound


class Grammar(Cursor):
    def __init__(self, text: str, choices: Choices, names: Collection[str] = ()) -> None:
        super().__init__(text, names)
        self.choices, self._retries = choices, 0

    def logic(self) -> Expression:
        """A condition, or just an expression."""
        raise NotImplementedError

    def expression(self) -> Expression:
        raise NotImplementedError

    def product(self, unless_binding: Collection[str] = ()) -> Expression:
        raise NotImplementedError

    def signed(self) -> Expression:
        raise NotImplementedError

    def attempt(self, part: Callable[[], Part | None]) -> Part | None:
        """If it is not there, nothing is taken."""
        position = self.position
        try:
            if (found := part()) is not None:
                return found
        except HopelessError:
            raise
        except UnreadError:
            pass
        check_clock()
        self.position, self._retries = position, self._retries + 1
        if self._retries > _MOST_RETRIES + len(self.tokens):
            raise HopelessError("it can be read in too many ways")
        return None

    def ambiguity(self, topic: str, advice: str) -> bool:
        """Whether to take the second reading."""
        if self.choices.is_strict:
            raise HopelessError(advice, self.tokens[self.position].start + 1)
        return bool(self.choices.pick(topic))
