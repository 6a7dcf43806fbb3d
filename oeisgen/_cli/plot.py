import os
import warnings
from typing import TYPE_CHECKING, Any

import click

from oeisgen._cli.opener import Opener, sequence_options
from oeisgen._cli.options import cache_options, integer_option, range_options
from oeisgen._cli.printing import tell
from oeisgen._formats.names import sequence_of_file
from oeisgen._library.registry import find_definition
from oeisgen._numbers.integers import brief, counted
from oeisgen._plots.plots import GAMES, KINDS, SCALES, overview, plot_odds
from oeisgen._sequence.definition import Definition

if TYPE_CHECKING:
    from oeisgen._plots.samples import Sample


@click.command()
@click.argument("source", metavar="SEQ|FILE|GAME")
@click.option("-o", "--output", metavar="PATH", required=True, help="A .png, .svg or .pdf file.")
@range_options
@click.option("--kind", type=click.Choice(KINDS), default="auto", help="One plot instead of two.")
@click.option("--scale", type=click.Choice(SCALES), default="auto", help="That of the terms.")
@integer_option("--sides", metavar="N", help="Sides of each die in GAME; 6 by default.")
@cache_options
@sequence_options
def command(
    source: Any,
    output: str,
    n: int | None,
    count: int | None,
    rows: int | None,
    kind: str,
    scale: str,
    sides: int | None,
    opener: Opener,
) -> None:
    """Draw a sequence, a file of terms or a game.

    A sequence gets a pin plot and a scatter plot, and a table a heat map. GAME is risk, die or
    dicewars, and --n is then the last number along the bottom.

    \b
    Examples:
      oeisgen plot A357913 --n 10000 -o inverses.png
      oeisgen plot b390860.txt -o armies.svg
      oeisgen plot die --sides 20 -o d20.png
    """
    from oeisgen._plots import canvas

    canvas.file_format(output)  # before any work
    if source in GAMES:
        if opener.given or (count, rows, kind, scale) != (None, None, "auto", "auto"):
            raise click.UsageError(f"the picture of {source} takes only --n and --sides")
        axes = plot_odds(source, n=n, sides=6 if sides is None else sides)
        content = axes.get_title("left")
    elif sides is not None:
        raise click.UsageError(f"--sides is for the games: {', '.join(GAMES)}")
    else:
        sample = _sample(opener.open_for_study(source), n, count, rows)
        axes, first, size = overview(sample, kind, scale), sample.points.offset, len(sample.points)
        content = f"n = {brief(first)}..{brief(first + size - 1)} ({counted(size, 'term')})"
        content += f"; {sample.remark}" if sample.remark else ""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        warnings.simplefilter("ignore", DeprecationWarning)  # matplotlib's affair, not the user's
        canvas.save(axes, output)
    if caught:  # such as a title in a script that the font lacks
        tell(f"oeisgen: warning: {caught[0].message}")
    tell(f"Wrote {output}: {content}.")


def _sample(source: Definition, n: int | None, count: int | None, rows: int | None) -> "Sample":
    from oeisgen._plots.samples import shaped_like, take_sample

    sample = take_sample(source, n, count, rows, tell)
    if not source.description.is_listed or source.description.title:
        return sample
    sample = sample._replace(title=os.path.basename(source.name))
    definition = find_definition(sequence_of_file(source.name))
    return sample if definition is None else shaped_like(definition, sample)
