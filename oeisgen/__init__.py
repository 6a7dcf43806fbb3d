"""Compute OEIS sequences exactly, write their b-files and entries, and check them.

Each built-in sequence is a class named by its A-number: `from oeisgen import A390860`. The public
surface is `__all__`, those classes, `oeisgen.models` and `oeisgen.transforms`.
"""

from importlib import import_module as _import_module

TYPE_CHECKING = False  # as in typing, which would be most of the time that this import takes
if TYPE_CHECKING:
    from typing import Any

    from oeisgen import models, transforms
    from oeisgen._bfile.write import BFileSummary, write_bfile
    from oeisgen._builtin.classics import *  # the built-ins, so that they have their types
    from oeisgen._builtin.dice import *
    from oeisgen._builtin.divisibility import *
    from oeisgen._builtin.risk import *
    from oeisgen._checks.check import check
    from oeisgen._checks.report import Report
    from oeisgen._checks.verify import verify
    from oeisgen._entry.make import make_entry
    from oeisgen._errors import (
        DefinitionError,
        FormatError,
        HookError,
        LimitError,
        MismatchError,
        OeisgenError,
        PathError,
        UnknownSequenceError,
        UsageError,
        WorkerError,
    )
    from oeisgen._findings import Finding
    from oeisgen._formats.bfile_reader import BFile, read_bfile
    from oeisgen._formats.entry import Entry
    from oeisgen._formats.entry_reader import read_entries, read_entry
    from oeisgen._guessing.guess import guess
    from oeisgen._guessing.results import Guess, Guesses
    from oeisgen._library.defining import command, define, pari
    from oeisgen._library.registry import get, load, names, register
    from oeisgen._lookup.building import build_index
    from oeisgen._lookup.lookup import lookup
    from oeisgen._lookup.results import Match, Matches
    from oeisgen._plots.plots import plot, plot_odds
    from oeisgen._sequence.base import Sequence
    from oeisgen._sequence.expansion import DecimalExpansion
    from oeisgen._sequence.filter import Filter
    from oeisgen._sequence.tables import Array, Triangle

__version__ = "1.1.0"

__all__ = [
    "Array",
    "BFile",
    "BFileSummary",
    "DecimalExpansion",
    "DefinitionError",
    "Entry",
    "Filter",
    "Finding",
    "FormatError",
    "Guess",
    "Guesses",
    "HookError",
    "LimitError",
    "Match",
    "Matches",
    "MismatchError",
    "OeisgenError",
    "PathError",
    "Report",
    "Sequence",
    "Triangle",
    "UnknownSequenceError",
    "UsageError",
    "WorkerError",
    "build_index",
    "check",
    "command",
    "define",
    "get",
    "guess",
    "load",
    "lookup",
    "make_entry",
    "models",
    "names",
    "pari",
    "plot",
    "plot_odds",
    "read_bfile",
    "read_entries",
    "read_entry",
    "register",
    "transforms",
    "verify",
    "write_bfile",
]

_HOMES = {
    "_library.registry": ("get", "load", "names", "register"),
    "_library.defining": ("command", "define", "pari"),
    "_entry.make": ("make_entry",),
    "_checks.check": ("check",),
    "_checks.report": ("Report",),
    "_checks.verify": ("verify",),
    "_bfile.write": ("BFileSummary", "write_bfile"),
    "_errors": tuple(name for name in __all__ if name.endswith("Error")),
    "_plots.plots": ("plot", "plot_odds"),
    "_findings": ("Finding",),
    "_formats.bfile_reader": ("BFile", "read_bfile"),
    "_formats.entry": ("Entry",),
    "_formats.entry_reader": ("read_entries", "read_entry"),
    "_guessing.guess": ("guess",),
    "_guessing.results": ("Guess", "Guesses"),
    "_lookup.building": ("build_index",),
    "_lookup.lookup": ("lookup",),
    "_lookup.results": ("Match", "Matches"),
    "_sequence.base": ("Sequence",),
    "_sequence.expansion": ("DecimalExpansion",),
    "_sequence.filter": ("Filter",),
    "_sequence.tables": ("Array", "Triangle"),
}


def __getattr__(name: str) -> "Any":
    if name in ("models", "transforms"):
        return _import_module(f"oeisgen.{name}")
    for home, exported in _HOMES.items():
        if name in exported:
            return getattr(_import_module(f"oeisgen.{home}"), name)
    if name[:1].isupper() and name in _built_in_names():
        from oeisgen._library.registry import built_in

        return built_in(name)
    raise AttributeError(f"module 'oeisgen' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*__all__, *_built_in_names(), "__version__"])


def _built_in_names() -> list[str]:
    from oeisgen._builtin.shipped import topics

    return list(topics())
