"""A progress bar, on a terminal only."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from oeisgen._driver.run import Run

_QUIET_SECONDS = 0.5  # a shorter job shows no bar, and does not pay for importing one


@contextmanager
def progress(run: Run, to_standard_output: bool) -> Iterator[Callable[[], None]]:
    """A function to call as the run advances."""
    errors, output = (stream and stream.isatty() for stream in (sys.stderr, sys.stdout))
    if not errors or (to_standard_output and output):
        yield lambda: None
        return
    due = time.monotonic() + _QUIET_SECONDS
    redraw: Callable[[], None] | None = None

    def advance() -> None:
        nonlocal due, redraw
        if time.monotonic() >= due:
            redraw = redraw or stack.enter_context(_bar(run))
            redraw()
            due = time.monotonic() + 0.1

    with ExitStack() as stack:
        yield advance


@contextmanager
def _bar(run: Run) -> Iterator[Callable[[], None]]:
    from rich.console import Console
    from rich.progress import Progress

    first, last = run.span.first, run.span.last
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(run.sequence.name, total=None if last is None else last - first + 1)
        yield lambda: bar.update(task, completed=run.last - first + 1)
