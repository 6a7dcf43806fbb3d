import click

from oeisgen._catalog.registry import get
from oeisgen._cli.options import format_option, range_options
from oeisgen._cli.printing import show, show_json, tell
from oeisgen._driver.entry import build_entry


@click.command()
@click.argument("seq")
@range_options
@format_option("text", "json")
@click.option("--author", metavar="NAME", help="Add an author line; a date may follow the name.")
@click.option("--b-file", metavar="FILE", help="Recompute this b-file, and add its link line.")
def command(
    seq: str,
    n: int | None,
    count: int | None,
    rows: int | None,
    form: str,
    author: str | None,
    b_file: str | None,
) -> None:
    """Print a sequence's entry in the internal format.

    DATA is as long as the published DATA, or about 260 characters, unless a range is given.

    \b
    Example:
      oeisgen entry A390860 --b-file b390860.txt --author "Your Name"
    """
    entry = build_entry(
        get(seq),
        n=n,
        count=count,
        rows=rows,
        author=author,
        b_file=b_file,
        warn=lambda message: tell(f"Warning: {message}."),
    )
    if form == "json":
        show_json(entry.to_json())
    else:
        show(entry.to_text().removesuffix("\n"))
