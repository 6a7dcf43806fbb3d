"""One picture for each game."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from matplotlib import colormaps
from matplotlib.ticker import MaxNLocator, PercentFormatter

from oeisgen._numbers.integers import require_integer
from oeisgen._odds.games import Case, Dicewars, Die, Game, Risk
from oeisgen._plots.canvas import COLORS, Axes, add_title
from oeisgen._plots.points import Floats
from oeisgen.models import dice
from oeisgen.models._risk_methods import fewest_attackers
from oeisgen.models._risk_rules import Rules

_BITS = 40
_MOST_MARKERS = 80
_MOST_CURVES = 8
_MOST_SHADES = 300  # along each side of Risk's background


def _draw_risk(axes: Axes, n: int | None, sides: int) -> None:
    last = require_integer("n", 40 if n is None else n, 1, 10**4)
    game, defenders = Risk(Rules(sides)), range(1, last + 1)
    needed = {
        percent: fewest_attackers(game.rules, Fraction(percent, 100), defenders)
        for percent in (99, 90, 50)
    }
    top = needed[99][-1] * 21 // 20 + 1
    down, across = (_spread(size, _MOST_SHADES) for size in (top, last))
    chances = _chances(game, [(a, d) for a in down for d in across]).reshape(len(down), -1)
    extent = (0.5, last + 0.5, 0.5, top + 0.5)
    # Only the middle of the colour map is used, so that the curves stand out from it.
    image = axes.imshow(chances, "RdBu", vmin=-0.6, vmax=1.6, origin="lower", extent=extent)
    bar = axes.figure.colorbar(image, ax=axes, label="the attackers' chance", pad=0.02)
    bar.ax.set_ylim(0, 1)
    bar.ax.yaxis.set_major_formatter(PercentFormatter(1))
    edges = np.arange(last + 1) + 0.5
    for (percent, attackers), color in zip(
        needed.items(), ("white", "#1257c9", "black"), strict=True
    ):
        name = " (A390860, less 1)" if percent == 50 and sides == 6 else ""
        label = f"{percent}%{name}"
        axes.stairs(attackers, edges, baseline=None, color=color, linewidth=1.8, label=label)
    axes.plot(extent[:2], extent[:2], ":", color="0.25", linewidth=1, label="equal armies")
    axes.set(xlim=extent[:2], ylim=extent[2:], aspect="auto")
    axes.yaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10], integer=True))
    axes.legend(
        title="Fewest attackers for", loc="upper left", facecolor="#a6cee3", alignment="left"
    )
    title = f"Risk{_with_dice(sides)}: the attackers needed to win"
    _label(axes, title, "defenders", "attackers, without the one left at home")


def _draw_die(axes: Axes, n: int | None, sides: int) -> None:
    last = require_integer("n", 5 * sides if n is None else n, 1, 10**4)
    totals, peak, limit = range(1, last + 1), dice.likeliest_total(sides), Fraction(2, sides + 1)
    chances = _chances(Die(), [(sides, total) for total in totals])
    axes.axhline(float(limit), color="0.35", ls="--", lw=1, label=f"the limit, 2/(n+1) = {limit}")
    marker = "o" if last <= _MOST_MARKERS else ""
    axes.plot(totals, chances, color=COLORS[0], marker=marker, markersize=4.5, linewidth=1.2)
    if peak <= last:
        label = f"the peak past n, at {peak} = A366451({sides})"
        axes.plot(peak, chances[peak - 1], "o", color=COLORS[1], markersize=8, label=label)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color="0.9", linewidth=0.6)
    axes.legend(loc="upper right")
    title = f"The running total of a die with n = {sides} sides"
    _label(axes, title, "total", "chance that the total is ever hit")


def _draw_dicewars(axes: Axes, n: int | None, sides: int) -> None:
    last = require_integer("n", 8 if n is None else n, 1, 10**4)
    attackers, curves = _spread(last, 400), _spread(last, _MOST_CURVES)
    marker = "o" if last <= _MOST_MARKERS // 2 else ""
    axes.axhline(0.5, color="0.35", linestyle="--", linewidth=1)
    for d, shade in zip(curves, np.linspace(0, 0.85, len(curves)), strict=True):
        chances = _chances(Dicewars(sides), [(a, d) for a in attackers])
        color = colormaps["viridis"](shade)
        axes.plot(attackers, chances, color=color, marker=marker, markersize=4.5, label=str(d))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color="0.9", linewidth=0.6)
    axes.legend(title="defender's\ndice", loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    title = f"Dicewars{_with_dice(sides)}: the chance of rolling the greater total"
    _label(axes, title, "attacker's dice", "the attacker's chance")


DRAWERS: dict[str, Callable[[Axes, int | None, int], None]] = {
    "risk": _draw_risk,
    "die": _draw_die,
    "dicewars": _draw_dicewars,
}


def _chances(game: Game, cases: list[Case]) -> Floats:
    return np.array([float(bounds) for bounds in game.bounds(cases, _BITS)])


def _spread(last: int, most: int) -> list[int]:
    """All of 1..last, or `most` of them at even steps."""
    count = min(last, most)
    return [last * (place + 1) // count for place in range(count)]


def _with_dice(sides: int) -> str:
    return "" if sides == 6 else f" with {sides}-sided dice"


def _label(axes: Axes, title: str, x: str, y: str) -> None:
    axes.set(xlabel=x, ylabel=y)
    axes.xaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    add_title(axes, title)
