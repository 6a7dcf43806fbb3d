"""The mathematics between a line's words: an equation, a bare expression or a condition."""

from oeisgen._formulas.formula import SUBJECT
from oeisgen._formulas.patterns import regex
from oeisgen._formulas.prose.draft import Draft
from oeisgen._formulas.syntax.conditions import condition
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.tree import (
    Expression,
    N,
    Node,
    is_condition,
    is_symbol,
    name_of,
    node,
    nodes_in,
    operands_of,
    substituted,
    symbols_in,
)

CASE_WORDS = ("if", "If", "when", "When", "whenever", "unless", "except")
RANGE_WORDS = ("for", "For")
OTHERWISE = ("otherwise", "Otherwise", "else", "Else", "elsewhere")

_SEVERAL_BOUNDED = regex(r"(?!e)([a-z])(?: *, *(?!\1)[a-z])+ *[<>]")  # n, k >= 0; but e is a number


def read_statement(draft: Draft) -> None:
    p = draft.parser
    if p.take("="):  # it goes on with a chain
        draft.is_awaited = True
    tree = condition(p) if p.sees(_SEVERAL_BOUNDED) else p.logic()
    is_listing = name_of(tree) == "=" and p.next == "," and "respectively" in p.text
    if is_listing and (equations := p.attempt(lambda: _respectively(p, tree))):
        for equation in equations:
            draft.add(equation)
        return
    tree = _completed(draft, tree)
    if p.next and not (p.next[0].isalpha() or p.next in ".,;:()[]}"):
        raise p.unexpected("an operator or the end")
    if _is_a_condition(draft, tree):
        draft.add_condition(tree, is_case=False)
    elif bound := _bound_in_index(tree):
        draft.add(node("=", node("a", N), *operands_of(tree)[1:]))
        draft.add_condition(bound, is_case=True)
    else:
        draft.add(tree)


def _completed(draft: Draft, tree: Expression) -> Expression:
    """With the left side that the words before it stand for."""
    p = draft.parser
    if not is_condition(tree):
        is_case = p.next in (*CASE_WORDS, *RANGE_WORDS, *OTHERWISE) or p.ahead(1) in CASE_WORDS
        if draft.left is None or not (draft.is_awaited or is_case):
            raise p.unexpected("an operator or =") if p.next else p.error("it is no equation")
        if not draft.is_labelled and "x" in symbols_in(tree):
            p.choices.guess("it may be a generating function without its label")
        return node("=", draft.left, tree)
    if name_of(tree) == "=" and draft.is_awaited and _continues_label(draft, tree):
        return node("=", draft.left or SUBJECT, *operands_of(tree))
    return tree


def _continues_label(draft: Draft, equation: Expression) -> bool:
    """As after "G.f.:" and "Equals", unless the equation has the subject in it already."""
    if draft.is_defining:
        return False
    if draft.is_labelled:
        own = {"A"}
        terms = [each for each in nodes_in(equation) if each.name in draft.topic.letters]
        if any("n" in symbols_in(each) for each in terms):
            return False  # as in "G.f.: Sum_{n>=0} a(n)*x^n/n!^2 = ..."
    elif draft.parser.text.lstrip().startswith(("Equ", "Dec")) or _is_of_listing(draft.left):
        own = set(draft.topic.letters)
    else:
        return False
    own.update(draft.formula.aliases)
    return own.isdisjoint(each.name for each in nodes_in(equation))


def _is_of_listing(left: Expression | None) -> bool:
    return left is not None and name_of(left) == "nth"


def _is_a_condition(draft: Draft, tree: Expression) -> bool:
    """As the last part is of "a(n) = n, n > 0" and of "T(n,k) = 1, k = 0"."""
    if draft.mentions_subject(tree):
        return False
    if name_of(tree) != "=":
        return bool(symbols_in(tree))
    left, last = operands_of(tree)[0], draft.last_statement
    if last is None or not is_symbol(left) or name_of(left) not in ("n", "k"):
        return False
    return name_of(left) in symbols_in(operands_of(last.tree)[0])


def _bound_in_index(tree: Expression) -> Expression | None:
    """As in "a(n>0) = 2*n"."""
    left = operands_of(tree)[0]
    if name_of(tree) != "=" or name_of(left) != "a" or len(operands_of(left)) != 1:
        return None
    [index] = operands_of(left)
    return index if is_condition(index) and list(symbols_in(index)) == ["n"] else None


def _respectively(p: Parser, equation: Expression) -> list[Expression] | None:
    """As in "Sum_{k} T(n,k)*x^k = A000007(n), A000142(n) for x = 0, 1 respectively"."""
    left, *values = operands_of(equation)
    while p.ahead(1) != "for" and p.take(","):
        values.append(p.expression())
    p.take(",")
    p.expect("for")
    variable = Node(p.advance())
    p.expect("=")
    cases = [p.expression()]
    while p.ahead(1) != "respectively" and p.take(","):
        cases.append(p.expression())
    p.take(",")
    p.expect("respectively")
    if len(values) != len(cases):
        return None
    return [
        node("=", substituted(left, variable, case), value)
        for case, value in zip(cases, values, strict=True)
    ]
