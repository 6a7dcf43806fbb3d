"""Building the index from what people have, and keeping it whole."""

import gzip
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from oeisgen import FormatError, build_index, lookup, read_entries
from oeisgen._library.cache import Cache
from oeisgen._lookup import building, records, search
from oeisgen._lookup.index_file import open_index, write_index
from small_oeis import ENTRIES, dumps, entry_text, write_clone, write_dumps

STRIPPED, NAMES = dumps()
CATALAN = ENTRIES["A000108"].terms


def indexed():
    with open_index(Cache().index_path) as index:
        entries = map(index.entry, range(len(index.arrays.numbers)))
        return {each.sequence: (each.name, each.offset, each.terms) for each in entries}


WITHOUT_OFFSETS = {key: (each.name, None, each.terms) for key, each in ENTRIES.items()}


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("\n" + text.replace("\n", " \n\n")).rstrip().encode(),
        lambda text: "".join(reversed(text.splitlines(keepends=True))).encode(),
    ],
)
def test_dumps_however_they_were_saved_or_named(cli, save):
    Path("one").write_bytes(save(NAMES + "A999998 Without terms.\n"))
    Path("two").write_bytes(save(STRIPPED + "A999997 ,,\n"))
    status, out, err = cli("index one two")
    assert (status, out, f"Indexed {len(ENTRIES)} entries" in err) == (0, "", True)
    assert indexed() == WITHOUT_OFFSETS


def test_a_folder_of_dumps(tmp_path):
    write_dumps(tmp_path)
    build_index(tmp_path)
    assert indexed() == WITHOUT_OFFSETS


@pytest.mark.parametrize("arguments", ["clone", "clone/seq", "--oeisdata clone", "clone names.gz"])
def test_a_clone_gives_the_offsets_too(cli, arguments):
    write_clone("clone")
    write_dumps(".")
    assert cli(f"index {arguments}").status == 0
    assert indexed() == ENTRIES


def test_a_later_source_counts_and_an_offset_goes_with_its_terms(cli):
    write_clone("clone")
    Path("stripped").write_text("A000108 ,1,1,2,\nA000045 ,1,1,2,3,\n")
    Path("mine.seq").write_text(
        entry_text("A999999", "Mine.", 7, [4, 10**5000]).replace("\n", "\r\n")
    )
    assert cli("index clone stripped mine.seq").status == 0
    found = indexed()
    assert (found["A000108"][1:], found["A000045"][1]) == ((0, [1, 1, 2]), None)
    assert found["A999999"] == ("Mine.", 7, [4, 10**5000])


def test_a_faulty_file_in_a_clone_is_named_and_left_out(cli):
    path = write_clone("clone") / "seq" / "A000" / "A000045.seq"
    path.write_text(path.read_text().replace(",13,", ",1 3x,"))
    assert "warning: left out 1 file, as for clone/seq/A000/A000045.seq:2" in cli(
        "index clone"
    ).err.replace(os.sep, "/")
    assert set(ENTRIES) - set(indexed()) == {"A000045"}
    with pytest.warns(UserWarning, match="left out 1 file"):
        build_index("clone")


def test_a_folder_of_nothing_but_faulty_files_names_a_fault(cli):
    Path("A000045.seq").write_text("%I A000045\n%S A000045 1,1 3x,2\n")
    status, _, err = cli("index .")
    assert (status, "no file could be read" in err, "A000045.seq:2" in err) == (2, True, True)


def test_the_quick_reader_of_entries_agrees_with_the_full_one(shared):
    quick = {}
    for path in (shared / "corpus" / "entries").iterdir():
        if records._add_plain_entry(quick, str(path)):
            [entry] = read_entries(path)
            data = ",".join(map(str, entry.terms))
            assert quick[int(entry.sequence[1:])] == records.Record(data, entry.name, entry.offset)
    assert len(quick) > 100


def test_real_dumps(shared):
    folder = shared / "corpus" / "dumps"
    build_index(folder / "loda-api__stripped", folder / "loda-api__names")
    assert lookup([1, 2, 2, 3, 2, 4, 2, 4, 3, 4, 2, 6])[0].relation == "a(n) = A000005(n+1)"


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        (b"A000001 ,1,2,\nA000002 ,1,23", 1, "dump:2: the line does not end in a comma"),
        (b"A000001 ,1,2,\nA000002 ,1,,3,\n", 1, "dump:2: 'A000002 ,1,,3,' is not a line like"),
        (b"A000001 ,1,2,\nA000002 Name.\n", 1, "dump:2: "),
        (b"1 5\n2 7\n", 1, "dump:1: this is no dump of the OEIS"),
        (b"# Only a heading\n", 1, "the file has no entry"),
        (b"<!DOCTYPE html>\n", 1, "web page"),
        (gzip.compress(STRIPPED.encode())[:-20], 1, "cut short or damaged"),
        (gzip.compress(STRIPPED.encode())[:-8] + bytes(8), 1, "cut short or damaged"),
        (NAMES.encode(), 2, "they are in `stripped`"),
    ],
    ids=range(9),
)
def test_bad_input_is_named_and_leaves_the_old_index(cli, content, status, words):
    build_index(*write_dumps("."))
    Path("dump").write_bytes(content)
    outcome = cli("index dump")
    assert (outcome.status, words in outcome.err) == (status, True), outcome.err
    assert indexed() == WITHOUT_OFFSETS


