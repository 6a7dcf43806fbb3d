"""What goes to a worker with an order, and what the worker does with the two."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from oeisgen._deadline import NEVER, TimeUp, until
from oeisgen._errors import DefinitionError, OeisgenError, OrderError
from oeisgen._runs.abandonment import abandonment
from oeisgen._runs.packing import Packed, pack, sequence_in
from oeisgen._runs.state import StateWatch
from oeisgen._sequence.ambient import Ambient
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.hooks import definition_of
from oeisgen._sequence.method import Batch, Independent, Method, Order
from oeisgen._sequence.settings import DEFAULTS, current_settings

_LIGHT = 2**16  # bytes that may go with every order
_KEPT = 4  # sequences in a worker, which may serve several runs
_IDLE_SECONDS = 1  # after which a worker ends a program, as nobody tells it that the run is over


class Limits(NamedTuple):
    """When a worker is to end a program. It cannot break a Python hook off."""

    due: float = NEVER  # a reading of time.time, which machines share
    sign_of_life: str | None = None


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
        self._packed: Packed | None = None

    @property
    def is_light(self) -> bool:
        return self._packed is None or self._packed.size < _LIGHT

    def pack(self) -> Packed:
        with _lock:
            is_direct = self._method is self._definition.direct
            self._packed = self._packed or pack(self._definition.owner, is_direct, self._settings)
        return self._packed

    def compute_in_a_thread(self, order: Order, limits: Limits) -> Batch:
        with self._ambient:
            return _computed(self._method, order, limits)

    def __reduce__(self) -> tuple[Any, ...]:
        return Packed, tuple(self.pack())


def work(key: str, parcel: Parcel | Packed | None, order: Order, limits: Limits) -> Batch | None:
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


def _unpack(packed: Packed, sign_of_life: str | None) -> _Unpacked:
    sign_of_life = sign_of_life if sign_of_life and os.path.exists(sign_of_life) else None
    sys.setrecursionlimit(max(packed.recursion_limit, sys.getrecursionlimit()))
    sys.set_int_max_str_digits(packed.max_str_digits)
    with Ambient(packed.settings):  # what an import sets must not outlast this
        sequence = sequence_in(packed)
    definition = definition_of(sequence)
    method = (definition.direct if packed.is_direct else definition.of_shape) or definition.method
    ambient = Ambient(packed.settings, covers=method.ambient)
    return _Unpacked(method, ambient, StateWatch(sequence), [], sign_of_life)
