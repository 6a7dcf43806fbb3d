"""A digest of everything that a sequence's terms may depend on, as far as Python can tell.

It follows the class to its functions, and those to the globals, closures and modules that they
use. Code counts as it was compiled, so an edit that was never run cannot pass for the code that
ran, and comments and line numbers do not count. A library counts by name only.

Checkpoints are found by this digest: a change to what goes into it needs a new checkpoint format.
"""

import hashlib
import marshal
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from oeisgen._sequence.ambient import Ambient
from oeisgen._sequence.base import DESCRIPTION, Sequence

_ATOMS = frozenset({int, float, complex, str, bytes, bool, type(None), type(...)})
_BOOKKEEPING = re.compile(
    r"_abc_impl|__(module|doc|dict|weakref|firstlineno|static_attributes|annotat\w+|slotnames"
    r"|orig_bases|parameters|dataclass_\w+)__"
)
_EVER_CHANGING = ("random.", "numpy.random.", "os.", "logging.")  # and no part of a definition
_WHOLE_NAMESPACE = frozenset({"globals", "eval", "exec"})


class Fingerprint(NamedTuple):
    digest: str
    modules: list[ModuleType]  # the user's own, which a worker may not be able to import


def fingerprint(sequence: Sequence) -> Fingerprint:
    walk = _Walk(type(sequence).__module__.partition(".")[0])
    walk.take(type(sequence), sequence.__getstate__())
    if not walk.is_library(type(sequence).__module__):
        walk.take(Ambient.current().precisions)
    # A title or a keyword may be mended in the middle of a run, unless the code reads it.
    walk.take(*(getattr(sequence, name) for name in DESCRIPTION if name in walk.names))
    return Fingerprint(walk.hash.hexdigest()[:24], list(walk.modules.values()))


