"""Terms in what a program prints."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from oeisgen._formats.text import quoted
from oeisgen._numbers.integers import brief, from_decimal, from_decimals

_LONGEST_LINE = 10**8  # bytes
_INTEGER = "-?[0-9]++"
_STRICT = {
    1: re.compile(rf"(?:{_INTEGER}\n)*+"),
    2: re.compile(rf"(?:{_INTEGER} {_INTEGER}\n)*+"),
}
_LINE = re.compile(rf"\s*(?:({_INTEGER})\s+)?({_INTEGER})\s*")
_WORD = re.compile(r"[^\s,;\[\](){}~]+")
_LAST_WORD = "0123456789-+./eE"  # of which the rest may be yet to come
_PAIR_LINES = 3  # that must look like "n a(n)" before a loop's lines are read so


class PrintedError(Exception):
    """It says what the program did, as in "printed 'oops'"."""


class Lines:
    """One term to a line, always bare or always after its index, which counts from `n`.

    If `n` is None, any first index will do. Blank lines and comments are passed over.
    """

    def __init__(self, n: int | None) -> None:
        self.n, self.columns = n, 0

    def terms(self, chunks: Iterable[bytes]) -> Iterator[list[int]]:
        """The terms before a fault come out first."""
        unfinished = bytearray()
        for chunk in chunks:
            unfinished += chunk
            if len(unfinished) > _LONGEST_LINE:
                raise PrintedError(f"printed a line of over {_LONGEST_LINE} bytes")
            if b"\n" in chunk:
                end = unfinished.rindex(b"\n") + 1
                yield from self._terms_in(unfinished[:end].decode("utf-8-sig", "replace"))
                del unfinished[:end]
        if rest := unfinished.decode(errors="replace").strip():
            raise PrintedError(f"printed {quoted(rest)} with no line feed, so it may be cut short")

    def _terms_in(self, text: str) -> Iterator[list[int]]:
        if self.columns and _STRICT[self.columns].fullmatch(text):
            numbers = from_decimals(text.split())
            terms = numbers[self.columns - 1 :: self.columns]
            first = self.n or 0
            if self.columns == 1 or numbers[::2] == list(range(first, first + len(terms))):
                self.n = first + len(terms)
                yield terms
                return
        terms = []
        try:
            for line in text.split("\n"):
                if line.strip() and not line.lstrip().startswith("#"):
                    terms.append(self._term_in(line))
        except PrintedError:
            yield terms
            raise
        yield terms

    def _term_in(self, line: str) -> int:
        due = "a term" if self.n is None else f"a({brief(self.n)})"
        if (match := _LINE.fullmatch(line)) is None:
            raise PrintedError(
                f"printed {quoted(line.strip())} where {due} was due; "
                "a line must hold a term, an index and a term, or a # comment"
            )
        index, columns = match[1] and from_decimal(match[1]), 2 if match[1] else 1
        if self.columns not in (0, columns):
            form = "a bare term" if self.columns == 1 else "an index and a term"
            raise PrintedError(f"printed {quoted(line.strip())} where {form} was due, for {due}")
        if isinstance(index, int) and self.n not in (None, index):
            advice = "" if self.columns else "; if that is its first index, give --offset"
            raise PrintedError(f"printed the index {brief(index)} where {due} was due{advice}")
        self.n, self.columns = (index if isinstance(index, int) else self.n or 0) + 1, columns
        return from_decimal(match[2])


def loose_terms(chunks: Iterable[bytes], offset: int | None) -> Iterator[list[int]]:
    """Those of a loop in an entry: integers between commas, spaces and brackets, or b-file lines.

    Indices must count from `offset`, unless that is None.
    """
    texts, opening = _whole_words(chunks), ""
    try:
        for text in texts:
            opening += text
            if _is_in_pairs(opening, has_ended=False) is not None:
                break
    except BaseException:  # such as the time limit, which the terms so far precede
        is_in_pairs = _is_in_pairs(opening, has_ended=True)
        if is_in_pairs or re.fullmatch(rf"\s*{_INTEGER}[ \t]+", opening):
            opening = opening[: opening.rfind("\n") + 1]  # the rest may be an index
        yield from _terms_of([opening], is_in_pairs, offset)
        raise
    yield from _terms_of(chain([opening], texts), _is_in_pairs(opening, has_ended=True), offset)


def _whole_words(chunks: Iterable[bytes]) -> Iterator[str]:
    unfinished = ""
    for chunk in chunks:
        text = chunk.decode(errors="replace")
        if whole := text.rstrip(_LAST_WORD):
            yield unfinished + whole
            unfinished = ""
        unfinished += text[len(whole) :]
        if len(unfinished) > _LONGEST_LINE:
            raise PrintedError(f"printed a number of over {_LONGEST_LINE} digits")
    yield unfinished + "\n"


def _is_in_pairs(opening: str, has_ended: bool) -> bool | None:
    """None if it is too early to tell."""
    *lines, unfinished = map(_WORD.findall, opening.split("\n"))
    lines = [words for words in lines if words][:_PAIR_LINES]
    awaits_third = len(unfinished) == 2 and opening.rstrip(" ").endswith(",")
    if awaits_third or len(unfinished) > 2 or any(len(words) != 2 for words in lines):
        return False
    if len(lines) < _PAIR_LINES and not has_ended:
        return None
    if not lines or not all(re.fullmatch("-?[0-9]{1,18}", index) for index, _ in lines):
        return False
    if len(lines) == 1:
        return "," not in opening
    return len({int(index) - place for place, (index, _) in enumerate(lines)}) == 1


def _terms_of(texts: Iterable[str], is_in_pairs: bool | None, n: int | None) -> Iterator[list[int]]:
    if is_in_pairs:
        lines = (re.sub(r"[,;\[\]()]", " ", text).encode() for text in texts)
        yield from Lines(n).terms(lines)
        return
    for text in texts:
        words = _WORD.findall(text)
        if _STRICT[1].fullmatch("\n".join([*words, ""])):
            yield from_decimals(words)
            continue
        count = next(i for i, word in enumerate(words) if not re.fullmatch(_INTEGER, word))
        yield from_decimals(words[:count])
        raise PrintedError(f"printed {quoted(words[count])}, which is not an integer")
