import click

from oeisgen._cli.opener import Opener, sequence_options
from oeisgen._cli.options import cache_options, format_option, range_options
from oeisgen._cli.printing import show, show_json, tell
from oeisgen._errors import UsageError
from oeisgen._guessing.guess import MAX_TERMS, guess_by_default, guess_from
from oeisgen._library.known_terms import published_terms
from oeisgen._numbers.integers import require_integer
from oeisgen._runs.agreement import Agreement
from oeisgen._runs.progress import is_watched
from oeisgen._runs.run import Run
from oeisgen._sequence.span import plan_span


@click.command()
@click.argument("argument", metavar="SEQ|FILE")
@range_options
@format_option("text", "json")
@cache_options
@sequence_options
def command(
    argument: str,
    n: int | None,
    count: int | None,
    rows: int | None,
    form: str,
    opener: Opener,
) -> None:
    """Look for a polynomial, a recurrence or a generating function.

    FILE is a b-file, an entry or anything else that convert reads; - is standard input. Without a
    range, a file is used whole, and a sequence gives 1000 terms or what it can in 10 seconds.

    \b
    Examples:
      oeisgen guess A390860 --n 20000
      echo 1,1,2,5,14,42,132,429,1430,4862,16796 | oeisgen guess -
    """
    source = opener.open_for_study(argument)
    span = plan_span(source, n=n, count=count, rows=rows, default_last=source.offset)
    require_integer("the number of terms", span.exact_size or 0, limit=MAX_TERMS)
    if span.requested:
        run = Run(source, span, Agreement(source, published_terms(source)))
        guesses = guess_from(run, tell, show_progress=is_watched())
        if run.fell_short:
            raise UsageError(f"the range was not reached: {run.early_end}")
    else:
        guesses = guess_by_default(source, tell)
    if form == "json":
        show_json(guesses.to_json())
    else:
        show(str(guesses))
