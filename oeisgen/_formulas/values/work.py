"""The limits on size and work. They need no clock, so they hold without a time limit too.

Work is counted in steps, each about as slow as one term of a sum of small numbers.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flint import fmpq, fmpz

from oeisgen._deadline import check_clock
from oeisgen._errors import LimitError

MAX_BITS = 10**7  # of one number
MAX_STEPS = 10**6  # at one n
MAX_PATIENT_BITS, MAX_PATIENT_STEPS = 4 * 10**9, 10**12

_BITS_PER_STEP = 2**8


class _Meter(threading.local):
    steps = 0
    patience = 0  # how many of the contexts below are open


meter = _Meter()


class _Patiently:
    """For a formula that defines a sequence: its user will wait, as for any program."""

    def __enter__(self) -> None:
        meter.steps, meter.patience = 0, meter.patience + 1

    def __exit__(self, *exception: object) -> None:
        meter.steps, meter.patience = 0, meter.patience - 1


patiently = _Patiently()


@contextmanager
def impatiently() -> Iterator[None]:
    """The usual limits again, for work that may be left undone."""
    before, meter.patience, meter.steps = meter.patience, 0, 0
    try:
        yield
    finally:
        meter.patience = before


def spend(steps: int = 1) -> None:
    meter.steps += steps
    if meter.steps > MAX_STEPS:
        limit = MAX_PATIENT_STEPS if meter.patience else MAX_STEPS
        if meter.steps > limit:
            meter.steps = 0  # whatever comes after the error starts afresh
            raise LimitError(f"the formula is out of reach: the limit is {limit} steps")
    check_clock()


def check_size(bits: int | fmpz | fmpq) -> None:
    """Pay for a value of this size, if it is allowed at all."""
    if bits > MAX_BITS and bits > (limit := MAX_PATIENT_BITS if meter.patience else MAX_BITS):
        raise LimitError(f"a value in the formula is out of reach: the limit is {limit} bits")
    if bits > _BITS_PER_STEP:
        spend(int(bits) // _BITS_PER_STEP)
