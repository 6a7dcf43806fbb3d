"""The command group, and the one place where errors become a line and an exit status."""

import os
import re
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module

import click

from oeisgen import __version__
from oeisgen._cli.options import debug_option, expand_home_in_paths, load_option
from oeisgen._cli.printing import tell
from oeisgen._deadline import breaking_off_terms
from oeisgen._errors import HookError, OeisgenError, UnknownSequenceError, UsageError

_JOBS = {
    "Compute and submit": {
        "b-file": "Write a sequence's b-file.",
        "entry": "Print a new entry, or an edit of one that exists.",
        "terms": "Print some terms.",
        "convert": "Make a b-file from terms that another program saved.",
    },
    "Check": {
        "check": "Check b-files and entries, with their formulas.",
        "verify": "Test a generator against published terms, or a formula.",
    },
    "Explore": {
        "lookup": "Find terms in the OEIS, offline.",
        "guess": "Look for a formula that fits the terms.",
        "plot": "Draw sequences or games.",
        "odds": "Give the odds in Risk, Dicewars and die sums.",
        "list": "List the known sequences.",
    },
    "Get OEIS data": {
        "fetch": "Download entries and b-files into the cache.",
        "index": "Build the index that lookup searches.",
    },
}
_COMMANDS = [name for commands in _JOBS.values() for name in commands]
_MODULES = {"b-file": "bfile", "list": "listing"}  # the others have their command's name
_WITHOUT_SEQUENCES = ("fetch", "index", "odds")
_EPILOG = """`oeisgen COMMAND --help` gives a command's options and examples.

\b
For completion in bash, put this in ~/.bashrc (for zsh, use zsh_source):
  eval "$(_OEISGEN_COMPLETE=bash_source oeisgen)"
"""


class _Stopped(BaseException):
    """Ctrl-C or a termination signal, in a form that click leaves alone."""

    def __init__(self, number: int) -> None:
        self.status = 128 + number


@cache
def _load(name: str) -> click.Command:
    command: click.Command = import_module(f"oeisgen._cli.{_MODULES.get(name, name)}").command
    command = debug_option(command if name in _WITHOUT_SEQUENCES else load_option(command))
    if "_OEISGEN_COMPLETE" in os.environ:  # the shell is asking
        import_module("oeisgen._cli.completion").add_completion(command)
    expand_home_in_paths(command)
    return command


class _Commands(click.Group):
    """Imports a command only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in _COMMANDS else None

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        for job, commands in _JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), text) for name, text in commands.items()])
        click.Command.format_options(self, ctx, formatter)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            ctx.fail(f"no command {args[0]!r}; the commands are {', '.join(_COMMANDS)}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt as interrupt:
            stopped = _Stopped(signal.SIGINT)
            stopped.__notes__ = getattr(interrupt, "__notes__", [])
            raise stopped from interrupt
        except BrokenPipeError:
            return 0


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]}, epilog=_EPILOG
)
@click.version_option(__version__, prog_name="oeisgen", message="%(prog)s %(version)s")
@debug_option
def _oeisgen() -> None:
    """Compute OEIS sequences exactly, write their b-files and entries, and check them.

    \b
    Examples:
      oeisgen b-file A390860 --n 1000
      oeisgen b-file "a(n) = Sum_{d|n} d*phi(d)" --name A057660
      oeisgen b-file prog.gp --jobs 4 --time-limit 8h
      oeisgen entry A390860 --edit --b-file b390860.txt --author "Your Name"
      oeisgen check b390860.txt A390860.seq
    """


def run(arguments: list[str], ends_process: bool = False) -> int:
    """Run a command, and return its exit status.

    If it `ends_process`, standard output stays reserved, since a user's code may print at exit.
    """
    try:
        with _stopping_on_termination(), breaking_off_terms():
            return _oeisgen.main(arguments, "oeisgen", standalone_mode=False, obj=ends_process) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except (Exception, _Stopped) as error:
        if "--debug" in arguments:
            traceback.print_exc()
        elif isinstance(error, HookError) and error.traceback:
            tell(error.traceback)
        message, status = _outcome(error)
        tell("; ".join([f"oeisgen: {message}", *getattr(error, "__notes__", [])]))
        return status
    finally:
        _abandon_unwritable_output()


def _outcome(error: BaseException) -> tuple[str, int]:
    match error:
        case _Stopped():
            return "interrupted", error.status
        case click.Abort():
            return "interrupted", 130
        case click.UsageError(ctx=click.Context(command_path=command)):
            message = error.format_message().rstrip(".")
            return f"error: {message}{_likely_slip(message)} (see `{command} --help`)", 2
        case click.ClickException():
            return f"error: {error.format_message()}", 2
        case UsageError() | UnknownSequenceError() | OSError():
            return f"error: {error}", 2
        case OeisgenError():
            return f"error: {error}", 1
        case MemoryError():
            return "error: out of memory; ask for a smaller range", 2
    return f"internal error: {error!r}; --debug shows where", 1


def _likely_slip(message: str) -> str:
    if re.match(r"Got unexpected extra argument \([0-9e^]+\)|No such option:? '?-n\b", message):
        return "; a range is given as in --n 1000"
    if message.startswith("Got unexpected extra argument"):
        return "; a formula, or a value with spaces, needs quotes"
    return ""


@contextmanager
def _stopping_on_termination() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into an exception, so that temporary files are removed."""

    def stop(number: int, frame: object) -> None:
        raise _Stopped(number)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    ours = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in ours:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)


def _abandon_unwritable_output() -> None:
    """Keep Python from reporting a closed pipe or a full disk once more as it exits."""
    for stream in filter(None, (sys.stdout, sys.__stdout__, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
