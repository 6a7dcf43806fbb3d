"""Sequences by name: those that users have registered, then the built-ins, imported on demand."""

import os
import re
import sys
import threading
from importlib import import_module
from inspect import isfunction
from pathlib import Path
from typing import TypeVar

from oeisgen._builtin.shipped import topics
from oeisgen._errors import DefinitionError, UnknownSequenceError, UsageError
from oeisgen._formats.names import is_a_number
from oeisgen._formats.pandas_series import is_series
from oeisgen._library.discovery import installed_classes, project_files
from oeisgen._library.known_terms import Surroundings
from oeisgen._library.loading import (
    classes_in,
    file_being_run,
    instances_in,
    is_sequence_class,
    run_file,
)
from oeisgen._library.wishes import Wishes
from oeisgen._numbers.integers import as_integer, to_decimal
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.hooks import carried_by, check_class, definition_of, is_function

SequenceLike = Sequence | type[Sequence] | str | int
Registered = TypeVar("Registered", bound=type[Sequence] | Sequence)

IN_A_FILE = re.compile(r"(.+\.py)(?::(\w*))?", re.IGNORECASE | re.DOTALL)
OF_A_PROGRAM = re.compile(r"^(gp|exec):|\.gp(:\w+)?$")
OF_A_FORMULA = re.compile(r"[=^*+!(:]|\S\s+\S")

_NEEDS_DEFINE = "a function or a list becomes a sequence with define()"

_registered: dict[str, type[Sequence] | Sequence] = {}
_origins: dict[str, str | None] = {}  # their files; None for a helper function, which gives way
_installed_are_known = False
_lock = threading.RLock()


def register(cls: Registered) -> Registered:
    """Make a class, or what `define`, `pari` or `command` gave, known by its name.

    It shadows a built-in of that name. Defining it again in the same file or notebook replaces it;
    another file may not claim the name.
    """
    if is_sequence_class(cls):
        check_class(cls)
    elif not (isinstance(cls, Sequence) and carried_by(cls)):
        advice = f"; {_NEEDS_DEFINE}" if isfunction(cls) else ""
        raise DefinitionError(f"register takes a subclass of Sequence, not {cls!r}{advice}")
    _claim(cls, file_being_run())
    return cls


def registered() -> dict[str, type[Sequence] | Sequence]:
    """The users' sequences by name."""
    _load_installed()
    return _registered


def load(path: str | os.PathLike[str]) -> list[str]:
    """Make the sequences of a Python or PARI/GP file known by name, and list those names.

    A Python file is run. If it has no sequences of another kind, its functions are taken.
    """
    path = os.fspath(path)
    module = None if _is_gp_file(path) else run_file(path)
    found = [_claim(cls) for cls in classes_in(module)] if module else []
    if module and found and not instances_in(module):
        return found
    from oeisgen._library.program_files import gp_file, sequences_in, sequences_of

    others = sequences_in(module, path) if module else sequences_of(gp_file(path))
    for sequence, is_helper in others:
        if not is_helper:
            found.append(_claim(sequence, os.path.realpath(path)))
        elif _is_free(sequence.name):
            _registered[sequence.name], _origins[sequence.name] = sequence, None
            found.append(sequence.name)
    return list(dict.fromkeys(found))


def load_or_refuse(path: str | os.PathLike[str]) -> None:
    """For an option or a setting, whose user sees no list of names."""
    if load(path := os.fspath(path)):
        return
    from oeisgen._library.program_files import is_numbered

    if _is_gp_file(path) or (is_numbered(path) and b"oeisgen" not in Path(path).read_bytes()):
        raise UsageError(
            f"it is not plain which sequence {path} gives; call its one main function a, isok, row "
            "or T, or load a Python file that makes the sequence with define() or pari()"
        )


def load_project(folder: Path) -> None:
    """Load the files that the nearest pyproject.toml asks for."""
    for path in project_files(folder):
        load_or_refuse(path)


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
        raise UnknownSequenceError(_why_unknown(wanted))
    return sequence


