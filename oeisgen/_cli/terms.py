import json
import time
from collections.abc import Iterator
from contextlib import closing

import click

from oeisgen._cli.help import SequenceCommand
from oeisgen._cli.opener import Opener, sequence_options
from oeisgen._cli.options import (
    cache_options,
    format_option,
    integer_option,
    jobs_option,
    range_options,
    time_limit_option,
)
from oeisgen._cli.printing import tell
from oeisgen._deadline import checked_time_limit
from oeisgen._errors import OeisgenError
from oeisgen._library.known_terms import Surroundings, published_terms
from oeisgen._library.registry import definition_for
from oeisgen._numbers.integers import to_decimal, to_decimals
from oeisgen._numbers.packed import decimals_of
from oeisgen._output.standard import standard_output_is_terminal
from oeisgen._output.targets import open_output
from oeisgen._runs.agreement import Agreement
from oeisgen._runs.progress import is_watched
from oeisgen._runs.run import Run
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.block import Block
from oeisgen._sequence.method import IndexedRows
from oeisgen._sequence.span import plan_span

_DEFAULT_COUNT = 20


@click.command(cls=SequenceCommand)
@click.argument("seq")
@range_options
@integer_option("--from", "first", metavar="N", help="Start at index N instead of the offset.")
@format_option("text", "json", "csv", "table")
@time_limit_option(None, "Print what is reached in this time, such as 90, 30m or 8h.")
@jobs_option
@cache_options
@sequence_options
def command(
    seq: str,
    n: int | None,
    count: int | None,
    rows: int | None,
    first: int | None,
    form: str,
    time_limit: float | None,
    jobs: int | None,
    opener: Opener,
) -> int:
    """Print terms: 20, unless told otherwise.

    \b
    Examples:
      oeisgen terms A390860 --n 67
      oeisgen terms A366451 --from 1e100 --count 1
      oeisgen terms A365443 --rows 4 --format table
    """
    surroundings = Surroundings(opener.copies)
    definition = definition_for(opener.open(seq), surroundings)
    usual = (definition.offset if first is None else first) + _DEFAULT_COUNT - 1
    default_last = usual if definition.description.is_listed else definition.default_last(usual)
    span = plan_span(
        definition, n=n, count=count, rows=rows, start=first, default_last=default_last
    )
    run = Run(definition, span, Agreement(definition, published_terms(definition)))
    texts = {"text": _text, "json": _json, "csv": _csv, "table": _table}[form]
    is_shown = is_watched() and not standard_output_is_terminal()
    deadline = time.monotonic() + checked_time_limit(time_limit)
    blocks = run.blocks(Workforce(jobs).checked(), tell, deadline, is_shown)
    with open_output("-") as write, closing(blocks):
        for text in texts(run, blocks):
            write(text.encode())
    if run.fell_short:
        tell(f"The range was not reached: {run.early_end}.")
    elif run.early_end and run.last < span.first:
        tell(f"There are no terms: {run.early_end}.")
    elif run.timed_out:
        tell(f"The terms end here: {run.early_end}.")
    if run.early_end and run.search_bound:
        tell(f"The search shows that {run.search_bound}.")
    return 1 if run.fell_short else 0


def _text(run: Run, blocks: Iterator[Block]) -> Iterator[str]:
    try:
        yield from _comma_separated(run, blocks)
    except OeisgenError:
        yield "\n" * (run.last >= run.span.first)  # so that the error has a line of its own
        raise
    yield "\n"


def _json(run: Run, blocks: Iterator[Block]) -> Iterator[str]:
    # Written by hand, because the json module neither streams nor passes 4300 digits.
    name, offset = json.dumps(run.definition.name), to_decimal(run.span.first)
    yield f'{{"sequence": {name}, "offset": {offset}, "terms": ['
    yield from _comma_separated(run, blocks)
    yield "]}\n"


def _csv(run: Run, blocks: Iterator[Block]) -> Iterator[str]:
    yield "n,a(n)\n"
    for block in blocks:
        yield "".join(f"{n},{term}\n" for n, term in _pairs(block))


def _table(run: Run, blocks: Iterator[Block]) -> Iterator[str]:
    if run.definition.regular_layout or isinstance(run.definition.method, IndexedRows):
        for block in blocks:
            cut_before, cut_after = ["..."] * (not block.starts_row), ["..."] * (not block.ends_row)
            cells = [*cut_before, *decimals_of(block.terms), *cut_after]
            yield f"{block.row:>4} | {'  '.join(cells)}\n"
        return
    width = max(len(to_decimal(n or 0)) for n in (run.span.first, run.span.last))
    yield f"{'n':>{width}}  a(n)\n"
    for block in blocks:
        yield "".join(f"{n:>{width}}  {term}\n" for n, term in _pairs(block))


def _comma_separated(run: Run, blocks: Iterator[Block]) -> Iterator[str]:
    for block in blocks:
        yield ("" if block.first == run.span.first else ", ") + ", ".join(decimals_of(block.terms))


def _pairs(block: Block) -> Iterator[tuple[str, str]]:
    indices = list(range(block.first, block.last + 1))
    return zip(to_decimals(indices), decimals_of(block.terms), strict=True)
