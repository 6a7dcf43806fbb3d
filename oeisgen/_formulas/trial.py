"""A formula tried on one n after another, up to the first at which it does not hold."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from oeisgen._errors import LimitError, UsageError
from oeisgen._formulas.evaluation import Point, are_equal, describe
from oeisgen._formulas.syntax import A_OF_N, Claim, Expression, Node, is_sequence, parse
from oeisgen._formulas.terms import BeforeStartError, PastEndError, Resolver, TermLookup
from oeisgen._numbers.integers import brief
from oeisgen._numbers.reals import UndecidedError, UndefinedError
from oeisgen._sequence.definition import Definition

_MAX_LEAD = 1000  # how far below the offset a stated range is followed


class Verdict(NamedTuple):
    """The outcome at one n. With "ended", a term is wanted that a finite sequence has not."""

    n: int
    outcome: Literal["holds", "fails", "undefined", "undecided", "ended"]
    reason: str = ""


class Trial:
    """A parsed formula about a sequence. It may use the `names` that `resolve` knows."""

    def __init__(
        self, formula: str, subject: Definition, names: list[str], resolve: Resolver
    ) -> None:
        self._claims, self._terms = (
            parse(formula, {subject.name, *names}),
            TermLookup(subject, resolve),
        )
        self._begun: set[int] = set()  # the claims that have had a value, by position
        self._offset = subject.offset
        lows = [subject.offset if claim.low is None else claim.low for claim in self._claims]
        self.first = max(subject.offset - _MAX_LEAD, min(lows))
        for claim in self._claims:
            used = {each for side in claim.sides for each in _sequences(side)}
            if not list(filter(self._terms.is_subject, sorted(used))):
                raise UsageError("the equation says nothing about the sequence: it has no a(...)")

    @property
    def untested(self) -> list[int]:
        """The claims, counted from 1, that have held for no n so far."""
        return [place + 1 for place in range(len(self._claims)) if place not in self._begun]

    def verdicts(self, last: int) -> Iterator[Verdict]:
        """One for each n that the formula speaks of. Only the last can be other than "holds"."""
        for n in range(self.first, last + 1):
            try:
                verdict = self._verdict(n)
            except PastEndError as error:
                verdict = Verdict(n, "ended", str(error))
            except UndefinedError as error:
                verdict = Verdict(n, "undefined", str(error))
            except UndecidedError as error:
                verdict = Verdict(n, "undecided", str(error))
            except LimitError as error:
                raise LimitError(f"at n = {brief(n)}, {error}") from None
            if verdict is not None:
                yield verdict
                if verdict.outcome != "holds":
                    return

    def _verdict(self, n: int) -> Verdict | None:
        verdict = None
        for position, claim in enumerate(self._claims):
            if not claim.covers(n) or (claim.low is None and n < self._offset):
                continue
            try:
                difference = self._difference(claim, n)
            except BeforeStartError:
                # With no start stated among the indices, a formula begins where its terms do.
                if (claim.low is None or n < self._offset) and position not in self._begun:
                    continue
                raise
            if difference is not None:
                return Verdict(n, "fails", difference)
            self._begun.add(position)
            verdict = Verdict(n, "holds")
        return verdict

    def _difference(self, claim: Claim, n: int) -> str | None:
        left, *others = map(Point(n, self._terms).evaluate, claim.sides)
        right = next((value for value in others if not are_equal(left, value)), None)
        if right is None:
            return None
        if claim.sides[0] == A_OF_N:
            return f"a({brief(n)}) = {describe(left)}, but the formula gives {describe(right)}"
        return f"the left side is {describe(left)}, but the right side is {describe(right)}"


def _sequences(expression: Expression) -> Iterator[str]:
    if isinstance(expression, Node):
        if is_sequence(expression.name):
            yield expression.name
        for operand in expression.operands:
            yield from _sequences(operand)
