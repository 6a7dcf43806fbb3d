"""Whose settings hold while a hook runs.

A file that sets `mp.dps = 100` at its top must get that precision whenever its hooks run, in a
worker too, and no other file may get it.
"""

import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from types import ModuleType

from oeisgen._errors import DefinitionError
from oeisgen._sequence.settings import (
    DEFAULTS,
    Settings,
    change,
    current_settings,
    differences,
    mixed,
)

_PRECISIONS = ("prec", "precision", "cap")
_PATIENCE = 60  # seconds


class Helpers:
    """A file's own copies of the modules beside it, which another file imports afresh."""

    def __init__(self, is_beside: Callable[[ModuleType], bool]) -> None:
        self._is_beside, self._modules = is_beside, dict[str, ModuleType]()

    def swap_in(self) -> None:
        self._hidden = {name: sys.modules.pop(name) for name in _helpers if name in sys.modules}
        sys.modules.update(self._modules)
        self._size = len(sys.modules)

    def swap_out(self) -> None:
        for name in list(sys.modules)[self._size :] if len(sys.modules) > self._size else ():
            if name not in ambients and self._is_beside(sys.modules[name]):
                self._modules[name] = sys.modules[name]
                _helpers.add(name)
        sys.modules.update(
            {name: each for name, each in self._hidden.items() if name not in sys.modules}
        )


class Ambient:
    """The settings of one file or run. They hold within `with`, and nowhere else.

    Any other setting is the caller's. What is changed within `with` becomes one of these.
    A run's ambient `covers` that of its sequence, whose settings it includes.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        covers: "Ambient | None" = None,
        helpers: Helpers | None = None,
    ) -> None:
        self.settings, self.covers = dict(settings or {}), covers
        self.helpers: Helpers | None = covers.helpers if covers else helpers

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
        with _lock:
            _holders.pop(threading.get_ident(), None)  # in case an interrupt left it
            if _holders:
                self._wait_for_turn()
            now = before = current_settings()
            _thread.given = wanted = now | self.settings
            for _, shared in _holders.values():
                before, wanted = mixed(shared, now), mixed(now, wanted)
            if self.helpers and not self._shares_helpers():
                self.helpers.swap_in()
            _holders[threading.get_ident()] = self, before
            change(now, wanted)

    def _shares_helpers(self) -> bool:
        return any(other.helpers is self.helpers for other, _ in _holders.values())

    def _is_compatible(self) -> bool:
        for other, before in _holders.values():
            theirs, ours = (mixed(before | each.settings, thread={}) for each in (other, self))
            if differences(theirs, ours):
                return False
        return True

    def _wait_for_turn(self) -> None:
        """Some settings are the whole process's, so threads that want other ones take turns."""
        # A run's worker can wait as long as it takes. Another thread may be what a hook waits for.
        is_of_a_run = self.settings.keys() == DEFAULTS.keys()
        if not _turn.wait_for(self._is_compatible, None if is_of_a_run else _PATIENCE):
            raise DefinitionError(
                "sequences of two files with different precisions cannot run in threads at once; "
                "use processes"
            )

    def _step_back(self) -> None:
        with _lock:
            now = current_settings()
            _, before = _holders.pop(threading.get_ident(), (self, now))
            _turn.notify_all()
            if self.helpers and not self._shares_helpers():
                self.helpers.swap_out()
            if now or before or self.settings:
                process = now if _holders else before | self.settings
                self.settings |= differences(mixed(process, _thread.given), now)
                change(now, mixed(process=now, thread=before) if _holders else before)


class _Thread(threading.local):
    def __init__(self) -> None:
        self.stack: list[Ambient] = []
        self.given: Settings = {}  # what the innermost ambient began with


_thread = _Thread()
_lock = threading.RLock()
_turn = threading.Condition(_lock)
_holders: dict[int, tuple[Ambient, Settings]] = {}  # by thread, with the settings to go back to

_helpers: set[str] = set()  # the names of all files' helpers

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
    # The module was simply imported. It gets back a setting that a later one overwrote, and a
    # precision that has been lowered; any other change since is the caller's choice.
    now, latest = DEFAULTS | current_settings(), DEFAULTS | next(reversed(_at_definition.values()))
    overwritten = {
        key: value
        for key, value in own.items()
        if value != now[key] == latest[key] or (key[2] in _PRECISIONS and value > now[key])
    }
    return Ambient(overwritten) if overwritten else None


def settings_of(cls: type) -> AbstractContextManager[None]:
    return ambient_of(cls) or nullcontext()
