"""The terms of an increasing sequence, as the candidates of a search."""

from bisect import bisect_left
from collections.abc import Callable, Generator
from contextlib import closing
from itertools import pairwise

from oeisgen._deadline import NEVER
from oeisgen._errors import DefinitionError
from oeisgen._numbers.integers import brief
from oeisgen._sequence.block import Block
from oeisgen._sequence.definition import MAX_TERMS, Definition
from oeisgen._sequence.span import Demand, Span

Turns = Generator[list[Block], None, None]  # the blocks of each turn of a loop
TurnsOf = Callable[[Definition, Demand], Turns]

_WORTH_A_JUMP = 10**6  # terms


class Among:
    """They are computed in this process, and only when a search has run out of them."""

    def __init__(self, definition: Definition, turns_of: TurnsOf, search: Demand) -> None:
        self._definition, self._turns_of, self._search = definition, turns_of, search
        self._demand = Demand(Span(definition.offset, None))
        self._turns: Turns | None = None
        self._held: list[int] = []
        self._latest: list[int] = []  # the last term so far, if there is one
        self.end: float = NEVER  # once it is known: no candidate is this large

    def take(self, start: int, stop: float, count: int) -> tuple[list[int], int]:
        """Up to `count` candidates from `start` on, and the stop of the range that they fill.

        That range is empty if the next candidate is slow in coming.
        """
        if self._turns is None:
            self._demand.span = Span(first := self._index_below(start), first + MAX_TERMS)
            self._turns = self._turns_of(self._definition, self._demand)
        if not self._held or self._held[-1] < start:
            self._take_a_turn(self._turns)
        held = self._held
        low, high = bisect_left(held, start), bisect_left(held, stop)
        if low + count >= high and high < len(held):
            return held[low:high], int(stop)
        candidates = held[low : low + count]
        return candidates, candidates[-1] + 1 if candidates else start

    def forget_below(self, k: int) -> None:
        if (count := bisect_left(self._held, k)) > len(self._held) // 2:
            del self._held[:count]

    def close(self) -> None:
        if self._turns:
            self._turns.close()

    def _take_a_turn(self, turns: Turns) -> None:
        self._demand.deadline = self._search.deadline
        if (blocks := next(turns, None)) is None:
            self.end = self._latest[0] + 1 if self._latest else -NEVER
        for block in blocks or ():
            terms = list(block.terms)
            pairs = pairwise([*self._latest, *terms])
            for n, (earlier, term) in enumerate(pairs, block.first + 1 - len(self._latest)):
                if term <= earlier:
                    raise DefinitionError(
                        f"the candidates must increase, but {self._definition.name} has "
                        f"a({brief(n)}) = {brief(term)} after {brief(earlier)}"
                    )
            self._held += terms
            self._latest = terms[-1:] or self._latest

    def _index_below(self, k: int) -> int:
        """One from which no term of k or more is missed; a resumed search need not replay all."""
        definition, low, step = self._definition, self._definition.offset, _WORTH_A_JUMP
        if not (definition.facts.nondecreasing and definition.can_jump) or k < step:
            return low
        while self._is_below(low + step, k):
            low, step = low + step, 2 * step
        while (step := step // 2) >= _WORTH_A_JUMP:
            low += step if self._is_below(low + step, k) else 0
        return low

    def _is_below(self, n: int, k: int) -> bool:
        if (reach := self._definition.reach) is not None and n > reach:
            return False
        with closing(self._turns_of(self._definition, Demand(Span(n, n)))) as turns:
            return next(block for blocks in turns for block in blocks).terms[0] < k
