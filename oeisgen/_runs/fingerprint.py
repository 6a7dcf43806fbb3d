"""A digest of everything that a sequence's terms may depend on, as far as Python can tell.

It follows the class to its functions, and those to the globals, closures and modules that they
use. Code counts by its syntax tree, and a library by its name.

Checkpoints are found by this digest: a change to what goes into it needs a new checkpoint format.
"""

import copyreg
import dataclasses
import gc
import hashlib
import inspect
import marshal
import os
import sys
import warnings
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from contextlib import nullcontext, suppress
from copy import copy
from dis import get_instructions
from enum import Enum
from functools import WRAPPER_ASSIGNMENTS, lru_cache, partialmethod
from importlib import import_module
from pathlib import PurePath
from types import BuiltinFunctionType, CodeType, FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any

from oeisgen._library.own_code import Libraries
from oeisgen._library.registry import get, registered
from oeisgen._runs.syntax import meaning, syntax_of
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.bytecode import codes_within
from oeisgen._sequence.definition import Recipe
from oeisgen._sequence.hooks import DESCRIPTION, ambient_for, carried_by, home_of, is_function
from oeisgen._sequence.settings import current_settings

ATOMS = frozenset({int, float, complex, str, bytes, bool, type(None), type(...)})
EVER_CHANGING = ("random.", "numpy.random.", "logging.", "_io.")  # and no part of a definition
_METHODS: tuple[Any, ...] = (FunctionType, staticmethod, classmethod, type(lru_cache(len)))
_BORROWED = (staticmethod, partialmethod, BuiltinFunctionType, type(int.__add__))  # as an operator
_ADDED_BY_LIBRARIES = (
    "_abc_impl",
    "default_assumptions",
    "_explicit_class_assumptions",
    "_prop_handler",
)
_COPIED_BY_WRAPPERS = (*WRAPPER_ASSIGNMENTS, "__annotations__", "__type_params__", "_doc")
_WHOLE_NAMESPACE = frozenset({"globals", "eval", "exec"})


