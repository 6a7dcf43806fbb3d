"""What a computation is for, and how it stands."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from oeisgen._computing.batches import Batch


class Goal(NamedTuple):
    """Where computing may stop: at index `last` or row `last_row`, or at too long a term."""

    last: int | None
    last_row: int | None
    whole_rows: bool  # the row that holds `last` is wanted to its end
    max_digits: int

    @property
    def max_bits(self) -> int:
        """No term within the digit limit has more."""
        return self.max_digits * 10 // 3 + 1 if self.max_digits else 2**62


class Position(NamedTuple):
    """Work that the terms so far do not show. It holds wherever a run of this definition stands."""

    batches: tuple[Batch, ...] = ()  # a search without a hit, or results that wait for their turn
    state: tuple[int, str] | None = None  # of generate_from after that n, as plain data


@dataclass
class Status:
    """What a computation shares with the checkpoint and with the user."""

    tell: Callable[[str], None]
    position: Position = field(default_factory=Position)  # where an earlier run left off
    # Called before each stretch of computing, when all the blocks so far have been taken.
    save: Callable[[Position], None] = lambda position: None
    computed: int | None = None  # the last n computed in this run, even if in a replay
    candidate: int | None = None  # the next that a filter will try
