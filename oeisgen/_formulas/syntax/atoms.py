"""What binds most tightly: a number, a name, or something in brackets."""

from oeisgen._formats.text import quoted
from oeisgen._formulas.patterns import regex
from oeisgen._formulas.syntax import calls, conditions, loops, special
from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.syntax.numbers import number
from oeisgen._formulas.syntax.tokens import CLOSING
from oeisgen._formulas.tree import INFINITY, Expression, Node, is_condition, name_of, node, nodes_in

_BRACKETS = "square brackets may mean floor; write floor( ) or round brackets"
_PYTHON_NAME = regex(r"_+[A-Za-z]\w*")
_OMITTED = Node("etc")


def atom(p: Grammar) -> Expression:
    token = p.next
    if token[:1].isdigit() and token.isascii():
        return number(p)
    if token in ("(", "d") and (derivative := special.derivative(p)):
        return derivative
    if token in CLOSING:
        return special.coefficient(p) or _bracketed(p)
    if token in ("|", "#"):
        return _between_bars(p)
    if not (token[:1].isalpha() and token.isascii()):
        if name := p.sees(_PYTHON_NAME):
            raise p.error(f"unknown name {quoted(name[0])}")
        raise p.unexpected("a number, a name or (")
    found = special.after_word(p)
    return calls.named(p) if found is None else found


def list_after(p: Grammar, first: Expression) -> Expression:
    items = [first]
    while p.take(","):
        items.append(_OMITTED if p.take("...", "..") else p.expression())
    if p.take("..."):
        items.append(_OMITTED)
    return node("list", *items)


def _bracketed(p: Grammar) -> Expression:
    opening = p.advance()
    if opening == "(":
        return _in_round_brackets(p)
    inner = _item(p)
    if p.next == ",":
        inner = list_after(p, inner)
    p.expect(CLOSING[opening])
    if opening == "[" and is_condition(inner):
        return node("[]", inner)
    if opening == "[" and name_of(inner) != "list" and _has_division(inner):
        return inner if p.ambiguity("brackets", _BRACKETS) else node("floor", inner)
    return inner


def _in_round_brackets(p: Grammar) -> Expression:
    inner = conditions.logic(p, is_enclosed=True)
    if p.take("choose"):
        inner = node("binomial", inner, p.expression())
    elif p.next == ";" and (symbol := p.attempt(lambda: _q_pochhammer(p, inner))):
        return symbol
    p.expect(")")
    return inner


def _q_pochhammer(p: Grammar, first: Expression) -> Expression:
    """The rest of (a; q)_n or (a; q)_oo."""
    p.expect(";")
    q = p.expression()
    p.expect(")")
    p.expect("_")
    length = special.limit(p)
    if length == INFINITY:
        return node("qpochhammer", first, q)
    return node("qpochhammer", first, q, length)


def _item(p: Grammar) -> Expression:
    """Within square brackets, "=" compares."""
    has_relation = not {"==", "!="}.isdisjoint(p.group(-1))
    found = p.attempt(lambda: conditions.condition(p)) if has_relation else None
    return conditions.logic(p, is_enclosed=True) if found is None else found


def _between_bars(p: Grammar) -> Expression:
    is_count = p.advance() == "#"
    value = loops.counted_set(p) if p.next == "{" else node("abs", p.expression())
    if not is_count:
        p.expect("|")
    return value


def _has_division(expression: Expression) -> bool:
    """Otherwise it is most likely an integer, and square brackets only group."""
    return any(each.name in ("/", "sqrt", "log") for each in nodes_in(expression))
