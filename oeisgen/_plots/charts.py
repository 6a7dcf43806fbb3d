"""The pin plot and the scatter plot, of one sequence or of several."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from oeisgen._errors import LimitError
from oeisgen._numbers.integers import brief
from oeisgen._plots.canvas import COLORS, Axes
from oeisgen._plots.points import Floats, Points
from oeisgen._plots.scales import Heights, mark_powers_of_ten

PLAIN_OFFSET = 10**9

_MAX_SHAPES = 2000  # more points than this become one embedded image, which keeps an SVG small
_FARTHEST = 10**15  # between two offsets; beyond it a float does not tell one n from the next
_MARKERS = "os^Dv<>p"  # one more than the colours, so that no pair of them comes twice
_MOST_OUTLINED = 60  # points; of more, only a few can have a shape that is large enough to see
_SIGNPOSTS = 10
_MOST_ARROWS = 60


class _Curve(NamedTuple):
    x: Floats
    y: Floats
    place: int  # among the sequences


def style_of(place: int) -> dict[str, Any]:
    """Hollow, so that equal terms of two sequences both show."""
    color, marker = COLORS[place % len(COLORS)], _MARKERS[place % len(_MARKERS)]
    return {"color": color, "marker": marker, "mfc": "none", "mew": 1.2, "ms": 6.5, "ls": "none"}


def draw_chart(axes: Axes, sequences: list[Points], heights: Heights, *, pins: bool) -> None:
    """Points whose height is NaN are left out."""
    _set_up_heights(axes, heights)
    origin = _set_up_indices(axes, [points.offset for points in sequences])
    count = len(sequences)
    span = max(each.offset + len(each) for each in sequences) - min(s.offset for s in sequences)
    for place, (points, y) in enumerate(zip(sequences, heights.values, strict=True)):
        x = points.offset - origin + np.arange(len(y), dtype=np.float64)
        if pins:  # side by side, as one would hide another
            x += 0.6 * (place - (count - 1) / 2) / count
        is_in_view = (y >= heights.view[0]) & (y <= heights.view[1])
        curve = _Curve(x[is_in_view], y[is_in_view], place)
        _mark_beyond(axes, _Curve(x, y, place), *heights.view)
        if pins:
            _draw_pins(axes, curve, count)
        if count > 1:
            _draw_among_others(axes, curve, count, span * count if pins else span)
        elif not pins or len(y) <= _MAX_SHAPES // 4:
            _draw_dots(axes, curve, _marker_size(len(y)) * (0.8 if pins else 1))


def whole_numbers() -> MaxNLocator:
    return MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)


def _draw_pins(axes: Axes, curve: _Curve, count: int) -> None:
    x, y, place = curve
    base = 1 if axes.get_yscale() == "log" else 0
    # Pins that would share a pixel are merged into one that covers them all.
    starts = np.arange(0, len(x), -(-len(x) // _MAX_SHAPES))
    lows, highs = (way(way.reduceat(y, starts), base) for way in (np.minimum, np.maximum))
    width = float(np.clip(200 / (len(x) * count), 0.6, 1.5))
    axes.vlines(x[starts], lows, highs, color=style_of(place)["color"], linewidth=width)
    axes.axhline(base, color="0.4", linewidth=0.6)


def _draw_dots(axes: Axes, curve: _Curve, size: float) -> None:
    color, many = style_of(curve.place)["color"], len(curve.x) > _MAX_SHAPES
    axes.plot(curve.x, curve.y, "o", color=color, markersize=size, mew=0, rasterized=many)


def _draw_among_others(axes: Axes, curve: _Curve, count: int, span: int) -> None:
    """Where dots are too small for their shape to tell, a few of them get the legend's marker."""
    x, y, place = curve
    if span <= _MOST_OUTLINED:
        axes.plot(x, y, **style_of(place))
        return
    _draw_dots(axes, curve, _marker_size(span))
    # Each sequence has them at its own n, so that none is hidden by an equal sequence.
    posts = max(1, round(_SIGNPOSTS * (x[-1] - x[0]) / span))
    chosen = ((np.arange(posts) + (place + 0.5) / count) * len(x) / posts).astype(int)
    chosen = (chosen - chosen % 2 + np.arange(posts) % 2).clip(max=len(x) - 1)  # even and odd n
    [signposts] = axes.plot(x[chosen], y[chosen], **style_of(place), zorder=3)
    signposts.set_markerfacecolor("white")


def _mark_beyond(axes: Axes, curve: _Curve, low: float, high: float) -> None:
    """With arrowheads on the frame, and only so many that they do not run together."""
    x, y, place = curve
    for beyond, side, arrow in ((x[y > high], 1, "^"), (x[y < low], 0, "v")):
        if len(beyond):
            slots = (beyond - x[0]) * _MOST_ARROWS // len(x)
            beyond = beyond[np.unique(slots, return_index=True)[1]]
            axes.plot(
                beyond,
                np.full(len(beyond), side),
                arrow,
                color=style_of(place)["color"],
                markersize=5,
                transform=axes.get_xaxis_transform(),
                clip_on=False,
            )


def _set_up_heights(axes: Axes, heights: Heights) -> None:
    if heights.scale == "digits":
        mark_powers_of_ten(axes.yaxis, heights)
    elif heights.scale == "symlog":
        axes.set_yscale("symlog", linthresh=1)
        mark_powers_of_ten(axes.yaxis, heights)
    elif heights.scale == "log":
        axes.set_yscale("log")
    else:
        axes.ticklabel_format(axis="y", scilimits=(-3, 9), useOffset=False, useMathText=True)
        if all(np.array_equal(y, y.round(), equal_nan=True) for y in heights.values):
            axes.yaxis.set_major_locator(whole_numbers())
    axes.set(ylabel=heights.label, axisbelow=True)
    axes.grid(color="0.9", linewidth=0.6)


def _set_up_indices(axes: Axes, offsets: list[int]) -> int:
    """Returns the n that stands at x = 0."""
    first = min(offsets)
    if max(offsets) - first > _FARTHEST:
        raise LimitError(
            f"n = {brief(first)} and n = {brief(max(offsets))} are too far apart for one plot; "
            "plot them separately"
        )
    origin = 0 if abs(first) < PLAIN_OFFSET else first
    axes.set_xlabel(f"n {'-' if origin > 0 else '+'} {brief(abs(origin))}" if origin else "n")
    axes.xaxis.set_major_locator(whole_numbers())
    axes.ticklabel_format(axis="x", style="plain", useOffset=False)
    return origin


def _marker_size(count: int) -> float:
    return float(np.clip(16 / count**0.27, 0.7, 6))
