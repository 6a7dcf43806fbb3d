"""`guess`, `lookup` and `plot` take the same arguments, and mean the same by them."""

import json
from itertools import count
from pathlib import Path

import pandas as pd
import pytest

from oeisgen import (
    A000108,
    BFile,
    HookError,
    Triangle,
    UnknownSequenceError,
    UsageError,
    build_index,
    define,
    guess,
    lookup,
    plot,
    read_entry,
)
from oeisgen._plots import drawing
from small_oeis import ENTRIES, entry_text, write_dumps

TERMS = ENTRIES["A000108"].terms[:8]


class Divisors(Triangle):
    offset = 1

    def row(self, n):
        return [d for d in range(1, n + 1) if n % d == 0]


@pytest.fixture(autouse=True)
def _at_hand():
    build_index(*write_dumps(".", {"A000108": ENTRIES["A000108"]}))
    Path("A999999.seq").write_text(entry_text("A999999", "a(n) = 1.", 2, TERMS))


@pytest.fixture(params=["guess", "lookup", "plot"])
def indices(request, monkeypatch):
    """The n whose terms the function has used."""
    monkeypatch.setattr(drawing, "draw", lambda axes, samples, kind, scale: samples[0])

    def used(source, **options):
        if request.param == "plot":
            sample = plot(source, **options)
            return range(sample.points.offset, sample.last + 1)
        return {"guess": guess, "lookup": lookup}[request.param](source, **options).indices

    return used


def test_terms_without_indices_start_at_the_offset(indices):
    typed = ", ".join(map(str, TERMS))
    Path("bare.seq").write_text(f"%I A999998\n%S A999998 {typed.replace(' ', '')}\n")
    bare = read_entry("bare.seq")
    for make in list, iter, pd.Series, lambda terms: typed, lambda terms: bare:
        assert indices(make(TERMS)) == range(8)
        assert indices(make(TERMS), offset=-3, n=2) == range(-3, 3)
    assert indices(count(), offset=2**64, count=3) == range(2**64, 2**64 + 3)


def test_terms_with_indices_keep_them(indices):
    for source in (
        BFile(2, TERMS, []),
        read_entry("A999999.seq"),
        "A999999",
        define(TERMS, offset=2),
        pd.Series(TERMS, range(2, 10)),
    ):
        assert indices(source) == indices(source, offset=2) == range(2, 10)
        assert indices(source, n=4) == indices(source, count=3) == range(2, 5)
        with pytest.raises(UsageError, match="leave out the offset"):
            indices(source, offset=0)


def test_a_sequence_by_any_of_its_names(indices):
    Path("my own.py").write_text("import oeisgen\nclass Mine(oeisgen.A000108): pass\n")
    for source in A000108, A000108(), "a108", " 108 ", 108, "my own.py:Mine":
        assert indices(source, n=5) == range(6)
    for name in "Nobody", "gp:a(n) = n":
        with pytest.raises(UnknownSequenceError):
            indices(name)


@pytest.mark.parametrize(
    ("formula", "options", "expected"),
    [
        ("a(n) = n^2", {"n": 5}, range(1, 6)),
        ("a(n) = n^2", {"offset": -2, "count": 5}, range(-2, 3)),
        ("G.f.: 1/(1 - 2*x)", {"n": 5}, range(6)),
        ("Numbers k such that k is odd", {"count": 5}, range(1, 6)),
        ("T(n,k) = n*k, 1 <= k <= n", {"rows": 3}, range(1, 7)),
    ],
)
def test_a_formula(indices, formula, options, expected):
    assert indices(formula, **options) == expected


def test_rows(indices):
    assert indices(Divisors, rows=4) == range(1, 9)
    assert indices(define(TERMS, shape="triangle"), rows=2) == range(6)


@pytest.mark.parametrize("option", ["n", "count", "rows"])
@pytest.mark.parametrize("function", [guess, lookup])
def test_a_range_is_that_of_the_command(cli, function, option):
    out = cli(f"{function.__name__} A007318 --{option} 3 --format json").out
    assert function("A007318", **{option: 3}).to_json() == json.loads(out)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (TERMS, {"n": 8}, r"a\(8\)"),
        ("A999999", {"n": 10}, "ends at n = 9"),
        (TERMS, {"n": 2, "count": 2}, "given twice"),
        (TERMS, {"rows": 2}, "not a triangle"),
        (TERMS, {"offset": 3, "n": 2}, "below the offset"),
        (TERMS, {"offset": "1"}, "offset must be an integer"),
        (A000108, {"n": 10**8}, "the limit is"),
        ([1, 2.0], {"offset": 4}, r"a\(5\) must be an integer, not 2.0"),
        ("1, 2, x", {}, "term 3 of the list"),
        ([], {}, "no terms"),
        ({1, 2}, {}, "in order, not a set"),
        (len, {}, "define"),
        (Path("b.txt"), {}, "read_bfile"),
    ],
)
def test_what_is_refused(indices, source, options, message):
    with pytest.raises(UsageError, match=message):
        indices(source, **options)


def test_an_iterator_is_read_only_as_far_as_the_range(indices):
    endless = count()
    assert (indices(endless, count=30), next(endless)) == (range(30), 30)


def test_an_error_of_an_iterator_comes_out_as_it_is(indices):
    with pytest.raises(ZeroDivisionError):
        indices(1 // (3 - n) for n in count())
    with pytest.raises(HookError, match="ZeroDivisionError"):
        indices(iter(define(lambda n: 1 // (3 - n))))


def test_a_guess_takes_fewer_terms_than_the_count():
    assert guess(TERMS, count=99).indices == range(8)
    assert guess("A999999", count=99).indices == range(2, 10)


def test_a_look_up_reads_no_more_of_long_rows_than_it_can_use():
    assert lookup(Divisors, rows=10**6).indices == range(1, 401)
