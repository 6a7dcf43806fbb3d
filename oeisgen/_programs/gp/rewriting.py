"""A statement as it is sent to gp, and whether its results may rest on rounding."""

import re
from typing import NamedTuple

from oeisgen._programs.gp.primes import with_primes_watched
from oeisgen._programs.gp.syntax import Group, Node, sequences_in, text_of, tokens_in

OUTPUT = re.compile(r"print(1|f|p|sep1?|tex)?|(file)?write1?")

_STACK = ("parisize", "parisizemax", "threadsize", "threadsizemax")
_TERMINAL = ("colors", "echo", "format", "lines", "linewrap", "log", "output", "timer")
_OURS = (*_STACK, *_TERMINAL, "breakloop", "recover", "factor_proven")
# gp has no less than one word, and twice too little would be the same.
_LEAST_PRECISION = {
    "realprecision": 19,
    "localprec": 19,
    "realbitprecision": 64,
    "localbitprec": 64,
}
_PRINTS = {"write": "print", "write1": "print1", "filewrite": "print", "filewrite1": "print1"}
_CHANGING = re.compile(r"\+\+|--|(<<|>>|\\/|[-+*/%\\])?=")
_REAL = re.compile(
    r"[0-9]*\.[0-9].*|[0-9]+[.eE].*|Pi|Euler|Catalan|sqrtn?|exp(m1)?|log(1p)?|a?(sin|cos|tan)h?"
    r"|cotanh?|sinc|arg|agm|(ln|inc)?gam(ma)?[ch]?|psi|zeta.*|lfun.*|erfc|eint1|lambertw|bessel.*"
    r"|(di|poly)log|hypergeom|theta|factorial|bernreal|polroots(real)?|mateigen|qfjacobi|solve.*"
    r"|intnum.*|sum(inf|alt|pos|num.*|eulerrat)|prod(inf|euler.*)|limitnum|derivnum|ell[EK]"
    r"|eta|weber|ellj|ellheight|ellL1|airy|hyperu|quadregulator|rootsof1|normlp|qfminim"
)


class Manner(NamedTuple):
    """How one gp runs a program."""

    precision: int = 1  # times that which the program would have
    proves: bool = False
    small_in: str | None = None  # a function that will be called with small numbers only


def for_gp(nodes: list[Node], manner: Manner, watches_primes: bool) -> str:
    """With `watches_primes`, it may call the functions of driver.gp."""
    if watches_primes:
        nodes = with_primes_watched(nodes, manner.proves, manner.small_in)
        nodes = _minding_ties(nodes) if manner.precision > 1 else nodes
    return text_of(_rewritten(nodes, manner))


def has_output(nodes: list[Node]) -> bool:
    return any(map(OUTPUT.fullmatch, tokens_in(nodes)))


def may_use_reals(nodes: list[Node]) -> bool:
    """By a real constant, a transcendental function, or a power with a fraction above."""
    for sequence in sequences_in(nodes):
        for place, node in enumerate(sequence):
            if node == "^" and "/" in text_of(sequence[place + 1 :][:1]).replace("\\/", ""):
                return True
            is_only_a_bound = sequence == [node] and re.fullmatch("[0-9]e1?[0-9]", str(node))
            if isinstance(node, str) and _REAL.fullmatch(node) and not is_only_a_bound:
                return True
    if {"I", "abs"} <= tokens_in(nodes):
        return True
    return bool(re.search(r"=-?[0-9]+/\w", text := text_of(nodes)) and re.search(r"\^\D", text))


def _minding_ties(nodes: list[Node]) -> list[Node]:
    minding: list[Node] = []
    for node in nodes:
        if isinstance(node, Group):
            node = Group(node.bracket, [_minding_ties(part) for part in node.parts])
            if minding[-1:] == ["oeis_truncate"] and len(node.parts) > 1:
                minding[-1] = "truncate"  # only gp's own can take &e
        minding.append(f"oeis_{node}" if node in ("floor", "ceil", "truncate") else node)
    for place in reversed(range(len(minding))):
        if minding[place] == "\\":
            minding = _minding_quotient(minding, place)
    return minding


def _minding_quotient(nodes: list[Node], place: int) -> list[Node]:
    """x \\ y rounds down as floor does. A factor 1 looks at it first, if it may be of reals."""
    first, last = place, place + 1
    while first and (_is_in_factor(nodes[first - 1]) or nodes[first - 1] in ("*", "/", "%", "\\")):
        first -= 1
    while last < len(nodes) and _is_in_factor(nodes[last]):
        last += 1
    operands = [nodes[first:place], nodes[place + 1 : last]]
    is_plain = all(operands) and nodes[first - 2 : first - 1] != ["^"]
    has_effects = any(map(_CHANGING.fullmatch, tokens_in(nodes[first:last])))
    if not is_plain or has_effects or not may_use_reals(nodes[first:last]):
        return nodes
    return [*nodes[:first], "oeis_mind_quotient", Group("(", operands), "*", *nodes[first:]]


def _is_in_factor(node: Node) -> bool:
    return isinstance(node, Group) or bool(re.fullmatch(r"[\w.]+|[\^!#~']", node))


def _rewritten(nodes: list[Node], manner: Manner) -> list[Node]:
    rewritten: list[Node] = []
    for node in nodes:
        if isinstance(node, Group):
            node = Group(node.bracket, [_rewritten(part, manner) for part in node.parts])
            if node.bracket == "(" and rewritten and isinstance(name := rewritten[-1], str):
                rewritten[-1:] = _call(name, node.parts, manner)
                continue
        rewritten.append("isprime" if node == "ispseudoprime" and manner.proves else node)
    return rewritten


def _call(name: str, parts: list[list[Node]], manner: Manner) -> list[Node]:
    setting = text_of(parts[0]).strip('"') if name == "default" and len(parts) > 1 else None
    if name in ("allocatemem", "fileopen", "fileclose", "fileflush") and not _reads(parts):
        return ["0"]
    if setting in _OURS:
        return ["0"]  # a new stack would abandon the statement, and the rest is ours to set
    if name == "input":
        return ['error("input() has nothing to read")']
    if name in _PRINTS and len(parts) > 1:  # its file may be the very b-file
        name, parts = _PRINTS[name], parts[1:]
    elif least := _LEAST_PRECISION.get(setting or name):
        parts = [*parts[:-1], [f"{manner.precision}*max", Group("(", [[str(least)], parts[-1]])]]
    return [name, Group("(", parts)]


def _reads(parts: list[list[Node]]) -> bool:
    """As fileopen does without a mode."""
    return text_of(parts[0]).startswith('"') and parts[1:] in ([], [['"r"']])
