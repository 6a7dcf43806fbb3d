"""Who is to compute."""

from typing import TYPE_CHECKING, NamedTuple

from oeisgen._errors import UsageError
from oeisgen._numbers.integers import require_integer

if TYPE_CHECKING:
    from concurrent.futures import Executor

_MAX_JOBS = 1024


class Workforce(NamedTuple):
    """`jobs` processes (0: one a core), a caller's executor, or a Dask scheduler."""

    jobs: int | None = None
    executor: "Executor | None" = None
    scheduler: str | None = None

    def checked(self) -> "Workforce":
        if self.executor is not None and self.scheduler is not None:
            raise UsageError("give either an executor or a scheduler, not both")
        if self.executor is not None and not hasattr(self.executor, "submit"):
            raise UsageError(f"executor must be a concurrent.futures one, not {self.executor!r}")
        if self.jobs is None:
            return self
        return self._replace(jobs=require_integer("jobs", self.jobs, minimum=0, limit=_MAX_JOBS))

    @property
    def is_given(self) -> bool:
        return self.executor is not None or self.scheduler is not None

    @property
    def is_parallel(self) -> bool:
        return self.is_given or self.jobs not in (None, 1)
