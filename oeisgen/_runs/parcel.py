"""A sequence on its way to a worker, with all of the user's code that it needs.

Running the user's files afresh is the most faithful way, and importing their modules the next. A
worker takes either only if it arrives at the same fingerprint, and otherwise takes a copy by value.
"""

import io
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from oeisgen._deadline import NEVER, TimeUp, until
from oeisgen._errors import DefinitionError, OeisgenError, OrderError
from oeisgen._library import registry
from oeisgen._library.loading import run_file, source_of
from oeisgen._runs.abandonment import abandonment
from oeisgen._runs.fingerprint import Fingerprint
from oeisgen._runs.state import StateWatch
from oeisgen._sequence.ambient import Ambient, ambients
from oeisgen._sequence.definition import Definition, Recipe
from oeisgen._sequence.hooks import ambient_for, definition_of, home_of
from oeisgen._sequence.method import Batch, Independent, Method, Order
from oeisgen._sequence.settings import DEFAULTS, Settings, current_settings

_LIGHT = 2**16  # bytes that may go with every order
_KEPT = 4  # sequences in a worker, which may serve several runs
_IDLE_SECONDS = 1  # after which a worker ends a program, as nobody tells it that the run is over
_CACHE = type(lru_cache(len))


class Limits(NamedTuple):
    """When a worker is to end a program. It cannot break a Python hook off."""

    due: float = NEVER  # a reading of time.time, which machines share
    sign_of_life: str | None = None


class _Packed(NamedTuple):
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


class _Unpacked(NamedTuple):
    method: Method
    ambient: Ambient
    watch: StateWatch
    idle: list[threading.Timer]
    sign_of_life: str | None  # the run's, if it can be seen from here


_unpacked: dict[str, _Unpacked] = {}
_lock = threading.Lock()


class Parcel:
    """It is packed only if it leaves the process, so threads can run what cannot be pickled."""

    def __init__(self, definition: Definition, method: Independent) -> None:
        self.key = os.urandom(12).hex()
        self._definition, self._method = definition, method
        with method.settings:
            self._settings = DEFAULTS | current_settings()
        self._ambient = Ambient(self._settings, covers=method.ambient)
        self._packed: _Packed | None = None

    @property
    def is_light(self) -> bool:
        return self._packed is None or self._packed.size < _LIGHT

    def pack(self) -> _Packed:
        with _lock:
            is_direct = self._method is self._definition.direct
            self._packed = self._packed or _pack(self._definition.owner, is_direct, self._settings)
        return self._packed

    def compute_in_a_thread(self, order: Order, limits: Limits) -> Batch:
        with self._ambient:
            return _computed(self._method, order, limits)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Packed, tuple(self.pack())


def work(key: str, parcel: Parcel | _Packed | None, order: Order, limits: Limits) -> Batch | None:
    """What a worker does. None asks for the parcel."""
    if isinstance(parcel, Parcel):
        return parcel.compute_in_a_thread(order, limits)
    with _lock:
        if key not in _unpacked:
            if parcel is None:
                return None
            try:
                _unpacked[key] = _unpack(parcel, limits.sign_of_life)
            except Exception as error:
                failure = DefinitionError(f"{parcel.name} cannot be sent to workers: {error}")
                return Batch(order.start, order.start, failure=failure)
            for old in list(_unpacked)[:-_KEPT]:
                del _unpacked[old]
        method, ambient, watch, idle, sign = _unpacked[key]
    with ambient, _ending_when_idle(method, idle):
        batch = _computed(method, order, limits._replace(sign_of_life=sign))
    if reason := watch.reason():
        return Batch(order.start, order.start, failure=OrderError(reason))
    if batch.failure and not isinstance(batch.failure, OeisgenError | MemoryError | TimeUp):
        raise batch.failure  # the worker itself is being stopped
    if batch.failure:  # its cause may not survive the journey
        batch.failure.__cause__ = batch.failure.__context__ = None
    return batch


def _computed(method: Method, order: Order, limits: Limits) -> Batch:
    if not method.runner:
        return method.compute(order)
    is_abandoned = abandonment(limits.sign_of_life)
    with until(lambda: time.time() > limits.due or is_abandoned()):
        batch = method.compute(order)
    if is_abandoned():
        method.runner.rest()
    return batch


@contextmanager
def _ending_when_idle(method: Method, timers: list[threading.Timer]) -> Iterator[None]:
    if not method.runner:
        yield
        return
    with _lock:
        while timers:
            timers.pop().cancel()
    yield
    timer = threading.Timer(_IDLE_SECONDS, method.runner.rest)
    timer.daemon = True
    timers.append(timer)
    timer.start()


def _pack(sequence: object, is_direct: bool, settings: Settings) -> _Packed:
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
    return _Packed(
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


def _unpack(packed: _Packed, sign_of_life: str | None) -> _Unpacked:
    sign_of_life = sign_of_life if sign_of_life and os.path.exists(sign_of_life) else None
    sys.setrecursionlimit(max(packed.recursion_limit, sys.getrecursionlimit()))
    sys.set_int_max_str_digits(packed.max_str_digits)
    with Ambient(packed.settings):  # what an import sets must not outlast this
        sequence = _sequence_in(packed)
    definition = definition_of(sequence)
    method = (definition.direct if packed.is_direct else definition.of_shape) or definition.method
    ambient = Ambient(packed.settings, covers=method.ambient)
    return _Unpacked(method, ambient, StateWatch(sequence), [], sign_of_life)


def _sequence_in(packed: _Packed) -> object:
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


def _from_files(packed: _Packed) -> object:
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
