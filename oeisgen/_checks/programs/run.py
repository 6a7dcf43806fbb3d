"""An entry's programs, each in a process and a scratch folder of its own."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from tempfile import TemporaryDirectory
from time import monotonic

from oeisgen._checks.programs.attempts import Attempt, Subject, attempts_at
from oeisgen._checks.programs.python import python_program, python_terms
from oeisgen._checks.programs.trial import Trial, Verdict
from oeisgen._errors import FormatError, PathError
from oeisgen._formats.entry import Entry
from oeisgen._formats.entry_programs import NO_CODE, Listing
from oeisgen._library.background import Background
from oeisgen._programs.child import Setting
from oeisgen._programs.gp.program import gp_program_on_trial
from oeisgen._programs.gp.session import find_gp
from oeisgen._programs.program import Program
from oeisgen._sequence.block import Block
from oeisgen._sequence.known import KnownTerms, ListedTerms
from oeisgen._sequence.loop import turns_on_demand
from oeisgen._sequence.span import Demand
from oeisgen._sequence.streams import Chunks

RUNNABLE = ("PARI", "Python")
MOST_BYTES = 2**31  # of memory, and in any file that a program writes


def verdicts_on(
    listings: list[Listing],
    entry: Entry,
    terms: list[int],
    bfile: KnownTerms | None,
    seconds: float,
) -> Iterator[Verdict]:
    """The programs share the `seconds`, and each leaves what it does not use to the later ones."""
    deadline = monotonic() + seconds
    left = sum(each.language in RUNNABLE and each.has_code for each in listings)
    for listing in listings:
        if listing.language not in RUNNABLE:
            yield Verdict("not-run", 0, "only PARI and Python are run")
        elif not listing.has_code:
            yield Verdict("not-run", 0, NO_CODE)
        elif entry.offset is None or not terms:
            yield Verdict("not-run", 0, "the entry has no terms or no offset")
        else:
            data = ListedTerms("DATA", entry.offset, [Block(entry.offset, terms)])
            later = bfile if bfile and bfile.offset == entry.offset else None
            trial = Trial(data, later, monotonic() + (deadline - monotonic()) / left)
            background = Background(entry.offset, tuple(terms), entry.name)
            count = trial.last - entry.offset + 1
            subject = Subject(entry.sequence, background, frozenset(entry.keywords), count)
            with TemporaryDirectory(prefix="oeisgen-", ignore_cleanup_errors=True) as folder:
                verdict = _verdict(listing, subject, trial, Setting(folder, MOST_BYTES))
            left -= 1
            yield verdict


def _verdict(listing: Listing, subject: Subject, trial: Trial, setting: Setting) -> Verdict:
    name, search_to = subject.name, trial.term(trial.last)
    try:
        if listing.language == "Python":
            program = python_program(listing.text, name)
            launch = partial(python_terms, program, name, search_to, setting)
        else:
            find_gp()
            program = gp_program_on_trial(listing.text, setting)
            launch = partial(_gp_terms, program, name, search_to)
    except PathError as error:
        return Verdict("not-run", 0, str(error))
    except FormatError as error:
        place = f" in its line {error.line}" if error.line else ""
        return Verdict("failed", 0, f"it cannot be read{place}: {error.reason}")
    return trial.verdict(attempts_at(program, subject), launch)


def _gp_terms(
    program: Program, name: str, search_to: int, attempt: Attempt, demand: Demand
) -> Chunks:
    definition = attempt.definition(program, name, search_to)
    with closing(definition.method), closing(turns_on_demand(definition, demand)) as turns:
        for blocks in turns:
            yield [term for block in blocks for term in block.terms]
