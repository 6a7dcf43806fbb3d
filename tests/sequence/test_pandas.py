"""From a sequence to a pandas Series, and back."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from oeisgen import BFile, UnknownSequenceError, UsageError, define, get, verify


def test_terms_stay_exact_under_the_index_of_the_oeis():
    series = get("A357913").to_pandas(5)
    assert series.to_dict() == {4: 5, 5: 10, 6: 4, 7: 12, 8: 2}
    assert (series.name, series.index.name) == ("A357913", "n")
    small = define([2**62, 3]).to_pandas()
    assert ((small * 4).tolist(), small.prod()) == ([2**64, 12], 3 * 2**62)


@pytest.mark.parametrize(
    ("sequence", "count"),
    [
        (get("A000045"), 300),
        (get("A365443"), 12),
        (define("T(n,k) = binomial(n,k)", name="Pascal"), 10),
        (define([-(10**5000), 2**63, -1], offset=-2), None),
        (define(BFile(10**30, [1, 2], [])), 2),
        (define(BFile(2**63 - 1, [1, 2], [])), 2),
    ],
)
def test_a_series_defines_the_same_terms_again(sequence, count):
    again = define(sequence.to_pandas(count))
    assert (again.name, again.offset) == (sequence.name, sequence.offset)
    assert list(again) == sequence.first(count or len(sequence))


def test_the_flat_terms_of_a_table_can_be_put_in_rows_again():
    flat = define("T(n,k) = binomial(n,k)").to_pandas(15)
    assert define(flat, shape="triangle")(4, 2) == 6


def test_counts():
    assert get("A000045").to_pandas(0).empty
    with pytest.raises(UsageError, match=r"give a count, as in to_pandas\(100\)"):
        get("A000045").to_pandas()
    with pytest.raises(UsageError, match="count must be at least 0"):
        get("A000045").to_pandas(-1)
    with pytest.raises(IndexError, match="ends at n = 1"):
        define([1, 2]).to_pandas(3)


def test_a_name_is_not_inherited_by_other_terms():
    series = get("A000045").to_pandas(20)
    assert define(series.cumsum()).name == define(series.loc[5:]).name == "Draft"
    assert define(series.rename("a1")).name == define(series.rename("two words")).name == "Draft"
    assert define(series * 2, name="Twice").name == "Twice"
    Path("b999999.txt").write_text("0 0\n1 1\n2 7\n")
    assert define(series.rename("A999999")).name == "Draft"
    assert define(series.head(2).rename("A999999")).name == "A999999"


def test_an_offset_may_not_contradict_the_index():
    primes = get("A000040").to_pandas(5)
    assert define(primes, offset=1)(1) == define(pd.Series([2, 3]), offset=1)(1) == 2
    with pytest.raises(UsageError, match="starts at n = 1, but offset is 0"):
        define(primes, offset=0)
    assert define(pd.Series([2, 3], index=["x", "y"]))(0) == 2


def test_candidates_may_be_a_selection():
    primes = get("A000040").to_pandas(10)
    above_ten = define(lambda k: k > 10, shape="filter", among=primes[primes % 4 == 1])
    assert list(above_ten) == [13, 17, 29]


def test_a_formula_is_tested_at_the_index_and_against_the_true_namesake():
    twice = 2 * get("A000040").to_pandas(30).loc[3:]
    assert "holds for n = 3..30" in str(verify(twice, formula="a(n) = 2*A000040(n)"))
    assert not verify(twice, formula="a(n) = A000040(n)")
    with pytest.raises(UsageError, match="no integer index"):
        verify(pd.Series([1], index=["x"]), formula="a(n) = 1")
    with pytest.raises(UnknownSequenceError, match=r"define\(\)"):
        verify(twice)


def test_pandas_is_optional():
    code = """
import sys, oeisgen
oeisgen.verify(oeisgen.define([1, 2]), formula="a(n) = n + 1")
print("pandas" in sys.modules)
sys.modules["pandas"] = None
print(oeisgen.define([1, 2])(1))
oeisgen.A000045().to_pandas(3)
"""
    outcome = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert outcome.stdout == "False\n2\n"
    assert outcome.stderr.endswith("needs pandas: pip install pandas\n")
