"""What gp's replies to an order come to, as far as they agree at two precisions."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from oeisgen._numbers.integers import brief
from oeisgen._numbers.joined import JoinedDigits
from oeisgen._programs.gp.faults import ROUNDING, Fault
from oeisgen._programs.gp.session import Reply
from oeisgen._programs.program import Shape
from oeisgen._sequence.method import Order

_SAME_DIGITS = 10**20  # two terms that begin alike so far differ only for want of digits
_UNSTEADY = Fault("value", f"changes with gp's precision; {ROUNDING}")


class Outcome(NamedTuple):
    """That of the units before `stop`."""

    values: Sequence[Any]
    stop: int
    fault: Fault | None = None  # at unit `stop`


def outcome_of(replies: list[Reply], order: Order, shape: Shape) -> Outcome:
    if not replies:
        return Outcome([], order.start)
    if all(reply == replies[0] for reply in replies):
        return _outcome(replies[0], order, shape)
    low, high = outcomes = [_outcome(reply, order, shape) for reply in replies]
    shorter = min(outcomes, key=lambda outcome: (outcome.stop, not outcome.fault))
    if shape == "filter":
        k = min({*low.values} ^ {*high.values}, default=shorter.stop)
        if k >= shorter.stop:
            return shorter
        return Outcome(low.values[: bisect_left(low.values, k)], k, _UNSTEADY)
    for count, (one, other) in enumerate(zip(low.values, high.values, strict=False)):
        if one != other:
            return Outcome(low.values[:count], order.start + count, _difference(one, other))
    return shorter


def _outcome(reply: Reply, order: Order, shape: Shape) -> Outcome:
    if shape != "filter":
        values = reply.values if shape in ("row", "triangle") else JoinedDigits(reply.text)
        return Outcome(values, order.start + len(values), reply.fault)
    rest, hits = order.units[reply.tried : reply.tried + 1], reply.values
    stop = rest[0] if rest else order.stop
    return Outcome(hits[: bisect_left(hits, stop)], stop, reply.fault)


def _difference(one: Any, other: Any) -> Fault:
    """More digits help only a long term. At a near tie, two precisions agree by chance."""
    if isinstance(one, list):
        if len(one) != len(other):
            return _UNSTEADY
        one, other = next(pair for pair in zip(one, other, strict=True) if pair[0] != pair[1])
    words = f"is {brief(one)}, but {brief(other)} at twice the precision"
    if abs(one - other) * _SAME_DIGITS < abs(one):
        return Fault("e_PREC", words)
    return Fault("value", f"{words}; {ROUNDING}")
