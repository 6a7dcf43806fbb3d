"""The public names, arguments and flags. One may be added to the stored list, but never removed."""

import inspect
from importlib import import_module

import click

import oeisgen
from oeisgen._cli import app

MODELS = ("dice", "dicewars", "divisibility", "risk")


def python_surface(prefix, owner, names):
    for name in names:
        value = getattr(owner, name, None)
        is_function = inspect.isfunction(value)
        yield f"{prefix}.{name}"
        if is_function:
            yield from (f"{prefix}.{name}({each})" for each in inspect.signature(value).parameters)
        elif isinstance(value, type) and not issubclass(value, Exception):
            members = {*vars(value), *inspect.get_annotations(value)}
            if value is oeisgen.Sequence:
                members.update(dir(value), ["offset"])
            public = (member for member in members if not member.startswith("_"))
            yield from python_surface(f"{prefix}.{name}", value, public)


def command_surface(prefix, command):
    for option in command.params:
        yield from (f"{prefix} {flag}" for flag in option.opts if flag.startswith("-"))
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from command_surface(f"{prefix} {name}", command.get_command(None, name))


def surface():
    yield from python_surface("oeisgen", oeisgen, oeisgen.__all__)
    yield from (f"oeisgen.{name}" for name in oeisgen.names())
    for module in map(import_module, (f"oeisgen.models.{name}" for name in MODELS)):
        yield from python_surface(module.__name__, module, module.__all__)
    yield from python_surface("oeisgen.transforms", oeisgen.transforms, oeisgen.transforms.__all__)
    yield from command_surface("oeisgen", app._oeisgen)


def test_the_public_surface_is_the_stored_one(root):
    stored = (root / "tests" / "stored" / "surface.txt").read_text().splitlines()
    assert {line for line in surface() if not line.endswith("(self)")} == set(stored)
