"""A sequence on its way to a worker, with all of the user's code that it needs.

Running the user's files afresh is the most faithful way, and importing their modules the next. A
worker takes either only if it arrives at the same fingerprint, and otherwise takes a copy by value.
"""

import io
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from oeisgen._errors import DefinitionError
from oeisgen._library import registry
from oeisgen._library.loading import run_file, source_of
from oeisgen._runs.fingerprint import Fingerprint
from oeisgen._sequence.ambient import Ambient, ambients
from oeisgen._sequence.definition import Recipe
from oeisgen._sequence.hooks import ambient_for, home_of
from oeisgen._sequence.settings import Settings

_CACHE = type(lru_cache(len))


class Packed(NamedTuple):
    digest: str
    files: list[tuple[str, bytes]]  # the path and source of each loaded one, the sequence's last
    name: str
    in_files: bytes | None  # a recipe, whose function is found once those have been run
    is_direct: bool  # which of its methods is wanted
    by_reference: bytes | None
    by_value: bytes | str  # or why there is no such copy
    imported: dict[str, str]  # the digests of the user's modules that hooks import for themselves
    settings: Settings
    settings_of_files: dict[str, Settings]  # by module
    recursion_limit: int
    max_str_digits: int

    @property
    def size(self) -> int:
        sources = sum(len(source) for _, source in self.files)
        return sources + len(self.by_reference or b"") + len(self.by_value)


def pack(sequence: object, is_direct: bool, settings: Settings) -> Packed:
    trace = Fingerprint.of(sequence)
    modules, home = trace.libraries.own_modules, home_of(sequence)
    loaded = {name: file for name, module in modules.items() if (file := source_of(module))}
    files = sorted(loaded.values(), key=lambda file: file is loaded[home]) if home in loaded else []
    in_files = by_reference = None
    if files and isinstance(sequence, Recipe):
        with suppress(Exception):
            in_files = pickle.dumps(sequence)
    if modules.keys() - loaded.keys() - {"__main__"}:
        with suppress(Exception):
            by_reference = _pickled(sequence, trace, [modules[name] for name in loaded])
    try:
        by_value: bytes | str = _pickled(sequence, trace, list(modules.values()))
    except Exception as error:  # whatever a user's object raises
        by_value = f"{error}; make that object within the hook"
    return Packed(
        digest=trace.digest,
        files=files,
        name=sequence.name if isinstance(sequence, Recipe) else type(sequence).__name__,
        in_files=in_files,
        is_direct=is_direct,
        by_reference=by_reference,
        by_value=by_value,
        imported={name: Fingerprint.of_module(name).digest for name in trace.imported},
        settings=settings,
        settings_of_files={name: ambients[name].settings for name in loaded},
        recursion_limit=sys.getrecursionlimit(),
        max_str_digits=sys.get_int_max_str_digits(),
    )


def sequence_in(packed: Packed) -> object:
    def is_faithful(sequence: object) -> bool:
        with Ambient(packed.settings, covers=ambient_for(sequence)):
            return Fingerprint.of(sequence).digest == packed.digest

    with suppress(Exception):
        if is_faithful(sequence := _from_files(packed)):
            return sequence
    ambients.update((name, Ambient(own)) for name, own in packed.settings_of_files.items())
    with suppress(Exception):
        if is_faithful(sequence := _unpickled(packed.by_reference or b"")):
            return sequence
    if isinstance(packed.by_value, str):
        raise DefinitionError(packed.by_value)
    for name, digest in packed.imported.items():
        if Fingerprint.of_module(name).digest != digest:
            raise DefinitionError(f"{name} is not the same there; import it outside the hook")
    return _unpickled(packed.by_value)


def _from_files(packed: Packed) -> object:
    if any(Path(path).read_bytes() != source for path, source in packed.files):
        raise DefinitionError("a file has changed since the run began")
    for path, _ in packed.files:
        registry.load(path)
    if packed.in_files:
        return pickle.loads(packed.in_files)
    return getattr(run_file(packed.files[-1][0]), packed.name)()


def _unpickled(pickled: bytes) -> object:
    sequence, classes = pickle.loads(pickled)
    if classes is not None:
        registry.registered().clear()
        registry.registered().update(classes)
    return sequence


def _pickled(sequence: object, trace: Fingerprint, by_value: list[ModuleType]) -> bytes:
    import cloudpickle

    copied = {"__main__", *(module.__name__ for module in by_value)}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            # A function under @cache would go by its name, which means nothing to a worker.
            if type(value) is _CACHE and value.__module__ in copied:
                return _cached, (value.__wrapped__, *value.cache_parameters().values())
            # And a library's own object, such as mpmath's `mp`, must not be copied.
            goes_by_name = isinstance(value, type | FunctionType) and "<" not in value.__qualname__
            place = None if goes_by_name else trace.libraries.name_of(value)
            return (_global, place) if place else super().reducer_override(value)

    already = cloudpickle.list_registry_pickle_by_value()
    added = [module for module in by_value if module.__name__ not in already]
    for module in added:
        cloudpickle.register_pickle_by_value(module)
    try:
        classes = registry.registered() if trace.looks_up_names else None
        Pickler(packed := io.BytesIO()).dump((sequence, classes))
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)
    return packed.getvalue()


def _cached(function: Callable[..., object], maxsize: int | None, typed: bool) -> object:
    return lru_cache(maxsize, typed)(function)


def _global(module: str, name: str) -> object:
    return getattr(import_module(module), name)
