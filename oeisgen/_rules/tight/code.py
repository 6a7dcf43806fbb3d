"""A checked tree as Python code. No text of a formula gets into that: each of its names is
replaced by one of ours, and each number is written afresh.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

import gmpy2

from oeisgen._formulas.tree import (
    COMPARISONS,
    LOOPS,
    ZERO,
    Expression,
    Node,
    is_condition,
    name_of,
    node,
    nodes_in,
    operands_of,
)
from oeisgen._formulas.values import number_theory
from oeisgen._formulas.values.functions import PROPERTIES, function_named
from oeisgen._formulas.values.operations import real
from oeisgen._rules.algebra import (
    affine,
    constant,
    multiple_and_divisor,
    negative,
    total,
    whole,
    with_power_mods,
)
from oeisgen._rules.faults import FAULTS
from oeisgen._rules.kinds import UNDEFINED
from oeisgen._rules.scalar import Scalar
from oeisgen._rules.tight import runtime

Names = Mapping[str, str]  # ours, for a tree's variables

_MOST_REMEMBERED = 2**14  # values of a function
_LONGEST_CHAIN = 40  # Python's compiler recurses on a longer one
_IRRATIONAL = """
    sqrt exp log log2 log10 sin cos tan cot sec csc sinh cosh tanh coth sech csch cotan cosech
    arcsin arccos arctan arcsinh arccosh arctanh arccot arccoth gamma digamma zeta erf erfc Ei
    lambertw polylog besseli besselj besselk agm constant Re Im list
