"""What the parts of the parser need of each other."""

from collections.abc import Callable, Collection
from typing import TypeVar

from oeisgen._deadline import check_clock
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.syntax.tokens import MAX_DEPTH, MAX_LENGTH, MAX_TOKENS, Cursor, HopelessError
from oeisgen._formulas.syntax.words import Vocabulary
from oeisgen._formulas.tree import Expression, depth_of

Part = TypeVar("Part")

# Tokens that may be read again. Brackets within brackets could make them grow without bound.
_MOST_REREAD, _REREAD_PER_TOKEN = 30_000, 3
_DEEPEST_TREE = 3 * MAX_DEPTH


class AmbiguityError(HopelessError):
    """In a user's own formula. `Choices` can settle its `topic` either way."""

    def __init__(self, topic: str, advice: str, column: int) -> None:
        super().__init__(advice, column)
        self.topic = topic


class Grammar(Cursor):
    """`names` are those of sequences, besides A-numbers."""

    def __init__(self, text: str, choices: Choices, names: Collection[str] = ()) -> None:
        super().__init__(text, names, MAX_LENGTH if choices.is_strict else MAX_TOKENS)
        self.choices = choices
        self.words = Vocabulary([token.text for token in self.tokens], names)
        self._patience = _MOST_REREAD + _REREAD_PER_TOKEN * len(self.tokens)

    def logic(self) -> Expression:
        """A condition, or just an expression."""
        raise NotImplementedError

    def expression(self) -> Expression:
        raise NotImplementedError

    def product(self, unless_binding: Collection[str] = ()) -> Expression:
        raise NotImplementedError

    def signed(self) -> Expression:
        raise NotImplementedError

    def begins_factor(self) -> bool:
        """Of an implicit product."""
        raise NotImplementedError

    def is_aside(self) -> bool:
        """Whether the brackets that come next hold a remark, such as (n > 0)."""
        raise NotImplementedError

    def chained(self, link: Expression) -> Expression:
        """The latest of a chain such as u mod v mod w, which deepens a tree without any nesting."""
        if depth_of(link) > _DEEPEST_TREE:
            raise self.too_deep()
        return link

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
        self.go_back_to(position)
        return None

    def go_back_to(self, position: int) -> None:
        check_clock()
        self._patience -= 1 + self.position - position
        self.position = position
        if self._patience < 0:
            raise HopelessError("it can be read in too many ways")

    def ambiguity(self, topic: str, advice: str) -> bool:
        """Whether to take the second reading."""
        if self.choices.is_strict:
            raise AmbiguityError(topic, advice, self.tokens[self.position].start + 1)
        return bool(self.choices.pick(topic))
