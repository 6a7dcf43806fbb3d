"""The plain evaluator of a rule, one value at a time. Every fast method must agree with it."""

import sys
from collections.abc import Callable
from typing import cast

from flint import arb, ctx, fmpq

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.context import Compiled, Variables
from oeisgen._formulas.errors import BeforeStartError, UnreadError
from oeisgen._formulas.evaluation import Evaluator
from oeisgen._formulas.formula import Formula
from oeisgen._formulas.loops import Loop, parts_of
from oeisgen._formulas.terms import Terms
from oeisgen._formulas.tree import Expression, Node, name_of, operands_of
from oeisgen._formulas.values.operations import Complex, Value, describe, integer, of_int
from oeisgen._numbers.reals import Enclosed, UndefinedError, settle
from oeisgen._rules.kinds import UNDEFINED
from oeisgen._rules.rule import Scope
from oeisgen._rules.series.endless import EndlessLoop
from oeisgen._sequence.hooks import definition_of
from oeisgen._sequence.method import Searched
from oeisgen._sequence.reader import Reader

_NARROW = arb(2) ** -200


class NoIntegerError(UndefinedError):
    """The formula has a value, but that is no term."""


def _no_own_term(*indices: int) -> int:
    raise UndefinedError("it uses its own terms")


class Scalar(Evaluator):
    """`own` gives a(n) or T(n, k), and `is_unused` tells whether a number is no earlier term."""

    may_estimate = False

    def __init__(
        self,
        scope: Scope,
        own: Callable[..., int] = _no_own_term,
        is_unused: Callable[[int], object] = _no_own_term,
    ) -> None:
        self._own, self._is_unused = own, is_unused
        formula, strict = Formula(definitions=list(scope.helpers)), Choices(is_strict=True)
        super().__init__(formula, [], Terms("a", 0, []), scope.terms, strict)
        self._sources = scope.sources
        self.depth_limit = sys.maxsize  # a continued fraction that is cut off proves nothing

    def compile(self, expression: Expression, is_in_loop: bool = False) -> Compiled:
        if expression == UNDEFINED:
            return _without_a_case
        name = name_of(expression)
        if name in ("Sum", "Product"):
            return self._sum_or_product(Node(name, operands_of(expression)))
        if name in ("constant", "is_among") and operands_of(expression):
            return self._of_source(Node(name, operands_of(expression)))
        if name not in ("a", "is_unused") or not operands_of(expression):
            return super().compile(expression, is_in_loop)
        arguments = [self.compile(each, is_in_loop) for each in operands_of(expression)]
        if name == "is_unused":
            return lambda at: int(bool(self._is_unused(integer(arguments[0](at), "a term"))))
        return lambda at: of_int(self._own(*[integer(each(at), "a term") for each in arguments]))

    def is_source(self, name: str) -> bool:
        return name in self._sources

    def is_helper(self, call: Node) -> bool:
        return self._helpers.prepared((call.name, len(call.operands))) is not None

    def endless_loop(self, loop: Loop) -> EndlessLoop:
        return EndlessLoop(loop, self)

    def _sum_or_product(self, tree: Node) -> Compiled:
        loop = parts_of(tree, self.choices)
        if not (isinstance(loop, Loop) and loop.extent.is_endless):
            return super().compile(tree)
        return self.endless_loop(loop).value

    def _of_source(self, call: Node) -> Compiled:
        """A source can be followed as far as it is needed, unlike the terms at hand in a check."""
        name = name_of(call.operands[0])
        if name not in self._sources:
            raise UnreadError("it uses its own terms")
        if call.name == "constant":
            terms = self.sequence(name)
            constant = Enclosed(lambda: terms.constant(ctx.prec // 3).ball())
            return lambda at: constant
        source, element = definition_of(self._sources[name]), self.compile(call.operands[1])
        if not isinstance(source.of_shape, Searched):
            raise UnreadError(f"the terms of {name} are not known to increase")
        reader = Reader(source)
        return lambda at: int(reader.contains(integer(element(at), "a term")))


def _without_a_case(variables: Variables) -> Value:
    raise BeforeStartError("it does not say what the value is there")


def as_term(value: Value, is_integer: bool = False) -> int:
    """If it is known that it `is_integer`, then a narrow ball around it tells which."""
    if type(value) is int:
        return value
    if isinstance(value, fmpq) and value.q == 1:
        return int(value.p)
    if is_integer and isinstance(value, Complex) and _integer_within(value.imaginary) == 0:
        value = value.real
    if type(value) is Enclosed and (nearest := _integer_within(value)) is not None:
        if is_integer:
            return nearest
        raise NoIntegerError(
            "its value is very near an integer, but is not known to be one; put round( ) around it"
        )
    raise NoIntegerError(f"it gives {describe(value)}, which is no integer")


def _integer_within(value: Value) -> int | None:
    def verdict(ball: arb) -> list[int] | None:
        if not ball.contains_integer():
            return []
        return [int(cast(int, ball.unique_fmpz()))] if ball.rad() < _NARROW else None

    if not isinstance(value, Enclosed):
        return None
    return next(iter(settle(value, verdict, "whether a value is an integer")), None)
