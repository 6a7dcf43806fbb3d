"""From samples to a picture: which chart they get, and the words around it."""

from oeisgen._plots.canvas import Axes, add_title, new_axes
from oeisgen._plots.captions import LINE_HEIGHT, add_legend, add_notes, shortened
from oeisgen._plots.charts import draw_chart
from oeisgen._plots.heat_maps import draw_heat_map
from oeisgen._plots.points import Points
from oeisgen._plots.samples import Sample
from oeisgen._plots.scales import heights

_MOST_PINS = 200  # as on the OEIS's own graph pages
_ABOVE_ARROWS = 9  # points
_LINE_INCHES = 0.18
_NOTED_LABEL = 30  # characters


def draw(axes: Axes | None, samples: list[Sample], kind: str, scale: str, title: str = "") -> Axes:
    """A single sample has its own title. Several have theirs in a legend, under this `title`."""
    first, count = samples[0], len(samples)
    lines = count - 1 + bool(first.ratio) + len(_omissions(samples))  # at most about so many
    axes = axes or new_axes(margin=lines * _LINE_INCHES)[0]
    curves, suffixes = [sample.points for sample in samples], [""] * count
    if first.ratio:
        suffixes = _draw_ratios(axes, samples, kind, scale)
    elif kind == "heat" or (kind == "auto" and first.layout and count == 1):
        draw_heat_map(axes, first, scale)
    else:
        is_short = count == 1 and len(first.points) <= _MOST_PINS
        _draw_terms(axes, curves, scale, pins=kind == "pin" or (kind == "auto" and is_short))
    if count == 1:
        add_title(axes, first.title, pad=_ABOVE_ARROWS if first.ratio else None)
    else:
        rows = add_legend(axes, [sample.title for sample in samples], suffixes)
        if title:
            add_title(axes, title, pad=10 + rows * LINE_HEIGHT)
    return axes


def overview(samples: list[Sample], kind: str, scale: str, title: str = "") -> Axes:
    """What the command draws: by default, the first terms as pins above a scatter of them all."""
    first = samples[0]
    if kind != "auto" or samples[1:] or first.layout or first.ratio:
        return draw(None, samples, kind, scale, title)
    above, below = new_axes(2)
    _draw_terms(below, [first.points], scale, pins=False)
    return draw(above, [first._replace(points=first.points.head(_MOST_PINS))], "pin", scale)


def _draw_terms(axes: Axes, curves: list[Points], scale: str, *, pins: bool) -> None:
    draw_chart(axes, curves, heights(curves, scale, "a(n)"), pins=pins)


def _draw_ratios(axes: Axes, samples: list[Sample], kind: str, scale: str) -> list[str]:
    """Returns what the legend adds to each label."""
    from oeisgen._plots.ratio_charts import decimal, draw_ratios, settled_at

    curves = [sample.points for sample in samples]
    notes = draw_ratios(axes, curves, samples[0].ratio, scale, kind == "pin")
    if notes := [*notes, *_omissions(samples)]:
        add_notes(axes, notes)
    lasts = [(curve, settled_at(curve)) for curve in curves]
    return ["" if last is None else f" (last {decimal(curve, last)})" for curve, last in lasts]


def _omissions(samples: list[Sample]) -> list[str]:
    if len({sample.omissions for sample in samples}) == 1:
        return [f"Left out: {samples[0].omissions}."] if samples[0].omissions else []
    names = [sample.title.partition(": ")[0] for sample in samples]
    if len(set(names)) < len(names):
        names = [sample.title for sample in samples]
    return [
        f"Left out of {shortened(name, _NOTED_LABEL)}: {sample.omissions}."
        for name, sample in zip(names, samples, strict=True)
        if sample.omissions
    ]
