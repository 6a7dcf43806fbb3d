"""Settings of the interpreter and of libraries that a user's terms may silently depend on.

A file that sets `mp.dps = 100` at its top must get that precision in a worker too, and is another
definition once it says 200.
"""

import sys
from importlib import import_module
from typing import Any, NamedTuple


class _Context(NamedTuple):
    library: str
    attribute: str  # which is the context, or else gives that of the thread
    per_thread: bool
    defaults: dict[str, object]

    def find(self) -> Any:
        context = getattr(import_module(self.library), self.attribute)
        return context() if self.per_thread else context


_CONTEXTS = (
    _Context("decimal", "getcontext", True, {"prec": 28, "rounding": "ROUND_HALF_EVEN"}),
    _Context("decimal", "getcontext", True, {"Emax": 999_999, "Emin": -999_999}),
    _Context("flint", "ctx", False, {"prec": 53, "cap": 10}),
    _Context(
        "gmpy2", "get_context", True, {"precision": 53, "round": 0, "rational_division": False}
    ),
    _Context("mpmath", "mp", False, {"prec": 53}),
    _Context("mpmath", "iv", False, {"prec": 53}),
)


class Ambient(NamedTuple):
    settings: dict[tuple[str, str, str], object]  # those that are not at their defaults
    recursion_limit: int
    max_str_digits: int

    @classmethod
    def current(cls) -> "Ambient":
        settings = {
            (context.library, context.attribute, field): value
            for context in _CONTEXTS
            if context.library in sys.modules
            for field, default in context.defaults.items()
            if (value := getattr(context.find(), field)) != default
        }
        return cls(settings, sys.getrecursionlimit(), sys.get_int_max_str_digits())

    def apply_to_process(self) -> None:
        sys.setrecursionlimit(max(self.recursion_limit, sys.getrecursionlimit()))
        sys.set_int_max_str_digits(self.max_str_digits)
        self._apply(per_thread=False)

    def apply_to_thread(self) -> None:
        self._apply(per_thread=True)

    def _apply(self, per_thread: bool) -> None:
        for context in (each for each in _CONTEXTS if each.per_thread == per_thread):
            for field, default in context.defaults.items():
                key = context.library, context.attribute, field
                if key in self.settings or context.library in sys.modules:
                    setattr(context.find(), field, self.settings.get(key, default))
