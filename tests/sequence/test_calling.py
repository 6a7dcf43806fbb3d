"""a(n) and T(n, k), and all that must not mistake a sequence for a function."""

from functools import cmp_to_key
from pathlib import Path

import pytest

from oeisgen import Array, Sequence, Triangle, UnknownSequenceError, define, get, verify
from oeisgen._runs.fingerprint import Fingerprint


class Counting(Triangle):
    offset = 1

    def row(self, n):
        return range(1, n + 1)


class Powers(Array):
    offset = 1

    def cell(self, n, k):
        return n**k


def test_a_call_gives_a_term_or_a_cell():
    assert list(map(get("A000045"), [0, 5, 10])) == [0, 5, 55]
    assert (Counting()(4, 2), Counting()(6), Powers()(2, 10)) == (2, 3, 1024)
    assert define("T(n,k) = binomial(n,k)")(4, 2) == 6


@pytest.mark.parametrize(
    ("sequence", "indices"),
    [
        (get("A000040"), (0,)),
        (get("A000040"), (2.0,)),
        (get("A000040"), (True,)),
        (get("A000040"), (1, 2)),
        (get("A000040"), ()),
        (define([1, 2]), (2,)),
        (Counting(), (2, 3)),
        (Counting(), (2, "k")),
        (Powers(), (1, 2, 3)),
    ],
)
def test_a_call_fails_as_the_brackets_do(sequence, indices):
    with pytest.raises((TypeError, ValueError, IndexError)) as by_brackets:
        sequence[indices[0] if len(indices) == 1 else indices]
    with pytest.raises(by_brackets.type) as by_call:
        sequence(*indices)
    assert str(by_call.value) == str(by_brackets.value)


def test_a_hook_may_call_its_own_sequence():
    class Doubling(Sequence):
        offset = 0

        def term(self, n):
            return 2 * self(n - 1) if n else 1

    assert Doubling()(20) == 2**20


class Own:
    def __call__(self, n, *, power):
        return n**power

    def to_pandas(self, first, last):
        return [first, last]


@pytest.mark.parametrize("bases", [(Own, Sequence), (Sequence, Own), (Triangle, Own)])
def test_an_author_keeps_methods_of_the_same_names(bases):
    hooks = {"term": lambda self, n: self(n, power=2), "row": lambda self, n: [n]}
    squares = type("Squares", bases, {"offset": 0, **hooks})()
    assert (squares(2, power=5), squares[7], squares.to_pandas(1, 2)) == (32, 49, [1, 2])


def test_a_sequence_as_an_attribute_is_no_method():
    class Doubled(Sequence):
        offset, published = 1, define([4, 6, 10])
        term = get("A000040")

        def generate(self):
            return (2 * prime for prime in self.term)

    assert (Doubled()[3], verify(Doubled).compared["published"]) == (10, 3)


def test_a_digest_takes_no_sequence_for_a_hidden_function():
    def digest(held):
        members = {"offset": 0, "term": lambda self, n: n, "key": cmp_to_key(held)}
        return Fingerprint.of(type("Keyed", (Sequence,), members)()).digest

    assert digest(get("A000040")) == digest(5) != digest(max)


def test_the_functions_of_a_file_may_call_its_sequences(cli):
    Path("mine.py").write_text(
        "from oeisgen import get\nprime = get('A000040')\ndef a(n): return prime(n) + 1\n"
    )
    assert cli("terms mine.py --count 3 --offset 1 --jobs 2").out == "3, 4, 6\n"
    assert cli("terms mine.py:prime --count 3").out == "2, 3, 5\n"
    with pytest.raises(UnknownSequenceError, match=r"it defines none$"):
        get("mine.py:prime")
    with pytest.raises(UnknownSequenceError, match=r"there is define\(\)$"):
        get("mine.py:a")


def test_a_sequence_gives_candidates_by_its_terms_and_not_by_a_call():
    assert define(lambda k: k % 4 == 1, shape="filter", among=get("A000040"))(3) == 17
