"""Sums, products, and least and greatest numbers, in their many spellings."""

import re
from collections.abc import Callable
from functools import partial

from oeisgen._formulas.syntax.conditions import ORDERINGS, condition
from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.syntax.tokens import CLOSING
from oeisgen._formulas.tree import (
    INFINITY,
    ONE,
    Expression,
    Node,
    conjuncts_of,
    is_symbol,
    joined,
    name_of,
    node,
    operands_of,
    symbols_in,
)

KINDS = {"sum": "Sum", "prod": "Product", "product": "Product", "sumdiv": "Sum"}
KINDS |= {kind.lower(): kind for kind in ("Min", "Max", "Gcd", "Lcm")}

_IN_WORDS = re.compile(
    r"(?:the +)?(?:(?P<Min>least|smallest|minimal|minimum)|(?P<Max>largest|greatest)"
    r"|(?P<Sum>number +of))(?: +(?:numbers?|integers?))?\b",
    re.IGNORECASE,
)
_SUCH_THAT = re.compile(r",? *(?:such +that|s\.t\.|for +which|with|where|satisfying)(?![a-z])|:")
_NAMED = re.compile(r"((?:[A-Za-z] *, *)*[A-Za-z]) *(?::|, *(?=-?[0-9]|[a-z] *[|<>=].*\b\1\b))")

Head = tuple[list[str], Expression]  # the variables, and the condition on them


def loop(p: Grammar) -> Expression | None:
    """None if a word such as `min` is a plain function here."""
    kind = KINDS[p.advance().lower()]
    p.take("_")
    if p.next == "p" and p.ahead(-1) == "_":
        return _loop(kind, (["p"], node("is_prime", Node(p.advance()))), with_scope(p, ["p"]))
    if p.next not in CLOSING:
        return None
    forms: list[Callable[[Grammar, str], Expression | None]] = [_head_then_body]
    if p.tokens[p.position - 1].text != "_" or "," in p.group():
        forms += [_set_builder, _pari_style, _head_first, _head_last]
    for form in forms[:0:-1] if p.next == "(" else forms:
        if found := p.attempt(partial(form, p, kind)):
            return found
    return _head_then_body(p, kind) if kind in ("Sum", "Product") else None


def loop_in_words(p: Grammar) -> Expression | None:
    """As in "the least k > n such that k^2 + 1 is prime"."""
    if not (words := p.phrase(_IN_WORDS)):
        return None
    variables, domain = _head(p)
    if words.lastgroup != "Sum" and p.phrase(_SUCH_THAT):
        domain = node("and", *conjuncts_of(domain), *conjuncts_of(_conditions(p)))
    body = ONE if words.lastgroup == "Sum" else Node(variables[0])
    return _loop(str(words.lastgroup), (variables[:1], domain), body)


def counted_set(p: Grammar) -> Expression:
    """As in #{k : ...}."""
    closing = CLOSING[p.expect("{")]
    head = _head(p)
    p.expect(closing)
    return _loop("Sum", head, ONE)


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
    return joined("+", terms)


def _loop(kind: str, head: Head, body: Expression) -> Node:
    return node(kind, node("list", *map(Node, head[0])), head[1], body)


def _head_then_body(p: Grammar, kind: str) -> Expression:
    closing = CLOSING[p.advance()]
    variables, domain = _head(p)
    p.expect(closing)
    if name_of(domain) == "=" and p.take("^"):  # as in TeX
        variable, low = operands_of(domain)
        high = Node(p.advance()) if p.next.isalpha() else p.signed()
        limits = [node("<=", low, variable), node("<=", variable, high)]
        domain = joined("and", [*limits[: 1 if high == INFINITY else 2]])
    return _loop(kind, (variables, domain), with_scope(p, variables))


def _set_builder(p: Grammar, kind: str) -> Expression | None:
    """As in min{k > 1 : ...} and max{f(k) : k = 1..n}."""
    closing = CLOSING[p.advance()]
    if kind in ("Sum", "Product"):
        return None
    if not (len(p.next) == 1 and p.ahead(1) in (":", "|", "such", *ORDERINGS)):
        body = p.expression()
        p.expect(":")
        head = _head(p)
    else:
        named = [p.advance(), p.advance()] if p.ahead(1) == "|" else None
        head = ([named[0]], _conditions(p)) if named else _head(p)
        head, body = (head[0][:1], head[1]), Node(head[0][0])
    p.expect(closing)
    return _loop(kind, head, body)


