"""The options that say how a file of terms is laid out."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from oeisgen._formats.hints import Hints


def _separator(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    value = {"tab": "\t", "\\t": "\t", "space": " "}.get(value or "", value)
    if value is not None and not re.fullmatch(r'[^\w"\r\n-]', value):
        raise click.BadParameter("give one punctuation mark, or tab, or space")
    return value


def _columns(
    ctx: click.Context, param: click.Parameter, value: str | None
) -> tuple[int, ...] | None:
    if value is not None and not re.fullmatch(r"[1-9][0-9]{0,5}(,[1-9][0-9]{0,5})?", value):
        raise click.BadParameter("give one or two column numbers, counted from 1, as in 1,3")
    return None if value is None else tuple(map(int, value.split(",")))


_OPTIONS = (
    click.option(
        "--separator", metavar="CHAR", callback=_separator, help="In a file: , or tab or space."
    ),
    click.option(
        "--columns", metavar="[I,]T", callback=_columns, help="A file's columns of index and term."
    ),
    click.option(
        "--pattern", metavar="TEXT", help='The fields in a log\'s lines, as in "n={n} a(n)={a}".'
    ),
)


def file_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The command gets them all as `hints`."""

    @wraps(command)
    def with_hints(**arguments: Any) -> Any:
        hints = Hints(*(arguments.pop(field) for field in Hints._fields))
        if hints.pattern is not None and hints.given[1:]:
            raise click.UsageError(f"give either --pattern or --{hints.given[0]}")
        return command(hints=hints, **arguments)

    decorated: Callable[..., Any] = with_hints
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
