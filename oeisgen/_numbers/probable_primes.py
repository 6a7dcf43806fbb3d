"""Noticing, or proving, the primes above 2^64 that are taken on the word of the BPSW test.

No composite below 2^64 passes that test, and none is known above.
"""

import sys
import threading
from collections.abc import Callable
from importlib import import_module
from typing import Any

CERTAIN_BELOW = 2**64

_MODULE, _TEST = "sympy.ntheory.primetest", "is_strong_bpsw_prp"  # of isprime, and so of factorint


class _Current(threading.local):
    watch: "PrimeWatch | None" = None


_current = _Current()


class PrimeWatch:
    """Within `with`, a large probable prime is proved, or else sets `has_assumed`."""

    def __init__(self, proves: bool) -> None:
        self.proves, self.has_assumed = proves, False

    def __enter__(self) -> None:
        self._outer = _current.watch
        if self.proves:
            import_module("sympy").factor_cache.cache_clear()  # it may hold unproved primes
        self.proves |= bool(self._outer and self._outer.proves)  # for a source of another sequence
        test = getattr(sys.modules.get(_MODULE), _TEST, None)
        if test is not None and not isinstance(test, _WatchedTest):
            setattr(sys.modules[_MODULE], _TEST, _WatchedTest(test))
        _current.watch = self

    def __exit__(self, *exception: object) -> None:
        _current.watch = self._outer
        if self._outer and self.has_assumed:
            self._outer.has_assumed = True


def note_probable_prime(is_probable: bool) -> None:
    """For a test that ran elsewhere."""
    if is_probable and _current.watch:
        _current.watch.has_assumed = True


def passes_for_prime(number: Any) -> bool:
    """For one that has passed the BPSW test: it is proved, or else noted, if it needs that."""
    if number < CERTAIN_BELOW or (watch := _current.watch) is None:
        return True
    if watch.proves:
        from flint import fmpz

        return bool(fmpz(int(number)).is_prime())
    watch.has_assumed = True
    return True


class _WatchedTest:
    def __init__(self, test: Callable[[Any], bool]) -> None:
        self._test = test

    def __call__(self, number: Any) -> bool:
        return bool(self._test(number)) and passes_for_prime(number)
