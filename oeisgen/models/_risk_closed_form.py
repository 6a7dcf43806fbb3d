"""The armies that give even odds with the standard dice, by the theorem of docs/proof.md."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from oeisgen._numbers.packed import Words

if TYPE_CHECKING:
    from oeisgen._numbers.primes import Integers

Defenders = TypeVar("Defenders", int, "Integers")

_FEW, _BULK = 2**8, 2**14  # terms in a block
_WORTH_NUMPY = 20_000  # terms
_WORD_LIMIT = 2**50  # keeps the margins inside an int64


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

    def by_rule(self, defenders: Defenders) -> Defenders:
        # The first margin from `least_odd` on; if it is even and falls short, the next is odd.
        attackers = -(-(self.rise * defenders + self.least_odd) // self.period)
        margin = self.period * attackers - self.rise * defenders
        falls_short = (margin & 1 == 0) & (margin < self.least_even)
        armies: Defenders = 1 + attackers + falls_short
        return armies

    def blocks(self, start: int) -> Iterator[tuple[int, Sequence[int]]]:
        """(n, the armies for n, n + 1, ... defenders), from n = `start` >= 1 on."""
        first, bulk_from = start, max([start + _WORTH_NUMPY, *self.exceptions])
        while True:
            block: Sequence[int]
            if bulk_from < first < _WORD_LIMIT:
                import numpy as np

                block = Words(self.by_rule(np.arange(first, first + _BULK, dtype=np.int64)))
            else:
                block = [self.armies(defenders) for defenders in range(first, first + _FEW)]
            yield first, block
            first += len(block)


EVEN_ODDS = ClosedForm(
    period=2797, rise=2387, least_odd=1935, least_even=2046, exceptions={196: 169}
)
