"""A user's formula against the terms of a sequence or a file."""

import re
import time
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice

from oeisgen._checks.report import FormulaResult, Report, Result
from oeisgen._deadline import NEVER, PATIENCE, TimeUp, cut_off, gather_in_time
from oeisgen._errors import UsageError
from oeisgen._findings import Compared, Finding
from oeisgen._formats.bfile_reader import BFile
from oeisgen._formats.pandas_series import is_series, series_terms
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import Topic
from oeisgen._formulas.resolution import resolved
from oeisgen._formulas.terms import Resolver, Terms
from oeisgen._formulas.testing import NUMERICAL
from oeisgen._formulas.tree import is_a_number
from oeisgen._formulas.trial import Trial, Verdict
from oeisgen._formulas.values.number_theory import MAX_INDEX
from oeisgen._formulas.verdicts import Line
from oeisgen._library.at_hand import listed_at_hand
from oeisgen._library.known_terms import Copies, Surroundings
from oeisgen._library.registry import SequenceLike, canonical_name, definition_for, names
from oeisgen._library.related import Sequences
from oeisgen._numbers.integers import brief, counted, require_integer
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.listed import Listed
from oeisgen._sequence.loop import blocks_on_demand
from oeisgen._sequence.span import Demand, Span, plan_span

_DEFAULT_COUNT = 1000
_FAULTS = {
    "fails": ("formula-fails", "the formula first fails at"),
    "undefined": ("formula-undefined", "the formula has no value at"),
    "undecided": ("formula-undecided", "the formula is undecided at"),
    "ended": ("ends-early", "the formula cannot be tested at"),
}
_VERDICTS = {code: outcome for outcome, (code, _) in _FAULTS.items()}
_FIRST_TERMS = 60  # on which the reading of a formula is chosen
_CELL = re.compile(r"\b([TAat]) ?\([^()]*,")
_ONLY_OF_A_TABLE = re.compile(r"(?i)\b(column|row|riordan)\b|g\.f\b(?=.*x\b)(?=.*\by\b)")
_OF_A_CONSTANT = re.compile(r"\W*(Conjecture: *)?(Equals|Decimal)")
_FIRST_DIGITS = 20


def verify_one(
    sources: tuple[SequenceLike | BFile, ...],
    formulas: str | Iterable[str],
    n: int | None,
    copies: Copies,
    seconds: float | None,
) -> Report:
    """What `verify` does when it is given a formula, or several."""
    if len(sources) != 1:
        raise UsageError("a formula is tested on exactly one sequence or BFile")
    source = sources[0]
    if (listed := series_terms(source)) is not None:
        # Not by its name, which pandas keeps through arithmetic: a formula may mean the original.
        subject = Listed("Series", listed.offset, listed.terms).definition()
    elif is_series(source):
        raise UsageError(
            "a formula needs the n of each term, but the Series has no integer index; "
            "set its index to n"
        )
    elif isinstance(source, BFile):
        subject = Listed("b-file", source.offset, source.terms).definition()
    else:
        subject = definition_for(listed_at_hand(source, Surroundings(copies)) or source)
    texts = (
        [formulas]
        if isinstance(formulas, str) or not isinstance(formulas, Iterable)
        else list(formulas)
    )
    if not texts:
        raise UsageError("the list of formulas is empty; give one such as a(n) = n^2")
    return Report([verify_formula(subject, text, n, copies, seconds) for text in texts])


def verify_formula(
    subject: Definition, text: str, n: int | None, copies: Copies, seconds: float | None
) -> Result:
    """Test up to index n; without one, a whole file, or 1000 terms of a sequence as time allows.

    `seconds` is the user's time limit, if they gave one.
    """
    try:
        if n is None or seconds is None:
            return _tested(subject, text, n, copies, seconds)
        with cut_off(time.monotonic() + seconds):
            return _tested(subject, text, n, copies, None)
    except TimeUp:
        reason = "the time limit ran out before the range's end; raise it, or give a lower --n"
        result = _result(subject, text, 0, "", ("formula-untested", reason), [])
        return replace(result, summary="not verified: the test did not finish")
    except UnreadError as error:
        if str(error) == error.reason:  # it names no column, and so not the formula either
            error.args = (f"the formula cannot be tested: {error.reason}",)
        raise


