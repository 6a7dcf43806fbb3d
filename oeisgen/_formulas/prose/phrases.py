"""Set phrases that stand for a claim, such as "Multiplicative with" and "Riordan array"."""

import re
from fractions import Fraction

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.formula import SUBJECT
from oeisgen._formulas.patterns import in_any_case
from oeisgen._formulas.prose.draft import Draft
from oeisgen._formulas.prose.listings import equal_listings
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.tree import ONE, Expression, K, N, Node, node, operands_of, symbols_in

_EQUALS = in_any_case(r"equals\b :?")
_DECIMALS = in_any_case(r"decimal \s+ expansion \s+ of (?: \s+ the \s+ (?:constant|number) )? \b")
_MULTIPLICATIVE = in_any_case(r"""
    (?: (?P<name>[a-z]) (?:\([a-z]?\))? \s+ is \s+ | (?:this|the) \s+ sequence \s+ is \s+ )?
    (?P<fully> (?:completely|totally|fully) \s+ )?
    (?P<kind>multiplicative|additive) (?: \s+ (?:sequence|function) )? \b
""")
_PERIODIC = in_any_case(r"periodic \s+ with \s+ period (?:\s+length)? \s+ ([0-9]{1,6}) \b")
_RIORDAN = in_any_case(r"(?:the\s+)? (exponential\s+)? riordan \s+ (?:array|matrix) \s* (?=[(\[])")
_ROW_SUMS = in_any_case(r"""
    (?:the\s+)? (?:n-th\s+)? row \s+ sums? \s* (?: [:=] | (?:are|is|equals?|gives?)\b )
""")
_FIRST_TERMS = in_any_case(r"""
    (?: (?:the\s+)? (?:initial|first) \s+ (?:terms|values) (?:\s+are|\s*:)?
      | starting (?:\s+with)? )
    \s* [({\[]? (?P<terms> -?[0-9]{1,1000} (?: ,\s* -?[0-9]{1,1000} )+ ) (?:,\s*\.\.\.)? [)}\]]?
    (?= \s* (?:[.;]|$) )
""")
_RULES = {
    "multiplicative": "a(n) = Product_{p^e || n} a(p^e)",
    "additive": "a(n) = Sum_{p^e || n} a(p^e)",
    "fully multiplicative": "a(n) = Product_{p^e || n} a(p)^e",
    "fully additive": "a(n) = Sum_{p^e || n} a(p)*e",
}


def read_set_phrase(draft: Draft) -> bool:
    p, topic = draft.parser, draft.topic
    if len(p.next) < 3 and p.ahead(1) not in ("is", "(", "bisection", "-"):
        return False  # most statements are told from all of these at once
    if p.phrase(_EQUALS) or (topic.is_constant and p.phrase(_DECIMALS)):
        draft.await_value_of(topic.value)
    elif words := p.phrase(_MULTIPLICATIVE):
        _add_multiplicative(draft, words)
    elif period := p.phrase(_PERIODIC):
        draft.add(node("=", node("a", node("+", N, Fraction(period[1]))), node("a", N)))
    elif topic.is_table and (riordan := p.phrase(_RIORDAN)):
        may_be_exponential = p.next == "["  # as those are usually written
        is_exponential = riordan[1] or (may_be_exponential and p.choices.pick("Riordan"))
        _add_riordan(draft, bool(is_exponential))
    elif not topic.is_table and (listed := p.phrase(_FIRST_TERMS)):
        _add_first_terms(draft, listed)
    elif listings := p.attempt(lambda: equal_listings(p)):
        draft.add(node("=", *map(_nth_term, listings)))
    elif topic.is_table and p.phrase(_ROW_SUMS):
        p.choices.guess("the rows may be numbered otherwise")
        draft.await_value_of(_nth_term(node("row_sums", SUBJECT)))
    else:
        return False
    return True


def _nth_term(listing: Expression) -> Node:
    return node("a", N) if listing == SUBJECT else node("nth", listing, N)


def _add_first_terms(draft: Draft, listed: re.Match[str]) -> None:
    formula = draft.formula
    if formula.first_terms or draft.last_statement is None or draft.last_statement.is_definition:
        raise draft.parser.error("it is not clear whose first terms it lists")
    if listed[0].lower().startswith("starting"):
        draft.parser.choices.guess("its list may start after the first term, or be of another")
    formula.first_terms = [int(term) for term in listed["terms"].split(",")]
    formula.has_exceptions = True


def _add_multiplicative(draft: Draft, words: re.Match[str]) -> None:
    name, kind = words["name"] or "a", words["kind"].lower()
    if words["fully"]:
        kind = f"fully {kind}"
    if name == "a":
        draft.add(Parser(_RULES[kind], Choices()).logic())
        draft.add_condition(node(">=", N, ONE), is_case=True)
        draft.part += 1  # a condition on the prime powers is none on this rule
    elif kind == "multiplicative":
        draft.formula.multiplicative.add(name)
    else:
        raise draft.parser.error(f"a helper that is {kind} is not known")


def _add_riordan(draft: Draft, is_exponential: bool) -> None:
    """Column k of the array (f, g) has the generating function f*g^k."""
    series = operands_of(draft.parser.listed())
    if len(series) != 2:
        raise draft.parser.error("a Riordan array has two series")
    x = Node(next(iter(symbols_in(series[1])), "x"))
    factors = [series[0], node("^", series[1], K)]
    if is_exponential:
        factors.append(node("/", node("!", K)))
    column = node("column_egf" if is_exponential else "column_gf", SUBJECT, K, x)
    draft.add(node("=", column, node("*", *factors)))
