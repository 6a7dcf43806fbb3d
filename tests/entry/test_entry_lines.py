"""An author's text stays text, and a stream that ends is finite."""

import pytest

from oeisgen import Sequence, register


def draft(**members):
    members = {"offset": 1, "__doc__": "A title.", "generate": lambda self: range(2, 9)} | members
    return register(type("Draft", (Sequence,), members))


@pytest.mark.parametrize("form", ["text", "json", "form"])
@pytest.mark.parametrize(
    "members",
    [
        {"crossrefs": ("A000040\n%K Draft dead",)},
        {"keywords": ("easy\r%A Draft _Someone_",)},
        {"keywords": ("easy\u2028more",)},
        {"__doc__": "The \x01 integers."},
        {"__doc__": "A title.\n\nA \x1b[2J comment."},
        {"formulas": ("a(n) = \x00",)},
        {"formulas": (5,)},
        {"name": "Draft\n%K"},
    ],
)
def test_a_line_break_or_a_control_character_is_refused(cli, members, form):
    draft(**members)
    status, out, err = cli(f"entry Draft --format {form}")
    assert (status, out, err.count("\n")) == (1, "", 1)


def test_a_formula_of_several_lines(cli):
    draft(formulas=("a(n) = n + 1.\n\n%K dead",))
    lines = cli("entry Draft").out.splitlines()
    assert lines[3:5] == ["%F Draft a(n) = n + 1.", "%F Draft %K dead"]


@pytest.mark.parametrize(
    ("terms", "options", "keywords"),
    [
        (7, "", "nonn,fini,full"),
        (7, "--count 7", "nonn,fini,full"),
        (7, "--count 5", "nonn,fini"),
        (300, "", "nonn,fini"),
        (3000, "--b-file b_Draft.txt", "nonn,fini,full"),
        (10**9, "--b-file b_Draft.txt", "nonn"),
    ],
)
def test_a_stream_that_ends(cli, terms, options, keywords):
    draft(generate=lambda self: range(terms))
    cli("b-file Draft")
    out = cli(f"entry Draft {options}").out
    assert f"%K Draft {keywords}\n" in out
    assert ("(complete sequence)" in out) == (terms == 3000)
