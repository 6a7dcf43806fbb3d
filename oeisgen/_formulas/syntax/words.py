"""Which words of a line are mathematics, and which of its letters are functions."""

from collections.abc import Collection

from oeisgen._formulas.patterns import regex
from oeisgen._formulas.tree import is_a_number
from oeisgen._formulas.values.functions import CONSTANTS, is_function_name

_KEYWORDS = """
    also an and as at be by do else for if iff in is it mod modulo no not of on or otherwise
    so the then to unless up we when where with
"""
KEYWORDS = frozenset(_KEYWORDS.split())
# The kind of loop that each word begins
KINDS = {"sum": "Sum", "prod": "Product", "product": "Product", "sumdiv": "Sum"}
KINDS |= {kind.lower(): kind for kind in ("Min", "Max", "Gcd", "Lcm")}

_VARIABLES = frozenset("ijkmnqxyz")
_GREEK_AND_THE_LIKE = "alpha beta delta lambda omega rho tau theta psi mu nu xi row col"
_SPELLED_OUT = frozenset(_GREEK_AND_THE_LIKE.split())
_SPECIAL = frozenset({*KINDS, "integral", "oo"})
_OPERATORS = ("*", "/", "+", "-", "^")
_WITHOUT_BRACKETS = frozenset({"log", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh", "exp"})
_NUMBERED = regex(r"[A-Za-z]{1,2}[0-9]+")


class Vocabulary:
    def __init__(self, tokens: list[str], sequences: Collection[str]) -> None:
        self._sequences = sequences
        self._bare: set[str] = set()  # the words that stand somewhere without arguments
        self._defined: set[str] = set()  # those that are given a value
        self._with_arguments: set[str] = set()  # those that are defined as functions
        self.unused_letters = [letter for letter in "jhlmruvwbcfg" if letter not in tokens]
        for place, token in enumerate(tokens[:-1]):
            if token[0].isalpha():
                self._note(token, tokens[max(0, place - 1)], tokens[place + 1 : place + 9])

    def is_mathematical(self, word: str, is_called: bool) -> bool:
        if word in KEYWORDS and not (word == "mod" and is_called):
            return word == "if" and is_called
        return (
            len(word) == 1
            or is_called
            or word in _SPELLED_OUT
            or word in CONSTANTS
            or word in self._defined
            or word in self._sequences
            or word.lower() in _SPECIAL
            or (is_function_name(word) and word != "prime")
            or _NUMBERED.fullmatch(word) is not None
            or self.as_letters(word) is not None
        )

    def is_function(self, name: str) -> bool:
        """Otherwise a bracket after it is a factor, as in n(n+1)."""
        if name in self._with_arguments or name in self._sequences or is_a_number(name):
            return True
        if len(name) > 1:
            return name != "Pi" and name not in self._defined
        return name == "a" or not (name in _VARIABLES or (name.islower() and name in self._bare))

    def may_lack_brackets(self, name: str) -> bool:
        return name in _WITHOUT_BRACKETS

    def as_letters(self, word: str) -> tuple[str, str] | None:
        """A variable and its next factor, as in xy and na(n-1)."""
        first, rest = word[0], word[1:]
        is_taken = word in KEYWORDS or word in self._defined or word in self._with_arguments
        if is_taken or first not in _VARIABLES | {"t", "p"} or is_function_name(word) or not rest:
            return None
        is_factor = rest in self._bare or rest in _VARIABLES or rest in ("a", "A", "T", "F", "C")
        return (first, rest) if len(rest) == 1 and is_factor and word not in _SPELLED_OUT else None

    def _note(self, word: str, before: str, after: list[str]) -> None:
        if after[0] == "=" and before not in _OPERATORS:
            is_alias = len(after) > 2 and is_a_number(after[1]) and after[2] != "("
            (self._with_arguments if is_alias else self._defined).add(word)
        if after[0] not in ("(", "_", "'"):
            self._bare.add(word)
        elif after[0] == "(" and ")" in after[:-1]:
            end = after.index(")")
            is_head = after[end + 1] == "=" and before not in (*_OPERATORS, "=", ")")
            if is_head and not before.isdigit() and (word not in _VARIABLES or end == 2):
                self._with_arguments.add(word)
