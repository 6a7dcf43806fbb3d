"""The keywords of an entry: which exist, and which go together."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches

from oeisgen._findings import Remark
from oeisgen._formats.entry import Entry
from oeisgen._formats.entry_writer import MIN_TERMS
from oeisgen._formats.text import quoted

PLACEHOLDERS = {"allocated", "allocating", "recycled"}

_STANDING_ALONE = PLACEHOLDERS | {"dead"}
_TRANSIENT = {"new", "changed"}
_RETIRED = {"done", "dupe", "huge", "part"}
_VALID = _STANDING_ALONE.union(
    _TRANSIENT,
    ("nonn", "sign", "tabl", "tabf", "cons", "cofr", "frac", "fini", "full", "more", "bref"),
    ("easy", "hard", "base", "mult", "eigen", "walk", "word", "core", "nice", "less", "dumb"),
    ("look", "hear", "obsc", "unkn", "uned", "probation"),
)
_CONFLICTS = (
    ("nonn", "sign"),
    ("easy", "hard"),
    ("nice", "less"),
    ("full", "more"),
    ("tabl", "tabf"),
)


def keyword_remarks(entry: Entry) -> Iterator[Remark]:
    line, words = entry._line("K"), set(entry.keywords)
    yield from _spelling(entry, words, line)
    for one, other in _CONFLICTS:
        if {one, other} <= words:
            yield line, "error", "keyword-conflict", f"{one} and {other} exclude each other"
    if alone := sorted(words & _STANDING_ALONE):
        if len(words - _TRANSIENT) > 1:
            yield line, "warning", "keyword-conflict", f"{alone[0]} should stand alone"
    elif words:
        yield from _against_the_entry(entry, words, line)


def _spelling(entry: Entry, words: set[str], line: int | None) -> Iterator[Remark]:
    for word, count in Counter(entry.keywords).most_common(100):
        if word in _RETIRED:
            yield line, "warning", "keyword-retired", f"the keyword {word} is retired"
        elif word not in _VALID:
            hint = "".join(f"; perhaps {each}" for each in get_close_matches(word[:20], _VALID, 1))
            yield line, "error", "keyword-unknown", f"there is no keyword {quoted(word)}{hint}"
        elif count > 1:
            yield line, "warning", "keyword-repeated", f"the keyword {word} is repeated"
    if (
        words
        and entry._origin != "page"
        and any(re.search(r"^,|,\s*+(,|$)|\s", text) for text in entry.texts("K"))
    ):
        yield line, "warning", "whitespace", "keywords are joined by single commas, with no spaces"


def _against_the_entry(entry: Entry, words: set[str], line: int | None) -> Iterator[Remark]:
    terms = entry.terms
    if any(term < 0 for term in terms) and "sign" not in words:
        yield line, "error", "keyword-sign", "DATA has a negative term, so the keyword is sign"
    elif not words & {"nonn", "sign"}:
        yield line, "error", "keyword-sign", "one of the keywords nonn and sign is needed"
    if "full" in words and "fini" not in words:
        yield line, "error", "keyword-conflict", "full needs fini"
    if {"nice", "obsc"} <= words:
        yield line, "warning", "keyword-conflict", "nice and obsc hardly go together"
    if "cons" in words and not all(0 <= term <= 9 for term in terms):
        yield line, "warning", "keyword-data", "the terms of a constant should be single digits"
    if "frac" in words and not entry.texts("Y"):
        yield line, "warning", "keyword-data", "frac should cross-reference the other half"
    if 0 < len(terms) < MIN_TERMS and "bref" not in words:
        message = f"DATA needs {MIN_TERMS} terms, or else the keyword bref"
        yield entry._line("S"), "warning", "data-length", message
