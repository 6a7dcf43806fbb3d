"""A line as claims and definitions: where each begins, and what the words between them do."""

import re
from collections.abc import Callable, Collection
from fractions import Fraction
from typing import NamedTuple

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import SUBJECT, Formula
from oeisgen._formulas.prose import phrases
from oeisgen._formulas.prose.scopes import Condition, Statement, attach_conditions
from oeisgen._formulas.prose.trimming import trimmed
from oeisgen._formulas.syntax.conditions import condition
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.syntax.tokens import HopelessError
from oeisgen._formulas.tree import (
    ONE,
    Expression,
    K,
    N,
    Node,
    is_a_number,
    is_call,
    is_condition,
    is_symbol,
    name_of,
    node,
    nodes_in,
    operands_of,
    substituted,
    symbols_in,
)
from oeisgen._formulas.values.functions import is_function_name

_CASE_WORDS = ("if", "If", "when", "When", "whenever", "unless", "except")
_RANGE_WORDS = ("for", "For")
_DEFINING_WORDS = ("where", "with", "With", "let", "Let", "here", "Here", "Define", "define", "Set")
_OTHERWISE = ("otherwise", "Otherwise", "else", "Else", "elsewhere")
_STOPS = (".", ";", "")
_COLUMN = re.compile(r"(?:column +)?k *= *([0-9]+) *:")
_SEVERAL_BOUNDED = re.compile(r"[a-z](?: *, *[a-z])+ *[<>]")
_EXCEPT = re.compile(r"[Ee]xcept(?: +(?:for|when|if|at|that))?")
_LABEL = re.compile(r"(?:[A-Za-z][A-Za-z'-]* +)*[A-Za-z][a-z]+ *:")
_NARROWING = re.compile(r"(?i)\b(column|row|diagonal|odd|even|prime|if|without|shift|offset)")
_MULTIPLICATIVE = {
    "multiplicative": "{0}(n) = Product_{{p^e || n}} {0}(p^e)",
    "additive": "{0}(n) = Sum_{{p^e || n}} {0}(p^e)",
    "fully multiplicative": "{0}(n) = Product_{{p^e || n}} {0}(p)^e",
    "fully additive": "{0}(n) = Sum_{{p^e || n}} {0}(p)*e",
}


class Topic(NamedTuple):
    """What a line is about. `names` are those of drafts; `letters` those that it goes by."""

    letters: Collection[str] = ("a",)
    is_table: bool = False
    is_constant: bool = False
    names: Collection[str] = ()

    @property
    def value(self) -> Expression:
        """What a bare expression is equal to."""
        if self.is_constant:
            return node("constant", SUBJECT)
        return node("a", N, K) if self.is_table else node("a", N)


def read_formula(text: str, topic: Topic, choices: Choices) -> Formula:
    """A sentence that is not understood is left out, and the first such is noted."""
    text, has_aside = trimmed(text)
    if has_aside:
        choices.guess("a remark in brackets is passed over")
    return _Reader(Parser(text, choices, topic.names), topic).formula()


