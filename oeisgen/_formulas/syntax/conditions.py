"""Conditions: their subjects, and the "and" and "or" that join them."""

from oeisgen._formulas.patterns import regex
from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.syntax.predicates import ADJECTIVE, adjectives, predicate
from oeisgen._formulas.syntax.relations import ORDERINGS, RELATIONS
from oeisgen._formulas.syntax.tokens import is_letter
from oeisgen._formulas.tree import (
    ONE,
    Expression,
    Node,
    conjuncts_of,
    is_a_number,
    is_call,
    is_condition,
    is_symbol,
    joined,
    name_of,
    node,
    operands_of,
)

_MOST_VARIABLES = 6  # before one condition on them all


_CONNECTIVES = {"and": ("and", "&", "&&"), "or": ("or",)}
_ARE_COPRIME = regex(r"([a-z]) *(?:,|and) *([a-z]) +(?:are +)?(?:coprime|relatively +prime)\b")
_QUANTIFIER = regex(r"(?:(?:all|any|every|each|integers?) +)+")
_IFF = regex(r",? *(?:iff\b|<=>|if +and +only +if\b)")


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
            return node("=", node("gcd", Node(pair[1]), Node(pair[2])), ONE)
        if self._is_implied and self._subject is not None:
            self._is_implied = False
            return self._about(self._subject)
        if p.sees(ADJECTIVE):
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
        while p.phrase(ADJECTIVE):
            pass
        if is_letter(p.next):
            self._subject = p.expression()
        if self._subject is None:
            raise p.unexpected("a variable")
        end, p.position = p.position, start
        parts = adjectives(p, self._subject)
        p.position = end
        if not parts:
            raise p.unexpected("a property")
        if p.next in RELATIONS:
            parts.append(self._about(self._subject))
        return joined("and", parts)

    def _several_variables(self) -> Expression | None:
        """As in "n, k >= 0"."""
        p, variables = self._p, list[Expression]()
        while is_letter(p.next) and len(variables) <= _MOST_VARIABLES:
            variables.append(Node(p.advance()))
            if not p.take(",", "and"):
                break
        if not self._is_expected or not 1 < len(variables) <= _MOST_VARIABLES:
            return None
        return joined("and", parts) if (parts := self._same_of(variables)) else None

    def _about(self, subject: Expression) -> Expression:
        return predicate(self._p, subject, self._is_expected)
