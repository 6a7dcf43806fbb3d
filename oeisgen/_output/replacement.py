"""Replacing a file in one step, from a draft beside it."""

import errno
import glob
import os
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from oeisgen._output.files import Write, buffered, descriptor_of, naming, sync_file, sync_folder

if sys.platform != "win32":
    import fcntl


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
            with descriptor_of(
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
def new_draft(path: str) -> Iterator[str]:
    """The name for a draft of `path`, which `remove_dead_drafts` spares meanwhile."""
    draft = f"{_draft_prefix(path)}{os.urandom(6).hex()}.tmp"
    if sys.platform == "win32":  # which removes no open file
        yield draft
    else:
        while True:
            with descriptor_of(draft, path, os.O_WRONLY | os.O_CREAT) as descriptor:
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
                descriptor = held.enter_context(descriptor_of(draft, draft, os.O_RDWR))
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.unlink(draft)


def _version(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
