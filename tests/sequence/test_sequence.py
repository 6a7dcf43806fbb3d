import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import count, islice

import gmpy2
import numpy as np
import pytest

import oeisgen
from oeisgen import A060644, A357913, A365443, A390860, Array, OeisgenError, Sequence, Triangle
from oeisgen._sequence import assembly, window


def sequence(offset=1, **members):
    return type("Draft", (Sequence,), {"offset": offset, **members})()


class Squares(Sequence):
    """The squares."""

    offset = -2

    def __init__(self):
        self.runs = 0

    def generate(self):
        self.runs += 1
        return (n * n for n in count(-2))


def test_an_index_is_the_n_of_the_oeis():
    a = Squares()
    assert (a[-2], a[-1], a[3]) == (4, 1, 9)
    assert a[-1:2] == [1, 0, 1]
    assert a[:1] == a.first(3) == [4, 1, 0]
    assert a[0:7:3] == [0, 9, 36]
    assert a[5:5] == a.first(0) == []
    assert a[0:100] == [n * n for n in range(100)]
    assert list(islice(a.items(start=3), 2)) == [(3, 9), (4, 16)]


@pytest.mark.parametrize("read", [lambda a: a[0], lambda a: a[0:3], lambda a: a.items(start=-1)])
def test_below_the_offset(read):
    with pytest.raises(IndexError, match="A390860 starts at n = 1") as caught:
        read(A390860())
    assert isinstance(caught.value, OeisgenError)


@pytest.mark.parametrize("index", [1.0, True, "1", None])
def test_an_index_must_be_an_integer(index):
    with pytest.raises(TypeError, match="must be an integer"):
        A390860()[index]


def test_requests_that_could_never_end_are_refused():
    a = A390860()
    for read, error, words in [
        (lambda: a[1:], ValueError, "needs a stop"),
        (lambda: len(a), TypeError, "first"),
        (lambda: reversed(a), TypeError, "first"),
        (lambda: 4 in A357913(), TypeError, "bound it"),
        (lambda: 10**5000 in a, TypeError, "bound it"),
        (lambda: A357913()[10**100], oeisgen.LimitError, "the limit is n = 100000000000"),
        (lambda: A357913()[10**11 - 99 : 10**11 + 2], oeisgen.LimitError, "the limit is n = 1000"),
        (lambda: A060644().first(10**30), oeisgen.LimitError, "at most"),
        (lambda: A365443().row(10**6), oeisgen.LimitError, "the limit is row 5000"),
    ]:
        with pytest.raises(error, match=words):
            read()
    assert a


def test_membership_where_it_can_be_decided():
    a = A060644()
    assert [x for x in range(-3, 300) if x in a] == [x for x in a.first(200) if x < 300]
    assert a[10**100] in a
    assert a[10**100] + 1 not in a


def test_a_finite_sequence():
    a = sequence(last=4, term=lambda self, n: 10 * n)
    assert list(a) == a[:] == [10, 20, 30, 40]
    assert list(reversed(a)) == [40, 30, 20, 10]
    assert (len(a), 30 in a, 50 in a) == (4, True, False)
    with pytest.raises(IndexError, match="ends at n = 4"):
        a[2:9]


def test_a_generator_that_ends_is_never_padded_or_clipped():
    a = sequence(generate=lambda self: iter([5, 6]))
    assert list(a) == [5, 6]
    for read in (lambda: a[3], lambda: a.first(3), lambda: a.first(100)):
        with pytest.raises(IndexError, match="ends before"):
            read()
    with pytest.raises(OeisgenError, match="ends before its declared last = 3"):
        list(sequence(last=3, generate=lambda self: iter([5, 6])))


def test_a_stream_stops_loudly_at_the_limit_of_its_method():
    terms = type("Far", (oeisgen.A000041,), {"term": lambda self, n: n})().items(10**12 - 1)
    assert [next(terms)[1], next(terms)[1]] == [10**12 - 1, 10**12]
    with pytest.raises(oeisgen.LimitError):
        next(terms)


@pytest.mark.parametrize("kind", [gmpy2.mpz, np.int64, np.uint8])
def test_foreign_integers_become_int(kind):
    for a in (
        sequence(term=lambda s, n: kind(n)),
        sequence(generate=lambda s: map(kind, count(1))),
    ):
        assert {type(term) for term in (a[kind(3)], next(iter(a)))} == {int}


@pytest.mark.parametrize("value", [2.0, True, np.True_, None, Fraction(5, 2), "2"])
def test_inexact_terms_are_refused_with_their_n(value):
    a = sequence(term=lambda self, n: value if n == 3 else n)
    for read in (lambda: a[3], lambda: list(islice(a, 5))):
        with pytest.raises(OeisgenError, match=r"a\(3\) must be an integer"):
            read()


@pytest.mark.parametrize(
    ("base", "members", "words"),
    [
        (Sequence, {"term": abs}, "needs `offset`"),
        (Sequence, {"offset": 1}, r"needs a method term\(\) or generate\(\)"),
        (Sequence, {"offset": 1, "term": abs, "last": 0}, "`last`"),
        (Sequence, {"offset": 1, "term": abs, "keywords": "nonn"}, "tuple of strings"),
        (Sequence, {"offset": 1, "term": abs, "published": 1}, "tuple of terms"),
        (A357913, {"offset": 1}, "starts at 4"),
        (Triangle, {"offset": 1}, r"needs a method row\(\)"),
        (Array, {"offset": 1, "cell": abs, "antidiagonals": "up"}, '"falling" or "rising"'),
    ],
)
def test_an_incomplete_definition(base, members, words):
    with pytest.raises(OeisgenError, match=words):
        type("Draft", (base,), members)()


