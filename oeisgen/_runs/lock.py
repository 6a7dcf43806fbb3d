"""One run to a target. The lock ends with its process, and does not pass to a forked child."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def locked_folder(folder: str) -> Iterator[None]:
    """Make the folder and hold it; afterwards remove it if it is empty. OSError if it is busy."""
    from filelock import FileLock, Timeout

    try:
        os.mkdir(folder)  # filelock would make missing parents, and the target of a broken link
    except FileExistsError:
        if os.path.isfile(folder) or (os.path.islink(folder) and not os.path.isdir(folder)):
            raise
    path = os.path.join(folder, "lock")
    lock = FileLock(path, blocking=False, thread_local=False, preserve_lock_file=True)
    try:
        lock.acquire()
    except (Timeout, FileExistsError, FileNotFoundError):  # the last two as a run is just ending
        raise OSError(errno.EBUSY, "another run of oeisgen is writing it") from None
    try:
        yield
    finally:
        # Windows removes no open file. Elsewhere it must go while it is still held.
        if sys.platform == "win32":
            lock.release()
        with suppress(OSError):
            if os.path.isfile(path) and not os.path.getsize(path):  # ours is always empty
                os.unlink(path)
        lock.release()
        with suppress(OSError):
            os.rmdir(folder)
