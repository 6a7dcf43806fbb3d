"""Every error that oeisgen raises on purpose."""


class OeisgenError(Exception):
    """The base class of all oeisgen errors."""


class UsageError(OeisgenError, ValueError):
    """A call asks for something that makes no sense, such as an empty range."""


class LimitError(UsageError):
    """A request plainly cannot finish or fit; the message states the limit."""


class UnknownSequenceError(OeisgenError, LookupError):
    """No sequence has this name."""


class NoSuchTermError(OeisgenError, IndexError):
    """An index lies outside the sequence."""


class DefinitionError(OeisgenError, TypeError):
    """A sequence class is incomplete, or gave a term that is not an integer."""


class OrderError(DefinitionError):
    """A run finds that it must compute its terms in order, and begins again; this says why."""


class HookError(OeisgenError):
    """A user's code or program failed; `traceback` is that of their Python code, as text."""

    def __init__(self, message: str, traceback: str = "", kind: str = "") -> None:
        super().__init__(message, traceback, kind)
        self.traceback, self._kind = traceback, kind  # the cause itself may stay in a worker

    def __str__(self) -> str:
        return str(self.args[0])


class WorkerError(OeisgenError):
    """Workers keep dying, or cannot be reached."""


class UndecidableError(OeisgenError, TypeError):
    """`x in a` or `len(a)` has no answer that a bounded search could give."""


class MismatchError(OeisgenError):
    """A computed term or offset disagrees with a published one or with a file."""


class NothingReachedError(OeisgenError):
    """A run ended before it had a term to add, so there is no file to write."""


class FormatError(OeisgenError, ValueError):
    """A file is not what it should be; `path` and `line` say where."""

    def __init__(self, path: str, line: int | None, reason: str) -> None:
        super().__init__(path, line, reason)
        self.path, self.line, self.reason = path, line, reason

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.reason}"


class FetchError(OeisgenError):
    """A server or a clone did not give what was asked for."""


class PathError(OeisgenError, OSError):
    """A file cannot be read or written."""
