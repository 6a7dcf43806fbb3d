"""The value of a tree. Each node becomes a function of the variables, once and for all n."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from flint import fmpq

from oeisgen._formulas.calculus import compile_calculus, compile_coefficient
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.context import Compiled, Context, Variables
from oeisgen._formulas.errors import BeforeStartError, UnreadError
from oeisgen._formulas.formula import OF_SEQUENCES, Claim, Formula
from oeisgen._formulas.helpers import Helper, Helpers, key_of
from oeisgen._formulas.lookup import compile_membership, compile_novelty, compile_term
from oeisgen._formulas.loops import compile_loop
from oeisgen._formulas.terms import Resolver, Terms
from oeisgen._formulas.tree import (
    CONNECTIVES,
    LOOPS,
    Expression,
    Node,
    integer_in,
    is_a_number,
    name_of,
    operands_of,
)
from oeisgen._formulas.unknown_names import unknown_name
from oeisgen._formulas.values import analysis, combinatorics
from oeisgen._formulas.values import operations as op
from oeisgen._formulas.values.functions import (
    CONSTANTS,
    HABITS,
    Function,
    function_named,
    is_function_name,
)
from oeisgen._formulas.values.operations import Value
from oeisgen._formulas.values.operators import OPERATORS, power_mod
from oeisgen._formulas.whole_sequences import compile_whole
from oeisgen._numbers.integers import counted
from oeisgen._numbers.reals import Surd

# For a flat node: its operation, the mark of an inverted operand, and the inverse operation
_CHAINS = {"+": (op.add, "-", op.subtract), "*": (op.multiply, "/", op.divide)}


class Evaluator(Context):
    """`supplied` gives the subject values outside its terms."""

    def __init__(
        self,
        formula: Formula,
        supplied: list[Claim],
        subject: Terms,
        resolve: Resolver,
        choices: Choices,
    ) -> None:
        super().__init__(subject, resolve, choices)
        self._described = formula.described
        self._helpers = Helpers([*formula.definitions, *supplied], self)
        self.has_helpers = bool(formula.definitions)

    def compile(self, expression: Expression, is_in_loop: bool = False) -> Compiled:
        if isinstance(expression, Fraction):
            value = op.plain(fmpq(expression.numerator, expression.denominator))
            return lambda variables: value
        if not expression.operands and expression.name != "list":
            return self._symbol(expression)
        return _SYNTAX.get(expression.name, Evaluator._call)(self, expression, is_in_loop)

    def symbols_of(self, expression: Expression) -> dict[str, None]:
        return self._helpers.symbols_of(expression)

    @property
    def may_recurse(self) -> bool:
        """Whether some helper uses itself, with no case to end that."""
        return self._helpers.may_recurse

    def uses_subject(self, tree: Expression) -> bool:
        return "a" in self._helpers.names_reached_from(tree)

    def has_term(self, indices: tuple[Any, ...]) -> bool:
        """Whether the subject has one there, as opposed to a value that a claim supplies."""
        try:
            (self.table("a").cell if indices[1:] else self.subject.term)(*indices)
        except (BeforeStartError, TypeError):
            return False
        return True

    def _symbol(self, symbol: Node) -> Compiled:
        name, helper = symbol.name, self._helpers.prepared(key_of(symbol))
        constant = None if name in self._described else CONSTANTS.get(name)

        def value(variables: Variables) -> Value:
            if name in variables:
                return variables[name]
            if helper:
                return helper.value((), variables)
            if constant is None:
                raise unknown_name(name)
            return constant

        return value

    def _call(self, call: Node, is_in_loop: bool) -> Compiled:
        name, count = key_of(call)
        helper = self._helpers.prepared((name, count))
        if name == "a" or (is_a_number(name) and not helper):
            return compile_term(call, self, helper, is_in_loop)
        function = None if helper else self._function(name, count)
        if function:
            return _applied(function, [self.compile(each, is_in_loop) for each in call.operands])
        if helper:
            return _helped(helper, [self.compile(each, is_in_loop) for each in call.operands])
        if is_function_name(name) and not name[0].isupper():
            raise UnreadError(f"{name} does not take {counted(count, 'argument')}")
        if name in self._described:
            raise UnreadError(f"{name} is defined only in words")
        return compile_term(call, self, None, is_in_loop)

    def _function(self, name: str, count: int) -> Function | None:
        function = OPERATORS.get(name) or function_named(name, count)
        if function is combinatorics.binomial and not self.choices.is_strict:
            return partial(_lenient_binomial, self.choices)
        if function is analysis.sqrt and not self.choices.is_strict:
            return partial(_lenient_power, exponent=analysis.HALF)
        habits = HABITS.get((name, count))
        if function or not habits or name in self._described:
            return function
        meant = habits[self.choices.pick(name, len(habits))]
        self.choices.guess(f"{name} is taken for {meant}")
        return function_named(meant, count)

    def _chain(self, chain: Node, is_in_loop: bool) -> Compiled:
        operation, mark, inverse = _CHAINS[chain.name]
        first = self.compile(chain.operands[0], is_in_loop)
        steps: list[tuple[Function, Compiled]] = []
        for each in chain.operands[1:]:
            if name_of(each) == mark:
                steps.append((inverse, self.compile(operands_of(each)[0], is_in_loop)))
            else:
                steps.append((operation, self.compile(each, is_in_loop)))
        return _chained(first, steps)

    def _power(self, power: Node, is_in_loop: bool) -> Compiled:
        base, exponent = (self.compile(each, is_in_loop) for each in power.operands)
        if power.operands[0] != Node("e") or self._helpers.prepared(("e", 0)):
            is_real = self.choices.is_strict or integer_in(power.operands[1]) is not None
            return _applied(op.power if is_real else _lenient_power, [base, exponent])

        def power_of_e(variables: Variables) -> Value:
            if "e" in variables:
                return op.power(variables["e"], exponent(variables))
            return analysis.exp(exponent(variables))

        return power_of_e

    def _remainder(self, remainder: Node, is_in_loop: bool) -> Compiled:
        dividend, modulus = remainder.operands[0], remainder.operands[1:]
        if len(modulus) != 1:
            raise UnreadError("mod takes two arguments")
        is_power = name_of(dividend) == "^"
        parts = (*operands_of(dividend), *modulus) if is_power else remainder.operands
        arguments = [self.compile(each, is_in_loop) for each in parts]
        return _applied(power_mod if is_power else op.remainder, arguments)

    def _choice(self, choice: Node, is_in_loop: bool) -> Compiled:
        if len(choice.operands) != 3:
            raise UnreadError("if( ) takes a condition and two values")
        test, first, second = (self.compile(each, is_in_loop) for each in choice.operands)
        return lambda at: first(at) if test(at) != 0 else second(at)

    def _connective(self, condition: Node, is_in_loop: bool) -> Compiled:
        parts = [self.compile(each, is_in_loop) for each in condition.operands]
        if condition.name == "not":
            return lambda at: int(not parts[0](at))
        if condition.name == "iff":
            return lambda at: int(bool(parts[0](at)) == bool(parts[1](at)))
        combine = all if condition.name == "and" else any
        return lambda at: int(combine(part(at) for part in parts))


_SYNTAX: dict[str, Callable[[Evaluator, Node, bool], Compiled]] = {
    **dict.fromkeys(_CHAINS, Evaluator._chain),
    **dict.fromkeys(CONNECTIVES, Evaluator._connective),
    **dict.fromkeys(LOOPS, lambda context, loop, _: compile_loop(loop, context)),
    **dict.fromkeys(OF_SEQUENCES, lambda context, call, _: compile_whole(call, context)),
    "is_unused": lambda context, call, _: compile_novelty(call, context),
    "is_among": lambda context, call, _: compile_membership(call, context),
    "^": Evaluator._power,
    "mod": Evaluator._remainder,
    "if": Evaluator._choice,
    "[^]": compile_coefficient,
    "d/d": compile_calculus,
    "Integral": compile_calculus,
}


def _lenient_binomial(choices: Choices, upper: Value, lower: Value) -> Value:
    """Authors differ on a negative top, and on a fraction below."""
    if type(upper) is int and type(lower) is int:
        convention = choices.pick("negative binomial", 3) if upper < 0 else 0
        if convention == 1:
            return 0
        if convention == 2 and lower < 0:
            lower = upper - lower
    elif isinstance(lower, fmpq) and isinstance(rest := op.subtract(upper, lower), int):
        lower = rest
    return combinatorics.binomial(upper, lower)


def _lenient_power(base: Value, exponent: Value) -> Value:
    """In an entry, the square root of a negative number is imaginary."""
    is_root = type(exponent) is fmpq and exponent.q == 2
    if is_root and isinstance(base, int | fmpq | Surd) and op.sign(base) < 0:
        root = op.Complex(0, analysis.sqrt(op.negate(base)))
        return root.power(op.multiply(exponent, 2))
    return op.power(base, exponent)


def _helped(helper: Helper, arguments: list[Compiled]) -> Compiled:
    return lambda at: helper.value(tuple([argument(at) for argument in arguments]), at)


def _applied(function: Function, arguments: list[Compiled]) -> Compiled:
    if len(arguments) == 1:
        [only] = arguments
        return lambda at: function(only(at))
    if len(arguments) == 2:
        first, second = arguments
        return lambda at: function(first(at), second(at))
    return lambda at: function(*[argument(at) for argument in arguments])


def _chained(first: Compiled, steps: list[tuple[Function, Compiled]]) -> Compiled:
    if len(steps) == 1:
        return _applied(steps[0][0], [first, steps[0][1]])

    def value(variables: Variables) -> Value:
        result = first(variables)
        for operation, operand in steps:
            result = operation(result, operand(variables))
        return result

    return value
