"""The value of a tree. Each node becomes a function of the variables, once and for all n."""

import operator
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any

import gmpy2
from flint import arb, fmpq

from oeisgen._formats.text import quoted
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.context import Compiled, Context, Variables
from oeisgen._formulas.errors import BeforeStartError, OutsideTableError, PastEndError, UnreadError
from oeisgen._formulas.formula import OF_SEQUENCES, Claim, Formula
from oeisgen._formulas.helpers import Helper
from oeisgen._formulas.loops import compile_loop
from oeisgen._formulas.terms import Resolver, Terms
from oeisgen._formulas.tree import (
    COMPARISONS,
    CONNECTIVES,
    LOOPS,
    Expression,
    Node,
    is_a_number,
    name_of,
    nodes_in,
    operands_of,
    symbols_in,
)
from oeisgen._formulas.values import analysis, combinatorics, number_theory
from oeisgen._formulas.values import operations as op
from oeisgen._formulas.values.arithmetic import check_size
from oeisgen._formulas.values.functions import (
    CONSTANTS,
    HABITS,
    PROPERTIES,
    Function,
    function_named,
    is_function_name,
)
from oeisgen._formulas.values.operations import Value
from oeisgen._formulas.values.series import Series
from oeisgen._formulas.whole_sequences import compile_whole
from oeisgen._numbers.integers import counted
from oeisgen._numbers.reals import Enclosed, UndefinedError

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_MEMBERS = 1000  # terms of a generator, among which a number is sought
_LARGEST_EXPONENT = 10**5  # whose coefficient is extracted

Key = tuple[str, int]  # of a helper: its name, and the number of its arguments


