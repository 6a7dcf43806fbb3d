"""The three games in one shape: a chance for each pair of numbers, exactly or within bounds."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from oeisgen.models import dice, dicewars, risk
from oeisgen.models._enclosure import Enclosure
from oeisgen.models._fractions import fraction
from oeisgen.models._risk_rules import Rules

Case = tuple[int, int]


class Game(ABC):
    """Times are rough estimates for a current processor. They only choose a method, or refuse."""

    name: ClassVar[str]
    axes: ClassVar[tuple[str, str]] = ("attackers", "defenders")
    minimums: ClassVar[Case] = (1, 1)
    limit: ClassVar[int]  # on each number of a case
    max_cases: ClassVar[int] = 10**5
    refinable: ClassVar[bool] = True  # more bits give tighter bounds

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
    limit = 10**6
    max_cases = 10**6
    refinable = False

    def bounds(self, cases: list[Case], bits: int) -> list[Enclosure]:
        from oeisgen.models._battle_bounds import win_bounds

        return win_bounds(self.rules, cases)

    def exact(self, cases: list[Case]) -> list[Fraction]:
        from oeisgen.models._risk_exact import antidiagonals

        if self.seconds_singly(cases) < self._seconds_by_table(cases):
            return [risk.win_probability(a, d, **self.rules._asdict()) for a, d in cases]
        table = enumerate(antidiagonals(self.rules, max(d for _, d in cases)), start=1)
        chances = {}
        armies, cells = next(table)
        for a, d in sorted(cases, key=sum):
            while armies < a + d:
                armies, cells = next(table)
            chances[a, d] = fraction(cells[d], cells[0])
        return [chances[case] for case in cases]

    def exact_seconds(self, cases: list[Case]) -> float:
        return min(self.seconds_singly(cases), self._seconds_by_table(cases))

    def is_foregone(self, case: Case) -> bool:
        return False

    def seconds_singly(self, cases: list[Case]) -> float:
        rules = self.rules
        steps = (rules.attack_dice + rules.defense_dice) * rules.pairs * (rules.pairs + 3) // 2
        return steps * sum((a + d) * self._step_seconds(a + d) for a, d in cases)

    def _seconds_by_table(self, cases: list[Case]) -> float:
        armies = max(map(sum, cases))
        steps = armies * max(d for _, d in cases) * self.rules.pairs // 2 + len(cases) * armies // 8
        return steps * self._step_seconds(armies)

    def _step_seconds(self, armies: int) -> float:
        return 1e-6 + 1.5e-11 * armies * self.rules.unit.bit_length()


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
