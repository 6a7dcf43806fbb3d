"""Comparisons, congruences and properties, joined by "and" and "or"."""

import re
from fractions import Fraction
from itertools import pairwise

from oeisgen._formulas.patterns import regex
from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.tree import (
    INFINITY,
    ZERO,
    Expression,
    Node,
    conjuncts_of,
    integer_in,
    is_a_number,
    is_call,
    is_condition,
    is_symbol,
    joined,
    name_of,
    node,
    operands_of,
)
from oeisgen._formulas.values.functions import PROPERTIES
from oeisgen._numbers.integers import from_decimal

_MOST_VARIABLES = 6  # before one condition on them all

ORDERINGS = ("<", "<=", ">", ">=")
RELATIONS = (*ORDERINGS, "=", "==", "!=", "|", "||")

_CONNECTIVES = {"and": ("and", "&", "&&"), "or": ("or",)}
_PROPERTY = "|".join(PROPERTIES).replace("primepower", r"prime\ +power")
_ADJECTIVE = regex(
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
_COPRIME = regex(r"(?:coprime|relatively +prime) +(?:to|with)\b")
_MEMBER = regex(r"(?:is +)?(not +)?(?:in|a +term +(?:of|in)|belongs +to) +(A[0-9]{6})\b(?!\()")
_ARE_COPRIME = regex(r"([a-z]) *(?:,|and) *([a-z]) +(?:are +)?(?:coprime|relatively +prime)\b")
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
_ANY_INTEGER = regex(r"in +[ZN]\b")
_QUANTIFIER = regex(r"(?:(?:all|any|every|each|integers?) +)+")
_MODULUS = regex(r"\( *mod(?:ulo)?\b")
_IFF = regex(r",? *(?:iff\b|<=>|if +and +only +if\b)")
_ONWARD = regex(r"(?:, *[0-9]+ *)*,? *\.\.\.?")
_LISTED = regex(r"(?:, *(?:or +|and +)?|or +|and +)(?=-?[0-9]+ *(?:[,.;)}]|or\b|and\b|\(?mod|$))")


def logic(p: Grammar, is_enclosed: bool = False) -> Expression:
    """Within brackets, an equation after "and" cannot be the next claim."""
    first = _Conditions(p, is_enclosed=is_enclosed).either()
    if is_condition(first) and p.phrase(_IFF):
        return node("iff", first, condition(p))
    if is_condition(first) and p.take("=>", "implies"):
        with p.nested():
            return node("or", node("not", first), p.logic())
    return first


def condition(p: Grammar) -> Expression:
    """As after "for" or "if"."""
    p.phrase(_QUANTIFIER)
    found = _Conditions(p, is_expected=True).either()
    if is_symbol(found):
        return node("is_integer", found)
    if not is_condition(found):
        raise p.unexpected("a condition such as n >= 2")
    return found


def requirements(p: Grammar, subject: Expression | None = None) -> list[Expression]:
    """All that "such that" asks for. The first may speak of the `subject` without naming it."""
    reader = _Conditions(p, is_expected=True, is_enclosed=True, subject=subject)

    def further() -> Expression | None:
        has_comma = p.take(",")
        if not (p.take("and", "but") or has_comma):
            return None
        return found if is_condition(found := reader.either()) else None

    p.take("both")
    if not is_condition(first := reader.either()):
        raise p.unexpected("a condition such as k^2 + 1 is prime")
    parts = conjuncts_of(first)
    while (more := p.attempt(further)) is not None:
        if name_of(more) == "or":  # as in "A, B or C"
            raise p.error("brackets must show what or joins")
        parts += conjuncts_of(more)
    return parts


class _Conditions:
    """`subject` is what a bare property speaks of, as in "k is odd and > 5"."""

    def __init__(
        self,
        p: Grammar,
        is_expected: bool = False,
        is_enclosed: bool = False,
        subject: Expression | None = None,
    ) -> None:
        self._p, self._is_expected, self._is_enclosed = p, is_expected, is_enclosed
        self._subject, self._is_implied = subject, subject is not None

    def either(self) -> Expression:
        options = [self._both()]
        while is_condition(options[0]) and (more := self._p.attempt(lambda: self._after("or"))):
            options.append(more)
        return joined("or", options)

    def _both(self) -> Expression:
        parts = [self._single()]
        while is_condition(parts[0]) and (more := self._p.attempt(lambda: self._after("and"))):
            parts.append(more)
        return joined("and", parts)

    def _after(self, word: str) -> Expression | None:
        """An equation for a term is no part of a condition, but the next claim."""
        p = self._p
        has_comma = word == "or" and p.take(",")
        if not p.take(*_CONNECTIVES[word]):
            return None
        p.phrase(_QUANTIFIER)
        first = p.next
        is_bracketed = first == "(" and "=" in p.group()
        found = self._both() if word == "or" else self._single()
        is_alternative = word == "or" and not has_comma and is_a_number(first)
        is_within = self._is_expected and (is_alternative or p.next == "then")
        is_part = is_bracketed or is_within or not self._is_next_claim(found)
        return found if is_condition(found) and is_part else None

    def _is_next_claim(self, found: Expression) -> bool:
        if name_of(found) != "=" or self._is_enclosed:
            return False
        left = operands_of(found)[0]
        is_term = is_call(left) and (len(name_of(left)) <= 2 or is_a_number(name_of(left)))
        return is_term or not self._is_expected

    def _single(self) -> Expression:
        p = self._p
        if p.next == "not":
            with p.nested():
                p.advance()
                return node("not", self._single())
        if p.take("neither"):
            return node("not", self._any_of(p.expression(), "nor"))
        if pair := p.phrase(_ARE_COPRIME):
            return node("=", node("gcd", Node(pair[1]), Node(pair[2])), Fraction(1))
        if self._is_implied and self._subject is not None:
            self._is_implied = False
            return self._about(self._subject)
        if p.sees(_ADJECTIVE):
            return self._adjectives_first()
        if self._subject is not None and p.next in (*ORDERINGS, "is"):
            return self._about(self._subject)
        if p.ahead(1) in (",", "and") and (several := p.attempt(self._several_variables)):
            return several
        self._subject = first = p.expression()
        if p.next in (",", "and") and (several := p.attempt(lambda: self._all_of(first))):
            return several
        if self._is_enclosed and p.next == "or" and not is_condition(first):
            return p.attempt(lambda: self._any_of(first, "or")) or first
        return self._about(first)

    def _any_of(self, first: Expression, word: str) -> Expression:
        """As in "k - 1 or k + 1 is prime"."""
        p = self._p
        p.expect(word)
        if not (found := self._same_of([first, p.expression()])):
            raise p.unexpected("a property")
        return joined("or", found)

    def _same_of(self, subjects: list[Expression]) -> list[Expression] | None:
        """What comes next, said of each."""
        start, parts = self._p.position, list[Expression]()
        for subject in subjects:
            self._p.position = start
            parts.append(self._about(subject))
        return parts if all(map(is_condition, parts)) else None

    def _all_of(self, first: Expression) -> Expression | None:
        """As in "k - 1 and k + 1 are prime"."""
        p, subjects = self._p, [first]
        while "are" in p.text and (p.take(",") or p.next == "and"):
            p.take("and")
            subjects.append(p.expression())
        parts = self._same_of(subjects) if p.next == "are" else None
        return joined("and", parts) if parts else None

    def _adjectives_first(self) -> Expression:
        """As in "odd primes p > 3"."""
        p, start = self._p, self._p.position
        while p.phrase(_ADJECTIVE):
            pass
        if len(p.next) == 1 and p.next.isalpha():
            self._subject = p.expression()
        if self._subject is None:
            raise p.unexpected("a variable")
        end, p.position = p.position, start
        parts = self._adjectives(self._subject)
        p.position = end
        if not parts:
            raise p.unexpected("a property")
        if p.next in RELATIONS:
            parts.append(self._about(self._subject))
        return joined("and", parts)

    def _several_variables(self) -> Expression | None:
        """As in "n, k >= 0"."""
        p, variables = self._p, list[Expression]()
        while len(p.next) == 1 and p.next.isalpha() and len(variables) <= _MOST_VARIABLES:
            variables.append(Node(p.advance()))
            if not p.take(",", "and"):
                break
        if not self._is_expected or not 1 < len(variables) <= _MOST_VARIABLES:
            return None
        return joined("and", parts) if (parts := self._same_of(variables)) else None

    def _about(self, left: Expression) -> Expression:
        p = self._p
        if p.phrase(_ANY_INTEGER):
            return node("is_integer", left)
        if p.phrase(_NOT_CONGRUENT):
            return node("not", self._listed(left, "==", p.expression()))
        if p.phrase(_NOT_DIVIDING):
            return node("not", node("|", left, p.expression()))
        if member := p.phrase(_MEMBER):
            among = node("is_among", Node(member[2]), left)
            return node("not", among) if member[1] else among
        if p.next in ("in", "=", "==") and p.ahead(1) == "{" and p.ahead(2).isdigit():
            p.position += 2
            values = [p.expression()]
            while p.take(","):
                values.append(p.expression())
            p.expect("}")
            return _one_of(left, values, self._modulus())
        if (chain := self._chain(left)) is not None:
            return chain
        return p.attempt(lambda: self._property(left)) or left

    def _property(self, subject: Expression) -> Expression | None:
        p = self._p
        verb = p.phrase(_IS)
        found: Expression | None = None
        if multiple := p.phrase(_MULTIPLE):
            divisors, word = [p.expression()], "or" if p.next == "or" else "and"
            while (word == "or" or not (verb and verb[1])) and p.next == word and p.phrase(_LISTED):
                divisors.append(p.expression())
            found = joined(word, [node("|", each, subject) for each in divisors])
            found = node("not", found) if multiple[1] else found
        elif p.phrase(_POWER):
            found = node("is_power", subject, p.expression())
        elif p.phrase(_COPRIME):
            found = node("=", node("gcd", subject, p.expression()), Fraction(1))
        elif parts := self._adjectives(subject):
            if p.next in ORDERINGS:
                parts.append(self._about(subject))
            found = joined("and", parts)
            # "Not a square or a cube" is neither.
            while verb and verb[1] and (other := p.attempt(lambda: self._or_also(subject))):
                found = node("or", found, other)
        return node("not", found) if found and verb and verb[1] else found

    def _or_also(self, subject: Expression) -> Expression | None:
        parts = self._adjectives(subject) if self._p.take("or", "nor") else []
        return joined("and", parts) if parts and not _is_variable(self._p.next) else None

    def _adjectives(self, subject: Expression) -> list[Expression]:
        parts: list[Expression] = []
        while adjective := self._p.phrase(_ADJECTIVE):
            part = node(f"is_{''.join(adjective[2].split())}", subject)
            if adjective[1] and adjective[2] == "negative":  # as a bound, it starts a loop at 0
                parts.append(node(">=", subject, ZERO))
            else:
                parts.append(node("not", part) if adjective[1] else part)
        return parts

    def _chain(self, left: Expression) -> Expression | None:
        p, sides, signs = self._p, [left], list[str]()
        while sign := self._sign():
            signs.append(sign)
            sides.append(p.expression())
        if not signs:
            return None
        if signs in (["="], ["=="], ["!="]):
            return self._equation(left, signs[0], sides[1])
        if set(signs) <= {"=", "=="}:
            if (modulus := self._modulus()) is None:
                return Node("=", tuple(sides))
            return joined("and", [node("==", *pair, modulus) for pair in pairwise(sides)])
        return joined("and", _links(sides, signs))

    def _sign(self) -> str | None:
        p = self._p
        if p.next in RELATIONS:
            return p.advance()
        words = _IN_WORDS.items() if p.next.isalpha() else ()
        return next((sign for pattern, sign in words if p.phrase(pattern)), None)

    def _equation(self, left: Expression, sign: str, right: Expression) -> Expression:
        p = self._p
        if sign == "=" and is_symbol(left):
            if listed := p.phrase(_UP_TO):
                return self._in_steps(between(right, left, p.expression()), left, right, listed[0])
            if listed := p.phrase(_ONWARD):
                return self._in_steps(node(">=", left, right), left, right, listed[0])
        if self._is_expected or sign == "==":
            return self._listed(left, sign, right)
        if (modulus := self._modulus()) is not None:
            return _negated(node("==", left, right, modulus), sign)
        return node(sign, left, right)

    def _in_steps(
        self, bounds: Expression, variable: Expression, first: Expression, listed: str
    ) -> Expression:
        """As in k = 1, 3, 5, ..., n."""
        later = list(map(from_decimal, re.findall("[0-9]+", listed)))
        if (start := integer_in(first)) is None or not later:
            return bounds
        steps = {high - low for low, high in pairwise([start, *later])}
        if len(steps) > 1 or (step := steps.pop()) < 1:
            raise self._p.error("the values that it lists do not rise in equal steps")
        return (
            bounds
            if step == 1
            else node("and", bounds, node("==", variable, first, Fraction(step)))
        )

    def _listed(self, left: Expression, sign: str, first: Expression) -> Expression:
        """As in "n == 0 or 3 (mod 4)" and "n = 1, 2"."""
        values = [first]
        while integer_in(values[-1]) is not None and self._p.phrase(_LISTED):
            values.append(self._p.expression())
        modulus = self._modulus()
        is_remainder = name_of(values[-1]) == "mod" and name_of(left) != "mod"
        if is_remainder and modulus is None:
            values[-1], modulus = operands_of(values[-1])
        if modulus is not None and name_of(values[0]) == "list":  # as in {1, 4} mod 5
            values[:1] = operands_of(values[0])
        if modulus is None and sign == "!=" and not values[1:]:
            return node("!=", left, first)
        return _negated(_one_of(left, values, modulus), sign)

    def _modulus(self) -> Expression | None:
        if not self._p.phrase(_MODULUS):
            return None
        modulus = self._p.expression()
        self._p.expect(")")
        return modulus


def _is_variable(token: str) -> bool:
    return len(token) == 1 and token.isalpha()


def _one_of(left: Expression, values: list[Expression], modulus: Expression | None) -> Expression:
    if modulus is None:
        return joined("or", [node("=", left, each) for each in values])
    return joined("or", [node("==", left, each, modulus) for each in values])


def _negated(positive: Expression, sign: str) -> Expression:
    return node("not", positive) if sign == "!=" else positive


def between(low: Expression, variable: Expression, high: Expression) -> Expression:
    if high == INFINITY:
        return node(">=", variable, low)
    return node("and", node("<=", low, variable), node("<=", variable, high))


def _links(sides: list[Expression], signs: list[str]) -> list[Expression]:
    links: list[Expression] = []
    for sign, (left, right) in zip(signs, pairwise(sides), strict=True):
        if sign == "||":  # p^e divides n, and no higher power does
            links += node("|", left, right), node("is_unitary", left, right)
        else:
            links.append(node("=" if sign == "==" else sign, left, right))
    return links
