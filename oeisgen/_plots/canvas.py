"""matplotlib without pyplot, so that no plot needs a screen or touches the user's settings."""

import io
import os
import textwrap

from oeisgen._errors import UsageError
from oeisgen._findings import one_line
from oeisgen._output.targets import open_output

try:
    from matplotlib import rc_context
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
except ModuleNotFoundError as error:
    raise UsageError("plots need matplotlib: pip install matplotlib") from error

__all__ = ["COLORS", "Axes", "add_title", "file_format", "new_axes", "save", "text_width"]

# From Okabe and Ito's set for colour-blind readers, without its yellow, which fades on white
COLORS = ("#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7", "#e69f00", "#56b4e9")

_DPI = 120
_WIDTH = 8  # inches
_CHARACTERS_PER_INCH = 13
# No date, so that the same plot is the same file.
_METADATA = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


class _NotebookAxes(Axes):
    """Axes that a notebook can show although pyplot does not know their figure."""

    def _repr_png_(self) -> bytes:
        return _render(self, "png")


def new_axes(panels: int = 1, margin: float = 0) -> list[Axes]:
    """One figure's axes, from the top down. The `margin` is in inches, for a legend or notes."""
    figure = Figure(figsize=(_WIDTH, 2.5 + 2.1 * panels + margin), layout="constrained")
    return [
        figure.add_subplot(panels, 1, place + 1, axes_class=_NotebookAxes)
        for place in range(panels)
    ]


def text_width(axes: Axes) -> int:
    """About how many characters fit across."""
    return max(20, int(axes.bbox.width / axes.figure.dpi * _CHARACTERS_PER_INCH))


def add_title(axes: Axes, text: str, pad: float | None = None) -> None:
    """A title of up to three lines, in which $ and \\ mean nothing, `pad` points above the axes."""
    width = text_width(axes)
    wrapped = textwrap.fill(one_line(text[: 10 * width]), width, max_lines=3, placeholder=" ...")
    axes.set_title(wrapped, loc="left", fontsize=11, pad=pad, parse_math=False, usetex=False)


def file_format(path: str) -> str:
    form = os.path.splitext(path)[1][1:].lower()
    if form not in _METADATA:
        raise UsageError(f"the name of a plot must end in .png, .svg or .pdf, unlike {path!r}")
    return form


def save(axes: Axes, path: str) -> None:
    with rc_context({"svg.hashsalt": "oeisgen"}):  # instead of random ids
        picture = _render(axes, file_format(path))
    with open_output(path) as write:
        write(picture)


def _render(axes: Axes, form: str) -> bytes:
    figure, buffer = axes.figure.figure, io.BytesIO()
    figure.savefig(buffer, format=form, dpi=_DPI, metadata=_METADATA[form])
    return buffer.getvalue()
