"""One reading of a formula against the terms at hand, claim by claim."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from oeisgen._deadline import check_clock
from oeisgen._errors import LimitError
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.comparing import Comparer, Comparison
from oeisgen._formulas.context import Variables
from oeisgen._formulas.errors import BeforeStartError, PastEndError, UnreadError
from oeisgen._formulas.evaluation import Evaluator
from oeisgen._formulas.formula import OF_SEQUENCES, SUBJECT, Claim, Formula
from oeisgen._formulas.points import Points
from oeisgen._formulas.terms import Resolver, Terms
from oeisgen._formulas.tree import (
    Expression,
    conjuncts_of,
    is_symbol,
    name_of,
    node,
    nodes_in,
    operands_of,
    symbols_in,
)
from oeisgen._formulas.values.operations import describe
from oeisgen._numbers.integers import brief, counted
from oeisgen._numbers.reals import UndecidedError, UndefinedError

ENOUGH = 4  # terms

_SLACK = 6  # coefficients beyond those to compare, as divisions lose some
_DEEPEST = 24  # for a recursion without end
_MISSES = (3, 50)  # terms past the end in a row, after which an inner or only variable stops

Cell = tuple[object, ...]


@dataclass
class Outcome:
    verdict: Literal["holds", "fails", "unread"]
    tested: int = 0
    reason: str = ""
    is_numerical: bool = False
    holds_from: int | None = None  # of a claim in n that fails only at first
    may_be_shifted: bool = False
    lacks_terms: bool = False


@dataclass
class _Tally:
    agreed: set[Cell] = field(default_factory=set)
    covered: set[Cell] = field(default_factory=set)  # by its condition
    failures: list[tuple[Variables, Comparison]] = field(default_factory=list)
    excuse: str = ""  # for the latest point that was skipped
    is_at_a_limit: bool = False
    is_outside: bool = False  # some point lay below the terms


def tested(formula: Formula, subject: Terms, resolve: Resolver, choices: Choices) -> Outcome:
    """It raises UnreadError and LimitError."""
    claims = [link for claim in formula.claims for link in links_of(claim)]
    context = Evaluator(formula, supplying(claims), subject, resolve, choices)
    if not any(
        map(speaks_of_subject, [each.statement for each in (*claims, *formula.definitions)])
    ):
        raise formula.unread or UnreadError("it says nothing about the terms")
    trials = sorted((_ClaimTrial(claim, context) for claim in claims), key=lambda each: each.rank)
    if not trials:
        raise formula.unread or UnreadError("it only defines something")
    for place, trial in enumerate(trials):
        exempt = [each.tally for each in trials[:place] if each.is_exception_to(trial)]
        trial.run(
            {
                cell
                for tally in exempt
                for cell in (tally.covered if trial.claim.is_otherwise else tally.agreed)
            }
        )
        if trial.tally.failures:
            return trial.failure()
    count = len({cell for trial in trials if trial.is_of_subject for cell in trial.tally.agreed})
    if formula.unread:
        return Outcome("unread", count, formula.unread.reason)
    for trial in trials:
        if len(trial.tally.agreed) < trial.needed:
            return Outcome("unread", count, trial.shortfall(), lacks_terms=True)
    if count < ENOUGH:
        return Outcome(
            "unread", count, f"it speaks of only {counted(count, 'term')} at hand", lacks_terms=True
        )
    is_numerical = any(trial.comparer.is_numerical for trial in trials)
    return Outcome("holds", count, is_numerical=is_numerical)


def speaks_of_subject(tree: Expression) -> bool:
    return any(each.name == "a" for each in nodes_in(tree))


def links_of(claim: Claim) -> Iterator[Claim]:
    """Each side of a chain is compared with that which is plainly the subject."""
    for statement in conjuncts_of(claim.statement):
        if name_of(statement) != "=":
            yield claim._replace(statement=statement)
            continue
        sides = list(operands_of(statement))
        plain = [each for each in sides if name_of(each) == "a" or _is_whole_subject(each)]
        pivot = next(iter(plain), sides[0])
        sides.remove(pivot)
        pivots = [pivot, *(each for each in plain if each is not pivot)]
        for side in sides:  # first terms such as a(0) = a(1) = 1 are each equal to the number
            is_first_term = side in pivots and not symbols_in(side) and sides[-1] not in pivots
            pair = (side, sides[-1]) if is_first_term else (pivot, side)
            yield claim._replace(statement=node("=", *pair))


def supplying(claims: list[Claim]) -> list[Claim]:
    """Those that may give a value outside the terms, as "T(n,k) = 0 for k > n" does."""
    return [
        claim
        for claim in claims
        if name_of(claim.statement) == "="
        and name_of(left := operands_of(claim.statement)[0]) == "a"
        and not speaks_of_subject(right := operands_of(claim.statement)[1])
        and all(is_symbol(each) or not symbols_in(each) for each in operands_of(left))
        and not symbols_in(right)
        and (
            claim.condition is not None
            or claim.is_otherwise
            or not all(map(symbols_in, operands_of(left)))
        )
    ]


def _is_whole_subject(tree: Expression) -> bool:
    return name_of(tree) in OF_SEQUENCES and operands_of(tree)[0] == SUBJECT


class _ClaimTrial:
    def __init__(self, claim: Claim, context: Evaluator) -> None:
        self.claim, self._context, self.tally = claim, context, _Tally()
        self._points = Points(claim, context)
        self.comparer = Comparer(claim.statement, context, is_exact=False)
        self._condition = None if claim.condition is None else context.compile(claim.condition)
        left = operands_of(claim.statement)[0]
        self._indices = (
            list(map(context.compile, operands_of(left))) if name_of(left) == "a" else []
        )
        self.is_of_subject = context.uses_subject(claim.statement)
        kinds = set(map(name_of, conjuncts_of(claim.condition)))
        self._is_a_case = bool(kinds - {">", ">=", "is_integer"})
        is_general = not self._is_a_case and all(map(is_symbol, operands_of(left)))
        self.rank = claim.is_otherwise, len(self._points.integers + self._points.formal), is_general
        self._supplies = bool(supplying([claim]))
        self._is_finite = not kinds.isdisjoint(("<", "<=", "=", "or")) or not self.rank[1]

    @property
    def needed(self) -> int:
        if self._supplies and (self.tally.is_outside or self._points.is_of_cells):
            return 0
        is_closed = not self.rank[1] and not _is_whole_subject(operands_of(self.claim.statement)[0])
        is_case = self._is_finite and self._is_a_case
        return 1 if is_closed or is_case or not self.is_of_subject else ENOUGH

    def is_exception_to(self, other: "_ClaimTrial") -> bool:
        """Of two cases that overlap, the earlier one holds."""
        is_near = self.claim.sentence == other.claim.sentence or not self.rank[1]
        is_prior = self.rank < other.rank or (self._is_a_case and other._is_a_case)
        return bool(self._indices) and is_prior and (is_near or other.claim.is_otherwise)

    def run(self, exempt: set[Cell]) -> None:
        points, subject = self._points, self._context.subject
        self._exempt = exempt
        size = min(len(subject.values), _DEEPEST if self._context.may_recurse else 10**6)
        if points.is_of_cells or len(points.formal) > 1:
            size = min(size, self._context.table("a").whole_rows + 2) if subject.is_table else size
        size += _SLACK + (min(max(subject.offset, 0), 100) if points.formal else 0)
        self._context.depth_limit = size + 2
        self._visit(points.formal_values(size) if points.formal else {}, points.integers)

    def failure(self) -> Outcome:
        tally, names = self.tally, self._points.integers
        point, comparison = tally.failures[0]
        places = [f"{name} = {describe(point[name])}" for name in names]
        if comparison.n is not None and not names:
            places.append(f"n = {brief(comparison.n)}")
        if len(self._points.formal) > 1:
            numbers = (
                f"{name} = {describe(v)}"
                for name, v in point.items()
                if name in self._points.formal and not hasattr(v, "size")
            )
            places += numbers
        reason = f"at {', '.join(places)}, " * bool(places) + str(comparison.difference)
        outcome = Outcome(
            "fails",
            len(tally.agreed),
            reason,
            may_be_shifted=bool(self.rank[1] or comparison.indices is not None),
        )
        if names == ["n"] and comparison.n is None:
            last = max(int(point["n"]) for point, _ in tally.failures)  # type: ignore[arg-type]
            outcome.holds_from = last + 1 if self._since_failure >= 2 * ENOUGH else None
        return outcome

    def shortfall(self) -> str:
        count = len(self.tally.agreed)
        reason = f"a claim could be tested on only {counted(count, 'term')}"
        return reason + f": {self.tally.excuse}" * bool(self.tally.excuse)

    _since_failure = 0

    def _visit(self, point: Variables, names: list[str]) -> bool:
        """Returns whether it may be worth going on."""
        if not names:
            return self._test(point)
        misses, patience = 0, _MISSES[len(self._points.integers) == 1]
        is_worthwhile = False
        for value in self._points.values_of(names[0]):
            is_within = self._visit(point | {names[0]: value}, names[1:])
            misses, is_worthwhile = 0 if is_within else misses + 1, is_worthwhile or is_within
            if self.tally.is_at_a_limit or misses > patience or len(self.tally.failures) > ENOUGH:
                break
        return is_worthwhile

    def _test(self, point: Variables) -> bool:
        tally, context = self.tally, self._context
        context.steps, context.is_cut, context.used = 0, False, set()
        check_clock()
        try:
            if self._condition and not self._condition(point):
                return True
            cell = tuple(
                [index(point) for index in self._indices]
                or [point[n] for n in self._points.integers]
            )
            tally.covered.add(cell)
            if self.claim.is_otherwise and cell in self._exempt:
                return True
            if self._supplies and not context.has_term(cell):
                tally.is_outside = True
                return True
            comparison = self.comparer.at(point)
        except PastEndError as error:
            tally.excuse = tally.excuse or str(error)
            return False
        except LimitError as error:
            if not tally.agreed:
                raise
            tally.excuse, tally.is_at_a_limit = str(error), True
            return False
        except (UndefinedError, UndecidedError) as error:
            tally.excuse = tally.excuse if isinstance(error, BeforeStartError) else str(error)
            return not isinstance(error, UndecidedError)
        self._note(point, cell, comparison)
        return True

    def _note(self, point: Variables, cell: Cell, comparison: Comparison) -> None:
        tally = self.tally
        if comparison.indices is not None and (not cell or self._points.is_of_cells):
            tally.agreed.update(
                (n, *cell) for n in comparison.indices[: len(self._context.subject.values)]
            )
        elif comparison.difference is None:
            used = self._context.used if not self._indices and not cell else ()
            tally.agreed.update([(n,) for n in used] or [cell])
        if comparison.difference is None:
            self._since_failure += 1
        elif cell not in self._exempt and self._points.is_beyond_doubt(point):
            tally.failures.append((point, comparison))
            self._since_failure = 0
