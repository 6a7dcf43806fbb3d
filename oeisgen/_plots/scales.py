"""Heights for terms of any size and sign, and an axis that says what they mean."""

from math import copysign, log10
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from oeisgen._numbers.integers import brief
from oeisgen._plots.points import Floats, Points

_NATIVE_DIGITS = 100  # matplotlib's own scales overflow well before floats do
_WIDE_RANGE = 2  # powers of ten between the median and the greatest term


class Heights(NamedTuple):
    """What to draw. "log" and "symlog" are matplotlib's scales, applied to the true values.

    On the scale "digits", 0 stays 0 and any other term x is at sign(x) (1 + log10 |x|).
    """

    values: Floats
    scale: Literal["linear", "log", "symlog", "digits"]
    label: str


def heights(points: Points, scale: str, term: str, *, native: bool = True) -> Heights:
    """For `scale` "auto", "linear" or "log"; `term` is "a(n)" or "T(n,k)"."""
    if scale != "log" and (changes := points.changes):
        first = f"a({brief(points.offset)})" if 0 <= points.offset < 10**9 else "the first term"
        return heights(changes, scale, f"{term} - {first}", native=native)
    values, logs = points.values, points.logs
    signs, greatest = np.sign(values), logs.max()
    if scale == "linear" or (scale == "auto" and not _is_wide(logs[signs != 0])):
        if greatest < _NATIVE_DIGITS:
            return Heights(values, "linear", term)
        unit = int(greatest)
        with np.errstate(under="ignore"):
            scaled = signs * 10 ** (logs - unit)
        return Heights(scaled, "linear", f"{term}, in units of $10^{{{unit}}}$")
    if native and greatest < _NATIVE_DIGITS:
        return Heights(values, "log" if signs.min() > 0 else "symlog", term)
    return Heights(signs * (1 + logs.clip(min=0)), "digits", term)


def mark_powers_of_ten(axis: Axis) -> None:
    """Ticks for the scales "digits" and "symlog"; matplotlib's own pile up around 0."""
    locator = _SymlogLocator if axis.get_scale() == "symlog" else _PowerLocator
    axis.set_major_locator(locator(nbins=8, steps=[1, 2, 5, 10], integer=True))
    axis.set_minor_locator(NullLocator())
    if locator is _PowerLocator:
        axis.set_major_formatter(FuncFormatter(_power_text))


def _is_wide(logs: Floats) -> bool:
    return bool(len(logs) and logs.max() - np.quantile(logs, 0.5, method="lower") > _WIDE_RANGE)


class _PowerLocator(MaxNLocator):
    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        exponents = {round(tick) for tick in super().tick_values(vmin, vmax)}
        ticks = {exponent + (1 if exponent > 0 else -1) for exponent in exponents if exponent}
        # There is room for 1 and -1 beside 0 only if every power is marked.
        if exponents & {-1, 1}:
            return sorted(ticks | {-1, 0, 1})
        return sorted(ticks | {0 if vmin <= 0 <= vmax else 1 if vmin > 0 else -1})


class _SymlogLocator(_PowerLocator):
    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        ends = (copysign(1 + log10(abs(end)), end) if abs(end) > 1 else end for end in (vmin, vmax))
        return [
            tick and copysign(10 ** (abs(tick) - 1), tick) for tick in super().tick_values(*ends)
        ]


def _power_text(height: float, position: object) -> str:
    exponent = round(abs(height)) - 1
    power = {-1: "0", 0: "1"}.get(exponent, f"10^{{{exponent}}}")
    return f"$-{power}$" if height < 0 else f"${power}$"
