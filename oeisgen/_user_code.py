"""Exceptions from a user's code, told with their place and without oeisgen's own frames."""

import os

from oeisgen._errors import DefinitionError, HookError, LimitError

FAILURES = (Exception, SystemExit)  # a call of sys.exit must not pass for success

_PACKAGE = os.path.dirname(__file__) + os.sep


def blame(error: BaseException, culprit: str) -> BaseException:
    """What to raise for an exception that came out of `culprit`, such as "A000290: term(3)"."""
    speaks_for_itself = (HookError, DefinitionError, LimitError, MemoryError)
    if not isinstance(error, FAILURES) or isinstance(error, speaks_for_itself):
        return error
    import traceback

    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not _is_ours(frame.filename)]
    try:
        reason = str(error).partition("\n")[0]
    except ValueError:  # it holds an integer of over 4300 digits
        reason = ""
    message = f"{culprit} raised {type(error).__name__}{f': {reason}' if reason else ''}"
    blamed = HookError(message, "".join(report.format()).rstrip(), type(error).__name__)
    blamed.__cause__ = error
    return blamed


def _is_ours(file: str) -> bool:
    return file.startswith((_PACKAGE, "<frozen importlib"))
