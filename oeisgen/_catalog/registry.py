"""Sequences by name: users' registered classes first, then the built-ins, imported on demand."""

import re
import sys
from importlib import import_module

from oeisgen._catalog.references import SequenceClass, topics
from oeisgen._errors import DefinitionError, UnknownSequenceError
from oeisgen._integers import as_integer, to_decimal
from oeisgen._sequence.base import Sequence

SequenceLike = Sequence | type[Sequence] | str | int

_registered: dict[str, type[Sequence]] = {}


def register(cls: SequenceClass) -> SequenceClass:
    """Make a class known by its name. It shadows a built-in of that name.

    Defining it again in the same file or notebook replaces it; another file may not claim the name.
    """
    if not (isinstance(cls, type) and issubclass(cls, Sequence)):
        raise DefinitionError(f"register takes a subclass of Sequence, not {cls!r}")
    cls._check_definition()
    rival = _registered.get(cls.__name__)
    if rival is not None and _origin(rival) != _origin(cls):
        raise DefinitionError(f"both {_origin(rival)} and {_origin(cls)} define {cls.__name__}")
    _registered[cls.__name__] = cls
    return cls


def names() -> list[str]:
    """The names of all known sequences, in order."""
    return sorted({*topics(), *_registered})


def get(name: str | int) -> Sequence:
    """The sequence with this A-number (in any letter case, padded or not) or draft name.

    >>> get("a60644"), get(390860), get("dicewarswins")
    (A060644(), A390860(), DicewarsWins())
    """
    wanted = canonical_name(name)
    if (sequence := find(wanted)) is None:
        nearest = ", ".join(_nearest(wanted, names()))
        raise UnknownSequenceError(f"unknown sequence {wanted!r}; nearest: {nearest}")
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
    if name in _registered:
        return _registered[name]()
    return built_in(name)() if name in topics() else None


def built_in(name: str) -> type[Sequence]:
    cls: type[Sequence] = getattr(import_module(f"oeisgen._catalog.{topics()[name]}"), name)
    return cls


def resolve(sequence: SequenceLike) -> Sequence:
    if isinstance(sequence, Sequence):
        return sequence
    return sequence() if isinstance(sequence, type) else get(sequence)


def _origin(cls: type[Sequence]) -> str:
    return getattr(sys.modules.get(cls.__module__), "__file__", None) or cls.__module__


def _nearest(wanted: str, known: list[str]) -> list[str]:
    from difflib import get_close_matches

    by_lower_case = {name.lower(): name for name in known}
    close = get_close_matches(wanted.lower(), by_lower_case, cutoff=0.6)
    close = close or get_close_matches(wanted.lower(), by_lower_case, cutoff=0)
    return [by_lower_case[name] for name in close]
