"""A text as tokens, and a place among them."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from oeisgen._formats.text import quoted
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.patterns import regex

MAX_LENGTH = 10**6  # characters
MAX_TOKENS = 30_000  # in an entry
MAX_DEPTH = 50
CLOSING = {"(": ")", "[": "]", "{": "}"}

_CLOSERS = frozenset(CLOSING.values())
_LONG_GAP = regex(r"\s{20,}")  # some phrases would take long to match across it
_TOKEN = r"""
    2F1(?=\()
    | [0-9]+(?:\.[0-9]+)?
    | is_[a-z]+                               # a property, as it is printed
    | [A-Za-z]{2,}+(?:_[A-Za-z]{3,})+         # Series_Reversion
    | [A-Za-z]+[0-9]*
    | \.{2,}
    | -{1,4}> | <={1,4}> | ={1,4}>            # arrows
    | \*\* | !! | && | \|\| | [<>=:]= | =< | =: | <>
    | (?<=\s)!= | (?<=[nkmpij])!=(?=[0-9])    # otherwise it is a factorial and an equals sign
    | \S
"""
_SPELLINGS = {
    "=<": "<=",
    "<>": "!=",
    ":=": "=",
    "=:": "=",
    "==>": "=>",
    "<==>": "iff",
    "2F1": "hypergeom",
    "**": "^",
    "<=>": "iff",
}
_SIGNS = str.maketrans(
    {"\u2212": "-", "\u2013": "-", "\u00d7": "*", "\u00b7": "*", "\u2264": "<=", "\u2265": ">="}
    | {"\u2260": " != ", "\u2261": "==", "\u2026": "...", "\u03c0": "Pi", "\u221e": "oo"}
)


class Token(NamedTuple):
    text: str
    start: int
    is_spaced: bool  # from the one before


class Cursor:
    """Each of the `names` is one token, whatever it is made of. The last token is empty."""

    def __init__(self, text: str, names: Collection[str] = (), most: int = MAX_TOKENS) -> None:
        if len(text) > MAX_LENGTH:
            raise UnreadError(f"the limit is {MAX_LENGTH} characters")
        self.text = text = _LONG_GAP.sub(" ", text).translate(_SIGNS)
        odd = sorted(re.escape(name) for name in names if not name.isalnum() and name in text)
        matches = re.finditer("|".join([*odd[::-1], _TOKEN]), text, re.VERBOSE)
        self.tokens = [
            Token(_spelling(match[0]), match.start(), text[match.start() - 1].isspace())
            for match in islice(matches, most + 1)
        ]
        if len(self.tokens) > most:
            raise UnreadError(f"the limit is {most} numbers, names and signs")
        self.tokens.append(Token("", len(text), True))
        self.position = self._depth = 0

    @property
    def next(self) -> str:
        return self.tokens[self.position].text

    @property
    def is_spaced(self) -> bool:
        return self.tokens[self.position].is_spaced

    @property
    def previous(self) -> str:
        return self.tokens[self.position - 1].text

    @property
    def is_called(self) -> bool:
        """Whether a bracket or a subscript follows the next token directly."""
        return self.ahead(1) in ("(", "_") and not self.tokens[self.position + 1].is_spaced

    def ahead(self, count: int) -> str:
        return self.tokens[min(self.position + count, len(self.tokens) - 1)].text

    def advance(self) -> str:
        text = self.next
        self.position += bool(text)
        return text

    def take(self, *texts: str) -> str | None:
        return self.advance() if self.next in texts else None

    def expect(self, *texts: str) -> str:
        if self.next not in texts:
            raise self.unexpected(" or ".join(texts))
        return self.advance()

    def sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.tokens[self.position].start)

    def phrase(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Pass over it, if it comes next."""
        if match := self.sees(pattern):
            self.position = bisect_left(self.tokens, match.end(), key=lambda token: token.start)
        return match

    def group(self, ahead: int = 0) -> list[str]:
        """The tokens directly within the bracket that comes next, or so far ahead."""
        depth, inside = 0, []
        for place in range(self.position + ahead, len(self.tokens)):
            text = self.tokens[place].text
            depth -= text in _CLOSERS
            if depth == 1:
                inside.append(text)
            depth += text in CLOSING
            if depth <= 0:
                break
        return inside

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self._depth >= MAX_DEPTH:
            raise self.too_deep()
        self._depth += 1
        try:
            yield
        except RecursionError:
            raise self.too_deep() from None
        finally:
            self._depth -= 1

    def too_deep(self) -> "HopelessError":
        return HopelessError(f"the limit is {MAX_DEPTH} levels of nesting", self._column)

    def unexpected(self, wanted: str) -> UnreadError:
        found = self.next
        if found == "...":
            return self.error("it has an ellipsis in place of a general term")
        if found in ("~", "->"):
            return self.error("it is asymptotic, which no term can refute")
        return self.error(f"expected {wanted}, not {quoted(found) if found else 'the end'}")

    def error(self, reason: str) -> UnreadError:
        return UnreadError(reason, self._column)

    @property
    def _column(self) -> int:
        return self.tokens[self.position].start + 1


class HopelessError(UnreadError):
    """No other reading would help."""


def is_letter(token: str) -> bool:
    return len(token) == 1 and token.isascii() and token.isalpha()


def _spelling(text: str) -> str:
    if text.startswith("..."):
        return "..."
    return "->" if text.endswith("->") else _SPELLINGS.get(text, text)
