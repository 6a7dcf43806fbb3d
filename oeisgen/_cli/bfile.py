import click

from oeisgen._bfile.write import Request, carry_out, destination
from oeisgen._bfile.writer import WriteOptions
from oeisgen._cli.help import SequenceCommand
from oeisgen._cli.opener import Opener, sequence_options
from oeisgen._cli.options import correcting_option, jobs_option, range_options, time_limit_option
from oeisgen._cli.printing import tell
from oeisgen._deadline import checked_time_limit
from oeisgen._formats.bfile_writer import DIGIT_LIMIT, comment_lines
from oeisgen._runs.progress import is_watched
from oeisgen._runs.workforce import Workforce


@click.command(cls=SequenceCommand)
@click.argument("seq")
@range_options
@click.option("-o", "--output", metavar="PATH", help="A file, a folder, or - for standard output.")
@click.option(
    "--max-digits",
    type=click.IntRange(min=0),
    default=DIGIT_LIMIT,
    metavar="D",
    help=f"End before a term of over D digits: {DIGIT_LIMIT} by default, 0 for no limit.",
)
@click.option(
    "--comment",
    multiple=True,
    metavar="TEXT",
    help="A comment for the top of the file; may be repeated.",
)
@click.option("--author", metavar="NAME", help="Your name, for the link line.")
@click.option("--credit", metavar="NAME", help="The old file's author, for the link line.")
@click.option("--force", is_flag=True, help="Replace the old file, whatever it holds.")
@click.option("--trust-existing", is_flag=True, help="Recompute only the old file's last terms.")
@click.option("--restart", is_flag=True, help="Give up the checkpoint, and begin afresh.")
@time_limit_option(None, "Write what is reached in this time, such as 90, 30m, 8h or 2d.")
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler.")
@correcting_option
@sequence_options
def command(
    seq: str,
    n: int | None,
    count: int | None,
    rows: int | None,
    output: str | None,
    max_digits: int,
    comment: tuple[str, ...],
    author: str | None,
    credit: str | None,
    force: bool,
    trust_existing: bool,
    restart: bool,
    time_limit: float | None,
    jobs: int | None,
    scheduler: str | None,
    correcting: bool,
    opener: Opener,
) -> int:
    """Write a sequence's b-file.

    It goes to n = 10000 unless told otherwise. The terms must agree with the published ones, with
    any entry or b-file at hand, and with a file already there, which is extended and never
    shortened. After an interruption, the same command resumes.

    \b
    Examples:
      oeisgen b-file A390860 --n 1000
      oeisgen b-file "Numbers k such that k^2+1 is prime" --name A005574
      oeisgen b-file A057660 --oeisdata oeisdata/
      oeisgen b-file A365443 --rows 100 -o submissions/
      oeisgen b-file mine.py:A123456 --jobs 4 --time-limit 8h
      oeisgen b-file A123456.gp --search-to 1e9
    """
    sequence = opener.open(seq, None if output in (None, "-") else destination(output, "any"))
    request = Request(sequence, output, n, count, rows, max_digits, author, credit)
    options = WriteOptions(
        header=comment_lines("\n".join(comment)),
        force=force,
        correcting=correcting,
        trust_existing=trust_existing,
        restart=restart,
        time_limit=checked_time_limit(time_limit),
        workforce=Workforce(jobs, scheduler=scheduler).checked(),
    )
    summary = carry_out(request, options, opener.copies, tell, is_watched())
    tell(str(summary))
    return 0 if summary.complete else 1
