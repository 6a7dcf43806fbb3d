"""Sums, products, and least and greatest numbers, in their many spellings."""

import re
from collections.abc import Callable
from functools import partial

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.patterns import regex
from oeisgen._formulas.syntax.conditions import ORDERINGS, between, condition, requirements
from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.syntax.tokens import CLOSING
from oeisgen._formulas.syntax.words import KINDS
from oeisgen._formulas.tree import (
    ONE,
    ZERO,
    Expression,
    N,
    Node,
    conjuncts_of,
    is_symbol,
    joined,
    name_of,
    node,
    operands_of,
    substituted,
    symbols_in,
)
from oeisgen._formulas.values.functions import PROPERTIES

_IN_WORDS = regex(
    r"""
    (?:the\ +)?
    (?: (?P<Min>least|smallest|minimal|minimum) | (?P<Max>largest|greatest) | (?P<Sum>number\ +of) )
    (?P<unused>\ +unused)?
    (?: (?:\ +(?P<sign>positive|non-?negative|natural))? \ +(?:numbers?|integers?) )? \b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_UNUSED = regex(
    r"""
    ,?\ * (?:that\ +(?:is|has|does)\ +)? not \ + (?:(?:yet|already|previously)\ +)?
    (?: (?:used|seen|present|occurr?(?:ing|ed)?|appear(?:ing|ed)?) \b
        (?:\ +(?:earlier|before|already|previously|yet|so\ far))? (?:\ +in\ +the\ +sequence)?
      | in\ +the\ +sequence (?:\ +(?:so\ far|already|yet))? )
    """,
    re.VERBOSE,
)
_SUCH_THAT = regex(r",? *(?:such +that|s\.t\.|for +which|with|where|satisfying)(?![a-z])|:")
_DIVISORS = regex(r"divisors? +([a-z]) +of\b")
_IF_THERE_IS_NONE = regex(
    r"[,;]? *or +-?[01] +if +(?:no +such +\w+ +exists|there +is +no(?:ne| +such +\w+)|none +exists)"
)
_NAMED = regex(
    r"""
    ( (?:[A-Za-z]\ *,\ *){0,9} [A-Za-z] ) \ *             # the variables
    (?: :
      | ,\ *(?= -?[0-9] | [a-z]\ *[|<>=].{0,200}\b\1\b )  # before a condition on them
    )
    """,
    re.VERBOSE,
)
_VARIABLE = regex(r"[A-Za-z]+[0-9]{0,2}")
_MOST_VARIABLES = 10

Head = tuple[list[str], Expression]  # the variables, and the condition on them


def loop(p: Grammar) -> Expression | None:
    """None if a word such as `min` is a plain function here."""
    kind = KINDS[p.advance().lower()]
    p.take("_")
    if p.next == "p" and p.previous == "_":
        return _loop(kind, (["p"], node("is_prime", Node(p.advance()))), with_scope(p, ["p"]))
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


def begins_in_words(p: Grammar) -> bool:
    return p.sees(_IN_WORDS) is not None


def loop_in_words(p: Grammar) -> Expression | None:
    """As in "the least k > n such that k^2 + 1 is prime"."""
    if not (words := p.phrase(_IN_WORDS)):
        return None
    kind = next(each for each in ("Min", "Max", "Sum") if words[each])
    unnamed = None if kind == "Sum" else _unnamed(p, bool(words["unused"]))
    variable, parts = unnamed or _named(p, kind)
    if words["sign"]:
        parts.append(node(">=", variable, ZERO if "neg" in words["sign"] else ONE))
    if kind == "Min" and (p.phrase(_UNUSED) or words["unused"]):
        parts.append(node("is_unused", variable))
        if not p.sees(_SUCH_THAT) and p.take("that", "which", "and"):
            parts += requirements(p, variable)
    if p.phrase(_SUCH_THAT):
        parts += conjuncts_of(_conditions(p))
    if not parts:
        raise p.unexpected("such that")
    if kind == "Min":
        p.phrase(_IF_THERE_IS_NONE)  # which a search never finds out
    if unnamed:  # its condition calls it a(n)
        parts = [substituted(each, node("a", N), variable) for each in parts]
    body = ONE if kind == "Sum" else variable
    return _loop(kind, ([variable.name], joined("and", parts)), body)


def _unnamed(p: Grammar, is_unused: bool) -> tuple[Node, list[Expression]] | None:
    """What is sought in "the least prime > n", or in "the least number not yet used"."""
    position, variable = p.position, Node(next(iter(p.words.unused_letters), "k1"))
    parts: list[Expression] = [node(f"is_{p.advance()}", variable)] if p.next in PROPERTIES else []
    if sign := p.take(*ORDERINGS):
        return variable, [*parts, node(sign, variable, p.expression())]
    if p.sees(_UNUSED) or p.sees(_SUCH_THAT) or (is_unused and not _is_letter(p.next)):
        return variable, parts
    p.position = position
    return None


def _named(p: Grammar, kind: str) -> tuple[Node, list[Expression]]:
    if divisors := p.phrase(_DIVISORS):
        return Node(divisors[1]), [node("|", Node(divisors[1]), p.expression())]
    if kind != "Sum" and _is_letter(p.next) and p.ahead(1) in ("not", "such", "for", "with"):
        return Node(p.advance()), []
    variables, domain = _head(p)
    return Node(variables[0]), conjuncts_of(domain)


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
    body = joined("+", terms)
    if p.next == "mod" and p.choices.pick("scope of mod"):
        p.advance()
        return node("mod", body, p.product())
    if p.choices.is_strict and p.next in ("+", "-") and p.ahead(1).isdigit():
        p.choices.guess(f"the {p.next} {p.ahead(1)} stands outside the sum or product")
    return body


def _loop(kind: str, head: Head, body: Expression) -> Node:
    variables, domain = head
    if len(variables) > _MOST_VARIABLES or not all(map(_VARIABLE.fullmatch, variables)):
        raise UnreadError("it is not clear what the sum or product runs over")
    parts = joined("and", conjuncts_of(domain))
    return node(kind, node("list", *map(Node, dict.fromkeys(variables))), parts, body)


def _head_then_body(p: Grammar, kind: str) -> Expression:
    closing = CLOSING[p.advance()]
    variables, domain = _head(p)
    p.expect(closing)
    if name_of(domain) == "=" and p.take("^"):  # as in TeX
        variable, low = operands_of(domain)[:2]
        high = Node(p.advance()) if _is_letter(p.next) or p.next == "oo" else p.signed()
        domain = between(low, variable, high)
    return _loop(kind, (variables, domain), with_scope(p, variables))


def _set_builder(p: Grammar, kind: str) -> Expression | None:
    """As in min{k > 1 : ...} and max{f(k) : k = 1..n}."""
    closing = CLOSING[p.advance()]
    if kind in ("Sum", "Product"):
        return None
    if not (_is_letter(p.next) and p.ahead(1) in (":", "|", "such", *ORDERINGS)):
        body = p.expression()
        p.expect(":")
        head = _head(p)
    else:
        variable = p.next
        if p.ahead(1) == "|":
            p.position += 2
            domain = _conditions(p)
        else:
            (variable, *_), domain = _head(p)
        head = [variable], domain
        body = Node(variable)
    p.expect(closing)
    return _loop(kind, head, body)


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
    return _loop(kind, ([name_of(variable)], domain), body) if is_symbol(variable) else None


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
        if not _is_letter(variable := p.advance()):
            return None
        p.expect(",")
        low = p.expression()
        p.expect(",")
        head: Head = [variable], between(low, Node(variable), p.expression())
        p.expect("}")
    else:
        head = _head(p)
    p.expect(closing)
    return _loop(kind, head, body) if _has_bounds(head) else None


def _is_letter(token: str) -> bool:
    return len(token) == 1 and token.isascii() and token.isalpha()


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
        is_printed = p.next == "is_integer"
        found = condition(p)
        return None if name_of(found) == "is_integer" and not is_printed else found

    parts = conjuncts_of(condition(p))
    while (more := p.attempt(further)) is not None:
        parts += conjuncts_of(more)
    return joined("and", parts)


def _variables(domain: Expression) -> list[str]:
    """Those that are given a lower bound or run over divisors, or else the first one."""
    variables: list[str] = []
    parts = conjuncts_of(domain)
    lesser = [operands_of(part)[0] if name_of(part) in ("<", "<=") else None for part in parts]
    last_as_lesser = {side: place for place, side in enumerate(lesser)}
    for place, part in enumerate(parts):
        sign, (left, *others) = name_of(part), operands_of(part)
        if sign == "|" and name_of(left) == "^":
            variables = variables or list(symbols_in(left))
        elif sign in ("<", "<=") and is_symbol(right := others[0]):
            is_bounded_below = last_as_lesser.get(right, 0) > place or not symbols_in(left)
            if is_bounded_below and (right != N or not variables):
                variables.append(name_of(right))
        elif is_symbol(left) and (
            sign in (">", ">=", "is_prime") or (sign == "|" and not variables)
        ):
            variables += [name_of(left)] if left != N or not variables else []
    if not variables:
        symbols = list(symbols_in(operands_of(parts[0])[0]))
        variables = symbols if name_of(parts[0]) == "=" else symbols[:1]
    return list(dict.fromkeys(variables))
