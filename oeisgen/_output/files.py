"""Writing through a descriptor, with errors that name the file."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from oeisgen._errors import PathError

if sys.platform != "win32":
    import fcntl

Write = Callable[[bytes], None]


def sync_file(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # where fsync stops at the drive's cache
        with suppress(OSError):  # a network drive has nothing more to offer
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def sync_folder(path: str) -> None:
    """Make a new name in this folder survive a power cut."""
    try:
        descriptor = os.open(path or os.curdir, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:  # Windows opens no folder, and some file systems sync none
        if error.errno not in (errno.EACCES, errno.EBADF, errno.EINVAL, errno.ENOTSUP):
            raise


@contextmanager
def descriptor_of(path: str, shown: str, flags: int) -> Iterator[int]:
    with naming(shown):
        descriptor = os.open(path, flags | getattr(os, "O_BINARY", 0), 0o666)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def buffered(descriptor: int, path: str) -> Iterator[Write]:
    """Yield a write function, and flush only if its user succeeds: a file object would flush
    on closing too, and a full disk would then hide the first error behind a second one.
    """
    buffer = bytearray()

    def flush() -> None:
        with naming(path):
            while buffer:
                del buffer[: os.write(descriptor, buffer)]

    def write(data: bytes) -> None:
        buffer.extend(data)
        if len(buffer) >= 2**16:
            flush()

    yield write
    flush()


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Say of any OSError that `path` cannot be written."""
    try:
        yield
    except (BrokenPipeError, PathError):
        raise
    except OSError as error:
        named = PathError(f"cannot write {path}: {error.strerror}")
        for note in getattr(error, "__notes__", ()):
            named.add_note(note)
        raise named from error
