"""What is said of one subject: a relation, or a property in words such as "is an odd prime"."""

import re

from oeisgen._formulas.patterns import regex
from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.syntax.relations import BEFORE_NEXT_VALUE, ORDERINGS, relation
from oeisgen._formulas.syntax.tokens import is_letter
from oeisgen._formulas.tree import (
    ONE,
    ZERO,
    Expression,
    Node,
    joined,
    node,
)
from oeisgen._formulas.values.functions import PROPERTIES

_PROPERTY = "|".join(PROPERTIES).replace("primepower", r"prime\ +power")
ADJECTIVE = regex(
    rf"""
    (?:an?\ +)? (?:perfect\ +(?=square|cube))?
    (non-?)? ({_PROPERTY}) s? \b (?![(_])
    (?:\ +(?:numbers?|integers?|values\ of|indices)\b)?
    """,
    re.VERBOSE,
)
_IS = regex(r"(?:is|are)(?:( +not)|(?: +(?:also|both|all))*)\b")
_MULTIPLE = regex(r"(not +)?(?:divisible +by|an? +multiple +of)\b")
_POWER = regex(r"an? +power +of\b")
_COPRIME = regex(r"(?:coprime|relatively +prime) +(?:to|with)\b")
_MEMBER = regex(r"(?:is +)?(not +)?(?:in|a +term +(?:of|in)|belongs +to) +(A[0-9]{6})\b(?!\()")
_ANY_INTEGER = regex(r"in +[ZN]\b")


def predicate(p: Grammar, subject: Expression, is_expected: bool) -> Expression:
    """The subject itself, if nothing is said of it."""
    if p.phrase(_ANY_INTEGER):
        return node("is_integer", subject)
    if member := p.phrase(_MEMBER):
        among = node("is_among", Node(member[2]), subject)
        return node("not", among) if member[1] else among
    if (found := relation(p, subject, is_expected)) is not None:
        return found
    return p.attempt(lambda: _property(p, subject, is_expected)) or subject


def adjectives(p: Grammar, subject: Expression) -> list[Expression]:
    parts: list[Expression] = []
    while adjective := p.phrase(ADJECTIVE):
        part = node(f"is_{''.join(adjective[2].split())}", subject)
        if adjective[1] and adjective[2] == "negative":  # as a bound, it starts a loop at 0
            parts.append(node(">=", subject, ZERO))
        else:
            parts.append(node("not", part) if adjective[1] else part)
    return parts


def _property(p: Grammar, subject: Expression, is_expected: bool) -> Expression | None:
    verb = p.phrase(_IS)
    is_denied = bool(verb and verb[1])
    found: Expression
    if multiple := p.phrase(_MULTIPLE):
        found = _divisibility(p, subject, is_denied)
        found = node("not", found) if multiple[1] else found
    elif p.phrase(_POWER):
        found = node("is_power", subject, p.expression())
    elif p.phrase(_COPRIME):
        found = node("=", node("gcd", subject, p.expression()), ONE)
    elif parts := adjectives(p, subject):
        if p.next in ORDERINGS:
            parts.append(predicate(p, subject, is_expected))
        found = joined("and", parts)
        # "Not a square or a cube" is neither.
        while is_denied and (other := p.attempt(lambda: _or_also(p, subject))):
            found = node("or", found, other)
    else:
        return None
    return node("not", found) if is_denied else found


def _divisibility(p: Grammar, subject: Expression, is_denied: bool) -> Expression:
    """After "divisible by". Only "or" joins the divisors that a number is said not to have."""
    divisors, word = [p.expression()], "or" if p.next == "or" else "and"
    if word == "or" or not is_denied:
        while p.next == word and p.phrase(BEFORE_NEXT_VALUE):
            divisors.append(p.expression())
    return joined(word, [node("|", each, subject) for each in divisors])


def _or_also(p: Grammar, subject: Expression) -> Expression | None:
    parts = adjectives(p, subject) if p.take("or", "nor") else []
    return joined("and", parts) if parts and not is_letter(p.next) else None
