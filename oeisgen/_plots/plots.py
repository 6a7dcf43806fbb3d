"""`plot` and `plot_odds`. matplotlib is loaded only when one of them is called."""

import warnings
from collections.abc import Iterable, Mapping, Set
from typing import TYPE_CHECKING, Literal, SupportsIndex

from oeisgen._errors import HookError, UsageError
from oeisgen._formats.bfile_reader import BFile
from oeisgen._formats.entry import Entry
from oeisgen._library.at_hand import listed_at_hand
from oeisgen._library.registry import SequenceLike, definition_for
from oeisgen._numbers.integers import as_integer, require_integer
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.listed import streamed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from oeisgen._plots.samples import Sample

KINDS = ("auto", "pin", "scatter", "heat")
SCALES = ("auto", "linear", "log")
GAMES = ("risk", "die", "dicewars")

_MOST_PINS = 200  # as on the OEIS's own graph pages


def plot(
    source: SequenceLike | BFile | Entry | Iterable[SupportsIndex],
    *,
    n: int | None = None,
    count: int | None = None,
    rows: int | None = None,
    kind: Literal["auto", "pin", "scatter", "heat"] = "auto",
    scale: Literal["auto", "linear", "log"] = "auto",
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot a sequence, a b-file or entry that was read, or terms from a(0) on; return the Axes.

    By default a table is a heat map, up to 200 terms are pins, and more are a scatter plot.
    The figure is unknown to pyplot unless `ax` is given: save it with `axes.figure.savefig`.
    """
    from oeisgen._plots.canvas import new_axes

    _require_choice("kind", kind, KINDS)
    _require_choice("scale", scale, SCALES)
    sample = _sample(source, n, count, rows)
    return _draw(ax or new_axes()[0], sample, kind, scale)


def plot_odds(
    game: Literal["risk", "die", "dicewars"],
    *,
    n: int | None = None,
    sides: int = 6,
    ax: "Axes | None" = None,
) -> "Axes":
    """The picture of a game, up to `n` defenders, totals or attack dice; return the Axes."""
    from oeisgen._plots.canvas import new_axes
    from oeisgen._plots.game_charts import DRAWERS

    _require_choice("game", game, GAMES)
    axes = ax or new_axes()[0]
    DRAWERS[game](axes, n, require_integer("sides", sides, 2, 1000))
    return axes


def overview(sample: "Sample", kind: str, scale: str) -> "Axes":
    """What the command draws: by default, the first terms as pins above a scatter of them all."""
    from oeisgen._plots.canvas import new_axes
    from oeisgen._plots.charts import draw_scatter

    if kind != "auto" or sample.layout:
        return _draw(new_axes()[0], sample, kind, scale)
    above, below = new_axes(2)
    draw_scatter(below, sample.points, scale)
    return _draw(above, sample._replace(points=sample.points.head(_MOST_PINS)), "pin", scale)


def _draw(axes: "Axes", sample: "Sample", kind: str, scale: str) -> "Axes":
    from oeisgen._plots.canvas import add_title
    from oeisgen._plots.charts import draw_heat_map, draw_pins, draw_scatter

    if kind == "heat" or (kind == "auto" and sample.layout):
        draw_heat_map(axes, sample, scale)
    elif kind == "pin" or (kind == "auto" and len(sample.points) <= _MOST_PINS):
        draw_pins(axes, sample.points, scale)
    else:
        draw_scatter(axes, sample.points, scale)
    add_title(axes, sample.title)
    return axes


def _sample(source: object, n: int | None, count: int | None, rows: int | None) -> "Sample":
    from oeisgen._plots.samples import take_sample

    if isinstance(source, Sequence | type | str | int):
        return take_sample(
            definition_for(listed_at_hand(source) or source).without_notices(),
            n,
            count,
            rows,
            warnings.warn,
        )
    terms: Iterable[object]
    if isinstance(source, Entry):
        title, offset, terms = f"{source.sequence}: {source.name}", source.offset or 0, source.terms
    elif isinstance(source, BFile):
        title, offset, terms = "", source.offset, source.terms
    elif isinstance(source, Iterable) and not isinstance(source, Mapping | Set | bytes):
        title, offset, terms = "", 0, source
    else:
        kind = type(source).__name__
        kind += "; define() makes a sequence of it" * callable(source)
        raise UsageError(f"plot takes a sequence, its name or its terms in order, not a {kind}")
    given = streamed("the list", offset, map(_exact, terms))
    try:
        return take_sample(given, n, count, rows, warnings.warn)._replace(title=title)
    except HookError as error:  # an iterator is no hook
        raise error.__cause__ or error from None


def _exact(value: object) -> int:
    if (term := as_integer(value)) is None:
        raise UsageError(f"a term must be an integer, not {value!r}")
    return term


def _require_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
