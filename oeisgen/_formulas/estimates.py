"""Sums and products of numbers without end.

Their tails are only estimated from their last terms, which is good for a test and never for a term.
"""

import operator
from collections.abc import Iterator
from itertools import accumulate, chain, islice
from math import comb

from flint import arb, ctx

from oeisgen._formulas.context import Context
from oeisgen._formulas.errors import STATE_A_BOUND, BeforeStartError, PastEndError, UnreadError
from oeisgen._formulas.values.operations import Value, add, multiply, real
from oeisgen._formulas.values.work import spend
from oeisgen._numbers.reals import Enclosed, ball, working_precision

_FIRST_LOOK = 128  # terms, after which a sum must be shrinking quickly
_MOST_EXACT = 10**5  # terms
_SLOW = "an endless sum or product in it converges too slowly, or not at all"


def endless_number(is_sum: bool, terms: Iterator[Value], scale: int, context: Context) -> Value:
    """`scale` is the size of its parameters. Terms that vanish beyond that are taken to stay so."""
    context.begin_estimate("an endless sum or product of numbers", STATE_A_BOUND)
    seen, has_ended = _first_terms(terms, 0 if is_sum else 1, scale)
    if not has_ended:
        return Enclosed(_Tail(is_sum, seen, terms, scale, context).ball)
    total: Value = 0 if is_sum else 1
    for term in seen:
        total = add(total, term) if is_sum else multiply(total, term)
    return total


def _first_terms(terms: Iterator[Value], neutral: int, scale: int) -> tuple[list[Value], bool]:
    """Also whether they seem to be all that matter."""
    seen: list[Value] = []
    idle = 0  # the latest terms that change nothing
    try:
        for term in islice(terms, min(3 * scale + 30, _MOST_EXACT)):
            seen.append(term)
            idle = idle + 1 if isinstance(term, int) and term == neutral else 0
            if not isinstance(term, int) and len(seen) > 2 * scale + 10:
                break
    except BeforeStartError:  # as in a sum of a(n-k)
        return seen, True
    except PastEndError:
        if len(seen) < 8 and idle < 3:
            raise
        return seen, idle >= 3
    return seen, idle >= scale + 10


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
            spend(4 + ctx.prec // 2**9)
            latest = max(sizes[-8:])
            noise = max(total.rad(), total.abs_upper() / arb(2) ** ctx.prec)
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