def test_look_ups_share_one_run_in_either_direction():
    a = Squares()
    indices = [*range(1000), *range(999, -1, -1)]
    assert [a[n] for n in indices] == [n * n for n in indices]
    assert a.runs == 1


def test_forgotten_terms_are_computed_again(monkeypatch):
    monkeypatch.setattr(window, "_MEMORY", 2000)
    a = Squares()
    assert (a[500], a[499], a.runs) == (250_000, 249_001, 1)
    assert (a[3], a.runs) == (9, 2)


def test_no_term_is_computed_before_it_is_wanted():
    asked = []
    a = sequence(generate=lambda self: (asked.append(n) or n for n in count(1)))
    assert (a[3], asked) == (3, [1, 2, 3])


def test_an_interrupt_leaves_the_sequence_usable():
    interrupts = [KeyboardInterrupt]

    def generate(self):
        for n in count(1):
            if n == 5 and interrupts:
                raise interrupts.pop()
            yield n

    a = sequence(generate=generate)
    with pytest.raises(KeyboardInterrupt):
        a[9]
    assert a.first(9) == list(range(1, 10))


def test_a_generator_may_read_its_own_earlier_terms():
    def generate(self):
        yield from (1, 1)
        yield from (self[n - 1] + self[n - 2] for n in count(3))

    assert sequence(generate=generate)[90] == 2880067194370816120


def test_two_threads_can_read_one_sequence():
    a, expected = A357913(), A357913().first(3000)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(a.__getitem__, range(4, 3004))) == expected


def test_a_sequence_is_an_immutable_value():
    a = A390860()
    assert a[10] == 11
    assert pickle.loads(pickle.dumps(a)) == copy.deepcopy(a) == oeisgen.get("A390860") != A060644()
    assert pickle.loads(pickle.dumps(a))[10] == 11
    with pytest.raises(AttributeError, match="part of the definition"):
        a.offset = 0


def test_overriding_one_hook_of_a_built_in_changes_every_way_of_reading_it():
    class ByTerm(A390860):
        def term(self, n):
            return -super().term(n)

    class ByStream(A060644):
        def generate(self):
            return (-term for term in super().generate())

    class ByCell(oeisgen.A371949):
        def cell(self, n, k):
            return -super().cell(n, k)

    for cls in (ByTerm, ByStream, ByCell):
        a, expected = cls(), [-term for term in cls.published[:10]]
        assert a.first(10) == list(islice(a, 10)) == expected


def test_huge_terms_leave_the_interpreter_limit_alone():
    limit = sys.get_int_max_str_digits()
    a = sequence(term=lambda self, n: -(7 ** (9000 * n)))
    oeisgen.write_bfile(a, "b.txt", n=2, max_digits=0)
    assert oeisgen.read_bfile("b.txt").terms == a.first(2)
    assert sys.get_int_max_str_digits() == limit


class Divisors(Triangle):
    """Row n lists the divisors of n."""

    offset = 1

    def row(self, n):
        return (gmpy2.mpz(d) for d in range(1, n + 1) if n % d == 0)


def test_an_irregular_triangle():
    t = Divisors()
    assert t.row(6) == [1, 2, 3, 6]
    assert {type(term) for term in t.row(6)} == {int}
    assert (t[6, 4], t[8]) == (6, 4)
    assert t.first(8) == list(islice(t, 8)) == [1, 1, 2, 1, 3, 1, 2, 4]
    for read in (lambda: t[6, 5], lambda: t[6, 0], lambda: t[0, 1], lambda: t.row(0)):
        with pytest.raises(IndexError):
            read()


def test_changing_a_row_changes_nothing():
    t = A365443()
    t.row(2)[2] = 99
    assert (t.row(2), t[2, 2], t[8], t[4, 5]) == ([1, 1, 3, 5, 11], 3, 11, 369)


@pytest.mark.parametrize(
    ("offset", "direction", "expected"),
    [
        (1, "falling", [11, 12, 21, 13, 22, 31]),
        (1, "rising", [11, 21, 12, 31, 22, 13]),
        (0, "falling", [0, 1, 10, 2, 11, 20]),
    ],
)
def test_an_array_is_read_by_antidiagonals(offset, direction, expected):
    members = {"offset": offset, "antidiagonals": direction, "cell": lambda s, n, k: 10 * n + k}
    t = type("Draft", (Array,), members)()
    assert t.first(6) == list(islice(t, 6)) == expected
    assert (t.antidiagonal(offset + 2), t[2, 3]) == (expected[3:], 23)


def test_a_failed_search_in_a_term_is_not_the_end_of_the_sequence():
    a = sequence(term=lambda self, n: next(k for k in range(3) if k >= n))
    for read in (lambda: a[3], lambda: list(a), lambda: oeisgen.write_bfile(a)):
        with pytest.raises(OeisgenError, match=r"term\(3\) raised StopIteration"):
            read()


def test_a_subclass_of_another_shape_drops_the_shortcuts_of_its_built_in():
    class Left(A365443):
        def row(self, n):
            return super().row(n)[: n + 1]

    class Corner(oeisgen.A371949):
        offset = 2

    class Short(A060644):
        last = 10

    assert Left()[6] == next(Left().items(6))[1] == Left().row(3)[0]
    assert Corner()[2:100][:6] == Corner()[2:8]
    assert (Short()[10] in Short(), A060644()[11] in Short()) == (True, False)


def test_rows_that_stay_empty_are_an_error_and_no_hang(monkeypatch):
    monkeypatch.setattr(assembly, "_MAX_EMPTY_ROWS", 1000)
    t = type("Draft", (Triangle,), {"offset": 1, "row": lambda self, n: [7] * (n < 3)})()
    with pytest.raises(OeisgenError, match="after row 2 are empty"):
        t[3]
