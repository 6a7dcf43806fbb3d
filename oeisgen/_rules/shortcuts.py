"""The forms that a fast method takes. `words` follow "The terms are computed" in `--explain`.

A fast method never reports a fault of the formula. Where it cannot be sure of a value, it declines,
and the plain evaluator gives the value or the message.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from oeisgen._sequence.method import Order


class DeclinedError(ArithmeticError):
    """Any ArithmeticError from a `Quick` function counts as this."""


class Part(NamedTuple):
    """The terms of an order's units before `stop`, or those of its candidates that are hits."""

    values: Sequence[int]  # plain ints, or Words
    stop: int


class Kernel(NamedTuple):
    """`compute(order)` does at least the first of its units, or declines with None.

    Orders come in any sequence, and from several threads. If the units are slow, it stops at
    `order.seconds`, and it calls `check_clock` in any loop that may go on and on.
    """

    words: str
    compute: Callable[[Order], Part | None]


class Quick(NamedTuple):
    """`function` gives a plain int for n or for n and k, or a bool for a candidate."""

    words: str
    function: Callable[..., int]
    is_best_for_long_terms: bool = False  # no kernel is worth trying once they pass 64 bits


class Extender(NamedTuple):
    """`extend(stop, max_bits)` appends to the history that it was made for, up to a(stop - 1).

    It returns sooner after a term of over `max_bits`, and before one that it declines. The history
    holds the rule's first terms already. Between calls, it may gain terms, and forget old ones.
    """

    words: str
    extend: Callable[[int, int], None]
