import os
import warnings
from typing import TYPE_CHECKING

import click

from oeisgen._cli.help import SequenceCommand
from oeisgen._cli.opener import Opener, sequence_options
from oeisgen._cli.options import cache_options, integer_option, range_options
from oeisgen._cli.printing import tell
from oeisgen._cli.sources import is_a_file_or_program
from oeisgen._findings import one_line
from oeisgen._formats.names import sequence_of_file
from oeisgen._library.known_terms import Copies
from oeisgen._library.registry import find_definition
from oeisgen._library.wishes import Wishes
from oeisgen._numbers.integers import brief, counted
from oeisgen._plots.plots import GAMES, KINDS, SCALES, check_kind, plot_odds
from oeisgen._sequence.definition import Definition

if TYPE_CHECKING:
    from oeisgen._plots.divisors import Divisor
    from oeisgen._plots.samples import Range, Sample
    from oeisgen._plots.subjects import Subject


@click.command(cls=SequenceCommand)
@click.argument("sources", metavar="SEQ...|GAME", nargs=-1, required=True)
@click.option("-o", "--output", metavar="PATH", required=True, help="A .png, .svg or .pdf file.")
@click.option(
    "--label", "labels", multiple=True, metavar="TEXT", help="One for each SEQ, in order."
)
@click.option("--per", metavar="FORMULA", help='Plot a(n) divided by this, such as "n*log(n)".')
@range_options
@click.option("--kind", type=click.Choice(KINDS), default="auto", help="One plot instead of two.")
@click.option("--scale", type=click.Choice(SCALES), default="auto", help="That of the terms.")
@integer_option("--sides", metavar="N", help="Sides of each die in GAME; 6 by default.")
@cache_options
@sequence_options
def command(
    sources: tuple[str, ...],
    output: str,
    labels: tuple[str, ...],
    per: str | None,
    n: int | None,
    count: int | None,
    rows: int | None,
    kind: str,
    scale: str,
    sides: int | None,
    opener: Opener,
) -> None:
    """Draw a sequence, a file of terms or a game.

    A sequence gets a pin plot and a scatter plot, and a table a heat map. Several sequences share
    one scatter plot. GAME is risk, die or dicewars, and --n is then the last number along the
    bottom.

    \b
    Examples:
      oeisgen plot A357913 --n 10000 -o inverses.png
      oeisgen plot b390860.txt -o armies.svg
      oeisgen plot A000040 "a(n) = n^2" --label primes --label squares -o both.png
      oeisgen plot A000040 --per "n*log(n)" -o ratio.png
      oeisgen plot die --sides 20 -o d20.png
    """
    from oeisgen._plots import canvas
    from oeisgen._plots.drawing import overview
    from oeisgen._plots.samples import Range

    canvas.file_format(output)  # before any work
    if game := next((each for each in GAMES if each in sources), None):
        is_plain = (count, rows, per, kind, scale) == (None, None, None, "auto", "auto")
        if sources[1:] or labels or opener.given or not is_plain:
            raise click.UsageError(f"the picture of {game} takes only --n and --sides")
        axes = plot_odds(game, n=n, sides=6 if sides is None else sides)
        content = axes.get_title("left") + "."
    elif sides is not None:
        raise click.UsageError(f"--sides is for the games: {', '.join(GAMES)}")
    else:
        check_kind(kind, len(sources), per is not None)
        samples = _samples(sources, labels, per, Range(n, count, rows), opener)
        axes, content = overview(samples, kind, scale, opener.wishes.title or ""), _summary(samples)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        warnings.simplefilter("ignore", DeprecationWarning)  # matplotlib's affair, not the user's
        canvas.save(axes, output)
    if caught:  # such as a title in a script that the font lacks
        tell(f"oeisgen: warning: {caught[0].message}")
    tell(f"Wrote {output}: {content}")


def _samples(
    sources: tuple[str, ...],
    labels: tuple[str, ...],
    per: str | None,
    wanted: "Range",
    opener: Opener,
) -> list["Sample"]:
    from oeisgen._plots.samples import shaped_like, take_samples
    from oeisgen._plots.subjects import labelled

    if [*sources, per].count("-") > 1:
        raise click.UsageError("standard input can be read only once")
    if sources[1:]:
        if opener.wishes.name is not None:
            raise click.UsageError("--name is for one sequence; give each of several a --label")
        opener = opener._replace(wishes=opener.wishes._replace(title=None))  # it is the picture's
    divisor = None if per is None else _divisor(per, opener.copies)
    subjects = [_subject(source, opener.for_one_of(sources, source)) for source in sources]
    samples = take_samples(labelled(subjects, labels or None), wanted, divisor, tell)
    if len(samples) == 1 and not divisor and (owner := _owner_of_file(subjects[0].definition)):
        return [shaped_like(owner, samples[0])]
    return samples


def _subject(source: str, opener: Opener) -> "Subject":
    from oeisgen._plots.subjects import Subject, label_of

    definition = opener.open_for_study(source)
    if not definition.description.is_listed or definition.description.title:
        return Subject(definition, label_of(definition) or source)
    label = os.path.basename(definition.name)
    if owner := _owner_of_file(definition):
        label += f": {owner.description.title or owner.name}"
    return Subject(definition, label)


def _owner_of_file(listed: Definition) -> Definition | None:
    """The known sequence that a file of terms is named after."""
    if not listed.description.is_listed or listed.description.title:
        return None
    return find_definition(sequence_of_file(listed.name))


def _divisor(per: str, copies: Copies) -> "Divisor":
    from oeisgen._plots.divisors import Divisor

    if not is_a_file_or_program(per):
        return Divisor.of_formula(per, copies)
    return Divisor.of_sequence(*_subject(per, Opener(Wishes(), (), False, copies)))


def _summary(samples: list["Sample"]) -> str:
    if len(samples) == 1:
        return _extent(samples[0]) + "."
    lines = [one_line(f"  {sample.title}: {_extent(sample)}.") for sample in samples]
    return "\n".join([f"{len(samples)} sequences.", *lines])


def _extent(sample: "Sample") -> str:
    size = counted(len(sample.points), "term")
    extent = f"n = {brief(sample.points.offset)}..{brief(sample.last)} ({size})"
    omissions = sample.omissions and f"left out {sample.omissions}"
    return "; ".join(filter(None, [extent, sample.remark, omissions]))
