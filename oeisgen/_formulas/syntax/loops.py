"""Sums, products, minima and maxima in symbols, in their many spellings."""

from collections.abc import Callable
from functools import partial

from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.syntax.loop_heads import Head, loop_node, read_domain, read_head
from oeisgen._formulas.syntax.relations import ORDERINGS, between
from oeisgen._formulas.syntax.tokens import CLOSING, is_letter
from oeisgen._formulas.syntax.words import KINDS
from oeisgen._formulas.tree import (
    ONE,
    Expression,
    Node,
    is_symbol,
    joined,
    name_of,
    node,
    operands_of,
    symbols_in,
)


def loop(p: Grammar) -> Expression | None:
    """None if a word such as `min` is a plain function here."""
    kind = KINDS[p.advance().lower()]
    p.take("_")
    if p.next == "p" and p.previous == "_":
        return loop_node(kind, (["p"], node("is_prime", Node(p.advance()))), with_scope(p, ["p"]))
    if p.next not in CLOSING:
        return None
    forms: list[Callable[[Grammar, str], Expression | None]]
    if p.next == "(" and (p.previous != "_" or "," in p.group()):
        forms = [_head_last, _head_first, _pari_style, _set_builder]
    elif p.previous != "_" or "," in p.group():
        forms = [_head_then_body, _set_builder, _pari_style, _head_first, _head_last]
    else:
        forms = []
    for form in forms:
        if found := p.attempt(partial(form, p, kind)):
            return found
    if kind in ("Sum", "Product"):
        return _head_then_body(p, kind)
    return None if forms or p.next == "(" else _head_then_body(p, kind)


def counted_set(p: Grammar) -> Expression:
    """As in #{k : ...}."""
    closing = CLOSING[p.expect("{")]
    head = read_head(p)
    p.expect(closing)
    return loop_node("Sum", head, ONE)


def with_scope(p: Grammar, variables: list[str]) -> Expression:
    """The next product, and further added ones while they use a variable."""

    def summand() -> Expression | None:
        sign = p.expect("+", "-")
        term = p.product(variables)
        is_within = not symbols_in(term).keys().isdisjoint(variables)
        return (term if sign == "+" else node("-", term)) if is_within else None

    p.take("*")
    terms = [p.product(variables)]
    while p.next in ("+", "-") and (term := p.attempt(summand)) is not None:
        terms.append(term)
    body = joined("+", terms)
    if p.next == "mod" and p.choices.pick("scope of mod"):
        p.advance()
        return node("mod", body, p.product())
    if p.choices.is_strict and p.next in ("+", "-") and p.ahead(1).isdigit():
        p.choices.guess(f"the {p.next} {p.ahead(1)} stands outside the sum or product")
    return body


def _head_then_body(p: Grammar, kind: str) -> Expression:
    closing = CLOSING[p.advance()]
    variables, domain = read_head(p)
    p.expect(closing)
    if name_of(domain) == "=" and p.take("^"):  # as in TeX
        variable, low = operands_of(domain)[:2]
        high = Node(p.advance()) if is_letter(p.next) or p.next == "oo" else p.signed()
        domain = between(low, variable, high)
    return loop_node(kind, (variables, domain), with_scope(p, variables))


def _set_builder(p: Grammar, kind: str) -> Expression | None:
    """As in min{k > 1 : ...} and max{f(k) : k = 1..n}."""
    closing = CLOSING[p.advance()]
    if kind in ("Sum", "Product"):
        return None
    if not (is_letter(p.next) and p.ahead(1) in (":", "|", "such", *ORDERINGS)):
        body = p.expression()
        p.expect(":")
        head = read_head(p)
    else:
        variable = p.next
        if p.ahead(1) == "|":
            p.position += 2
            domain = read_domain(p)
        else:
            (variable, *_), domain = read_head(p)
        head = [variable], domain
        body = Node(variable)
    p.expect(closing)
    return loop_node(kind, head, body)


def _pari_style(p: Grammar, kind: str) -> Expression | None:
    """sum(k = 0, n, ...) and sumdiv(n, d, ...)."""
    is_over_divisors = p.previous == "sumdiv"
    closing = CLOSING[p.advance()]
    first = p.expression()
    p.expect("," if is_over_divisors else "=")
    second = p.expression()
    p.expect(",")
    domain: Expression
    if is_over_divisors:
        variable, domain = second, node("|", second, first)
    else:
        variable, domain = first, between(second, first, p.expression())
        p.expect(",")
    body = p.expression()
    p.expect(closing)
    return loop_node(kind, ([name_of(variable)], domain), body) if is_symbol(variable) else None


def _head_first(p: Grammar, kind: str) -> Expression | None:
    """sum(k = 0..n, ...)."""
    closing = CLOSING[p.advance()]
    head = read_head(p)
    p.expect(",", ";")
    body = p.expression()
    p.expect(closing)
    return loop_node(kind, head, body) if _has_bounds(head) else None


def _head_last(p: Grammar, kind: str) -> Expression | None:
    """sum(..., k = 0..n) and Sum[..., {k, 0, n}]."""
    closing = CLOSING[p.advance()]
    body = p.expression()
    p.expect(",", ";", ":", "for")
    if p.take("{"):
        if not is_letter(variable := p.advance()):
            return None
        p.expect(",")
        low = p.expression()
        p.expect(",")
        head: Head = [variable], between(low, Node(variable), p.expression())
        p.expect("}")
    else:
        head = read_head(p)
    p.expect(closing)
    return loop_node(kind, head, body) if _has_bounds(head) else None


def _has_bounds(head: Head) -> bool:
    return name_of(head[1]) != "is_integer"