def _why_unknown(name: str) -> str:
    if OF_A_PROGRAM.search(name):
        return f"{name!r} is a program, and a name never starts one; use pari() or command()"
    if re.search(r"[=:]| such that ", name):
        return f"{name!r} is no name; in Python, define() makes a sequence of a formula"
    own = "give your formula or your program's file, or use --load"
    if is_a_number(name):
        entry = f"Its entry may define it: {fetch_advice(name)}"
        return f"unknown sequence {name!r}: it has no generator. {entry}. Otherwise {own}"
    for file in (f"{name}.py", f"{name}.gp"):
        if os.path.isfile(file):
            return f"unknown sequence {name!r}; perhaps the file {file} is meant"
    nearest = ", ".join(_nearest(name, names()))
    return f"unknown sequence {name!r}; nearest: {nearest}. `oeisgen list` shows all, or {own}"


def fetch_advice(name: str) -> str:
    return f"`oeisgen fetch {name}` downloads that entry, and --oeisdata DIR finds it in a clone"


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
        return resolve(_registered[name])
    return built_in(name)() if name in topics() else None


def built_in(name: str) -> type[Sequence]:
    cls: type[Sequence] = getattr(import_module(f"oeisgen._builtin.{topics()[name]}"), name)
    return cls


def definition_for(
    sequence: SequenceLike,
    surroundings: Surroundings | None = None,
    wishes: Wishes = Wishes(),  # noqa: B008
) -> Definition:
    """The `surroundings` may tell a program's offset, if that has only been assumed so far."""
    sequence = resolve(sequence)
    if wishes.given or (surroundings and carried_by(sequence)):
        from oeisgen._library.given import settled

        sequence = settled(sequence, wishes, surroundings)
    if recipe := carried_by(sequence):
        recipe.check_tools()
    return definition_of(sequence)


def find_definition(name: str | None) -> Definition | None:
    return None if (sequence := find(name or "")) is None else definition_of(sequence)


def resolve(sequence: SequenceLike) -> Sequence:
    if isinstance(sequence, Sequence):
        return sequence
    if isinstance(sequence, type) and issubclass(sequence, Sequence):
        return sequence()
    if callable(sequence) or isinstance(sequence, list | tuple) or is_series(sequence):
        raise UnknownSequenceError(_NEEDS_DEFINE)
    return get(sequence)


def _claim(sequence: type[Sequence] | Sequence, file: str | None = None) -> str:
    """Returns its name. `file` is that of a sequence without a class."""
    if isinstance(sequence, type):
        name, origin = sequence.__name__, _origin(sequence)
    else:
        name, origin = sequence.name, file or "__main__"
    if (rival := _registered.get(name)) is not None:
        claimed = _origin(rival) if isinstance(rival, type) else _origins.get(name)
        if claimed not in (None, origin):
            raise DefinitionError(f"both {claimed} and {origin} define {name}; rename one")
    _registered[name], _origins[name] = sequence, origin
    return name


def _is_free(name: str) -> bool:
    """For a helper function, which shadows nothing but another such one."""
    return _origins.get(name) is None if name in _registered else name not in topics()


def _is_gp_file(path: str) -> bool:
    return path.lower().endswith(".gp")


def _origin(cls: type[Sequence]) -> str:
    file = getattr(sys.modules.get(cls.__module__), "__file__", None)
    return os.path.realpath(file) if file else cls.__module__


def _from_file(path: str, name: str | None) -> type[Sequence]:
    module = run_file(path)
    defined = {_claim(cls): cls for cls in classes_in(module)}
    if not name and len(defined) == 1:
        [name] = defined
    cls = defined.get(name or "") or getattr(module, name or "", None)
    if cls is None or not is_sequence_class(cls):
        wish = f"{path} has no sequence {name}" if name else f"name a class, as in {path}:Class"
        advice = "; for a function there is define()" * is_function(cls)
        raise UnknownSequenceError(f"{wish}; it defines {', '.join(defined) or 'none'}{advice}")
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
