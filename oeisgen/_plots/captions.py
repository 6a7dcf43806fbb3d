"""A legend above the axes and notes below them, where they hide no data. Text stays text."""

import re
import textwrap

from matplotlib.lines import Line2D

from oeisgen._findings import one_line
from oeisgen._plots.canvas import Axes, text_width
from oeisgen._plots.charts import style_of

PLAIN = {"parse_math": False, "usetex": False}
LINE_HEIGHT = 14  # points, of a legend's row

_SIZE = 9
_MARKER_WIDTH = 8  # characters, with the space around it


def shortened(text: str, width: int) -> str:
    """Without its middle, since labels often differ only at one end."""
    text = one_line(text)
    if len(text) <= width:
        return text
    end = (width - 3) // 3
    head, tail = text[: width - 3 - end], text[len(text) - end :]
    # Whole words, if that costs little
    return re.sub(r"(?<= )\S{1,9}$", "", head) + "..." + re.sub(r"^\S{1,9}(?= )", "", tail)


def add_legend(axes: Axes, labels: list[str], suffixes: list[str]) -> int:
    """A suffix is never shortened. Returns the number of rows."""
    width = text_width(axes)
    texts = [
        shortened(label, max(12, width - len(suffix))) + suffix
        for label, suffix in zip(labels, suffixes, strict=True)
    ]
    columns = max(1, min(len(texts), width // (max(map(len, texts)) + _MARKER_WIDTH)))
    legend = axes.legend(
        [Line2D([], [], **style_of(place)) for place in range(len(texts))],
        ["label"] * len(texts),  # matplotlib may drop one that begins with an underscore
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=columns,
        fontsize=_SIZE,
        frameon=False,
        borderaxespad=0.2,
        borderpad=0.2,
        handlelength=1,
    )
    for shown, text in zip(legend.get_texts(), texts, strict=True):
        shown.set(text=text, **PLAIN)
    return -(-len(texts) // columns)


def add_notes(axes: Axes, notes: list[str]) -> None:
    width = text_width(axes) * 11 // _SIZE
    lines = [textwrap.fill(one_line(note), width, max_lines=3) for note in notes]
    note = axes.annotate(
        "\n".join(lines),
        (0, 0),
        xycoords=(axes.transAxes, axes.xaxis.label),
        xytext=(0, -4),
        textcoords="offset points",
        va="top",
        fontsize=_SIZE,
        color="0.3",
    )
    note.set(**PLAIN)
