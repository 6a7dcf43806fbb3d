"""Risk's win probabilities P(a, d) in doubles, each with a proved error bound.

An antidiagonal a + d = s is a weighted mean of earlier ones, so errors add and never grow, and
only O(sqrt(s)) of its cells differ from 0 and 1. docs/methods.md proves the bound.
"""

from collections import deque
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from oeisgen.models._enclosure import Enclosure
from oeisgen.models._risk_rules import Battle, Rules

Doubles = NDArray[np.float64]

ULP = 2.0**-53  # errors are whole multiples of this, so that adding them is exact
TRIM = 256 * ULP  # a cell this close to 0 or 1 leaves the band
LEAP = 128  # antidiagonals crossed in one convolution


class Band(NamedTuple):
    """One antidiagonal, by defenders: 1 before `start`, then `cells`, then 0."""

    start: int
    cells: Doubles
    error: float

    @classmethod
    def trimmed(cls, start: int, cells: Doubles, error: float) -> "Band":
        ones, zeros = _leading(cells >= 1 - TRIM), _leading(cells[::-1] <= TRIM)
        return cls(start + ones, np.minimum(cells[ones : len(cells) - zeros], 1), error + TRIM)

    @property
    def stop(self) -> int:
        return self.start + len(self.cells)

    def window(self, start: int, stop: int) -> Doubles:
        values = np.zeros(stop - start)
        values[: max(0, self.start - start)] = 1
        low, high = max(start, self.start), min(stop, self.stop)
        if low < high:
            values[low - start : high - start] = self.cells[low - self.start : high - self.start]
        return values

    def first_below(self, level: float) -> int:
        """The defenders from which on every cell is below `level` > 0."""
        return self.stop - _leading(self.cells[::-1] < level)


class Stretch(NamedTuple):
    """Consecutive antidiagonals from `armies` on, as powers of a roll applied to `bands`."""

    armies: int
    bands: tuple[Band, ...]
    powers: Doubles  # row j: the chances that j rolls kill ..., 2, 1, 0 defenders
    error: float

    def first_below(self, level: float) -> int:
        """The defenders from which on P < `level` throughout, for `level` > 2 * error."""
        reach = len(self.powers[0]) - 1
        return max(band.first_below(level - self.error) for band in self.bands) + reach

    def table(self, start: int, stop: int) -> Doubles:
        """P(s - d, d) within `error`: a row for each s, a column for each start <= d < stop."""
        width = self.powers.shape[1]
        table = np.empty((len(self.powers) * len(self.bands), stop - start))
        for phase, band in enumerate(self.bands):
            sources = sliding_window_view(band.window(start - width + 1, stop), stop - start)
            table[phase :: len(self.bands)] = self.powers @ np.ascontiguousarray(sources)
        return table


def band_bounds(rules: Rules, battles: list[Battle]) -> list[Enclosure]:
    """The attackers' chances, in one sweep: time of the order armies^1.5."""
    attackers, defenders = np.array(battles).T
    order = np.argsort(attackers + defenders)
    armies, defenders = (attackers + defenders)[order], defenders[order]
    chances, errors = np.empty((2, len(battles)))
    done = 0
    for stretch in stretches(rules):
        rolls, width = stretch.powers.shape
        stop = int(armies.searchsorted(stretch.armies + rolls * len(stretch.bands)))
        if stop > done:
            # Beyond the band's reach every column is the same, so one stands for them all.
            columns = defenders[done:stop].clip(
                min(band.start for band in stretch.bands) - 1,
                max(band.stop for band in stretch.bands) + width,
            )
            first = int(columns.min())
            table = stretch.table(first, int(columns.max()) + 1)
            chances[order[done:stop]] = table[armies[done:stop] - stretch.armies, columns - first]
            errors[order[done:stop]] = stretch.error
            done = stop
        if done == len(battles):
            break
    return list(map(Enclosure.around, chances.tolist(), errors.tolist()))


def stretches(rules: Rules) -> Iterator[Stretch]:
    """Every antidiagonal from s = 1 on: singly while dice can run short, then in leaps."""
    bands = deque([Band(1, np.empty(0), 0.0)] * rules.pairs, maxlen=rules.pairs)
    for armies in count(1):
        band = _next_band(rules, armies, bands)
        bands.append(band)
        yield Stretch(armies, (band,), np.ones((1, 1)), band.error)
        if all(
            earlier.start >= rules.defense_dice and armies - age - earlier.stop >= rules.attack_dice
            for age, earlier in enumerate(reversed(bands))
        ):
            break
    yield from _leaps(rules, armies + 1, tuple(bands))


def _next_band(rules: Rules, armies: int, earlier: deque[Band]) -> Band:
    start = min(band.start for band in earlier)
    stop = min(armies, max(band.stop for band in earlier) + rules.pairs)
    cells = np.zeros(stop - start)
    for won, rolls in enumerate(rules.full_roll):
        cells += rolls / rules.unit * earlier[0].window(start - won, stop - won)
    for d in rules.short_handed(armies, start, stop):
        cells[d - start] = sum(
            weight / rules.unit ** (lost + won) * earlier[-lost - won].window(d - won, d + 1)[0]
            for lost, won, weight in rules.moves(armies - d, d)
        )
    return Band.trimmed(start, cells, _error_of_mean(earlier, rules.pairs + 1))


def _leaps(rules: Rules, armies: int, bands: tuple[Band, ...]) -> Iterator[Stretch]:
    powers = _roll_powers(rules, max(1, LEAP // rules.pairs))
    reach = powers.shape[1] - 1
    while True:
        error = _error_of_mean(bands, reach + 1)
        yield Stretch(armies, bands, powers, error)
        bands = tuple(
            Band.trimmed(
                band.start,
                np.correlate(band.window(band.start - reach, band.stop + reach), powers[-1]),
                error,
            )
            for band in bands
        )
        armies += reach


def _roll_powers(rules: Rules, rolls: int) -> Doubles:
    """The rows of `Stretch.powers` for 1..rolls full rolls, each entry correctly rounded."""
    powers = np.zeros((rolls, rolls * rules.pairs + 1))
    counts = np.array([1], dtype=object)
    for row in range(rolls):
        counts = np.convolve(counts, np.array(rules.full_roll, dtype=object))
        powers[row, -len(counts) :] = counts[::-1] / rules.unit ** (row + 1)
    return powers


def _error_of_mean(sources: tuple[Band, ...] | deque[Band], terms: int) -> float:
    return max(band.error for band in sources) + (terms + 2) * ULP


def _leading(flags: NDArray[np.bool_]) -> int:
    """How many flags are set before the first one that is not."""
    return len(flags) if flags.all() else int(flags.argmin())
