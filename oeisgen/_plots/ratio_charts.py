"""Ratios on a scale that shows where they settle."""

from math import floor, log10

import numpy as np

from oeisgen._numbers.integers import brief, counted
from oeisgen._plots.canvas import Axes
from oeisgen._plots.captions import PLAIN, shortened
from oeisgen._plots.charts import draw_chart, style_of
from oeisgen._plots.points import Floats, Points
from oeisgen._plots.scales import NATIVE_DIGITS, WIDE_RANGE, Heights, in_digits, in_units, is_wide

_FEWEST = 6  # ratios that can be said to settle
_STEADY = log10(1.15)  # the spread of the later half of them
_HEADROOM = 3  # times the level at which they settle
_LABEL_WIDTH = 45


def draw_ratios(axes: Axes, curves: list[Points], label: str, scale: str, pins: bool) -> list[str]:
    """Returns the notes that explain the picture."""
    heights = _heights(curves, scale, shortened(label, _LABEL_WIDTH))
    draw_chart(axes, curves, heights, pins=pins)
    axes.yaxis.label.set(**PLAIN)
    notes = []
    for place, (curve, y) in enumerate(zip(curves, heights.values, strict=True)):
        if (last := settled_at(curve)) is not None:
            color = style_of(place)["color"]
            axes.axhline(y[last], color=color, linestyle="--", linewidth=0.8, zorder=1.5)
            value = f"{decimal(curve, last)} at n = {brief(curve.offset + last)}"
            note = f"The dashed line is the last ratio, {value}."
            notes = [note if len(curves) == 1 else "A dashed line marks the last ratio."]
    low, high = heights.view
    if beyond := sum(int(((y < low) | (y > high)).sum()) for y in heights.values):
        notes.append(f"Arrowheads on the frame stand for {counted(beyond, 'ratio')} out of view.")
    return notes


def settled_at(curve: Points) -> int | None:
    """The place of the last ratio, if the later half of them have one sign and about one size."""
    places = np.flatnonzero(~np.isnan(curve.logs))
    later = places[len(places) // 2 :]
    if len(places) < _FEWEST or abs(np.sign(curve.values[later]).sum()) < len(later):
        return None
    return int(later[-1]) if np.ptp(curve.logs[later]) < _STEADY else None


def decimal(curve: Points, place: int) -> str:
    value, log = curve.values[place], curve.logs[place]
    if abs(log) < NATIVE_DIGITS:
        return f"{value:.6g}"
    digits, _, carry = f"{np.sign(value) * 10 ** (log % 1):.5e}".partition("e")
    return f"{float(digits):g}e{floor(log) + int(carry):+}"


def _heights(curves: list[Points], scale: str, label: str) -> Heights:
    logs = [each.logs for each in curves]
    sizes = np.concatenate([each[np.isfinite(each)] for each in logs])
    if not len(sizes):
        return Heights([each.values for each in curves], "linear", label)
    lasts = map(settled_at, curves)
    levels = [each[last] for each, last in zip(logs, lasts, strict=True) if last is not None]
    if scale == "auto" and len(levels) == len(curves) and np.ptp(levels) < WIDE_RANGE:
        heights = _linear(curves, label, max(levels))
        return heights._replace(view=_view_around_levels(heights.values))
    if scale == "linear" or (scale == "auto" and not is_wide(logs)):
        return _linear(curves, label, sizes.max())
    if abs(sizes).max() < NATIVE_DIGITS and not any((each.values <= 0).any() for each in curves):
        return Heights([each.values for each in curves], "log", label)
    least = floor(sizes.min())
    return Heights([in_digits(each, least) for each in curves], "digits", label, least)


def _linear(curves: list[Points], label: str, top: float) -> Heights:
    """10^top is the greatest size that matters."""
    if abs(top) < NATIVE_DIGITS:
        return Heights([each.values for each in curves], "linear", label)
    unit = floor(top)
    values = [in_units(each, unit) for each in curves]
    return Heights(values, "linear", f"{label},\nin units of 10^{unit}")


def _view_around_levels(heights: list[Floats]) -> tuple[float, float]:
    """Of ratios that settle. Their wild start must not flatten the rest, which may still drift."""
    drawn = [y[~np.isnan(y)] for y in heights]
    level = max(abs(y[-1]) for y in drawn)
    body = np.concatenate([y[len(y) // 100 :] for y in drawn])
    body = body[abs(body) <= _HEADROOM * level]
    margin = max(np.ptp(body), level / 100)
    return body.min() - margin, body.max() + margin
