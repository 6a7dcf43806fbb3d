"""Points of the OEIS Style Sheet that a program can see. All are warnings."""

import re
from collections import Counter
from collections.abc import Iterator

from oeisgen._findings import Remark
from oeisgen._formats.entry import Entry
from oeisgen._formats.entry_writer import DATA_TARGET, LONGEST_DATA, displayed_length
from oeisgen._formats.text import quoted

_PROSE = "NCFe"

# The fields to look in, the code, the pattern, and the advice.
_RULES = (
    (
        _PROSE,
        "style-notation",
        r"\\(?:frac|sum|prod|sqrt|binom|cdot|leq?|geq?|infty)\b",
        "use no TeX",
    ),
    (_PROSE, "style-notation", r"\ba\[n", "write a(n)"),
    (_PROSE, "style-notation", r"[\w)] ?\*\* ?[\w(]", "write ^ for a power"),
    ("NF", "style-notation", r"[a-z)] ?% ?[\w(]", "write mod"),
    (
        "NF",
        "style-notation",
        r"\b(?:[Ss]um|[Pp]rod(?:uct)?)[({\[]|\b(?:sum|[Pp]rod|product)_",
        "write Sum_{k=a..b} or Product_{k=a..b}",
    ),
    (
        "NF",
        "style-notation",
        r"\b(?:Binomial|Floor|Ceiling|ceil|Sqrt)[(\[]",
        "write binomial, floor, ceiling and sqrt",
    ),
    ("NF", "style-notation", r"\b(?:pi|PI)\b(?!\()", "write Pi"),
    ("NF", "style-notation", r"\.\.(?:inf|infinity|Infinity)\b", "write oo"),
    ("NF", "style-notation", r" =< ", "write <="),
    (
        "F",
        "style-notation",
        r"^(?!G\.f\.:|E\.g\.f\.:)(?i:(?:e\.?)?g\.?f\.? ?):",
        "the labels are G.f.: and E.g.f.:",
    ),
    (
        "NF",
        "style-notation",
        r"[^\x00-\x7f\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f]",
        "write mathematics in ASCII",
    ),
    ("N", "style-name", r"^Numbers n such that", "write Numbers k such that"),
    ("N", "style-name", r"[^.?!)\"\s]\s*+$", "end the name with a period"),
    (
        _PROSE,
        "style-wording",
        r"(?i)\b(?:counts the number of|amount of|allows to)\b",
        "reword this",
    ),
    (
        _PROSE,
        "style-wording",
        r"\b(?:greater|less) (?:or equal (?:than|to)|than or equal(?! to))",
        "write greater (or less) than or equal to",
    ),
    (
        _PROSE,
        "style-wording",
        r"\b(?:colour|neighbour|centre\b|behaviour|labelled|generalis[ae])",
        "use US spelling",
    ),
    ("NCDFeY", "style-links", r"https?://", "put online material among the links"),
    ("Y", "style-crossrefs", r"^(?:cf\.?|Cf|CF\.?):? A[0-9]", "begin with Cf."),
)


def style_remarks(entry: Entry) -> Iterator[Remark]:
    for tags, code, pattern, advice in _RULES:
        for field in entry._tagged(tags):
            if match := re.search(pattern, field.text):
                excerpt = field.text[max(0, match.start() - 10) : match.end() + 10].strip()
                yield field.line, "warning", code, f"{advice}: {quoted(excerpt)}"
    yield from _link_remarks(entry)
    yield from _layout_remarks(entry)


def _link_remarks(entry: Entry) -> Iterator[Remark]:
    if entry._origin == "page":
        return
    for field in entry._tagged("H"):
        text = field.text.lower()
        if text.count("<a ") != text.count("</a>"):
            yield field.line, "warning", "style-links", "an anchor is not closed"
        elif "<a " not in text and "://" in text:
            yield field.line, "warning", "style-links", 'put the address in <a href="...">...</a>'


def _layout_remarks(entry: Entry) -> Iterator[Remark]:
    keywords = set(entry.keywords)
    length = displayed_length("".join(entry.texts("STU")).replace(" ", "").split(","))
    if length > LONGEST_DATA:
        wanted = f"editors aim at {DATA_TARGET}, and accept up to {LONGEST_DATA}"
        message = f"DATA has {length} characters as displayed; {wanted}"
        yield entry._line("S"), "warning", "data-length", message
    if keywords & {"tabl", "tabf", "cons"} and not entry.texts("e"):
        message = "a table or a constant should show its beginning in an example"
        yield entry._line("K"), "warning", "style-example", message
    if "cons" in keywords:
        for field in entry._tagged("F")[:1]:
            if not field.text.startswith(("Equals", "From ")):
                message = "begin a constant's formula with Equals"
                yield field.line, "warning", "style-notation", message
    for field in entry._tagged("o")[:1]:
        if not field.text.startswith("("):
            yield field.line, "warning", "style-program", "begin with the language, as in (PARI)"
    for field in entry._tagged("Y"):
        listed = Counter(re.findall(r"(?<=[ ,])A[0-9]{6}(?=[,.]|$)", field.text))
        if repeated := [number for number, count in listed.items() if count > 1]:
            yield field.line, "warning", "style-crossrefs", f"{repeated[0]} is listed twice"
