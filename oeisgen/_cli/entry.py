import click

from oeisgen._cli.opener import Opener, sequence_options
from oeisgen._cli.options import (
    correcting_option,
    format_option,
    jobs_option,
    range_options,
    time_limit_option,
)
from oeisgen._cli.printing import show, show_json, tell
from oeisgen._entry.build import EntryOptions, build_entry
from oeisgen._entry.data import DEFAULT_SECONDS
from oeisgen._formats.entry_writer import submission_form
from oeisgen._formats.text import whole_text
from oeisgen._runs.workforce import Workforce


@click.command()
@click.argument("seq")
@range_options
@format_option("text", "json", "form")
@click.option("--author", metavar="NAME", help="Add an author line; a date may follow the name.")
@click.option("--b-file", metavar="FILE", help="Recompute this b-file, and add its link line.")
@click.option("--trust-existing", is_flag=True, help="Recompute only that b-file's last terms.")
@click.option("--program", metavar="FILE.py", help="Add this file as the Python program.")
@time_limit_option(None, f"For DATA; {DEFAULT_SECONDS} s unless a range is given. 0 lifts it.")
@jobs_option
@correcting_option
@sequence_options
def command(
    seq: str,
    n: int | None,
    count: int | None,
    rows: int | None,
    form: str,
    author: str | None,
    b_file: str | None,
    trust_existing: bool,
    program: str | None,
    time_limit: float | None,
    jobs: int | None,
    correcting: bool,
    opener: Opener,
) -> None:
    """Print a sequence's entry.

    DATA is as long as the published DATA, or about 260 characters, unless a range is given. The
    text is the OEIS's internal format; "form" gives the fields of its submission form.

    \b
    Examples:
      oeisgen entry A390860 --b-file b390860.txt --author "Your Name"
      oeisgen entry mine.py:Idea --format form --program mine.py
    """
    options = EntryOptions(
        n=n,
        count=count,
        rows=rows,
        author=author,
        b_file=b_file,
        trust_existing=trust_existing,
        correcting=correcting,
        time_limit=time_limit,
        program=None if program is None else whole_text(program),
        workforce=Workforce(jobs).checked(),
        copies=opener.copies,
    )
    entry = build_entry(opener.open(seq, b_file), options, tell)
    if form == "json":
        show_json(entry.to_json())
    else:
        show((submission_form(entry) if form == "form" else entry.to_text()).removesuffix("\n"))
