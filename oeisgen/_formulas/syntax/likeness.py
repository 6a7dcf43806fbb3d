"""Just enough algebra to see the rule in the terms around an ellipsis."""

from fractions import Fraction
from math import factorial, lcm, prod
from zlib import crc32

from oeisgen._formulas.tree import ZERO, Expression, Node, joined, node, number
from oeisgen._formulas.values.number_theory import prime

Linear = dict[str, Fraction]  # the factor of each variable, and under "" the constant; none is 0

_MODULUS = 2**61 - 1
_SMALL = 1000


def linear_form(tree: Expression) -> Linear | None:
    if isinstance(tree, Fraction):
        return {"": tree} if tree else {}
    if not tree.operands:
        return {tree.name: Fraction(1)}
    if tree.name not in ("+", "-", "*"):
        return None
    forms = [form for each in tree.operands if (form := linear_form(each)) is not None]
    if len(forms) < len(tree.operands):
        return None
    if tree.name == "*":
        *constants, varying = sorted(forms, key=any)
        if any(map(any, constants)):
            return None
        return _scaled(varying, prod((each.get("", ZERO) for each in constants), start=Fraction(1)))
    total: Linear = {}
    for form in forms:
        for name, factor in form.items():
            total[name] = total.get(name, ZERO) + factor
    return _scaled(total, Fraction(-1 if tree.name == "-" else 1))


def tree_of(form: Linear, shift: int) -> Expression:
    """Of the form plus `shift`."""
    denominator = lcm(*(factor.denominator for factor in form.values()))
    terms = [
        node("*", number(int(factor * denominator)), Node(name))
        for name, factor in form.items()
        if name
    ]
    constant = number(int((form.get("", ZERO) + shift) * denominator))
    total = joined("+", [*terms, constant])
    return total if denominator == 1 else node("*", total, node("/", Fraction(denominator)))


def are_alike(first: Expression, second: Expression) -> bool:
    """Whether they are equal for arbitrary values of their variables and functions."""
    return _fingerprint(first) == _fingerprint(second)


def _scaled(form: Linear, factor: Fraction) -> Linear:
    return {name: each * factor for name, each in form.items() if each * factor}


def _fingerprint(tree: Expression) -> int:
    """Its value modulo a prime, where whatever is unknown has a hash for a value."""
    if isinstance(tree, Fraction):
        return tree.numerator * _inverse(tree.denominator) % _MODULUS
    return _applied(tree.name, list(map(_fingerprint, tree.operands))) % _MODULUS


def _applied(name: str, values: list[int]) -> int:
    match name, values:
        case "+", _:
            return sum(values)
        case "*", _:
            return prod(values)
        case "-", [only]:
            return -only
        case "/", [only]:
            return _inverse(only)
        case "^", [base, exponent] if exponent < _SMALL or base == 1:
            return pow(base, exponent, _MODULUS)
        case "!", [only] if only < _SMALL:
            return factorial(only)
        case "prime", [only] if 0 < only < _SMALL:
            return prime(only)
    return _SMALL + crc32(f"{name}{values}".encode())


def _inverse(value: int) -> int:
    return pow(value, _MODULUS - 2, _MODULUS)
