"""The kernels of rules that can be evaluated on blocks."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from time import monotonic

import numpy as np

from oeisgen._formulas.tree import Expression, N, symbols_in
from oeisgen._formulas.values.functions import CONSTANTS
from oeisgen._numbers.columns import Column, Values
from oeisgen._numbers.packed import Words
from oeisgen._numbers.sieves import SEGMENT
from oeisgen._rules.blocks.compiler import BlockCompiler
from oeisgen._rules.blocks.frames import UnknownError, flat, places_of
from oeisgen._rules.kinds import Condition, Term
from oeisgen._rules.rule import Scope
from oeisgen._rules.shortcuts import Kernel, Part
from oeisgen._sequence.method import Order

OfBlock = Callable[[Column], Values]  # the terms at these n, or the hits among these candidates


def block_kernel(rule: Term | Condition) -> Kernel | None:
    """For a rule that is not recursive. Its orders lie past the rule's first terms."""
    compiler, is_search = BlockCompiler(), isinstance(rule, Condition)
    if rule.scope.helpers or (of_block := on_blocks(rule.body, is_search, compiler)) is None:
        return None

    def compute(order: Order) -> Part | None:
        due, parts, stop = monotonic() + order.seconds, list[Values](), order.start
        with suppress(ArithmeticError):
            if order.candidates is not None:
                candidates = Column.of(np.array(order.candidates, np.int64))
                return Part(Words(of_block(candidates)), order.stop)
            while stop < order.stop and sum(map(len, parts)) < order.wanted:
                end = order.stop if order.stop - stop < SEGMENT * 3 // 2 else stop + SEGMENT
                parts.append(of_block(Column.range(stop, end)))
                stop = end
                if monotonic() > due:
                    break
        return Part(packed(np.concatenate(parts)), stop) if parts else None

    methods = "".join(f", with {each}" for each in compiler.methods)
    return Kernel(
        f"on blocks, of machine integers wherever those provably suffice{methods}", compute
    )


def packed(values: Values) -> Sequence[int]:
    column = Column.of(values) if values.dtype == object else None
    if column and column.is_wide:
        terms: list[int] = values.tolist()
        return terms
    return Words(column.values if column else values)


def values_at(body: Expression, units: list[int], scope: Scope) -> Sequence[int] | None:
    """If they are all integers, and blocks can tell them."""
    with suppress(ArithmeticError):
        if not scope.helpers and (of_block := on_blocks(body, False, BlockCompiler())):
            return packed(of_block(Column.of(np.array(units, np.int64))))
    return None


def on_blocks(body: Expression, is_search: bool, compiler: BlockCompiler) -> OfBlock | None:
    if not CONSTANTS.keys().isdisjoint(symbols_in(body)):
        return None
    try:
        if is_search:
            test = compiler.test(body)
            return lambda n: n.values.take(places_of(test({N.name: n}), n.values.shape))
        value = compiler.whole(body)
        return lambda n: flat(value({N.name: n}), n.values.shape)
    except UnknownError:
        return None
