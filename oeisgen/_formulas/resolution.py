"""A formula with its names settled: the subject is `a`, and no function lacks its arguments."""

from oeisgen._formulas.borrowing import borrow
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.definitions import (
    as_multiplicative,
    idle_helper,
    is_at_hand,
    is_constant,
    sort_out_definitions,
)
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import (
    GENERATING,
    OF_SEQUENCES,
    SERIES_LETTERS,
    SUBJECT,
    Claim,
    Formula,
    Topic,
)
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


def resolved(
    formula: Formula, borrowed: list[Formula], topic: Topic, resolve: Resolver, choices: Choices
) -> Formula:
    """A name that it uses and does not define may be `borrowed` from another line."""
    formula = formula.copy()
    if topic.is_constant:
        _take_for_constant(formula, topic, choices)
    elif not formula.claims and len(formula.definitions) == 1:
        _take_for_subject(formula, choices)
    own = {each.head[0] for each in formula.definitions}
    if borrowed:
        borrow(formula, borrowed, topic, choices)
    sort_out_definitions(formula, resolve)
    names = _Names(formula, topic, resolve, choices)
    formula.claims = [names.in_claim(each) for each in formula.claims]
    formula.definitions = [names.in_definition(each) for each in formula.definitions]
    if formula.claims and not formula.unread and (idle := idle_helper(formula)) in own:
        formula.unread = UnreadError(f"what it says of {idle} cannot be tested on the terms")
    for name in formula.multiplicative:
        formula.definitions = as_multiplicative(name, formula.definitions)
    return formula


def _take_for_constant(formula: Formula, topic: Topic, choices: Choices) -> None:
    """An equation that does not name the constant most likely has it for its value."""
    statements = [each.statement for each in (*formula.claims, *formula.definitions)]
    names = {each.name for statement in statements for each in nodes_in(statement)}
    if not statements or name_of(statements[0]) != "=" or not names.isdisjoint(topic.letters):
        return
    choices.guess("it may be of another number")
    sides = operands_of(statements[0])
    if formula.claims:
        formula.claims[0] = formula.claims[0]._replace(statement=node("=", topic.value, *sides))
    else:  # as in "c = Pi/7"
        formula.claims = [Claim(node("=", topic.value, sides[0]))]


def _take_for_subject(formula: Formula, choices: Choices) -> None:
    """A line that seems only to define G(x) or f(n) most likely means the sequence by it."""
    [definition] = formula.definitions
    name, count = definition.head
    letters = "".join(map(name_of, operands_of(operands_of(definition.statement)[0])))
    if count and (letters in ("n", "nk", "nm") or set(letters) <= set(SERIES_LETTERS)):
        choices.guess(f"{name} is taken for the sequence itself")
        formula.aliases[name] = SUBJECT if "n" in letters else node("gf", SUBJECT)
        formula.claims, formula.definitions = [definition], []


class _Names:
    def __init__(self, formula: Formula, topic: Topic, resolve: Resolver, choices: Choices) -> None:
        self._formula, self._topic, self._resolve, self._choices = formula, topic, resolve, choices
        self._heads = {each.head for each in formula.definitions}
        statements = [each.statement for each in (*formula.claims, *formula.definitions)]
        symbols = {name for statement in statements for name in symbols_in(statement)}
        self._has_k = "k" in symbols
        self._letters = [
            Node(name)
            for name in SERIES_LETTERS
            if name in symbols and (name, 0) not in self._heads
        ]

    def in_claim(self, claim: Claim) -> Claim:
        return self._with_statement(claim, self._settled(claim.statement))

    def in_definition(self, definition: Claim) -> Claim:
        left, right = operands_of(definition.statement)
        return self._with_statement(definition, node("=", left, self._settled(right)))

    def _with_statement(self, claim: Claim, statement: Expression) -> Claim:
        condition = None if claim.condition is None else self._settled(claim.condition)
        return claim._replace(statement=statement, condition=condition)

    def _settled(self, tree: Expression) -> Expression:
        if not isinstance(tree, Node):
            return tree
        may_be_of_matrices = self._topic.is_table and _is_product_of_tables(tree)
        if may_be_of_matrices and not self._choices.pick("matrix"):
            self._choices.guess("it may not be a product of matrices")
            return _matrix_product([name_of(each) for each in tree.operands], N)
        name = tree.name
        kept = 1 if name in OF_SEQUENCES else 0  # there the name of a sequence stays bare
        operands = (*tree.operands[:kept], *map(self._settled, tree.operands[kept:]))
        if (name, len(operands)) in self._heads or not name.isidentifier():
            return Node(name, operands)
        if alias := self._formula.aliases.get(name) or self._generating(name, operands):
            name, operands = alias.name, (*alias.operands, *operands)
        if name.endswith("gf") and name in OF_SEQUENCES:
            return self._with_variables(Node(name, operands))
        if not operands:
            return self._completed(name)
        if name in self._topic.letters and (name != "T" or len(operands) > 1):
            return self._of_subject(operands)
        return Node(name, operands)

    def _generating(self, name: str, operands: tuple[Expression, ...]) -> Node | None:
        """A(x) is the generating function, unless the line says otherwise."""
        if name != "A" or ("A", 1) in self._heads or "A" in self._formula.described:
            return None
        if any(symbols_in(each).keys().isdisjoint(SERIES_LETTERS) for each in operands):
            return None
        if self._formula.default_generating is None:
            self._choices.guess("A is taken for the generating function")
            return node("egf" if self._choices.pick("A") else "gf", SUBJECT)
        return self._formula.default_generating

    def _with_variables(self, call: Node) -> Node:
        """A label such as "G.f.:" leaves them out."""
        has_variables = len(call.operands) > (1 if call.name in GENERATING else 2)
        column = self._formula.column
        if column is not None and call.name in ("gf", "egf") and call.operands[0] == SUBJECT:
            call = node(f"column_{call.name}", SUBJECT, column, *call.operands[1:])
        if has_variables:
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
        if is_constant(name, self._resolve):
            return node("constant", SUBJECT if name in self._topic.letters else Node(name))
        self._choices.guess(f"{name} is taken term by term")
        is_own = name in self._topic.letters
        has_cells = self._topic.is_table and (is_own or not self._is_flat(name))
        name = "a" if is_own else name
        if self._letters:
            return node("gf", Node(name), self._letters[0])
        return node(name, N, K) if has_cells else node(name, N)

    def _is_flat(self, name: str) -> bool:
        """In a line that has no k, a sequence that is no table is a function of n."""
        return is_at_hand(name, self._resolve) and not (self._has_k or self._resolve(name).is_table)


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
