"""The sequences that no command need name: those of installed packages, and of the project."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from oeisgen._errors import DefinitionError, FormatError, PathError
from oeisgen._library.loading import classes_in, is_sequence_class
from oeisgen._sequence.ambient import Ambient, ambients
from oeisgen._sequence.base import Sequence
from oeisgen._user_code import FAILURES, blame

_GROUP = "oeisgen.sequences"


def installed_classes() -> Iterator[type[Sequence]]:
    """Those of the entry points, each of which names a class or a module."""
    if not any(map(_may_have_entry_points, sys.path)):
        return
    from importlib.metadata import entry_points

    for point in entry_points(group=_GROUP):
        culprit = f"the entry point {point.name} = {point.value} of {_GROUP}"
        try:
            with ambients.setdefault(point.module, Ambient()):
                target = point.load()
        except FAILURES as error:
            raise blame(error, culprit)  # noqa: B904
        if not isinstance(target, ModuleType) and not is_sequence_class(target):
            raise DefinitionError(f"{culprit} is neither a module nor a subclass of Sequence")
        for cls in classes_in(target) if isinstance(target, ModuleType) else [target]:
            ambients.setdefault(cls.__module__, ambients[point.module])
            yield cls


def project_files(folder: Path) -> list[Path]:
    """The `load` list of [tool.oeisgen] in the nearest pyproject.toml, from `folder` upward."""
    candidates = (each / "pyproject.toml" for each in (folder, *folder.parents))
    path = next(filter(os.path.isfile, candidates), None)
    try:
        if path is None or b"oeisgen" not in (content := path.read_bytes()):
            return []
        import tomllib

        tools = tomllib.loads(content.decode("utf-8-sig")).get("tool", {})
    except OSError as error:
        raise PathError(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise FormatError(str(path), None, f"this is not TOML in UTF-8: {error}") from None
    match tools.get("oeisgen", {}) if isinstance(tools, dict) else {}:
        case {"load": [*names], **others} if not others and all(type(n) is str for n in names):
            pass
        case {**others} if not others:
            names = []
        case _:
            reason = '[tool.oeisgen] takes one setting, a list such as load = ["sequences.py"]'
            raise FormatError(str(path), None, reason)
    for name in names:
        if not os.path.isfile(path.parent / name):
            raise PathError(f"{path}: [tool.oeisgen] loads {name}, but there is no such file")
    return [path.parent / name for name in names]


def _may_have_entry_points(place: str) -> bool:
    """A quick look, since importlib.metadata would add a third to the time of a short command."""
    try:
        names = os.listdir(place or ".")
    except OSError:
        return os.path.isfile(place) and not place.endswith(".exe")  # a zip archive
    for name in names:
        if name.lower().endswith((".dist-info", ".egg-info")):
            with suppress(OSError):
                if _GROUP.encode() in Path(place, name, "entry_points.txt").read_bytes():
                    return True
    return False
