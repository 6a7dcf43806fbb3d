"""A pandas Series brings its n with it, or says why it cannot."""

import numpy as np
import pandas as pd
import pytest

from oeisgen import BFile, UsageError
from oeisgen._formats.pandas_series import series_terms


@pytest.mark.parametrize(
    ("dtype", "terms"),
    [
        (object, [-(10**5000), 0, 2**64 + 1]),
        ("int64", [-(2**63), 2**53 + 1, 2**63 - 1]),
        ("uint64", [0, 2**63 + 1, 2**64 - 1]),
        ("Int64", [-(2**63), 2**53 + 1, 2**63 - 1]),
        ("UInt64", [0, 2**63 + 1, 2**64 - 1]),
        ("category", [5, 2**53 + 1, 5]),
    ],
)
def test_terms_are_exact_python_ints(dtype, terms):
    listed = series_terms(pd.Series(terms, index=[-1, 0, 1], dtype=dtype))
    assert listed == BFile(-1, terms, [])
    assert {type(term) for term in listed.terms} == {int}


@pytest.mark.parametrize(
    ("index", "offset"),
    [
        (None, 0),
        (range(3, 5), 3),
        ([3.0, 4.0], 3),
        (["3", "4"], 3),
        (pd.Index([3, 4], dtype="Int64"), 3),
        ([10**30, 10**30 + 1], 10**30),
    ],
)
def test_the_index_is_n(index, offset):
    assert series_terms(pd.Series([7, 8], index=index)) == BFile(offset, [7, 8], [])


@pytest.mark.parametrize(
    "index",
    [
        ["x", "y"],
        [0.0, 0.5],
        [False, True],
        pd.date_range("2020-01-01", periods=2),
        pd.MultiIndex.from_tuples([(1, 0), (1, 1)]),
    ],
)
def test_labels_that_are_no_integers_leave_a_plain_list(index):
    assert series_terms(pd.Series([7, 8], index=index)) is None


@pytest.mark.parametrize("value", [[1, 2], np.array([1, 2]), pd.Index([1, 2]), "A000045", None])
def test_nothing_else_is_a_series(value):
    assert series_terms(value) is None


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (pd.Series([1, 2, 3], index=[1, 2, 4]), r"gap between 2 and 4; fill it, .*tolist\(\)"),
        (pd.Series([1, 2, 3], index=[3, 2, 1]), r"falls from 3 to 2; use series.sort_index\(\)"),
        (pd.Series([1, 2, 3], index=[1, 3, 2]), r"has 3 before 2; use series.sort_index\(\)"),
        (pd.Series([1, 2, 3], index=[1, 2, 2]), "has 2 twice"),
        (pd.Series([1, 2, 3], index=[1, 2, "sum"]), "has 'sum' at position 2"),
        (pd.Series([1, 2, 3], index=[1, np.nan, 3]), "has nan at position 1"),
        (pd.Series([1.0, 2.0], index=[5, 6]), r"a\(5\) must be an integer, not 1.0; floats lose"),
        (pd.Series([1, None], index=[5, 6]), r"a\(6\) is missing"),
        (pd.Series([1, None], dtype="Int64"), r"a\(1\) is missing"),
        (pd.Series(["1", "2"]), r"a\(0\) must be an integer, not '1'; series.map\(int\)"),
        (pd.Series([True]), r"not True; series.map\(int\)"),
        (pd.Series([], dtype=object), "is empty"),
        (pd.DataFrame({"n": [1], "value": [2]}), r"choose a column, as in frame\['value'\]"),
    ],
)
def test_a_fault_is_named_with_its_place_and_remedy(value, message):
    with pytest.raises(UsageError, match=message):
        series_terms(value)


def test_an_offset_numbers_a_series_whose_index_does_not_say_n():
    counted = pd.Series([2, 3, 4, 5])
    assert series_terms(counted, 1) == BFile(1, [2, 3, 4, 5], [])
    assert series_terms(counted[counted != 4], 1) == BFile(1, [2, 3, 5], [])


@pytest.mark.parametrize("index", [[0, 1], range(2, 4), pd.RangeIndex(2, name="n")])
def test_an_offset_must_agree_with_an_index_that_says_n(index):
    series = pd.Series([7, 8], index=index)
    assert series_terms(series, index[0]).offset == index[0]
    with pytest.raises(UsageError, match=f"starts at n = {index[0]}, but offset is 1"):
        series_terms(series, 1)
