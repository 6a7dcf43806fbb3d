import click

from oeisgen._catalog.registry import get
from oeisgen._cli.options import range_options
from oeisgen._cli.printing import tell
from oeisgen._cli.progress import progress
from oeisgen._driver.bfile import BFileJob
from oeisgen._formats.bfile_writer import DIGIT_LIMIT


@click.command()
@click.argument("seq")
@range_options
@click.option("-o", "--output", metavar="PATH", help="A file, a folder, or - for standard output.")
@click.option(
    "--max-digits",
    type=click.IntRange(min=0),
    default=DIGIT_LIMIT,
    show_default=True,
    metavar="D",
    help="End before a longer term; 0 lifts the limit.",
)
@click.option(
    "--comment", multiple=True, help="A comment for the top of the file; may be repeated."
)
@click.option("--author", metavar="NAME", help="Your name, for the link line.")
@click.option("--force", is_flag=True, help="Replace the old file, whatever it holds.")
def command(
    seq: str,
    n: int | None,
    count: int | None,
    rows: int | None,
    output: str | None,
    max_digits: int,
    comment: tuple[str, ...],
    author: str | None,
    force: bool,
) -> int:
    """Write a sequence's b-file.

    It goes to n = 10000 unless told otherwise. The terms must agree with the published ones and
    with a file already there, which is extended and never shortened.

    \b
    Examples:
      oeisgen b-file A390860 --n 1000
      oeisgen b-file A365443 --rows 100 -o submissions/
    """
    job = BFileJob(get(seq), output, n=n, count=count, rows=rows, max_digits=max_digits)
    with progress(job.run, job.path == "-") as advance:
        summary = job.write(
            comment="\n".join(comment), author=author, force=force, on_progress=advance
        )
    tell(str(summary))
    return 0 if summary.complete else 1
