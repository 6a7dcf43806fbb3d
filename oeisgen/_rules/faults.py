"""What goes wrong while a rule is computed, in words for its user."""

from collections.abc import Callable
from time import monotonic

from oeisgen._errors import DefinitionError, LimitError
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.values.work import impatiently
from oeisgen._numbers.integers import brief
from oeisgen._numbers.reals import UndecidedError, UndefinedError

FAULTS = (UndefinedError, UndecidedError, UnreadError, LimitError, RecursionError)

_CHECKED_SHARE = 0.03  # of the time
_FIRST_SECONDS = 0.005  # besides, so that a short run is checked too


def at_unit(unit: int) -> str:
    """A method's `call`, for an error that is none of the `FAULTS`."""
    return f"the formula, at {brief(unit)},"


def at_term(n: int) -> str:
    return f"the formula, at a({brief(n)}),"


def scattered(seed: int, count: int) -> int:
    """A place below `count` to check, which jumps about as the seed grows."""
    return seed * 2654435761 % count


def explained(error: Exception, name: str, place: str) -> Exception:
    """What to raise for one of the `FAULTS` at a place such as "n = 3"."""
    if isinstance(error, RecursionError):
        return LimitError(f"{name}: at {place}, the formula recurses too deeply")
    if isinstance(error, LimitError):
        return LimitError(f"{name}: at {place}, {error}")
    verdict = "is undecided" if isinstance(error, UndecidedError) else "gives no term"
    return DefinitionError(f"{name}: the formula {verdict} at {place}: {error}")


class SpotCheck:
    """Compares a fast method with the plain evaluator: at first, and then as time is earned."""

    def __init__(self, name: str) -> None:
        self._name, self._credit = name, _FIRST_SECONDS

    def is_due(self, seconds: float) -> bool:
        """After the fast method has worked for so long."""
        self._credit += _CHECKED_SHARE * seconds
        return self._credit >= 0

    def compare(self, place: str, fast: object, plain: Callable[[], object]) -> None:
        """One that the plain evaluator would take seconds over is passed."""
        began = monotonic()
        try:
            with impatiently():
                is_right = plain() == fast
        except (LimitError, UndecidedError, RecursionError):
            is_right = True
        except FAULTS:
            is_right = False
        self._credit -= monotonic() - began
        if not is_right:
            raise DefinitionError(
                f"{self._name}: at {place}, oeisgen's fast method disagrees with its plain one. "
                "That is a fault in oeisgen; please report it with the formula"
            )
