"""The grammar of an expression. Its text is never handed to Python or to sympy."""

import re
from collections.abc import Collection
from fractions import Fraction

from oeisgen._formats.text import quoted
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.formula import OF_SEQUENCES
from oeisgen._formulas.syntax import conditions, loops
from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.syntax.tokens import CLOSING
from oeisgen._formulas.syntax.words import KEYWORDS, Vocabulary
from oeisgen._formulas.tree import (
    INFINITY,
    LOOPS,
    ONE,
    Expression,
    Node,
    X,
    is_condition,
    is_symbol,
    joined,
    name_of,
    node,
    nodes_in,
    operands_of,
    symbols_in,
)
from oeisgen._numbers.integers import from_decimal

_MOD = "brackets must show what mod applies to, as in (n + 1) mod 2"
_DIVISION = "brackets must show what is divided by, as in (1/2)*n or 1/(2*n)"
_BRACKETS = "square brackets may mean floor; write floor( ) or round brackets"
_BITWISE = ("XOR", "OR", "AND", "xor")
_SUBSCRIPT_LAST = ("log", "sigma", "Log")  # so log_2(n) is log(n, 2)
_RESERVED = ("list", "Integral", "about", *OF_SEQUENCES)
_INFINITIES = ("oo", "inf", "infinity", "infty")
_COEFFICIENT = re.compile(r"\[ *\(?[qtuvwxyz] *(?:\^[^\[\]=]*)?\] *\*? *[(\[{\w]")
_DERIVATIVE = re.compile(r"(\()?d(?:\^([0-9]))? */ *d([qtuvwxyz])(?:\^[0-9])?(?(1)\))")
_GENERATING_OF = re.compile(r"(?:the +)?(?:([eo])\.)?g\.f\. +(?:of|for) +(A[0-9]{6})")
_BIG_O = re.compile(r"[Oo]\((?![qtxz]\b)")
_PART_OF = re.compile(r"(?i)(?:the +)?(numerator|denominator)s? +of\b")
_COEFFICIENT_OF = re.compile(r"(?i)(?:the +)?coefficient +of +(?=[qtxyz]\b)")
_IN_THE_EXPANSION = re.compile(r"in +(?:(?:the +)?(?:(?:power +)?series +)?expansion +of\b)?")
_DIFFERENTIAL = re.compile(r"d([qtuvwxyz])\b")
_IS_IN_FACTORS = re.compile(r"[0-9A-Za-z(\[{]")