def test_what_is_missing_is_named(cli):
    assert "fetch --dumps" in cli("index").err
    assert "cannot read nowhere" in cli("index nowhere").err
    assert "has no file `stripped`" in cli("index .").err
    Path("stripped").write_text(STRIPPED)
    assert "will have no names" in cli("index stripped").err


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGKILL")
def test_a_build_that_is_killed_while_it_writes_leaves_the_old_index():
    build_index(*write_dumps("."))
    before = Cache().index_path.read_bytes()
    Path("other").write_text("A000001 ,1,2,3,\n")
    kill = f"os.write = lambda *_: os.kill(os.getpid(), {int(signal.SIGKILL)})"
    script = f"import os, oeisgen; {kill}; oeisgen.build_index('other')"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode < 0
    assert (Cache().index_path.read_bytes(), len(os.listdir(Cache().folder))) == (before, 2)
    build_index("other")
    assert (list(indexed()), os.listdir(Cache().folder)) == (["A000001"], ["index"])


def test_progress_is_shown_to_someone_who_watches(monkeypatch):
    seen = []

    @contextmanager
    def watching(name, describe):
        seen.append(describe())
        yield
        seen.append(describe())

    monkeypatch.setattr(building, "is_watched", lambda: True)
    monkeypatch.setattr(building, "watching", watching)
    build_index(*write_dumps("."))
    assert seen == [(None, "starting"), (1, "writing")]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda content: b"", "damaged"),
        (lambda content: content[:-99], "damaged"),
        (lambda content: content[:40], "damaged"),
        (lambda content: b"x" + content, "damaged"),
        (lambda content: content.replace(b",42,132,", b",42,1x2,"), "damaged"),
        (lambda content: content.replace(b'"records"', b'"recordz"'), "damaged"),
        (lambda content: content.replace(b'"places": ["<u4"', b'"places": ["<f4"'), "damaged"),
        (lambda content: content.replace(b'"format": 1', b'"format": 9'), "a later oeisgen"),
    ],
)
def test_an_index_that_cannot_be_used_says_what_to_do(spoil, words):
    build_index(*write_dumps("."))
    path = Cache().index_path
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(FormatError, match=f"{words}.*`oeisgen index`"):
        lookup(CATALAN)


@pytest.mark.parametrize(
    "name", ["text_bounds", "row_entries", "row_steps", "row_bounds", "places"]
)
def test_damage_that_shows_only_in_a_search(name):
    build_index(*write_dumps("."))
    with open_index(Cache().index_path) as index:
        array = getattr(index.arrays, name)
        spoiled = np.frombuffer(b"\xff" * array.nbytes, array.dtype)
        if name == "row_bounds":
            spoiled = np.zeros_like(array)
        path = Cache("spoiled").index_path
        path.parent.mkdir(parents=True)
        write_index(index._replace(arrays=index.arrays._replace(**{name: spoiled})), path)
    with pytest.raises(FormatError, match="damaged"):
        lookup(CATALAN, cache="spoiled")


@pytest.mark.parametrize("kind", [IndexError, TypeError, ValueError])
def test_a_fault_of_the_search_is_not_blamed_on_the_index(monkeypatch, kind):
    def fail(*arguments):
        raise kind("a bug")

    build_index(*write_dumps("."))
    monkeypatch.setattr(search, "simplest_relation", fail)
    with pytest.raises(kind, match="a bug"):
        lookup(CATALAN)


def test_an_index_of_format_1_still_opens(root):
    cache = shutil.copytree(root / "tests" / "stored" / "index-1", Path("old"))
    terms = [n**5 + 3**n for n in range(30)]
    for given, relation in [
        ([2 * term + 1 for term in terms[4:14]], "a(n) = 2*A999999(n+4) + 1"),
        (terms[1::2], "a(n) = A999999(2*n+1)"),
    ]:
        [match] = lookup(given, cache=cache)
        assert (match.name, match.relation) == ("Made up.", relation)
