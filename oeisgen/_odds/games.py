"""The three games in one shape: a chance for each pair of numbers, exactly or within bounds."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from oeisgen.models import _risk_methods, dice, dicewars
from oeisgen.models._enclosure import Enclosure
from oeisgen.models._risk_rules import Rules

Case = tuple[int, int]


class Game(ABC):
    """Times are rough estimates for a current processor. They only choose a method, or refuse."""

    name: ClassVar[str]
    axes: ClassVar[tuple[str, str]] = ("attackers", "defenders")
    minimums: ClassVar[Case] = (1, 1)
    limit: ClassVar[int]  # on each number of a case
    max_cases: ClassVar[int] = 10**5

    @abstractmethod
    def bounds(self, cases: list[Case], bits: int) -> list[Enclosure]: ...

    @abstractmethod
    def exact(self, cases: list[Case]) -> list[Fraction]: ...

    @abstractmethod
    def exact_seconds(self, cases: list[Case]) -> float: ...

    @abstractmethod
    def is_foregone(self, case: Case) -> bool:
        """Whether the chance is exactly 0 or 1."""

    def size(self, case: Case) -> int:
        """What the length of the fraction is proportional to."""
        return sum(case)


@dataclass(frozen=True)
class Risk(Game):
    rules: Rules

    name = "risk"
    limit = _risk_methods.MAX_ARMIES
    max_cases = 10**6

    def bounds(self, cases: list[Case], bits: int) -> list[Enclosure]:
        return _risk_methods.battle_bounds(self.rules, cases, bits)

    def exact(self, cases: list[Case]) -> list[Fraction]:
        return _risk_methods.exact_chances(self.rules, cases)

    def exact_seconds(self, cases: list[Case]) -> float:
        return _risk_methods.exact_seconds(self.rules, cases)

    def is_foregone(self, case: Case) -> bool:
        return False


@dataclass(frozen=True)
class Dicewars(Game):
    sides: int

    name = "dicewars"
    limit = 10**18

    def bounds(self, cases: list[Case], bits: int) -> list[Enclosure]:
        from oeisgen.models._dice_bounds import duel_bounds

        # Duels of equally many dice share their Fourier weights, so they are taken together.
        found = {case: duel_bounds(*case, self.sides, bits) for case in sorted(cases, key=sum)}
        return [found[case] for case in cases]

    def exact(self, cases: list[Case]) -> list[Fraction]:
        return [dicewars.win_probability(a, d, sides=self.sides) for a, d in cases]

    def exact_seconds(self, cases: list[Case]) -> float:
        bits = self.sides.bit_length()
        return sum(a * (1e-6 + 2e-11 * ((a + d) * bits) ** 1.5) for a, d in cases)

    def is_foregone(self, case: Case) -> bool:
        attackers, defenders = case
        return attackers * self.sides <= defenders or attackers > defenders * self.sides


class Die(Game):
    name = "die"
    axes = ("sides", "total")
    minimums = (2, 0)
    limit = 10**18

    def bounds(self, cases: list[Case], bits: int) -> list[Enclosure]:
        from oeisgen.models._dice_bounds import hit_bounds

        return [hit_bounds(sides, total, bits) for sides, total in cases]

    def exact(self, cases: list[Case]) -> list[Fraction]:
        return [dice.hit_probability(sides, total) for sides, total in cases]

    def exact_seconds(self, cases: list[Case]) -> float:
        return sum(
            (total // sides + 2)
            * (4e-6 + 2e-10 * total * sides.bit_length() * min(sides, total) ** 0.6)
            for sides, total in cases
        )

    def is_foregone(self, case: Case) -> bool:
        return case[1] == 0

    def size(self, case: Case) -> int:
        return case[1]