def _tested(
    subject: Definition, text: str, n: int | None, copies: Copies, seconds: float | None
) -> Result:
    if not isinstance(text, str):
        raise UsageError(f"a formula must be a string, not {text!r}")
    if not text.strip():
        raise UnreadError("expected a formula, not the end", 1)
    terms, choices = Terms.computed(subject), Choices(is_strict=True)
    if not terms.is_table and (_CELL.search(text) or _ONLY_OF_A_TABLE.search(text)):
        terms = replace(terms, keywords=terms.keywords | {"tabl"})
    line = _line(text, terms, copies)
    formula = line.read(choices)
    if formula.unread or not formula.claims:
        raise formula.unread or UnreadError("it has no claim, such as a(n) = n^2", 1)
    formula = resolved(formula, [], line.topic, line.resolve, choices)
    if formula.unread:
        raise formula.unread
    trial = Trial(formula, replace(terms, name="a"), line.resolve, choices)
    if trial.is_in_n:
        return _by_index(trial, text, subject, n, seconds)
    return _as_in_an_entry(line, terms, subject, n, seconds)


def _line(text: str, subject: Terms, copies: Copies) -> Line:
    drafts, resolve = names_in_formulas(subject, copies)
    return Line(text, _topic(text, subject, drafts), resolve, is_strict=True)


def names_in_formulas(subject: Terms, copies: Copies) -> tuple[set[str], Resolver]:
    """The drafts that a user's formula may name besides A-numbers, and the terms of any name."""
    at_hand = Sequences(copies, ".").resolver(subject)
    drafts = {subject.name, *(name for name in names() if not is_a_number(name))}

    def resolve(name: str) -> Terms:
        if name in drafts:
            return subject if name == subject.name else Terms.computed(definition_for(name))
        try:
            return at_hand(name)
        except UnreadError:
            if is_a_number(name):
                definition_for(name)  # which tells how to fetch it
            raise

    return drafts, resolve


def _topic(text: str, subject: Terms, drafts: set[str]) -> Topic:
    """A bare expression is one for a(n), unless the words speak of a table or a constant."""
    own = [word for word in re.findall("[Aa][0-9]+", text) if canonical_name(word) == subject.name]
    table_letter = _CELL.findall(text)[:1]
    is_table = subject.is_table and bool(
        table_letter or ".f" in text or _ONLY_OF_A_TABLE.search(text)
    )
    is_constant = _OF_A_CONSTANT.match(text) is not None and (
        "cons" in subject.keywords or all(0 <= term <= 9 for term in subject.first(_FIRST_DIGITS))
    )
    return Topic(["a", subject.name, *own, *table_letter], is_table, is_constant, drafts)


def _as_in_an_entry(
    line: Line, terms: Terms, subject: Definition, n: int | None, seconds: float | None
) -> Result:
    """For generating functions, tables and the like, which need all their terms at hand."""
    values, late = _terms_up_to(subject, n, seconds)
    terms = replace(terms, values=values, later=None)
    seconds = seconds or (PATIENCE if n is None else NEVER)
    outcome = line.verdict(replace(terms, values=terms.values[:_FIRST_TERMS]), seconds, {})
    outcome = line.further(outcome, terms, _FIRST_TERMS, seconds)
    fault = None
    if outcome.verdict == "fails":
        fault = "formula-fails", f"the formula fails: {outcome.reason}"
    elif outcome.verdict == "unread":
        fault = "formula-untested", f"the formula is not tested: {outcome.reason}"
    notes = [NUMERICAL] if outcome.is_numerical else []
    notes += [late] if late else []
    extent = counted(outcome.tested, "term")
    return _result(subject, line.text, outcome.tested, extent, fault, notes)


