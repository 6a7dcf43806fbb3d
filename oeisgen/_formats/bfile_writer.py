"""The strict form of a b-file: its name, its lines, and its link in an entry."""

from collections.abc import Iterator, Sequence
from html import escape

from oeisgen._errors import UsageError
from oeisgen._formats.names import is_a_number
from oeisgen._numbers.integers import to_decimal
from oeisgen._numbers.joined import JoinedDigits
from oeisgen._numbers.packed import Digits, Words, decimals_of

DIGIT_LIMIT = 1000  # per term; a soft limit of the OEIS
UPLOAD_LIMIT = 10**7  # bytes, roughly
_PIECE = 2**16  # bytes
_FEWEST_WORDS = 500
_WORTH_NUMPY = 150_000  # lines, which take about as long as importing it


def file_name(sequence: str) -> str:
    return f"b{sequence[1:]}.txt" if is_a_number(sequence) else f"b_{sequence}.txt"


def data_lines(first: int, terms: Sequence[int]) -> Iterator[bytes]:
    """In pieces that stay within the processor's cache, and that need no fresh memory."""
    if (words := _as_words(first, terms)) is not None:
        from oeisgen._formats.word_lines import word_lines

        yield from word_lines(first, words.array)
        return
    if isinstance(terms, JoinedDigits) and terms:
        template = b"%d " + terms.text.replace(b",", b"\n%d ") + b"\n"
        yield template % tuple(range(first, first + len(terms)))
        return
    texts = decimals_of(terms)
    step = _PIECE // (10 + max(map(len, texts), default=0)) + 1
    for start in range(0, len(texts), step):
        numbered = enumerate(texts[start : start + step], first + start)
        yield "".join([f"{n} {text}\n" for n, text in numbered]).encode("ascii")


def _as_words(first: int, terms: Sequence[int]) -> Words | None:
    """The terms for numpy to write, if it can, and if the file is long enough to pay for it."""
    if len(terms) < _FEWEST_WORDS or not 0 <= first < 2**62 or isinstance(terms, Digits):
        return None
    if isinstance(terms, Words):
        return terms
    if first < _WORTH_NUMPY or terms[-1].bit_length() > 63:
        return None
    import numpy as np

    try:
        return Words(np.array(terms, dtype=np.int64))
    except OverflowError:
        return None


def comment_lines(text: str) -> list[str]:
    """A user's text as comments, so that no line break in it can begin a data line."""
    lines = [
        f"# {line.removeprefix('#').strip()}".rstrip() for line in text.expandtabs().splitlines()
    ]
    if not all(line.isprintable() for line in lines):
        raise UsageError(f"a comment cannot hold control characters: {text!r}")
    return lines


def link_line(
    sequence: str,
    first: int,
    last: int,
    *,
    rows: tuple[str, int] | None = None,
    complete: bool = False,
    author: str | None = None,
    earlier: str | None = None,
) -> str:
    """The link to a b-file; `rows` is ("row" or "antidiagonal", the last) if it ends on one."""
    if rows:
        text = f"{rows[0].capitalize()}s n = {first}..{rows[1]}, flattened"
    else:
        text = f"Table of n, a(n) for n = {first}..{to_decimal(last)}"
    folder = f"/{sequence}/" if is_a_number(sequence) else ""
    link = f'<a href="{escape(folder + file_name(sequence))}">{text}</a>'
    credit = f"{escape(author, quote=False)}, " if author else ""
    if complete:
        link += " (complete sequence)"
    if earlier:
        link += f" ({escape(earlier, quote=False)})"
    return credit + link
