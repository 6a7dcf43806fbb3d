"""What the dots stand for in 1 + 3 + ... + (2n-1), in 1*2*...*n and in 1 + x + 2*x^2 + ... ."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.syntax.likeness import Linear, are_alike, linear_form, tree_of
from oeisgen._formulas.syntax.relations import between
from oeisgen._formulas.tree import (
    ZERO,
    Expression,
    Node,
    name_of,
    node,
    nodes_in,
    number,
    operands_of,
    substituted,
    symbols_in,
)

_NEIGHBOURS = range(1, 13)  # terms on either side that may bear out a rule
_STEPS = range(1, 11)  # by which an index may go up or down
_LARGEST_TERM = 60  # nodes
_INVERSE = {"+": "-", "*": "/"}

Place = tuple[int, ...]  # of an operand within a tree


class _Run(NamedTuple):
    """The terms from the one before the dots, which is number 0, to the one after them."""

    term: Callable[[Expression], Expression]
    last: Linear


def in_product(p: Grammar) -> bool:
    """Pass over the dots, if they come next and between two factors."""
    start = p.position
    p.take("*")
    if p.take("...") and (p.take("*") or (p.next == "(" and not p.is_aside() and not p.is_spaced)):
        return True
    p.position = start
    return False


def higher_powers(p: Grammar, terms: list[Expression]) -> Expression | None:
    """Dots after a few monomials stand for the higher powers."""
    names = {each.name for term in terms for each in nodes_in(term)}
    letters = names - {"*", "/", "-", "^", "!"}
    is_in_one_variable = len(letters) == 1 and letters <= set("qtxz")
    if p.ahead(1) in ("+", "-") or len(terms) < 4 or not is_in_one_variable:
        return None
    p.advance()
    return node("O", node("*", Node(letters.pop()), terms[-1]))


def filled(p: Grammar, sign: str, terms: list[Expression], gap: int) -> list[Expression]:
    """The operands of a sum or a product, with a loop for those around the dots.

    The terms before and after those two must bear out the rule, and the loop then takes them too.
    """
    before, after = terms[:gap][::-1], terms[gap:]
    is_small = all(len(list(nodes_in(each))) < _LARGEST_TERM for each in (before[0], after[0]))
    is_nested = any(each.name in ("Sum", "Product") for each in nodes_in(after[0]))
    best: tuple[int, int, _Run] | None = None
    for run in _runs(before[0], after[0]) if is_small and not is_nested else ():
        earlier = _matching(before[1:], (run.term(number(-i)) for i in _NEIGHBOURS))
        later = _matching(after[1:], (run.term(tree_of(run.last, i)) for i in _NEIGHBOURS))
        if best is None or earlier + later > best[0] + best[1]:
            best = earlier, later, run
    if best is None or not p.words.unused_letters or (before[1:] and not best[0] + best[1]):
        raise p.error("it has an ellipsis in place of a general term")
    earlier, later, run = best
    p.choices.guess("the terms that its ellipsis stands for are a guess")
    index = Node(p.words.unused_letters.pop(0))
    body = run.term(index)
    is_inverse = name_of(body) == _INVERSE[sign]
    domain = between(number(-earlier), index, tree_of(run.last, later))
    kind = "Sum" if sign == "+" else "Product"
    loop = node(kind, node("list", index), domain, operands_of(body)[0] if is_inverse else body)
    operand = node(_INVERSE[sign], loop) if is_inverse else loop
    return [*terms[: gap - 1 - earlier], operand, *after[1 + later :]]


def _matching(terms: list[Expression], expected: Iterator[Expression]) -> int:
    """How many of the first few follow the rule."""
    return sum(takewhile(bool, map(are_alike, terms, expected)))


def _runs(first: Expression, last: Expression) -> Iterator[_Run]:
    """The rules that lead from one to the other, the plainest first."""
    for differences in (_differences(first, last, ()), _inner_differences(first, last, ())):
        if differences:
            yield from _progressions(first, differences)
    for name in sorted(symbols_in(last).keys() - symbols_in(first).keys()):  # 1 + 4 + ... + n^2
        for start in range(12):
            if are_alike(first, substituted(last, Node(name), number(start))):
                term = partial(_at_value, last, Node(name), start)
                yield _Run(term, {name: Fraction(1), "": Fraction(-start)})


def _at_value(last: Expression, variable: Node, start: int, index: Expression) -> Expression:
    return substituted(last, variable, node("+", index, number(start)))


def _differences(first: Expression, last: Expression, place: Place) -> dict[Place, Linear] | None:
    """Where the two differ by something linear. None if they differ otherwise."""
    if first == last:
        return {}
    is_inverse = name_of(first) == name_of(last) == "-"
    difference = None if is_inverse else linear_form(node("+", last, node("-", first)))
    if difference is not None:
        return {place: difference} if difference else {}
    return _inner_differences(first, last, place)


def _inner_differences(
    first: Expression, last: Expression, place: Place
) -> dict[Place, Linear] | None:
    ours, theirs = operands_of(first), operands_of(last)
    if name_of(first) != name_of(last) or len(ours) != len(theirs):
        return None
    found: dict[Place, Linear] = {}
    for i, pair in enumerate(zip(ours, theirs, strict=True)):
        if (inner := _differences(*pair, (*place, i))) is None:
            return None
        found |= inner
    return found


def _progressions(first: Expression, differences: dict[Place, Linear]) -> Iterator[_Run]:
    """Each part that differs goes up or down by equal steps."""
    leading = next(iter(differences.values()))
    pivot = max(leading)  # a variable, if there is one
    ratios = {place: each.get(pivot, ZERO) / leading[pivot] for place, each in differences.items()}
    for place, difference in differences.items():
        if difference != {name: c * ratios[place] for name, c in leading.items()}:
            return
    for size in _STEPS:
        step = size if leading[pivot] > 0 else -size
        steps = {place: ratio * step for place, ratio in ratios.items()}
        if all(each.denominator == 1 for each in steps.values()):
            last = {name: c / step for name, c in leading.items()}
            yield _Run(partial(_advanced, first, steps, ()), last)


def _advanced(
    tree: Expression, steps: dict[Place, Fraction], place: Place, index: Expression
) -> Expression:
    if place in steps:
        return node("+", tree, node("*", number(int(steps[place])), index))
    if not isinstance(tree, Node):
        return tree
    operands = [_advanced(each, steps, (*place, i), index) for i, each in enumerate(tree.operands)]
    return node(tree.name, *operands)
