"""Running users' files, and finding the sequence classes in them."""

import os
import re
import sys
import zlib
from contextlib import suppress
from functools import partial
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from oeisgen._errors import DefinitionError, PathError, UsageError
from oeisgen._library.own_code import is_installed
from oeisgen._sequence.ambient import Ambient, Helpers, ambients
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.hooks import carried_by, check_class
from oeisgen._sequence.settings import current_settings
from oeisgen._user_code import FAILURES, blame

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
    module = ModuleType(name := f"_oeisgen_user_{zlib.crc32(os.fsencode(file)):08x}")
    module.__file__, module.__loader__ = file, (loader := SourceFileLoader(name, file))
    module.__spec__ = ModuleSpec(name, loader, origin=file)  # where tracebacks look for the source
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
    if not (other.endswith(".py") and other.startswith(os.path.join(os.path.dirname(file), ""))):
        return False
    return not is_installed(other) and not module.__name__.startswith("oeisgen.")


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


def _refuse_a_rival_helper(file: Path, source: bytes) -> None:
    """Python holds one module of a name, so two loaded files cannot each have their own."""
    folders = {os.path.dirname(other) for other in _modules}.intersection(sys.path)
    folders.discard(str(file.parent))
    for name in re.findall(r"(?:import|from) +(\w+)", source.decode(errors="replace")):
        for rival in (Path(folder, f"{name}.py") for folder in sorted(folders)):
            if rival.exists() and file.with_name(rival.name).exists():
                raise DefinitionError(f"{file} would get {rival} for its own {name}.py; rename one")


def _is_complete(cls: type[Sequence]) -> bool:
    try:
        check_class(cls)
    except DefinitionError:
        return False
    return True
