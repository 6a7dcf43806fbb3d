"""Sequences by name: users' registered classes first, then the built-ins, imported on demand."""

import os
import re
import sys
import threading
from importlib import import_module
from pathlib import Path

from oeisgen._builtin.shipped import SequenceClass, topics
from oeisgen._errors import DefinitionError, UnknownSequenceError
from oeisgen._library.loading import (
    classes_in,
    installed_classes,
    is_sequence_class,
    project_files,
    run_file,
)
from oeisgen._numbers.integers import as_integer, to_decimal
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.hooks import check_class, definition_of

SequenceLike = Sequence | type[Sequence] | str | int

IN_A_FILE = re.compile(r"(.+\.py)(?::(\w*))?", re.IGNORECASE | re.DOTALL)

_registered: dict[str, type[Sequence]] = {}
_installed_are_known = False
_lock = threading.RLock()


def register(cls: SequenceClass) -> SequenceClass:
    """Make a class known by its name. It shadows a built-in of that name.

    Defining it again in the same file or notebook replaces it; another file may not claim the name.
    """
    if not is_sequence_class(cls):
        raise DefinitionError(f"register takes a subclass of Sequence, not {cls!r}")
    check_class(cls)
    _claim(cls)
    return cls


def registered() -> dict[str, type[Sequence]]:
    """The users' classes by name."""
    _load_installed()
    return _registered


def load(path: str | os.PathLike[str]) -> list[str]:
    """Run a Python file, make the sequences that it defines known by name, and list those names."""
    classes = classes_in(run_file(path))
    for cls in classes:
        _claim(cls)
    return [cls.__name__ for cls in classes]


def load_project(folder: Path) -> None:
    """Load the files that the nearest pyproject.toml asks for."""
    for path in project_files(folder):
        load(path)


def names() -> list[str]:
    """The names of all known sequences, in order."""
    _load_installed()
    return sorted({*topics(), *_registered})


def get(name: str | int) -> Sequence:
    """The sequence with this A-number (in any letter case, padded or not) or draft name.

    "file.py:Class" runs that file, and takes the class from it.

    >>> get("a60644"), get(390860), get("dicewarswins")
    (A060644(), A390860(), DicewarsWins())
    """
    if isinstance(name, str) and (match := IN_A_FILE.fullmatch(name)):
        return _from_file(*match.groups())()
    wanted = canonical_name(name)
    if (sequence := find(wanted)) is None:
        nearest = ", ".join(_nearest(wanted, names()))
        raise UnknownSequenceError(
            f"unknown sequence {wanted!r}; nearest: {nearest}. `oeisgen list` shows all; "
            "for your own, write file.py:Class or use --load"
        )
    return sequence


def canonical_name(name: str | int) -> str:
    """An A-number in its standard form, or a draft's name as it was registered."""
    number = as_integer(name)
    wanted = (str(name) if number is None else to_decimal(number)).strip()
    if match := re.fullmatch(r"[Aa]?0*([0-9]+)", wanted):
        return f"A{match[1].zfill(6)}"
    if wanted in _registered:
        return wanted
    return next((known for known in names() if known.lower() == wanted.lower()), wanted)


def find(name: str) -> Sequence | None:
    """A name that came out of a file is safe here: it is never taken for a path to run."""
    _load_installed()
    if name in _registered:
        return _registered[name]()
    return built_in(name)() if name in topics() else None


def built_in(name: str) -> type[Sequence]:
    cls: type[Sequence] = getattr(import_module(f"oeisgen._builtin.{topics()[name]}"), name)
    return cls


def definition_for(sequence: SequenceLike) -> Definition:
    return definition_of(resolve(sequence))


def find_definition(name: str | None) -> Definition | None:
    return None if (sequence := find(name or "")) is None else definition_of(sequence)


def resolve(sequence: SequenceLike) -> Sequence:
    if isinstance(sequence, Sequence):
        return sequence
    return sequence() if isinstance(sequence, type) else get(sequence)


def _claim(cls: type[Sequence]) -> None:
    rival = _registered.get(cls.__name__)
    if rival is not None and _origin(rival) != _origin(cls):
        raise DefinitionError(f"both {_origin(rival)} and {_origin(cls)} define {cls.__name__}")
    _registered[cls.__name__] = cls


def _origin(cls: type[Sequence]) -> str:
    file = getattr(sys.modules.get(cls.__module__), "__file__", None)
    return os.path.realpath(file) if file else cls.__module__


def _from_file(path: str, name: str | None) -> type[Sequence]:
    defined = load(path)
    if not name and len(defined) == 1:
        name = defined[0]
    cls = _registered[name] if name in defined else getattr(run_file(path), name or "", None)
    if cls is None or not is_sequence_class(cls):
        wish = f"{path} has no sequence {name}" if name else f"name a class, as in {path}:Class"
        raise UnknownSequenceError(f"{wish}; it defines {', '.join(defined) or 'none'}")
    _claim(cls)
    return cls


def _load_installed() -> None:
    global _installed_are_known
    with _lock:
        if _installed_are_known:
            return
        _installed_are_known = True  # already, as an installed module may look a sequence up
        try:
            for cls in installed_classes():
                _claim(cls)
        except BaseException:
            _installed_are_known = False
            raise


def _nearest(wanted: str, known: list[str]) -> list[str]:
    from difflib import get_close_matches

    by_lower_case = {name.lower(): name for name in known}
    close = get_close_matches(wanted.lower(), by_lower_case, cutoff=0.6)
    close = close or get_close_matches(wanted.lower(), by_lower_case, cutoff=0)
    return [by_lower_case[name] for name in close]
