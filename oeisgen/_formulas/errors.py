"""Why a formula has no verdict, or no value at some n."""

from oeisgen._errors import UsageError
from oeisgen._numbers.reals import UndefinedError

STATE_A_BOUND = "if it does end, give its variable plain bounds, as in k=0..n"


class UnreadError(UsageError):
    """A text is not understood, or speaks of something that cannot be tested."""

    def __init__(self, reason: str, column: int | None = None) -> None:
        place = "" if column is None else f"column {column} of the formula: "
        super().__init__(place + reason)
        self.reason = reason


class BeforeStartError(UndefinedError):
    """A term below the offset is wanted, as a recurrence does at first."""


class OutsideTableError(BeforeStartError):
    """A cell is wanted that lies beside a table's rows."""


class PastEndError(UndefinedError):
    """A term after the last known one is wanted."""
