"""Telling a user's own code and data from those of Python and of installed libraries."""

import os
import sys
from functools import cache
from types import ModuleType


class Libraries:
    """`home` is the sequence's own package, which is no library even if it is installed."""

    def __init__(self, home: str) -> None:
        self.own_modules: dict[str, ModuleType] = {}  # those that were asked about
        self.used: set[str] = set()  # the packages of all that were asked about
        self._home = home
        self._globals: dict[str, dict[int, str]] = {}  # a module's names, by the id of the value

    def has_module(self, name: str | None) -> bool:
        module = sys.modules.get(name or "")
        if module is None or name is None:
            return False
        package, file = name.partition(".")[0], getattr(module, "__file__", None)
        self.used.add(package)
        if package == "oeisgen" or name in sys.builtin_module_names:
            return True
        if package not in (self._home, "__main__"):
            if file is None and not hasattr(module, "__path__"):
                return package in sys.stdlib_module_names
            if is_installed(file or next(iter(module.__path__), os.curdir)):
                return True
        self.own_modules[name] = module
        return False

    def would_import(self, package: str) -> bool:
        """Whether a package that may not be loaded yet is a library."""
        from importlib.util import find_spec

        spec = find_spec(package)
        is_library = spec is None or is_installed(spec.origin or os.curdir)
        return package == "oeisgen" or (package != self._home and is_library)

    def name_of(self, value: object) -> tuple[str, str] | None:
        """The module and name of a library's own global, such as sympy's `sieve`."""
        for owner in (type(value).__module__, getattr(value, "__module__", None)):
            if isinstance(owner, str) and owner != "builtins" and self.has_module(owner):
                for module in (owner.partition(".")[0], owner):
                    if name := self._names_in(module).get(id(value)):
                        return module, name
        return None

    def _names_in(self, module: str) -> dict[int, str]:
        if module not in self._globals:
            namespace = getattr(sys.modules.get(module), "__dict__", {})
            self._globals[module] = {id(value): name for name, value in list(namespace.items())}
        return self._globals[module]


def is_installed(path: str) -> bool:
    return path in ("built-in", "frozen") or os.path.realpath(path).startswith(_library_folders())


@cache
def _library_folders() -> tuple[str, ...]:
    import site

    standard = os.path.dirname(os.__file__)
    extensions = os.path.join(sys.base_prefix, "DLLs")
    folders = (standard, extensions, *site.getsitepackages(), site.getusersitepackages())
    return tuple(os.path.join(os.path.realpath(folder), "") for folder in folders)