class Evaluator(Context):
    """`supplied` gives the subject values outside its terms. `names` are those of drafts."""

    def __init__(
        self,
        formula: Formula,
        supplied: list[Claim],
        subject: Terms,
        resolve: Resolver,
        choices: Choices,
    ) -> None:
        super().__init__(subject, resolve, choices)
        self._described, self._cases = formula.described, dict[Key, list[Claim]]()
        for case in (*formula.definitions, *supplied):
            self._cases.setdefault(_key(operands_of(case.statement)[0]), []).append(case)
        self._helpers = {key: Helper(key[0], cases, self) for key, cases in self._cases.items()}
        self.has_helpers = bool(formula.definitions)
        self._outer: dict[Key, dict[str, None]] = {}
        self._syntax: dict[str, Callable[[Node, bool], Compiled]] = {
            "+": self._sum,
            "*": self._product,
            "^": self._power,
            "mod": self._remainder,
            "[^]": self._coefficient,
            "if": self._choice,
            "is_among": self._membership,
            **dict.fromkeys(("d/d", "Integral"), self._calculus),
            **dict.fromkeys(CONNECTIVES, self._connective),
            **dict.fromkeys(LOOPS, lambda loop, _: compile_loop(loop, self)),
            **dict.fromkeys(OF_SEQUENCES[:-1], lambda call, _: compile_whole(call, self)),
        }

    def compile(self, expression: Expression, is_in_loop: bool = False) -> Compiled:
        if isinstance(expression, Fraction):
            value = op.plain(fmpq(expression.numerator, expression.denominator))
            return lambda variables: value
        name, operands = expression
        if not operands and name != "list":
            return self._symbol(expression)
        if name in self._syntax:
            return self._syntax[name](expression, is_in_loop)
        arguments = [self.compile(each, is_in_loop) for each in operands]
        if name == "a" or (is_a_number(name) and _key(expression) not in self._helpers):
            return self._term(name, arguments, is_in_loop)
        if _key(expression) in self._helpers:
            helper = self._prepared(_key(expression))
            return lambda at: helper.value(tuple([each(at) for each in arguments]), at)
        function = self._function(name, len(arguments))
        return (
            _applied(function, arguments) if function else self._term(name, arguments, is_in_loop)
        )

    def symbols_of(self, expression: Expression) -> dict[str, None]:
        if isinstance(expression, Fraction):
            return {}
        name, operands = expression
        symbols: dict[str, None] = {}
        if name != "a" and _key(expression) in self._cases:
            symbols |= self._outer_symbols(_key(expression))
        elif not operands and name != "list":
            return {name: None}
        for operand in operands[name in OF_SEQUENCES :]:
            symbols |= self.symbols_of(operand)
        for bound in symbols_in(operands[0]) if name in (*LOOPS, "[^]") else ():
            symbols.pop(bound, None)
        return symbols

    @property
    def may_recurse(self) -> bool:
        """Whether some helper uses itself, with no case to end that."""
        return any(
            key[0] != "a"
            and not cases[1:]
            and key in map(_key, nodes_in(operands_of(cases[0].statement)[1]))
            for key, cases in self._cases.items()
        )

    def uses_subject(self, tree: Expression) -> bool:
        pending, seen = [tree], set[Key]()
        for each in pending:
            for key in set(map(_key, nodes_in(each))) - seen:
                seen.add(key)
                pending += (case.statement for case in self._cases.get(key, ()))
        return any(name == "a" for name, _ in seen)

    def has_term(self, indices: tuple[Any, ...]) -> bool:
        """Whether the subject has one there, as opposed to a value that a claim supplies."""
        try:
            (self.table("a").cell if indices[1:] else self.subject.term)(*indices)
        except (BeforeStartError, TypeError):
            return False
        return True

    def _outer_symbols(self, key: Key) -> dict[str, None]:
        if key not in self._outer:
            self._outer[key], found = {}, dict[str, None]()  # as it may use itself
            for case in self._cases[key]:
                head, body = operands_of(case.statement)[:2]
                own = symbols_in(Node("list", operands_of(head)))
                used = self.symbols_of(body) | self.symbols_of(case.condition or Fraction())
                found |= {name: None for name in used if name not in own}
            self._outer[key] = found
        return self._outer[key]

    def _prepared(self, key: Key) -> Helper:
        self._helpers[key].prepare(list(self._outer_symbols(key)))
        return self._helpers[key]

    def _symbol(self, symbol: Node) -> Compiled:
        name = symbol.name
        helper = self._prepared((name, 0)) if (name, 0) in self._helpers else None
        constant = None if name in self._described else CONSTANTS.get(name)

        def value(variables: Variables) -> Value:
            if name in variables:
                return variables[name]
            if helper:
                return helper.value((), variables)
            if constant is None:
                raise UnreadError(f"it does not say what {name} is")
            return constant

        return value

    def _function(self, name: str, count: int) -> Function | None:
        if name in _OPERATIONS or name in COMPARISONS:
            return _OPERATIONS.get(name) or _comparison(name)
        if name.startswith("is_") and name[3:] in PROPERTIES and count == 1:
            return _property(PROPERTIES[name[3:]])
        function = function_named(name, count)
        if function is combinatorics.binomial and not self.choices.is_strict:
            return self._binomial
        if (
            function is None
            and (habits := HABITS.get((name, count)))
            and name not in self._described
        ):
            meant = habits[self.choices.pick(name, len(habits))]
            self.choices.guess(f"{name} is taken for {meant}")
            return function_named(meant, count)
        return function

    def _binomial(self, upper: Value, lower: Value) -> Value:
        """Authors differ on a negative top, and on a fraction below."""
        if type(upper) is int and type(lower) is int and upper < 0:
            convention = self.choices.pick("negative binomial", 3)
            if convention == 1 or (convention == 2 and lower < 0):
                return combinatorics.binomial(upper, upper - lower) if convention == 2 else 0
        if (
            isinstance(lower, fmpq)
            and lower.q != 1
            and isinstance(rest := op.subtract(upper, lower), int)
        ):
            return combinatorics.binomial(upper, rest)
        return combinatorics.binomial(upper, lower)

    def _term(self, name: str, arguments: list[Compiled], is_in_loop: bool) -> Compiled:
        if is_function_name(name) and not name[0].isupper():
            raise UnreadError(f"{name} does not take {counted(len(arguments), 'argument')}")
        if name in self._described and not is_a_number(name):
            raise UnreadError(f"{name} is defined only in words")
        terms = self.sequence(name)
        if len(arguments) > 2:
            raise UnreadError(f"{quoted(name)} has {len(arguments)} arguments")
        look_up: Callable[..., int] = self.table(name).cell if arguments[1:] else terms.term
        key, is_counted = (name, len(arguments)), is_in_loop and name == "a"
        supplied = self._prepared(key) if key in self._helpers else None

        def term(variables: Variables) -> Value:
            indices: list[Any] = [argument(variables) for argument in arguments]
            try:
                if type(indices[0]) is not int or type(indices[-1]) is not int:
                    return self._at_other_than_integers(name, look_up, indices)
                value = look_up(*indices)
            except BeforeStartError as error:
                with suppress(BeforeStartError):
                    if supplied:
                        return supplied.value(tuple(indices), variables)
                if is_in_loop and isinstance(error, OutsideTableError):
                    return 0
                raise
            if is_counted:
                self.used.add(indices[0])
            return op.of_int(value)

        return term

    def _at_other_than_integers(
        self, name: str, look_up: Callable[..., int], indices: list[Value]
    ) -> Value:
        if name != "a" and len(indices) == 1 and isinstance(indices[0], Series):
            series = compile_whole(Node("gf", (Node(name), Node("x"))), self)
            return series({"x": indices[0]})
        try:
            whole = [op.integer(index, name) for index in indices]
        except UndefinedError:
            if not self.choices.is_strict and self.choices.pick("fractional index"):
                return 0
            raise
        return op.of_int(look_up(*whole))

    def _sum(self, total: Node, is_in_loop: bool) -> Compiled:
        steps = [
            (op.subtract, self.compile(each.operands[0], is_in_loop))
            if isinstance(each, Node) and each.name == "-"
            else (op.add, self.compile(each, is_in_loop))
            for each in total.operands[1:]
        ]
        return _chained(self.compile(total.operands[0], is_in_loop), steps)

    def _product(self, product: Node, is_in_loop: bool) -> Compiled:
        steps = [
            (op.divide, self.compile(each.operands[0], is_in_loop))
            if isinstance(each, Node) and each.name == "/"
            else (op.multiply, self.compile(each, is_in_loop))
            for each in product.operands[1:]
        ]
        return _chained(self.compile(product.operands[0], is_in_loop), steps)

    def _power(self, power: Node, is_in_loop: bool) -> Compiled:
        base, exponent = (self.compile(each, is_in_loop) for each in power.operands)
        if power.operands[0] != Node("e") or ("e", 0) in self._helpers:
            return lambda at: op.power(base(at), exponent(at))
        return lambda at: (
            op.power(at["e"], exponent(at)) if "e" in at else analysis.exp(exponent(at))
        )

    def _remainder(self, remainder: Node, is_in_loop: bool) -> Compiled:
        dividend, modulus = remainder.operands[0], remainder.operands[1:]
        if len(modulus) != 1:
            raise UnreadError("mod takes two arguments")
        is_power = name_of(dividend) == "^"
        parts = (*operands_of(dividend), *modulus) if is_power else remainder.operands
        arguments = [self.compile(each, is_in_loop) for each in parts]
        return _applied(_power_mod if is_power else op.remainder, arguments)

    def _coefficient(self, extraction: Node, is_in_loop: bool) -> Compiled:
        name = name_of(extraction.operands[0])
        exponent, body = (self.compile(each, is_in_loop) for each in extraction.operands[1:])

        def coefficient(variables: Variables) -> Value:
            n = op.integer(exponent(variables), "a coefficient")
            if any(isinstance(each, Series) for key, each in variables.items() if key != name):
                raise UnreadError("it takes a coefficient in one of two variables")
            for slack in (3, n + 20):
                x = Series.variable(
                    max(0, number_theory.within(n, _LARGEST_EXPONENT, "[x^n]", None))
                    + max(3, slack)
                )
                self.spend(x.size)
                self.depth_limit = 10**9
                if (series := x.like(body(variables | {name: x}))).known > n:
                    return series.coefficient(n)
            raise PastEndError("the series is not known that far")

        return coefficient

    def _calculus(self, operation: Node, is_in_loop: bool) -> Compiled:
        variable, body = (self.compile(each, is_in_loop) for each in operation.operands)

        def value(variables: Variables) -> Value:
            x = variable(variables)
            others = [
                each for each in variables.values() if isinstance(each, Series) and each is not x
            ]
            if not (isinstance(x, Series) and x.low == 1 and x.poly.is_one()) or others:
                raise UnreadError("it differentiates or integrates by other than its variable")
            series = x.like(body(variables))
            return series.derivative() if operation.name == "d/d" else series.integral()

        return value

    def _membership(self, call: Node, is_in_loop: bool) -> Compiled:
        terms, number = self.sequence(name_of(call.operands[0])), self.compile(call.operands[-1])
        listed = terms.first(max(len(terms.values), _MEMBERS))
        if len(call.operands) != 2 or not listed or listed != sorted(listed):
            raise UnreadError(f"the terms of {terms.name} do not increase")
        members = set(listed)

        def is_member(variables: Variables) -> Value:
            if (k := op.integer(number(variables), "a term")) > listed[-1]:
                raise PastEndError(f"the terms of {terms.name} do not go that far")
            return int(k in members)

        return is_member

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


