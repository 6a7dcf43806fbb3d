"""The inner loops. Each computes consecutive units, which are terms, candidates or rows.

They never raise: what was finished before a failure or an interrupt is returned with it.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from time import monotonic
from typing import Any, NamedTuple

from oeisgen._deadline import TimeUp, cut_off
from oeisgen._numbers.integers import brief
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import exact_term
from oeisgen._sequence.filter import Filter
from oeisgen._sequence.tables import Array, Triangle
from oeisgen._user_code import blame


class Order(NamedTuple):
    """Units from `start` to before `stop`, but no further than the other fields allow."""

    start: int
    stop: int
    seconds: float  # the clock is read after each unit
    wanted: int  # terms
    max_bits: int  # a longer term ends the run, and the next might never come


class Batch(NamedTuple):
    """The outcome of the units from `start` to before `stop`."""

    start: int
    stop: int
    values: list[Any]  # terms, or rows of them
    seconds: float = 0.0
    failure: BaseException | None = None  # at unit `stop`


def in_time(compute: Callable[[], Batch], order: Order, deadline: float) -> Batch:
    """The batch, or as much as is surely sound of one that the deadline cut off."""
    batch = None
    try:
        with cut_off(deadline):
            batch = compute()
    except TimeUp as time_up:
        if batch is None or not isinstance(batch.failure, TimeUp):
            batch = Batch(order.start, order.start, [], failure=time_up)
    return batch


def compute_terms(sequence: Sequence, order: Order) -> Batch:
    hook = sequence._lookup if isinstance(sequence, Array) else sequence.term
    batch = take(map(hook, range(order.start, order.stop)), sequence.name, order)
    if (failure := batch.failure) is None:
        return batch
    if isinstance(failure, StopIteration):  # map took it for the end, traceback and all
        try:
            hook(batch.stop)
        except BaseException as error:
            failure = error
    return batch._replace(failure=blame(failure, f"{sequence.name}: term({brief(batch.stop)})"))


def take(values: Iterator[object], name: str, order: Order) -> Batch:
    """Terms from an iterator; if it ends, the failure is a StopIteration."""
    began = monotonic()
    due, max_bits, size = began + order.seconds, order.max_bits, order.stop - order.start
    terms: list[int] = []
    failure = None
    try:
        for value in islice(values, size):
            if type(value) is not int:
                value = exact_term(value, name, order.start + len(terms))
            terms.append(value)
            if monotonic() > due or value.bit_length() > max_bits:
                break
        else:
            if len(terms) < size:
                raise StopIteration
    except BaseException as error:
        failure = error
    return Batch(order.start, order.start + len(terms), terms, monotonic() - began, failure)


def compute_candidates(sequence: Filter, order: Order) -> Batch:
    began = monotonic()
    due, accepts, k = began + order.seconds, sequence.accepts, order.start
    hits: list[int] = []
    try:
        for k in range(order.start, order.stop):
            verdict = accepts(k)
            if verdict is not False and (verdict is True or sequence._as_bool(verdict, k)):
                hits.append(k)
                if len(hits) >= order.wanted:
                    break
            if monotonic() > due:
                break
    except BaseException as error:
        failure = blame(error, f"{sequence.name}: accepts({brief(k)})")
        return Batch(order.start, k, [hit for hit in hits if hit < k], monotonic() - began, failure)
    return Batch(order.start, k + 1, hits, monotonic() - began)


def compute_rows(sequence: Triangle, order: Order) -> Batch:
    began, wanted = monotonic(), order.wanted
    rows: list[list[int]] = []
    failure = None
    try:
        for row in map(sequence.row, range(order.start, order.stop)):
            rows.append(row)
            wanted -= len(row)
            bits = max(map(int.bit_length, row), default=0)
            if wanted <= 0 or bits > order.max_bits or monotonic() > began + order.seconds:
                break
    except BaseException as error:
        failure = error
    return Batch(order.start, order.start + len(rows), rows, monotonic() - began, failure)


class Pace:
    """How many units to order next, so that a batch takes about so long and stays small."""

    _BYTES = 2**20
    _UNITS = 2**22

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.units = 1

    def learn(self, batch: Batch) -> None:
        if (done := batch.stop - batch.start) == 0:
            return
        values = batch.values
        sample = values[:: len(values) // 16 + 1] + values[-1:]
        weight = len(values) * sum(map(_bytes, sample)) // max(1, len(sample))
        # A cost may rise abruptly, so the size at most doubles.
        bounds = done * self.seconds / (batch.seconds + 1e-9), done * self._BYTES / (weight + 1)
        self.units = max(1, int(min(2 * self.units, self._UNITS, *bounds)))


def _bytes(value: int | list[int]) -> int:
    return 40 + (value.bit_length() // 8 if isinstance(value, int) else sum(map(_bytes, value)))
