"""A child process that ends with its owner, however that ends, and takes its own children along."""

import os
import signal
import sys
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import IO, NamedTuple

from oeisgen._deadline import check_clock
from oeisgen._errors import HookError
from oeisgen._findings import one_line

# It leads the child's process group. Its input closes when we die, even of kill -9.
_GUARDIAN = ("/bin/sh", "-c", "trap '' INT TERM HUP; read _; kill -s KILL 0")
_POLL_SECONDS = 0.05
_LINGERING_POLLS = 40  # of silence, after it has ended and left its output open
_CHUNK = 2**16  # bytes
_CHUNKS_AHEAD = 16
_PIPE_SIZE = 2**20  # bytes
_PLAIN_TERMINAL = {"TERM": "dumb", "NO_COLOR": "1"}
_TAIL = 400  # bytes of standard error


class Setting(NamedTuple):
    """Where a child runs, and under what limit on its memory and on each file that it writes."""

    folder: str | None = None
    most_bytes: int | None = None
    prints_at_once: bool = False  # to a terminal, since C and Python hold lines back from a pipe


class Child:
    """Waiting for it heeds `check_clock`. Starting it may raise OSError."""

    def __init__(self, arguments: Sequence[str], setting: Setting, has_input: bool = False) -> None:
        self._processes: list[Popen[bytes]] = []
        self._output, self._errors = _Output(), bytearray()
        self._owner, self._is_survived = os.getpid(), False
        self.close = weakref.finalize(self, _end, self._processes, self._output, self._owner)
        ours, theirs = _terminal() if setting.prints_at_once else _pipe()
        _in_a_thread(self._output.fill_from, ours)
        try:
            self._process = self._start(arguments, setting, has_input, theirs)
        except BaseException:
            self.close()
            raise
        finally:
            os.close(theirs)
        self._error_reader = _in_a_thread(_keep_tail, self._process.stderr, self._errors)

    @property
    def is_running(self) -> bool:
        """And is ours: a fork has only a copy of this object."""
        return os.getpid() == self._owner and self._process.poll() is None

    def send(self, data: bytes) -> None:
        """If it has died, the next `read` shows that."""
        with suppress(OSError, ValueError):
            unsent = memoryview(data)
            while unsent and self._process.stdin:
                unsent = unsent[self._process.stdin.write(unsent) :]

    def read(self, is_complete: bool = False) -> bytes:
        """Whatever it has printed; nothing only at the end.

        A process that it has left behind may hold the pipe open for ever. That is a `fault`, unless
        the output `is_complete`.
        """
        if os.getpid() != self._owner:
            raise HookError(
                "a forked process cannot go on with a program that its parent started; "
                "make the sequence anew after the fork"
            )
        polls = 0
        while polls < (1 if is_complete else _LINGERING_POLLS):
            check_clock()
            polls += not self.is_running
            if (chunk := self.poll()) is not None:
                return chunk
        self._is_survived = not is_complete
        return b""

    def poll(self) -> bytes | None:
        """The same, or None after a moment."""
        return self._output.take()

    def interrupt(self) -> None:
        """Not its own children, as it might take what they had printed for their result."""
        if sys.platform != "win32" and self.is_running:
            self._process.send_signal(signal.SIGINT)

    def fault(self) -> str | None:
        """Wait for its end, and tell what was wrong with that."""
        while self._process.returncode is None:
            check_clock()
            with suppress(TimeoutExpired):
                self._process.wait(_POLL_SECONDS)
        if (status := self._process.returncode) < 0:
            return f"was killed by signal {-status} ({signal.strsignal(-status)})"
        if status:
            return f"exited with status {status}"
        if self._is_survived:
            return (
                "ended before a process that it started, which may have more to print; let it wait"
            )
        return None

    def last_words(self) -> str:
        """End it, and give the end of its standard error as a clause for a message."""
        self.close()
        self._error_reader.join(1)
        lines = self._errors.decode(errors="replace").splitlines()
        words = " | ".join(one_line(line.strip()) for line in lines if line.strip())
        return f"; its standard error ends: {words}" if words else ""

    def _start(
        self, arguments: Sequence[str], setting: Setting, has_input: bool, output: int
    ) -> Popen[bytes]:
        group = None
        if sys.platform != "win32":
            guardian = Popen(_GUARDIAN, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0)
            self._processes.append(guardian)
            group = guardian.pid
        process = Popen(
            arguments,
            bufsize=0,
            stdin=PIPE if has_input else DEVNULL,
            stdout=output,
            stderr=PIPE,
            cwd=setting.folder,
            env=os.environ | _PLAIN_TERMINAL if setting.prints_at_once else None,
            process_group=group,
        )
        self._processes.append(process)
        if setting.most_bytes and sys.platform == "linux":
            import resource

            for kind in (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE):
                with suppress(OSError, ValueError):  # it has ended, or has a lower limit already
                    resource.prlimit(process.pid, kind, (setting.most_bytes, setting.most_bytes))
        return process


def _pipe() -> tuple[int, int]:
    ours, theirs = os.pipe()
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # so that a child need not wait while our reader waits for the GIL
            fcntl.fcntl(ours, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)
    return ours, theirs


def _terminal() -> tuple[int, int]:
    """One that passes bytes as they are, or else a pipe."""
    if sys.platform != "win32":
        import tty

        with suppress(OSError):
            ours, theirs = os.openpty()
            tty.setraw(theirs)
            return ours, theirs
    return _pipe()


class _Output:
    """A thread reads the pipe, as Windows cannot wait on one, and stays only a little ahead."""

    def __init__(self) -> None:
        self._chunks, self._room = SimpleQueue[bytes](), SimpleQueue[bool]()
        for _ in range(_CHUNKS_AHEAD):
            self._room.put(True)

    def fill_from(self, descriptor: int) -> None:
        with open(descriptor, "rb", buffering=0) as pipe, suppress(OSError):  # as a terminal ends
            while self._room.get() and (chunk := pipe.read(_CHUNK)):
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def take(self) -> bytes | None:
        try:
            chunk = self._chunks.get(timeout=_POLL_SECONDS)
        except Empty:
            return None
        self._room.put(True)
        if not chunk:
            self._chunks.put(chunk)  # for whoever asks again
        return chunk

    def abandon(self) -> None:
        self._room.put(False)


def _in_a_thread(job: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=job, args=arguments, daemon=True)
    thread.start()
    return thread


def _keep_tail(pipe: IO[bytes], tail: bytearray) -> None:
    with pipe:
        while chunk := pipe.read(_CHUNK):
            tail[:] = (tail + chunk)[-_TAIL:]


def _end(processes: list[Popen[bytes]], output: _Output, owner: int) -> None:
    if os.getpid() != owner:
        return
    if processes and sys.platform != "win32":
        with suppress(OSError):
            os.killpg(processes[0].pid, signal.SIGKILL)
    for process in processes:
        process.kill()
        process.wait()
        if process.stdin:
            process.stdin.close()
    output.abandon()
