"""The grammar of an expression. Its text is never handed to Python or to sympy."""

from collections.abc import Collection
from fractions import Fraction

from oeisgen._formulas.patterns import regex
from oeisgen._formulas.syntax import atoms, conditions, ellipses
from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.syntax.relations import ORDERINGS
from oeisgen._formulas.syntax.special import DIFFERENTIAL
from oeisgen._formulas.syntax.tokens import CLOSING, is_letter
from oeisgen._formulas.syntax.words import KEYWORDS
from oeisgen._formulas.tree import Expression, bound_by, joined, node

_MOD = "brackets must show what mod applies to, as in (n + 1) mod 2"
_DIVISION = "brackets must show what is divided by, as in (1/2)*n or 1/(2*n)"
_BITWISE = ("XOR", "OR", "AND", "xor")
_FACTOR = regex(r"[0-9A-Za-z(\[{]")
_OF_A_REMARK = frozenset({*ORDERINGS, "=", "==", "!=", "odd", "even"})


class Parser(Grammar):
    def logic(self) -> Expression:
        return conditions.logic(self)

    def expression(self) -> Expression:
        value = self._remainder()
        while operator := self.take(*_BITWISE):
            value = self.chained(node(f"bit{operator.lower()}", value, self._remainder()))
        return value

    def product(self, unless_binding: Collection[str] = ()) -> Expression:
        """It stops before a sum or a product that binds one of these variables again."""
        factors, gap = [self.signed()], None
        while True:
            if gap is None and ellipses.in_product(self):
                gap = len(factors)
                factors.append(self.signed())
            elif self.next in ("*", "/") or self.begins_factor():
                position, sign = self.position, self.take("*", "/")
                factor = self._divisor() if sign == "/" else self.signed()
                if unless_binding and not bound_by(factor).keys().isdisjoint(unless_binding):
                    self.go_back_to(position)
                    break
                factors.append(node("/", factor) if sign == "/" else factor)
            else:
                break
        return joined("*", factors if gap is None else ellipses.filled(self, "*", factors, gap))

    def signed(self) -> Expression:
        with self.nested():
            if sign := self.take("+", "-"):
                return self.signed() if sign == "+" else node("-", self.signed())
            value = atoms.atom(self)
            if mark := self.take("!", "!!"):
                value = node(mark, value)
            elif not self.is_spaced and self.take("#"):
                value = node("primorial", value)
            return node("^", value, self._exponent(value)) if self.take("^") else value

    def _exponent(self, base: Expression) -> Expression:
        """2^2n may be meant as 2^(2*n), but p^2q is not."""
        exponent = self.signed()
        is_joined = not self.is_spaced and is_letter(self.next)
        are_numbers = isinstance(base, Fraction) and isinstance(exponent, Fraction)
        if is_joined and are_numbers and self.choices.pick("scope of an exponent"):
            return node("*", exponent, self.signed())
        return exponent

    def begins_factor(self) -> bool:
        token = self.next
        if not _FACTOR.match(token):
            return False
        if token in CLOSING:
            return not self.is_aside()
        if token[0].isdigit():
            return not self.previous[0].isdigit()
        if token in _BITWISE or self.sees(DIFFERENTIAL) or self._begins_equation():
            return False
        return self.words.is_mathematical(token, self.is_called)

    def is_aside(self) -> bool:
        inside = self.group()
        if not inside or inside[0] in KEYWORDS or "," in inside:
            return True
        return self.next == "(" and not _OF_A_REMARK.isdisjoint(inside)

    def listed(self) -> Expression:
        closing = CLOSING[self.advance()]
        items = atoms.list_after(self, self.expression())
        self.expect(closing)
        return items

    def _remainder(self) -> Expression:
        total = self._sum()
        while self.take("mod", "modulo"):
            total = self.chained(node("mod", total, self._modulus()))
        return total

    def _sum(self) -> Expression:
        terms, gap = [self._term(is_first=True)], None
        while sign := self.take("+", "-"):
            if self.next == "..." and gap is None:
                if self.ahead(1) == sign:
                    self.position, gap = self.position + 2, len(terms)
                elif omitted := ellipses.higher_powers(self, terms):
                    return node("+", *terms, omitted)
            term = self._term(is_first=False)
            terms.append(term if sign == "+" else node("-", term))
        return joined("+", terms if gap is None else ellipses.filled(self, "+", terms, gap))

    def _term(self, is_first: bool) -> Expression:
        """Readers disagree on how tightly mod binds."""
        term = self.product()
        while self.next in ("mod", "modulo", "%"):
            position, is_percent = self.position, self.advance() == "%"
            modulus = self.signed()
            goes_on = self.next in ("+", "-", "*", "/", "mod") or self.begins_factor()
            is_plain = is_percent or (is_first and not goes_on)
            if not (is_plain or self.ambiguity("mod", _MOD)):
                self.go_back_to(position)
                break
            term = self.chained(node("mod", term, modulus))
            if self.take("*"):
                term = node("*", term, self.product())
        return term

    def _modulus(self) -> Expression:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign == "+" else node("-", self.product()))
        return joined("+", terms)

    def _divisor(self) -> Expression:
        factors = [self.signed()]
        if self.begins_factor() and self.ambiguity("division", _DIVISION):
            while self.begins_factor():
                factors.append(self.signed())
        return joined("*", factors)

    def _begins_equation(self) -> bool:
        """As in "for n > 1 a(n) = ...", which lacks its comma."""
        if not self.is_spaced or self.next not in ("a", "T", "A") or self.ahead(1) != "(":
            return False
        before = self.tokens[max(0, self.position - 2)].text
        return before in ORDERINGS
