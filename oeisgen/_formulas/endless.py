"""Sums and products without end.

Those of series are exact, as long as the powers in their terms go on rising. The tail of one of
numbers is only estimated from its last terms, so that is good for a test, and never for a term.
"""

import operator
from collections.abc import Iterator
from itertools import accumulate, chain, islice
from math import comb, inf

from flint import arb, ctx

from oeisgen._formulas.context import Context
from oeisgen._formulas.errors import BeforeStartError, PastEndError, UnreadError
from oeisgen._formulas.values.dirichlet import Dirichlet
from oeisgen._formulas.values.operations import Formal, Value, add, multiply, real, subtract
from oeisgen._formulas.values.series import Order, Series
from oeisgen._numbers.reals import Enclosed, ball, working_precision

_QUIET = 3  # terms in a row that change nothing
_FIRST_LOOK = 128  # terms, after which a sum must be shrinking quickly
_SLOW = "an endless sum or product in it converges too slowly, or not at all"


def endless_formal(is_sum: bool, terms: Iterator[Value], variable: Formal) -> Value:
    if isinstance(variable, Series):
        return _of_series(is_sum, terms, variable)
    total: Value = 0 if is_sum else 1
    size = getattr(variable, "size", 0)
    for term in islice(terms, size + 1):
        total = add(total, term) if is_sum else multiply(total, term)
    if not isinstance(total, Dirichlet):
        raise variable.refusal("sums over")
    return total


def _of_series(is_sum: bool, terms: Iterator[Value], variable: Series) -> Series:
    total, size = variable.like(0 if is_sum else 1), variable.size
    reached: Order = -inf  # the power in the latest term that has one
    quiet = idle = 0
    patience = _QUIET
    try:
        for term in islice(terms, 8 * size + 50):
            change = variable.like(term if is_sum else subtract(term, 1))
            total = total.plus(term) if is_sum else total.times(term)
            horizon = (total.low if total.poly else 0) * is_sum + size
            if change.valuation == inf:  # it tells nothing of the later ones
                if (idle := idle + 1) > 2 * size:
                    return total.truncated(horizon if is_sum else total.low + size)
                continue
            patience = size if change.valuation < reached < horizon else patience
            quiet = (
                quiet + 1 if change.valuation >= min(horizon, total.known if is_sum else inf) else 0
            )
            reached, idle = change.valuation, 0
            if quiet >= patience:
                return total.truncated(reached + (0 if is_sum else total.low))
    except PastEndError:
        if reached == -inf:
            raise
        return total.truncated(reached + 1 + (0 if is_sum else total.low))
    raise UnreadError("an endless sum or product in it does not converge as a power series")


def endless_number(is_sum: bool, terms: Iterator[Value], scale: int, context: Context) -> Value:
    """`scale` is the size of its parameters, beyond which terms that vanish are taken to stay so."""
    neutral, seen, idle = int(not is_sum), list[Value](), 0
    total: Value = neutral
    try:
        for term in islice(terms, min(3 * scale + 30, 10**5)):
            seen.append(term)
            idle = idle + 1 if isinstance(term, int) and term == neutral else 0
            if not isinstance(term, int) and len(seen) > 2 * scale + 10:
                break
    except BeforeStartError:  # as in a sum of a(n-k)
        idle = scale + 10
    except PastEndError:
        if len(seen) < 8 and idle < 3:
            raise
        idle = 0 if idle < 3 else scale + 10
    if idle < scale + 10:
        context.is_estimated = True
        return Enclosed(_Tail(is_sum, seen, terms, scale, context).ball)
    for term in seen:
        total = add(total, term) if is_sum else multiply(total, term)
    return total


class _Tail:
    def __init__(
        self, is_sum: bool, seen: list[Value], rest: Iterator[Value], scale: int, context: Context
    ) -> None:
        self._is_sum, self._seen, self._rest, self._context = is_sum, seen, rest, context
        self._least, self._first_look = scale + 8, _FIRST_LOOK + 8 * scale
        self._extrapolated: arb | None = None

    def ball(self) -> arb:
        if self._extrapolated is not None:
            return self._extrapolated
        total, look, sizes = arb(not self._is_sum), self._first_look, list[arb]()
        for term in chain(self._seen.copy(), self._more()):
            value = ball(real(term))
            total = total + value if self._is_sum else total * value
            sizes.append((value if self._is_sum else (value - 1) * total).abs_upper())
            latest, noise = (
                max(sizes[-8:]),
                max(total.rad(), total.abs_upper() / arb(2) ** ctx.prec),
            )
            if len(sizes) > self._least and latest <= noise:
                return total + arb(0, 1) * latest * 2**10
            if len(sizes) >= look:
                if not _is_shrinking(sizes):
                    return self._extrapolation(sizes)
                look *= 2
        if not _is_shrinking(sizes):  # by now, the terms of some sequence have run out
            return self._extrapolation(sizes)
        return total + arb(0, 1) * max(sizes[-2:]) * 2**6

    def _extrapolation(self, sizes: list[arb]) -> arb:
        """By Levin's transformation, if two orders of it agree."""
        self._context.choices.guess("the value of an endless sum is only extrapolated")
        if len(sizes) < 16 or not max(sizes[-2:]) * 1.5 < max(sizes[len(sizes) // 3 :][:2]):
            raise UnreadError(_SLOW)
        with working_precision(600):
            terms = [ball(real(term)) for term in self._seen[:_FIRST_LOOK]]
            totals = list(accumulate(terms, operator.add if self._is_sum else operator.mul))
            order = min(len(totals) - 3, 40)
            estimates = [_levin(totals[: k + 3]) for k in (order, order - 1, order - 3)]
            error = max((each - estimates[0]).abs_upper() for each in estimates[1:])
            if not error * 10**7 < abs(estimates[0]):
                raise UnreadError(_SLOW)
            self._extrapolated = estimates[0] + arb(0, 1) * error * 100
        return self._extrapolated

    def _more(self) -> Iterator[Value]:
        while True:
            try:
                self._seen.append(next(self._rest))
            except (PastEndError, StopIteration):
                return
            yield self._seen[-1]


def _is_shrinking(sizes: list[arb]) -> bool:
    half = len(sizes) // 2
    return half > 3 and bool(max(sizes[-2:]) * 2**12 < max(sizes[half - 2 : half]))


def _levin(totals: list[arb]) -> arb:
    """The u-transform of partial sums, from the third on."""
    order, above, below = len(totals) - 3, arb(0), arb(0)
    for j in range(order + 1):
        step = totals[j + 2] - totals[j + 1]
        weight = (-1) ** j * comb(order, j) * arb(j + 3) ** (order - 2) / step
        above, below = above + weight * totals[j + 2], below + weight
    return above / below