def _pari_style(p: Grammar, kind: str) -> Expression | None:
    """sum(k = 0, n, ...) and sumdiv(n, d, ...)."""
    is_over_divisors = p.tokens[p.position - 1].text == "sumdiv"
    closing = CLOSING[p.advance()]
    first = p.expression()
    p.expect("," if is_over_divisors else "=")
    second = p.expression()
    p.expect(",")
    if is_over_divisors:
        head: Head = [name_of(second)], node("|", second, first)
    else:
        high = p.expression()
        p.expect(",")
        head = [name_of(first)], node("and", node("<=", second, first), node("<=", first, high))
    body = p.expression()
    p.expect(closing)
    return _loop(kind, head, body) if head[0][0].isidentifier() else None


def _head_first(p: Grammar, kind: str) -> Expression | None:
    """sum(k = 0..n, ...)."""
    closing = CLOSING[p.advance()]
    head = _head(p)
    p.expect(",", ";")
    body = p.expression()
    p.expect(closing)
    return _loop(kind, head, body) if _has_bounds(head) else None


def _head_last(p: Grammar, kind: str) -> Expression | None:
    """sum(..., k = 0..n) and Sum[..., {k, 0, n}]."""
    closing = CLOSING[p.advance()]
    body = p.expression()
    p.expect(",", ";", ":", "for")
    if p.take("{"):
        variable = Node(p.advance())
        low, high = (p.expression() for _ in (p.expect(",") for _ in "12"))
        p.expect("}")
        head: Head = (
            [variable.name],
            node("and", node("<=", low, variable), node("<=", variable, high)),
        )
    else:
        head = _head(p)
    p.expect(closing)
    return _loop(kind, head, body) if _has_bounds(head) else None


def _has_bounds(head: Head) -> bool:
    return name_of(head[1]) != "is_integer"


def _head(p: Grammar) -> Head:
    named = p.phrase(_NAMED)
    domain = _conditions(p)
    variables = re.findall("[A-Za-z]", named[1]) if named else _variables(domain)
    if named and not named[0].endswith(":"):
        variables = list(dict.fromkeys([*variables, *_variables(domain)]))
    if not variables:
        raise p.error("it is not clear what the sum or product runs over")
    return variables, domain


def _conditions(p: Grammar) -> Expression:
    def further() -> Expression | None:
        if not (p.phrase(_SUCH_THAT) or p.take(",", ";")):
            return None
        found = condition(p)
        return None if name_of(found) == "is_integer" else found

    parts = conjuncts_of(condition(p))
    while (more := p.attempt(further)) is not None:
        parts += conjuncts_of(more)
    return joined("and", parts)


def _variables(domain: Expression) -> list[str]:
    """Those that are given a lower bound or run over divisors, or else the first one."""
    variables: list[str] = []
    parts = conjuncts_of(domain)
    for place, part in enumerate(parts):
        sign, sides = name_of(part), operands_of(part)
        later = [
            operands_of(each)[0] for each in parts[place + 1 :] if name_of(each) in ("<", "<=")
        ]
        if sign == "|" and name_of(sides[0]) == "^":
            variables += symbols_in(sides[0]) if not variables else ()
        elif sign in ("<", "<=") and is_symbol(sides[1]):
            is_lower = sides[1] in later or not symbols_in(sides[0])
            variables += [name_of(sides[1])] * (
                is_lower and (name_of(sides[1]) != "n" or not variables)
            )
        elif sign in (">", ">=", "|", "is_prime") and is_symbol(sides[0]):
            variables += [name_of(sides[0])] * (sign != "|" or not variables)
    if not variables:
        first = operands_of(parts[0])[0]
        variables = list(symbols_in(first))[: None if name_of(parts[0]) == "=" else 1]
    return list(dict.fromkeys(variables))
