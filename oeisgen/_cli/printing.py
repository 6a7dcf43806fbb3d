"""Printing, such that a reader who has gone away does not change the exit status."""

import json
from contextlib import suppress

import click

from oeisgen._output.targets import open_output


def show(text: str) -> None:
    """Data goes to standard output, as UTF-8 with LF on every platform."""
    with suppress(BrokenPipeError), open_output("-") as write:
        write(text.encode(errors="backslashreplace") + b"\n")


def show_json(value: object) -> None:
    show(json.dumps(value, indent=2))


def tell(text: str) -> None:
    """Summaries, warnings and errors go to standard error."""
    with suppress(OSError):
        click.echo(text, err=True)