class _Reader:
    def __init__(self, parser: Parser, topic: Topic) -> None:
        self._p, self._topic, self._formula = parser, topic, Formula()
        self._items: list[Statement | Condition] = []
        self._sentence = self._part = 0
        self._is_defining = self._is_otherwise = self._follows_on = self._is_adjacent = False
        self._left: Expression | None = topic.value  # that which a bare expression continues
        self._is_awaited = True  # a bare expression would be a claim here
        self._generating: Node | None = None  # what the latest label names
        self._steps: list[Callable[[], object]] = [
            self._punctuation,
            self._generating_label,
            self._set_phrase,
            self._keyword,
            self._explanation,
            self._words,
        ]

    def formula(self) -> Formula:
        p, formula = self._p, self._formula
        while p.next:
            try:
                if not any(step() for step in self._steps):
                    self._mathematics_or_remark()
            except UnreadError as error:
                formula.unread = formula.unread or error
                self._give_up_sentence(is_all=isinstance(error, HopelessError))
        if attach_conditions(self._items, p.choices.is_strict):
            formula.unread = formula.unread or UnreadError("a condition belongs to no claim")
            self._items = []
        for item in self._items:
            if isinstance(item, Statement):
                (formula.definitions if item.is_definition else formula.claims).append(item.claim)
        return formula

    def _give_up_sentence(self, is_all: bool) -> None:
        self._items = [item for item in self._items if item.sentence != self._sentence]
        while self._p.next and (is_all or not self._is_at_full_stop()):
            self._p.advance()

    def _is_at_full_stop(self) -> bool:
        p = self._p
        return p.next == "." and p.tokens[p.position + 1].is_spaced and len(p.ahead(-1)) != 1

    def _punctuation(self) -> bool:
        mark = self._p.take(".", ";", ",", ":", ")", "]", "}")
        if (
            mark is None
            and self._p.next in ("(", "[", "{")
            and self._p.is_aside()
            and not self._is_awaited_list()
        ):
            mark = self._p.advance()
        if mark in (".", ";"):
            self._sentence, self._part = self._sentence + (mark == "."), self._part + 1
            self._is_defining &= mark == ";"
            self._is_awaited = mark == ";" and self._p.choices.is_strict
            self._left = self._topic.value if self._is_awaited else self._left
        self._follows_on &= mark not in (".", ";")
        self._is_adjacent &= mark is None
        return mark is not None

    def _is_awaited_list(self) -> bool:
        return {"=", "<", ">", "<=", ">=", "odd", "even", "mod"}.isdisjoint(self._p.group())

    def _keyword(self) -> bool:
        p = self._p
        if p.take(*_DEFINING_WORDS):
            self._is_defining = True
        elif p.next in _OTHERWISE:
            self._otherwise()
        elif p.next in ("except", "Except"):
            p.phrase(_EXCEPT)
            self._mathematics() if p.ahead(1) == "(" else self._condition("unless")
        elif p.next in (*_CASE_WORDS, *_RANGE_WORDS) and not (
            p.next == "if" and p.ahead(1) == "(" and not self._follows_on and "," in p.group(1)
        ):
            self._condition(p.advance().lower())
        elif p.take("then", "Then"):
            self._is_awaited, self._is_defining, self._follows_on = True, False, False
        else:
            return False
        return True

    def _otherwise(self) -> None:
        p = self._p
        p.advance()
        last = self._items[-1] if self._items else None
        is_trailing = p.next in (*_STOPS, ",", "where", "with", "for", "and")
        if isinstance(last, Statement) and is_trailing and p.ahead(-2) not in (",", ";", "."):
            last.is_otherwise = True
        else:
            self._is_otherwise = self._is_awaited = True
            self._follows_on = False

    def _condition(self, word: str) -> None:
        if word == "for" and (line := self._p.phrase(phrases.LINE)):
            if "column" not in line[0].lower() or not (line["which"] or "k").isalnum():
                raise self._p.error("it speaks of one row")
            self._column(line["which"] or "k")
            return
        tree = condition(self._p)
        self._add_condition(node("not", tree) if word == "unless" else tree, word != "for")

    def _add_condition(self, tree: Expression, is_case: bool) -> None:
        leads = not self._follows_on or self._p.next in (":", "then")
        self._items.append(
            Condition(tree, self._sentence, self._part, leads, is_case, self._is_adjacent)
        )
        self._is_adjacent = False

    def _column(self, which: str) -> None:
        if not self._topic.is_table:
            raise self._p.error("it speaks of a column, but the entry is no table")
        self._formula.column = Fraction(which) if which.isdigit() else Node(which)

    def _words(self) -> bool:
        p = self._p
        if filler := p.phrase(phrases.FILLER):
            self._follows_on &= filler[0].lower() not in ("and", "or", "thereafter")
            return True
        if self._topic.is_table and (column := p.phrase(_COLUMN)):
            self._column(column[1])
            return True
        if p.phrase(phrases.IN_POWERS) or (self._items and p.phrase(phrases.REFERENCE)):
            return True
        if self._topic.is_table and p.phrase(phrases.TABLE):
            return True
        if not self._follows_on and (label := p.sees(_LABEL)) and not _NARROWING.search(label[0]):
            p.choices.guess("a label is passed over")
            return bool(p.phrase(_LABEL))
        return False

    def _set_phrase(self) -> bool:
        p = self._p
        if len(p.next) < 3 and p.ahead(1) not in ("is", "(", "bisection"):
            return False
        if p.phrase(phrases.EQUALS) or (self._topic.is_constant and p.phrase(phrases.CONSTANT)):
            self._left, self._is_awaited = self._topic.value, True
        elif words := p.phrase(phrases.MULTIPLICATIVE):
            self._multiplicative(words)
        elif period := p.phrase(phrases.PERIODIC):
            later = node("a", node("+", N, Fraction(period[1])))
            self._add(node("=", later, node("a", N)))
        elif self._topic.is_table and (riordan := p.phrase(phrases.RIORDAN)):
            self._riordan(is_exponential=bool(riordan[1]))
        elif listings := p.attempt(self._transform):
            sides = [node("a", N) if each == SUBJECT else node("nth", each, N) for each in listings]
            self._add(node("=", *sides))
        else:
            return False
        return True

    def _riordan(self, is_exponential: bool) -> None:
        series = operands_of(self._p.listed())
        if len(series) != 2:
            raise self._p.error("a Riordan array has two series")
        x = Node(next(iter(symbols_in(series[1])), "x"))
        column = node(
            "*", series[0], node("^", series[1], K), *[node("/", node("!", K))] * is_exponential
        )
        self._add(
            node("=", node("column_egf" if is_exponential else "column_gf", SUBJECT, K, x), column)
        )

    def _transform(self) -> tuple[Expression, Expression] | None:
        self._p.phrase(re.compile(r"a\(n\) *(?:=|is\b)"))
        return phrases.transform_claim(self._p)

    def _multiplicative(self, words: re.Match[str]) -> None:
        name, kind = words["name"] or "a", "fully " * bool(words["fully"]) + words["kind"].lower()
        if name == "a":
            rule = Parser(_MULTIPLICATIVE[kind].format("a"), Choices()).logic()
            self._add(rule)
            self._items.append(
                Condition(node(">=", N, ONE), self._sentence, self._part, False, True)
            )
            self._part += 1
        elif kind == "multiplicative":
            self._formula.multiplicative.add(name)
        else:
            raise self._p.error(f"a helper that is {kind} is not known")

    def _generating_label(self) -> bool:
        p, start = self._p, self._p.position
        if self._is_defining and p.ahead(-1) not in ("with", "and", ".", ",", ";"):
            return False
        line = p.phrase(phrases.LINE) if self._topic.is_table else None
        expansion = None if self._topic.is_constant else p.phrase(phrases.EXPANSION)
        label = p.phrase(phrases.GENERATING)
        if not (label or expansion):
            p.position = start
            return False
        kind = phrases.generating_kind(label) if label else "gf"
        if not label and re.search(r"exp|sin|cos|tan|log|sec", p.text):
            kind = ("gf", "egf")[p.choices.pick("expansion")]
        p.phrase(phrases.OF_THE_WHOLE)
        line = line or (p.phrase(phrases.LINE) if self._topic.is_table else None)
        target = node(kind, SUBJECT)
        if line:
            which = line["nth"] or line["which"]
            index = Fraction(which) if which.isdigit() else Node(which)
            target = node(f"{(line['of'] or line['kind']).lower()}_{kind}", SUBJECT, index)
        self._generating, self._left, self._is_defining = target, target, False
        self._is_awaited, self._follows_on = True, False
        p.take(":", "is", "=")
        self._name_of_generating(target)
        return True

    def _name_of_generating(self, target: Node) -> None:
        """As in "G.f. A(x) satisfies", "G.f.: A(x) = ..." and "G.f. g: g(x) = ..."."""
        p = self._p
        name = re.compile(
            r"([A-Za-z][A-Za-z]?) *(\([qtuvwxyz](?:[,;] *[qtuvwxyz])?\))? *"
            r"(?:(?==(?!=))|(?=satisf|is\b|such)|(:)|(?=,? *where +\1\b))"
        )
        if (named := p.sees(name)) and named[1] not in "qtxyz":
            self._formula.aliases[named[1]] = target
            if not p.text[named.end() :].startswith("="):
                p.phrase(name)
                self._is_awaited = p.take("is") is not None or bool(named[3])
        elif "A" not in self._formula.aliases:
            self._formula.default_generating = target

    def _explanation(self) -> bool:
        p = self._p
        if not self._is_defining or not (explained := p.sees(phrases.EXPLAINED)):
            return False
        names = re.findall(
            r"(?<![\w(,])[A-Za-z][A-Za-z0-9]*", re.sub(r"\(.*?\)|_\w+", "", explained["names"])
        )
        meaning = phrases.meaning_of(explained["words"])
        is_cubic = meaning == Node("cubic")
        is_of_series = meaning is not None and bool(meaning.operands)
        own = ("a", "n", "k", *(() if is_of_series else self._topic.letters))
        if any(name in own for name in names) and not is_cubic:
            return False
        p.phrase(phrases.EXPLAINED)
        if is_cubic:
            self._formula.aliases |= {name: Node(f"cubic{name}") for name in names if name in "abc"}
            return True
        for name in names:
            if is_a_number(name) or (meaning and not meaning.name):
                continue
            is_standard = is_function_name(name) and not is_a_number(explained["words"].strip())
            if meaning and not names[1:] and not is_standard and meaning.name != name:
                self._formula.aliases[name] = meaning
            elif not is_standard:
                self._formula.described.add(name)
            if (
                not meaning
                or names[1:]
                or meaning.operands
                or (is_a_number(meaning.name) and len(explained["words"]) > 9)
            ):
                p.choices.guess(f"{name} is explained in words")
        return True

    def _mathematics_or_remark(self) -> None:
        """After "where", words that hold no formula can only explain something."""
        p, start = self._p, self._p.position
        try:
            self._mathematics()
        except UnreadError as error:
            end, p.position = p.position, start
            is_in_words = bool(
                re.search("[A-Za-z]{3,} +[A-Za-z]{2}", p.text[p.tokens[start].start :][:60])
            )
            if isinstance(error, HopelessError) or not (
                self._is_defining and is_in_words and p.phrase(phrases.REMARK)
            ):
                p.position = end
                raise
            p.choices.guess("a remark is passed over")

    def _mathematics(self) -> None:
        p = self._p
        if p.take("="):  # it goes on with a chain
            self._is_awaited = True
        tree = condition(p) if p.sees(_SEVERAL_BOUNDED) else p.logic()
        if name_of(tree) == "=" and p.next == "," and p.attempt(lambda: self._respectively(tree)):
            return
        if not is_condition(tree):
            is_case = (
                p.next in (*_CASE_WORDS, *_RANGE_WORDS, *_OTHERWISE) or p.ahead(1) in _CASE_WORDS
            )
            if self._left is None or not (self._is_awaited or is_case):
                raise p.unexpected("an operator or =") if p.next else p.error("it is no equation")
            tree = node("=", self._left, tree)
        elif name_of(tree) == "=" and self._is_awaited and self._continues_label(tree):
            tree = node("=", self._left or SUBJECT, *operands_of(tree))
        if p.next and (p.next[0].isdigit() or not (p.next[0].isalpha() or p.next in ".,;:()[]}")):
            raise p.unexpected("an operator or the end")
        if self._is_a_condition(tree):
            self._add_condition(tree, is_case=False)
        else:
            self._add(tree)

    def _respectively(self, equation: Expression) -> bool | None:
        """As in "Sum_{k} T(n,k)*x^k = A000007(n), A000142(n) for x = 0, 1"."""
        p, (left, *values) = self._p, operands_of(equation)
        if "respectively" not in p.text:
            return None
        while p.ahead(1) != "for" and p.take(","):
            values.append(p.expression())
        p.take(",")
        p.expect("for")
        variable, cases = Node(p.advance()), list[Expression]()
        while p.ahead(1) != "respectively" and p.take("," if cases else "="):
            cases.append(p.expression())
        p.take(",")
        p.expect("respectively")
        for value, case in zip(values, cases, strict=True) if len(values) == len(cases) else ():
            self._add(node("=", substituted(left, variable, case), value))
        return len(values) == len(cases) or None

    def _continues_label(self, equation: Expression) -> bool:
        """As after "G.f.:" and "Equals", unless the equation has the subject in it already."""
        is_labelled = self._generating is not None or self._p.text.lstrip()[:3] in ("Equ", "Dec")
        names = {each.name for each in nodes_in(equation)}
        own = {*self._formula.aliases, *(["A"] if self._generating else self._topic.letters)}
        return is_labelled and names.isdisjoint(own) and not self._is_defining

    def _is_a_condition(self, tree: Expression) -> bool:
        if self._mentions_subject(tree):
            return False
        if name_of(tree) != "=":
            return bool(symbols_in(tree))
        claims = [each.tree for each in self._items if isinstance(each, Statement)]
        indices = {name for each in claims[-1:] for name in symbols_in(operands_of(each)[0])}
        return is_symbol(left := operands_of(tree)[0]) and name_of(left) in indices & {"n", "k"}

    def _mentions_subject(self, tree: Expression) -> bool:
        own = {*self._topic.letters, *self._formula.aliases, "A"}
        return any(
            each.name in own and (each.operands or each.name.isupper()) for each in nodes_in(tree)
        )

    def _add(self, tree: Expression) -> None:
        left = operands_of(tree)[0] if name_of(tree) == "=" else None
        statement = Statement(tree, self._sentence, self._part, is_otherwise=self._is_otherwise)
        if left is not None and _is_spelt_out(tree):  # which overrules a label
            self._formula.aliases.pop(name_of(left), None)
        statement.is_definition = left is not None and (
            _is_spelt_out(tree) or self._is_helper(left, tree)
        )
        earlier = [each for each in self._items if isinstance(each, Statement)][-1:]
        self._formula.has_exceptions |= any(
            each.part == self._part or each.sentence != self._sentence for each in earlier
        )
        self._items.append(statement)
        self._is_adjacent = True
        self._left, self._is_awaited, self._is_otherwise, self._follows_on = (
            left,
            False,
            False,
            True,
        )

    def _is_helper(self, left: Expression, equation: Expression) -> bool:
        name = name_of(left)
        if not (is_call(left) or is_symbol(left)) or name in ("n", "constant", "nth"):
            return False
        alias = self._formula.aliases.get(name)
        if name.endswith("gf") or (alias and SUBJECT in alias.operands):
            return False
        if name == "A" and not self._topic.is_table and not self._is_defining:
            arguments = set(map(name_of, operands_of(left)))
            return not (arguments <= set("qtxyz") and (self._generating or arguments))
        if name in self._topic.letters:
            is_cell = len(operands_of(left)) == 2 and self._topic.is_table
            return not (is_cell or (name == "a" and len(operands_of(left)) == 1) or len(name) > 1)
        if (
            is_a_number(name)
            or name in self._topic.names
            or (is_function_name(name) and is_call(left))
        ):
            return self._is_defining and not self._mentions_subject(equation)
        return True


def _is_spelt_out(equation: Expression) -> bool:
    """As in A(x) = Sum_{n>=0} a(n)*x^n/n!^2."""
    left, right = operands_of(equation)[:2]
    is_named = len(name_of(left)) == 1 and name_of(left) != "a" and bool(operands_of(left))
    is_of_series = is_named and all(
        name_of(each) in "qtxyz" and is_symbol(each) for each in operands_of(left)
    )
    names = {each.name for each in nodes_in(right)}
    return is_of_series and {"Sum", "a"} <= names and name_of(left) not in names
