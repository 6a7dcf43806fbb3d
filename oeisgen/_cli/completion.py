"""Shell completion of sequence names and paths, by what a parameter is called in the help."""

import re

import click
from click.shell_completion import CompletionItem

from oeisgen._builtin.shipped import topics
from oeisgen._plots.plots import GAMES


class _Completing(click.types.StringParamType):
    def __init__(self, names: list[str]) -> None:
        self._names = names

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        """Only built-in names, since completing a word must run nobody's code."""
        matches = [name for name in self._names if name.lower().startswith(incomplete.lower())]
        return list(map(CompletionItem, matches)) or [CompletionItem(incomplete, type="file")]


def add_completion(command: click.Command) -> None:
    for parameter in command.params:
        shown = parameter.metavar or (parameter.name or "").upper()
        if parameter.type is click.STRING and re.search("SEQ|FILE|PATH|DIR", shown):
            parameter.type = _Completing(
                sorted(topics()) * ("SEQ" in shown) + [*GAMES] * ("GAME" in shown)
            )
