"""Writing to a path or to standard output, such that a failure never damages an old file."""

import errno
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from oeisgen._errors import PathError

Write = Callable[[bytes], None]


def is_special(path: str) -> bool:
    """Whether this is a device or a pipe, which must be written through and never replaced."""
    if path.startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")):
        return True  # even when redirected to a file
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


@contextmanager
def open_output(path: str) -> Iterator[Write]:
    """A write function for a path, or for standard output if the path is "-"."""
    if path == "-":
        _flush_standard_output()
        yield _to_standard_output
        _flush_standard_output()
    elif is_special(path):
        with _descriptor(path, path, os.O_WRONLY | os.O_APPEND) as descriptor:
            yield from _buffered(descriptor, path)
    else:
        check_writable(path)
        target = Replacement(path)
        with target.writing(f".oeisgen-{os.urandom(6).hex()}.tmp") as write:
            yield write


def copy_file(source: str | os.PathLike[str], target: str) -> None:
    with open_output(target) as write, open(source, "rb") as file:
        while chunk := file.read(2**20):
            write(chunk)


def _flush_standard_output() -> None:
    with naming("standard output"):
        if sys.stdout is None:
            raise OSError(errno.EBADF, "it is closed")
        sys.stdout.flush()


def _to_standard_output(data: bytes) -> None:
    with naming("standard output"):
        if hasattr(sys.stdout, "buffer"):
            sys.stdout.buffer.write(data)
        else:  # a notebook has only the text layer
            sys.stdout.write(data.decode())


def check_writable(path: str) -> None:
    target = os.path.realpath(path)
    with naming(path):
        if os.path.isdir(target):
            raise OSError(errno.EISDIR, "it is a folder")
        if os.path.exists(target) and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "the file is read-only")
        if not os.path.exists(folder := os.path.dirname(target)):
            raise OSError(errno.ENOENT, f"there is no folder {folder}")


class Replacement:
    """A file that is replaced in one step, and only if nobody has changed it meanwhile."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._target = os.path.realpath(path)  # so that a symbolic link stays one
        self._before = _version(self._target)

    @contextmanager
    def writing(self, draft: str) -> Iterator[Write]:
        """The content goes to `draft` first, which is relative to the file's folder."""
        draft = os.path.join(os.path.dirname(self._target), draft)
        try:
            with _descriptor(
                draft, self._path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC
            ) as descriptor:
                yield from _buffered(descriptor, self._path)
                with naming(self._path):
                    os.fsync(descriptor)
            self.replace_with(draft)
        finally:
            with suppress(OSError):
                os.unlink(draft)

    def replace_with(self, finished: str) -> None:
        with naming(self._path):
            if _version(self._target) != self._before:
                raise OSError(errno.EBUSY, "another program changed it during the run")
            if self._before:
                os.chmod(finished, stat.S_IMODE(os.stat(self._target).st_mode))
            os.replace(finished, self._target)


@contextmanager
def _descriptor(path: str, shown: str, flags: int) -> Iterator[int]:
    with naming(shown):
        descriptor = os.open(path, flags | getattr(os, "O_BINARY", 0), 0o666)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _buffered(descriptor: int, path: str) -> Iterator[Write]:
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


def _version(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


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
