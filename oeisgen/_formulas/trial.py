"""A formula in n alone, tried on one n after another up to the first at which it does not hold.

Nothing is passed over here, as it is in an entry's line: a user wants to know just where it holds.
"""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import Literal, NamedTuple

from oeisgen._errors import LimitError, UsageError
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.claims import claims_of, links_of, supplies_value
from oeisgen._formulas.comparing import Comparer
from oeisgen._formulas.errors import BeforeStartError, PastEndError
from oeisgen._formulas.evaluation import Evaluator
from oeisgen._formulas.formula import OF_SEQUENCES, Claim, Formula
from oeisgen._formulas.patterns import in_any_case
from oeisgen._formulas.points import MAX_LEAD, Points
from oeisgen._formulas.terms import Resolver, Terms
from oeisgen._formulas.tree import (
    Expression,
    N,
    conjuncts_of,
    integer_in,
    name_of,
    node,
    nodes_in,
    operands_of,
)
from oeisgen._formulas.verdicts import MOST_BITS
from oeisgen._numbers.integers import brief
from oeisgen._numbers.reals import UndecidedError, UndefinedError, giving_up_at

# Without these, a value is either known exactly or left undecided. With them, two sides that agree
# in many digits are taken as equal, and the report says so.
_NUMERICAL = in_any_case(r"""
    (arc|a)? (sin|cos|tan|cot|sec|csc) h?
    | gamma | zeta | bessel. | hyperg.* | ei | erfc?
    | sum | product | about
""")


class Verdict(NamedTuple):
    """The outcome at one n. With "ended", a term is wanted that a finite sequence has not."""

    n: int
    outcome: Literal["holds", "fails", "undefined", "undecided", "ended"]
    reason: str = ""


class _Part:
    """One claim of the formula."""

    def __init__(self, claim: Claim, context: Evaluator, is_exact: bool) -> None:
        if not context.uses_subject(claim.statement) and not context.has_helpers:
            raise UsageError("the equation says nothing about the sequence: it has no a(...)")
        points, left = Points(claim, context), operands_of(claim.statement)[0]
        self.is_in_n = points.integers in ([], ["n"]) and not (points.formal or points.is_of_cells)
        self.comparers = [Comparer(each, context, is_exact) for each in _pairs(claim.statement)]
        self._condition = None if claim.condition is None else context.compile(claim.condition)
        self.is_otherwise, self.has_begun = claim.is_otherwise, False
        is_one_term = name_of(left) == "a" and not points.integers
        self.only = integer_in(operands_of(left)[0]) if is_one_term else None  # as in a(7) = 13
        self.low = points.stated.get("n", self.only)
        self.is_for_n = name_of(left) != "a" or operands_of(left) == (N,)

    def covers(self, n: int, offset: int) -> bool:
        if self.only not in (None, n) or (self.low is None and n < offset):
            return False
        return self._condition is None or bool(self._condition({"n": n}))

    def difference_at(self, n: int) -> str | None:
        """The first in a chain. Every side must have a value all the same."""
        difference = None
        for comparer in self.comparers:
            if difference is None:
                difference = comparer.at({"n": n}).difference
            else:
                comparer.sides_at({"n": n})
        return difference


def _pairs(statement: Expression) -> list[Expression]:
    """The first side of a chain is compared with each of the others."""
    if name_of(statement) != "=":
        return conjuncts_of(statement)
    left, *others = operands_of(statement)
    return [node("=", left, each) for each in others]


class Trial:
    def __init__(
        self, formula: Formula, subject: Terms, resolve: Resolver, choices: Choices
    ) -> None:
        claims, supplied = claims_of(formula, subject.offset), list[Claim]()
        if formula.has_exceptions:  # then a(0) = a(1) = 1 is two of them
            claims = [link for claim in claims for link in links_of(claim)]
            supplied = list(filter(supplies_value, claims))
        self._context = Evaluator(formula, supplied, subject, resolve, choices)
        trees = [each.statement for each in (*formula.claims, *formula.definitions)]
        calls = {each.name for tree in trees for each in nodes_in(tree) if each.operands}
        self._is_exact = not any(map(_NUMERICAL.fullmatch, calls))
        self._parts = [_Part(claim, self._context, self._is_exact) for claim in claims]
        self._has_exceptions, self._offset = formula.has_exceptions, subject.offset
        self.is_in_n = calls.isdisjoint(OF_SEQUENCES) and all(each.is_in_n for each in self._parts)
        lows = [subject.offset if part.low is None else part.low for part in self._parts]
        self.first = max(subject.offset - MAX_LEAD, min(lows, default=subject.offset))

    @property
    def untested(self) -> list[int]:
        """The claims, counted from 1, that have held for no n so far."""
        return [place for place, part in enumerate(self._parts, 1) if not part.has_begun]

    @property
    def is_numerical(self) -> bool:
        comparers = (comparer for part in self._parts for comparer in part.comparers)
        return not self._is_exact and any(comparer.is_numerical for comparer in comparers)

    def verdicts(self, last: int) -> Iterator[Verdict]:
        """One for each n that the formula speaks of. Only the last can be other than "holds"."""
        advice = ""
        for n in range(self.first, last + 1):
            try:
                with nullcontext() if self._is_exact else giving_up_at(16 * MOST_BITS):
                    verdict = self._verdict(n)
            except PastEndError as error:
                verdict = Verdict(n, "ended", str(error))
            except UndefinedError as error:
                verdict = Verdict(n, "undefined", str(error))
            except UndecidedError as error:
                verdict = Verdict(n, "undecided", str(error))
            except LimitError as error:
                raise LimitError(f"at n = {brief(n)}, {error}{advice}") from None
            except RecursionError:
                cause = f"at n = {brief(n)}, the formula recurses too deeply"
                raise LimitError(cause + advice) from None
            if verdict is not None:
                yield verdict
                if verdict.outcome != "holds":
                    return
                advice = "; a lower --n tests the terms before that"

    def _verdict(self, n: int) -> Verdict | None:
        verdict = None
        self._context.steps = 0
        for part in self._parts_at(n):
            try:
                difference = part.difference_at(n)
            except BeforeStartError:
                # With no start stated among the indices, a formula begins where its terms do.
                if (part.low is None or n < self._offset) and not part.has_begun:
                    continue
                raise
            if difference is not None:
                return Verdict(n, "fails", difference)
            part.has_begun, verdict = True, Verdict(n, "holds")
        return verdict

    def _parts_at(self, n: int) -> list[_Part]:
        """A first term that is joined to a rule, as by "with", is an exception to it."""
        parts = [part for part in self._parts if part.covers(n, self._offset)]
        if self._has_exceptions and any(part.only is not None for part in parts):
            parts = [part for part in parts if part.only is not None or not part.is_for_n]
        return [part for part in parts if not part.is_otherwise] or parts
