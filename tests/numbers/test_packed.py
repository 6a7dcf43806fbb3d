"""The quick forms of terms, against plain ints and plain formatting."""

import decimal
import operator
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oeisgen import get, read_bfile, write_bfile
from oeisgen._formats.bfile_writer import data_lines
from oeisgen._numbers.packed import Digits, Words, any_longer, decimals_of

near_powers = st.builds(
    lambda k, step, sign: sign * (10**k + step),
    st.integers(0, 18),
    st.integers(-2, 2),
    st.sampled_from([1, -1]),
)
words = st.integers(-(2**63), 2**63 - 1) | near_powers | st.sampled_from([0, -(2**63)])


def forms(terms):
    return [terms, Words(np.array(terms, dtype=np.int64)), Digits(list(map(str, terms)))]


def plainly(first, terms):
    return "".join(f"{n} {term}\n" for n, term in enumerate(terms, first)).encode()


@given(st.lists(words, min_size=1, max_size=9), near_powers | st.just(2**63), st.integers(0, 5000))
def test_every_form_is_written_alike(pattern, first, size):
    terms = (pattern * size)[:size]
    expected = plainly(first - size // 2, terms)
    for form in forms(terms):
        assert b"".join(data_lines(first - size // 2, form)) == expected


@pytest.mark.parametrize("first", [0, 9_999, 10**8 - 15_000, 2**62 - 1])
def test_lines_whose_indices_pass_several_multiples_of_ten_thousand(first):
    terms = [(n - 12_000) ** 3 for n in range(30_001)]
    expected = plainly(first, terms)
    for form in forms(terms):
        assert b"".join(data_lines(first, form)) == expected


@pytest.mark.parametrize("digits", range(1, 20))
@pytest.mark.parametrize("sign", [1, -1])
def test_terms_of_one_length_with_none_few_or_many_shorter_ones(digits, sign):
    least, most = 10 ** (digits - 1), min(10**digits, 2**63) - 1
    indices = [b"%d " % n for n in range(99_900, 100_500)]
    for other in {least, -least, *(10**k + step for k in range(digits) for step in (-1, 0))}:
        for common, rare in (most * sign, other), (other, most * sign):
            terms = np.tile(np.array([common] * 99 + [rare], dtype=np.int64), 6)
            texts = ([b"%d\n" % common] * 99 + [b"%d\n" % rare]) * 6
            expected = b"".join(map(operator.add, indices, texts))
            assert b"".join(data_lines(99_900, Words(terms))) == expected


def test_words_that_are_not_adjacent_in_memory():
    array = (np.arange(3000, dtype=np.int64) - 1000) ** 3
    for view in (array[::-1], array[1000::3], np.broadcast_to(array[-1], 600)):
        assert b"".join(data_lines(1, Words(view))) == plainly(1, view.tolist())


def test_one_long_term_among_short_ones():
    terms = [5] * 600 + [2**63] + [5] * 600
    assert b"".join(data_lines(10**6, terms)) == plainly(10**6, terms)


@given(st.lists(words, min_size=1), st.integers(1, 20))
def test_every_form_reads_alike(terms, digits):
    for form in forms(terms):
        assert (list(form), list(form[::-2]), form[-1]) == (terms, terms[::-2], terms[-1])
        assert {type(form[0]), *map(type, form)} == {int}
        assert decimals_of(form) == list(map(str, terms))
        assert any_longer(form, digits) == any(len(str(abs(term))) > digits for term in terms)


@pytest.mark.parametrize("name", ["A365443", "A371949"])
def test_decimal_rows_equal_integer_ones_whatever_the_callers_context(name):
    table = get(name)
    with decimal.localcontext(prec=5, Emax=9, clamp=1):
        terms = read_bfile(write_bfile(table, rows=70).path).terms
        assert (next(islice(table, 50, None)), decimal.getcontext().prec) == (terms[50], 5)
    last = table.row(70) if name == "A365443" else [table[n, 71 - n] for n in range(1, 71)]
    assert terms[-len(last) :] == last


@pytest.mark.parametrize("start", [1, 2**50 - 25_000])
def test_blocks_of_the_closed_form_in_and_out_of_numpy(start):
    a = get("A390860")
    assert a[start : start + 60_000] == list(map(a.term, range(start, start + 60_000)))
