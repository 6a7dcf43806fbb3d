"""A formula with its names settled: the subject is `a`, and no function lacks its arguments."""

from dataclasses import replace

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import GENERATING, OF_SEQUENCES, SUBJECT, Claim, Formula
from oeisgen._formulas.prose.reading import Topic
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.terms import Resolver
from oeisgen._formulas.tree import (
    Expression,
    K,
    N,
    Node,
    is_a_number,
    is_symbol,
    name_of,
    node,
    nodes_in,
    operands_of,
    symbols_in,
)
from oeisgen._formulas.values.functions import function_named, is_function_name

SERIES_LETTERS = "xqztyuvw"

_ROOTS_OF_MINUS_1 = [Parser(text, Choices()).logic() for text in ("sqrt(-1)", "(-1)^(1/2)")]


def resolved(
    formula: Formula, borrowed: list[Formula], topic: Topic, resolve: Resolver, choices: Choices
) -> Formula:
    """A name that it uses and does not define may be `borrowed` from another line."""
    formula = replace(formula, definitions=list(formula.definitions), aliases=dict(formula.aliases))
    _borrow(formula, borrowed, topic, choices)
    if topic.is_constant:
        _take_for_constant(formula, topic, choices)
    elif not formula.claims and len(formula.definitions) == 1:
        _take_for_subject(formula, choices)
    definitions, claims = _split_definitions(formula, resolve)
    formula.definitions = definitions
    names = _Names(formula, topic, resolve, choices)
    formula.claims = [names.in_claim(each) for each in (*formula.claims, *claims)]
    formula.definitions = [names.in_claim(each, is_definition=True) for each in definitions]
    for name in formula.multiplicative:
        formula.definitions = _as_multiplicative(name, formula.definitions)
    return formula


def _take_for_constant(formula: Formula, topic: Topic, choices: Choices) -> None:
    """An equation that does not name the constant most likely has it for its value."""
    [first, *others] = [*formula.claims, *formula.definitions] or [Claim(SUBJECT)]
    names = {each.name for claim in (first, *others) for each in nodes_in(claim.statement)}
    if name_of(first.statement) == "=" and names.isdisjoint(topic.letters):
        choices.guess("it may be of another number")
        sides = operands_of(first.statement)
        claim = first._replace(statement=node("=", topic.value, *sides[not formula.claims :]))
        formula.claims = [claim, *formula.claims[1:]]


def _take_for_subject(formula: Formula, choices: Choices) -> None:
    """A line that seems only to define G(x) or f(n) most likely means the sequence by it."""
    [definition] = formula.definitions
    (name, count), left = _head(definition), operands_of(definition.statement)[0]
    letters = "".join(map(name_of, operands_of(left)))
    if count and (letters in ("n", "nk", "nm") or set(letters) <= set(SERIES_LETTERS)):
        choices.guess(f"{name} is taken for the sequence itself")
        formula.aliases[name] = Node("a") if "n" in letters else node("gf", SUBJECT)
        formula.claims, formula.definitions = [definition], []


def _head(definition: Claim) -> tuple[str, int]:
    left = operands_of(definition.statement)[0]
    return name_of(left), len(operands_of(left))


def _borrow(formula: Formula, others: list[Formula], topic: Topic, choices: Choices) -> None:
    pending = [*formula.claims, *formula.definitions]
    known = {
        *(_head(each)[0] for each in formula.definitions),
        *formula.aliases,
        *formula.described,
    }
    known |= {*topic.letters, "x", "z", "q", "n", "k", "e", "p", "s"}
    for claim in pending if others else ():
        free = symbols_in(claim.statement).keys() - set(symbols_in(operands_of(claim.statement)[0]))
        used = {
            (e.name, len(e.operands))
            for e in nodes_in(claim.statement)
            if e.operands or e.name in free
        }
        for name, count in sorted(used):
            if (
                name in known
                or not name.isidentifier()
                or function_named(name, count)
                or is_a_number(name)
            ):
                continue
            for other in others:
                cases = [each for each in other.definitions if _head(each) == (name, count)]
                if cases or name in other.aliases:
                    formula.definitions += cases
                    formula.aliases |= {name: other.aliases[name]} if not cases else {}
                    formula.multiplicative |= other.multiplicative & {name}
                    pending += cases
                    known.add(name)
                    choices.guess(f"{name} is taken from another line")
                    break


def _split_definitions(formula: Formula, resolve: Resolver) -> tuple[list[Claim], list[Claim]]:
    """The further sides of a definition are claims, and so is one of a sequence that is at hand."""
    definitions, claims = list[Claim](), list[Claim]()
    for each in formula.definitions:
        left, first, *others = operands_of(each.statement)
        name, target = name_of(left), name_of(first)
        if name in "iI" and first in _ROOTS_OF_MINUS_1:
            continue
        if name == target and others:  # as in b(0) = b(1) = 1
            heads = (left, first, *others[:-1])
            definitions += (
                each._replace(statement=node("=", head, others[-1]))
                for head in heads
                if name_of(head) == name
            )
        elif is_a_number(name) and _is_at_hand(name, resolve):
            claims.append(each)
        elif is_a_number(target) and is_function_name(name) and not _is_at_hand(target, resolve):
            continue
        elif is_symbol(first) and is_a_number(target) and not _is_constant(target, resolve):
            formula.aliases[name] = Node(target)
        else:
            definitions.append(each._replace(statement=node("=", left, first)))
            unknown = [
                o
                for o in others
                if is_a_number(name_of(o)) and not _is_at_hand(name_of(o), resolve)
            ]
            claims += (
                each._replace(statement=node("=", left, o)) for o in others if o not in unknown
            )
    return definitions, claims


