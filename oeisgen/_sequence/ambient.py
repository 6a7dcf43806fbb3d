"""Settings of the interpreter and of libraries that a user's terms may silently depend on.

A file that sets `mp.dps = 100` at its top must get that precision in a worker too, and is another
definition once it says 200.
"""

import sys
from importlib import import_module
from typing import Any, NamedTuple


class _Precision(NamedTuple):
    context: str  # the module's attribute that is, or gives, the context
    field: str
    default: int
    per_thread: bool


_PRECISIONS = {
    "decimal": _Precision("getcontext", "prec", 28, per_thread=True),
    "flint": _Precision("ctx", "prec", 53, per_thread=False),
    "gmpy2": _Precision("get_context", "precision", 53, per_thread=True),
    "mpmath": _Precision("mp", "prec", 53, per_thread=False),
}


class Ambient(NamedTuple):
    precisions: dict[str, int]  # by library, where it is not the default
    recursion_limit: int
    max_str_digits: int

    @classmethod
    def current(cls) -> "Ambient":
        precisions = {
            name: value
            for name, setting in _PRECISIONS.items()
            if name in sys.modules
            and (value := getattr(_context(name), setting.field)) != setting.default
        }
        return cls(precisions, sys.getrecursionlimit(), sys.get_int_max_str_digits())

    def apply_to_process(self) -> None:
        sys.setrecursionlimit(max(self.recursion_limit, sys.getrecursionlimit()))
        sys.set_int_max_str_digits(self.max_str_digits)
        self._apply(per_thread=False)

    def apply_to_thread(self) -> None:
        self._apply(per_thread=True)

    def _apply(self, per_thread: bool) -> None:
        for name, setting in _PRECISIONS.items():
            if setting.per_thread == per_thread and (
                name in self.precisions or name in sys.modules
            ):
                setattr(_context(name), setting.field, self.precisions.get(name, setting.default))


def _context(library: str) -> Any:
    setting = _PRECISIONS[library]
    context = getattr(import_module(library), setting.context)
    return context() if setting.per_thread else context
