"""A tree as text, which parses to the same tree."""

from fractions import Fraction

from oeisgen._formulas.tree import (
    COMPARISONS,
    CONNECTIVES,
    LOOPS,
    Expression,
    Node,
    conjuncts_of,
    is_call,
    is_symbol,
    name_of,
    operands_of,
)
from oeisgen._numbers.integers import to_decimal


def text_of(expression: Expression) -> str:
    if isinstance(expression, Fraction):
        return _decimal(expression)
    name, operands = expression
    if name in (*COMPARISONS, "==", *CONNECTIVES):
        return _condition(expression)
    if name in (*LOOPS, "[^]", "d/d", "Integral"):
        return _binding(expression)
    if name in ("+", "-", "*", "^", "!", "!!", "mod"):
        return _operation(expression)
    inside = ", ".join(map(text_of, operands))
    if name in ("list", "[]"):
        return f"[{inside}]"
    return f"{name}({inside})" if operands else name


def _decimal(value: Fraction) -> str:
    places = 0
    while (value * 10**places).denominator != 1:
        places += 1
    digits = to_decimal(int(value * 10**places)).rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits


def _operation(operation: Node) -> str:
    name, (first, *rest) = operation
    if name == "+":
        texts = [_within(first, "*", "-")]
        for each in rest:
            is_minus = name_of(each) == "-"
            texts += (
                "-" if is_minus else "+",
                _within(operands_of(each)[0] if is_minus else each, "*"),
            )
        return " ".join(texts)
    if name == "*":
        texts = [_within(first, "-")]
        for each in rest:
            is_divisor = name_of(each) == "/"
            texts += (
                "/" if is_divisor else "*",
                _within(operands_of(each)[0] if is_divisor else each),
            )
        return "".join(texts)
    if name == "-":
        return f"-{_within(first)}"
    if name == "mod":
        return f"{_within(first)} mod {_within(rest[0])}"
    return _atom(first) + (f"^{_atom(rest[0])}" if rest else name)


def _condition(condition: Node) -> str:
    name, operands = condition
    if name in CONNECTIVES:
        texts = [f"({text_of(each)})" for each in operands]
        return f"not {texts[0]}" if name == "not" else f" {name} ".join(texts)
    texts = [_within(each, "+", "*", "-") for each in operands]
    if name == "==":
        return f"{texts[0]} == {texts[1]} (mod {texts[2]})"
    return f" {name} ".join(texts)


def _binding(binding: Node) -> str:
    name, (variables, *middle, body) = binding
    if name == "[^]":
        return f"[{text_of(variables)}^{_atom(middle[0])}] {_atom(body)}"
    if name == "d/d":
        return f"d/d{text_of(variables)} {_atom(body)}"
    if name == "Integral":
        return f"Integral {_atom(body)} d{text_of(variables)}"
    parts = conjuncts_of(middle[0])
    domain = ", ".join(_within(each, *COMPARISONS) for each in parts)
    return f"{name}_{{{text_of(variables)[1:-1]} : {domain}}} {_atom(body)}"


def _within(operand: Expression, *looser: str) -> str:
    """Bracketed, unless it binds at least as tightly as a power, or is of these kinds."""
    return text_of(operand) if name_of(operand) in ("^", "!", "!!", *looser) else _atom(operand)


def _atom(operand: Expression) -> str:
    is_atom = isinstance(operand, Fraction) or is_symbol(operand) or is_call(operand)
    return text_of(operand) if is_atom or name_of(operand) == "[]" else f"({text_of(operand)})"
