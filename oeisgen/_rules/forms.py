"""The rules that are the values of an expression, as in "Primes of the form k^2 + 1"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import isqrt
from typing import Any

from oeisgen._deadline import NEVER, check_clock
from oeisgen._formulas.tree import ONE, Expression, N, conjuncts_of, joined
from oeisgen._formulas.values.work import patiently
from oeisgen._numbers.integers import brief
from oeisgen._rules.algebra import with_values
from oeisgen._rules.faults import FAULTS, at_unit, explained
from oeisgen._rules.independent import independent_plan
from oeisgen._rules.kinds import Condition
from oeisgen._rules.rule import Plan, Rule
from oeisgen._sequence.method import Batch, Order, Searched

_WORTH_A_BLOCK = 2000  # values


@dataclass(frozen=True, kw_only=True)
class Form(Rule):
    """The terms are the integer values of `value` that pass the `tests`, which call them n.

    Its variables begin at `lows` and must meet the `conditions`. It rises in each of them, or in
    its only one after `early` values. With `quadratic`, it is instead a*x^2 + b*x*y + c*y^2 for
    all integers, and never negative.
    """

    value: Expression
    lows: tuple[tuple[str, int], ...] = ()
    conditions: tuple[Expression, ...] = ()
    tests: tuple[Expression, ...] = ()
    early: int = 0
    quadratic: tuple[int, int, int] | None = None

    @property
    def effort(self) -> float:
        return 5 + len(self.lows)

    def plan(self, name: str) -> Plan:
        values = _Values(name, self)
        method = _Search(
            name, at_unit, None, values.has, values.least, values=values, most_units=NEVER
        )
        method.settings = patiently
        return Plan(method, values.explain)


class _Values:
    def __init__(self, name: str, rule: Form) -> None:
        self._name, self._rule, self._names = name, rule, [name for name, _ in rule.lows]
        self._lows = [low for _, low in rule.lows]
        self._is_single = len(rule.lows) == 1
        tests = list(rule.tests)
        if self._is_single:  # then the test is of the variable, which lets it be sieved
            tests = [with_values(each, {N.name: rule.value}) for each in tests]
            tests = [with_values(each, {self._names[0]: N}) for each in (*rule.conditions, *tests)]
        parts = [part for each in tests for part in conjuncts_of(each)]
        test = Condition(offset=1, scope=rule.scope, body=joined("and", parts or [ONE]))
        self._test = independent_plan(name, test)

    def explain(self) -> str:
        return f"by going through the values of the form, which are tested {self._test.explain()}"

    @cached_property
    def _value(self) -> Callable[..., Any]:
        return self._function(self._rule.value)

    @cached_property
    def _is_allowed(self) -> Callable[..., Any]:
        return self._function(joined("and", [*self._rule.conditions] or [ONE]))

    def _function(self, tree: Expression) -> Callable[..., Any]:
        from oeisgen._rules.tight.functions import rational_function

        return rational_function(tree, self._names, self._rule.scope)

    @property
    def least(self) -> int:
        if self._rule.quadratic:
            return 0
        first, *others = self._lows
        try:
            least = min(self._value(first + i, *others) for i in range(self._rule.early + 1))
            return int(least // 1)
        except FAULTS as error:
            raise explained(error, self._name, "its first value") from None

    def has(self, k: int) -> bool:
        return bool(self.between(k, k + 1))

    def between(self, start: int, stop: int) -> list[int]:
        try:
            if self._is_single:
                found = self._of_one_variable(start, stop)
            elif self._rule.quadratic:
                found = self._of_quadratic(start, stop)
            else:
                found = self._of_several((), start, stop)
            values = sorted(dict.fromkeys(int(each) for each in found if each.denominator == 1))
        except FAULTS as error:
            raise explained(error, self._name, f"values below {brief(stop)}") from None
        if self._is_single or not values:
            return values
        return self._passing(Order(start, stop, candidates=values))

    def _passing(self, order: Order) -> list[int]:
        hits: list[int] = []
        while order.start < order.stop:
            batch = self._test.method.compute(order)
            if batch.failure:
                raise batch.failure
            hits += batch.values
            left = order.candidates and order.candidates[batch.tried :]
            order = order._replace(start=batch.stop, candidates=left)
        return hits

    def _of_one_variable(self, start: int, stop: int) -> Iterator[Any]:
        value, steady = self._value, self._lows[0] + self._rule.early
        for k in range(self._lows[0], steady):
            if start <= value(k) < stop:
                yield from map(value, self._passing(Order(k, k + 1)))
        low = _first_reaching(value, steady, start)
        hits = self._passing(Order(low, _first_reaching(value, low, stop)))
        on_blocks = self._on_blocks(hits) if len(hits) > _WORTH_A_BLOCK else None
        yield from on_blocks or map(value, hits)

    def _on_blocks(self, hits: list[int]) -> Sequence[int] | None:
        from oeisgen._rules.blocks.kernels import values_at

        return values_at(with_values(self._rule.value, {self._names[0]: N}), hits, self._rule.scope)

    def _of_several(self, fixed: tuple[int, ...], start: int, stop: int) -> Iterator[Any]:
        check_clock()
        first, *later = self._lows[len(fixed) :]
        if later:
            end = _first_reaching(lambda k: self._value(*fixed, k, *later), first, stop)
            for k in range(first, end):
                yield from self._of_several((*fixed, k), start, stop)
            return
        value = partial(self._value, *fixed)
        low = _first_reaching(value, first, start)
        ks = range(low, _first_reaching(value, low, stop))
        yield from map(value, filter(partial(self._is_allowed, *fixed), ks))

    def _of_quadratic(self, start: int, stop: int) -> Iterator[int]:
        """4*a times a value is u^2 + d*y^2, where u = 2*a*x + b*y."""
        a, b, c = self._rule.quadratic or (1, 0, 1)
        d, step = 4 * a * c - b * b, 2 * a
        reach = isqrt(max(4 * a * stop - 1, 0) // d)
        for y in range(-reach, reach + 1):
            check_clock()
            bounds = (4 * a * each - d * y * y for each in (start, stop))
            low, high = (isqrt(each - 1) + 1 if each > 0 else 0 for each in bounds)
            for u in range(low + (b * y - low) % step, high, step):
                yield (u * u + d * y * y) // (4 * a)


def _first_reaching(value: Callable[[int], Any], low: int, bound: int) -> int:
    """The least k from `low` on at which a rising function is at least the bound."""
    step = 1
    while value(low + step - 1) < bound:
        low, step = low + step, 2 * step
    while (step := step // 2) > 0:
        low += step if value(low + step - 1) < bound else 0
    return low


@dataclass(eq=False, repr=False, kw_only=True)
class _Search(Searched):
    values: _Values

    def _fill(self, batch: Batch, values: list[Any], order: Order, due: float) -> None:
        found = self.values.between(order.start, order.stop)
        values += found if order.candidates is None else sorted({*found} & {*order.candidates})
        batch.stop = order.stop
