"""What a line's definitions come to: cases of helpers, aliases, and claims of their own."""

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import Claim, Formula
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.terms import Resolver
from oeisgen._formulas.tree import (
    ONE,
    Expression,
    Node,
    is_a_number,
    is_symbol,
    name_of,
    node,
    nodes_in,
    operands_of,
)
from oeisgen._formulas.values.functions import is_function_name

_ROOTS_OF_MINUS_1 = [Parser(text, Choices()).logic() for text in ("sqrt(-1)", "(-1)^(1/2)")]


def sort_out_definitions(formula: Formula, resolve: Resolver) -> None:
    """Each is left with two sides. Whatever else it says becomes a claim."""
    written, formula.definitions = formula.definitions, []
    for each in written:
        left, first, *others = operands_of(each.statement)
        name, target = name_of(left), name_of(first)
        if name in ("i", "I") and first in _ROOTS_OF_MINUS_1:
            continue
        if name == target and others:  # as in b(0) = b(1) = 1
            heads = [side for side in (left, first, *others[:-1]) if name_of(side) == name]
            formula.definitions += [_equating(each, head, others[-1]) for head in heads]
        elif is_at_hand(name, resolve) or _is_defined_already(each, formula):
            formula.claims.append(each)
        elif is_a_number(target) and is_function_name(name) and not is_at_hand(target, resolve):
            continue  # it only tells where to look the function up
        elif is_symbol(first) and is_a_number(target) and not is_constant(target, resolve):
            formula.aliases[name] = Node(target)
        else:
            formula.definitions.append(_equating(each, left, first))
            formula.claims += [_equating(each, left, side) for side in others]


def _equating(claim: Claim, left: Expression, right: Expression) -> Claim:
    return claim._replace(statement=node("=", left, right))


def _is_defined_already(definition: Claim, formula: Formula) -> bool:
    def case_of(claim: Claim) -> tuple[Expression, Expression | None, bool]:
        return operands_of(claim.statement)[0], claim.condition, claim.is_otherwise

    return case_of(definition) in map(case_of, formula.definitions)


def is_at_hand(name: str, resolve: Resolver) -> bool:
    try:
        return is_a_number(name) and bool(resolve(name))
    except UnreadError:
        return False


def is_constant(name: str, resolve: Resolver) -> bool:
    return is_at_hand(name, resolve) and "cons" in resolve(name).keywords


def idle_helper(formula: Formula) -> str | None:
    """One that no claim uses. Its equation is then no definition, but says something untested."""
    used, pending = set[str](), list(formula.claims)
    for claim in pending:
        trees = (claim.statement, claim.condition or ONE)
        new = {each.name for tree in trees for each in nodes_in(tree)} - used
        used |= new
        pending += [each for each in formula.definitions if each.head[0] in new]
    return next((each.head[0] for each in formula.definitions if each.head[0] not in used), None)


def as_multiplicative(name: str, definitions: list[Claim]) -> list[Claim]:
    """The cases of that helper become those of a function of p and e."""
    rule = Parser(f"{name}(n) = Product_{{p^e || n}} {name}pe(p, e)", Choices()).logic()
    changed = [Claim(rule)]
    for each in definitions:
        left, right = operands_of(each.statement)
        if each.head == (name, 1):
            [index] = operands_of(left)
            prime_and_exponent = operands_of(index) if name_of(index) == "^" else (index, ONE)
            each = _equating(each, node(f"{name}pe", *prime_and_exponent), right)
        changed.append(each)
    return changed
