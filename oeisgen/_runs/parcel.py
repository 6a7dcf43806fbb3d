"""A sequence on its way to a worker, with all of the user's code that it needs.

Running the user's files afresh is the most faithful way, and importing their modules the next. A
worker takes either only if it arrives at the same fingerprint, and otherwise takes a copy by value.
"""

import io
import os
import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from oeisgen._errors import DefinitionError, OeisgenError
from oeisgen._library import registry
from oeisgen._library.loading import run_file, source_of
from oeisgen._runs.ambient import Ambient
from oeisgen._runs.batches import Batch, Order
from oeisgen._runs.fingerprint import Fingerprint, fingerprint, module_digest
from oeisgen._runs.splits import Compute
from oeisgen._sequence.base import Sequence

_LIGHT = 2**16  # bytes that may go with every order
_KEPT = 4  # sequences in a worker, which may serve several runs
_CACHE = type(lru_cache(len))

_unpacked: dict[str, Sequence] = {}
_lock, _thread = threading.Lock(), threading.local()


class _Packed(NamedTuple):
    digest: str
    files: list[tuple[str, bytes]]  # the path and source of each loaded one, the sequence's last
    name: str
    by_reference: bytes | None
    by_value: bytes | str  # or why there is no such copy
    imported: dict[str, str]  # the digests of the user's modules that hooks import for themselves

    @property
    def size(self) -> int:
        sources = sum(len(source) for _, source in self.files)
        return sources + len(self.by_reference or b"") + len(self.by_value)


class Parcel:
    """It is packed only if it leaves the process, so threads can run what cannot be pickled."""

    def __init__(self, sequence: Sequence) -> None:
        self.key = os.urandom(12).hex()
        self.sequence = sequence
        self._packed: _Packed | None = None

    @property
    def is_light(self) -> bool:
        return self._packed is None or self._packed.size < _LIGHT

    def pack(self) -> _Packed:
        with _lock:
            self._packed = self._packed or _pack(self.sequence)
        return self._packed

    def __reduce__(self) -> tuple[Any, ...]:
        return _Packed, tuple(self.pack())


def work(
    key: str, parcel: Parcel | _Packed | None, ambient: Ambient, compute: Compute, order: Order
) -> Batch | None:
    """What a worker does. None asks for the parcel."""
    # decimal and gmpy2 keep their settings in the context, where a hook may change them for good.
    # So a run has one of its own in each thread; Dask would give every order a new one.
    if getattr(_thread, "key", None) != key:
        _thread.key, _thread.context = key, Context()
        _thread.context.run(ambient.apply_to_thread)
    context: Context = _thread.context
    return context.run(_work, key, parcel, ambient, compute, order)


def _work(
    key: str, parcel: Parcel | _Packed | None, ambient: Ambient, compute: Compute, order: Order
) -> Batch | None:
    if isinstance(parcel, Parcel):
        return compute(parcel.sequence, order)
    with _lock:
        if key not in _unpacked:
            if parcel is None:
                return None
            try:
                _unpacked[key] = _unpack(parcel, ambient)
            except Exception as error:
                failure = DefinitionError(f"{parcel.name} cannot be sent to workers: {error}")
                return Batch(order.start, order.start, [], failure=failure)
            for old in list(_unpacked)[:-_KEPT]:
                del _unpacked[old]
        sequence = _unpacked[key]
    batch = compute(sequence, order)
    if batch.failure and not isinstance(batch.failure, OeisgenError | MemoryError):
        raise batch.failure  # the worker itself is being stopped
    if batch.failure:  # its cause may not survive the journey
        batch.failure.__cause__ = batch.failure.__context__ = None
    return batch


def _pack(sequence: Sequence) -> _Packed:
    trace = fingerprint(sequence)
    modules, home = trace.libraries.own_modules, type(sequence).__module__
    loaded = {name: file for name, module in modules.items() if (file := source_of(module))}
    files = sorted(loaded.values(), key=lambda file: file is loaded[home]) if home in loaded else []
    by_reference = None
    if modules.keys() - loaded.keys() - {"__main__"}:
        with suppress(Exception):
            by_reference = _pickled(sequence, trace, [modules[name] for name in loaded])
    try:
        by_value: bytes | str = _pickled(sequence, trace, list(modules.values()))
    except Exception as error:  # whatever a user's object raises
        by_value = f"{error}; make that object within the hook"
    imported = {name: module_digest(name) for name in trace.imported}
    return _Packed(trace.digest, files, sequence.name, by_reference, by_value, imported)


def _unpack(packed: _Packed, ambient: Ambient) -> Sequence:
    def settled(sequence: Sequence) -> Sequence:
        ambient.apply_to_process()
        ambient.apply_to_thread()
        return sequence

    ambient.apply_to_process()
    ways: tuple[Callable[[], Sequence], ...] = (
        lambda: _from_files(packed),
        lambda: _unpickled(packed.by_reference or b""),
    )
    for way in ways:
        with suppress(Exception):
            if fingerprint(sequence := settled(way())).digest == packed.digest:
                return sequence
    if isinstance(packed.by_value, str):
        raise DefinitionError(packed.by_value)
    for name, digest in packed.imported.items():
        if module_digest(name) != digest:
            raise DefinitionError(f"{name} is not the same there; import it outside the hook")
    return settled(_unpickled(packed.by_value))


def _from_files(packed: _Packed) -> Sequence:
    if any(Path(path).read_bytes() != source for path, source in packed.files):
        raise DefinitionError("a file has changed since the run began")
    for path, _ in packed.files:
        registry.load(path)
    sequence: Sequence = getattr(run_file(packed.files[-1][0]), packed.name)()
    return sequence


def _unpickled(pickled: bytes) -> Sequence:
    unpickled: tuple[Sequence, dict[str, type[Sequence]] | None] = pickle.loads(pickled)
    sequence, classes = unpickled
    if classes is not None:
        registry.registered().clear()
        registry.registered().update(classes)
    return sequence


def _pickled(sequence: Sequence, trace: Fingerprint, by_value: list[ModuleType]) -> bytes:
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