class Fingerprint:
    """A walk over all that a sequence or a module can reach."""

    def __init__(self, home: str) -> None:
        self.libraries = Libraries(home.partition(".")[0])  # which learns the user's modules
        self.names: set[str] = set()  # of the globals, attributes and libraries in all the code
        self.imported: set[str] = set()  # the user's modules that functions import for themselves
        self.codes: list[tuple[CodeType, dict[str, Any]]] = []  # the user's, with their globals
        self.seen: MutableMapping[int, tuple[int, object]] = {}  # by id, so the object is kept
        self._hash, self._count, self._home = hashlib.sha256(), 0, home
        file = getattr(sys.modules.get(home), "__file__", None) or ""
        self._folder = os.path.dirname(file).rstrip(os.sep)

    @classmethod
    def of(cls, sequence: object) -> "Fingerprint":
        walk = cls(home := home_of(sequence))
        with ambient_for(sequence) or nullcontext():
            if isinstance(sequence, Recipe):
                walk.take(sequence.essence())
            else:
                walk.take(type(sequence), walk._state(sequence))
            if not walk.libraries.has_module(home):
                walk.take(current_settings())
            if walk.looks_up_names:
                walk.take(sorted(registered().items()))
            # A title or a keyword may be mended in the middle of a run, unless the code reads it.
            for kind in [kind for _, kind in walk.seen.values() if isinstance(kind, type)]:
                if issubclass(kind, Sequence) and not walk.libraries.has_module(kind.__module__):
                    walk.take(*(getattr(kind, name) for name in DESCRIPTION if name in walk.names))
        return walk

    @classmethod
    def of_module(cls, name: str) -> "Fingerprint":
        walk = cls(name)
        walk.take(import_module(name))
        return walk

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()[:24]

    @property
    def looks_up_names(self) -> bool:
        """Whether it calls `get`, and so depends on the registered classes."""
        return {"get", "oeisgen"} <= self.names

    def take(self, *values: object) -> None:
        pending: list[Any] = list(values)
        while pending:
            value = pending.pop()
            if type(value) in ATOMS:
                self._hash.update(marshal.dumps(self._atoms([value])[0], 2))
                continue
            # Whether two equal tuples are one object is the interpreter's whim.
            if type(value) not in (tuple, frozenset, CodeType):
                if id(value) in self.seen:
                    pending += ("again", self.seen[id(value)][0])
                    continue
                self.seen[id(value)] = self._count, value
                self._count += 1
            parts = list(self._parts(value))
            self._hash.update(b"(%d" % len(parts))
            if ATOMS.issuperset(map(type, parts)):
                self._hash.update(marshal.dumps(self._atoms(parts), 2))
            else:
                pending += parts

    def _state(self, sequence: object) -> object:
        slots = [name for name in getattr(sequence, "__slots__", ()) if not name.startswith("__")]
        state = sequence.__getstate__()
        return (state, *(getattr(sequence, name, None) for name in slots)) if slots else state

    def _atoms(self, atoms: list[Any]) -> list[Any]:
        """The place of the sequence's own file is no part of it."""
        if str not in map(type, atoms):
            return atoms
        return [self._without_home(atom) if type(atom) is str else atom for atom in atoms]

    def _without_home(self, text: str) -> str:
        if self._folder and (text + os.sep).startswith(self._folder + os.sep):
            return "<folder>" + text.removeprefix(self._folder)
        return "<module>" if text == self._home else text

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
            is_named = value.__module__ is None or self.libraries.has_module(value.__module__)
            return [self._library_name(value)] if is_named else self._class(value)
        return self._module(value) if isinstance(value, ModuleType) else self._instance(value)

    def _digest_alone(self, member: Any) -> bytes:
        """For sorting a set, whose own order differs from run to run."""
        if type(member) in ATOMS:
            return marshal.dumps(member, 2)
        walk = copy(self)
        walk._hash, walk.seen = hashlib.sha256(), ChainMap({}, self.seen)
        walk.take(member)
        return walk._hash.digest()

    def _function(self, function: FunctionType) -> Iterator[object]:
        author = function.__globals__.get("__name__")
        if self.libraries.has_module(author):
            self.names.update(("get", "oeisgen") if function is get else ())
            is_wrapper = hasattr(function, "__wrapped__")
            if is_wrapper and not self.libraries.has_module(function.__module__):
                yield vars(function)["__wrapped__"]
                if str(author).startswith("oeisgen."):  # whose wrappers may change
                    return
            yield self._function_name(function)
            if "<locals>" not in function.__code__.co_qualname or self._is_ours(function):
                return
        else:
            code = self._code(function.__code__)
            yield code, function.__defaults__, function.__kwdefaults__, vars(function)
            yield from self._used_globals(function.__code__, function.__globals__)
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # not yet assigned
                yield cell.cell_contents

    def _function_name(self, function: FunctionType) -> str:
        """By where it was written, since a wrapper takes the name of what it wraps."""
        return f"{_package(function.__globals__['__name__'])} {function.__code__.co_qualname}"

    def _is_ours(self, function: FunctionType) -> bool:
        return str(function.__module__).startswith("oeisgen.")

    def _code(self, code: CodeType) -> object:
        """Code whose source is not at hand counts as it was compiled."""
        syntax = syntax_of(code)
        return (syntax.place, *map(meaning, syntax.trees)) if syntax else code

    def _used_globals(self, code: CodeType, namespace: dict[str, Any]) -> Iterator[object]:
        self.codes.append((code, namespace))
        package = namespace.get("__package__")
        for operation, name in self._uses(code):
            if operation == "import":
                yield from self._imports(name, package)
            elif name in namespace:
                yield namespace[name]
            elif name in _WHOLE_NAMESPACE:
                yield _without_dunders(namespace)

    def _uses(self, code: CodeType) -> Iterable[tuple[str, str]]:
        return sorted({use for each in codes_within(code) for use in self._uses_in(each)})

    def _uses_in(self, code: CodeType) -> Iterable[tuple[str, str]]:
        self.names.update(code.co_names)
        return _imports_and_globals(code)

    def _imports(self, name: str, package: str | None) -> Iterator[ModuleType]:
        """A user's module that a function imports for itself, absolutely or from its package."""
        for full_name in (name, f"{package}.{name}".rstrip("."))[: 2 if package else 1]:
            with suppress(Exception):
                if not self.libraries.would_import(full_name.partition(".")[0]):
                    yield import_module(full_name)
                    self.imported.add(full_name)

    def _class(self, cls: type) -> Iterable[object]:
        """What Python adds to a class differs between its versions, so only the user's part."""
        ignored = {*_ADDED_BY_LIBRARIES, *(DESCRIPTION if issubclass(cls, Sequence) else ())}
        extras: list[object] = []
        if issubclass(cls, Enum):
            extras = [(name, member.value) for name, member in cls.__members__.items()]
            ignored |= {*cls.__members__, *(name for name in vars(cls) if name.endswith("_"))}
        elif issubclass(cls, tuple) and "_fields" in vars(cls):
            ignored |= {*vars(cls)["_fields"], "_make", "_replace", "_asdict"}
        elif dataclasses.is_dataclass(cls):
            extras = [_of_field(each) for each in dataclasses.fields(cls)]
            extras += (name in vars(cls) for name in ("__eq__", "__lt__"))
        if not self.libraries.has_module(type(cls).__module__):
            extras.append(type(cls))
        for name, member in sorted(vars(cls).items()):
            is_plain = not name.startswith("__") or (
                isinstance(member, _BORROWED) and name != "__new__"
            )
            if self._is_written(member) or (is_plain and name not in ignored):
                extras.append((name, member))
        return cls.__name__, cls.__bases__, *extras

    def _is_written(self, member: Any) -> bool:
        function = inspect.unwrap(member) if isinstance(member, _METHODS) else None
        if not isinstance(function, FunctionType):
            return False
        author = str(function.__globals__.get("__name__"))
        is_generated = "__create_fn__" in function.__code__.co_qualname or "namedtuple_" in author
        return not (
            is_generated or "__annotate" in function.__name__ or self.libraries.has_module(author)
        )

    def _module(self, module: ModuleType) -> Iterable[object]:
        if self.libraries.has_module(module.__name__):
            self.names.add(module.__name__)
            return [module.__name__]
        return "module", _without_dunders(vars(module))

    def _instance(self, value: Any) -> Iterator[object]:
        yield type(value)
        if place := self.libraries.name_of(value):  # which may fill up, as a sieve does
            yield self._library_object(*place)
        elif isinstance(value, Sequence) and (recipe := carried_by(value)):
            yield recipe.essence()
        elif isinstance(value, property):
            yield value.fget, value.fset
        elif isinstance(value, BuiltinFunctionType):
            yield self._built_in_name(value)
            yield None if isinstance(value.__self__, ModuleType) else value.__self__
        elif isinstance(value, MethodType):
            yield value.__func__, value.__self__
        elif hasattr(type(value), "__get__") and hasattr(value, "__wrapped__"):
            yield value.__wrapped__  # as in a staticmethod or a cache
        elif hasattr(type(value), "__get__") and hasattr(value, "func"):
            yield value.func, getattr(value, "args", None), getattr(value, "keywords", None)
        elif not f"{type(value).__module__}.".startswith(EVER_CHANGING):
            yield self._content(value)

    def _content(self, value: Any) -> object:
        if isinstance(value, PurePath | Enum):
            return str(value) if isinstance(value, PurePath) else value.name
        if isinstance(value, GeneratorType) and (frame := value.gi_frame):
            code, variables = value.gi_code, sorted(frame.f_locals.items())
            if self.libraries.has_module(frame.f_globals.get("__name__")):
                return code.co_qualname, variables
            return self._code(code), variables, *self._used_globals(code, frame.f_globals)
        if isinstance(parts := reduced(value), tuple):
            if len(parts) > 2 and type(parts[2]) is dict:
                state = {k: v for k, v in parts[2].items() if k not in _COPIED_BY_WRAPPERS}
                parts = *parts[:2], state, *parts[3:]
            # sympy's objects are made from their arguments; the rest is caches and seeded hashes.
            is_sympy = str(type(value).__module__).startswith("sympy.") and len(parts[1]) > 1
            return parts[:2] if is_sympy and parts[0].__name__.startswith("__newobj") else parts
        # It has no content to show, but may hold a function of the user's, as cmp_to_key does.
        referents = gc.get_referents(value)
        held = [each for each in referents if is_function(each) or _draws_values(each)]
        return parts or outside_of(value), [each for each in held if not isinstance(each, type)]

    def _library_name(self, value: Any) -> str:
        """Without the inner module, which a library may change."""
        return f"{_package(value.__module__)} {value.__qualname__}"

    def _library_object(self, module: str, name: str) -> str:
        return f"{_package(module)} {name}"

    def _built_in_name(self, function: BuiltinFunctionType) -> str:
        return f"{_package(function.__module__)} {function.__name__}"


