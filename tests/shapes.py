"""One small sequence of each shape, whose hooks report to `PROBE` before they work."""

import os
from itertools import count

from oeisgen import Array, Filter, Sequence, Triangle

SCALE = int(os.environ.get("OEISGEN_TEST_SCALE", "1"))  # for more seeded cases


class Probe:
    """Records the units computed, and raises `failure` once, at call number `fail_at`."""

    def __init__(self):
        self.reset()

    def reset(self, fail_at=None, failure=KeyboardInterrupt):
        self.calls, self.fail_at, self.failure = [], fail_at, failure

    def __call__(self, unit):
        if len(self.calls) == self.fail_at:
            self.fail_at = None
            raise self.failure
        self.calls.append(unit)

    def __reduce__(self):  # so that its state is no part of a definition
        return Probe, ()


PROBE = Probe()


class Terms(Sequence):
    offset = -2

    def term(self, n):
        PROBE(n)
        return n**3 - 50


class Stream(Sequence):
    offset = 1

    def generate(self):
        for n in count(1):
            PROBE(n)
            yield 3**n


class Stateful(Sequence):
    offset = 0

    def generate_from(self, state):
        n, a, seen = state or (0, 0, {0})
        while True:
            PROBE(n)
            term, n = a, n + 1
            a = a - n if a > n and a - n not in seen else a + n
            seen.add(a)
            yield term, (n, a, seen)


class Sparse(Filter):
    def accepts(self, k):
        PROBE(k)
        return k % 7 in (0, 1)


class Regular(Triangle):
    offset = 0
    keywords = ("tabl",)

    def row(self, n):
        PROBE(n)
        return [n * n + k for k in range(n + 1)]


class Ragged(Triangle):
    offset = 1

    def row(self, n):
        PROBE(n)
        return [n] * (n % 4)


class Grid(Array):
    offset = 1

    def cell(self, n, k):
        PROBE((n, k))
        return 100 * n + k


SHAPES = [Terms, Stream, Stateful, Sparse, Regular, Ragged, Grid]


def expected(cls, count):
    """The b-file, by plain indexing."""
    text = "".join(f"{n} {term}\n" for n, term in enumerate(cls().first(count), cls.offset))
    PROBE.reset()
    return text
