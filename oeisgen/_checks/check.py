"""`check`: b-files and entries, against everything that is at hand offline."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from oeisgen._checks.bfile import check_bfile
from oeisgen._checks.discovery import find_files, holds_entries
from oeisgen._checks.entry import Finishing, check_entries
from oeisgen._checks.evidence import DEFAULT_TIME_LIMIT, CheckOptions
from oeisgen._checks.fix import Repair, fix_file
from oeisgen._checks.formulas.dispatch import Dispatcher
from oeisgen._checks.report import Report, Result
from oeisgen._deadline import checked_time_limit
from oeisgen._errors import DefinitionError, FormatError, HookError, PathError, UsageError
from oeisgen._formats.entry_reader import NO_ENTRY, read_entries
from oeisgen._formats.names import is_a_number
from oeisgen._formats.text import open_text, peek
from oeisgen._library.known_terms import AnyPath, Copies
from oeisgen._library.registry import SequenceLike, canonical_name, get, resolve
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.hooks import carried_by


def check(
    *paths: AnyPath,
    sequence: SequenceLike | None = None,
    entry: AnyPath | None = None,
    strict: bool = False,
    require_generator: bool = False,
    time_limit: float | str = DEFAULT_TIME_LIMIT,
    fix: bool = False,
    oeisdata: AnyPath | None = None,
    cache: AnyPath | None = None,
    jobs: int | None = None,
    run_programs: bool = False,
    require_formulas: bool = False,
    no_formulas: bool = False,
) -> Report:
    """Check b-files and entries, or folders of them; the options are those of `oeisgen check`.

    A fault in a file is a finding in the report. Only a wrong call, such as a path that does not
    exist or a folder with nothing to check, raises an error. `run_programs` runs the PARI and
    Python programs in entries, with your rights: it is no sandbox.
    """
    refuse_a_conflict(require_formulas, no_formulas)
    files = find_files(paths)
    if fix and not all(map(os.path.isfile, files)):
        raise UsageError("standard input or a pipe cannot be fixed; save it to a file first")
    entries = () if entry is None else tuple(read_entries(entry))
    if entry is not None and not entries:
        raise FormatError(os.fspath(entry), None, NO_ENTRY)
    options = CheckOptions(
        copies=Copies.at(cache, oeisdata),
        workforce=Workforce(jobs).checked(),
        sequence=None if sequence is None else _name_of(sequence),
        program=resolve(sequence) if isinstance(sequence, Sequence | type) else None,
        entries=entries,
        entries_path=os.fspath(entry or ""),
        time_limit=checked_time_limit(time_limit),
        require_generator=require_generator,
        run_programs=run_programs,
        require_formulas=require_formulas,
    )
    with Dispatcher(options.workforce) as dispatcher:
        options = replace(options, formulas=None if no_formulas else dispatcher)
        begun = []
        for file in files:
            repair = fix_file(file) if fix else Repair()
            begun.append((repair.remark, list(_check_file(file, options, repair.cut_line))))
        results = [(note, finish()) for note, of_file in begun for finish in of_file]
    return Report([replace(each, summary=each.summary + note) for note, each in results], strict)


def refuse_a_conflict(require_formulas: bool, no_formulas: bool) -> None:
    if require_formulas and no_formulas:
        raise UsageError("formulas cannot be both required and skipped; leave out one of the two")


def sequence_name(sequence: str | int) -> str:
    """Any A-number, known or not, or the name of a known draft."""
    name = canonical_name(sequence)
    return name if is_a_number(name) else get(sequence).name


def _name_of(sequence: SequenceLike) -> str | None:
    """A program without an A-number is of whatever sequence a file is."""
    if not isinstance(sequence, Sequence | type):
        return sequence_name(sequence)
    program = resolve(sequence)
    return program.name if is_a_number(program.name) or not carried_by(program) else None


def _check_file(path: str, options: CheckOptions, cut_line: int | None) -> Iterator[Finishing]:
    try:
        with open_text(path) as source:
            head, source = peek(source)
            if holds_entries(path, head):
                yield from check_entries(source, path, options)
            else:
                result = check_bfile(source, path, options, cut_line)
                yield lambda: result
    except PathError as error:
        yield partial(Result.of_failure, path, None, "unreadable", error)
    except (DefinitionError, HookError) as error:
        yield partial(Result.of_failure, path, None, "generator", error)
