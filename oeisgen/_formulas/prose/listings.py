"""Sequences that a line speaks of as wholes, as in "Partial sums of A000005"."""

from oeisgen._formulas.formula import SUBJECT
from oeisgen._formulas.patterns import any_of, in_any_case, regex, verbose
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.tree import Expression, Node, is_a_number, name_of, node, operands_of

_TRANSFORMS = {
    "partial sums?": "partial_sums",
    "partial products": "partial_products",
    "first differences": "differences",
    "records, record values": "records",
    "complement": "complement",
    "a bisection, bisection": "bisection",
    "inverse binomial transform(?:ation)?": "inverse_binomial",
    "binomial transform(?:ation)?": "binomial",
    "inverse euler transform(?:ation)?": "inverse_euler",
    "euler transform(?:ation)?": "euler",
    "inverse m(?:oe|o|\u00f6)bius transform(?:ation)?": "inverse_moebius",
    "m(?:oe|o|\u00f6)bius transform(?:ation)?": "moebius",
    "inverse invert transform(?:ation)?, inverti transform": "inverse_invert",
    "invert transform(?:ation)?": "invert",
    "convolution inverse": "convolution_inverse",
    "self-convolution, convolution square": "self",
    "dirichlet convolution": "dirichlet",
    "convolution": "convolution",
    "row sums": "row_sums",
    "(?:anti-?)?diagonal sums": "antidiagonal_sums",
}
_VERBS = ("is", "are", "give", "gives", "equal", "equals", "yield", "yields", "=", ":")
_AFTER_TRANSFORM = rf"\s* (?= (?:of|in|{'|'.join(_VERBS)}) (?![a-z]) )"
_TRANSFORM_WORDS = {
    in_any_case(rf"(?:the\s+)? {any_of(words)} \b {_AFTER_TRANSFORM}"): name
    for words, name in _TRANSFORMS.items()
}
_MAY_BE_TRANSFORM = verbose(rf"[A-Za-z\u00f6 -]{{7,44}} \b {_AFTER_TRANSFORM}")
_TERM_IS = verbose(r"a\(n\) \s* (?:=|is\b)")
_KIND_OF_LISTING = verbose(r"""
    (?:the\s+)? (?: (?: sequences? | triangle | array | (?:[A-Za-z]+\s+){1,2}numbers ) \s+ )?
""")
_PERIOD = verbose(r"(?:the\s+)? (?P<kind>period|length) [ -]+ [0-9]+ \s+ sequence\b :?")
_THIS_SEQUENCE = regex("this sequence")
_PLAIN_ARGUMENTS = regex(r"\(n(?:, *k)?\)")


def equal_listings(p: Parser) -> tuple[Expression, Expression] | None:
    """The two that a claim says are the same."""
    p.phrase(_TERM_IS)
    if not p.sees(_MAY_BE_TRANSFORM) or (name := _transform_name(p)) is None:
        return None
    if p.take(*_VERBS):
        return _applied(name, SUBJECT), _listing(p)
    p.advance()
    transformed = _transformed(p, name)
    return (transformed, _listing(p)) if p.take("is", "=") else (SUBJECT, transformed)


def _transform_name(p: Parser) -> str | None:
    return next((name for words, name in _TRANSFORM_WORDS.items() if p.phrase(words)), None)


def _transformed(p: Parser, name: str) -> Expression:
    first = _listing(p)
    if name not in ("convolution", "dirichlet"):
        return _applied(name, first)
    p.expect("and", "with")
    return node(name, first, first if p.take("itself") else _listing(p))


def _applied(name: str, listing: Expression) -> Expression:
    return node("convolution", listing, listing) if name == "self" else node(name, listing)


def _listing(p: Parser) -> Expression:
    with p.nested():
        if (name := _transform_name(p)) and p.take("of"):
            return _transformed(p, name)
    if p.phrase(_THIS_SEQUENCE):
        return SUBJECT
    period = p.phrase(_PERIOD)
    p.phrase(_KIND_OF_LISTING)
    if is_a_number(p.next):
        sequence = Node(p.advance())
        p.phrase(_PLAIN_ARGUMENTS)
        if p.next in ("(", "+", "-", "*", "/", "^") and not p.is_spaced:
            raise p.unexpected("the end of the claim")
        return sequence
    if p.next not in ("[", "(", "{"):
        raise p.unexpected("an A-number or a list of terms")
    listed = p.listed()
    if not period:
        return listed
    items = [each for each in operands_of(listed) if name_of(each) != "etc"]
    return node("periodic" if period["kind"] == "period" else "finite", *items)
