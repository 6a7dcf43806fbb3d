"""The terms that a formula refers to: a(k), prime(k) and other sequences."""

from collections.abc import Callable, Iterator
from functools import partial

from oeisgen._errors import LimitError
from oeisgen._numbers.integers import brief
from oeisgen._numbers.packed import Words
from oeisgen._numbers.primes import prime_blocks
from oeisgen._numbers.reals import UndefinedError
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.loop import blocks_on_demand
from oeisgen._sequence.span import Demand
from oeisgen._sequence.window import Window

Resolver = Callable[[str], Definition]  # of a name in a formula

MAX_TERMS = 10**7
_MAX_HELD = 2**28  # bytes of terms, for each sequence
_NEAR = 64  # terms; the stream is followed this far ahead, and beyond that the sequence is indexed


class BeforeStartError(UndefinedError):
    """A term below the offset is wanted, as a recurrence does at first."""


class PastEndError(UndefinedError):
    """A term after the last one is wanted."""


class TermLookup:
    """Looks up terms by the name that a formula uses; the subject is "a"."""

    def __init__(self, subject: Definition, resolve: Resolver) -> None:
        self._resolve, self._subject = resolve, _Memory(subject)
        self._memories = {"a": self._subject, subject.name: self._subject}
        self._primes = Window(1, _primes, jumps=False, memory=_MAX_HELD)

    def is_subject(self, name: str) -> bool:
        """This also refuses an unknown A-number."""
        return self._memory(name) is self._subject

    def __call__(self, name: str, index: int) -> int:
        offset = 1 if name == "prime" else self._memory(name).definition.offset
        if index < offset:
            raise BeforeStartError(f"there is no {name}({brief(index)})")
        if index - offset >= MAX_TERMS:
            raise LimitError(
                f"{name}({brief(index)}) is out of reach: "
                f"a formula may use the first {MAX_TERMS} terms"
            )
        term = (self._primes if name == "prime" else self._memory(name)).term(index)
        if term is None:
            raise PastEndError(f"there is no {name}({brief(index)})")
        return term

    def _memory(self, name: str) -> "_Memory":
        if name not in self._memories:
            definition = self._resolve(name)
            self._memories[name] = self._memories.setdefault(definition.name, _Memory(definition))
        return self._memories[name]


class _Memory:
    """Keeps the first terms of a sequence, so that a(n-1) and a(floor(n/2)) cost nothing."""

    def __init__(self, definition: Definition) -> None:
        self.definition, self._reached = definition, definition.offset - 1
        self._window = Window(
            definition.offset, partial(blocks_on_demand, definition), False, _MAX_HELD
        )

    def term(self, n: int) -> int | None:
        direct, last = self.definition.direct, self.definition.last
        if last is not None and n > last:
            return None
        is_at_hand = self._reached < n <= self._reached + _NEAR or self._window.holds(n)
        if direct and (self.definition.description.is_listed or not is_at_hand):
            return int(direct.one(n))
        self._reached = max(self._reached, n)
        return self._window.term(n)


def _primes(demand: Demand) -> Iterator[Block]:
    return (Block(first, Words(primes)) for first, primes in prime_blocks(1))
