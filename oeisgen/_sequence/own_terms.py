"""Earlier terms for a hook that reads its own sequence. Others pay nothing for this."""

import sys
import threading
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

from oeisgen._deadline import NEVER, check_clock
from oeisgen._errors import DefinitionError

_DEEPEST = 24  # hooks within hooks
_LONGEST_CHAIN = 10**6
_MEMORY = 64 * 2**20  # bytes, roughly
_OPENING = 1000  # terms, within which a hook usually reads an earlier one if it ever does


class _Deferred(BaseException):
    """Abandons a deep chain of hooks, so that the unit at its end can be computed first."""


class _Chain(threading.local):
    def __init__(self) -> None:
        self.running: list[int] = []  # units, each of which waits for the next
        self.abandoned: list[int] = []  # the same, and the one that was too deep


class Memo:
    """Remembers the values of a function that calls itself through this, at any depth."""

    def __init__(self, function: Callable[[int], Any], culprit: Callable[[int], str]) -> None:
        self._function, self._culprit = function, culprit
        self.values: dict[int, Any] = {}
        self._chain, self._lock = _Chain(), threading.Lock()
        self._room: float = _MEMORY
        self._forgotten = range(0)

    def __call__(self, unit: int) -> Any:
        if (value := self.values.get(unit)) is not None:
            return value
        chain = self._chain
        if len(chain.running) >= _DEEPEST:
            chain.abandoned = [*chain.running, unit]
            raise _Deferred
        return self._compute(unit) if chain.running else self._from_the_bottom(unit)

    def forget_if_stale(self) -> None:
        """Between two look-ups, the user may have changed something that the terms depend on."""
        if self.values:
            unit, remembered = self.values.popitem()
            if self(unit) != remembered:
                self.values.clear()

    def _from_the_bottom(self, unit: int) -> Any:
        chain, waiting = self._chain, {unit: None}  # a stack that is quick to search
        while waiting:
            chain.abandoned = []
            try:
                value = self._compute(next(reversed(waiting)))
                waiting.popitem()
            except (_Deferred, Exception):  # the hook may have turned one into the other
                if not chain.abandoned:
                    raise
            for needed in chain.abandoned[1:]:
                if needed in waiting:
                    raise DefinitionError(f"{self._culprit(needed)} needs itself")
                waiting[needed] = None
            if len(waiting) > _LONGEST_CHAIN:
                raise RecursionError(
                    f"it needs a chain of over {_LONGEST_CHAIN} other terms; "
                    "read the sequence from its start"
                )
            check_clock()
        return value

    def _compute(self, unit: int) -> Any:
        if unit in self._forgotten:  # it reaches far back, so from now on all is kept
            self._room = NEVER
        chain = self._chain
        chain.running.append(unit)
        try:
            value = self._function(unit)
        finally:
            chain.running.pop()
        if chain.abandoned:  # a bare `except` swallowed it
            raise _Deferred
        with self._lock:
            self.values[unit] = value
            self._room -= _size(value)
            if self._room < 0:
                self._forget_the_older_half()
        return value

    def _forget_the_older_half(self) -> None:
        older = list(islice(self.values, len(self.values) // 2))
        self._room += sum(_size(self.values.pop(unit)) for unit in older)
        if ends := [*older, *self._forgotten[:1], *self._forgotten[-1:]]:
            self._forgotten = range(min(ends), max(ends) + 1)


class Trail:
    """The terms of a search or a stream so far, from a(first) on."""

    def __init__(self, first: int) -> None:
        self.first = first
        self._terms: list[int] = []
        self.growing: Sequence[int] = ()  # those of the batch that is being computed

    @property
    def next(self) -> int:
        return self.first + len(self._terms) + len(self.growing)

    def extend(self, terms: Sequence[int], is_needed: bool) -> None:
        if is_needed or len(self._terms) + len(terms) <= _OPENING:
            self._terms += terms
        else:
            self.first, self._terms = self.first + len(self._terms) + len(terms), []

    def term(self, n: int) -> int:
        place = n - self.first - len(self._terms)
        return self._terms[place] if place < 0 else self.growing[place]


def _size(value: object) -> int:
    return 100 + (sum(map(sys.getsizeof, value)) if type(value) is list else sys.getsizeof(value))
