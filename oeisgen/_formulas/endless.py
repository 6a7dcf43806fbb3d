"""Sums and products of series without end: exact, if the powers in their terms go on rising."""

from collections.abc import Iterator
from itertools import islice
from math import inf

from flint import fmpq

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import PastEndError, UnreadError
from oeisgen._formulas.values.dirichlet import Abscissa, Dirichlet
from oeisgen._formulas.values.operations import Value, subtract
from oeisgen._formulas.values.series import Order, Series

_QUIET = 3  # terms in a row that change nothing
_DIVERGES = "an endless sum or product in it does not converge as a {}"


def endless_series(
    is_sum: bool, terms: Iterator[Value], variable: Series, choices: Choices
) -> Series:
    total, size = variable.like(0 if is_sum else 1), variable.size
    powers = _Powers(size)
    idle = 0  # terms in a row that are exactly neutral, and so tell nothing of the later ones

    def known_to(order: Order) -> Series:
        if is_sum:
            return total.truncated(order)
        return total.times(total.like(1).truncated(order))

    try:
        for term in islice(terms, 8 * size + 50):
            change = variable.like(term if is_sum else subtract(term, 1))
            total = total.plus(term) if is_sum else total.times(term)
            horizon: Order = size
            if is_sum:
                horizon = min(total.known, total.low + size if total.poly else size)
            if change.valuation < inf:
                idle = 0
                if powers.have_passed(change.valuation, horizon):
                    return known_to(powers.least_to_come)
            elif (idle := idle + 1) > 2 * size:
                choices.guess("the terms of an endless sum or product are taken to have ended")
                return known_to(horizon)
    except PastEndError:
        if not powers.seen:
            raise
        return known_to(powers.least_to_come)
    raise UnreadError(_DIVERGES.format("power series"))


class _Powers:
    """The lowest power in each term so far, and what those suggest of the later ones."""

    def __init__(self, size: int) -> None:
        self.seen: list[Order] = []
        self._size, self._quiet = size, 0
        self._has_fallen = self._has_paused = False

    def have_passed(self, power: Order, horizon: Order) -> bool:
        """Whether, with this one, enough in a row lie beyond what is wanted."""
        if self.seen:
            self._has_fallen |= power < self.seen[-1] < horizon
            self._has_paused |= power <= self.seen[-1]
        self.seen.append(power)
        self._quiet = self._quiet + 1 if power >= horizon else 0
        if self._quiet < (self._size if self._has_fallen else _QUIET):
            return False
        return power >= self.seen[-_QUIET] or self._quiet >= self._size

    @property
    def least_to_come(self) -> Order:
        if self._has_fallen:
            return min(self.seen[len(self.seen) // 2 :])
        if self._has_paused or len(self.seen) < _QUIET:
            return min(self.seen[-2:])
        return self.seen[-1] + min(1, self.seen[-1] - self.seen[-2])


def endless_dirichlet_series(is_sum: bool, terms: Iterator[Value], s: Abscissa) -> Dirichlet:
    total = Dirichlet({1: fmpq(0 if is_sum else 1)}, s.size)
    starts: list[fmpq] = []  # the least m of the c/m^s in each term
    try:
        for term in islice(terms, s.size + 10):
            change = total.like(term if is_sum else subtract(term, 1))
            total = total.plus(term) if is_sum else total.times(term)
            if change.terms:
                starts.append(change.valuation)
    except PastEndError:
        if not starts:
            raise
    if not starts or starts != sorted(starts) or starts[0] == starts[-1]:
        raise UnreadError(_DIVERGES.format("Dirichlet series"))
    return total.below(starts[-1] * (1 if is_sum else total.scale))
