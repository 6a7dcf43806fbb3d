"""A statement rewritten so that gp notices, or proves, the probable primes above 2^64 in it.

A test for each call can take as long as the call, so numbers that are plainly small get none.
"""

import re

from oeisgen._programs.gp.syntax import Group, Node, definition_in, is_name, text_of

SMALL = 2**48  # no loop counts so far

_TESTS = ("ispseudoprime", "nextprime", "precprime")
_PRIME_LOOPS = ("forprime", "forprimestep")
_FACTORING = re.compile(
    r"factor(int)?|divisors|numdiv|sumdiv(mult)?|fordiv(factored)?|sigma|eulerphi|moebius"
    r"|(big)?omega|core(disc)?|is(squarefree|powerful|fundamental|totient)|znstar|znprimroot"
)
_OVER_A_RANGE = ("for", "sum", "prod", "forprime", "forcomposite")
_OVER_A_NAME = ("sumdiv", "fordiv", "vector")
_FEW_DIGITS = re.compile("[0-9]{1,4}")
# Within 2^64, if each 1 has few digits and each n is small.
_SMALL_FORM = re.compile(r"(1\*)?[1n]([-+/\\%][1n]){0,2}")


def with_primes_watched(nodes: list[Node], proves: bool, small_in: str | None) -> list[Node]:
    """The first argument of the function `small_in` is known to be below `SMALL`."""
    definition, small = definition_in(nodes), set[str]()
    if definition and definition.name == small_in and definition.parameters:
        small = _unchanged(definition.parameters[0], definition.body)
    return _watched(nodes, proves, small)


def _watched(nodes: list[Node], proves: bool, small: set[str]) -> list[Node]:
    watched: list[Node] = []
    for before, node in zip([None, *nodes], nodes, strict=False):
        if isinstance(node, str):
            watched.append(f"oeis_{node}" if node in _TESTS else node)
        elif node.bracket == "(" and isinstance(before, str):
            watched[-1:] = _call(before, node.parts, proves, small)
        else:
            watched.append(Group(node.bracket, [_watched(p, proves, small) for p in node.parts]))
    return watched


def _call(name: str, parts: list[list[Node]], proves: bool, small: set[str]) -> list[Node]:
    is_over_a_range = name in (*_OVER_A_RANGE, *_PRIME_LOOPS) and parts[0][1:2] == ["="]
    is_small = _is_small(parts[0][2:] if is_over_a_range else parts[0], small)
    in_the_body = small
    if is_small and len(parts) > 2 and name in (*_OVER_A_RANGE, *_OVER_A_NAME):
        in_the_body = small | _unchanged(parts[0][:1] if is_over_a_range else parts[1], parts[2])
    parts = [
        _watched(part, proves, in_the_body if place == 2 else small)
        for place, part in enumerate(parts)
    ]
    if is_small:
        return [name, Group("(", parts)]
    if name in _TESTS:
        name = f"oeis_{name}"
    elif _FACTORING.fullmatch(name) and not proves:  # or else gp proves its factors
        parts[0] = _factored(parts[0])
    elif name in _PRIME_LOOPS and is_over_a_range and proves:
        parts[-1] = ["if", Group("(", [[f"oeis_is_sure({parts[0][0]})"], parts[-1]])]
    elif name in _PRIME_LOOPS and is_over_a_range:
        parts[0][2:] = ["oeis_first_prime", Group("(", [parts[0][2:]])]
    return [name, Group("(", parts)]


def _factored(number: list[Node]) -> list[Node]:
    match number:
        case [str(name)] if is_name(name):
            return [f"if(sizebyte({name})>oeis_word,oeis_factored({name}),{name})"]
    return ["oeis_factored", Group("(", [number])]


def _is_small(number: list[Node], small: set[str]) -> bool:
    form = ""
    for node in number:
        if isinstance(node, Group) or (node[0].isalnum() and not _FEW_DIGITS.fullmatch(node)):
            form += "n" if isinstance(node, str) and node in small else "?"
        else:
            form += "1" if node.isdigit() else node
    return bool(_SMALL_FORM.fullmatch(form))


def _unchanged(variable: list[Node], body: list[Node]) -> set[str]:
    """Its name, unless the body may give that another value."""
    name = re.escape(text_of(variable))
    change = rf"\b{name}(([-+*/\\]|<<)?=(?!=)|->|<-)|[&~]{name}\b|[])](=(?!=)|->)"
    binding = rf"(div[a-z]*|vector[a-z]*|matrix|foreach)\(.*,{name},"
    return set() if re.search(f"{change}|{binding}", text_of(body)) else {text_of(variable)}
