"""A tree as text, which parses to the same tree."""

from fractions import Fraction

import gmpy2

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
        return _decimal(expression, _places(expression))
    name, operands = expression
    if not operands:
        return {"list": "[]", "etc": "..."}.get(name, name)
    if name in (*COMPARISONS, "==", *CONNECTIVES):
        return _condition(expression)
    if name in (*LOOPS, "[^]", "d/d", "Integral"):
        return _binding(expression)
    if name in ("+", "-", "*", "^", "!", "!!", "mod"):
        return _operation(expression)
    return _call(expression)


def _call(call: Node) -> str:
    name, operands = call
    match call:
        case "about", (Fraction() as value, Fraction() as unit):
            return f"{_decimal(value, _places(unit))}..."
        case "is_among", (sequence, element):
            return f"{_within(element)} in {text_of(sequence)}"
        case "gf" | "egf", (sequence,):
            return f"{'e.' if name == 'egf' else ''}g.f. of {text_of(sequence)}"
    inside = ", ".join(map(text_of, operands))
    return f"[{inside}]" if name in ("list", "[]") else f"{name}({inside})"


def _places(value: Fraction) -> int:
    """Of a fraction that is a decimal."""
    return max(int(gmpy2.remove(value.denominator, prime)[1]) for prime in (2, 5))


def _decimal(value: Fraction, places: int) -> str:
    digits = to_decimal(int(value * 10**places)).rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits


def _operation(operation: Node) -> str:
    name, (first, *rest) = operation
    if name == "+":
        return _within(first, "*", "-") + "".join(map(_summand, rest))
    if name == "*":
        return _within(first, "-") + "".join(map(_factor, rest))
    if name == "-":
        return f"-{_within(first)}"
    if name == "mod":
        return f"{_within(first)} mod {_within(rest[0])}"
    return _atom(first) + (f"^{_atom(rest[0])}" if rest else name)


def _summand(term: Expression) -> str:
    if name_of(term) == "-":
        return f" - {_within(operands_of(term)[0], '*')}"
    return f" + {_within(term, '*')}"


def _factor(factor: Expression) -> str:
    if name_of(factor) == "/":
        return f"/{_within(operands_of(factor)[0])}"
    return f"*{_within(factor)}"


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
        exponent = _bracketed(middle[0]) if operands_of(middle[0]) else text_of(middle[0])
        return f"[{text_of(variables)}^{exponent}] {_atom(body)}"
    if name == "d/d":
        return f"d/d{text_of(variables)} {_atom(body)}"
    if name == "Integral" and middle:
        limits = "..".join(map(_bracketed, middle))
        return f"Integral_{{{text_of(variables)} = {limits}}} {_atom(body)}"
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
    is_worded = name_of(operand) in ("about", "is_among", "gf", "egf")
    if (is_atom and not is_worded) or name_of(operand) == "[]":
        return text_of(operand)
    return _bracketed(operand)


def _bracketed(operand: Expression) -> str:
    return f"({text_of(operand)})"
