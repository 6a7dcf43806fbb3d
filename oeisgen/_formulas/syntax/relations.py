"""Comparisons, congruences, and the ranges and lists of values that follow an equals sign."""

import re
from fractions import Fraction
from itertools import pairwise

from oeisgen._formulas.patterns import regex
from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.tree import (
    INFINITY,
    Expression,
    Node,
    integer_in,
    is_symbol,
    joined,
    name_of,
    node,
    operands_of,
)
from oeisgen._numbers.integers import from_decimal

ORDERINGS = ("<", "<=", ">", ">=")
RELATIONS = (*ORDERINGS, "=", "==", "!=", "|", "||")


_IN_WORDS = {
    regex(r"divides\b"): "|",
    regex(r"(?:is +|are +)?congruent +to\b"): "==",
    regex(r"(?:is +)?greater +than\b(?! +or)"): ">",
    regex(r"(?:is +)?less +than\b(?! +or)"): "<",
    regex(r"(?:is +)?equal +to\b|equals\b|is +given +by\b"): "=",
    regex(r"is +(?=the +(?:numerator|denominator|coefficient|least|smallest|largest))"): "=",
    regex(r"(?:is +)?not +equal +to\b"): "!=",
}
_NOT_CONGRUENT = regex(r"(?:is +|are +)?not +congruent +to\b")
_NOT_DIVIDING = regex(r"(?:does +not|doesn't) +divide\b")
_UP_TO = regex(
    r"""
    (?:,\ *[0-9]++\ *)* ,? \ * \.\.\.? \ * ,? \ *    # as in k = 1, 2, ..., n
    (?=[-+\w(\[{])
    (?! (?!oo|inf) [a-z]{2,}\b (?!\()               # but not before a word,
      | (?!Inf) [A-Z][a-z]                          # a sentence
      | [aT]\([^()]*\)\ *=                          # or a claim
    )
    | to\b
    """,
    re.VERBOSE,
)
_MODULUS = regex(r"\( *mod(?:ulo)?\b")
_ONWARD = regex(r"(?:, *[0-9]+ *)*,? *\.\.\.?")
BEFORE_NEXT_VALUE = regex(
    r"(?:, *(?:or +|and +)?|or +|and +)(?=-?[0-9]+ *(?:[,.;)}]|or\b|and\b|\(?mod|$))"
)


def relation(p: Grammar, left: Expression, is_expected: bool) -> Expression | None:
    """None if no sign comes next. If a condition `is_expected`, "=" may have several values."""
    if p.phrase(_NOT_CONGRUENT):
        return node("not", _listed(p, left, "==", p.expression()))
    if p.phrase(_NOT_DIVIDING):
        return node("not", node("|", left, p.expression()))
    if p.next in ("in", "=", "==") and p.ahead(1) == "{" and p.ahead(2).isdigit():
        p.position += 2
        values = [p.expression()]
        while p.take(","):
            values.append(p.expression())
        p.expect("}")
        return _one_of(left, values, _modulus(p))
    return _chain(p, left, is_expected)


def between(low: Expression, variable: Expression, high: Expression) -> Expression:
    if high == INFINITY:
        return node(">=", variable, low)
    return node("and", node("<=", low, variable), node("<=", variable, high))


def _chain(p: Grammar, left: Expression, is_expected: bool) -> Expression | None:
    sides, signs = [left], list[str]()
    while sign := _sign(p):
        signs.append(sign)
        sides.append(p.expression())
    if not signs:
        return None
    if signs in (["="], ["=="], ["!="]):
        return _equation(p, left, signs[0], sides[1], is_expected)
    if set(signs) <= {"=", "=="}:
        if (modulus := _modulus(p)) is None:
            return Node("=", tuple(sides))
        return joined("and", [node("==", *pair, modulus) for pair in pairwise(sides)])
    return joined("and", _links(sides, signs))


def _sign(p: Grammar) -> str | None:
    if p.next in RELATIONS:
        return p.advance()
    words = _IN_WORDS.items() if p.next.isalpha() else ()
    return next((sign for pattern, sign in words if p.phrase(pattern)), None)


def _equation(
    p: Grammar, left: Expression, sign: str, right: Expression, is_expected: bool
) -> Expression:
    if sign == "=" and is_symbol(left):
        if listed := p.phrase(_UP_TO):
            return _in_steps(p, between(right, left, p.expression()), left, right, listed[0])
        if listed := p.phrase(_ONWARD):
            return _in_steps(p, node(">=", left, right), left, right, listed[0])
    if is_expected or sign == "==":
        return _listed(p, left, sign, right)
    if (modulus := _modulus(p)) is not None:
        return _negated(node("==", left, right, modulus), sign)
    return node(sign, left, right)


def _in_steps(
    p: Grammar, bounds: Expression, variable: Expression, first: Expression, listed: str
) -> Expression:
    """As in k = 1, 3, 5, ..., n."""
    later = list(map(from_decimal, re.findall("[0-9]+", listed)))
    if (start := integer_in(first)) is None or not later:
        return bounds
    steps = {high - low for low, high in pairwise([start, *later])}
    if len(steps) > 1 or (step := steps.pop()) < 1:
        raise p.error("the values that it lists do not rise in equal steps")
    if step == 1:
        return bounds
    return node("and", bounds, node("==", variable, first, Fraction(step)))


def _listed(p: Grammar, left: Expression, sign: str, first: Expression) -> Expression:
    """As in "n == 0 or 3 (mod 4)" and "n = 1, 2"."""
    values = [first]
    while integer_in(values[-1]) is not None and p.phrase(BEFORE_NEXT_VALUE):
        values.append(p.expression())
    modulus = _modulus(p)
    is_remainder = name_of(values[-1]) == "mod" and name_of(left) != "mod"
    if is_remainder and modulus is None:
        values[-1], modulus = operands_of(values[-1])
    if modulus is not None and name_of(values[0]) == "list":  # as in {1, 4} mod 5
        values[:1] = operands_of(values[0])
    if modulus is None and sign == "!=" and not values[1:]:
        return node("!=", left, first)
    return _negated(_one_of(left, values, modulus), sign)


def _modulus(p: Grammar) -> Expression | None:
    if not p.phrase(_MODULUS):
        return None
    modulus = p.expression()
    p.expect(")")
    return modulus


def _one_of(left: Expression, values: list[Expression], modulus: Expression | None) -> Expression:
    if modulus is None:
        return joined("or", [node("=", left, each) for each in values])
    return joined("or", [node("==", left, each, modulus) for each in values])


def _negated(positive: Expression, sign: str) -> Expression:
    return node("not", positive) if sign == "!=" else positive


def _links(sides: list[Expression], signs: list[str]) -> list[Expression]:
    links: list[Expression] = []
    for sign, (left, right) in zip(signs, pairwise(sides), strict=True):
        if sign == "||":  # p^e divides n, and no higher power does
            links += node("|", left, right), node("is_unitary", left, right)
        else:
            links.append(node("=" if sign == "==" else sign, left, right))
    return links
