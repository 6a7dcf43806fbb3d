from contextlib import closing

import click

from oeisgen._cli.options import format_option, integer_option, range_options
from oeisgen._cli.printing import show, show_json
from oeisgen._cli.sources import open_source, stream
from oeisgen._guessing.guess import DEFAULT_COUNT, MAX_TERMS, guess
from oeisgen._sequence.base import Sequence


@click.command()
@click.argument("argument", metavar="SEQ|FILE")
@range_options
@integer_option("--offset", metavar="N", help="The first index, if FILE has none.")
@format_option("text", "json")
def command(
    argument: str, n: int | None, count: int | None, rows: int | None, offset: int | None, form: str
) -> None:
    """Look for a polynomial, a recurrence or a generating function.

    FILE is a b-file, an entry or anything else that convert reads; - is standard input. Without a
    range, a file is used whole, and a sequence gives 1000 terms or what it can in 10 seconds.

    \b
    Examples:
      oeisgen guess A390860 --n 20000
      echo 1,1,2,5,14,42,132,429,1430,4862,16796 | oeisgen guess -
    """
    source = open_source(argument, offset)
    if isinstance(source, Sequence) and n is count is rows is None:
        guesses = guess(source)
    else:
        terms = stream(
            source, n=n, count=count, rows=rows, default_count=DEFAULT_COUNT, limit=MAX_TERMS
        )
        with closing(terms):
            guesses = guess(terms, offset=source.offset)
    if form == "json":
        show_json(guesses.to_json())
    else:
        show(str(guesses))
