"""Terms as a plot needs them: a few floats each, however many digits they have."""

from array import array
from collections.abc import Iterable
from math import inf, log10

import numpy as np
from numpy.typing import NDArray

from oeisgen._errors import LimitError

Floats = NDArray[np.float64]

MAX_POINTS = 10**7
_FLOAT_BITS = 1000
_CLOSE_BITS = 30  # terms that share this many leading bits would be drawn as one level


class Points:
    """Consecutive terms from a(offset) on. They are read as a stream and not kept.

    Close terms are measured from `base`, which is the first of them unless it is given.
    """

    def __init__(self, offset: int, base: int | None = None) -> None:
        self.offset, self.base = offset, base
        self._values, self._logs = array("d"), array("d")
        self._changes: Points | None = None

    def __len__(self) -> int:
        return len(self._values)

    def extend(self, terms: Iterable[int]) -> None:
        for term in terms:
            self.append(term)

    def append(self, term: int) -> None:
        count, bits = len(self._values), term.bit_length()
        if count == MAX_POINTS:
            raise too_many_points()
        if self.base is None:
            self.base = term
        if count == 0 and bits > _CLOSE_BITS:
            self._changes = Points(self.offset)
        if self._changes is not None:
            change = term - self.base
            if change.bit_length() < bits - _CLOSE_BITS:
                self._changes.append(change)
            else:
                self._changes = None
        self._values.append(term if bits < _FLOAT_BITS else inf if term > 0 else -inf)
        self._logs.append(log10(abs(term)) if term else -inf)

    @property
    def values(self) -> Floats:
        """The terms, with an infinity for each that a float cannot hold."""
        return np.array(self._values)

    @property
    def logs(self) -> Floats:
        """log10 |a(n)|, which is minus infinity for 0."""
        return np.array(self._logs)

    @property
    def changes(self) -> "Points | None":
        """a(n) - base, if the terms are too close to that for their floats to tell them apart."""
        return self._changes

    def head(self, count: int) -> "Points":
        head = Points(self.offset, self.base)
        head._values, head._logs = self._values[:count], self._logs[:count]
        head._changes = self._changes and self._changes.head(count)
        return head


def too_many_points() -> LimitError:
    return LimitError(f"the range is too long to plot: the limit is {MAX_POINTS} terms")