"""
_OF_INTEGERS: dict[str, Callable[..., Any]] = {
    "binomial": runtime.binomial,
    "!": runtime.factorial,
    "gcd": gmpy2.gcd,
    "lcm": gmpy2.lcm,
    "isqrt": runtime.isqrt,
    "powmod": runtime.powmod,
    "prime": lambda n: number_theory.prime(int(n)),
}
_BITWISE = {"bitxor": "^", "bitor": "|", "bitand": "&"}


class Code(NamedTuple):
    text: str
    is_whole: bool = True  # otherwise its value may be an mpq


class IrrationalError(Exception):
    """A part has no exact value, until something rounds it or compares it."""


class Coder:
    """`namespace` gathers what its code refers to. What it does not know, `plain` evaluates."""

    def __init__(self, plain: Scalar, compile_loop: Callable[["Coder", Node, Names], Code]) -> None:
        self.namespace: dict[str, Any] = {}
        self.methods: dict[str, None] = {}  # in words, for `--explain`
        self.own: Callable[[Node, Names], str] | None = None  # for a(n) and T(n, k)
        self.unused: runtime.Unused | None = None
        self.may_bind = True  # Python forbids := in what a loop runs over
        self._plain, self._compile_loop, self._numbers = plain, compile_loop, count()
        self.symbols_of = plain.symbols_of

    def fresh_name(self) -> str:
        return f"v{next(self._numbers)}"

    def refer(self, value: object) -> str:
        self.namespace[name := self.fresh_name()] = value
        return name

    def call(self, function: Callable[..., Any], *arguments: str) -> str:
        return f"{self.refer(function)}({', '.join(arguments)})"

    @contextmanager
    def in_iterable(self) -> Iterator[None]:
        before, self.may_bind = self.may_bind, False
        try:
            yield
        finally:
            self.may_bind = before

    def whole(self, tree: Expression, names: Names) -> str:
        text, is_whole = self.number(tree, names)
        return text if is_whole else self.call(runtime.whole, text)

    def number(self, tree: Expression, names: Names) -> Code:
        name, operands = name_of(tree), operands_of(tree)
        if (value := constant(tree)) is not None:
            return self._constant(value)
        if tree == UNDEFINED:
            return Code(self.call(runtime.decline))
        if not operands and name in names:
            return Code(names[name])
        if name in ("+", "-", "*", "/", "^", "mod"):
            return self._arithmetic(Node(name, operands), names)
        if name == "whole":
            return Code(self.whole(operands[0], names))
        if name == "[]" or is_condition(tree):
            return Code(f"(1 if {self.truth(operands[0] if name == '[]' else tree, names)} else 0)")
        if name == "if" and len(operands) == 3:
            first, second = (self.number(each, names) for each in operands[1:])
            text = f"({first.text} if {self.truth(operands[0], names)} else {second.text})"
            return Code(text, first.is_whole and second.is_whole)
        if name in ("floor", "ceiling", "round"):
            return self._rounded(name, operands[0], names)
        if name in LOOPS:
            return self._compile_loop(self, Node(name, operands), names)
        return self._call(Node(name, operands), names)

    def truth(self, tree: Expression, names: Names) -> str:
        name, operands = name_of(tree), operands_of(tree)
        if name in ("and", "or"):
            return f"({f' {name} '.join(self.truth(each, names) for each in operands)})"
        if name == "not":
            return f"(not {self.truth(operands[0], names)})"
        try:
            return (
                self._relation(tree, names) if is_condition(tree) else self.number(tree, names).text
            )
        except IrrationalError:
            return self.plainly(tree if is_condition(tree) else node("!=", tree, ZERO), names).text

    def plainly(self, tree: Expression, names: Names) -> Code:
        compiled = self._plain.compile(tree)
        used = [each for each in self.symbols_of(tree) if each in names]

        def value(*numbers: runtime.Number) -> runtime.Number:
            variables = dict(zip(used, map(runtime.to_plain, numbers), strict=True))
            return runtime.from_plain(compiled(variables))

        return Code(self.call(value, *(names[each] for each in used)), False)

    def _wholes(self, trees: tuple[Expression, ...], names: Names) -> list[str]:
        return [self.whole(each, names) for each in trees]

    def _constant(self, value: Fraction) -> Code:
        if value.denominator != 1:
            return Code(self.refer(gmpy2.mpq(value.numerator, value.denominator)), False)
        return Code(f"({value.numerator:#x})")

    def _arithmetic(self, tree: Node, names: Names) -> Code:
        name, operands = tree
        if name in ("*", "/"):
            top, bottom = self._ratio(tree, names)
            return Code(self.call(runtime.divide, top.text, bottom.text), False) if bottom else top
        if name == "^":
            return self._power(operands[0], operands[1], names)
        if name == "+" and len(operands) <= _LONGEST_CHAIN:
            parts = [
                self.number(negative(each) if name_of(each) == "-" else each, names)
                for each in operands
            ]
            signs = ["-" if name_of(each) == "-" else "+" for each in operands]
            text = " ".join(f"{sign} {part.text}" for sign, part in zip(signs, parts, strict=True))
            return Code(f"({text.removeprefix('+ ')})", all(part.is_whole for part in parts))
        if name == "mod":
            operands = with_power_mods(*operands), operands[1]
        parts = [self.number(each, names) for each in operands]
        texts = [part.text for part in parts]
        text = {
            "+": f"sum(({', '.join(texts)}))",
            "-": f"(-{texts[0]})",
            "mod": f"({' % '.join(texts)})",
        }[name]
        return Code(text, all(part.is_whole for part in parts))

    def _ratio(self, tree: Expression, names: Names) -> tuple[Code, Code | None]:
        factors = operands_of(tree) if name_of(tree) == "*" else (tree,)
        above = [self.number(each, names) for each in factors if name_of(each) != "/"]
        below = [
            self.number(operands_of(each)[0], names) for each in factors if name_of(each) == "/"
        ]
        return _product(above), _product(below) if below else None

    def _power(self, base: Expression, exponent: Expression, names: Names) -> Code:
        if (fixed := constant(exponent)) is not None and fixed.denominator != 1:
            raise IrrationalError
        if whole(base) == -1:
            return Code(f"(1 - 2 * ({self.whole(exponent, names)} & 1))")
        code = self.number(base, names)
        if fixed is not None and 0 <= fixed <= _LONGEST_CHAIN:
            return Code(f"({code.text} ** {int(fixed)})", code.is_whole)
        return Code(self.call(runtime.power, code.text, self.whole(exponent, names)), False)

    def _rounded(self, name: str, tree: Expression, names: Names) -> Code:
        if name == "ceiling":
            return Code(f"(-{self._rounded('floor', negative(tree), names).text})")
        if name == "round":
            return self._rounded("floor", total(tree, Fraction(1, 2)), names)
        if name_of(tree) == "sqrt":
            return self._call(node("isqrt", node("floor", *operands_of(tree))), names)
        try:
            top, bottom = self._ratio(tree, names)
        except IrrationalError:
            return self._floor_of_irrational(tree, names)
        if bottom is None and top.is_whole:
            return top
        return Code(f"({top.text} // {bottom.text if bottom else 1})")

    def _floor_of_irrational(self, tree: Expression, names: Names) -> Code:
        """That of u*c + v, for a constant c, is the same at both ends of a ball around c."""
        for part in nodes_in(tree):
            if self._is_named_constant(part, names) and (pair := affine(tree, part)):
                with suppress(IrrationalError, *FAULTS):
                    u, v = (self.number(each, names).text for each in pair)
                    floor = runtime.floor_of_multiple(real(self._plain.compile(part)({})))
                    return Code(self.call(floor, u, v))
        return Code(self.plainly(node("floor", tree), names).text)

    def _is_named_constant(self, tree: Node, names: Names) -> bool:
        """As Pi and sqrt(2) are: it depends on nothing, but is no plain arithmetic on numbers."""
        is_fixed = self.symbols_of(tree).keys().isdisjoint(names)
        return is_fixed and constant(tree) is None and "a" not in map(name_of, nodes_in(tree))

    def _relation(self, tree: Expression, names: Names) -> str:
        name, operands = name_of(tree), operands_of(tree)
        if name in ("|", "=="):
            multiple, divisor = multiple_and_divisor(tree)
            rest = node("mod", node("whole", multiple), node("whole", divisor))
            return f"(not {self.number(rest, names).text})"
        if name in COMPARISONS:
            sign = " == " if name == "=" else f" {name} "
            return f"({sign.join(self.number(each, names).text for each in operands)})"
        if name == "is_unused" and self.unused:
            return self.call(self.unused, self.whole(operands[0], names))
        if (holds := PROPERTIES.get(name.removeprefix("is_"))) is None:
            return self.plainly(tree, names).text
        text, is_whole = self.number(operands[0], names)
        if is_whole and name in ("is_odd", "is_even"):
            return f"({text} & 1 == {int(name == 'is_odd')})"
        test = runtime.is_prime if name == "is_prime" else lambda n: holds(int(n))
        return self.call(
            test if is_whole else lambda x: x.denominator == 1 and test(x.numerator), text
        )

    def _call(self, call: Node, names: Names) -> Code:
        name, operands = call
        if name == "a" and operands and self.own:
            return Code(self.own(call, names))
        if self._plain.is_helper(call):
            return self.plainly(call, names)
        if name in _IRRATIONAL.split() or not operands:
            raise IrrationalError
        if name in _BITWISE:
            return Code(f"({f' {_BITWISE[name]} '.join(self._wholes(operands, names))})")
        may_be_of_a_fraction = name == "binomial" and not self.number(operands[0], names).is_whole
        if name in _OF_INTEGERS and not may_be_of_a_fraction:
            return Code(self.call(_OF_INTEGERS[name], *self._wholes(operands, names)))
        if self._plain.is_source(name) and len(operands) == 1:
            index = f"int({self.whole(operands[0], names)})"
            return Code(self.call(self._plain.sequence(name).term, index))
        function = function_named(name, len(operands))
        if function is None or name == "hypergeom":
            return self.plainly(call, names)
        parts = [self.number(each, names) for each in operands]
        if name in ("abs", "min", "max"):
            return Code(
                f"{name}({', '.join(part.text for part in parts)})",
                all(part.is_whole for part in parts),
            )

        @lru_cache(_MOST_REMEMBERED if len(parts) == 1 else 0)
        def value(*numbers: runtime.Number) -> runtime.Number:
            return runtime.from_plain(function(*map(runtime.to_plain, numbers)))

        return Code(self.call(value, *(part.text for part in parts)), False)


def _product(factors: list[Code]) -> Code:
    text = " * ".join(each.text for each in factors) or "1"
    return Code(f"({text})", all(each.is_whole for each in factors))
