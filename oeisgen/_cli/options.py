"""Options that several commands share."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from oeisgen._deadline import checked_time_limit
from oeisgen._errors import UsageError
from oeisgen._numbers.integers import from_decimal
from oeisgen._output.standard import reserved_standard_output

Decorated = TypeVar("Decorated", bound=Callable[..., object])

_MAX_BITS = 10**6


class Integer(click.ParamType):  # type: ignore[type-arg, unused-ignore]  # generic in newer click
    """An integer, also written as 10^6, 10**6, 1e6 or 1_000_000."""

    name = "integer"

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> int:
        text = str(value).strip().replace("_", "")
        match = re.fullmatch(r"([-+]?)([0-9]+)(?:(\^|\*\*|[eE])([0-9]+))?", text)
        if not match:
            self.fail(f"{value!r} is not an integer such as 1000 or 1e6", param, ctx)
        sign, digits, operator, power = match.groups("1")
        number, exponent = from_decimal(digits), from_decimal(power)
        factor, base = (number, 10) if operator in "eE" else (1, number)
        if exponent * (base.bit_length() - 1) > _MAX_BITS:
            self.fail(f"{value} is too large: the limit is about {_MAX_BITS} bits", param, ctx)
        return (-1 if sign == "-" else 1) * factor * int(base**exponent)


class _Duration(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """Seconds, also written as 30m, 8h or 2d."""

    name = "duration"

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        try:
            return checked_time_limit(str(value))
        except UsageError as error:
            self.fail(str(error), param, ctx)


def _with_home(path: str) -> str:
    is_home = path[:2] in ("~", "~/", f"~{os.sep}") and not os.path.lexists("~")
    return os.path.expanduser(path) if is_home else path


def expand_home_in_paths(command: click.Command) -> None:
    """cmd.exe leaves ~ to the program, as every shell does in --output=~/b.txt."""
    for param in command.params:
        takes_path = re.search("PATH|FILE|DIR|SEQ", param.metavar or param.human_readable_name)
        if takes_path and param.type is click.STRING:
            param.type = click.types.convert_type(_with_home)


def _only_once(ctx: click.Context, param: click.Parameter, values: tuple[int, ...]) -> int | None:
    if len(values) > 1:
        raise click.UsageError(f"{param.opts[-1]} is given twice", ctx)
    return values[0] if values else None


def integer_option(*names: str, metavar: str, help: str) -> Callable[[Decorated], Decorated]:
    return click.option(
        *names, type=Integer(), metavar=metavar, multiple=True, callback=_only_once, help=help
    )


def range_options(function: Decorated) -> Decorated:
    for option in (
        integer_option("--rows", metavar="R", help="End with row or antidiagonal R."),
        integer_option("--count", metavar="C", help="Give C terms."),
        integer_option("--n", metavar="N", help="End with index N."),
    ):
        function = option(function)
    return function


def time_limit_option(default: float | None, help: str) -> Callable[[Decorated], Decorated]:
    return click.option(
        "--time-limit",
        type=_Duration(),
        default=default,
        metavar="TIME",
        help=help,
    )


def format_option(*formats: str) -> Callable[[Decorated], Decorated]:
    choice = click.Choice(formats, case_sensitive=False)
    help = f"{formats[0]} (the default), {', '.join(formats[1:-1])}".rstrip(", ")
    return click.option(
        "--format",
        "form",
        type=choice,
        default=formats[0],
        metavar="FORMAT",
        help=f"Print {help} or {formats[-1]}.",
    )


def jobs_option(function: Decorated) -> Decorated:
    option = integer_option(
        "-j", "--jobs", metavar="N", help="Use N processes; 0 means one for each core."
    )
    return option(function)


def correcting_option(function: Decorated) -> Decorated:
    help = "Go on where an entry or b-file at hand differs, and list those terms."
    return click.option("--correcting", is_flag=True, help=help)(cache_options(function))


def cache_option(function: Decorated) -> Decorated:
    help = "The folder for fetched files; or set OEISGEN_CACHE."
    return click.option("--cache", metavar="DIR", help=help)(function)


def cache_options(function: Decorated) -> Decorated:
    clone = click.option(
        "--oeisdata", metavar="DIR", help="A clone of oeis/oeisdata; or set OEISGEN_OEISDATA."
    )
    return clone(cache_option(function))


def _load(ctx: click.Context, param: click.Parameter, paths: tuple[str, ...]) -> None:
    from oeisgen._library.registry import load_or_refuse, load_project

    if not ctx.resilient_parsing:  # completing a word must run nothing
        # Click has printed any help by now, and from here on a user's code may run.
        ctx.find_root().with_resource(reserved_standard_output(until_exit=ctx.obj))
        load_project(Path.cwd())
        for path in paths:
            load_or_refuse(path)


def load_option(target: Decorated) -> Decorated:
    option = click.option(
        "--load",
        metavar="FILE",
        multiple=True,
        callback=_load,
        expose_value=False,
        help="Make this .py or .gp file's sequences known by name; may be repeated.",
    )
    return option(target)


def debug_option(target: Decorated) -> Decorated:
    option = click.option("--debug", is_flag=True, expose_value=False, help="Show tracebacks.")
    return option(target)
