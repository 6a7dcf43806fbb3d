"""Hooks that read their own sequence. The calls are counted, since no test is timed."""

from collections import Counter
from itertools import count, islice
from math import comb

import pytest

from oeisgen import Array, DefinitionError, Filter, Sequence, Triangle, read_bfile, write_bfile
from oeisgen._sequence import own_terms
from shapes import PROBE


@pytest.fixture(autouse=True)
def _no_calls_yet():
    PROBE.reset()


def most_calls():
    return max(Counter(PROBE.calls).values())


def hofstadter(last):
    q = [None, 1, 1]
    for n in range(3, last + 1):
        q.append(q[n - q[n - 1]] + q[n - q[n - 2]])
    return q[1:]


class ByTerm(Sequence):
    offset = 1

    def term(self, n):
        PROBE(n)
        return 1 if n < 3 else self[n - self[n - 1]] + self[n - self[n - 2]]


class ByStream(Sequence):
    offset = 1

    def generate(self):
        for n in count(1):
            PROBE(n)
            yield 1 if n < 3 else self[n - self[n - 1]] + self[n - self[n - 2]]


class ByState(Sequence):
    offset = 1

    def generate_from(self, state):
        for n in count(state or 1):
            PROBE(n)
            yield (1 if n < 3 else self[n - self[n - 1]] + self[n - self[n - 2]]), n + 1


@pytest.mark.parametrize("cls", [ByTerm, ByStream, ByState])
@pytest.mark.parametrize("way", ["far", "slice", "iterate", "file", "resumed"])
def test_each_term_is_computed_a_few_times_at_most(cls, way):
    last = 1500  # well past the opening, which is kept for any hook
    expected = hofstadter(last)
    if way == "resumed":
        PROBE.reset(fail_at=1200)
        with pytest.raises(KeyboardInterrupt):
            write_bfile(cls, n=last)
        PROBE.reset()
    if way == "far":
        assert cls()[last] == expected[-1]
    elif way in ("slice", "iterate"):
        assert (cls()[1 : last + 1] if way == "slice" else list(islice(cls(), last))) == expected
    else:
        assert read_bfile(write_bfile(cls, n=last).path).terms == expected
    assert most_calls() <= 3


def test_forgotten_terms_do_not_make_it_slow(monkeypatch):
    monkeypatch.setattr(own_terms, "_MEMORY", 5000)
    assert ByTerm().first(3000) == hofstadter(3000)
    assert most_calls() <= 3


def test_a_huge_index_needs_only_the_terms_that_it_reads():
    members = {"offset": 0, "term": lambda self, n: n and self[n // 2] + n % 2}
    assert type("Bits", (Sequence,), members)()[3**2000] == (3**2000).bit_count()


def test_a_bare_except_does_not_turn_the_depth_into_a_term():
    class Careless(Sequence):
        offset = 0

        def term(self, n):
            try:
                return n and self[n - 1] + 1
            except BaseException:
                return -1

    assert Careless()[500] == 500


@pytest.mark.parametrize(
    "earlier", [lambda a, n: a[:n], lambda a, n: a.first(n), lambda a, n: islice(a, n)]
)
def test_all_earlier_terms_at_once(earlier):
    members = {"offset": 0, "term": lambda self, n: PROBE(n) or 1 + sum(earlier(self, n))}
    assert type("Doubling", (Sequence,), members)()[150] == 2**150
    assert most_calls() <= 2


def test_tables_read_their_own_rows_and_cells():
    class ByRows(Triangle):
        offset = 0

        def row(self, n):
            PROBE(n)
            return [1, *(self[n - 1, k] + self.row(n - 1)[k + 1] for k in range(n - 1)), 1][: n + 1]

    class ByCells(Array):
        offset = 0

        def cell(self, n, k):
            PROBE((n, k))
            return self[n - 1, k] + self[n, k - 1] if n and k else 1

    assert ByRows().row(200) == [comb(200, k) for k in range(201)]
    assert ByCells()[60, 50] == comb(110, 50)
    assert most_calls() <= 3


def test_a_filter_asks_about_earlier_candidates():
    members = {"accepts": lambda self, k: PROBE(k) or k - 1 not in self}
    assert 5001 in type("Odd", (Filter,), members)()
    assert most_calls() <= 2


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"term": lambda self, n: self[n % 40 + 1]}, "needs itself"),
        ({"generate": lambda self: (self[n] for n in count(1))}, r"a\(1\), which is not earlier"),
    ],
)
def test_a_circle_is_named(members, words):
    with pytest.raises(DefinitionError, match=words):
        type("Circle", (Sequence,), {"offset": 1, **members})()[5]


def test_remembered_terms_do_not_outlive_a_parameter():
    class Stepping(Sequence):
        offset, step = 0, 1

        def term(self, n):
            return n and self[n - 1] + self.step

    a = Stepping()
    assert a[9] == 9
    a.step = 2
    assert a[9] == 18
    b = Stepping()
    assert b[9] == 9
    Stepping.step = 3
    assert b[9] == 27
