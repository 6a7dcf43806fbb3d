"""A statement as it is sent to gp, and whether its results may rest on rounding."""

import re
from typing import NamedTuple

from oeisgen._programs.gp.syntax import Group, Node, sequences_in, text_of, tokens_in

OUTPUT = re.compile(r"print(1|f|p|sep1?|tex)?|(file)?write1?")

_STACK = ("parisize", "parisizemax", "threadsize", "threadsizemax")
_TERMINAL = ("colors", "echo", "format", "lines", "linewrap", "log", "output", "timer")
_PRECISIONS = ("realprecision", "realbitprecision")
_PRINTS = {"write": "print", "write1": "print1", "filewrite": "print", "filewrite1": "print1"}
_PRIME_TESTS = ("ispseudoprime", "nextprime", "precprime")
_FACTORING = re.compile(
    r"factor(int)?|divisors|(num|sum|for)div(mult|factored)?|sigma|eulerphi|moebius|(big)?omega"
    r"|core(disc)?|is(squarefree|powerful|fundamental|totient)|znstar"
)
_REAL = re.compile(
    r"[0-9]*\.[0-9].*|[0-9]+[.eE].*|Pi|Euler|Catalan|sqrtn?|exp(m1)?|log(1p)?|a?(sin|cos|tan)h?"
    r"|cotanh?|sinc|arg|agm|(ln|inc)?gam(ma)?[ch]?|psi|zeta.*|lfun.*|erfc|eint1|lambertw|bessel.*"
    r"|(di|poly)log|hypergeom|theta|factorial|bernreal|polroots(real)?|mateigen|qfjacobi|solve.*"
    r"|intnum.*|sum(inf|alt|pos|num.*|eulerrat)|prod(inf|euler.*)|limitnum|derivnum|ell[EK]"
)


class Manner(NamedTuple):
    """How one gp runs a program."""

    precision: int = 1  # times that which the program would have
    proves: bool = False


def for_gp(nodes: list[Node], manner: Manner, watches_primes: bool) -> str:
    return text_of(_Rewriter(manner, watches_primes).nodes(nodes))


def has_output(nodes: list[Node]) -> bool:
    return any(map(OUTPUT.fullmatch, tokens_in(nodes)))


def may_use_reals(nodes: list[Node]) -> bool:
    """By a real constant, a transcendental function, or a power with a fraction above."""
    for sequence in sequences_in(nodes):
        for place, node in enumerate(sequence):
            if node == "^" and re.search(r"[0-9]/|/[0-9]", text_of(sequence[place + 1 :][:1])):
                return True
            is_only_a_bound = sequence == [node] and re.fullmatch("[0-9]+e[0-9]+", str(node))
            if isinstance(node, str) and _REAL.fullmatch(node) and not is_only_a_bound:
                return True
    return bool(re.search(r"=-?[0-9]+/[0-9]", text := text_of(nodes)) and re.search(r"\^\D", text))


class _Rewriter(NamedTuple):
    manner: Manner
    watches_primes: bool

    def nodes(self, nodes: list[Node]) -> list[Node]:
        rewritten: list[Node] = []
        for node in nodes:
            if isinstance(node, Group):
                node = Group(node.bracket, [self.nodes(part) for part in node.parts])
                if node.bracket == "(" and rewritten and isinstance(name := rewritten[-1], str):
                    rewritten[-1:] = self._call(name, node.parts)
                    continue
            elif node in _PRIME_TESTS and self.watches_primes:
                node = f"oeis_{node}"
            elif node == "ispseudoprime" and self.manner.proves:
                node = "isprime"
            rewritten.append(node)
        return rewritten

    def _call(self, name: str, parts: list[list[Node]]) -> list[Node]:
        setting = text_of(parts[0]).strip('"') if name == "default" and len(parts) > 1 else None
        if name in ("allocatemem", "fileopen", "fileclose", "fileflush") and not _reads(parts):
            return ["0"]
        if setting in _STACK or setting in _TERMINAL or (setting and "factor_proven" in setting):
            return ["0"]  # a new stack would abandon the statement, and the rest is ours to set
        if name == "input":
            return ['error("input() has nothing to read")']
        if name in _PRINTS and len(parts) > 1:  # its file may be the very b-file
            name, parts = _PRINTS[name], parts[1:]
        elif setting in _PRECISIONS or name in ("localprec", "localbitprec"):
            parts = [*parts[:-1], [f"{self.manner.precision}*", Group("(", parts[-1:])]]
        elif _FACTORING.fullmatch(name) and self.watches_primes and not self.manner.proves:
            parts = [["oeis_factored", Group("(", parts[:1])], *parts[1:]]
        return [name, Group("(", parts)]


def _reads(parts: list[list[Node]]) -> bool:
    """As fileopen does without a mode."""
    return text_of(parts[0]).startswith('"') and parts[1:] in ([], [['"r"']])
