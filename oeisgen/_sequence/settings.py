"""The settings of libraries that terms may silently depend on, such as `mp.dps`."""

import sys
from importlib import import_module
from typing import Any

Settings = dict[tuple[str, str, str], Any]  # by library, context and field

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


def _context(library: str, name: str) -> Any:
    context = getattr(import_module(library), name)
    return context() if library in _PER_THREAD else context


def differences(old: Settings, new: Settings) -> Settings:
    if old == new:
        return {}
    old, new = DEFAULTS | old, DEFAULTS | new
    return {key: value for key, value in new.items() if value != old[key]}


def change(old: Settings, new: Settings) -> None:
    for (library, name, field), value in differences(old, new).items():
        setattr(_context(library, name), field, value)


def mixed(process: Settings, thread: Settings) -> Settings:
    """The process-wide settings of the one, with the per-thread settings of the other."""
    if process == thread:
        return process
    mixed = {key: value for key, value in process.items() if key[0] not in _PER_THREAD}
    return mixed | {key: value for key, value in thread.items() if key[0] in _PER_THREAD}
