"""What a search has to report."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import groupby
from typing import Any, Literal, NamedTuple

from oeisgen._errors import UsageError
from oeisgen._guessing.continuation import Continuation, Law
from oeisgen._html import Cell, Code, markup, table, without_math
from oeisgen._library.given import of_recipe
from oeisgen._numbers.integers import counted, to_decimal
from oeisgen._sequence.base import Sequence

Kind = Literal[
    "polynomial",
    "linear",
    "holonomic",
    "algebraic",
    "quasi-polynomial",
    "exponential",
    "product",
    "multiplicative",
]

_TITLES = {
    "polynomial": "polynomial",
    "linear": "linear recurrence with constant coefficients",
    "holonomic": "recurrence with polynomial coefficients",
    "algebraic": "algebraic generating function",
    "quasi-polynomial": "quasi-polynomial",
    "exponential": "exponential generating function",
    "product": "infinite product",
    "multiplicative": "multiplicative rule",
}
_CONTINUATION = "_continuation"  # kept beside the fields, so that asdict() stays plain data
_LONG_RUN = 8  # equal numbers in a signature
_LONG_GF = 1000  # characters


@dataclass(frozen=True)
class Guess:
    """A conjecture that the first `fitted` terms determine, and the `confirmed` others obey.

    `start` is the least n from which it holds. A linear recurrence has a `signature` and often a
    `closed_form`, and it and a polynomial have a generating function `gf`. A guess about a table
    may be about one `part` of it, such as "column 2".
    """

    kind: Kind
    formula: str
    fitted: int
    confirmed: int
    start: int
    signature: list[int] | None = None
    gf: str | None = None
    # These follow from the formula and the terms, so they do not tell two guesses apart.
    closed_form: str | None = field(default=None, compare=False)
    part: str | None = field(default=None, compare=False)

    @property
    def sequence(self) -> Sequence:
        """The given terms, and then those of the formula. No b-file is written from it."""
        if (continuation := vars(self).get(_CONTINUATION)) is None:
            raise UsageError("this Guess has no terms to continue; take one that guess() returns")
        return of_recipe(continuation)

    def __str__(self) -> str:
        lines = [_headline(self), *(f"{text}." for text in _details(self))]
        counts = f"fitted on {counted(self.fitted, 'term')}, confirmed by {self.confirmed} more"
        lines.append(f"{_TITLES[self.kind].capitalize()}: {counts}.")
        return "\n  ".join(lines)


def continued(found: Guess, law: Law, terms: list[int], offset: int) -> Guess:
    """The same guess, which now has a `sequence`."""
    vars(found)[_CONTINUATION] = Continuation(_headline(found), offset, terms, law)
    return found


class Search(NamedTuple):
    """One kind's outcome. `scope` says how far it looked, or is None if there were too few terms.

    A formula that fits every term may still not be `convincing`.
    """

    kind: Kind
    scope: str | None
    fit: Guess | None = None
    convincing: bool = False
    law: Law | None = None  # which continues the fit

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

    def __init__(
        self, indices: range, found: list[Guess], searched: list[str], remark: str | None
    ) -> None:
        super().__init__(found)
        self.indices, self.searched, self._remark = indices, searched, remark

    def to_json(self) -> dict[str, Any]:
        guesses = [{k: v for k, v in asdict(each).items() if v is not None} for each in self]
        first, last = self.indices[0], self.indices[-1]
        return {"guesses": guesses, "first": first, "last": last, "searched": self.searched}

    def __str__(self) -> str:
        if self:
            return "\n".join([self._heading(), *map(str, self)])
        return "\n  ".join([self._heading(), *self.searched])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        heading = f"<p>{markup(self._heading())}</p>"
        if not self:
            items = "".join(f"<li>{markup(line)}</li>" for line in self.searched)
            return without_math(f"{heading}<ul>{items}</ul>")
        rows: list[list[Cell]] = []
        for each in self:
            kind = ": ".join(filter(None, [each.part, _TITLES[each.kind]]))
            rows.append([kind.capitalize(), Code(each.formula), each.fitted, each.confirmed])
            rows += [[None, Code(text), None, None] for text in _details(each)]
        return without_math(heading) + table(["Kind", "Conjecture", "Fitted", "Confirmed"], rows)

    def _heading(self) -> str:
        terms = f"{counted(len(self.indices), 'term')}, n = {self.indices[0]}..{self.indices[-1]}"
        terms += f" ({self._remark})" if self._remark else ""
        return f"From {terms}:" if self else f"Nothing found in {terms}. Searched:"


def _headline(found: Guess) -> str:
    about = f" about {'the ' * found.part.endswith('sums')}{found.part}" if found.part else ""
    return f"Conjecture{about}: {found.formula}."


def _details(found: Guess) -> Iterator[str]:
    if found.signature is not None:
        yield f"Order {len(found.signature)}, signature ({_runs(found.signature)})"
    if found.gf is not None:
        too_long = f"{len(found.gf)} characters long, so given only in the JSON"
        yield f"G.f.: {found.gf if len(found.gf) <= _LONG_GF else too_long}"
    if found.closed_form is not None:
        yield f"Closed form: {found.closed_form}"


def _runs(numbers: list[int]) -> str:
    parts = []
    for number, run in groupby(numbers):
        text, size = to_decimal(number), len(list(run))
        parts += [text] * size if size < _LONG_RUN else [f"{text} [{size} times]"]
    return ", ".join(parts)
