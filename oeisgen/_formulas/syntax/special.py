"""Notation with a shape of its own: coefficients, derivatives, integrals, and some phrases."""

import re

from oeisgen._formulas.patterns import regex
from oeisgen._formulas.syntax import loops, worded_loops
from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.syntax.numbers import number
from oeisgen._formulas.syntax.relations import RELATIONS
from oeisgen._formulas.syntax.tokens import CLOSING, is_letter
from oeisgen._formulas.syntax.words import KINDS
from oeisgen._formulas.tree import (
    INFINITY,
    ONE,
    ZERO,
    Expression,
    Node,
    X,
    is_symbol,
    joined,
    name_of,
    node,
    operands_of,
)

DIFFERENTIAL = regex(r"d([qtuvwxyz])\b")

_INFINITIES = ("oo", "inf", "infinity", "infty")
_NOT_IN_A_MONOMIAL = frozenset({",", "in", *RELATIONS})
_LIMITS = ("lim", "limit", "liminf", "limsup")
_COEFFICIENT = regex(
    r"""
    \[ \ * \(? [qtuvwxyz] \ * (?: \^[^\[\]=]* | \^\(.{0,2000}?\) )? \]    # [x^n]
    \ * \*? \ * [(\[{\w]                             # and something to take it from
    """,
    re.VERBOSE,
)
_DERIVATIVE = regex(r"(\()?d(?:\^([0-9]))? */ *d([qtuvwxyz])(?:\^[0-9])?(?(1)\))")
_GENERATING_OF = regex(r"(?:the +)?(?:([eo])\.)?g\.f\. +(?:of|for) +(A[0-9]{6})")
_BIG_O = regex(r"[Oo]\((?![qtxz]\b)")
_PART_OF = regex(r"(?i)(?:the +)?(numerator|denominator)s? +of\b")
_COEFFICIENT_OF = regex(r"(?i)(?:the +)?coefficient +of +(?=[qtxyz]\b)")
_IN_THE_EXPANSION = regex(r"in +(?:(?:the +)?(?:(?:power +)?series +)?expansion +of\b)?")


def after_word(p: Grammar) -> Expression | None:
    """None if the word that comes next is just a name."""
    word = p.next.lower()
    if word in (*_INFINITIES, "zero"):
        p.advance()
        return ZERO if word == "zero" else INFINITY
    if word in _LIMITS or (word == "o" and p.sees(_BIG_O)):
        raise p.error("it is asymptotic, which no term can refute")
    if other := p.phrase(_GENERATING_OF):
        return node("egf" if other[1] == "e" else "gf", Node(other[2]))
    if len(word) < 3:
        return None
    if word in ("integral", "int"):
        return _integral(p)
    if word in ("sum", "prod", "product") and p.ahead(1) in ("_", *CLOSING):
        if (loop := loops.loop(p)) is None:
            raise p.unexpected("what the sum or product runs over")
        return loop
    if word in KINDS:
        return p.attempt(lambda: loops.loop(p))
    return _phrase(p)


def derivative(p: Grammar) -> Expression | None:
    """As in d/dx and (d^2/dx^2)."""
    if not (sign := p.phrase(_DERIVATIVE)):
        return None
    p.take("*")
    value = p.product()
    for _ in range(int(sign[2] or 1)):
        value = p.chained(node("d/d", Node(sign[3]), value))
    return value


def coefficient(p: Grammar) -> Expression | None:
    """As in [x^n] and [x^n/n!]."""
    if not p.sees(_COEFFICIENT) or not _NOT_IN_A_MONOMIAL.isdisjoint(p.group()):
        return None
    p.advance()
    monomial = p.product()
    p.expect("]")
    scales, powers = [], []
    for factor in operands_of(monomial) if name_of(monomial) == "*" else (monomial,):
        if name_of(factor) == "/":
            scales.append(operands_of(factor)[0])
        else:
            powers.append(operands_of(factor) if name_of(factor) == "^" else (factor, ONE))
    if len(powers) != 1 or not is_symbol(powers[0][0]):
        raise p.error("only the coefficient of a power of one variable is known")
    [(variable, exponent)] = powers
    body = loops.with_scope(p, [name_of(variable)])
    return joined("*", [*scales, node("[^]", variable, exponent, body)])


def limit(p: Grammar) -> Expression:
    """A subscript that says how far something goes."""
    if p.next in CLOSING:
        closing, value = CLOSING[p.advance()], p.expression()
        p.expect(closing)
        return value
    if p.next.lower() in _INFINITIES:
        p.advance()
        return INFINITY
    return Node(p.advance()) if is_letter(p.next) else number(p)


def _phrase(p: Grammar) -> Expression | None:
    if part := p.phrase(_PART_OF):
        return node(part[1].lower(), p.expression())
    if p.phrase(_COEFFICIENT_OF):
        variable = Node(p.advance())
        exponent = p.signed() if p.take("^") else ONE
        if not p.phrase(_IN_THE_EXPANSION):
            raise p.unexpected("in")
        return node("[^]", variable, exponent, p.expression())
    if p.choices.is_strict:  # its user is told what is wrong after the first words
        return worded_loops.loop_in_words(p)
    if not worded_loops.begins_in_words(p):
        return None
    return p.attempt(lambda: worded_loops.loop_in_words(p))


def _integral(p: Grammar) -> Expression:
    p.advance()
    is_definite = p.take("_") or (p.next in CLOSING and "=" in p.group())
    variable, limits = _limits(p) if is_definite else (None, [])
    body = p.expression()
    if differential := p.phrase(DIFFERENTIAL):
        variable = variable or Node(differential[1])
    return node("Integral", variable or X, *limits, body)


def _limits(p: Grammar) -> tuple[Node | None, list[Expression]]:
    """As in {x=0..1}, {x>=0} and {0..Pi}."""
    closing, variable, sign = CLOSING[p.expect(*CLOSING)], None, None
    if is_letter(p.next) and p.ahead(1) in ("=", ">=", ">"):
        variable, sign = Node(p.advance()), p.advance()
    low: Expression = p.expression()
    high: Expression = INFINITY
    if sign in (None, "="):
        p.expect("..", "...", "to")
        high = p.expression()
    p.expect(closing)
    return variable, [low, high]
