"""Noticing that a hook keeps something from call to call, such as the terms that it has seen.

Its terms may then depend on the order of its calls, and a run must not jump or split.
"""

import io
import operator
import random
from collections import deque
from collections.abc import Hashable, Iterator, MutableMapping, Sized
from contextlib import suppress
from functools import cached_property, partial
from time import monotonic
from types import (
    BuiltinMethodType,
    CellType,
    FunctionType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

from oeisgen._runs.fingerprint import ATOMS, Fingerprint
from oeisgen._runs.usage import HOOKS, Usage
from oeisgen._sequence.definition import Recipe
from oeisgen._sequence.hooks import READER

_MOST_OBJECTS = 10**5
_MOST_ITEMS = 2**22  # in one container; of a larger one, only the length is watched
_MOST_BYTES = 2**27
_CONTAINERS = (list, set, deque, dict)

Key = tuple[int, str | None]  # the id of an owner, with an attribute's name or None for its inside


class _Namespace(NamedTuple):
    """The globals of the user's functions."""

    variables: MutableMapping[str, Any]


class _Slot(NamedTuple):
    owner: Any
    content: Any  # a list of the very objects that it holds, or else a value that sums it up


_left: dict[Key, tuple[_Slot, _Slot]] = {}  # what runs in this process found, and left changed


class StateWatch:
    """Watches all that a sequence's hooks can reach. It first undoes what an earlier run did."""

    def __init__(self, sequence: object) -> None:
        self._sequence, self._verdicts = sequence, dict[str, bool]()
        self.seconds = 0.0  # that a look takes
        self._survey()
        owners = {owner for owner, _ in self._first} | self._spaces.keys()
        stale = {key: _left.pop(key) for key in list(_left) if key[0] in owners}
        if stale and all(_is_same(self._first.get(key), now) for key, (_, now) in stale.items()):
            self._put_back({key: first for key, (first, _) in stale.items()})
            self._survey()

    def reason(self) -> str | None:
        """Why the order of the calls may matter, by now."""
        if self._iterators:
            return f"it draws on the iterator `{min(self._iterators)}`"
        began, names = monotonic(), set[str]()
        for key, (_, now) in self._changes().items():
            names.update(name for name in self._names_of(key) if self._is_state(name, key, now))
        self.seconds = monotonic() - began
        return f"it changes `{min(names)}` as it goes" if names else None

    def suspicion(self) -> str | None:
        """For a jump past terms that no run has watched, in which a variable may have changed."""
        names = {name for _, name in self._first if name} & self._usage.assigned()
        names = {name for name in names if not self._usage.is_harmless(name)}
        return f"it may change `{min(names)}` as it goes" if names else None

    @cached_property
    def _usage(self) -> Usage:
        hooks = self._sequence.hooks if isinstance(self._sequence, Recipe) else HOOKS
        return Usage((code for code, _ in self._walk.codes), hooks)

    def names_from(self, library: str) -> set[str]:
        """Those by which the code may reach that library's functions."""
        walk = self._walk
        functions = [value for _, value in walk.seen.values() if type(value) is BuiltinMethodType]
        names = {each.__name__ for each in functions if str(each.__module__).startswith(library)}
        return names | walk.names if library in walk.names else names

    def may_import(self, library: str) -> bool:
        return any(name.partition(".")[0] == library for name in self._walk.names)

    def restore(self) -> bool:
        """Put things back as they were at first, if that can be done."""
        return self._put_back({key: first for key, (first, _) in self._changes().items()})

    def close(self) -> None:
        """The user may want to look at the state, so it stays until another run needs it."""
        if self.reason():
            _left.update(self._changes())

    def _changes(self) -> dict[Key, tuple[_Slot, _Slot]]:
        first, now, changes = self._first, self._snapshot(), {}
        for key in first.keys() | now.keys():
            if not _is_same(first.get(key), now.get(key)):
                unset = _Slot((first.get(key) or now[key]).owner, [])
                changes[key] = first.get(key, unset), now.get(key, unset)
        return changes

    def _names_of(self, key: Key) -> set[str]:
        return {key[1]} if key[1] else self._names[key[0]]

    def _is_state(self, name: str, key: Key, now: _Slot) -> bool:
        is_lazy = isinstance(getattr(type(now.owner), name, None), cached_property)
        if is_lazy and all(map(self._is_constant, now.content)):
            return False
        if name not in self._verdicts:
            self._verdicts[name] = not self._usage.is_harmless(name)
        return self._verdicts[name] or (key[1] is None and key[0] in self._nested)

    def _put_back(self, slots: dict[Key, _Slot]) -> bool:
        if self._iterators or any(type(slot.content) is int for slot in slots.values()):
            return False
        for (_, name), slot in slots.items():
            _write(slot.owner, name, slot.content)
        return True

    def _survey(self) -> None:
        self._walk = walk = Fingerprint.of(self._sequence)
        self._spaces: dict[int, Any] = {}  # the owners of attributes, by id
        self._containers: list[Any] = []
        self._names: dict[int, set[str]] = {}  # by which the code gets at an object
        self._nested: set[int] = set()  # objects within containers
        self._iterators: set[str] = set()
        roots = [
            value
            for _, value in walk.seen.values()
            if isinstance(value, type | ModuleType | FunctionType)
        ]
        owner = self._sequence.essence() if isinstance(self._sequence, Recipe) else self._sequence
        pending = deque[tuple[str, Any]](("self", root) for root in (owner, *roots))
        for _, variables in walk.codes:
            self._spaces[id(variables)] = space = _Namespace(variables)
            pending += self._attributes(space).items()
        while pending and len(self._names) < _MOST_OBJECTS:
            name, value = pending.popleft()
            if type(value) not in ATOMS:
                if id(value) not in self._names:
                    pending += self._take_in(name, value)
                self._names.setdefault(id(value), set()).add(name)
        self._first = self._snapshot()

    def _take_in(self, name: str, value: Any) -> Iterator[tuple[str, Any]]:
        """Begin to watch an object, and give those that it leads to."""
        if isinstance(value, (*_CONTAINERS, tuple, CellType)):
            self._containers += [] if isinstance(value, tuple) else [value]
            members = _inside(value) if isinstance(value, CellType) else value
            members = value.values() if isinstance(value, dict) else members
            if not ATOMS.issuperset(map(type, members)):
                inner = [member for member in members if type(member) not in ATOMS]
                self._nested.update(() if isinstance(value, CellType) else map(id, inner))
                yield from ((name, member) for member in inner)
        elif self._is_own(value) or isinstance(value, SimpleNamespace):
            if not _has_own_reduce(value):
                self._spaces[id(value)] = value
                yield from self._attributes(value).items()
            yield from _function_variables(value) if isinstance(value, FunctionType) else ()
        elif isinstance(value, Iterator):
            self._iterators.update([] if isinstance(value, io.IOBase) else [name])
        elif not isinstance(value, type | ModuleType) and not self._walk.libraries.name_of(value):
            # What a bound method, a partial or a queue holds is changed without naming it.
            for held in (getattr(value, each, None) for each in _holding(value)):
                self._nested.add(id(held))
                yield name, held
            self._containers += [] if self._is_constant(value) else [value]

    def _is_own(self, value: Any) -> bool:
        if isinstance(value, FunctionType):
            author = value.__globals__.get("__name__")
        elif isinstance(value, ModuleType):
            author = value.__name__
        else:
            author = (value if isinstance(value, type) else type(value)).__module__
        return author is not None and not self._walk.libraries.has_module(author)

    def _is_constant(self, value: object) -> bool:
        """By Python's custom, what can be hashed does not change; these are the exceptions."""
        is_random = isinstance(value, random.Random) or "numpy.random" in type(value).__module__
        has_state = is_random or isinstance(value, Iterator) or self._is_own(value)
        is_sized = isinstance(value, Sized) and hasattr(value, "__setitem__")
        return isinstance(value, Hashable) and not (has_state or is_sized)

    def _attributes(self, owner: Any) -> dict[str, Any]:
        if isinstance(owner, _Namespace):
            return {k: v for k, v in list(owner.variables.items()) if k in self._walk.names}
        slots = [] if isinstance(owner, type) else getattr(type(owner), "__slots__", ())
        found = {name: getattr(owner, name) for name in slots if hasattr(owner, name)}
        found |= getattr(owner, "__dict__", {})
        return {k: v for k, v in found.items() if not k.startswith(("__", READER))}

    def _snapshot(self) -> dict[Key, _Slot]:
        slots: dict[Key, _Slot] = {(id(c), None): _Slot(c, _inside(c)) for c in self._containers}
        for identity, owner in self._spaces.items():
            for name, value in self._attributes(owner).items():
                slots[identity, name] = _Slot(owner, [value])
        return slots


def _holding(value: object) -> tuple[str, ...]:
    if isinstance(value, MethodType | BuiltinMethodType | MethodWrapperType):
        return ("__self__",)
    if isinstance(value, partial):
        return "func", "args", "keywords"
    return ("queue",) if type(value).__module__ == "queue" else ()


def _has_own_reduce(value: object) -> bool:
    """An object that says how it is to be copied has said what of it counts."""
    return isinstance(vars(type(value)).get("__reduce__"), FunctionType)


def _function_variables(function: FunctionType) -> Iterator[tuple[str, Any]]:
    code, defaults = function.__code__, function.__defaults__ or ()
    yield from zip(reversed(code.co_varnames[: code.co_argcount]), reversed(defaults), strict=False)
    yield from (function.__kwdefaults__ or {}).items()
    yield from zip(code.co_freevars, function.__closure__ or (), strict=True)


def _inside(value: Any) -> Any:
    with suppress(TypeError, ValueError):  # no buffer, an empty cell, or no length after all
        if isinstance(value, CellType):
            return [value.cell_contents]
        if isinstance(value, random.Random):
            return value.getstate()
        if isinstance(value, _CONTAINERS) and len(value) <= _MOST_ITEMS:
            return [*value, *value.values()] if isinstance(value, dict) else list(value)
        with suppress(TypeError, ValueError), memoryview(value) as view:
            if not view.readonly and view.contiguous and view.nbytes <= _MOST_BYTES:
                return view.tobytes()
        if isinstance(value, Sized):
            return len(value)
        return hash(repr(getattr(getattr(value, "bit_generator", None), "state", value)))
    return []


def _is_same(one: _Slot | None, other: _Slot | None) -> bool:
    old, new = one.content if one else [], other.content if other else []
    if type(old) is list and type(new) is list:
        return len(old) == len(new) and all(map(operator.is_, old, new))
    return bool(old == new)


def _write(owner: Any, name: str | None, content: Any) -> None:
    if isinstance(owner, _Namespace) and name:
        owner.variables.pop(name, None)
        owner.variables.update((name, value) for value in content)
    elif name or isinstance(owner, CellType):
        for value in content:
            setattr(owner, name or "cell_contents", value)
        if not content:
            delattr(owner, name or "cell_contents")
    elif isinstance(owner, random.Random):
        owner.setstate(content)
    elif isinstance(owner, bytearray):
        owner[:] = content
    elif isinstance(content, bytes):
        memoryview(owner).cast("B")[:] = content
    elif isinstance(owner, dict):
        half = len(content) // 2
        owner.clear()
        for key, value in zip(content[:half], content[half:], strict=True):
            owner[key] = value
    else:
        owner.clear()
        (owner.update if isinstance(owner, set) else owner.extend)(content)
