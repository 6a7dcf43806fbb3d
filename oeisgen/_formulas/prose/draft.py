"""What has been read of a line so far, and what that makes of the next statement."""

from fractions import Fraction

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import SUBJECT, Formula, Topic
from oeisgen._formulas.prose.scopes import Condition, Statement, attach_conditions
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.tree import (
    Expression,
    Node,
    is_a_number,
    is_call,
    is_symbol,
    name_of,
    nodes_in,
    operands_of,
)
from oeisgen._formulas.values.functions import is_function_name

USUAL_SERIES_LETTERS = frozenset("qtxyz")


class Draft:
    def __init__(self, parser: Parser, topic: Topic) -> None:
        self.parser, self.topic, self.formula = parser, topic, Formula()
        self.items: list[Statement | Condition] = []
        self.sentence = 0
        self.part = 0  # it counts semicolons too
        self.left: Expression | None = topic.value  # that which a bare expression continues
        self.is_labelled = False  # "G.f.:" has been met
        self.is_awaited = True  # a bare expression would be a claim here
        self.is_defining = False  # as after "where"
        self.is_otherwise = False  # the next statement is for the remaining cases
        self.follows_on = False  # what comes next goes on from a statement
        self.is_adjacent = False  # and not even a comma parts them

    @property
    def last_statement(self) -> Statement | None:
        return next((each for each in reversed(self.items) if isinstance(each, Statement)), None)

    def add(self, tree: Expression) -> None:
        left = operands_of(tree)[0] if name_of(tree) == "=" else None
        statement = Statement(tree, self.sentence, self.part, is_otherwise=self.is_otherwise)
        if left is not None and _is_spelt_out(tree):
            self.formula.aliases.pop(name_of(left), None)  # it overrules a label
            statement.is_definition = True
        elif left is not None:
            statement.is_definition = self._is_helper(left, tree)
        last = self.last_statement
        if last and (last.part == self.part or last.sentence != self.sentence):
            self.formula.has_exceptions = True
        self.items.append(statement)
        self.left = left
        self.is_awaited = self.is_otherwise = False
        self.follows_on = self.is_adjacent = True

    def add_condition(self, tree: Expression, is_case: bool) -> None:
        leads = not self.follows_on or self.parser.next in (":", "then")
        self.items.append(
            Condition(tree, self.sentence, self.part, leads, is_case, self.is_adjacent)
        )
        self.is_adjacent = False

    def await_value_of(self, left: Expression) -> None:
        self.left, self.is_awaited = left, True

    def speak_of_column(self, which: str) -> None:
        if not self.topic.is_table:
            raise self.parser.error("it speaks of a column, but the entry is no table")
        self.formula.column = index_named(which)

    def note_unread(self, error: UnreadError) -> None:
        self.formula.unread = self.formula.unread or error

    def drop_sentence(self) -> None:
        self.items = [item for item in self.items if item.sentence != self.sentence]

    def mentions_subject(self, tree: Expression) -> bool:
        own = {*self.topic.letters, *self.formula.aliases, "A"}
        return any(
            each.name in own and (each.operands or each.name.isupper()) for each in nodes_in(tree)
        )

    def finished(self) -> Formula:
        formula = self.formula
        if not attach_conditions(self.items, self.parser.choices.is_strict):
            self.note_unread(UnreadError("a condition belongs to no claim"))
            return formula
        statements = [item for item in self.items if isinstance(item, Statement)]
        formula.claims = [each.claim for each in statements if not each.is_definition]
        formula.definitions = [each.claim for each in statements if each.is_definition]
        return formula

    def _is_helper(self, left: Expression, equation: Expression) -> bool:
        """Whether an equation defines its left side, rather than claim something of it."""
        name, arguments = name_of(left), operands_of(left)
        if not (is_call(left) or is_symbol(left)) or name in ("n", "constant", "nth"):
            return False
        if name in ("Pi", "e") and not self.is_defining and self.mentions_subject(equation):
            return False
        alias = self.formula.aliases.get(name)
        if name.endswith("gf") or (alias and SUBJECT in alias.operands):
            return False
        if name == "A" and not self.topic.is_table and not self.is_defining:
            is_of_series = USUAL_SERIES_LETTERS.issuperset(map(name_of, arguments))
            return not (is_of_series and (self.is_labelled or arguments))
        if name in self.topic.letters:
            is_cell = len(arguments) == 2 and self.topic.is_table
            is_term = name == "a" and len(arguments) == 1
            return not (is_cell or is_term or len(name) > 1)
        is_sequence = is_a_number(name) or name in self.topic.names
        if is_sequence or (is_function_name(name) and is_call(left)):
            return self.is_defining and not self.mentions_subject(equation)
        return True


def index_named(word: str) -> Expression:
    """That of a row or a column: a number or a letter."""
    return Fraction(word) if word.isdigit() else Node(word)


def _is_spelt_out(equation: Expression) -> bool:
    """As in A(x) = Sum_{n>=0} a(n)*x^n/n!^2."""
    left, right = operands_of(equation)[:2]
    name, arguments = name_of(left), operands_of(left)
    if len(name) != 1 or name == "a" or not arguments:
        return False
    if not all(is_symbol(each) and name_of(each) in USUAL_SERIES_LETTERS for each in arguments):
        return False
    names = {each.name for each in nodes_in(right)}
    return {"Sum", "a"} <= names and name not in names
