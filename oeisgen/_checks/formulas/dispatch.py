"""Who tests the formulas of each entry: this process, or with --jobs some workers."""

import re
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack
from time import monotonic
from typing import TYPE_CHECKING

from oeisgen._checks.report import FormulaResult
from oeisgen._deadline import breaking_off_terms
from oeisgen._library.registry import registered
from oeisgen._runs.workforce import Workforce

if TYPE_CHECKING:
    from oeisgen._checks.formulas.lines import EntryToTest

Awaited = Callable[[], list[FormulaResult]]

_WORTH_WORKERS = 0.5  # seconds that formulas have taken here


class Dispatcher(ExitStack):
    """Ask for all results before it is closed."""

    def __init__(self, workforce: Workforce) -> None:
        super().__init__()
        self._workforce, self._spent = workforce, 0.0
        self._pool: Executor | None = None

    def submit(self, job: "EntryToTest") -> Awaited:
        from oeisgen._checks.formulas.lines import formula_results

        if not (self._workforce.is_parallel and self._spent > _WORTH_WORKERS and _can_travel(job)):
            began, results = monotonic(), formula_results(job)
            self._spent += monotonic() - began
            return lambda: results
        if self._pool is None:
            from oeisgen._runs.pools import count_cores, local_pool

            self._pool = self.enter_context(local_pool(self._workforce.jobs or count_cores()))
        try:
            future = self._pool.submit(_in_a_worker, job)
        except RuntimeError:  # the pool has broken
            return lambda: formula_results(job)
        return lambda: formula_results(job) if future.exception() else future.result()


def _can_travel(job: "EntryToTest") -> bool:
    """A worker knows only the built-in generators."""
    names = re.findall(r"A[0-9]{6}", " ".join([job.entry.sequence, *job.entry.texts("NF")]))
    return registered().keys().isdisjoint(names)


def _in_a_worker(job: "EntryToTest") -> list[FormulaResult]:
    from oeisgen._checks.formulas.lines import formula_results

    with breaking_off_terms():
        return formula_results(job)
