"""A digest of everything that a sequence's terms may depend on, as far as Python can tell.

It follows the class to its functions, and those to the globals, closures and modules that they
use. Code counts as it was compiled, so an edit that was never run cannot pass for the code that
ran, and comments and line numbers do not count. A library counts by name only.

Checkpoints are found by this digest: a change to what goes into it needs a new checkpoint format.
"""

import copyreg
import hashlib
import marshal
import re
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from contextlib import suppress
from dis import get_instructions
from importlib import import_module
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from oeisgen._library.registry import get, registered
from oeisgen._runs.ambient import Ambient
from oeisgen._runs.libraries import Libraries
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import DESCRIPTION

_ATOMS = frozenset({int, float, complex, str, bytes, bool, type(None), type(...)})
_BOOKKEEPING = re.compile(
    r"_abc_impl|__(module|doc|dict|weakref|firstlineno|static_attributes|annotat\w+|slotnames"
    r"|orig_bases|parameters|dataclass_\w+)__"
)
_EVER_CHANGING = ("random.", "numpy.random.", "logging.", "_io.")  # and no part of a definition
_WHOLE_NAMESPACE = frozenset({"globals", "eval", "exec"})


class Fingerprint(NamedTuple):
    digest: str
    libraries: Libraries  # which now knows the user's modules that the sequence needs
    looks_up_names: bool  # it calls `get`, and so depends on the registered classes
    imported: set[str]  # the user's modules that its functions import for themselves


def fingerprint(sequence: Sequence) -> Fingerprint:
    home = type(sequence).__module__
    walk = _Walk(Libraries(home.partition(".")[0]), set(), {})
    walk.take(type(sequence), sequence.__getstate__())
    if not walk.libraries.has_module(home):
        walk.take(Ambient.current().settings)
    if looks_up_names := {"get", "oeisgen"} <= walk.names:
        walk.take(sorted(registered().items()))
    # A title or a keyword may be mended in the middle of a run, unless the code reads it.
    for cls in [cls for _, cls in walk.seen.values() if isinstance(cls, type)]:
        if issubclass(cls, Sequence) and not walk.libraries.has_module(cls.__module__):
            walk.take(*(getattr(cls, name) for name in DESCRIPTION if name in walk.names))
    return Fingerprint(walk.hash.hexdigest()[:24], walk.libraries, looks_up_names, walk.imported)


def module_digest(name: str) -> str:
    walk = _Walk(Libraries(name.partition(".")[0]), set(), {})
    walk.take(import_module(name))
    return walk.hash.hexdigest()


