"""The grammar of a formula. Its text is never handed to Python or to sympy."""

import re
from collections.abc import Callable, Collection
from fractions import Fraction
from typing import NamedTuple, TypeVar

from oeisgen._errors import UsageError
from oeisgen._formats.text import quoted
from oeisgen._numbers.integers import from_decimal

_FUNCTIONS = {
    **dict.fromkeys(("a", "floor", "ceiling", "sqrt", "exp", "log", "prime"), 1),
    **dict.fromkeys(("binomial", "gcd"), 2),
}
_SYMBOLS = ("n", "Pi", "e")
_FACTORS = ("(", *_SYMBOLS, *_FUNCTIONS)
_MAX_DEPTH = 50
_FIRST_TERMS = "first terms are parts of their own, as in a(0) = 1; a(n) = 2*a(n-1)"
_TOKEN = re.compile(r"[0-9]+(?:\.[0-9]+)?|[A-Za-z_][A-Za-z_0-9]*|\*\*|!!|[<>=]=|\S")
_A_NUMBER = re.compile(r"[Aa][0-9]+")
_ONE_TERM = re.compile(r"a\((-?[0-9]+)\)=")
_HINTS = {
    **dict.fromkeys(("with", "and"), _FIRST_TERMS),
    "**": "a power is written ^",
    "%": "a remainder is written mod",
    "==": "an equation is written with one =",
    "!!": "double factorials are not known; (n!)! is the factorial of n!",
    "[": "only round brackets are known",
}


class Node(NamedTuple):
    """An operator, function, symbol or sequence, with its operands; a number is a Fraction.

    Sums and products are flat, with "-" and "/" as the negative and reciprocal of one operand.
    """

    name: str
    operands: tuple["Node | Fraction", ...] = ()


Expression = Node | Fraction
Part = TypeVar("Part")


class Claim(NamedTuple):
    """All `sides` are equal for `low` <= n <= `high`, where None is no bound."""

    sides: list[Expression]
    low: int | None
    high: int | None

    def covers(self, n: int) -> bool:
        return (self.low is None or self.low <= n) and (self.high is None or n <= self.high)


A_OF_N = Node("a", (Node("n"),))


def parse(text: str, drafts: Collection[str]) -> list[Claim]:
    """Read `[a(n) =] EXPR [for n >= K]`, any other equation, or several joined by semicolons."""
    return _Parser(text, drafts).claims()


def is_sequence(name: str) -> bool:
    """Whether a node of this name looks up a term of a sequence."""
    return name == "a" or (name.isidentifier() and name not in (*_FACTORS, "mod"))


