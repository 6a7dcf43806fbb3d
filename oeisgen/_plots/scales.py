"""Heights for terms of any size and sign, and an axis that says what they mean."""

from functools import partial
from math import copysign, inf, log10
from typing import Literal, NamedTuple, cast

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, Locator, MaxNLocator, NullLocator

from oeisgen._numbers.integers import brief
from oeisgen._plots.points import Floats, Points

NATIVE_DIGITS = 100  # matplotlib's own scales overflow well before floats do
WIDE_RANGE = 2  # powers of ten between the median and the greatest term


class Heights(NamedTuple):
    """What to draw. "log" and "symlog" are matplotlib's scales, applied to the true values.

    On the scale "digits", 0 stays 0 and any other term x is at sign(x) (1 + log10 |x| - least).
    """

    values: list[Floats]  # of each sequence
    scale: Literal["linear", "log", "symlog", "digits"]
    label: str
    least: int = 0
    view: tuple[float, float] = (-inf, inf)  # the heights that are drawn in place


def heights(curves: list[Points], scale: str, term: str, *, native: bool = True) -> Heights:
    """One scale for them all. `scale` is "auto", "linear" or "log"; `term` "a(n)" or "T(n,k)"."""
    if scale != "log" and (changes := _changes(curves)):
        return heights(changes, scale, f"{term} - {_base_in_words(curves)}", native=native)
    values, logs = [each.values for each in curves], [each.logs for each in curves]
    signs, greatest = [np.sign(each) for each in values], max(each.max() for each in logs)
    if scale == "linear" or (scale == "auto" and not is_wide(logs)):
        if greatest < NATIVE_DIGITS:
            return Heights(values, "linear", term)
        unit = int(greatest)
        scaled = [in_units(each, unit) for each in curves]
        return Heights(scaled, "linear", f"{term}, in units of $10^{{{unit}}}$")
    if native and greatest < NATIVE_DIGITS:
        return Heights(values, "log" if all(each.min() > 0 for each in signs) else "symlog", term)
    return Heights([in_digits(each) for each in curves], "digits", term)


def in_units(points: Points, unit: int) -> Floats:
    """Of 10^unit. What is far beyond any view stays finite."""
    with np.errstate(under="ignore"):
        sizes: Floats = 10 ** (points.logs - unit).clip(max=2 * NATIVE_DIGITS)
    return np.copysign(sizes, points.values)


def in_digits(points: Points, least: int = 0) -> Floats:
    digits: Floats = np.sign(points.values) * (1 + (points.logs - least).clip(min=0))
    return digits


def is_wide(logs: list[Floats]) -> bool:
    """Whether a linear scale would press half of some sequence against the axis."""
    nonzero = [each[np.isfinite(each)] for each in logs if np.isfinite(each).any()]
    if not nonzero:
        return False
    lowest_median = min(np.quantile(each, 0.5, method="lower") for each in nonzero)
    return bool(max(each.max() for each in nonzero) - lowest_median > WIDE_RANGE)


def mark_powers_of_ten(axis: Axis, heights: Heights) -> None:
    """Ticks for the scales "digits" and "symlog"; matplotlib's own pile up around 0."""
    is_symlog = axis.get_scale() == "symlog"
    if heights.least:
        axis.set_major_locator(_ShiftedLocator(heights))
    else:
        locator = _SymlogLocator if is_symlog else _PowerLocator
        axis.set_major_locator(locator(nbins=8, steps=[1, 2, 5, 10], integer=True))
    axis.set_minor_locator(NullLocator())
    if not is_symlog:
        axis.set_major_formatter(FuncFormatter(partial(_power_text, heights.least)))


def _changes(curves: list[Points]) -> list[Points] | None:
    """If the terms differ, but all are close to one base."""
    changes = [each.changes for each in curves if each.changes is not None]
    are_close = len(changes) == len(curves) and len({each.base for each in curves}) == 1
    return changes if are_close and any(each.values.any() for each in changes) else None


def _base_in_words(curves: list[Points]) -> str:
    offset = curves[0].offset
    if curves[1:]:
        return brief(curves[0].base or 0)
    return f"a({brief(offset)})" if 0 <= offset < 10**9 else "the first term"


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


class _ShiftedLocator(Locator):
    """For the scale "digits" with 10^least next to 0, where the exponents should still be round."""

    def __init__(self, heights: Heights) -> None:
        self._shift = heights.least - 1
        drawn = np.concatenate(heights.values)
        self._reaches_zero = bool((drawn <= 0).any() and (drawn >= 0).any())

    def __call__(self) -> list[float]:
        return self.tick_values(*cast(Axis, self.axis).get_view_interval())

    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        has_zero, top = self._reaches_zero and vmin <= 0 <= vmax, max(abs(vmin), abs(vmax))
        bottom = 0 if vmin <= 0 <= vmax else min(abs(vmin), abs(vmax))
        count = max(1, round(8 * (top - bottom) / (vmax - vmin)))
        rounder = MaxNLocator(count, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
        exponents = rounder.tick_values(bottom + self._shift, top + self._shift)
        clearance = max(1, (vmax - vmin) / 25 * has_zero)  # from the label of 0
        ticks = [float(each - self._shift) for each in exponents if each - self._shift >= clearance]
        if self._reaches_zero:
            return sorted([*ticks, 0, *(-tick for tick in ticks)])
        return sorted(copysign(tick, vmin + vmax) for tick in ticks)


def _power_text(least: int, height: float, position: object) -> str:
    if round(height) == 0:
        return "$0$"
    exponent = round(abs(height)) - 1 + least
    power = f"10^{{{exponent}}}" if exponent else "1"
    return f"$-{power}$" if height < 0 else f"${power}$"
