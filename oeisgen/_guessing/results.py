"""What a search has to report."""

from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any, Literal, NamedTuple

from oeisgen._numbers.integers import counted, to_decimal

Kind = Literal["polynomial", "linear", "holonomic", "algebraic"]

_TITLES = {
    "polynomial": "polynomial",
    "linear": "linear recurrence with constant coefficients",
    "holonomic": "recurrence with polynomial coefficients",
    "algebraic": "algebraic generating function",
}
_LONG_RUN = 8  # equal numbers in a signature
_LONG_GF = 1000  # characters


@dataclass(frozen=True)
class Guess:
    """A conjecture that the first `fitted` terms determine, and the `confirmed` others obey.

    `start` is the least n from which it holds. A linear recurrence has a `signature`, and it and
    a polynomial have a generating function `gf`.
    """

    kind: Kind
    formula: str
    fitted: int
    confirmed: int
    start: int
    signature: list[int] | None = None
    gf: str | None = None

    def __str__(self) -> str:
        lines = [f"Conjecture: {self.formula}."]
        if self.signature is not None:
            lines.append(f"Order {len(self.signature)}, signature ({_runs(self.signature)}).")
        if self.gf is not None:
            too_long = f"{len(self.gf)} characters long, so given only in the JSON"
            lines.append(f"G.f.: {self.gf if len(self.gf) <= _LONG_GF else too_long}.")
        counts = f"fitted on {counted(self.fitted, 'term')}, confirmed by {self.confirmed} more"
        lines.append(f"{_TITLES[self.kind].capitalize()}: {counts}.")
        return "\n  ".join(lines)


class Search(NamedTuple):
    """One kind's outcome. `scope` says how far it looked, or is None if there were too few terms.

    A formula that fits every term may still not be `convincing`.
    """

    kind: Kind
    scope: str | None
    fit: Guess | None = None
    convincing: bool = False

    def __str__(self) -> str:
        if self.scope is None:
            return f"{_TITLES[self.kind]}: too few terms"
        doubt = "; one fits, but more terms are needed to rule out chance"
        unconvincing = self.fit is not None and not self.convincing
        return f"{_TITLES[self.kind]}: {self.scope}{doubt if unconvincing else ''}"


class Guesses(list[Guess]):
    """A list of guesses that prints as the command's output.

    `indices` are the n whose terms were used, and `searched` has a line for each kind tried.
    """

    def __init__(self, indices: range, searches: list[Search], remark: str | None) -> None:
        super().__init__(each.fit for each in searches if each.fit and each.convincing)
        self.indices, self.searched = indices, list(map(str, searches))
        self._remark = remark

    def to_json(self) -> dict[str, Any]:
        guesses = [{k: v for k, v in asdict(each).items() if v is not None} for each in self]
        first, last = self.indices[0], self.indices[-1]
        return {"guesses": guesses, "first": first, "last": last, "searched": self.searched}

    def __str__(self) -> str:
        terms = f"{counted(len(self.indices), 'term')}, n = {self.indices[0]}..{self.indices[-1]}"
        terms += f" ({self._remark})" if self._remark else ""
        if self:
            return "\n".join([f"From {terms}:", *map(str, self)])
        return "\n  ".join([f"Nothing found in {terms}. Searched:", *self.searched])


def _runs(numbers: list[int]) -> str:
    parts = []
    for number, run in groupby(numbers):
        text, size = to_decimal(number), len(list(run))
        parts += [text] * size if size < _LONG_RUN else [f"{text} [{size} times]"]
    return ", ".join(parts)