def _is_at_hand(name: str, resolve: Resolver) -> bool:
    try:
        return bool(resolve(name))
    except UnreadError:
        return False


def _is_constant(name: str, resolve: Resolver) -> bool:
    return _is_at_hand(name, resolve) and "cons" in resolve(name).keywords


class _Names:
    def __init__(self, formula: Formula, topic: Topic, resolve: Resolver, choices: Choices) -> None:
        self._formula, self._topic, self._resolve, self._choices = formula, topic, resolve, choices
        self._heads = {_head(each) for each in formula.definitions}
        letters = {
            name: None
            for claim in (*formula.claims, *formula.definitions)
            for name in symbols_in(claim.statement)
            if name in SERIES_LETTERS and (name, 0) not in self._heads
        }
        self._letters = [Node(name) for name in sorted(letters, key=SERIES_LETTERS.index)]

    def in_claim(self, claim: Claim, is_definition: bool = False) -> Claim:
        statement = claim.statement
        if is_definition:
            left, right = operands_of(statement)
            statement = node("=", left, self._settled(right))
        else:
            statement = self._settled(statement)
        return claim._replace(
            statement=statement, condition=claim.condition and self._settled(claim.condition)
        )

    def _settled(self, tree: Expression) -> Expression:
        if not isinstance(tree, Node):
            return tree
        if (
            self._topic.is_table
            and _is_product_of_tables(tree)
            and not self._choices.pick("matrix")
        ):
            self._choices.guess("it may not be a product of matrices")
            return _matrix_product([name_of(each) for each in tree.operands], N)
        name, kept = tree.name, int(tree.name in OF_SEQUENCES)
        operands = (*tree.operands[:kept], *map(self._settled, tree.operands[kept:]))
        if (name, len(operands)) in self._heads or not name.isidentifier():
            return Node(name, operands)
        if alias := self._formula.aliases.get(name) or self._generating(name, operands):
            name, operands = alias.name, (*alias.operands, *operands)
        if name.endswith("gf") and name in OF_SEQUENCES:
            return self._with_variables(Node(name, operands))
        if name in self._topic.letters and operands and (name != "T" or operands[1:]):
            return self._of_subject(operands)
        return self._completed(name) if not operands else Node(name, operands)

    def _generating(self, name: str, operands: tuple[Expression, ...]) -> Node | None:
        """A(x) is the generating function, unless the line says otherwise."""
        is_of_series = all(
            not symbols_in(each).keys().isdisjoint(SERIES_LETTERS) for each in operands
        )
        if (
            name != "A"
            or not is_of_series
            or ("A", 1) in self._heads
            or "A" in self._formula.described
        ):
            return None
        if self._formula.default_generating is None:
            self._choices.guess("A is taken for the generating function")
            return node(("gf", "egf")[self._choices.pick("A")], SUBJECT)
        return self._formula.default_generating

    def _with_variables(self, call: Node) -> Node:
        given = len(call.operands) - (1 if call.name in GENERATING else 2)
        if (
            self._formula.column is not None
            and call.name in ("gf", "egf")
            and call.operands[0] == SUBJECT
        ):
            call = node(f"column_{call.name}", SUBJECT, self._formula.column, *call.operands[1:])
        if given:
            return call
        letters = [Node("s")] if call.name == "dgf" else self._letters or [Node("x")]
        count = 2 if self._topic.is_table and call.name in ("gf", "egf") else 1
        return node(call.name, *call.operands, *letters[:count])

    def _of_subject(self, operands: tuple[Expression, ...]) -> Node:
        if self._formula.column is not None and len(operands) == 1:
            return node("a", *operands, self._formula.column)
        return node("a", *operands)

    def _completed(self, name: str) -> Node:
        """A bare name of a function or a sequence."""
        if (name, 1) in self._heads and self._letters:
            return node(name, self._letters[0])
        if not (is_a_number(name) and len(name) == len("A000000")):
            return Node(name)
        if _is_constant(name, self._resolve):
            return node("constant", SUBJECT if name in self._topic.letters else Node(name))
        self._choices.guess(f"{name} is taken term by term")
        name = "a" if name in self._topic.letters else name
        if self._letters:
            return node("gf", Node(name), self._letters[0])
        return node(name, N, K) if self._topic.is_table else node(name, N)


def _is_product_of_tables(tree: Node) -> bool:
    return tree.name == "*" and all(
        is_symbol(each) and is_a_number(name_of(each)) for each in tree.operands
    )


def _matrix_product(names: list[str], row: Node) -> Node:
    """Of triangles, each of which `matrix` numbers as the subject is numbered."""
    if not names[1:]:
        return node("matrix", Node(names[0]), row, K)
    j = Node(f"j{len(names)}")
    body = node("*", node("matrix", Node(names[0]), row, j), _matrix_product(names[1:], j))
    return node("Sum", node("list", j), node("and", node("<=", K, j), node("<=", j, row)), body)


def _as_multiplicative(name: str, definitions: list[Claim]) -> list[Claim]:
    """Its cases become those of a function of p and e."""
    rule = Parser(f"{name}(n) = Product_{{p^e || n}} {name}pe(p, e)", Choices()).logic()
    changed = [Claim(rule)]
    for each in definitions:
        left, right = operands_of(each.statement)
        if _head(each) == (name, 1):
            [index] = operands_of(left)
            parts = (
                operands_of(index)
                if name_of(index) == "^"
                else (index, Parser("1", Choices()).logic())
            )
            each = each._replace(statement=node("=", node(f"{name}pe", *parts), right))
        changed.append(each)
    return changed