class _Walk:
    def __init__(self, home: str) -> None:
        self.hash = hashlib.sha256()
        self.names: set[str] = set()  # of the globals and attributes in all the code so far
        self.modules: dict[str, ModuleType] = {}
        self._home = home  # the sequence's package, which is no library even if installed
        self._seen: dict[int, tuple[int, object]] = {}  # the object is kept, and so is its id

    def take(self, *values: object) -> None:
        pending: list[Any] = list(values)
        while pending:
            value = pending.pop()
            if type(value) in _ATOMS:
                self.hash.update(marshal.dumps(value, 2))
                continue
            # Whether two equal tuples are one object is the interpreter's whim.
            if type(value) not in (tuple, frozenset, CodeType):
                if id(value) in self._seen:
                    pending += ("again", self._seen[id(value)][0])
                    continue
                self._seen[id(value)] = len(self._seen), value
            parts = list(self._parts(value))
            self.hash.update(b"(%d" % len(parts))
            if _ATOMS.issuperset(map(type, parts)):
                self.hash.update(marshal.dumps(parts, 2))
            else:
                pending += parts

    def _parts(self, value: Any) -> Iterable[object]:
        kind = type(value)
        if kind in (tuple, list):
            return kind.__name__, *value
        if kind is dict:
            return "dict", *value, *value.values()
        if kind in (set, frozenset):
            return kind.__name__, *sorted(map(self._digest_alone, value))
        if kind is CodeType:
            signature = value.co_argcount, value.co_kwonlyargcount, value.co_varnames
            code = value.co_code, value.co_exceptiontable, value.co_consts, value.co_names
            return *signature, *code, value.co_flags
        if kind is FunctionType:
            return self._function(value)
        if isinstance(value, type):
            return self._class(value)
        return self._module(value) if isinstance(value, ModuleType) else self._instance(value)

    def _digest_alone(self, member: Any) -> bytes:
        """For sorting a set, whose own order differs from run to run."""
        if type(member) in _ATOMS:
            return marshal.dumps(member, 2)
        walk = _Walk(self._home)
        walk.modules, walk.names, walk._seen = self.modules, self.names, _Overlay(self._seen)
        walk.take(member)
        return walk.hash.digest()

    def _function(self, function: FunctionType) -> Iterator[object]:
        if self.is_library(function.__globals__.get("__name__")):
            if hasattr(function, "__wrapped__") and not self.is_library(function.__module__):
                yield function.__wrapped__
                if _is_ours(function.__globals__["__name__"]):
                    return
            yield _name_of(function)
            if "<locals>" not in function.__code__.co_qualname:
                return
        else:
            yield function.__code__, function.__defaults__, function.__kwdefaults__, vars(function)
            yield from self._used_globals(function)
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # not yet assigned
                yield cell.cell_contents

    def _used_globals(self, function: FunctionType) -> Iterator[object]:
        from dis import get_instructions

        namespace, codes = function.__globals__, [function.__code__]
        for code in codes:
            codes += (constant for constant in code.co_consts if type(constant) is CodeType)
            self.names.update(code.co_names)
            for instruction in get_instructions(code):
                name = instruction.argval
                if instruction.opname == "IMPORT_NAME":
                    yield from self._imported(name, namespace.get("__package__"))
                elif instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                    if name in namespace:
                        yield namespace[name]
                    elif name in _WHOLE_NAMESPACE:
                        yield _without_dunders(namespace)

    def _imported(self, name: str, package: str | None) -> Iterator[ModuleType]:
        """A user's module that a function imports for itself, absolutely or from its package."""
        for full_name in (name, f"{package}.{name}".rstrip("."))[: 2 if package else 1]:
            with suppress(Exception):
                spec = find_spec(top := full_name.partition(".")[0])
                if spec and (top == self._home or not _is_installed(spec.origin or os.curdir)):
                    yield import_module(full_name)

    def _class(self, cls: type) -> Iterable[object]:
        if self.is_library(cls.__module__):
            return [_name_of(cls)]
        ignored = DESCRIPTION if issubclass(cls, Sequence) else ()
        members = sorted(
            (name, member)
            for name, member in vars(cls).items()
            if name not in ignored and not _BOOKKEEPING.fullmatch(name)
        )
        return cls.__name__, cls.__bases__, *members

    def _module(self, module: ModuleType) -> Iterable[object]:
        if self.is_library(module.__name__):
            return [module.__name__]
        return "module", _without_dunders(vars(module))

    def _instance(self, value: Any) -> Iterator[object]:
        yield type(value)
        if isinstance(value, property):
            yield value.fget
        elif isinstance(value, BuiltinFunctionType):
            yield value.__name__
            yield None if isinstance(value.__self__, ModuleType) else value.__self__
        elif hasattr(type(value), "__get__") and hasattr(value, "__wrapped__"):
            yield value.__wrapped__  # as in a staticmethod or a cache
        elif hasattr(type(value), "__get__") and hasattr(value, "func"):
            yield value.func, getattr(value, "args", None), getattr(value, "keywords", None)
        elif type(value).__name__ == "method":
            yield value.__func__, value.__self__
        elif not f"{type(value).__module__}.".startswith(_EVER_CHANGING):
            yield from _content(value)

    def is_library(self, name: str | None) -> bool:
        module = sys.modules.get(name or "")
        if module is None or name is None:
            return False
        file = getattr(module, "__file__", None)
        if _is_ours(name) or name in sys.builtin_module_names:
            return True
        if name.partition(".")[0] != self._home and name != "__main__":
            if file is None and not hasattr(module, "__path__"):
                return name.partition(".")[0] in sys.stdlib_module_names
            if _is_installed(file or next(iter(module.__path__), os.curdir)):
                return True
        self.modules[name] = module
        return False


class _Overlay(dict[int, tuple[int, object]]):
    """What was seen before a set, to which each member adds only for itself."""

    def __init__(self, below: dict[int, tuple[int, object]]) -> None:
        self._below = below

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or key in self._below

    def __missing__(self, key: int) -> tuple[int, object]:
        return self._below[key]


def _content(value: Any) -> Iterator[object]:
    """What pickling would keep. Failing that, a number's text; a lock or an open file has none."""
    try:
        recipe = value.__reduce_ex__(4)
        if isinstance(recipe, str):
            yield recipe
        else:
            yield from (*recipe[1:3], *(list(items or ()) for items in recipe[3:5]))
    except Exception:
        if type(value).__module__.startswith("flint") or type(value).__name__ == "mappingproxy":
            yield dict(value) if hasattr(value, "keys") else repr(value)


def _without_dunders(namespace: dict[str, object]) -> tuple[object, ...]:
    return tuple(sorted(pair for pair in namespace.items() if not pair[0].startswith("__")))


def _name_of(value: Any) -> str:
    """Without the module, which a library may change."""
    return f"{str(value.__module__).partition('.')[0]} {value.__qualname__}"


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "oeisgen"


def _is_installed(path: str) -> bool:
    return path in ("built-in", "frozen") or os.path.realpath(path).startswith(_library_folders())


@cache
def _library_folders() -> tuple[str, ...]:
    import site

    standard = os.path.dirname(os.__file__)
    extensions = os.path.join(sys.base_prefix, "DLLs")
    folders = (standard, extensions, *site.getsitepackages(), site.getusersitepackages())
    return tuple(os.path.join(os.path.realpath(folder), "") for folder in folders)