def _key(call: Expression) -> Key:
    return name_of(call), len(operands_of(call))


def _applied(function: Function, arguments: list[Compiled]) -> Compiled:
    if len(arguments) == 1:
        [only] = arguments
        return lambda at: function(only(at))
    if len(arguments) == 2:
        first, second = arguments
        return lambda at: function(first(at), second(at))
    return lambda at: function(*[argument(at) for argument in arguments])


def _chained(first: Compiled, steps: list[tuple[Any, Compiled]]) -> Compiled:
    if len(steps) == 1:
        return _applied(steps[0][0], [first, steps[0][1]])

    def value(variables: Variables) -> Value:
        result = first(variables)
        for operation, operand in steps:
            result = operation(result, operand(variables))
        return result

    return value


def _comparison(sign: str) -> Function:
    if sign == "|":
        return lambda d, n: int(n == 0 if d == 0 else op.remainder(n, d) == 0)
    if sign in ("=", "!="):
        return lambda x, *others: int(all(op.are_equal(x, y) for y in others) == (sign == "="))
    order = _ORDERS[sign]
    return lambda x, y: int(order(op.sign(op.subtract(x, y)), 0))


def _property(test: Callable[[int], bool]) -> Function:
    def verdict(x: Value) -> int:
        whole = op.floor(x)
        return int(op.are_equal(x, whole) and test(op.integer(whole, "a property")))

    return verdict


