"""One run to a target.

The system releases the lock when its process dies. filelock does not serve here: its lock passes
to forked children, who may outlive a killed run, and importing it would slow every short command.
"""

import errno
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_held: set[str] = set()  # the system's lock does not tell the threads of one process apart
_guard = threading.Lock()


@contextmanager
def locked_folder(folder: str) -> Iterator[None]:
    """Make the folder and hold it; afterwards remove it if it is empty. OSError if it is busy."""
    path = os.path.join(folder, "lock")
    with _guard:
        if path in _held:
            raise _busy()
        while (descriptor := _acquire(folder, path)) is None:
            pass
        _held.add(path)
    try:
        yield
    finally:
        with _guard:
            _held.remove(path)
            # Windows removes no open file. Elsewhere it must go while it is still held.
            if sys.platform == "win32":
                os.close(descriptor)
            with suppress(OSError):
                os.unlink(path)
            if sys.platform != "win32":
                os.close(descriptor)
            with suppress(OSError):
                os.rmdir(folder)


def _acquire(folder: str, path: str) -> int | None:
    """None if a run that was just ending removed the file or the folder meanwhile."""
    with suppress(FileExistsError):
        os.mkdir(folder)
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    except FileNotFoundError:
        if os.path.islink(folder) or os.path.islink(path):
            raise
        return None
    try:
        _lock(descriptor)
        with suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(descriptor), os.stat(path)):
                return descriptor
    except BaseException:
        os.close(descriptor)
        raise
    os.close(descriptor)
    return None


def _lock(descriptor: int) -> None:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise _busy() from None


def _busy() -> OSError:
    return OSError(errno.EBUSY, "another run of oeisgen is writing it")
