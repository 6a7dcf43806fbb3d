"""Running users' files and installed packages, and finding the sequence classes in them."""

import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType

from oeisgen._errors import DefinitionError, FormatError, PathError, UsageError
from oeisgen._library.own_code import is_installed
from oeisgen._sequence.ambient import Ambient, Helpers, ambients
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.hooks import carried_by, check_class
from oeisgen._sequence.settings import current_settings
from oeisgen._user_code import FAILURES, blame

_GROUP = "oeisgen.sequences"

_modules: dict[str, tuple[bytes, ModuleType]] = {}  # by real path, with the source that was run
_being_run: list[str] = []  # the innermost last


def run_file(path: str | os.PathLike[str]) -> ModuleType:
    """The module of a Python file, which is run again only if it has changed."""
    file = os.path.realpath(path)
    try:
        source = Path(file).read_bytes()
    except OSError as error:
        raise PathError(f"cannot read {os.fspath(path)}: {error.strerror}") from error
    if file in _modules and _modules[file][0] == source:
        return _modules[file][1]
    # Its own name, and the last place on the path, keep a user's random.py from hiding Python's.
    module = ModuleType(f"_oeisgen_user_{zlib.crc32(os.fsencode(file)):08x}")
    module.__file__ = file
    sys.modules[module.__name__] = module
    if os.path.dirname(file) not in sys.path:
        sys.path.append(os.path.dirname(file))
    _refuse_a_rival_helper(Path(file), source)
    ambient = ambients[module.__name__] = Ambient(helpers=Helpers(partial(_is_beside, file)))
    _being_run.append(file)
    try:
        with ambient:
            exec(_compiled(source, file), vars(module))
            ambient.settings |= current_settings()  # it may have set what held already
    except DefinitionError as error:
        raise DefinitionError(f"{os.fspath(path)}: {error}") from None
    except FAILURES as error:
        raise blame(error, f"loading {os.fspath(path)}")  # noqa: B904
    finally:
        _being_run.pop()
    _modules[file] = source, module
    return module


def file_being_run() -> str | None:
    return _being_run[-1] if _being_run else None


def _compiled(source: bytes, file: str) -> CodeType:
    """A plain program may end by printing its terms, even for ever; that part is left out."""
    if _is_plainly_of_classes(source):
        return compile(source, file, "exec", dont_inherit=True)
    import ast

    from oeisgen._programs.python_text import without_printing

    kept, printing = without_printing(ast.parse(source, file))
    return compile(kept if printing else source, file, "exec", dont_inherit=True)


def _is_plainly_of_classes(source: bytes) -> bool:
    """A quick look, which spares such a file the modules that read a program."""
    return bool(re.search(rb"(?m)^class \w+\((Sequence|Filter|Triangle|Array)\)", source))


def refuse_a_script(path: str) -> None:
    """Before it is run, since it may never end."""
    with suppress(OSError):  # which running it reports, as it does an error of syntax
        if _is_plainly_of_classes(source := Path(path).read_bytes()):
            return
        from oeisgen._programs.python_text import is_only_a_script

        if is_only_a_script(source):
            raise UsageError(
                f"{path} has no function; put its loop into `def agen():` with `yield` for each "
                f'term, or run it as "exec:python {path}" if it prints one term to a line'
            )


def _is_beside(file: str, module: ModuleType) -> bool:
    other = getattr(module, "__dict__", {}).get("__file__") or ""
    is_in_folder = other.startswith(os.path.join(os.path.dirname(file), "")) and other.endswith(
        ".py"
    )
    return is_in_folder and not is_installed(other) and not module.__name__.startswith("oeisgen.")


def source_run_from(file: str) -> bytes | None:
    return _modules[file][0] if file in _modules else None


def source_of(module: ModuleType) -> tuple[str, bytes] | None:
    """The path and the source, if `run_file` made this module."""
    files = ((file, source) for file, (source, made) in _modules.items() if made is module)
    return next(files, None)


def classes_in(module: ModuleType) -> list[type[Sequence]]:
    """The sequences that a module or package defines, less private ones and mere bases."""
    classes = [
        cls
        for cls in vars(module).values()
        if is_sequence_class(cls) and f"{cls.__module__}.".startswith(f"{module.__name__}.")
    ]
    bases = {base for cls in classes for base in cls.__mro__[1:]}
    return [
        cls
        for cls in dict.fromkeys(classes)
        if not cls.__name__.startswith("_") and (cls not in bases or _is_complete(cls))
    ]


def instances_in(module: ModuleType) -> dict[str, Sequence]:
    """Those that `define`, `pari` and `command` have made, by the names of their variables."""
    return {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, Sequence) and carried_by(value) and not name.startswith("_")
    }


def is_sequence_class(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Sequence)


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


def _refuse_a_rival_helper(file: Path, source: bytes) -> None:
    """Python holds one module of a name, so two loaded files cannot each have their own."""
    folders = {os.path.dirname(other) for other in _modules}.intersection(sys.path)
    for name in re.findall(r"(?:import|from) +(\w+)", source.decode(errors="replace")):
        rivals = (Path(folder, f"{name}.py") for folder in folders - {str(file.parent)})
        if file.with_name(f"{name}.py").exists() and (
            rival := next(filter(Path.exists, rivals), None)
        ):
            raise DefinitionError(f"{file} would get {rival} for its own {name}.py; rename one")


def _is_complete(cls: type[Sequence]) -> bool:
    try:
        check_class(cls)
    except DefinitionError:
        return False
    return True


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
