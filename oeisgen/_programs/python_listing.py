"""The text of a function that has no file to itself, with its imports and helpers."""

import ast
import builtins
import inspect
import sys
from textwrap import dedent
from types import ModuleType
from typing import Any

from oeisgen._programs.python_effects import changed_by, globals_read_by, names_in
from oeisgen._programs.python_function import AnyFunction
from oeisgen._sequence.settings import current_settings

_LONGEST_CONSTANT = 1000  # characters
_HABITUAL_NAMES = {"filter": "ok", "row": "row", "triangle": "T", "array": "A", "stream": "agen"}


def listing_of(function: AnyFunction, shape: str = "term") -> str | None:
    """None unless the text would give the same terms by itself. The shape names a lambda."""
    listing = _Listing()
    try:
        name = inspect.unwrap(function).__name__
        name = name if name.isidentifier() else _HABITUAL_NAMES.get(shape, "a")
        listing.take_function(name, function)
    except (AttributeError, OSError, SyntaxError, TypeError, ValueError):
        return None
    imports = sorted(listing.imports)
    with_precision = {key[0].partition(".")[0] for key in current_settings()}
    if any(package in line for package in with_precision for line in imports):
        return None
    return "\n".join([*imports, *listing.definitions])


class _Listing:
    def __init__(self) -> None:
        self.imports, self.definitions = set[str](), list[str]()
        self._values: dict[str, object] = {}  # by the names in the text

    def take_function(self, name: str, function: Any) -> None:
        inner, self._values[name] = inspect.unwrap(function), function
        source = _source_of(name, inner)
        [tree] = ast.parse(source).body
        if any(isinstance(node, ast.Global | ast.Nonlocal) for node in ast.walk(tree)):
            raise ValueError(name)
        scope = inner.__globals__ | inspect.getclosurevars(inner).nonlocals
        used = globals_read_by(tree) - _bound_within(tree)
        if unknown := used - scope.keys() - vars(builtins).keys():
            raise ValueError(unknown)
        for other in sorted(used & scope.keys()):
            if other in self._values:
                if self._values[other] is not scope[other]:  # one name for two things
                    raise ValueError(other)
            elif _is_filled(other, scope[other], tree):
                self._values[other] = scope[other]
                self.definitions.append(_first_assignment(other, inner))
            else:
                self._take(other, scope[other], inner.__module__)
        self.definitions.append(source)

    def _take(self, name: str, value: Any, home: str) -> None:
        self._values[name] = value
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


def _source_of(name: str, function: Any) -> str:
    if not inspect.isfunction(function):
        raise TypeError(name)
    if function.__name__ == name:
        return dedent(inspect.getsource(function)).rstrip()
    if function.__name__ != "<lambda>":
        raise ValueError(name)
    line, nodes = function.__code__.co_firstlineno, ast.walk(_whole_file(function))
    [only] = (node for node in nodes if isinstance(node, ast.Lambda) and node.lineno == line)
    return f"{name} = {ast.unparse(only)}"


def _is_filled(name: str, value: object, function: ast.stmt) -> bool:
    return isinstance(value, dict | list | set) and name in changed_by(function, {})


def _first_assignment(name: str, function: Any) -> str:
    """That of a memo, which has been filled since. It must stand in the function's file or cell."""
    statements = [n for n in _whole_file(function).body if not isinstance(n, ast.FunctionDef)]
    [only] = (node for node in statements if name in changed_by(node, {}))
    if not isinstance(only, ast.Assign) or names_in(only) - {name} - vars(builtins).keys():
        raise ValueError(name)
    return ast.unparse(only)


def _whole_file(function: Any) -> ast.Module:
    return ast.parse("".join(inspect.findsource(function)[0]))


def _bound_within(tree: ast.AST) -> set[str]:
    """Otherwise than as variables: by an import, or as an inner function."""
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.alias(name, other):
                names.add(other or name.partition(".")[0])
            case ast.FunctionDef(name) | ast.ExceptHandler(name=str(name)):
                names.add(name)
    return names


def _as(statement: str, imported: str, name: str) -> str:
    return statement if imported == name else f"{statement} as {name}"
