import json
import sys
from collections.abc import Iterator
from contextlib import nullcontext

import click

from oeisgen._cli.options import format_option, integer_option, range_options
from oeisgen._cli.printing import tell
from oeisgen._library.registry import get
from oeisgen._numbers.integers import to_decimal, to_decimals
from oeisgen._numbers.packed import decimals_of
from oeisgen._output import open_output
from oeisgen._runs.progress import progress_of
from oeisgen._runs.run import Run
from oeisgen._sequence.block import Block
from oeisgen._sequence.span import plan_span
from oeisgen._sequence.tables import Table

_DEFAULT_COUNT = 20


@click.command()
@click.argument("seq")
@range_options
@integer_option("--from", "start", metavar="N", help="Start at index N instead of the offset.")
@format_option("text", "json", "csv", "table")
def command(
    seq: str, n: int | None, count: int | None, rows: int | None, start: int | None, form: str
) -> int:
    """Print terms: 20, unless told otherwise.

    \b
    Examples:
      oeisgen terms A390860 --n 67
      oeisgen terms A366451 --from 10^100 --count 1
      oeisgen terms A365443 --rows 4 --format table
    """
    sequence = get(seq)
    default_last = (sequence.offset if start is None else start) + _DEFAULT_COUNT - 1
    span = plan_span(sequence, n=n, count=count, rows=rows, start=start, default_last=default_last)
    run = Run(sequence, span)
    layout = {"text": _text, "json": _json, "csv": _csv, "table": _table}[form]
    with open_output("-") as write:
        on_terminal = sys.stdout.isatty()
        with nullcontext() if on_terminal else progress_of(run):
            for text in layout(run):
                write(text.encode())
                if on_terminal:  # slow terms show as they come
                    sys.stdout.flush()
    if run.fell_short:
        tell(f"The range was not reached: {run.early_end}.")
    return 1 if run.fell_short else 0


def _text(run: Run) -> Iterator[str]:
    yield from _comma_separated(run)
    yield "\n"


def _json(run: Run) -> Iterator[str]:
    # Written by hand, because the json module neither streams nor passes 4300 digits.
    name, offset = json.dumps(run.sequence.name), to_decimal(run.span.first)
    yield f'{{"sequence": {name}, "offset": {offset}, "terms": ['
    yield from _comma_separated(run)
    yield "]}\n"


def _csv(run: Run) -> Iterator[str]:
    yield "n,a(n)\n"
    for block in run:
        yield "".join(f"{n},{term}\n" for n, term in _pairs(block))


def _table(run: Run) -> Iterator[str]:
    if isinstance(run.sequence, Table):
        for block in run:
            cut_before, cut_after = ["..."] * (not block.starts_row), ["..."] * (not block.ends_row)
            cells = [*cut_before, *decimals_of(block.terms), *cut_after]
            yield f"{block.row:>4} | {'  '.join(cells)}\n"
        return
    width = max(len(to_decimal(n or 0)) for n in (run.span.first, run.span.last))
    yield f"{'n':>{width}}  a(n)\n"
    for block in run:
        yield "".join(f"{n:>{width}}  {term}\n" for n, term in _pairs(block))


def _comma_separated(run: Run) -> Iterator[str]:
    for block in run:
        yield ("" if block.first == run.span.first else ", ") + ", ".join(decimals_of(block.terms))


def _pairs(block: Block) -> Iterator[tuple[str, str]]:
    indices = list(range(block.first, block.last + 1))
    return zip(to_decimals(indices), decimals_of(block.terms), strict=True)
