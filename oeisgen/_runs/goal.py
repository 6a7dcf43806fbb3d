"""What a computation is for, who does it, and how it stands."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from oeisgen._errors import UsageError
from oeisgen._numbers.integers import require_integer
from oeisgen._runs.batches import Batch

if TYPE_CHECKING:
    from concurrent.futures import Executor

NO_LIMIT = 2**62  # on a count
_MAX_JOBS = 1024


class Goal(NamedTuple):
    """Where computing may stop: at index `last` or row `last_row`, or at too long a term."""

    last: int | None
    last_row: int | None
    whole_rows: bool  # the row that holds `last` is wanted to its end
    max_digits: int

    @property
    def max_bits(self) -> int:
        """No term within the digit limit has more."""
        return self.max_digits * 10 // 3 + 1 if self.max_digits else NO_LIMIT


class Means(NamedTuple):
    """Who computes: `jobs` processes (0: one a core), a caller's executor, or a Dask scheduler."""

    jobs: int | None = None
    executor: "Executor | None" = None
    scheduler: str | None = None

    def checked(self) -> "Means":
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


class Position(NamedTuple):
    """Work that the terms so far do not show. It holds wherever a run of this definition stands."""

    batches: tuple[Batch, ...] = ()  # a search without a hit, or results that wait for their turn
    state: tuple[int, str] | None = None  # of generate_from after that n, as plain data
    is_quick: bool = False  # the latest unit would be cheap to compute again

    @property
    def has_batches(self) -> bool:
        return any(batch.stop > batch.start for batch in self.batches)


@dataclass
class Status:
    """What a computation shares with the checkpoint and with the user."""

    tell: Callable[[str], None]
    position: Position = field(default_factory=Position)  # where an earlier run left off
    # Called before each stretch of computing, when all the blocks so far have been taken.
    save: Callable[[Position], None] = lambda position: None
    computed: int | None = None  # the last n computed in this run, even if in a replay
    candidate: int | None = None  # the next that a filter will try