def _terms_up_to(
    subject: Definition, n: int | None, seconds: float | None
) -> tuple[list[int], str | None]:
    """With an excuse, if the time ran out."""
    last = _last_index(subject, n, subject.offset)
    blocks = blocks_on_demand(subject, Demand(Span(subject.offset, last)))
    values = islice(chain.from_iterable(block.terms for block in blocks), last + 1 - subject.offset)
    if n is None and not subject.description.is_listed:
        return gather_in_time(values, seconds)
    return list(values), None


def _by_index(
    trial: Trial, text: str, subject: Definition, n: int | None, seconds: float | None
) -> Result:
    is_computed = not subject.description.is_listed
    last = _last_index(subject, n, max(trial.first, subject.offset))
    verdicts: Iterable[Verdict] = trial.verdicts(last)
    late = None
    if n is None and (is_computed or seconds):
        verdicts, late = gather_in_time(verdicts, seconds)
    held, stop = _runs(verdicts)
    remarks = [late] if late else []
    if held and held[0].start > trial.first:
        remarks.insert(0, "earlier n would need a term below an offset")
    fault = None
    if stop is not None and stop.outcome == "ended" and n is None and held:
        remarks.append(stop.reason)  # a finite sequence may end a range that nobody asked for
    elif stop is not None:
        code, words = _FAULTS[stop.outcome]
        fault = code, f"{words} n = {brief(stop.n)}: {stop.reason}"
    elif not held:
        idle = f"up to n = {brief(last)}, the formula never applies or needs a term below an offset"
        fault = "formula-untested", "no term came in time" if late else idle
    if trial.untested and not fault:
        remarks.insert(0, f"not tested on any n: part {', '.join(map(str, trial.untested))}")
    count = sum(map(len, held))
    ranges = ", ".join(f"{brief(run[0])}..{brief(run[-1])}" for run in held)
    extent = f"n = {ranges} ({counted(count, 'term')})" if held else "no n"
    if trial.is_numerical:
        remarks.append(NUMERICAL)
    return _result(subject, text, count, extent, fault, remarks)


def _result(
    subject: Definition,
    text: str,
    count: int,
    extent: str,
    fault: tuple[str, str] | None,
    notes: list[str],
) -> Result:
    name, is_computed = subject.name, not subject.description.is_listed
    verdict = "not verified: the formula held" if fault else "ok: the formula holds"
    summary = "; ".join([f"{verdict} for {extent}", *notes])
    findings = [Finding(name, None, "error", *fault)] if fault else []
    compared = Compared(generator=count if is_computed else 0, published=0)
    word, reasons = "holds", notes
    if fault:
        word, reasons = _VERDICTS.get(fault[0], "untested"), [fault[1], *notes]
    given = FormulaResult(None, text, word, count, "; ".join(reasons), False, False)
    return Result(name, name if is_computed else None, findings, compared, summary, given=given)


def _last_index(subject: Definition, n: int | None, first: int) -> int:
    if n is not None:
        require_integer("n", n, minimum=subject.offset, limit=subject.offset + MAX_INDEX - 1)
    count = MAX_INDEX if subject.description.is_listed else _DEFAULT_COUNT
    return plan_span(subject, n=n, default_last=first + count - 1).last or 0


def _runs(verdicts: Iterable[Verdict]) -> tuple[list[range], Verdict | None]:
    """The ranges of n on which the formula holds, and what stopped it."""
    held: list[range] = []
    for verdict in verdicts:
        if verdict.outcome != "holds":
            return held, verdict
        start = held.pop().start if held and held[-1].stop == verdict.n else verdict.n
        held.append(range(start, verdict.n + 1))
    return held, None
