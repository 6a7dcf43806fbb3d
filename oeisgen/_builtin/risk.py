"""Sequences from the board game Risk."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import count, islice, starmap

from oeisgen._builtin.shipped import built_in
from oeisgen._numbers.packed import Digits, exact_decimals
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._sequence.layout import Layout
from oeisgen._sequence.tables import Array
from oeisgen.models._risk_closed_form import EVEN_ODDS
from oeisgen.models._risk_rules import Rules


def _armies_by_the_band() -> Iterator[int]:
    """The certified band knows nothing of the closed form."""
    from oeisgen.models._risk_methods import fewest_by_the_band

    return (attackers + 1 for attackers in fewest_by_the_band(Rules(), Fraction(1, 2)))


@built_in(
    bulk=lambda n: starmap(Block, EVEN_ODDS.blocks(n)),
    nondecreasing=True,
    second_opinion=("the certified band", _armies_by_the_band),
)
class A390860(Sequence):
    """Fewest armies in Risk, counting the one left at home, that beat n defenders at least half the time.

    By a closed form with a computer-assisted proof; any single term comes at once.

    >>> A390860()[1000], A390860()[10**20]
    (856, 85341437254200929570)
    """

    offset = 1
    keywords = ("nonn",)
    formulas = (
        "a(n) = 1 + min{k : 2*A371949(k, n) >= 7776^(n+k-1)}.",
        "a(n) = 1 + min{k : 2797*k - 2387*n is odd and >= 1935, or even and >= 2046} for n != 196 (by a computer-assisted proof).",
        "a(n+2797) = a(n) + 2387 for n > 196.",
    )
    crossrefs = ("A167179", "A371949")

    def term(self, n: int) -> int:
        return EVEN_ODDS.armies(n)


def _wins_in_bulk(start: int) -> Iterator[Block]:
    from oeisgen.models._risk_exact import antidiagonals

    layout = Layout(offset=1)
    # The model's antidiagonals begin one earlier, run the other way, and include both edges.
    rows = islice(antidiagonals(Rules(), number=Decimal), layout.row_of(start), None)
    for row in count(layout.row_of(start)):
        with exact_decimals():
            cells = next(rows)
        yield Block(layout.indices(row).start, Digits(list(map(str, cells[-2:0:-1]))))


@built_in(
    bulk=_wins_in_bulk,
    row_limit=5000,
    # Each of the r terms of antidiagonal r is at least 1980^r.
    digits_up_to=lambda n: (Layout(offset=1).row_of(n) - 1) ** 3,
)
class A371949(Array):
    """Array by falling antidiagonals: T(n,k) is 7776^(n+k-1) times the chance that n attackers destroy k defenders in Risk.

    Exact; one cell takes time quadratic in n + k, and the first r antidiagonals cubic in r.

    >>> A371949()[2, 1]
    45606240
    """

    offset = 1
    keywords = ("nonn", "tabl", "frac")
    formulas = (
        "T(n,k) = 7776*(2890*T(n,k-2) + 2611*T(n-1,k-1) + 2275*T(n-2,k)) for n >= 3 and k >= 3.",
    )
    crossrefs = ("A390860",)

    def cell(self, n: int, k: int) -> int:
        from oeisgen.models import risk

        return int(risk.win_probability(n, k) * Rules().unit ** (n + k - 1))


@built_in(nondecreasing=True)
class A167179(Sequence):
    """Armies awarded in Risk for the n-th set of cards traded in.

    >>> A167179().first(8)
    [4, 6, 8, 10, 12, 15, 20, 25]
    """

    offset = 1
    keywords = ("nonn", "easy", "less")
    formulas = ("a(n) = 2*n + 2 for n <= 5; a(n) = 5*n - 15 for n >= 6.",)
    crossrefs = ("A390860",)

    def term(self, n: int) -> int:
        return 2 * n + 2 if n <= 5 else 5 * n - 15
