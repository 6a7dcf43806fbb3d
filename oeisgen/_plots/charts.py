"""The pin plot, the scatter plot and the heat map."""

import numpy as np
from matplotlib.colors import CenteredNorm
from matplotlib.ticker import MaxNLocator

from oeisgen._errors import LimitError
from oeisgen._numbers.integers import brief
from oeisgen._plots.canvas import COLORS, Axes
from oeisgen._plots.points import Floats, Points
from oeisgen._plots.samples import Sample
from oeisgen._plots.scales import heights, mark_powers_of_ten
from oeisgen._sequence.layout import Layout

_MAX_SHAPES = 2000  # more points than this become one embedded image, which keeps an SVG small
_PLAIN_OFFSET = 10**9
_MAX_CELLS = 3 * 10**7


def draw_pins(axes: Axes, points: Points, scale: str) -> None:
    x, y = _prepare(axes, points, scale)
    base = 1 if axes.get_yscale() == "log" else 0
    # Pins that would share a pixel are merged into one that covers them all.
    starts = np.arange(0, len(x), -(-len(x) // _MAX_SHAPES))
    lows, highs = (way(way.reduceat(y, starts), base) for way in (np.minimum, np.maximum))
    width = float(np.clip(200 / len(x), 0.6, 1.5))
    axes.vlines(x[starts], lows, highs, color=COLORS[0], linewidth=width)
    axes.axhline(base, color="0.4", linewidth=0.6)
    if len(x) <= _MAX_SHAPES // 4:
        axes.plot(x, y, "o", color=COLORS[0], markersize=_marker_size(len(x)) * 0.8, mew=0)


def draw_scatter(axes: Axes, points: Points, scale: str) -> None:
    x, y = _prepare(axes, points, scale)
    size, many = _marker_size(len(x)), len(x) > _MAX_SHAPES
    axes.plot(x, y, "o", color=COLORS[0], markersize=size, mew=0, rasterized=many)


def draw_heat_map(axes: Axes, sample: Sample, scale: str) -> None:
    """T(n,k) with n down the side. A list without rows is taken for a triangle of 1, 2, 3, ..."""
    points = sample.points
    values, kind, label = heights(points, scale, "T(n,k)", native=False)
    grid = _grid(values, sample)
    corner = points.offset if abs(points.offset) < _PLAIN_OFFSET else 0
    rows, columns = grid.shape
    signed = values.min() < 0 < values.max()
    image = axes.imshow(
        grid,
        cmap="coolwarm" if signed else "viridis",
        norm=CenteredNorm() if signed else None,
        origin="upper",
        aspect="auto",
        interpolation="nearest" if max(grid.shape) < 500 else "antialiased",
        extent=(corner - 0.5, corner + columns - 0.5, corner + rows - 0.5, corner - 0.5),
    )
    bar = axes.figure.colorbar(image, ax=axes, label=label)
    if kind == "digits":
        mark_powers_of_ten(bar.ax.yaxis)
    elif (values == values.round()).all():
        bar.ax.yaxis.set_major_locator(_whole_numbers())
    for axis, name in ((axes.xaxis, "k"), (axes.yaxis, "n")):
        axis.set_label_text(name if corner == points.offset else f"{name} - offset")
        axis.set_major_locator(_whole_numbers())


def _grid(values: Floats, sample: Sample) -> Floats:
    layout = sample.layout or Layout(sample.points.offset)
    if layout.is_regular:
        rows = layout.row_of(layout.offset + len(values) - 1) - layout.offset + 1
        lengths = 1 + layout.growth * np.arange(rows)
    else:
        lengths = np.array(sample.lengths)
    line = np.repeat(np.arange(len(lengths)), lengths)[: len(values)]
    place = np.arange(len(values)) - (lengths.cumsum() - lengths)[line]
    n, k = {
        "rows": (line, place),
        "falling": (place, line - place),
        "rising": (line - place, place),
    }[layout.order]
    shape = int(n.max()) + 1, int(k.max()) + 1
    if shape[0] * shape[1] > _MAX_CELLS:
        raise LimitError(
            f"a map of {shape[0]} by {shape[1]} is out of reach: the limit is {_MAX_CELLS} cells"
        )
    grid = np.full(shape, np.nan)
    grid[n, k] = values
    return grid


def _prepare(axes: Axes, points: Points, scale: str) -> tuple[Floats, Floats]:
    """Set up both axes, and give the coordinates of the terms."""
    y, kind, label = heights(points, scale, "a(n)")
    if kind == "digits":
        mark_powers_of_ten(axes.yaxis)
    elif kind == "symlog":
        axes.set_yscale(kind, linthresh=1)
        mark_powers_of_ten(axes.yaxis)
    elif kind == "log":
        axes.set_yscale(kind)
    else:
        axes.ticklabel_format(axis="y", scilimits=(-3, 9), useOffset=False, useMathText=True)
        if (y == y.round()).all():
            axes.yaxis.set_major_locator(_whole_numbers())
    offset = points.offset
    start = offset if abs(offset) < _PLAIN_OFFSET else 0
    shift = f" {'-' if offset > 0 else '+'} {brief(abs(offset))}" if start != offset else ""
    axes.set(xlabel=f"n{shift}", ylabel=label, axisbelow=True)
    axes.xaxis.set_major_locator(_whole_numbers())
    axes.ticklabel_format(axis="x", style="plain", useOffset=False)
    axes.grid(color="0.9", linewidth=0.6)
    return start + np.arange(len(y), dtype=np.float64), y


def _whole_numbers() -> MaxNLocator:
    return MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)


def _marker_size(count: int) -> float:
    return float(np.clip(16 / count**0.27, 0.7, 6))
