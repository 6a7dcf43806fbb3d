"""How many units to order next, so that a batch takes about so long and stays small."""

from collections.abc import Sequence
from typing import Any

from oeisgen._deadline import NEVER
from oeisgen._numbers.joined import JoinedDigits
from oeisgen._numbers.packed import Words
from oeisgen._sequence.method import Batch, Method

_MOST_BYTES = 2**20

_PROCESS_SECONDS = 0.4  # for a range, at least
_START_UP_SHARE = 8  # starting a process takes this part of a range's time, at most
_LONGEST_RANGE = 20  # seconds
_QUICK_START = 0.05  # seconds
_OPENING = 100  # units


class Pace:
    def __init__(self, seconds: float, most_units: float = NEVER) -> None:
        self.seconds, self.units, self._most_units = seconds, 1, most_units

    def learn(self, batch: Batch) -> None:
        if batch.tried:
            self.units = self._next_size(batch, self.seconds, _MOST_BYTES, self._most_units)

    def _next_size(self, batch: Batch, seconds: float, most_bytes: int, most_units: float) -> int:
        values = batch.values
        # In integers, as a search among the values of a form may have more units than any float.
        by_time = batch.tried * int(seconds * 1e9) // (int(batch.seconds * 1e9) + 1)
        by_memory = batch.tried * most_bytes // (_weight(values) + 1) if values else NEVER
        # A cost may rise abruptly, so the size at most doubles.
        return max(1, int(min(2 * self.units, most_units, by_time, by_memory)))


class _ProcessPace(Pace):
    """For a program that is started for each batch, and whose batch counts only as a whole."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self._single = NEVER  # the least time of one unit
        self._start_up: float | None = None  # unknown until a longer range has been tried
        self._done = 0

    def learn(self, batch: Batch) -> None:
        if not batch.tried:
            return
        self._done += batch.tried
        if batch.tried == 1:
            self._single = min(self._single, batch.seconds)
        elif not self._start_up:
            is_mostly_start_up = batch.seconds < 1.5 * self._single
            self._start_up = min(self._single, batch.seconds) if is_mostly_start_up else 0
        seconds = min(_START_UP_SHARE * (self._start_up or 0), _LONGEST_RANGE)
        self.units = self._next_size(batch, max(seconds, _PROCESS_SECONDS), 8 * _MOST_BYTES, NEVER)
        if self._single < _QUICK_START and self._done < _OPENING:
            # The terms of a hard sequence leap from no time to hours.
            self.units = min(self.units, max(1, self._done // 4))
        elif self._start_up is None and self._single < _LONGEST_RANGE:
            self.units = max(2, self.units)


def pace_for(method: Method, seconds: float) -> Pace:
    is_by_process = method.runner is not None and method.runner.starts_for_each_order
    return _ProcessPace(seconds) if is_by_process else Pace(seconds, method.most_units)


def _weight(values: Sequence[Any]) -> int:
    if isinstance(values, JoinedDigits):
        return 40 * len(values) + len(values.text) // 2
    if isinstance(values, Words):
        return 8 * len(values)
    sample = [*values[:: len(values) // 16 + 1], *values[-1:]]
    return len(values) * sum(map(_bytes, sample)) // max(1, len(sample))


def _bytes(value: int | list[int]) -> int:
    return 40 + (value.bit_length() // 8 if isinstance(value, int) else sum(map(_bytes, value)))
