"""Writing to a path or to standard output, such that a failure never damages an old file."""

import errno
import glob
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import TextIO

from oeisgen._errors import PathError

if sys.platform != "win32":
    import fcntl

Write = Callable[[bytes], None]

_reserved: list[int | TextIO | None] = []  # where data goes while standard output is reserved


def is_special(path: str) -> bool:
    """Whether this is a device or a pipe, which must be written through and never replaced."""
    if _is_standard_output(path) or path.startswith(("/dev/stderr", "/dev/fd/", "/proc/self/fd/")):
        return True  # even when redirected to a file
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _is_standard_output(path: str) -> bool:
    """Whether the path leads to descriptor 1, as /dev/stdout does."""
    folder, name = os.path.split(path)
    if name == "1" and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
        return True
    is_link = os.path.islink(path) and os.path.exists(path)  # a loop of links does not exist
    return is_link and _is_standard_output(os.path.join(folder, os.readlink(path)))


@contextmanager
def open_output(path: str) -> Iterator[Write]:
    """A write function for a path, or for standard output if the path is "-"."""
    if path == "-" or _is_standard_output(path):
        with reserved_standard_output():
            yield from _standard_output(_reserved[0])
    elif is_special(path):
        with (
            _descriptor(path, path, os.O_WRONLY | os.O_APPEND) as descriptor,
            buffered(descriptor, path) as write,
        ):
            yield write
    else:
        check_writable(path)
        target = Replacement(path)
        with _new_draft(path) as draft, target.writing(draft) as write:
            yield write
        if target.remarks and sys.stderr:
            with suppress(OSError):
                print(*target.remarks, sep="\n", file=sys.stderr)


def copy_file(source: str | os.PathLike[str], target: str) -> None:
    with open_output(target) as write, open(source, "rb") as file:
        while chunk := file.read(2**20):
            write(chunk)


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


def _standard_output(target: int | TextIO | None) -> Iterator[Write]:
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
        self.remarks: list[str] = []  # sentences on what the new file could not take over
        remove_dead_drafts(path)

    @contextmanager
    def writing(self, draft: str) -> Iterator[Write]:
        """The content goes to `draft` first, which is relative to the file's folder."""
        draft = os.path.join(os.path.dirname(self._target), draft)
        try:
            with _descriptor(
                draft, self._path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC
            ) as descriptor:
                with buffered(descriptor, self._path) as write:
                    yield write
                with naming(self._path):
                    sync_file(descriptor)
            self.replace_with(draft)
        finally:
            with suppress(OSError):
                os.unlink(draft)

    def replace_with(self, finished: str) -> None:
        with naming(self._path):
            if _version(self._target) != self._before:
                raise OSError(errno.EBUSY, "another program changed it during the run")
            if self._before:
                self._take_over(os.stat(self._target), finished)
            os.replace(finished, self._target)
            sync_folder(os.path.dirname(self._target))

    def _take_over(self, old: os.stat_result, finished: str) -> None:
        if sys.platform != "win32":
            for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):  # one may be allowed alone
                with suppress(OSError):
                    os.chown(finished, owner, group)
        os.chmod(finished, stat.S_IMODE(old.st_mode))
        new = os.stat(finished)
        if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
            self.remarks.append(f"The owner or group of {self._path} could not be kept.")
        if old.st_nlink > 1:
            self.remarks.append(f"Any other hard link to {self._path} still has the old content.")


def _draft_prefix(path: str) -> str:
    folder, name = os.path.split(os.path.realpath(path))
    return os.path.join(folder, f".oeisgen-{zlib.crc32(os.fsencode(name)):08x}-")


@contextmanager
def _new_draft(path: str) -> Iterator[str]:
    """The name for a draft of `path`, which `remove_dead_drafts` spares meanwhile."""
    draft = f"{_draft_prefix(path)}{os.urandom(6).hex()}.tmp"
    if sys.platform == "win32":  # which removes no open file
        yield draft
    else:
        while True:
            with _descriptor(draft, path, os.O_WRONLY | os.O_CREAT) as descriptor:
                with suppress(OSError):  # where there are no locks, no draft is taken for dead
                    fcntl.flock(descriptor, fcntl.LOCK_EX)
                if os.path.exists(draft):  # or else it was removed just before it was locked
                    yield draft
                    return


def remove_dead_drafts(path: str) -> None:
    """Those that killed runs left of `path`. The system has released their locks."""
    for draft in glob.glob(f"{glob.escape(_draft_prefix(path))}{'[0-9a-f]' * 12}.tmp"):
        with suppress(OSError), ExitStack() as held:
            if sys.platform != "win32":
                descriptor = held.enter_context(_descriptor(draft, draft, os.O_RDWR))
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.unlink(draft)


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
def _descriptor(path: str, shown: str, flags: int) -> Iterator[int]:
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
