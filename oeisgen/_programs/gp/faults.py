"""gp's errors, and its values that are no terms, in words for a message."""

import re
from typing import NamedTuple

from oeisgen._findings import one_line

ROUNDING = "raise its precision with default(realprecision, 1000), or compute with integers"

_LONGEST_FAULT = 300  # characters
# What became of a job, by how gp's error begins.
_MISHAPS = {
    "dropped": "was broken off by gp, as when a program sets the stack; leave that to oeisgen",
    "e_STACK ": (
        "overflows gp's stack, which has grown to three quarters of the memory; "
        "let it keep smaller vectors or numbers"
    ),
    'e_USER error("user error: oeis_tie': (
        "rounds a real that cannot be told from an integer; compute with integers, as logint and "
        "sqrtnint do, or else raise the precision with default(realprecision, 1000)"
    ),
}
_ADVICE = {
    "not a function": "; the program calls one that it does not define",
    "deep recursion": "; write it with a loop",
}
_KINDS = {
    "t_REAL": "the real",
    "t_FRAC": "the fraction",
    "t_COMPLEX": "the complex number",
    "t_INTMOD": "the residue",
    "t_POL": "the polynomial",
    "t_SER": "the series",
    "t_STR": "the string",
    "t_VEC": "the vector",
    "t_INT": "the integer",
}
_ADVICE_ON_A_VALUE = {
    "t_REAL": "; if it is meant to be whole, put round() around it",
    "t_INTMOD": "; lift() gives its integer",
    "t_POL": "; gp takes an unknown name for a variable",
    "t_VEC": "; say what it gives with --shape",
    "t_INT": "; say what it gives with --shape",
}


class Fault(NamedTuple):
    kind: str  # gp's name for the error, or "value"
    words: str  # as they follow a call, as in "a(3) failed: ..."


def fault_in(text: str) -> Fault:
    kind, _, message = text.partition(" ")
    for beginning, words in _MISHAPS.items():
        if text.startswith(beginning):
            return Fault(kind, words)
    message = message.removeprefix('error("').removesuffix('")').replace("\\n", " ")
    message = " ".join(message.split()).rstrip(".")
    if match := re.match(r"user error: oeis(_row)? (\w+) ?(.*)", message):
        return _wrong_value(match[2], match[3], "a vector" if match[1] else "an integer")
    message = one_line(message[:_LONGEST_FAULT]) + "..." * (len(message) > _LONGEST_FAULT)
    advice = "".join(words for start, words in _ADVICE.items() if message.startswith(start))
    return Fault(kind, f"failed in gp: {message}{advice}")


def _wrong_value(kind: str, value: str, wanted: str) -> Fault:
    value = one_line(value if len(value) <= 50 else f"{value[:30]}...{value[-15:]}")
    given = f"{_KINDS.get(kind, f'the {kind}')} {value}"
    return Fault("value", f"gives {given}, not {wanted}{_ADVICE_ON_A_VALUE.get(kind, '')}")