class Parser(Grammar):
    """`names` are those of sequences, besides A-numbers."""

    def __init__(self, text: str, choices: Choices, names: Collection[str] = ()) -> None:
        super().__init__(text, choices, names)
        self._words = Vocabulary([token.text for token in self.tokens], names)

    def logic(self) -> Expression:
        return conditions.logic(self)

    def expression(self) -> Expression:
        value = self._remainder()
        while operator := self.take(*_BITWISE):
            value = node(f"bit{operator.lower()}", value, self._remainder())
        return value

    def product(self, unless_binding: Collection[str] = ()) -> Expression:
        """It stops before a sum or a product that binds one of these variables again."""
        factors = [self.signed()]
        while self.next in ("*", "/") or self._begins_factor():
            position, sign = self.position, self.take("*", "/")
            factor = self._divisor() if sign == "/" else self.signed()
            if _binds(factor, unless_binding):
                self.position = position
                break
            factors.append(node("/", factor) if sign == "/" else factor)
        return joined("*", factors)

    def signed(self) -> Expression:
        with self.nested():
            if sign := self.take("+", "-"):
                return self.signed() if sign == "+" else node("-", self.signed())
            value = self._atom()
            if mark := self.take("!", "!!") or (None if self.is_spaced else self.take("#")):
                value = node("primorial" if mark == "#" else mark, value)
            return node("^", value, self.signed()) if self.take("^") else value

    def is_aside(self) -> bool:
        """Whether the brackets that come next hold a remark, such as (n > 0)."""
        inside = self.group()
        has_relation = (
            not set(inside).isdisjoint(conditions.RELATIONS[:-2])
            or "odd" in inside
            or "even" in inside
        )
        return (
            not inside
            or inside[0] in KEYWORDS
            or "," in inside
            or (has_relation and self.next == "(")
        )

    def listed(self) -> Expression:
        closing = CLOSING[self.advance()]
        items = self._list(self.expression())
        self.expect(closing)
        return items

    def _remainder(self) -> Expression:
        """Readers disagree on how tightly mod binds."""
        terms = [self._term(is_first=True)]
        while sign := self.take("+", "-"):
            if self.next == "..." and self.ahead(1) not in ("+", "-") and _ends_a_series(terms):
                self.advance()
                return node("+", *terms, _omitted(terms[-1]))
            term = self._term(is_first=False)
            terms.append(term if sign == "+" else node("-", term))
        total = joined("+", terms)
        while self.take("mod", "modulo"):
            total = node("mod", total, self._modulus())
        return total

    def _term(self, is_first: bool) -> Expression:
        term = self.product()
        while self.next in ("mod", "modulo", "%"):
            position, is_percent = self.position, self.advance() == "%"
            modulus = self.signed()
            is_alone = is_first and self.next not in ("+", "-", "*", "/", "mod")
            is_alone &= not self._begins_factor()
            if not (is_alone or is_percent or self.ambiguity("mod", _MOD)):
                self.position = position
                break
            term = node("mod", term, modulus)
        return term

    def _modulus(self) -> Expression:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign == "+" else node("-", self.product()))
        return joined("+", terms)

    def _divisor(self) -> Expression:
        factors = [self.signed()]
        if self._begins_factor() and self.ambiguity("division", _DIVISION):
            while self._begins_factor():
                factors.append(self.signed())
        return joined("*", factors)

    def _begins_factor(self) -> bool:
        """Of an implicit product."""
        token = self.next
        if not _IS_IN_FACTORS.match(token):
            return False
        if token in CLOSING:
            return not self.is_aside()
        if token[0].isdigit():
            return not self.tokens[self.position - 1].text[0].isdigit()
        if token in _BITWISE or self.sees(_DIFFERENTIAL) or self._begins_equation():
            return False
        return self._words.is_mathematical(token, self._is_called())

    def _begins_equation(self) -> bool:
        """As in "for n > 1 a(n) = ...", which lacks its comma."""
        if not self.is_spaced or self.next not in ("a", "T", "A") or self.ahead(1) != "(":
            return False
        before = self.tokens[max(0, self.position - 2)].text
        return before in conditions.ORDERINGS

    def _is_called(self) -> bool:
        return self.ahead(1) in ("(", "_") and not self.tokens[self.position + 1].is_spaced

    def _atom(self) -> Expression:
        token = self.next
        if token[:1].isdigit() and token.isascii():
            return self._number()
        if token in CLOSING and not self.sees(_DERIVATIVE):
            return self._bracketed()
        if token in ("|", "#"):
            return self._between_bars()
        if derivative := self.phrase(_DERIVATIVE):
            self.take("*")
            value = self.product()
            for _ in range(int(derivative[2] or 1)):
                value = node("d/d", Node(derivative[3]), value)
            return value
        if not (token[:1].isalpha() and token.isascii()):
            raise self.unexpected("a number, a name or (")
        return self._special_word() or self._named()

    def _number(self) -> Expression:
        whole, _, decimals = self.advance().partition(".")
        value = Fraction(from_decimal(whole + decimals), 10 ** len(decimals))
        if decimals and self.take("..."):
            return node("about", value, Fraction(1, 10 ** len(decimals)))
        if len(decimals) > 3:
            self.choices.guess("its decimals are taken as exact")
        return value

    def _bracketed(self) -> Expression:
        if self.sees(_COEFFICIENT):
            return self._coefficient()
        opening = self.advance()
        inner = conditions.logic(self, is_enclosed=True) if opening == "(" else self._item()
        if opening != "(" and self.next == ",":
            inner = self._list(inner)
        elif opening == "(" and self.take("choose"):
            inner = node("binomial", inner, self.expression())
        self.expect(CLOSING[opening])
        if is_condition(inner) and opening == "[":
            return node("[]", inner)
        if opening == "[" and name_of(inner) != "list" and _has_division(inner):
            return inner if self.ambiguity("brackets", _BRACKETS) else node("floor", inner)
        return inner

    def _item(self) -> Expression:
        """Within square brackets, "=" compares."""
        has_relation = any(self.ahead(count) in ("==", "!=") for count in range(8))
        found = self.attempt(lambda: conditions.condition(self)) if has_relation else None
        return conditions.logic(self, is_enclosed=True) if found is None else found

    def _list(self, first: Expression) -> Expression:
        items = [first]
        while self.take(","):
            items.append(Node("etc") if self.take("...", "..") else self.expression())
        return node("list", *items, *[Node("etc")] * bool(self.take("...")))

    def _coefficient(self) -> Expression:
        self.advance()
        powers = self.product()
        self.expect("]")
        factors = operands_of(powers) if name_of(powers) == "*" else (powers,)
        scales = [operands_of(each)[0] for each in factors if name_of(each) == "/"]
        pairs = [
            operands_of(each) if name_of(each) == "^" else (each, ONE)
            for each in factors
            if name_of(each) != "/"
        ]
        if len(pairs) != 1 or not is_symbol(pairs[0][0]):
            raise self.error("only the coefficient of a power of one variable is known")
        body = loops.with_scope(self, [name_of(pairs[0][0])])
        return joined("*", [*scales, node("[^]", *pairs[0], body)])

    def _between_bars(self) -> Expression:
        is_count = self.advance() == "#"
        value = loops.counted_set(self) if self.next == "{" else node("abs", self.expression())
        if not is_count:
            self.expect("|")
        return value

    def _special_word(self) -> Expression | None:
        word = self.next.lower()
        if word in (*_INFINITIES, "zero"):
            self.advance()
            return Fraction() if word == "zero" else INFINITY
        if word in ("lim", "limit", "liminf", "limsup") or self.sees(_BIG_O):
            raise self.error("it is asymptotic, which no term can refute")
        if other := self.phrase(_GENERATING_OF):
            return node("egf" if other[1] == "e" else "gf", Node(other[2]))
        if part := self.phrase(_PART_OF):
            return node(part[1].lower(), self.expression())
        if self.phrase(_COEFFICIENT_OF):
            variable, exponent = Node(self.advance()), self.signed() if self.take("^") else ONE
            if not self.phrase(_IN_THE_EXPANSION):
                raise self.unexpected("in")
            return node("[^]", variable, exponent, self.expression())
        if word in ("integral", "int"):
            return self._integral()
        if word in ("sum", "prod", "product") and self.ahead(1) in ("_", *CLOSING):
            return loops.loop(self)
        if word in loops.KINDS:
            return self.attempt(lambda: loops.loop(self))
        return self.attempt(lambda: loops.loop_in_words(self)) if len(word) > 2 else None

    def _integral(self) -> Expression:
        self.advance()
        if self.next == "_" or (self.next in CLOSING and "=" in self.group()):
            raise self.error("a definite integral cannot be tested")
        body = self.expression()
        differential = self.phrase(_DIFFERENTIAL)
        return node("Integral", Node(differential[1]) if differential else X, body)

    def _named(self) -> Expression:
        name = self.next
        if not self._words.is_mathematical(name, self._is_called()):
            raise self.error(f"unknown name {quoted(name)}")
        if letters := self._words.as_letters(name):
            self._split_token(letters)
        name = self.advance()
        if name in (*LOOPS, *_RESERVED):  # a call must not pass for one of the tree's own nodes
            name = name.lower() if name in LOOPS else name.upper()
        subscripts = self._subscripts() if self.take("_") else []
        primes = 0
        while self.next == "'" and self.ahead(1) != "s" and self.advance():
            primes += 1
        power = self._function_power(name)
        arguments = self._arguments(name, is_sure=bool(subscripts or primes))
        is_last = name in _SUBSCRIPT_LAST
        value = node(name, *([*arguments, *subscripts] if is_last else [*subscripts, *arguments]))
        for _ in range(primes):
            if arguments and not is_symbol(arguments[0]):
                raise self.error("a derivative is known only at the variable itself")
            value = node("d/d", arguments[0] if arguments else X, value)
        return value if power is None else node("^", value, power)

    def _split_token(self, letters: tuple[str, str]) -> None:
        token = self.tokens[self.position]
        second = token._replace(text=letters[1], start=token.start + 1, is_spaced=False)
        self.tokens[self.position : self.position + 1] = token._replace(text=letters[0]), second
        self.choices.guess(f"{token.text} is taken for a product")

    def _subscripts(self) -> list[Expression]:
        if self.next in CLOSING:
            return self._within_brackets()
        if not self.next.isalnum():
            raise self.unexpected("a subscript")
        return [self._number() if self.next[0].isdigit() else Node(self.advance())]

    def _function_power(self, name: str) -> Expression | None:
        """As in sin^2(x)."""
        is_there = self.next == "^" and self.ahead(1).isdigit() and self.ahead(2) == "("
        if not (is_there and self._words.is_function(name)):
            return None
        if len(name) in (1, 7):
            self.choices.guess(f"{name}^{self.ahead(1)} may be an iterate")
        self.advance()
        return self._number()

    def _arguments(self, name: str, is_sure: bool) -> list[Expression]:
        is_function = self._words.is_function(name)
        if self.next in ("(", "[") and not (
            self.is_spaced and not (is_function and self.next == "(")
        ):
            if self.ahead(1) == ")":
                self.position += 2
            elif is_function or is_sure or "," in self.group():
                return self._within_brackets()
        elif self._words.may_lack_brackets(name) and self._begins_factor():
            return [self.signed()]
        return []

    def _within_brackets(self) -> list[Expression]:
        closing, arguments = CLOSING[self.advance()], [self._argument()]
        while self.take(",", ";"):
            arguments.append(self._argument())
        self.expect(closing)
        return arguments

    def _argument(self) -> Expression:
        if self.next == "[" and self.ahead(1) == "]":
            self.position += 2
            return Node("list")
        is_list = self.next in ("[", "{") and self.tokens[self.position - 1].text in "([,;"
        if is_list and "," not in self.group() and self._words.has_hypergeometric:
            return node("list", *self._within_brackets())
        return conditions.logic(self, is_enclosed=True)


def _binds(factor: Expression, variables: Collection[str]) -> bool:
    is_loop = name_of(factor) in (*LOOPS, "[^]")
    return is_loop and not symbols_in(operands_of(factor)[0]).keys().isdisjoint(variables)


def _has_division(expression: Expression) -> bool:
    """Otherwise it is most likely an integer, and square brackets only group."""
    return any(each.name in ("/", "sqrt", "log") for each in nodes_in(expression))


def _ends_a_series(terms: list[Expression]) -> bool:
    """Whether "+ ..." follows a few monomials, and so stands for the higher powers."""
    names = {each.name for term in terms for each in nodes_in(term)}
    letters = names - {"*", "/", "-", "^", "!"}
    return len(terms) > 3 and len(letters) == 1 and letters <= set("qtxz")


def _omitted(last: Expression) -> Expression:
    [variable] = symbols_in(last) or ["x"]
    return node("O", node("*", last, Node(variable)))
