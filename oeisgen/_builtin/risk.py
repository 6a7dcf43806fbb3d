"""Sequences from the board game Risk."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import islice

from oeisgen._builtin.shipped import with_published_terms
from oeisgen._numbers.packed import Digits, exact_decimals
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._sequence.tables import Array
from oeisgen.models import risk
from oeisgen.models._risk_closed_form import EVEN_ODDS
from oeisgen.models._risk_rules import Rules


@with_published_terms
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
    _nondecreasing = True

    def term(self, n: int) -> int:
        return EVEN_ODDS.armies(n)

    def _blocks(self, start: int) -> Iterator[Block]:
        return (Block(first, armies) for first, armies in EVEN_ODDS.blocks(start))

    def _other_method(self) -> tuple[str, Iterator[int]] | None:
        """The certified band knows nothing of the closed form."""
        from oeisgen.models._risk_frontier import frontier

        if self._best_hook(jumping=False) != "_blocks":  # a subclass has terms of its own
            return super()._other_method()
        batches = frontier(Rules(), Fraction(1, 2))
        return "the certified band", (attackers + 1 for batch in batches for attackers in batch)


@with_published_terms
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
    _row_limit = 5000

    def cell(self, n: int, k: int) -> int:
        return int(risk.win_probability(n, k) * Rules().unit ** (n + k - 1))

    def _bulk_rows(self, start: int) -> Iterator[Digits]:
        from oeisgen.models._risk_exact import antidiagonals

        # The model's antidiagonals begin one earlier, run the other way, and include both edges.
        rows = islice(antidiagonals(Rules(), number=Decimal), start, None)
        while True:
            with exact_decimals():
                cells = next(rows)
            yield Digits(list(map(str, cells[-2:0:-1])))

    def _digits_at_least(self, last: int) -> int:
        # Each of the r terms of antidiagonal r is at least 1980^r.
        return (self._row_of(last) - 1) ** 3


@with_published_terms
class A167179(Sequence):
    """Armies awarded in Risk for the n-th set of cards traded in.

    >>> A167179().first(8)
    [4, 6, 8, 10, 12, 15, 20, 25]
    """

    offset = 1
    keywords = ("nonn", "easy", "less")
    formulas = ("a(n) = 2*n + 2 for n <= 5; a(n) = 5*n - 15 for n >= 6.",)
    crossrefs = ("A390860",)
    _nondecreasing = True

    def term(self, n: int) -> int:
        return 2 * n + 2 if n <= 5 else 5 * n - 15
