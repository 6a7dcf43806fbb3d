"""Integers and decimals."""

from fractions import Fraction

from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.tree import Expression, node
from oeisgen._numbers.integers import from_decimal

_MOST_DIGITS = 10**5
_MOST_PLACES = 10**4  # reducing a longer fraction takes seconds
_SURELY_EXACT = 3  # places


def number(p: Grammar) -> Expression:
    whole, _, decimals = p.next.partition(".")
    if not (whole.isascii() and whole.isdigit()):
        raise p.unexpected("a number")
    if not p.choices.is_strict and (len(decimals) > _MOST_PLACES or len(whole) > _MOST_DIGITS):
        raise p.error(f"the limit is {_MOST_DIGITS} digits, and {_MOST_PLACES} after the point")
    p.advance()
    value = Fraction(from_decimal(whole + decimals), 10 ** len(decimals))
    if decimals and p.take("..."):
        return node("about", value, Fraction(1, 10 ** len(decimals)))
    if len(decimals) > _SURELY_EXACT:
        p.choices.guess("its decimals are taken as exact")
    return value
