"""The verdict on each formula line of one entry. This may run in a worker."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import NamedTuple

from oeisgen._checks.formulas.sequences import Sequences
from oeisgen._checks.report import FormulaResult
from oeisgen._errors import OeisgenError
from oeisgen._formats.entry import Entry
from oeisgen._formats.stored_terms import StoredTerms
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import Formula, Topic
from oeisgen._formulas.prose.passages import Passage, passages_in
from oeisgen._formulas.prose.reading import read_formula
from oeisgen._formulas.prose.trimming import unnumbered
from oeisgen._formulas.terms import Terms
from oeisgen._formulas.testing import NUMERICAL, Outcome
from oeisgen._formulas.verdicts import Line
from oeisgen._library.known_terms import Copies

OUR_FAULT = "oeisgen has a fault here"

_MOST_TERMS, _MOST_DIGITS = 10**5, 10**7  # of a b-file
_DATA_SHARE, _BFILE_SHARE = 60, 30  # one line takes at most this part of the time limit
_LEAST_SECONDS = 0.25
_MOST_LENDERS = 30  # lines
_TWO_ARGUMENTS = re.compile(r"\b([A-Za-z])\( *[a-z]+ *, *(?![qtxyz])[a-z]+ *\)")  # no polynomial
_COLUMN_FIRST = re.compile(r"\b[A-Za-z]\(([a-z]), *([a-z])\).*\b\1 *<=? *\2\b")


class Job(NamedTuple):
    entry: Entry
    terms: list[int]
    folder: str | None  # of its file
    bfile: str | None
    copies: Copies
    seconds: float


def formula_results(job: Job) -> list[FormulaResult]:
    entry = job.entry
    passages = [Passage(entry._tagged("N")), *passages_in(entry._tagged("F"))]
    if entry.offset is None or not job.terms:
        outcome = Outcome("unread", 0, "the entry has no terms or no offset")
        return [result for each in passages[1:] for result in _results(each, outcome)]
    sequences = Sequences(job.copies, job.folder)
    subject = sequences.of_entry(entry, job.terms)
    deadline, lines = monotonic() + job.seconds, _lines(passages, subject, sequences)
    outcomes, layouts = list[Outcome](), dict[str, int]()
    is_transposed = subject.is_table and _COLUMN_FIRST.search(subject.title[:500])
    for place, line in enumerate(lines):
        if is_transposed and _TWO_ARGUMENTS.search(line.text):
            outcomes.append(Outcome("unread", 0, "its table has the column as its first index"))
            continue
        share = min(job.seconds / _DATA_SHARE, (deadline - monotonic()) / (len(lines) - place))
        seconds = max(share, _LEAST_SECONDS * (monotonic() < deadline))
        outcomes.append(_contained(partial(line.verdict, subject, seconds, layouts)))
    going_on = [i for i, each in enumerate(outcomes) if each.verdict == "holds" or each.lacks_terms]
    if going_on and (longer := _with_bfile(subject, job.bfile)):
        for count, place in enumerate(going_on):
            left = (deadline - monotonic()) / (len(going_on) - count)
            share = min(job.seconds / _BFILE_SHARE, left)
            done = outcomes[place], longer, len(subject.values)
            outcomes[place] = _contained(partial(lines[place].further, *done, share))
    first = 0 if outcomes[0].verdict != "unread" else 1  # a name need not be a formula
    said = [place for place in range(first, len(lines)) if not lines[place].is_empty]
    return [result for place in said for result in _results(passages[place], outcomes[place])]


def _contained(test: Callable[[], Outcome]) -> Outcome:
    """One odd line must not cost the report on a whole folder."""
    try:
        return test()
    except OeisgenError as error:  # as of the generator of a sequence that it names
        return Outcome("unread", 0, str(error))
    except Exception as error:
        return Outcome("unread", 0, f"{OUR_FAULT}: {error!r}")


def _lines(passages: list[Passage], subject: Terms, sequences: Sequences) -> list[Line]:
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


def _with_bfile(subject: Terms, path: str | None) -> Terms | None:
    """DATA comes first, since a difference between the two is a finding of its own."""
    if path is None or (bfile := StoredTerms(path, path)).offset != subject.offset:
        return None
    values, bits = list[int](), 0
    for block in bfile.stream():
        values += block.terms
        bits += len(block.terms) * block.terms[-1].bit_length()
        if len(values) >= _MOST_TERMS or bits > 3 * _MOST_DIGITS:
            break
    values[: len(subject.values)] = subject.values
    return replace(subject, values=values) if len(values) > len(subject.values) else None


def _results(passage: Passage, outcome: Outcome) -> Iterator[FormulaResult]:
    reason = outcome.reason or NUMERICAL * outcome.is_numerical
    for place, field in enumerate(passage.fields):
        verdict = outcome.verdict, outcome.tested, reason
        yield FormulaResult(field.line, field.text, *verdict, passage.is_conjecture, place > 0)
