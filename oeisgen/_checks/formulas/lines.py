"""The verdict on each formula line of one entry. This may run in a worker."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import NamedTuple

from oeisgen._checks.report import FormulaResult
from oeisgen._errors import OeisgenError
from oeisgen._formats.entry import Entry, Field
from oeisgen._formats.stored_terms import StoredTerms
from oeisgen._formulas.prose.passages import Passage
from oeisgen._formulas.terms import Terms
from oeisgen._formulas.testing import NUMERICAL, Outcome
from oeisgen._library.entry_lines import COLUMN_FIRST, has_column_first, lines_of, passages_of
from oeisgen._library.known_terms import Copies
from oeisgen._library.related import Sequences

OUR_FAULT = "oeisgen has a fault here"

_MOST_TERMS, _MOST_DIGITS = 10**5, 10**7  # of a b-file
_DATA_SHARE, _BFILE_SHARE = 60, 30  # one line takes at most this part of the time limit
_LEAST_SECONDS = 0.25
_NO_TERMS = "the entry has no terms or no offset"


class EntryToTest(NamedTuple):
    entry: Entry
    terms: list[int]
    folder: str | None  # of its file
    bfile: str | None
    copies: Copies
    seconds: float


def formula_results(job: EntryToTest) -> list[FormulaResult]:
    entry = job.entry
    passages = passages_of(entry)
    if entry.offset is None or not job.terms:
        outcome = Outcome("unread", 0, _NO_TERMS)
        return [result for each in passages[1:] for result in _results(each, outcome)]
    sequences = Sequences(job.copies, job.folder)
    subject = sequences.of_entry(entry, job.terms)
    deadline, lines = monotonic() + job.seconds, lines_of(passages, subject, sequences)
    outcomes, layouts = list[Outcome](), dict[str, int]()
    for place, line in enumerate(lines):
        if has_column_first(line, subject):
            outcomes.append(Outcome("unread", 0, COLUMN_FIRST))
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


def outcomes_if_added(job: EntryToTest, formulas: list[str]) -> Iterator[Outcome]:
    """Of further lines for this entry. The time is theirs alone, and they share it."""
    if job.entry.offset is None or not job.terms:
        yield from [Outcome("unread", 0, _NO_TERMS)] * len(formulas)
        return
    sequences = Sequences(job.copies, job.folder)
    subject = sequences.of_entry(job.entry, job.terms)
    passages = [*passages_of(job.entry), *(Passage([Field("F", text)]) for text in formulas)]
    longer, share = _with_bfile(subject, job.bfile), job.seconds / len(formulas)
    for line in lines_of(passages, subject, sequences)[-len(formulas) :]:
        deadline = monotonic() + share
        outcome = line.verdict(subject, share, {})
        if longer and (outcome.verdict == "holds" or outcome.lacks_terms):
            outcome = line.further(outcome, longer, len(subject.values), deadline - monotonic())
        yield outcome


def _contained(test: Callable[[], Outcome]) -> Outcome:
    """One odd line must not cost the report on a whole folder."""
    try:
        return test()
    except OeisgenError as error:  # as of the generator of a sequence that it names
        return Outcome("unread", 0, str(error))
    except Exception as error:
        return Outcome("unread", 0, f"{OUR_FAULT}: {error!r}")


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
