"""Sequences about the totals of dice."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import count, starmap
from math import isqrt

from oeisgen._builtin.shipped import built_in
from oeisgen._numbers.packed import Digits, exact_decimals
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._sequence.layout import Layout
from oeisgen._sequence.tables import Array, Triangle
from oeisgen.models import dice, dicewars
from oeisgen.models._dice_duels import winning_rolls_by_attackers
from oeisgen.models._die_sums import hit_weights_to_double
from oeisgen.models._power_ratio import floor_power_ratio, power_ratio_blocks


def _hit_weights_in_bulk(start: int) -> Iterator[Block]:
    for n in count(isqrt(start)):
        with exact_decimals():
            weights = hit_weights_to_double(n, Decimal)
        yield Block(n * n, Digits(list(map(str, weights))))


@built_in(
    bulk=_hit_weights_in_bulk,
    growth=2,
    row_limit=5000,
    # From row 9 on T(n, s) has at least s digits, so row n has 2 n^2.
    digits_up_to=lambda n: 2 * max(0, isqrt(n) - 9) ** 3 // 3,
)
class A365443(Triangle):
    """Irregular triangle: T(n,s) is n^s times the chance that the running total of an n-sided die hits s, for s = 0..2*n.

    >>> A365443().row(2), A365443()[14, 15]
    ([1, 1, 3, 5, 11], 18080919199832609)
    """

    offset = 0
    keywords = ("nonn", "tabf", "frac")
    formulas = (
        "T(n,0) = 1; T(n,s) = (n+1)^(s-1) for 1 <= s <= n.",
        "T(n,s) = (n+1)^(s-1) - s*n^n*(n+1)^(s-n-2) for n < s <= 2*n.",
    )
    crossrefs = ("A000272", "A366451")

    def row(self, n: int) -> list[int]:
        return hit_weights_to_double(n, int)


@built_in(bulk=lambda n: starmap(Block, power_ratio_blocks(n, less_n=True)), nondecreasing=True)
class A366451(Sequence):
    """The total above n that the running total of an n-sided die is likeliest to hit.

    Certified; any single term comes at once.

    >>> A366451()[20]
    35
    """

    offset = 2
    keywords = ("nonn",)
    formulas = ("a(n) = floor((n+1)^(n+1)/n^n) - n = A060644(n) - n.",)
    crossrefs = ("A060644", "A365443")

    def term(self, n: int) -> int:
        return dice.likeliest_total(n)


@built_in(bulk=lambda n: starmap(Block, power_ratio_blocks(n)), nondecreasing=True)
class A060644(Sequence):
    """The integer part of (n+1)^(n+1)/n^n.

    Certified; any single term comes at once.

    >>> A060644()[303741]
    825654
    """

    offset = 0
    keywords = ("nonn",)
    formulas = ("a(n) = floor(A000312(n+1)/A000312(n)).", "a(n) = A366451(n) + n for n >= 2.")
    crossrefs = ("A000312", "A366451")

    def term(self, n: int) -> int:
        return floor_power_ratio(n)


def _winning_rolls_in_bulk(start: int) -> Iterator[Block]:
    layout = Layout(offset=1)
    for row in count(layout.row_of(start)):
        yield Block(layout.indices(row).start, winning_rolls_by_attackers(row + 1, sides=6))


@built_in(
    bulk=_winning_rolls_in_bulk,
    row_limit=5000,
    # Half of antidiagonal r has n >= k, and so at least 6^(r+1)/3 winning rolls.
    digits_up_to=lambda n: (Layout(offset=1).row_of(n) - 1) ** 3 // 8,
)
class DicewarsWins(Array):
    """Array by falling antidiagonals: T(n,k) is the number of rolls in which n six-sided dice total more than k other dice.

    A draft: it has no A-number.

    >>> DicewarsWins().first(3)
    [15, 20, 181]
    """

    offset = 1
    keywords = ("nonn", "tabl")
    formulas = (
        "T(n,k) = Sum_{j=0..floor((6*n-k-1)/6)} (-1)^j*binomial(n+k,j)*binomial(7*n-6*j-1,n+k).",
    )
    crossrefs = ("A371949",)

    def cell(self, n: int, k: int) -> int:
        return int(dicewars.win_probability(n, k) * 6 ** (n + k))
