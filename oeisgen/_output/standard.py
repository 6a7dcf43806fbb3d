"""Standard output, which is for data alone."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import TextIO

from oeisgen._output.files import Write, naming

_reserved: list[int | TextIO | None] = []  # where data goes while standard output is reserved


@contextmanager
def reserved_standard_output(until_exit: bool = False) -> Iterator[None]:
    """Meanwhile only `open_output` reaches standard output. Whatever else is printed, by Python,
    C or a child process, goes to standard error. May be nested.
    """
    with ExitStack() as undo:
        if not _reserved:
            _reserved.append(_divert_descriptor(undo, until_exit) or sys.stdout)
            undo.callback(_reserved.clear)
        undo.enter_context(redirect_stdout(sys.stderr))
        if until_exit:
            undo.pop_all()
        yield


def _divert_descriptor(undo: ExitStack, until_exit: bool) -> int | None:
    """Point descriptor 1 at standard error, and return a copy of what it was."""
    while (null := os.open(os.devnull, os.O_RDWR)) <= 2:  # no file may take a closed stream's place
        os.set_inheritable(null, True)
    os.close(null)
    try:
        if not os.path.sameopenfile(sys.stdout.fileno(), 1):
            return None
    except (AttributeError, OSError):  # it is closed, or no file, as in a notebook
        return None
    if not until_exit:
        _flush_printed_text()
    copy = os.dup(1)
    undo.callback(os.close, copy)
    undo.callback(os.dup2, copy, 1)
    undo.callback(_flush_printed_text)
    os.dup2(2, 1)
    return copy


def _flush_printed_text() -> None:
    """What waits in a buffer would otherwise come out wherever descriptor 1 leads later."""
    import ctypes

    with naming("standard output"):
        for stream in filter(None, (sys.stdout, sys.__stdout__)):
            stream.flush()
    ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)


def standard_output_is_terminal() -> bool:
    target = _reserved[0] if _reserved else sys.stdout
    return os.isatty(target) if isinstance(target, int) else bool(target and target.isatty())


def writing_to_standard_output() -> Iterator[Write]:
    """While it is reserved."""
    target = _reserved[0]
    with naming("standard output"):
        if target is None:
            raise OSError(errno.EBADF, "it is closed")
        # Our own buffer repeats a short write; under PYTHONUNBUFFERED, sys.stdout drops the rest.
        stream = target
        if isinstance(stream, int):
            stream = os.fdopen(stream, "w", encoding="utf-8", closefd=False)
        stream.flush()
    on_terminal = standard_output_is_terminal()

    def write(data: bytes) -> None:
        with naming("standard output"):
            if hasattr(stream, "buffer"):
                stream.buffer.write(data)
            else:  # a notebook has only the text layer
                stream.write(data.decode())
            if on_terminal:  # slow terms show as they come
                stream.flush()

    try:
        yield write
        with naming("standard output"):
            stream.flush()
    finally:
        if stream is not target:
            with suppress(OSError):  # a second error would hide the first
                stream.close()
