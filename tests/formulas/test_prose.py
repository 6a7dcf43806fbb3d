"""Finding the claims in a line, before any is tested."""

from fractions import Fraction

import pytest

from oeisgen._formats.entry import Field
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.formula import Topic
from oeisgen._formulas.prose.passages import passages_in
from oeisgen._formulas.prose.reading import read_formula
from oeisgen._formulas.prose.trimming import is_conjecture, trimmed
from oeisgen._formulas.tree import N, node


def read(text):
    return read_formula(text, Topic(), Choices())


@pytest.mark.parametrize(
    "text",
    [
        "a(n) = n. - _Your Name_, Jan 01 2020",
        "a(n) = n. - Your Name, Jan 01 2020",
        "a(n) = n. [Corrected by _Your Name_, Jan 01 2020]",
        "a(n) = n. (End)",
        "(2a) a(n) = n.",
        "a(n) = n. (see formula (3) in the link)",
    ],
)
def test_what_claims_nothing_is_blanked_out_in_place(text):
    bare = trimmed(text)
    assert bare.text.strip() == "a(n) = n."
    assert bare.text.index("=") == text.index("=")
    assert not bare.has_assertion


@pytest.mark.parametrize("text", ["a(n) = 3 (alpha^n - beta^n)", "a(n) = n - A000005(n)"])
def test_mathematics_is_kept(text):
    assert trimmed(text).text == text


def test_conjectures():
    assert is_conjecture("It appears that a(n) = n.")
    assert not is_conjecture("The conjecture a(n) = n is proved in the link.")


ABOVE_2 = node(">", N, Fraction(2))
ODD = node("is_odd", N)


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("a(n) = n, n > 2.", [ABOVE_2]),
        ("a(n) = n (n > 2).", [ABOVE_2]),
        ("For n > 2, a(2n) = n; a(2n+1) = 0.", [ABOVE_2, ABOVE_2]),
        ("a(2n) = n, a(2n+1) = 0 for n > 2.", [ABOVE_2, ABOVE_2]),
        ("a(n) = n. a(n) = 2n - n for n > 2.", [None, ABOVE_2]),
        ("a(0) = 1, a(n) = n for n > 2.", [None, ABOVE_2]),
        ("If n is odd then a(n) = n, else a(n) = 0.", [ODD, None]),
        ("a(n) = n if n is odd, 0 otherwise.", [ODD, None]),
    ],
)
def test_which_claims_a_condition_belongs_to(text, conditions):
    formula = read(text)
    assert formula.unread is None
    assert [claim.condition for claim in formula.claims] == conditions


def test_helpers_are_told_from_claims():
    formula = read("a(n) = b(n) + c, where b(n) = 2*n and c = 3.")
    assert len(formula.claims) == 1
    assert [each.head for each in formula.definitions] == [("b", 1), ("c", 0)]


def test_a_sentence_that_is_not_understood_spares_the_next():
    formula = read("Zeros come in pairs. a(n) = 2*n for n > 2.")
    assert "Zeros" in formula.unread.reason
    assert [claim.condition for claim in formula.claims] == [ABOVE_2]


def test_wrapped_lines_are_joined_and_a_heading_lasts_to_the_end_of_its_block():
    lines = ["Conjectures for n > 2: (Start)", "a(n) = n +", "1.", "(End)", "a(n) = 1 + n."]
    passages = passages_in([Field("F", line) for line in lines])
    assert [(each.text, each.heading, each.is_conjecture) for each in passages] == [
        ("a(n) = n + 1.", "Conjectures for n > 2", True),
        ("a(n) = 1 + n.", "", False),
    ]
