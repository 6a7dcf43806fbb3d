"""The text of a function that has no file to itself, with its imports and helpers."""

import ast
import inspect
import sys
from textwrap import dedent
from types import ModuleType
from typing import Any

from oeisgen._programs.python_function import AnyFunction

_LONGEST_CONSTANT = 1000  # characters


def listing_of(function: AnyFunction) -> str | None:
    """None unless the text would run by itself."""
    listing = _Listing()
    try:
        listing.take_function(inspect.unwrap(function).__name__, function)
    except (AttributeError, OSError, SyntaxError, TypeError, ValueError):
        return None
    return "\n".join([*sorted(listing.imports), *listing.definitions])


class _Listing:
    def __init__(self) -> None:
        self.imports, self.definitions, self._names = set[str](), list[str](), set[str]()

    def take_function(self, name: str, function: Any) -> None:
        inner = inspect.unwrap(function)
        source = dedent(inspect.getsource(inner)).rstrip()
        tree = ast.parse(source).body[0]
        if not isinstance(tree, ast.FunctionDef) or tree.name != name:
            raise ValueError(name)
        self._names.add(name)
        scope = inner.__globals__ | inspect.getclosurevars(inner).nonlocals
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        own = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                own.add(node.id)
            elif isinstance(node, ast.Global | ast.Nonlocal):
                raise ValueError(name)
        for other in sorted((used - own) & scope.keys()):
            if other not in self._names:
                self._take(other, scope[other], inner.__module__)
        self.definitions.append(source)

    def _take(self, name: str, value: Any, home: str) -> None:
        self._names.add(name)
        if isinstance(value, ModuleType):
            self.imports.add(_as(f"import {value.__name__}", value.__name__, name))
        elif getattr(value, "__module__", None) == home:
            self.take_function(name, value)
        elif callable(value):
            package = str(value.__module__).partition(".")[0].lstrip("_")
            is_exported = getattr(sys.modules.get(package), value.__name__, None) is value
            module = package if is_exported else value.__module__
            self.imports.add(_as(f"from {module} import {value.__name__}", value.__name__, name))
        elif len(text := repr(value)) <= _LONGEST_CONSTANT and ast.literal_eval(text) == value:
            self.definitions.append(f"{name} = {text}")
        else:
            raise ValueError(name)


def _as(statement: str, imported: str, name: str) -> str:
    return statement if imported == name else f"{statement} as {name}"
