"""Settings of libraries that terms may silently depend on, and whose they are.

A file that sets `mp.dps = 100` at its top must get that precision whenever its hooks run, in a
worker too, and no other file may get it.
"""

import sys
import threading
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from types import ModuleType
from typing import Any

Settings = dict[tuple[str, str, str], object]  # by library, context and field

_PER_THREAD = ("decimal", "gmpy2")  # whose context is a function that gives that of the thread
_CONTEXTS: dict[tuple[str, str], dict[str, object]] = {
    ("decimal", "getcontext"): {
        "prec": 28,
        "rounding": "ROUND_HALF_EVEN",
        "Emax": 999_999,
        "Emin": -999_999,
    },
    ("flint", "ctx"): {"prec": 53, "cap": 10},
    ("gmpy2", "get_context"): {"precision": 53, "round": 0, "rational_division": False},
    ("mpmath", "mp"): {"prec": 53},
    ("mpmath", "iv"): {"prec": 53},
}
DEFAULTS: Settings = {
    (*context, field): value
    for context, fields in _CONTEXTS.items()
    for field, value in fields.items()
}


def current_settings() -> Settings:
    """Those that are not at their defaults."""
    settings: Settings = {}
    for (library, name), fields in _CONTEXTS.items():
        if library in sys.modules:
            context = _context(library, name)
            for field, default in fields.items():
                if (value := getattr(context, field)) != default:
                    settings[library, name, field] = value
    return settings


class Ambient:
    """The settings of one file or run. They hold within `with`, and nowhere else.

    Any other setting is the caller's. What is changed within `with` becomes one of these.
    """

    def __init__(self, settings: Settings | None = None, covers: "Ambient | None" = None) -> None:
        """A run's ambient `covers` that of its sequence, whose settings it includes."""
        self.settings, self.covers = dict(settings or {}), covers
        self.helpers: dict[str, ModuleType] = {}  # a file's own copies of the modules beside it

    def __enter__(self) -> None:
        stack = _thread.stack
        outer = stack[-1] if stack else None
        if outer and self in (outer, outer.covers):
            stack.append(outer)
            return
        if outer:
            outer._step_back()
        self._take_over()
        stack.append(self)

    def __exit__(self, *exception: object) -> None:
        stack = _thread.stack
        inner = stack.pop()
        if inner not in stack[-1:]:
            inner._step_back()
            if stack:
                stack[-1]._take_over()

    def _take_over(self) -> None:
        # Some settings are the whole process's, so threads of different ambients take turns.
        with _lock:
            _holders.pop(threading.get_ident(), None)  # in case an interrupt left it
            while _holders and any(ambient is not self for ambient, _ in _holders.values()):
                _turn.wait()
            now = current_settings()
            _thread.given = wanted = now | self.settings
            before = now
            for _, shared in _holders.values():
                before, wanted = (
                    _mixed(process=shared, thread=now),
                    _mixed(process=now, thread=wanted),
                )
            _holders[threading.get_ident()] = self, before
            _change(now, wanted)
            sys.modules.update(self.helpers)

    def _step_back(self) -> None:
        with _lock:
            now = current_settings()
            _, before = _holders.pop(threading.get_ident(), (self, now))
            _turn.notify_all()
            if now or before or self.settings:
                process = now if _holders else before | self.settings
                self.settings |= _differences(_mixed(process, _thread.given), now)
                _change(now, _mixed(process=now, thread=before) if _holders else before)


class _Thread(threading.local):
    def __init__(self) -> None:
        self.stack: list[Ambient] = []
        self.given: Settings = {}  # what the innermost ambient began with


_thread = _Thread()
_lock = threading.RLock()
_turn = threading.Condition(_lock)
_holders: dict[int, tuple[Ambient, Settings]] = {}  # by thread, with the settings to go back to

ambients: dict[str, Ambient] = {}  # of the modules that oeisgen itself has run, by name
_at_definition: dict[str, Settings] = {}  # of other modules, at their last class; the latest last


def note_definition(cls: type) -> None:
    if cls.__module__ != "__main__" and not cls.__module__.startswith("oeisgen."):
        _at_definition.pop(cls.__module__, None)
        _at_definition[cls.__module__] = current_settings()


def ambient_of(cls: type) -> Ambient | None:
    """That of the class's file. None if its hooks simply run under the caller's settings."""
    loaded = [ambients[base.__module__] for base in cls.__mro__ if base.__module__ in ambients]
    if loaded:
        return next((ambient for ambient in loaded if ambient.settings), loaded[0])
    if not (own := _at_definition.get(cls.__module__)):
        return None
    # The module was simply imported. A setting that a later one overwrote is given back to it;
    # one that the caller has changed since is the caller's choice.
    now, latest = DEFAULTS | current_settings(), DEFAULTS | next(reversed(_at_definition.values()))
    overwritten = {key: value for key, value in own.items() if value != now[key] == latest[key]}
    return Ambient(overwritten) if overwritten else None


def settings_of(cls: type) -> AbstractContextManager[None]:
    return ambient_of(cls) or nullcontext()


def _context(library: str, name: str) -> Any:
    context = getattr(import_module(library), name)
    return context() if library in _PER_THREAD else context


def _differences(old: Settings, new: Settings) -> Settings:
    if old == new:
        return {}
    old, new = DEFAULTS | old, DEFAULTS | new
    return {key: value for key, value in new.items() if value != old[key]}


def _change(old: Settings, new: Settings) -> None:
    for (library, name, field), value in _differences(old, new).items():
        setattr(_context(library, name), field, value)


def _mixed(process: Settings, thread: Settings) -> Settings:
    if process == thread:
        return process
    mixed = {key: value for key, value in process.items() if key[0] not in _PER_THREAD}
    return mixed | {key: value for key, value in thread.items() if key[0] in _PER_THREAD}
