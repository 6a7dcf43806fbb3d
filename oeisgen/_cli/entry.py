from functools import partial

import click

from oeisgen._cli.help import SequenceCommand
from oeisgen._cli.opener import Opener, sequence_options
from oeisgen._cli.options import (
    correcting_option,
    format_option,
    jobs_option,
    range_options,
    time_limit_option,
)
from oeisgen._cli.printing import show, show_json, tell
from oeisgen._entry.build import build_entry
from oeisgen._entry.data import DEFAULT_SECONDS
from oeisgen._entry.edit import edit_entry
from oeisgen._entry.formulas import as_lines
from oeisgen._entry.options import EntryOptions
from oeisgen._entry.programs import Code
from oeisgen._formats.entry_writer import submission_form
from oeisgen._formats.names import Author
from oeisgen._runs.workforce import Workforce


@click.command(cls=SequenceCommand)
@click.argument("seq")
@click.option(
    "--edit", is_flag=True, help="Change the entry at hand, instead of writing a new one."
)
@range_options
@format_option("text", "json", "form")
@click.option("--author", metavar="NAME", help="Sign with this name; a date may follow it.")
@click.option("--b-file", metavar="FILE", help="Recompute this b-file, and add its link line.")
@click.option("--trust-existing", is_flag=True, help="Recompute only that b-file's last terms.")
@click.option(
    "--formula",
    multiple=True,
    metavar="TEXT",
    help="Test this formula and add it; may be repeated.",
)
@click.option(
    "--program", multiple=True, metavar="FILE", help="Add this Python or .gp file; may be repeated."
)
@time_limit_option(
    None, f"Compute DATA this long: {DEFAULT_SECONDS} s unless a range is given, 0 for no limit."
)
@jobs_option
@correcting_option
@sequence_options
def command(
    seq: str,
    edit: bool,
    n: int | None,
    count: int | None,
    rows: int | None,
    form: str,
    author: str | None,
    b_file: str | None,
    trust_existing: bool,
    formula: tuple[str, ...],
    program: tuple[str, ...],
    time_limit: float | None,
    jobs: int | None,
    correcting: bool,
    opener: Opener,
) -> None:
    """Print a new entry for a sequence, or an edit of the one that it has.

    DATA is as long as the published DATA, or about 260 characters, unless a range is given. The
    text is the OEIS's internal format. "form" gives the fields of its submission form, and of an
    edit only those that change.

    \b
    Examples:
      oeisgen entry A390860 --edit --b-file b390860.txt --author "Your Name"
      oeisgen entry A057660 --edit --formula "a(n) = Sum_{d|n} d*phi(d)" --author "Your Name"
      oeisgen entry mine.py:Idea --format form --program mine.py
    """
    options = EntryOptions(
        n=n,
        count=count,
        rows=rows,
        author=None if author is None else Author.parse(author),
        b_file=b_file,
        trust_existing=trust_existing,
        correcting=correcting,
        time_limit=time_limit,
        formulas=tuple(as_lines(formula)),
        programs=tuple(map(Code.in_file, program)),
        workforce=Workforce(jobs).checked(),
        copies=opener.copies,
    )
    if edit and opener.wishes.title is not None:
        raise click.UsageError("an edit keeps the entry's name; leave out --title")
    opened = partial(opener.open, seq, b_file)
    if edit:
        before, entry = edit_entry(opened, options, tell, needs_terms=bool(opener.given))
    else:
        before, entry = None, build_entry(opened(), options, tell)
    if form == "json":
        show_json(entry.to_json())
    elif text := submission_form(entry, before) if form == "form" else entry.to_text():
        show(text.removesuffix("\n"))
