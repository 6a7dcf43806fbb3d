"""Whatever an author calls a helper, the terms stay the same."""

from itertools import islice

import pytest

import oeisgen
from oeisgen import Array, DecimalExpansion, Filter, Sequence, Triangle, read_bfile, write_bfile
from shapes import SHAPES

BASES = [Sequence, Filter, Triangle, Array, DecimalExpansion]
FORMERLY_PRIVATE = """
    _blocks _bulk_rows _cell _cursor _hook _hooks _jumps _latest_row _limit _lookup _method _rows
    _row_limit _row_of _row_start _slice _steps _stream _terms_before _verdict _from_inverses"""
READERS = "first items plot preview antidiagonal name title source keywords formulas crossrefs"


def trap(*arguments):
    pytest.fail("the engine called a helper")


@pytest.mark.parametrize("cls", [*BASES, *map(type, map(oeisgen.get, oeisgen.names()))])
def test_no_class_of_ours_has_a_private_name(cls):
    assert [name for name in dir(cls) if name[0] == "_" and name[-1] != "_"] == []


@pytest.mark.parametrize("base", [*SHAPES, oeisgen.A357913, oeisgen.A365443, oeisgen.A000796])
def test_helpers_of_any_name(base):
    helpers = dict.fromkeys(f"{FORMERLY_PRIVATE} {READERS}".split(), trap)
    expected, sequence = base().first(70), type("Mine", (base,), helpers)()
    sequence._cursor = None
    assert list(islice(sequence, 70)) == sequence[: base.offset + 70] == expected
    assert read_bfile(write_bfile(sequence, count=70).path).terms == expected


def test_a_helper_that_is_named_like_the_hook_of_another_shape():
    class Primes(Filter):
        def term(self, k):
            return k * k + 1

        def accepts(self, k):
            return self.term(k) in oeisgen.A000040()

    class Sums(Triangle):
        offset = 1

        def term(self, n, k):
            return n + k

        def row(self, n):
            return [self.term(n, k) for k in range(n)]

    class Counts(Sequence):
        offset = 1

        def generate(self, n):
            return range(0, n, 2)

        def term(self, n):
            return len(self.generate(n))

    assert Primes().first(5) == list(islice(Primes(), 5)) == [1, 2, 4, 6, 10]
    assert Sums().first(6) == list(islice(Sums(), 6)) == [1, 2, 3, 3, 4, 5]
    assert Counts().first(5) == list(islice(Counts(), 5)) == [1, 1, 2, 2, 3]


def test_a_filter_may_still_have_a_formula_for_its_terms():
    members = {"accepts": lambda self, k: k % 2, "term": lambda self, n: 2 * n - 1}
    assert type("Odd", (Filter,), members)()[10**30] == 2 * 10**30 - 1


def test_a_moved_offset_gives_the_same_terms_by_every_way():
    moved = type("Moved", (oeisgen.A000045,), {"offset": 3})()
    assert list(islice(moved, 4)) == moved.first(4) == [2, 3, 5, 8]
