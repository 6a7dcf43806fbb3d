import os
import re

import click

from oeisgen._cli.help import SequenceCommand
from oeisgen._cli.opener import Opener, sequence_options
from oeisgen._cli.options import cache_options, format_option, integer_option, range_options
from oeisgen._cli.printing import show, show_json, tell
from oeisgen._formats.typed_terms import are_typed_terms, typed_terms
from oeisgen._lookup import MOST_TERMS
from oeisgen._lookup.lookup import DEFAULT_LIMIT, Searcher
from oeisgen._numbers.integers import require_integer
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.span import plan_span


# A negative term looks like an option, so those are sorted out here and not by click.
@click.command(cls=SequenceCommand, context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, required=True, metavar="TERMS|SEQ|FILE")
@range_options
@integer_option("--limit", metavar="N", help=f"Show N matches at most; {DEFAULT_LIMIT} by default.")
@format_option("text", "json")
@cache_options
@sequence_options
def command(
    words: tuple[str, ...],
    n: int | None,
    count: int | None,
    rows: int | None,
    limit: int | None,
    form: str,
    opener: Opener,
) -> None:
    """Find terms in the OEIS, perhaps in disguise, offline.

    It searches the index that `oeisgen index` has built. The terms may stand anywhere in an entry,
    with other signs, under an affine change, with zeros between, with one wrong term, or through a
    transform. Matches that chance would explain are left out.

    \b
    Examples:
      oeisgen lookup 1,2,5,14,42,132,429
      oeisgen lookup "a(n) = Sum_{d|n} d*phi(d)"
      oeisgen lookup found.txt --format json
    """
    for word in filter(re.compile(r"--?[A-Za-z][-\w]*(=|$)").match, words):
        raise click.NoSuchOption(word.partition("=")[0], ctx=click.get_current_context())
    searcher = Searcher(opener.copies, DEFAULT_LIMIT if limit is None else limit)
    source = _source(words, opener, searcher)
    span = plan_span(source, n=n, count=count, rows=rows, default_last=source.offset)
    require_integer("the number of terms", span.exact_size or 0, limit=MOST_TERMS)
    matches = searcher.matches_of_sequence(source, span if span.requested else None, tell)
    if form == "json":
        show_json(matches.to_json())
    else:
        show(str(matches))


def _source(words: tuple[str, ...], opener: Opener, searcher: Searcher) -> Definition:
    text = " ".join(words)
    if are_typed_terms(text) and not os.path.exists(text):
        return opener.open_typed(typed_terms(text))
    if words[1:]:
        raise click.UsageError("give terms, or else one SEQ or FILE; a formula needs quotes")
    if entry := searcher.known_only_to_the_index(text):
        tell(f"{entry.sequence} has no generator, so its terms are taken from the index.")
        return opener.open_typed(entry.terms, entry.offset)
    return opener.open_for_study(text)
