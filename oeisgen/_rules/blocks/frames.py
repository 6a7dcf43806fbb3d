"""The values of a tree's variables at many points at once, and what a tree is compiled to."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from oeisgen._formulas.tree import Expression
from oeisgen._numbers.columns import Column, Flags
from oeisgen._numbers.primes import Integers

Frame = dict[str, Column]
Whole = Callable[[Frame], Column]
Test = Callable[[Frame], Flags]


class UnknownError(Exception):
    """A tree has a part that is not known on blocks."""


class Compiler(Protocol):
    methods: dict[str, None]  # in words, for `--explain`

    def whole(self, tree: Expression) -> Whole: ...

    def test(self, tree: Expression) -> Test: ...


def shape_of(frame: Frame) -> tuple[int, ...]:
    return np.broadcast_shapes((1,), *(each.values.shape for each in frame.values()))


def flat(column: Column, shape: tuple[int, ...]) -> Integers:
    return np.broadcast_to(column.values, shape).ravel()


def at_places(frame: Frame, places: Integers, shape: tuple[int, ...]) -> Frame:
    """The places count through that shape, row by row. A single number stays one."""
    taken = {}
    for name, each in frame.items():
        is_single = each.values.size == 1
        taken[name] = each.like(
            each.values.ravel() if is_single else flat(each, shape).take(places)
        )
    return taken


def places_of(flags: Flags, shape: tuple[int, ...]) -> Integers:
    return np.flatnonzero(np.broadcast_to(flags, shape))
