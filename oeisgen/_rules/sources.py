"""The terms of another sequence that a rule names. They are always computed, and never listed."""

import threading
from dataclasses import replace
from functools import partial
from time import monotonic

from oeisgen._errors import LimitError
from oeisgen._formulas.terms import Terms
from oeisgen._formulas.values.number_theory import MAX_INDEX
from oeisgen._numbers.integers import brief
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.loop import blocks_on_demand
from oeisgen._sequence.window import LITTLE_MEMORY, Window

_NEAR = 64  # terms past those at hand, besides as many again as there are
_QUICK = 2e-4  # seconds for a term
_MOST_BITS = 2**30  # of the terms that are kept, if others can be had singly


def growing_terms(source: Definition) -> Terms:
    """Its `values` grow as later terms are wanted."""
    store = _Store(source)
    return replace(Terms.computed(source, []), values=store.values, later=store.term)


class _Store:
    def __init__(self, source: Definition) -> None:
        self._source, self.values = source, list[int]()
        stream = partial(blocks_on_demand, source)
        self._window = Window(source.offset, stream, source.can_jump, LITTLE_MEMORY)
        self._lock, self._seconds, self._bits = threading.RLock(), 0.0, 0

    def term(self, n: int) -> int | None:
        source, values = self._source, self.values
        if source.last is not None and n > source.last:
            return None
        place = n - source.offset
        is_full = place >= MAX_INDEX or self._bits > _MOST_BITS
        if source.direct and (is_full or place > 2 * len(values) + _NEAR):
            return int(source.direct.one(n))
        if place >= MAX_INDEX:
            raise LimitError(
                f"{source.name}({brief(n)}) is out of reach: "
                f"a formula may use the first {MAX_INDEX} terms"
            )
        with self._lock:
            self._extend(n)
        return values[place] if place < len(values) else None

    def _extend(self, n: int) -> None:
        """Many quick terms so far let it compute some ahead. Of a hard sequence, it must not."""
        count, began = len(self.values), monotonic()
        is_quick = count > _NEAR and self._seconds < _QUICK * count
        first = self._source.offset + count
        self._window.advance(range(first, n + 1), n + is_quick * count // 4)
        for block in self._window.held(range(first, n + count + _NEAR)):
            self.values += block.terms
            self._bits += len(block.terms) * block.terms[-1].bit_length()
        self._seconds += monotonic() - began
