"""Terms in a file or a list, which never count as recomputed."""

import json
import pickle
from pathlib import Path

import pytest
from scratch_files import SQUARES, pairs_in, terms_of, write, write_entry, write_terms

import oeisgen
from oeisgen import DefinitionError, UsageError, define


@pytest.mark.parametrize(
    ("text", "offset"),
    [("3 7\n4 8\n5 9\n", 3), ("7, 8, 9\n", 0), ("n,a(n)\n1,7\n2,8\n3,9\n", 1), ("[7,\n8, 9]", 0)],
)
def test_any_file_that_convert_reads(cli, text, offset):
    outcome = cli(f"terms {write('t.txt', text)} --format json")
    assert json.loads(outcome.out) == {"sequence": "t", "offset": offset, "terms": [7, 8, 9]}
    assert "none was recomputed" in outcome.err
    assert ("have no indices" in outcome.err) == (offset == 0)


def test_bare_terms_take_the_entrys_offset(cli):
    write_entry("A999001.seq", SQUARES[2:], 2)
    outcome = cli(f"b-file {write('t.txt', '4 9 16 25 36')} --name A999001")
    assert pairs_in(Path("b999001.txt").read_text()) == [(n, n * n) for n in range(2, 7)]
    assert "4 terms agreed" in outcome.err
    assert "complete sequence" not in outcome.err


def test_a_wrong_term_is_not_called_computed(cli):
    write_entry("A999001.seq", SQUARES, 0)
    outcome = cli(f"b-file {write('t.txt', '0 1 4 8')} --name A999001")
    assert (outcome.status, "a(3) is listed as 8" in outcome.err) == (1, True)


def test_they_are_no_generator(cli):
    write_terms("b999001.txt", SQUARES, 0)
    write_terms("other.txt", SQUARES, 0)
    for source, published in (("other.txt", 6), ("b999001.txt", 0)):
        report = json.loads(cli(f"check b999001.txt --sequence {source} --format json").out)
        assert report["files"][0]["compared"] == {"generator": 0, "published": published}
    assert cli("check b999001.txt --sequence other.txt --require-generator").status == 1
    listed = define(SQUARES, name="A999001")
    assert oeisgen.verify(listed).compared == {"generator": 0, "published": 6}
    assert oeisgen.verify(listed, formula="n^2").compared["generator"] == 0


def test_their_end_is_not_that_of_the_sequence():
    entry = oeisgen.make_entry(define(SQUARES, title="Squares."))
    assert (entry.terms, list(entry.keywords)) == (SQUARES, ["nonn"])


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("b-file b999001.txt", "is where the terms come from"),
        ("terms b999001.txt --offset 1", "has indices of its own"),
        ("terms b999001.txt --n 9", "ends at n = 5"),
        ("terms b999001.txt --prove", "--prove cannot reach"),
        ("terms A999001.seq", "no line of A999001 can extend its 6 terms"),
        ("terms search.c", 'as in "exec:./search {start} {stop}"'),
        ("terms 1,2,3", "terms are read from a file"),
        ("terms 'a(n) = vecsum(digits(n))'", 'write "gp:a(n) = vecsum(digits(n))"'),
    ],
)
def test_refusals(cli, command, words):
    write_terms("b999001.txt", SQUARES, 0)
    write_entry("A999001.seq", SQUARES, 0)
    write("search.c", "int primes[] = {2, 3, 5};")
    outcome = cli(command)
    assert (outcome.status, words in outcome.err) == (2, True), outcome.err


@pytest.mark.parametrize("argument", ["A999001", "A999001.seq"])
def test_an_entry_gives_its_data_to_a_guess_or_a_formula(cli, argument):
    write_entry("A999001.seq", [n * n for n in range(2, 14)], 2)
    assert "a(n) = n^2." in cli(f"guess {argument}").out
    outcome = cli(f"verify {argument} --formula n^2")
    assert "holds for n = 2..13" in outcome.out
    assert "recomputed" not in outcome.err


def test_a_list_is_a_finite_sequence():
    listed = define(range(5, 8), offset=1)
    assert (len(listed), listed[1], listed[:], 6 in listed) == (3, 5, [5, 6, 7], True)
    assert pickle.loads(pickle.dumps(listed)) == listed
    assert "3 terms, listed" in listed._repr_html_()
    with pytest.raises(IndexError):
        listed[4]


def test_a_list_may_be_a_table(cli):
    triangle, array = (define([1, 2, 3, 4, 5, 6], shape=shape) for shape in ("triangle", "array"))
    assert (triangle[2, 1], triangle.row(1), array[2, 0]) == (5, [2, 3], 6)
    for table in (triangle, array):
        with pytest.raises(IndexError):
            table[3, 0]
    path = write("t.txt", "1 2 3 4 5 6")
    assert terms_of(cli(f"terms {path} --shape triangle --rows 1")) == [1, 2, 3]


def test_a_bfile_keeps_its_offset():
    bfile = oeisgen.read_bfile(write_terms("b.txt", SQUARES, 3))
    assert define(bfile)[5] == 4
    with pytest.raises(UsageError, match="indices of their own"):
        define(bfile, offset=0)


@pytest.mark.parametrize("values", [[], [1, 2.0], {1, 2}, {1: 2}, [True], b"123", 5])
def test_what_is_no_list_of_terms(values):
    with pytest.raises(DefinitionError):
        define(values)
