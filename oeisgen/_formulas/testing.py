"""One reading of a formula against the terms at hand, claim by claim."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.claims import (
    claims_of,
    is_recurrence,
    is_tautology,
    links_of,
    speaks_of_subject,
    supplies_value,
)
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.evaluation import Evaluator
from oeisgen._formulas.formula import Formula
from oeisgen._formulas.sweep import ENOUGH, Sweep
from oeisgen._formulas.terms import Resolver, Terms
from oeisgen._numbers.integers import counted

NUMERICAL = "its sides agree numerically, which is no proof"


@dataclass
class Outcome:
    verdict: Literal["holds", "fails", "unread"]
    tested: int = 0
    reason: str = ""
    is_numerical: bool = False
    holds_from: int | None = None  # of a claim in n that fails only at first
    may_be_shifted: bool = False
    lacks_terms: bool = False  # more of them might decide it
    find_better_reason: Callable[[], str | None] | None = None


def tested(formula: Formula, subject: Terms, resolve: Resolver, choices: Choices) -> Outcome:
    """It raises UnreadError and LimitError."""
    claims = [link for claim in claims_of(formula, subject.offset) for link in links_of(claim)]
    claims = [each for each in claims if not is_tautology(each)]
    if not any(speaks_of_subject(each.statement) for each in (*claims, *formula.definitions)):
        raise formula.unread or UnreadError("it says nothing about the terms")
    if not claims:
        raise formula.unread or UnreadError("it only defines something")
    context = Evaluator(formula, list(filter(supplies_value, claims)), subject, resolve, choices)
    sweeps = sorted((Sweep(claim, context) for claim in claims), key=lambda each: each.rank)
    for place, sweep in enumerate(sweeps):
        sweep.run(earlier=sweeps[:place])
        if sweep.failures:
            return _failure(sweep)
    cells = {cell for sweep in sweeps if sweep.is_of_subject for cell in sweep.agreed}
    count = min(len(cells), len(subject.values))  # several variables make more points than terms
    if formula.unread:
        return Outcome("unread", count, formula.unread.reason)
    return _without_failure(sweeps, count)


def _failure(sweep: Sweep) -> Outcome:
    return Outcome(
        "fails",
        len(sweep.agreed),
        sweep.first_failure(),
        holds_from=sweep.holds_from,
        may_be_shifted=sweep.is_a_rule,
        find_better_reason=sweep.failing_cell,
    )


def _without_failure(sweeps: list[Sweep], count: int) -> Outcome:
    """That is not yet to hold: each claim must have been put to the test."""
    has_recurrence = any(is_recurrence(each.claim) for each in sweeps)
    for sweep in sweeps:
        if shortfall := sweep.shortfall(has_recurrence):
            return Outcome("unread", count, shortfall, lacks_terms=True)
        if gap := sweep.gap():
            return Outcome("unread", count, gap)
    if count < ENOUGH:
        reason = f"it speaks of only {counted(count, 'term')} at hand"
        return Outcome("unread", count, reason, lacks_terms=True)
    return Outcome("holds", count, is_numerical=any(each.is_numerical for each in sweeps))
