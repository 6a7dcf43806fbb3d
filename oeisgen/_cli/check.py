import os
from collections.abc import Iterator
from glob import glob

import click

from oeisgen._checks.check import check
from oeisgen._checks.evidence import DEFAULT_TIME_LIMIT
from oeisgen._checks.report import Report
from oeisgen._cli.help import SequenceCommand
from oeisgen._cli.opener import Opener, sequence_options
from oeisgen._cli.options import cache_options, format_option, jobs_option, time_limit_option
from oeisgen._cli.printing import show, show_json, tell
from oeisgen._cli.sources import is_a_name
from oeisgen._findings import one_line
from oeisgen._numbers.integers import counted


@click.command(cls=SequenceCommand)
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--sequence", metavar="SEQ", help="The sequence, if a file's name does not tell it.")
@click.option("--entry", metavar="FILE", help="An entry whose DATA the terms must agree with.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--require-generator", is_flag=True, help="Fail unless every term was recomputed.")
@click.option("--require-formulas", is_flag=True, help="Fail unless every formula line holds.")
@click.option("--no-formulas", is_flag=True, help="Do not test formulas and examples.")
@time_limit_option(
    DEFAULT_TIME_LIMIT,
    f"Compute this long for each file: {DEFAULT_TIME_LIMIT:g} s by default, 0 for no limit.",
)
@click.option("--fix", is_flag=True, help="Repair the files' form, but never a term.")
@click.option(
    "--run-programs",
    is_flag=True,
    help="Run the entries' PARI and Python programs. This is no sandbox: they have your rights.",
)
@format_option("text", "json", "github")
@jobs_option
@cache_options
@sequence_options
def command(
    paths: tuple[str, ...],
    sequence: str | None,
    entry: str | None,
    strict: bool,
    require_generator: bool,
    require_formulas: bool,
    no_formulas: bool,
    time_limit: float,
    fix: bool,
    run_programs: bool,
    form: str,
    jobs: int | None,
    opener: Opener,
) -> int:
    """Check b-files and entries, offline.

    PATH is a file, a folder, or - for standard input. Besides the format, the offset and the terms
    are compared with the generator and with every published term at hand. An entry's formulas and
    examples are tested against its terms.

    \b
    Examples:
      oeisgen check b390860.txt
      oeisgen check b123456.txt --sequence mine.py:a
      oeisgen check submissions/ --strict --format github
    """
    if opener.given and sequence is None:
        raise click.UsageError(f"{opener.given[0]} describes a sequence, so give --sequence too")
    is_plain = sequence is None or (is_a_name(sequence) and not opener.given)
    report = check(
        *(match for path in paths for match in _expanded(path)),
        sequence=sequence if is_plain else opener.open(sequence or "", *paths[:1]),
        entry=entry,
        strict=strict,
        require_generator=require_generator,
        require_formulas=require_formulas,
        no_formulas=no_formulas,
        time_limit=time_limit,
        fix=fix,
        oeisdata=clone.folder if (clone := opener.copies.clone) else None,
        cache=opener.copies.cache.folder.parent,
        jobs=jobs,
        run_programs=run_programs,
    )
    if form == "json":
        show_json(report.to_json())
    elif lines := list(_annotations(report)) if form == "github" else [str(report)]:
        show("\n".join(lines))
    if len(report.results) > 1 or form == "github":
        failed = sum(not Report([result], strict).ok for result in report.results)
        terms = counted(report.compared["generator"], "term")
        tell(f"{len(report.results)} checked, {failed} failed; {terms} compared with a generator.")
    return 0 if report.ok else 1


def _expanded(path: str) -> list[str]:
    """The shells of Windows leave wildcards to the program."""
    return [path] if os.path.lexists(path) else sorted(glob(path)) or [path]


def _annotations(report: Report) -> Iterator[str]:
    """GitHub's workflow commands; a file's name or content cannot begin one of its own."""
    for result in report.results:
        for path, line, severity, code, message in result.findings:
            place = f"file={_property(path)}" + ("" if line is None else f",line={line}")
            yield f"::{severity} {place},title={code}::{_data(message)}"
        if not result.compared["generator"]:
            yield f"::notice file={_property(result.path)}::{_data(result.summary)}"


def _data(text: str) -> str:
    return one_line(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
