"""The options that go with SEQ, and where an offset comes from."""

import json
from pathlib import Path

import pytest
from scratch_files import SQUARES, pairs_in, terms_of, write, write_entry, write_terms

from oeisgen import define, write_bfile

SQUARE = "def a(n): return n*n"
CLASSES = '''
    from oeisgen import Filter, Sequence
    class Idea(Sequence):
        """An idea."""
        offset = 0
        def term(self, n): return n*n
    class Odd(Filter):
        """Odd numbers."""
        published = (1, 3, 5)
        def accepts(self, k): return k % 2
'''


@pytest.mark.parametrize(
    ("place", "options"),
    [
        ("code/A999001.seq", ""),
        ("out/A999001.seq", ""),
        ("A999001.seq", ""),
        ("kept/v1/A999001/entry.txt", "--cache kept"),
        ("clone/seq/A999/A999001.seq", "--oeisdata clone"),
    ],
)
@pytest.mark.parametrize("seq", ["code/A999001.py", "A999001 --load code/A999001.py"])
def test_the_offset_of_the_entry_at_hand(cli, place, options, seq):
    write("code/A999001.py", SQUARE + "\nprint([a(n) for n in range(1, 9)])")
    write_entry(place, SQUARES[2:], 2)
    Path("out").mkdir(exist_ok=True)
    outcome = cli(f"b-file {seq} --n 4 -o out {options}")
    assert pairs_in(Path("out/b999001.txt").read_text()) == [(2, 4), (3, 9), (4, 16)]
    assert ("3 terms agreed" in outcome.err, "n starts" in outcome.err) == (True, False)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("terms {} --count 2", "4, 9"),
        ("b-file {} --n 3 -o -", "2 4\n3 9\n"),
        ("entry {} --title Squares. --count 4", "%O A999001 2,1"),
        ("verify {}", "A999001: ok: the offset and 4 terms agree"),
        ("verify {} --formula n^2 --n 9", "holds for n = 2..9"),
        ("check b999001.txt --sequence {}", "compared 4 with the generator"),
        ("guess {} --count 12", "n = 2..13"),
        pytest.param("plot {} --count 3 -o p.png", "n = 2..4", marks=pytest.mark.slow),
    ],
)
def test_every_command_takes_the_options(cli, command, words):
    write("mine.py", "def f(x): return x*x")
    write_terms("b999001.txt", SQUARES[2:], 2)
    outcome = cli(command.format("mine.py:f --name a999001 --shape term --offset 2"))
    assert (outcome.status, words in outcome.out + outcome.err) == (0, True), outcome


@pytest.mark.parametrize("command", ["terms {}", "guess {} --count 9", "verify {} --formula n^2"])
def test_a_default_offset_is_announced_once(cli, command):
    outcome = cli(command.format(write("mine.py", SQUARE)))
    assert outcome.err == "n starts at 1, as no offset is given; --offset changes that.\n"


def test_an_old_file_tells_the_offset_unless_it_is_replaced(cli):
    write("mine.py", SQUARE)
    old = Path(write_terms("b_mine.txt", SQUARES, 0))
    assert "n starts at 0, as in b_mine.txt" in cli("b-file mine.py --n 9").err
    assert cli("b-file mine.py --n 9 --force").status == 0
    assert pairs_in(old.read_text())[0] == (1, 1)


def test_a_given_offset_is_held_against_the_entry(cli):
    write_entry("A999001.seq", SQUARES, 0)
    outcome = cli(f"b-file {write('A999001.py', SQUARE)} --offset 1")
    assert (outcome.status, "the offset is 1, but" in outcome.err) == (1, True)


def test_define_finds_the_entry_beside_the_output():
    write_entry("out/A999001.seq", SQUARES, 0)
    assert write_bfile(define(lambda n: n * n, name="A999001"), "out", n=9).offset == 0


def test_a_draft_takes_the_offset_of_the_entry_that_is_checked(cli):
    write("mine.py", "from oeisgen import define\nsquares = define(lambda n: n*n)")
    write_entry("A999001.seq", SQUARES, 0)
    report = cli("check A999001.seq --sequence mine.py").out
    assert ("6 with the generator" in report, "in the generator" in report) == (True, False)


def test_an_entry_tells_how_an_array_is_read(cli):
    write("A999001.py", "def T(n, k): return 10*n + k")
    write_entry("A999001.seq", [0, 10, 1, 20], 0, "Array read by ascending antidiagonals.")
    assert cli("verify A999001.py").status == 0


def test_a_class_takes_a_name_and_a_title(cli):
    write("mine.py", CLASSES)
    write_entry("A999001.seq", SQUARES, 0)
    assert "6 terms agree" in cli("verify mine.py:Idea --name A999001").out
    assert "%N Other New." in cli("entry mine.py:Idea --name Other --title New. --count 4").out


def test_a_filter_class_takes_other_candidates(cli):
    write("mine.py", CLASSES)
    assert terms_of(cli("terms mine.py:Odd --search-to 6")) == [1, 3, 5]
    assert terms_of(cli("terms mine.py:Odd --name Late --start 10 --count 2")) == [11, 13]
    assert terms_of(cli("terms mine.py:Odd --name Both --among mine.py:Idea --n 3")) == [1, 9, 25]
    assert "`published` tuple has 1" in cli("terms mine.py:Odd --start 10").err


def test_a_built_in_filter_can_be_searched(cli):
    outcome = cli("terms A000040 --search-to 20 --format json")
    assert json.loads(outcome.out)["terms"] == [2, 3, 5, 7, 11, 13, 17, 19]
    assert "a(9) > 20" in outcome.err


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("terms A000045 --offset 1", "A000045 starts at n = 0"),
        ("terms A000045 --shape filter", "has a shape of its own"),
        ("terms A000045 --start 5", "--from gives later terms"),
        ("terms A000045 --among A000040", "--among is for a filter"),
        ("terms A000045 --search-to 5", "--search-to is for a filter"),
        ("terms A000040 --start 9 --search-to 5", "past --search-to"),
        ("terms A000045 --name 'two words'", "a name is an A-number, or one word"),
        ("terms A000045 --title 'two\nlines'", "a title is one line"),
        ("verify --offset 1", "so give a SEQ too"),
        ("check . --search-to 1", "so give --sequence too"),
        ("plot risk -o p.png --name Risk", "takes only --n and --sides"),
    ],
)
def test_options_that_do_not_fit(cli, command, words):
    outcome = cli(command)
    assert (outcome.status, words in outcome.err) == (2, True), outcome.err