class _Walk:
    def __init__(
        self, libraries: Libraries, names: set[str], seen: MutableMapping[int, tuple[int, object]]
    ) -> None:
        self.hash = hashlib.sha256()
        self.libraries = libraries
        self.names = names  # of the globals, attributes and libraries in all the code so far
        self.seen = seen  # by id, which stays unique as the object is kept
        self.imported: set[str] = set()
        self._count = 0

    def take(self, *values: object) -> None:
        pending: list[Any] = list(values)
        while pending:
            value = pending.pop()
            if type(value) in _ATOMS:
                self.hash.update(marshal.dumps(value, 2))
                continue
            # Whether two equal tuples are one object is the interpreter's whim.
            if type(value) not in (tuple, frozenset, CodeType):
                if id(value) in self.seen:
                    pending += ("again", self.seen[id(value)][0])
                    continue
                self.seen[id(value)] = self._count, value
                self._count += 1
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
        if isinstance(value, set | frozenset):
            return kind, *sorted(map(self._digest_alone, value))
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
        walk = _Walk(self.libraries, self.names, ChainMap({}, self.seen))
        walk.imported, walk._count = self.imported, self._count
        walk.take(member)
        return walk.hash.digest()

    def _function(self, function: FunctionType) -> Iterator[object]:
        author = function.__globals__.get("__name__")
        if self.libraries.has_module(author):
            self.names.update(("get", "oeisgen") if function is get else ())
            if hasattr(function, "__wrapped__") and not self.libraries.has_module(
                function.__module__
            ):
                yield function.__wrapped__
                if str(author).startswith("oeisgen."):  # whose wrappers may change
                    return
            yield _library_name(function)
            if "<locals>" not in function.__code__.co_qualname:
                return
        else:
            yield function.__code__, function.__defaults__, function.__kwdefaults__, vars(function)
            yield from self._used_globals(function)
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # not yet assigned
                yield cell.cell_contents

    def _used_globals(self, function: FunctionType) -> Iterator[object]:
        namespace, codes = function.__globals__, [function.__code__]
        package, module = namespace.get("__package__"), ""
        for code in codes:
            codes += (constant for constant in code.co_consts if type(constant) is CodeType)
            self.names.update(code.co_names)
            for instruction in get_instructions(code):
                name = instruction.argval
                if instruction.opname == "IMPORT_NAME":
                    yield from self._imports(module := name, package)
                elif instruction.opname == "IMPORT_FROM":  # which may name a module too
                    yield from self._imports(f"{module}.{name}".lstrip("."), package)
                elif instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                    if name in namespace:
                        yield namespace[name]
                    elif name in _WHOLE_NAMESPACE:
                        yield _without_dunders(namespace)

    def _imports(self, name: str, package: str | None) -> Iterator[ModuleType]:
        """A user's module that a function imports for itself, absolutely or from its package."""
        for full_name in (name, f"{package}.{name}".rstrip("."))[: 2 if package else 1]:
            with suppress(Exception):
                if not self.libraries.would_import(full_name.partition(".")[0]):
                    yield import_module(full_name)
                    self.imported.add(full_name)

    def _class(self, cls: type) -> Iterable[object]:
        # sympy makes Function("f") a class of no module.
        if cls.__module__ is None or self.libraries.has_module(cls.__module__):
            return [_library_name(cls)]
        ignored = DESCRIPTION if issubclass(cls, Sequence) else ()
        members = sorted(
            (name, member)
            for name, member in vars(cls).items()
            if name not in ignored and not _BOOKKEEPING.fullmatch(name)
        )
        return cls.__name__, cls.__bases__, *members

    def _module(self, module: ModuleType) -> Iterable[object]:
        if self.libraries.has_module(module.__name__):
            self.names.add(module.__name__)
            return [module.__name__]
        return "module", _without_dunders(vars(module))

    def _instance(self, value: Any) -> Iterator[object]:
        yield type(value)
        if place := self.libraries.name_of(value):  # which may fill up, as a sieve does
            yield place[1]
        elif isinstance(value, property):
            yield value.fget, value.fset
        elif isinstance(value, BuiltinFunctionType):
            yield value.__name__
            yield None if isinstance(value.__self__, ModuleType) else value.__self__
        elif isinstance(value, MethodType):
            yield value.__func__, value.__self__
        elif hasattr(type(value), "__get__") and hasattr(value, "__wrapped__"):
            yield value.__wrapped__  # as in a staticmethod or a cache
        elif hasattr(type(value), "__get__") and hasattr(value, "func"):
            yield value.func, getattr(value, "args", None), getattr(value, "keywords", None)
        elif not f"{type(value).__module__}.".startswith(_EVER_CHANGING):
            yield _content(value)


def _content(value: Any) -> object:
    """What pickling would keep, or else what it prints as. A lock has neither."""
    with suppress(Exception):
        reduce = copyreg.dispatch_table.get(type(value))
        recipe: Any = reduce(value) if reduce else value.__reduce_ex__(4)
        if isinstance(recipe, str):
            return recipe
        return *recipe[:3], *(list(items or ()) for items in recipe[3:5])
    if isinstance(value, Mapping | memoryview):
        return dict(value) if isinstance(value, Mapping) else bytes(value)
    text = "" if " at 0x" in repr(value) else repr(value)
    return text, str(value.modulus()) if hasattr(value, "modulus") else None


def _without_dunders(namespace: dict[str, object]) -> tuple[object, ...]:
    return tuple(sorted(pair for pair in namespace.items() if not pair[0].startswith("__")))


def _library_name(value: Any) -> str:
    """Without the module, which a library may change."""
    return f"{str(value.__module__).partition('.')[0]} {value.__qualname__}"
