"""`entry` and `make_entry` for a sequence that is made from a program."""

import re
from functools import cache
from math import isqrt

import pytest
from scratch_files import write

import oeisgen
from oeisgen import define, make_entry

SIGNED = r" _Your Name_, [A-Z][a-z]{2} \d\d \d{4}"
BASE = 3
memo = {0: 1}


def code_in(text):
    return [line.split(" ", 2)[2] for line in text.splitlines() if line.startswith("%o")]


def test_a_file_is_listed_and_signed(cli):
    write("A999001.py", "# Squares.\n\ndef a(n):\n    return n*n\n")
    outcome = cli("entry A999001.py --offset 0 --author 'Your Name'")
    *lines, last = code_in(outcome.out)
    assert lines == ["(Python)", "# Squares.", "def a(n):"]
    assert re.fullmatch(rf"    return n\*n #{SIGNED}", last)
    assert "%N A999001 Squares.\n" in outcome.out
    assert cli(f"check {write('A999001.seq', outcome.out)} --strict").status == 0


def test_gp_is_listed_and_signed(cli, gp):
    [line] = code_in(cli("entry 'gp:a(n) = n^2' --count 4 --author 'Your Name'").out)
    assert re.fullmatch(rf"\(PARI\) a\(n\) = n\^2 \\\\{SIGNED}", line)


def test_a_signature_stays_and_a_program_is_listed_once(cli):
    line = "def a(n): return n # _Your Name_, Jan 02 2003"
    outcome = cli(f"entry {write('m.py', line)} --count 4 --author 'Your Name' --program m.py")
    assert code_in(outcome.out) == ["(Python)", line]


def test_a_files_other_sequences_are_left_out(cli):
    own = ["def h(n): return n", "def A999001(n): return h(n)", "print(A999001(5))"]
    write("m.py", "\n".join([*own, "def A999002(n): return h(n) + 1", "print(A999002(5))"]))
    assert code_in(cli("entry m.py:A999001 --count 4").out) == ["(Python)", *own]


@cache
def helper(n):
    return isqrt(n) * BASE


def remembering(n):
    if n not in memo:
        memo[n] = remembering(n - 1) + helper(n)
    return memo[n]


def closure(step):
    def a(n):
        return step * n

    return a


@pytest.mark.parametrize(
    ("function", "name"),
    [
        (remembering, "remembering"),
        (closure(5), "a"),
        (lambda n: helper(n) + 1, "a"),
    ],
)
def test_a_function_is_listed_with_all_that_it_needs(function, name):
    sequence = define(function, title="Some terms.")
    sequence.first(500)
    entry = make_entry(sequence, count=9)
    namespace = {}
    exec("\n".join(code_in(entry.to_text())[1:]), namespace)
    assert [namespace[name](n) for n in range(1, 10)] == entry.terms


def test_a_function_that_cannot_be_listed_is_warned_of():
    table = bytearray(range(9))
    sequence = define(lambda n: table[n], title="Some terms.")
    with pytest.warns(UserWarning, match="text cannot be put together"):
        assert code_in(make_entry(sequence, count=5).to_text()) == []
    entry = make_entry(sequence, count=5, program=write("p.py", "a = int"))
    assert code_in(entry.to_text()) == ["(Python)", "a = int"]


def test_make_entry_is_the_command(cli):
    with pytest.warns(UserWarning, match="exists already"):
        assert make_entry("A000045", count=9).to_text() == cli("entry A000045 --count 9").out
    with pytest.warns(UserWarning, match="no title"):
        assert isinstance(make_entry(define([1, 2, 3, 4])), oeisgen.Entry)
