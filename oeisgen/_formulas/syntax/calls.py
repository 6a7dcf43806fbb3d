"""A name, with its subscripts, primes and arguments."""

from fractions import Fraction

from oeisgen._formats.text import quoted
from oeisgen._formulas.formula import OF_SEQUENCES
from oeisgen._formulas.syntax import conditions
from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.syntax.numbers import number
from oeisgen._formulas.syntax.tokens import CLOSING
from oeisgen._formulas.syntax.words import KEYWORDS
from oeisgen._formulas.tree import LOOPS, Expression, Node, X, is_a_number, is_symbol, node
from oeisgen._formulas.values.functions import PROPERTIES

_SUBSCRIPT_LAST = ("log", "sigma", "Log")  # so log_2(n) is log(n, 2)
# A call must not pass for one of the tree's own nodes.
_RENAMED = {name: name.lower() for name in LOOPS}
_RENAMED |= {name: name.upper() for name in ("list", "Integral", "about", *OF_SEQUENCES)}
# Those of its nodes that are written as calls, with their numbers of operands
_ARITIES = {f"is_{name}": 1 for name in PROPERTIES} | {"is_power": 2, "is_unitary": 2, "mod": 2}


def named(p: Grammar) -> Expression:
    if not p.words.is_mathematical(p.next, p.is_called):
        raise p.error(f"unknown name {quoted(p.next)}")
    if letters := p.words.as_letters(p.next):
        _split_token(p, *letters)
    name = p.advance()
    name = _RENAMED.get(name, name)
    is_as_in_maple = name in _SUBSCRIPT_LAST and (p.next, p.ahead(2), p.ahead(3)) == ("[", "]", "(")
    subscripts = _subscripts(p) if is_as_in_maple or p.take("_") else []
    primes = 0
    while p.next == "'" and p.ahead(1) != "s":
        p.advance()
        primes += 1
    power = _function_power(p, name)
    arguments = _arguments(p, name, is_sure=bool(subscripts or primes))
    is_plain = p.choices.is_strict and arguments and isinstance(arguments[-1], Fraction)
    if name in _SUBSCRIPT_LAST and len(arguments) == 2 and not is_plain:
        p.choices.guess(f"the arguments of {name} may be meant in the other order")
    operands = arguments + subscripts if name in _SUBSCRIPT_LAST else subscripts + arguments
    value: Expression = _checked(p, node(name, *operands))
    if primes and arguments and not is_symbol(arguments[0]):
        raise p.error("a derivative is known only at the variable itself")
    for _ in range(primes):
        value = p.chained(node("d/d", arguments[0] if arguments else X, value))
    return value if power is None else node("^", value, power)


def _checked(p: Grammar, call: Node) -> Node:
    is_syntax = call.name.startswith("is_") or call.name == "mod"
    if is_syntax and _ARITIES.get(call.name) != len(call.operands):
        raise p.error(f"unknown name {quoted(call.name)}")
    if call.name in KEYWORDS and not call.operands:
        raise p.error(f"unknown name {quoted(call.name)}")
    return call


def _split_token(p: Grammar, first: str, second: str) -> None:
    token = p.tokens[p.position]
    p.tokens[p.position : p.position + 1] = (
        token._replace(text=first),
        token._replace(text=second, start=token.start + 1, is_spaced=False),
    )
    p.choices.guess(f"{token.text} is taken for a product")


def _subscripts(p: Grammar) -> list[Expression]:
    if p.next in CLOSING:
        return _within_brackets(p)
    if p.next[:1].isdigit():
        return [number(p)]
    if not (p.next.isascii() and p.next.isalnum() and p.words.is_mathematical(p.next, False)):
        raise p.unexpected("a subscript")
    name = p.advance()
    return [Node(_RENAMED.get(name, name))]


def _function_power(p: Grammar, name: str) -> Expression | None:
    """As in sin^2(x)."""
    is_there = p.next == "^" and p.ahead(1).isdigit() and p.ahead(2) == "("
    if not (is_there and p.words.is_function(name)):
        return None
    if len(name) == 1 or is_a_number(name):
        p.choices.guess(f"{name}^{p.ahead(1)} may be an iterate")
    p.advance()
    return number(p)


def _arguments(p: Grammar, name: str, is_sure: bool) -> list[Expression]:
    is_function = p.words.is_function(name)
    if p.next == "(" and p.ahead(1) == "mod" and (p.is_spaced or p.ahead(2) != "("):
        return []
    is_attached = p.next in ("(", "[") and not p.is_spaced
    if is_attached or (is_function and p.next == "("):
        if p.ahead(1) == ")":
            p.position += 2
        elif is_function or is_sure or "," in p.group():
            return _within_brackets(p, lists=2 if name.lower().startswith("hyperg") else 0)
    elif p.words.may_lack_brackets(name) and p.begins_factor():
        return [p.signed()]
    return []


def _within_brackets(p: Grammar, lists: int = 0) -> list[Expression]:
    """So many of the first arguments may be lists, even of a single item."""
    closing, arguments = CLOSING[p.advance()], [_argument(p, may_be_list=lists > 0)]
    while p.take(",", ";"):
        arguments.append(_argument(p, may_be_list=len(arguments) < lists))
    p.expect(closing)
    return arguments


def _argument(p: Grammar, may_be_list: bool) -> Expression:
    if p.next == "[" and p.ahead(1) == "]":
        p.position += 2
        return Node("list")
    if may_be_list and p.next in ("[", "{"):
        with p.nested():
            return node("list", *_within_brackets(p))
    return conditions.logic(p, is_enclosed=True)
