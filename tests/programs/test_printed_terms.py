from itertools import chain

import pytest

from oeisgen._programs.printed import loose_terms


@pytest.mark.parametrize(
    ("printed", "expected"),
    [(b"1 ", []), (b"1 5", []), (b"1 5\n2 10\n3 ", [5, 10]), (b"5, ", [5]), (b"5\n", [5])],
)
def test_an_index_that_waits_for_its_term_is_no_term(printed, expected):
    def output():
        yield printed
        raise TimeoutError

    terms = []
    with pytest.raises(TimeoutError):
        terms.extend(chain.from_iterable(loose_terms(output(), None)))
    assert terms == expected


def test_two_terms_with_their_commas_need_not_wait_for_a_third():
    output = iter([b"5, 7, ", b"9, "])
    assert (next(loose_terms(output, None)), list(output)) == ([5, 7], [b"9, "])
