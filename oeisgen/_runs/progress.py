"""Progress with the rate and the time left, on a terminal or in a notebook.

A thread watches the run, so that the display lives on during a slow term.
"""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from html import escape

from oeisgen._numbers.integers import brief
from oeisgen._runs.computation import Computation
from oeisgen._sequence.span import Span

_QUIET_SECONDS = 0.5  # a shorter job shows nothing, and does not pay for importing a display
_REDRAW_SECONDS = 0.25
_RATE_TERMS = 200  # the latest advances, over which the rate is taken

Draw = Callable[[float | None, str], None]  # the part done, and a text


class Meter:
    """Turns the last n computed into a line. The time left assumes that the recent rate holds."""

    def __init__(self, first: int, last: int | None) -> None:
        self._first, self._last = first, last
        self._advances: deque[tuple[float, int]] = deque(maxlen=_RATE_TERMS)

    def describe(
        self, n: int | None, candidate: int | None, now: float
    ) -> tuple[float | None, str]:
        last, advances = self._last, self._advances
        if n is None:
            return None, "starting"
        if not advances or advances[-1][1] != n:
            advances.append((now, n))
        place = "no term yet" if n < self._first else f"n = {brief(n)}"
        parts = [place if last is None else f"{place} of {brief(last)}"]
        if candidate is not None:
            parts.append(f"trying k = {brief(candidate)}")
        since, start = advances[0]
        if n > start:
            rate = (n - start) / (now - since)
            parts.append(_speed(rate))
            if last is not None:
                parts.append(f"{_duration(max(0, last - n) / rate)} left")
        done = None if last is None else min(1, (n + 1 - self._first) / (last + 1 - self._first))
        return done, ", ".join(parts)


def is_watched() -> bool:
    """Whether someone is there to see progress."""
    return _in_notebook() or bool(sys.stderr and sys.stderr.isatty())


def progress(name: str, span: Span, computation: Computation) -> AbstractContextManager[None]:
    meter = Meter(span.first, span.last)
    return watching(
        name, lambda: meter.describe(computation.computed, computation.candidate, time.monotonic())
    )


@contextmanager
def watching(name: str, describe: Callable[[], tuple[float | None, str]]) -> Iterator[None]:
    """Meanwhile, show the part done and the text that `describe` gives."""
    over = threading.Event()

    def watch() -> None:
        if over.wait(_QUIET_SECONDS):
            return
        display: AbstractContextManager[Draw] = _cell(name) if _in_notebook() else _bar(name)
        with suppress(OSError), display as draw:  # a terminal that is gone must not end the run
            while not over.is_set():
                draw(*describe())
                over.wait(_REDRAW_SECONDS)

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


@contextmanager
def _bar(name: str) -> Iterator[Draw]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    text = TextColumn("{task.description}", markup=False)
    columns = TextColumn(name, markup=False), BarColumn(bar_width=12), TaskProgressColumn(), text
    console = Console(stderr=True)
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, auto_refresh=False
    ) as bar:
        task = bar.add_task("", total=None)

        def draw(done: float | None, text: str) -> None:
            total = None if done is None else 1
            bar.update(task, total=total, completed=done, description=text, refresh=True)

        yield draw


@contextmanager
def _cell(name: str) -> Iterator[Draw]:
    """Plain display updates, which need no widgets."""
    display = sys.modules["IPython"].display.display
    handle = display({"text/plain": name}, raw=True, display_id=True)

    def draw(done: float | None, text: str) -> None:
        value = "" if done is None else f' value="{done:.4f}"'
        bar = f"<progress{value}></progress>"
        line = f"{name}: {text}"
        handle.update({"text/plain": line, "text/html": f"{bar} {escape(line)}"}, raw=True)

    yield draw
    handle.update({"text/plain": "", "text/html": ""}, raw=True)


def _speed(rate: float) -> str:
    if rate < 1:
        return f"{_duration(1 / rate)} a term"
    return f"{rate:.1f} terms/s" if rate < 10 else f"{rate:,.0f} terms/s"


def _duration(seconds: float) -> str:
    for unit, size in (("d", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} s"
