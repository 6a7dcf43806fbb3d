"""Sending a fast-growing file to the disk in the background, so that its last fsync is short."""

import os
import threading
from contextlib import suppress

_STEP = 2**23  # bytes


class Flusher:
    def __init__(self, path: str) -> None:
        self._path, self._flushed = path, 0
        self._thread: threading.Thread | None = None

    def keep_up_with(self, size: int) -> None:
        if size >= self._flushed + _STEP and not (self._thread and self._thread.is_alive()):
            thread = threading.Thread(target=self._flush, daemon=True)
            thread.start()
            self._thread, self._flushed = thread, size

    def close(self) -> None:
        if self._thread:
            self._thread.join()

    def _flush(self) -> None:
        # With a descriptor of its own, it takes no error away from the writer's.
        with suppress(OSError), open(self._path, "r+b", buffering=0) as file:
            os.fsync(file.fileno())