def _is_congruent(x: Value, y: Value, modulus: Value) -> int:
    difference = op.rational(op.subtract(x, y), "a congruence")
    if not (m := op.integer(modulus, "a modulus")) or gmpy2.gcd(int(difference.q), m) != 1:
        raise UndefinedError("the congruence has no meaning there")
    return int(difference.p % m == 0)


def _power_mod(base: Value, exponent: Value, modulus: Value) -> Value:
    """Without forming the power, if all three are integers."""
    given = (op.real(x) for x in (base, exponent, modulus))
    whole = [int(x.p) for x in given if isinstance(x, fmpq) and x.q == 1]
    if len(whole) < 3 or whole[1] < 0 or whole[2] <= 0:
        return op.remainder(op.power(base, exponent), modulus)
    check_size(whole[1].bit_length() * whole[2].bit_length() // 100)  # a like amount of work
    return op.of_int(int(gmpy2.powmod(*whole)))


def _about(value: Value, unit: Value) -> Enclosed:
    """A decimal that is cut off or rounded."""
    middle, radius = op.rational(value, "a decimal"), op.rational(unit, "a decimal")
    return Enclosed(lambda: arb(middle) + arb(0, 1) * radius)


def _of_two_integers(test: Callable[[int, int], bool]) -> Function:
    return lambda *values: int(
        test(*[op.integer(each, "a condition") for each in (*values, 1)][:2])
    )


_OPERATIONS: dict[str, Function] = {
    "-": op.negate,
    "!": lambda x: combinatorics.factorial(op.integer(x, "!")),
    "!!": lambda x: combinatorics.double_factorial(op.integer(x, "!!")),
    "[]": lambda truth: truth,
    "==": _is_congruent,
    "list": lambda *items: op.Listing(list(items)),
    "about": lambda *values: _about(*(*values, 0)[:2]),
    "is_power": _of_two_integers(number_theory.is_power),
    "is_unitary": _of_two_integers(lambda d, n: bool(d) and gmpy2.gcd(d, n // d) == 1),
}
