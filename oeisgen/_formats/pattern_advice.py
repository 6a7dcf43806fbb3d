"""A pattern to suggest for a log that no layout fits."""

import re
import shlex
from itertools import islice, pairwise

from oeisgen._errors import OeisgenError
from oeisgen._formats.patterns import Pattern
from oeisgen._formats.skipping import Skipped

_EXAMPLE = "n={n} a(n)={a}"
_SAMPLE = 50  # lines
_LONGEST = 2000  # characters in one of them
_NUMBER = re.compile(r"(?<![0-9A-Za-z.])(-?[0-9][0-9.]*+(?<!\.))")


def pattern_advice(head: str, line: int | None, path: str) -> str:
    """For a refusal at `line`; nothing unless numbers stand among other text there."""
    lines = [text for text in islice(head.split("\n"), _SAMPLE) if len(text) < _LONGEST]
    logged = [text for text in lines if _is_logged(text)]
    if not logged or (line and not any(map(_is_logged, head.split("\n")[line - 1 : line]))):
        return ""
    for pattern in filter(None, map(_from_two_lines, logged, logged[1:])):
        if _fits(pattern, lines, path):
            shown = shlex.quote(pattern) if re.search(r'["$`!\\]', pattern) else f'"{pattern}"'
            return f"; to read a log, name its fields: try --pattern {shown}"
    return f'; to read a log, name its fields, as in --pattern "{_EXAMPLE}"'


def _is_logged(text: str) -> bool:
    is_comment = text.lstrip().startswith("#")
    has_words = re.search(r"(?<![0-9.])[^\W\d]|[0-9][^\W\deE]", text)
    return bool(not is_comment and text.isprintable() and _NUMBER.search(text) and has_words)


def _from_two_lines(first: str, second: str) -> str | None:
    """The index is a number that grows by 1, and the term the likeliest one after it."""
    pieces, others = _NUMBER.split(first), _NUMBER.split(second)
    if len(pieces) != len(others):
        return None
    whole = [i for i in range(1, len(pieces), 2) if "." not in pieces[i] + others[i]]
    short = [i for i in whole if len(pieces[i] + others[i]) < 40]
    growing = [i for i in short if int(others[i]) == int(pieces[i]) + 1]
    named = [i for i in growing if re.search(r"(\bn *=|\w[(\[]) *$", pieces[i - 1])]
    n = next(iter(named or growing), None)
    later = [i for i in whole if n and i > n and not re.match(r"\)| ?m?s\b", pieces[i + 1])]
    if n is None or not later:
        return None
    a = next((i for i in later if re.search(r"(\)|\ba) *= *$", pieces[i - 1])), later[0])
    start = re.search(r"(?:\w+ ?)?[^\w\s]* ?$", pieces[n - 1])
    between = ("{*}" if i % 2 else pieces[i] for i in range(n + 1, a))
    return f"{start[0].lstrip() if start else ''}{{n}}{''.join(between)}{{a}}"


def _fits(pattern: str, lines: list[str], path: str) -> bool:
    try:
        rows = Pattern(pattern).rows(enumerate(lines, 1), path, Skipped(lambda note: None))
        indices = [int(row[0].digits[-40:]) for row in rows]
    except OeisgenError:
        return False
    return len(indices) > 1 and all(after == before + 1 for before, after in pairwise(indices))
