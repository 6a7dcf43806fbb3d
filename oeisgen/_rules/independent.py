"""The methods of rules whose units stand alone. Each unit goes to the quickest means that takes it:
a kernel for a whole order, a tight function, or the plain evaluator.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from time import monotonic
from typing import Any

from oeisgen._formulas.values.work import patiently
from oeisgen._numbers.integers import brief
from oeisgen._rules.faults import FAULTS, SpotCheck, at_unit, explained, scattered
from oeisgen._rules.kinds import Condition, Term
from oeisgen._rules.reference import PlainTerms, verdict_of
from oeisgen._rules.rule import Plan
from oeisgen._rules.shortcuts import Kernel, Quick
from oeisgen._sequence.method import Batch, Indexed, Order, Searched

PLAINLY = "one at a time by the plain evaluator"

_WORTH_A_KERNEL = 0.005  # seconds of work; a short job need not wait for numpy's import
_MOST_CANDIDATES = 2**25  # in a batch

Fill = Callable[[Batch, list[Any], Order, float], None]


class _Means:
    def __init__(self, name: str, rule: Term | Condition) -> None:
        self._name, self._rule, self._spent = name, rule, 0.0
        self._letter = "n" if isinstance(rule, Term) else "k"
        self._begins = rule.offset + len(rule.first) if isinstance(rule, Term) else None
        self._kernel_check, self._quick_check = SpotCheck(name), SpotCheck(name)
        self._has_outgrown_kernels = False

    @cached_property
    def _plain(self) -> Callable[[int], int]:
        rule = self._rule
        return PlainTerms(rule).term if isinstance(rule, Term) else verdict_of(rule)

    @cached_property
    def _quick(self) -> Quick | None:
        from oeisgen._rules.tight.functions import quick_function

        return quick_function(self._rule)

    @cached_property
    def _kernels(self) -> list[Kernel]:
        from oeisgen._rules.blocks.kernels import block_kernel
        from oeisgen._rules.primes.kernels import prime_kernel

        return list(filter(None, (prime_kernel(self._rule), block_kernel(self._rule))))

    def explain(self) -> str:
        words = self._quick.words if self._quick else PLAINLY
        return "; or else ".join([*(kernel.words for kernel in self._kernels), words])

    def one(self, unit: int) -> int:
        try:
            if self._quick and self._is_by_body(unit):
                try:
                    return self._quick.function(unit)
                except ArithmeticError:
                    pass
            return self._plain(unit)
        except FAULTS as error:
            raise explained(error, self._name, self._place(unit)) from None

    def fill(self, batch: Batch, values: list[Any], order: Order, due: float, singly: Fill) -> None:
        is_worth_it = self._spent > _WORTH_A_KERNEL and self._is_by_body(order.start)
        is_worth_it &= not self._has_outgrown_kernels
        kernels, began = self._kernels if is_worth_it and order.units else [], monotonic()
        if part := next(filter(None, (kernel.compute(order) for kernel in kernels)), None):
            check, (found, stop) = self._kernel_check, part
        else:
            _ = self._quick  # so that making it is not taken for work
            began = monotonic()
            singly(batch, values, order, max(due, began + order.seconds))
            self._spent += monotonic() - began
            check, found, stop = self._quick_check, values, batch.stop
            if not self._quick:
                return
            if self._quick.is_best_for_long_terms and values:
                self._has_outgrown_kernels = values[-1].bit_length() > 64
        batch.values, batch.stop = [], order.start  # until they have been checked
        if stop > order.start and check.is_due(monotonic() - began):
            self._spot_check(check, order, found, stop)
        batch.values, batch.stop = found, stop

    def _spot_check(self, check: SpotCheck, order: Order, found: Any, stop: int) -> None:
        """The last unit, one that differs from batch to batch, and a hit if it is a search."""
        units = order.units[: bisect_left(order.units, stop)]
        is_search = self._begins is None
        chosen = {units[-1], units[scattered(stop, len(units))]} if units else set()
        if is_search and len(found):
            chosen.add(found[scattered(stop, len(found))])
        for unit in chosen:
            if is_search:
                place = bisect_left(found, unit)
                fast = place < len(found) and found[place] == unit
            else:
                fast = found[unit - order.start]
            check.compare(self._place(unit), fast, partial(self._plain, unit))

    def _is_by_body(self, unit: int) -> bool:
        return self._begins is None or unit >= self._begins

    def _place(self, unit: int) -> str:
        return f"{self._letter} = {brief(unit)}"


@dataclass(eq=False, repr=False, kw_only=True)
class _Terms(Indexed):
    means: _Means

    def _fill(self, batch: Batch, values: list[Any], order: Order, due: float) -> None:
        self.means.fill(batch, values, order, due, super()._fill)


@dataclass(eq=False, repr=False, kw_only=True)
class _Search(Searched):
    means: _Means

    def _fill(self, batch: Batch, values: list[Any], order: Order, due: float) -> None:
        self.means.fill(batch, values, order, due, super()._fill)


def independent_plan(name: str, rule: Term | Condition) -> Plan:
    means = _Means(name, rule)
    common = name, at_unit, None, means.one
    method: Indexed | Searched
    if isinstance(rule, Term):
        method = _Terms(*common, means=means)
    else:
        method = _Search(*common, rule.start, means=means, most_units=_MOST_CANDIDATES)
    method.settings = patiently
    return Plan(method, means.explain)
