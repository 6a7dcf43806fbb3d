"""The plain evaluator of a rule, one value at a time. Every fast method must agree with it."""

from collections.abc import Callable
from typing import cast

from flint import arb, fmpq

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.context import Compiled, Variables
from oeisgen._formulas.errors import BeforeStartError
from oeisgen._formulas.evaluation import Evaluator
from oeisgen._formulas.formula import Formula
from oeisgen._formulas.terms import Terms
from oeisgen._formulas.tree import Expression, name_of, operands_of
from oeisgen._formulas.values.operations import Complex, Value, describe, integer, of_int
from oeisgen._numbers.reals import Enclosed, UndefinedError, settle
from oeisgen._rules.kinds import UNDEFINED
from oeisgen._rules.rule import Scope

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

    def compile(self, expression: Expression, is_in_loop: bool = False) -> Compiled:
        if expression == UNDEFINED:
            return _without_a_case
        name = name_of(expression)
        if name not in ("a", "is_unused") or not operands_of(expression):
            return super().compile(expression, is_in_loop)
        arguments = [self.compile(each, is_in_loop) for each in operands_of(expression)]
        if name == "is_unused":
            return lambda at: int(bool(self._is_unused(integer(arguments[0](at), "a term"))))
        return lambda at: of_int(self._own(*[integer(each(at), "a term") for each in arguments]))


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