def _of_field(field: dataclasses.Field[object]) -> object:
    """Without the mark for a missing default, whose type differs between Pythons."""
    defaults = {"default": field.default, "factory": field.default_factory}
    given = [pair for pair in defaults.items() if pair[1] is not dataclasses.MISSING]
    return field.name, field.compare, *given


def _draws_values(value: object) -> bool:
    """From Python 3.14 on, itertools cannot be pickled, and a tee's source lies in its buffer."""
    return isinstance(value, Iterator) or type(value).__module__ == "itertools"


def reduced(value: Any) -> Any:
    """What pickling would keep: a name, or a tuple of parts. None if it cannot be pickled."""
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        reduce = copyreg.dispatch_table.get(type(value))
        parts: Any = reduce(value) if reduce else value.__reduce_ex__(4)
        if isinstance(parts, str):
            return parts
        return *parts[:3], *(list(items or ()) for items in parts[3:5])
    return None


def outside_of(value: Any) -> object:
    """What it holds or prints as. A lock has neither."""
    if isinstance(value, Mapping | memoryview):
        return dict(value) if isinstance(value, Mapping) else bytes(value)
    text = "" if " at 0x" in repr(value) else repr(value)
    return text, str(value.modulus()) if hasattr(value, "modulus") else None


@lru_cache(256)
def _imports_and_globals(code: CodeType) -> tuple[tuple[str, str], ...]:
    uses, module = [], ""
    for instruction in get_instructions(code):
        if instruction.opname == "IMPORT_NAME":
            module = instruction.argval
            uses.append(("import", module))
        elif instruction.opname == "IMPORT_FROM":  # which may name a module too
            uses.append(("import", f"{module}.{instruction.argval}".lstrip(".")))
        elif instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            uses.append(("global", instruction.argval))
    return tuple(uses)


def _package(module: object) -> str:
    return str(module).partition(".")[0].lstrip("_")


def _without_dunders(namespace: dict[str, object]) -> tuple[object, ...]:
    return tuple(sorted(pair for pair in namespace.items() if not pair[0].startswith("__")))
