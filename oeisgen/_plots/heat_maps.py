"""A table as a heat map."""

import numpy as np
from matplotlib.colors import CenteredNorm

from oeisgen._errors import LimitError
from oeisgen._plots.canvas import Axes
from oeisgen._plots.charts import PLAIN_OFFSET, whole_numbers
from oeisgen._plots.points import Floats
from oeisgen._plots.samples import Sample
from oeisgen._plots.scales import heights, mark_powers_of_ten
from oeisgen._sequence.layout import Layout

_MAX_CELLS = 3 * 10**7


def draw_heat_map(axes: Axes, sample: Sample, scale: str) -> None:
    """T(n,k) with n down the side. A list without rows is taken for a triangle of 1, 2, 3, ..."""
    points = sample.points
    drawn = heights([points], scale, "T(n,k)", native=False)
    [values] = drawn.values
    grid = _grid(values, sample)
    corner = points.offset if abs(points.offset) < PLAIN_OFFSET else 0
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
    bar = axes.figure.colorbar(image, ax=axes, label=drawn.label)
    if drawn.scale == "digits":
        mark_powers_of_ten(bar.ax.yaxis, drawn)
    elif (values == values.round()).all():
        bar.ax.yaxis.set_major_locator(whole_numbers())
    for axis, name in ((axes.xaxis, "k"), (axes.yaxis, "n")):
        axis.set_label_text(name if corner == points.offset else f"{name} - offset")
        axis.set_major_locator(whole_numbers())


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
            f"a map of {shape[0]} by {shape[1]} is out of reach: the limit is {_MAX_CELLS} cells; "
            "give a shorter range, or choose the kind scatter"
        )
    grid = np.full(shape, np.nan)
    grid[n, k] = values
    return grid
