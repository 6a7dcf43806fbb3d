"""The armies that give even odds with the standard dice, by the theorem of docs/proof.md."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

_BLOCK_TERMS = 2**15
_BLOCK_BITS = 2**23  # so that a block of huge terms stays small


class ClosedForm(NamedTuple):
    """k attackers suffice against n defenders if `period` k - `rise` n reaches the least margin
    of its parity. Armies count the one left at home.
    """

    period: int
    rise: int
    least_odd: int
    least_even: int
    exceptions: Mapping[int, int]  # defenders: armies

    def armies(self, defenders: int) -> int:
        return self.exceptions.get(defenders) or self.by_rule(defenders)

    def by_rule(self, defenders: int) -> int:
        # The first margin from `least_odd` on; if it is even and falls short, the next is odd.
        attackers = -(-(self.rise * defenders + self.least_odd) // self.period)
        margin = self.period * attackers - self.rise * defenders
        falls_short = margin % 2 == 0 and margin < self.least_even
        return 1 + attackers + falls_short

    def blocks(self, start: int) -> Iterator[tuple[int, list[int]]]:
        """(n, the armies for n, n + 1, ... defenders), from n = `start` >= 1 on."""
        size = max(1, min(_BLOCK_TERMS, _BLOCK_BITS // start.bit_length()))
        table = [self.by_rule(defenders) for defenders in range(self.period)]
        while len(table) < self.period + size:
            table += [armies + self.rise for armies in table[-self.period :]]
        for first in count(start, size):
            periods, phase = divmod(first, self.period)
            shift = periods * self.rise
            block = [armies + shift for armies in table[phase : phase + size]]
            for defenders, armies in self.exceptions.items():
                if first <= defenders < first + size:
                    block[defenders - first] = armies
            yield first, block


EVEN_ODDS = ClosedForm(
    period=2797, rise=2387, least_odd=1935, least_even=2046, exceptions={196: 169}
)
