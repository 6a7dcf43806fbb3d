"""Risk's win probabilities in fixed point, to any number of bits, one antidiagonal at a time.

It is the band of `_risk_band` in Python's integers: slower, but as precise as is asked.
"""

from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from itertools import count, repeat
from operator import add, floordiv, mul
from sys import maxsize
from typing import NamedTuple

from oeisgen.models._enclosure import Enclosure
from oeisgen.models._risk_rules import Battle, Candidate, Rules

GUARD_BITS = 44  # so that the errors of 2^20 antidiagonals stay below the bits that were asked
_TRIM = 2**24 - 1  # a cell this close to 0 or `one` leaves the antidiagonal


class Antidiagonal(NamedTuple):
    """`one` times P(armies - d, d), by d: `one` before `start`, then `cells`, then 0."""

    armies: int
    start: int
    cells: list[int]
    one: int

    @property
    def stop(self) -> int:
        return self.start + len(self.cells)

    @property
    def error(self) -> int:
        """Each antidiagonal is a mean of earlier ones, rounded down once and then trimmed."""
        return self.armies * (1 + _TRIM)

    def at(self, d: int) -> int:
        return self.one if d < self.start else self.cells[d - self.start] if d < self.stop else 0

    def bounds(self, d: int) -> Enclosure:
        return Enclosure(self.at(d) - self.error, self.at(d) + self.error, self.one)

    def window(self, start: int, stop: int) -> list[int]:
        ones = [self.one] * (min(self.start, stop) - start)
        cells = self.cells[max(0, start - self.start) : max(0, stop - self.start)]
        return ones + cells + [0] * (stop - start - len(ones) - len(cells))


def antidiagonals(rules: Rules, bits: int, max_defenders: int = maxsize) -> Iterator[Antidiagonal]:
    """For 1, 2, ... armies. What they say of more than `max_defenders` means nothing."""
    one = 1 << (bits + GUARD_BITS)
    earlier = deque([Antidiagonal(0, 1, [], one)] * rules.pairs, maxlen=rules.pairs)
    for armies in count(1):
        start = min(each.start for each in earlier)
        stop = min(armies, max(each.stop for each in earlier) + rules.pairs, max_defenders + 1)
        cells = _after_full_rolls(rules, earlier[0], start, stop)
        for d in rules.short_handed(armies, start, stop):
            moves = rules.moves(armies - d, d)
            total = sum(weight * earlier[-lost - won].at(d - won) for lost, won, weight in moves)
            cells[d - start] = total // rules.unit ** moves[0].lost
        while cells and cells[-1] <= _TRIM:
            cells.pop()
        ones = next((i for i, cell in enumerate(cells) if cell < one - _TRIM), len(cells))
        earlier.append(Antidiagonal(armies, start + ones, cells[ones:], one))
        yield earlier[-1]


def _after_full_rolls(rules: Rules, source: Antidiagonal, start: int, stop: int) -> list[int]:
    totals: Iterator[int] = repeat(0)
    for won, rolls in enumerate(rules.full_roll):
        totals = map(add, totals, map(mul, source.window(start - won, stop - won), repeat(rolls)))
    return list(map(floordiv, totals, repeat(rules.unit)))


def table_bounds(rules: Rules, battles: list[Battle], bits: int) -> list[Enclosure]:
    table = antidiagonals(rules, bits, max(d for _, d in battles))
    bounds, latest = {}, next(table)
    for attackers, defenders in sorted(battles, key=sum):
        while latest.armies < attackers + defenders:
            latest = next(table)
        bounds[attackers, defenders] = latest.bounds(defenders)
    return [bounds[battle] for battle in battles]


def table_candidates(
    rules: Rules, threshold: Fraction, defenders: list[int], bits: int
) -> list[Candidate]:
    """For defenders in rising order, and a threshold far above 2^-bits."""
    waiting, found = deque(defenders), dict[int, Candidate]()
    for latest in antidiagonals(rules, bits, defenders[-1]):
        level = -(-threshold.numerator * latest.one // threshold.denominator)
        for d in waiting:
            if d >= latest.stop:
                break
            if d not in found and latest.at(d) + latest.error >= level:
                found[d] = latest.armies - d, latest.at(d) - latest.error >= level
        while waiting and waiting[0] in found:
            waiting.popleft()
        if not waiting:
            break
    return [found[d] for d in defenders]
