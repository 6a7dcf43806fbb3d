"""An entry's name and formulas as lines to be read, each with its heading and its neighbours."""

import re

from oeisgen._formats.entry import Entry
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import Formula, Topic
from oeisgen._formulas.patterns import regex
from oeisgen._formulas.prose.passages import Passage, passages_in
from oeisgen._formulas.prose.reading import read_formula
from oeisgen._formulas.prose.trimming import unnumbered
from oeisgen._formulas.terms import Terms
from oeisgen._formulas.verdicts import Line
from oeisgen._library.related import Sequences

COLUMN_FIRST = "its table has the column as its first index"

_MOST_LENDERS = 30  # lines
_TWO_ARGUMENTS = regex(r"\b([A-Za-z])\( *[a-z]+ *, *(?![qtxyz])[a-z]+ *\)")  # no polynomial
_COLUMN_FIRST = regex(r"\b[A-Za-z]\(([a-z]), *([a-z])\).*\b\1 *<=? *\2\b")


def passages_of(entry: Entry) -> list[Passage]:
    """The name comes first."""
    return [Passage(entry._tagged("N")), *passages_in(entry._tagged("F"))]


def has_column_first(line: Line, subject: Terms) -> bool:
    is_transposed = subject.is_table and _COLUMN_FIRST.search(subject.title[:500])
    return bool(is_transposed and _TWO_ARGUMENTS.search(line.text))


def lines_of(passages: list[Passage], subject: Terms, sequences: Sequences) -> list[Line]:
    lines, formulas = list[Line](), list[Formula]()
    for passage in passages:
        topic = _topic(passage.text, subject)
        line = Line(passage.text, topic, sequences.resolver(subject))
        if passage.heading:
            if _is_understood(passage.heading, topic):
                line.text = f"{passage.heading}: {unnumbered(passage.text)}"
            else:
                line.doubt = "its heading is not understood"
        try:
            formulas.append(line.read(Choices()))
        except UnreadError as error:
            formulas.append(Formula(unread=error))
        lines.append(line)
    for place, line in enumerate(lines):
        others = sorted(range(len(lines)), key=lambda other: abs(other - place))[1:_MOST_LENDERS]
        line.borrowed = [
            formulas[i] for i in others if formulas[i].definitions or formulas[i].aliases
        ]
    return lines


def _topic(text: str, subject: Terms) -> Topic:
    letters = ["a", subject.name]
    if subject.is_table:
        used = [*_TWO_ARGUMENTS.findall(subject.title)[:1], "T", "A", "t"]
        letters += [
            each for each in used if re.search(rf"\b{each} ?\([^()]*(\([^()]*\)[^()]*)*,", text)
        ][:1]
    return Topic(letters, subject.is_table, "cons" in subject.keywords)


def _is_understood(heading: str, topic: Topic) -> bool:
    try:
        return read_formula(f"{heading}: a(n) = T(n,k)", topic, Choices()).unread is None
    except UnreadError:
        return False
