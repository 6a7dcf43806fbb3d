"""Searches and counts in words, such as "the least k such that" and "the number of divisors d"."""

import re

from oeisgen._formulas.patterns import regex
from oeisgen._formulas.syntax.conditions import requirements
from oeisgen._formulas.syntax.grammar import Grammar
from oeisgen._formulas.syntax.loop_heads import SUCH_THAT, loop_node, read_domain, read_head
from oeisgen._formulas.syntax.relations import ORDERINGS
from oeisgen._formulas.syntax.tokens import is_letter
from oeisgen._formulas.tree import (
    ONE,
    ZERO,
    Expression,
    N,
    Node,
    conjuncts_of,
    joined,
    node,
    substituted,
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
_DIVISORS = regex(r"divisors? +([a-z]) +of\b")
_IF_THERE_IS_NONE = regex(
    r"[,;]? *or +-?[01] +if +(?:no +such +\w+ +exists|there +is +no(?:ne| +such +\w+)|none +exists)"
)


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
        if not p.sees(SUCH_THAT) and p.take("that", "which", "and"):
            parts += requirements(p, variable)
    if p.phrase(SUCH_THAT):
        parts += conjuncts_of(read_domain(p))
    if not parts:
        raise p.unexpected("such that")
    if kind == "Min":
        p.phrase(_IF_THERE_IS_NONE)  # which a search never finds out
    if unnamed:  # its condition calls it a(n)
        parts = [substituted(each, node("a", N), variable) for each in parts]
    body = ONE if kind == "Sum" else variable
    return loop_node(kind, ([variable.name], joined("and", parts)), body)


def _unnamed(p: Grammar, is_unused: bool) -> tuple[Node, list[Expression]] | None:
    """What is sought in "the least prime > n", or in "the least number not yet used"."""
    position, variable = p.position, Node(next(iter(p.words.unused_letters), "k1"))
    parts: list[Expression] = [node(f"is_{p.advance()}", variable)] if p.next in PROPERTIES else []
    if sign := p.take(*ORDERINGS):
        return variable, [*parts, node(sign, variable, p.expression())]
    if p.sees(_UNUSED) or p.sees(SUCH_THAT) or (is_unused and not is_letter(p.next)):
        return variable, parts
    p.position = position
    return None


def _named(p: Grammar, kind: str) -> tuple[Node, list[Expression]]:
    if divisors := p.phrase(_DIVISORS):
        return Node(divisors[1]), [node("|", Node(divisors[1]), p.expression())]
    if kind != "Sum" and is_letter(p.next) and p.ahead(1) in ("not", "such", "for", "with"):
        return Node(p.advance()), []
    variables, domain = read_head(p)
    return Node(variables[0]), conjuncts_of(domain)
