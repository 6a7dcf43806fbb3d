"""Time limits that hold even in the middle of a slow term, where the system allows it."""

import math
import re
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TypeVar

from oeisgen._errors import UsageError

Item = TypeVar("Item")

NEVER = math.inf
PATIENCE = 10.0  # seconds given to a sequence when the caller names no range
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
_LONGEST_ALARM = 10**8  # seconds; some systems take no more


class TimeUp(BaseException):
    """Not an Exception, so that a user's `except Exception` lets it pass."""


def checked_time_limit(limit: float | str | None) -> float:
    """The seconds allowed; 0 and None both mean no limit. A text may end in a unit, as 8h does."""
    seconds = _in_seconds(limit) if isinstance(limit, str) else limit
    if seconds is not None and not (isinstance(seconds, int | float) and seconds >= 0):
        raise UsageError(
            f"the time limit must be such as 90 (seconds), 30m, 8h, 2d or 0 (none), not {limit!r}"
        )
    return seconds or NEVER


def _in_seconds(text: str) -> float:
    number, unit = re.split("(s|min|m|h|d|)$", text.strip().lower(), maxsplit=1)[:2]
    try:
        return float(number) * _SECONDS[unit[:1] or "s"]
    except ValueError:
        return math.nan


class _Clock(threading.local):
    deadline = NEVER
    may_ring = False
    is_given_up: Callable[[], bool] | None = None


_clock = _Clock()


@contextmanager
def breaking_off_terms() -> Iterator[None]:
    """Let deadlines act in the middle of a user's hook.

    That can leave their globals half updated, so it is only for a process that ends with its job.
    """
    before, _clock.may_ring = _clock.may_ring, True
    try:
        yield
    finally:
        _clock.may_ring = before


def can_break_off() -> bool:
    """It takes a signal, which Windows lacks, and which a program may have its own use for."""
    return (
        _clock.may_ring
        and hasattr(signal, "setitimer")
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
        and not signal.getitimer(signal.ITIMER_REAL)[0]
    )


@contextmanager
def cut_off(deadline: float, may_ring: bool = True) -> Iterator[None]:
    """Raise TimeUp at `deadline`, a reading of time.monotonic, or at the next `check_clock`.

    A user's bare `except` may swallow it, and so it is raised once more on leaving. The caller
    must not use a result that came after the deadline. One that goes on afterwards had better not
    let it ring, which may break off an import.
    """
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeUp
    outer, _clock.deadline = _clock.deadline, min(deadline, _clock.deadline)
    try:
        rings = may_ring and left < _LONGEST_ALARM and can_break_off()
        with _alarm(left) if rings else nullcontext():
            yield
    finally:
        _clock.deadline = outer


def check_clock() -> None:
    """For loops of our own that may go on and on."""
    if time.monotonic() > _clock.deadline or (_clock.is_given_up and _clock.is_given_up()):
        raise TimeUp


def check_time_for(step: str, seconds: float) -> None:
    """For a step that cannot be broken off, and takes at least this long."""
    check_clock()
    if time.monotonic() + seconds > _clock.deadline:
        raise TimeUp(f"{step} needs more time than was left")


@contextmanager
def until(is_given_up: Callable[[], bool]) -> Iterator[None]:
    """Meanwhile `check_clock` also asks this."""
    outer, _clock.is_given_up = _clock.is_given_up, is_given_up
    try:
        yield
    finally:
        _clock.is_given_up = outer


def patient_deadline() -> float:
    return time.monotonic() + PATIENCE


def out_of_patience() -> str:
    return f"the default {PATIENCE:g} seconds ran out; give a range to go on"


def gather_in_time(
    items: Iterable[Item], seconds: float | None = None
) -> tuple[list[Item], str | None]:
    """The items that come in time, by default within `PATIENCE`, and an excuse if not all did."""
    gathered = []
    try:
        with cut_off(patient_deadline() if seconds is None else time.monotonic() + seconds):
            for item in items:
                check_clock()
                gathered.append(item)
    except TimeUp:
        return gathered, out_of_patience() if seconds is None else "the time limit ran out"
    return gathered, None


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    has_rung = False

    def ring(number: int, frame: object) -> None:
        nonlocal has_rung
        has_rung = True
        raise TimeUp

    try:
        signal.signal(signal.SIGALRM, ring)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
    except Exception:
        if not has_rung:  # otherwise it may be what the user's code made of TimeUp
            raise
    finally:
        try:
            signal.setitimer(signal.ITIMER_REAL, 0)
        finally:  # it may ring just then
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
    if has_rung:
        raise TimeUp