class _Parser:
    def __init__(self, text: str, drafts: Collection[str]) -> None:
        self._drafts = drafts
        self._text = text.replace("\u2212", "-").rstrip().removesuffix(".")
        self._tokens = [(match[0], match.start()) for match in _TOKEN.finditer(self._text)]
        self._tokens.append(("", len(self._text)))
        self._position = self._depth = 0

    def claims(self) -> list[Claim]:
        if self._take("Conjecture"):
            self._expect(":")
        claims = self._separated(self._claim, ";")
        self._expect("")
        return claims

    def _claim(self) -> Claim:
        start = self._position
        sides = self._separated(self._expression, "=")
        tokens = [token for token, _ in self._tokens[start : self._position]]
        comma, word = self._take(","), self._take("for")
        if comma and self._next == "a":
            raise self._error(_FIRST_TERMS)
        low = high = None
        if comma or word:
            low, high = self._bounds()
        elif "n" not in tokens and (term := _ONE_TERM.match("".join(tokens))):
            low = high = from_decimal(term[1])  # a(7) = 13 speaks of one n, not of all
        return Claim(sides if sides[1:] else [A_OF_N, *sides], low, high)

    def _bounds(self) -> tuple[int | None, int | None]:
        low = high = None
        if self._next != "n":
            low = self._integer() + (self._expect("<=", "<") == "<")
        self._expect("n")
        if low is None and (sign := self._take(">=", ">")):
            return self._integer() + (sign == ">"), None
        if low is None or self._next in ("<=", "<"):
            strict = self._expect("<=", "<", wanted="a bound such as >= 2") == "<"
            high = self._integer() - strict
        return low, high

    def _integer(self) -> int:
        sign = -1 if self._take("-") else 1
        if not re.fullmatch("[0-9]+", self._next):
            raise self._unexpected("a range such as n >= 2")
        return sign * from_decimal(self._advance())

    def _expression(self) -> Expression:
        """Readers disagree on how tightly mod binds, so it is refused wherever that matters."""
        first = self._chain(self._signed, "*", "/")
        if self._take("mod"):
            remainder = Node("mod", (first, self._signed()))
            if self._next not in ("+", "-", "*", "/", "mod"):
                return remainder
        else:
            total = self._chain(lambda: self._chain(self._signed, "*", "/"), "+", "-", first)
            if self._next != "mod":
                return total
        raise self._error("brackets must show what mod applies to, as in (n + 1) mod 2")

    def _chain(
        self, operand: Callable[[], Expression], direct: str, inverse: str, *first: Expression
    ) -> Expression:
        operands = list(first or [operand()])
        while sign := self._take(direct, inverse):
            operands.append(operand() if sign == direct else Node(inverse, (operand(),)))
        return Node(direct, tuple(operands)) if operands[1:] else operands[0]

    def _signed(self) -> Expression:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise self._error(f"the limit is {_MAX_DEPTH} levels of nesting")
        if sign := self._take("+", "-"):
            value: Expression = Node(sign, (self._signed(),))
        else:
            value = self._atom()
            value = Node("!", (value,)) if self._take("!") else value
            value = Node("^", (value, self._signed())) if self._take("^") else value
        self._depth -= 1
        return value

    def _atom(self) -> Expression:
        token = self._next
        if re.match("[0-9]", token):
            whole, _, decimals = self._advance().partition(".")
            return Fraction(from_decimal(whole + decimals), 10 ** len(decimals))
        if self._take(*_SYMBOLS):
            return Node(token)
        if self._take("("):
            inner = self._expression()
            self._expect(")")
            return inner
        if token in _FUNCTIONS or token in self._drafts or _A_NUMBER.fullmatch(token):
            self._advance()
            self._expect("(")
            operands = [self._expression()]
            if _FUNCTIONS.get(token) == 2:
                self._expect(",")
                operands.append(self._expression())
            self._expect(")")
            return Node(token, tuple(operands))
        if token.isidentifier():
            known = ", ".join([*_SYMBOLS, "mod", *_FUNCTIONS])
            raise self._error(
                f"unknown name {quoted(token)}; the names are {known} and those of sequences"
            )
        raise self._unexpected("a number, a name or (")

    def _separated(self, part: Callable[[], Part], separator: str) -> list[Part]:
        parts = [part()]
        while self._take(separator):
            parts.append(part())
        return parts

    @property
    def _next(self) -> str:
        return self._tokens[self._position][0]

    def _advance(self) -> str:
        self._position += 1
        return self._tokens[self._position - 1][0]

    def _take(self, *tokens: str) -> str | None:
        return self._advance() if self._next in tokens else None

    def _expect(self, *tokens: str, wanted: str | None = None) -> str:
        if self._next not in tokens:
            raise self._unexpected(wanted or " or ".join(tokens) or "an operator or the end")
        return self._advance()

    def _unexpected(self, wanted: str) -> UsageError:
        found = self._next
        hint = _HINTS.get(found, "a product is written with *" if found in _FACTORS else None)
        message = f"expected {wanted}, not {quoted(found) if found else 'the end'}"
        return self._error(message + (f" ({hint})" if hint else ""))

    def _error(self, message: str) -> UsageError:
        return UsageError(f"column {self._tokens[self._position][1] + 1} of the formula: {message}")
