"""Time limits that hold even in the middle of a slow term, where the system allows it."""

import math
import signal
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from oeisgen._errors import UsageError

Item = TypeVar("Item")

NEVER = math.inf
PATIENCE = 10.0  # seconds given to a sequence when the caller names no range
_LONGEST_ALARM = 10**8  # seconds; some systems take no more


class TimeUp(BaseException):
    """Not an Exception, so that a user's `except Exception` lets it pass."""


def checked_time_limit(seconds: float | None) -> float:
    """The seconds allowed; 0 and None both mean no limit."""
    if seconds is not None and not (isinstance(seconds, int | float) and seconds >= 0):
        raise UsageError(f"the time limit must be 0 (for none) or more seconds, not {seconds!r}")
    return seconds or NEVER


@contextmanager
def cut_off(deadline: float) -> Iterator[None]:
    """Raise TimeUp at `deadline`, a reading of time.monotonic.

    That takes a signal. On Windows, in other threads, and in a program that has its own use for
    the signal, the clock is read only on entering.
    """
    left = deadline - time.monotonic()
    if left <= 0:
        raise TimeUp
    if left > _LONGEST_ALARM or not _alarm_is_free():
        yield
        return
    try:
        signal.signal(signal.SIGALRM, _ring)
        signal.setitimer(signal.ITIMER_REAL, left)
        yield
    finally:
        try:
            signal.setitimer(signal.ITIMER_REAL, 0)
        finally:  # it may ring just then
            signal.signal(signal.SIGALRM, signal.SIG_DFL)


def gather_in_time(items: Iterable[Item]) -> tuple[list[Item], str | None]:
    """The items that come within `PATIENCE`, and an excuse if the time ran out before their end."""
    gathered, deadline = [], time.monotonic() + PATIENCE
    try:
        with cut_off(deadline):
            for item in items:
                gathered.append(item)
                if time.monotonic() > deadline:
                    raise TimeUp
    except TimeUp:
        return gathered, f"the default {PATIENCE:g} seconds ran out; give a range to go on"
    return gathered, None


def _alarm_is_free() -> bool:
    return (
        hasattr(signal, "setitimer")
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
        and not signal.getitimer(signal.ITIMER_REAL)[0]
    )


def _ring(number: int, frame: object) -> None:
    raise TimeUp
