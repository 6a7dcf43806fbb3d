"""A sequence on its way to a worker, with all of the user's code that it needs."""

import io
import os
import pickle
import sys
import threading
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from oeisgen._catalog.loading import is_loaded_file, run_file
from oeisgen._computing.batches import Batch, Order
from oeisgen._computing.splits import Compute
from oeisgen._errors import DefinitionError, OeisgenError
from oeisgen._sequence.ambient import Ambient
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.fingerprint import fingerprint

_LIGHT = 2**16  # bytes that may go with every order
_KEPT = 4  # sequences in a worker, which may serve several runs

_unpacked: dict[str, Sequence] = {}
_lock = threading.Lock()


class Parcel:
    """It is packed only if it leaves the process, so threads can run what cannot be pickled."""

    def __init__(self, sequence: Sequence) -> None:
        self.key = os.urandom(12).hex()
        self._sequence = sequence
        self._packed: bytes | None = None
        self._fault: DefinitionError | None = None

    @property
    def is_light(self) -> bool:
        return self._packed is None or len(self._packed) < _LIGHT

    def pack(self) -> bytes:
        self.raise_if_unfit()
        if self._packed is None:
            try:
                self._packed = _by_value(self._sequence)
            except Exception as error:  # whatever a user's object raises
                self._packed = self._by_path(error)
        return self._packed

    def raise_if_unfit(self) -> None:
        if self._fault:
            raise self._fault

    def __reduce__(self) -> tuple[Any, ...]:
        return bytes, (self.pack(),)

    def _by_path(self, error: Exception) -> bytes:
        """A file with a global such as a lock is run afresh in each worker."""
        sequence = self._sequence
        module = sys.modules.get(type(sequence).__module__)
        if module and is_loaded_file(module) and not sequence.__getstate__():
            digest = fingerprint(sequence).digest
            return pickle.dumps(_Call(_from_file, module.__file__, sequence.name, digest))
        self._fault = DefinitionError(
            f"{sequence.name} cannot be sent to workers ({error}); make that object within the hook"
        )
        raise self._fault from error


def work(
    key: str, parcel: Parcel | bytes | None, ambient: Ambient, compute: Compute, order: Order
) -> Batch | None:
    """What a worker does. None asks for the parcel."""
    ambient.apply_to_thread()
    if isinstance(parcel, Parcel):
        return compute(parcel._sequence, order)
    with _lock:
        if key not in _unpacked:
            if parcel is None:
                return None
            try:
                ambient.apply_to_process()
                _unpacked[key] = pickle.loads(parcel)
            except Exception as error:
                failure = DefinitionError(f"a worker cannot load the sequence: {error!r}")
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


class _Call:
    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self._recipe = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe


def _from_file(path: str, name: str, digest: str) -> Sequence:
    sequence: Sequence = getattr(run_file(path), name)()
    if fingerprint(sequence).digest != digest:
        raise DefinitionError(f"{path} no longer defines {name} as it did when the run began")
    return sequence


def _by_value(sequence: Sequence) -> bytes:
    import cloudpickle

    modules = fingerprint(sequence).modules
    own = {module.__name__ for module in modules}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            # A function under @cache would go by its name, which means nothing to a worker.
            if type(value) is type(lru_cache(len)) and value.__module__ in own:
                return partial(_cached, **value.cache_parameters()), (value.__wrapped__,)
            return super().reducer_override(value)

    with _lock:
        already = cloudpickle.list_registry_pickle_by_value()
        added = [module for module in modules if module.__name__ not in already]
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        try:
            Pickler(packed := io.BytesIO()).dump(sequence)
        finally:
            for module in added:
                cloudpickle.unregister_pickle_by_value(module)
    return packed.getvalue()


def _cached(function: Callable[..., object], maxsize: int | None, typed: bool) -> object:
    return lru_cache(maxsize, typed)(function)
