import click

from oeisgen._cli.help import SequenceCommand
from oeisgen._cli.listed_terms import entry_in
from oeisgen._cli.opener import Opener, sequence_options
from oeisgen._cli.options import cache_options, format_option, range_options
from oeisgen._cli.printing import show, show_json, tell
from oeisgen._cli.sources import is_file
from oeisgen._errors import UsageError
from oeisgen._formats.entry import Entry
from oeisgen._formats.names import sequence_of_file
from oeisgen._guessing.guess import MAX_TERMS, guess_by_default, guess_from
from oeisgen._library.background import entry_at_hand
from oeisgen._library.known_terms import Surroundings, published_terms
from oeisgen._library.registry import canonical_name
from oeisgen._numbers.integers import require_integer
from oeisgen._runs.agreement import Agreement
from oeisgen._runs.progress import is_watched
from oeisgen._runs.run import Run
from oeisgen._sequence.span import plan_span


@click.command(cls=SequenceCommand)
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
    """Look for a closed form, a recurrence or a generating function.

    FILE is a b-file, an entry or anything else that convert reads; - is standard input. Without a
    range, a file is used whole, and a sequence gives 1000 terms or what it can in 10 seconds. Of a
    table, the first columns and diagonals and the row sums are searched too.

    \b
    Examples:
      oeisgen guess A390860 --n 20000
      echo 1,1,2,5,14,42,132,429,1430,4862,16796 | oeisgen guess -
    """
    source = opener.open_for_study(argument)
    span = plan_span(source, n=n, count=count, rows=rows, default_last=source.offset)
    require_integer("the number of terms", span.exact_size or 0, limit=MAX_TERMS)
    entry = _entry_of(argument, opener) if source.description.is_listed else None
    if span.requested:
        run = Run(source, span, Agreement(source, published_terms(source)))
        guesses = guess_from(run, tell, entry, show_progress=is_watched())
        if run.fell_short:
            raise UsageError(f"the range was not reached: {run.early_end}")
    else:
        guesses = guess_by_default(source, tell, entry)
    if form == "json":
        show_json(guesses.to_json())
    else:
        show(str(guesses))


def _entry_of(argument: str, opener: Opener) -> Entry | None:
    """That of listed terms: the file itself, or one at hand. A transform has none."""
    if opener.then or argument == "-":
        return None
    name, surroundings = opener.wishes.name, Surroundings(opener.copies)
    if not is_file(argument):
        return entry_at_hand(canonical_name(argument), None, surroundings)
    if not opener.hints.given and (entry := entry_in(argument, name)):
        return entry
    name = name or sequence_of_file(argument)
    return entry_at_hand(name, argument, surroundings) if name else None
