from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from oeisgen._formats.entry import Entry, Field
from oeisgen._formats.entry_writer import submission_form, wrap_data


@given(st.lists(st.integers(1, 80).map(lambda length: "7" * length), max_size=12))
def test_two_lines_are_filled_and_the_third_takes_the_rest(terms):
    lines = wrap_data(terms)
    assert ("".join(lines), len(lines) <= 3) == (",".join(terms), True)
    for line in lines[:2]:
        assert len(line) <= 69 or "," not in line[:-1]
    for line, following in pairwise(lines):
        term, comma, _ = following.partition(",")
        assert line.endswith(",")
        assert len(line + term + comma) > 69


def test_a_huge_entry_is_written_in_every_form():
    """Copying the third line once for each term would move terabytes."""
    terms = ["1234567890"] * 10**6
    fields = tuple(map(Field, "STU", wrap_data(terms)))
    entry = Entry("A999999", fields)
    assert len(entry.to_json()["data"]) == 11 * 10**6 - 1
    assert len(entry.to_text()) == 11 * 10**6 - 1 + 3 * len("%S A999999 \n")
    assert len(submission_form(entry)) == 12 * 10**6 - 2 + len("DATA\n\n")
