"""`b-file`, `entry` and `verify` against the entries and b-files on disk."""

import os
from pathlib import Path

import pytest

from oeisgen import MismatchError, read_bfile, verify, write_bfile

SOURCE = """
from oeisgen import Array, Sequence
class A999001(Sequence):
    "The squares."
    offset = 1
    def term(self, n): return n * n
class A999002(Array):
    "Powers."
    offset = 1
    def cell(self, n, k): return n**k
"""
ENTRY = "%I {0}\n%S {0} {1}\n%N {0} A name.\n%K {0} nonn\n%O {0} {2},2\n%A {0} _Your Name_\n"
PLACES = {
    "A999001.seq": "",
    "code/A999001.seq": "",
    "b999001.txt": "",
    "cache/v1/A999001/entry.txt": "--cache cache",
    "cache/v1/A999001/b999001.txt": "--cache cache",
    "clone/seq/A999/A999001.seq": "--oeisdata clone",
    "clone/files/A999/b999001.txt": "--oeisdata clone",
}
COMMANDS = ["b-file {} --n 9 -o new.txt", "entry {} --n 4", "verify {}"]
SQUARES = "code/mine.py:A999001"


@pytest.fixture(autouse=True)
def _files():
    for folder in ("code", "clone/seq"):
        os.makedirs(folder)
    Path("code/mine.py").write_text(SOURCE)


def put(path, terms, offset=1):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.name.startswith("b"):
        path.write_text("".join(f"{n} {term}\n" for n, term in enumerate(terms, offset)))
    else:
        name = "A999002" if "A999002" in str(path) else "A999001"
        path.write_text(ENTRY.format(name, ",".join(map(str, terms)), offset))


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("place", "option"), PLACES.items())
def test_a_copy_that_differs_stops_the_command_unless_it_is_being_corrected(
    cli, command, place, option
):
    command = f"{command.format(SQUARES)} {option}"
    put(place, [1, 4, 9, 16, 25, 35, 48])
    status, out, err = cli(command)
    assert (status, "a(6) is computed as 36, but" in out + err) == (1, True)
    assert not os.path.exists("new.txt")
    status, out, err = cli(f"{command} --correcting")
    assert (status, "a(6) from 35 to 36; a(7) from 48 to 49" in out + err) == (0, True)
    put(place, [1, 4, 9, 16, 25, 36, 49])
    assert cli(command).status == 0


@pytest.mark.parametrize("command", COMMANDS)
def test_another_offset(cli, command):
    put("A999001.seq", [1, 4, 9, 16], offset=0)
    status, out, err = cli(command.format(SQUARES))
    assert (status, "the offset is 1, but the DATA of A999001.seq has 0" in out + err) == (1, True)


@pytest.mark.parametrize("command", [*COMMANDS, "check code/b999002.txt --load code/mine.py"])
def test_antidiagonals_that_run_the_other_way(cli, command):
    put("code/b999002.txt", [1, 2, 1, 3, 4, 1, 4, 9, 8, 1, 5, 16])
    status, out, err = cli(command.format("code/mine.py:A999002"))
    assert (status, "the terms fit with the antidiagonals reversed" in out + err) == (1, True)
    put("code/b999002.txt", [1, 2, 1, 3, 4, 1, 4, 9, 7, 1, 5, 16])
    status, out, err = cli(command.format("code/mine.py:A999002"))
    assert (status, "reversed" in out + err) == (1, False)


def test_correcting_replaces_the_old_file_but_never_overrides_the_published_terms():
    Path("b999001.txt").write_text("# theirs\n1 1\n2 5\n")
    summary = write_bfile(SQUARES, n=3, correcting=True)
    assert "Correcting 1 term of the old file: a(2) from 5 to 4." in summary.notes
    assert (read_bfile(summary.path).comments, summary.agreed) == (["theirs"], {"the old file": 1})
    Path("code/mine.py").write_text(SOURCE.replace("offset = 1", "offset = 1; published = (2,)"))
    with pytest.raises(MismatchError, match="`published` tuple has 2"):
        write_bfile(SQUARES, n=3, correcting=True)


def test_the_clone_may_be_named_in_the_environment(monkeypatch):
    put("clone/seq/A999/A999001.seq", [1, 4, 9, 16])
    monkeypatch.setenv("OEISGEN_OEISDATA", "clone")
    assert write_bfile(SQUARES, "new.txt", n=9).agreed == {"the entry in the clone": 4}
    assert verify(SQUARES, oeisdata="clone").compared == {"generator": 4, "published": 4}


def test_a_copy_that_cannot_be_read_is_named_and_an_empty_one_is_not(cli):
    Path("A999001.seq").touch()  # as by `oeisgen entry ... > A999001.seq`
    assert cli(f"entry {SQUARES}").err == ""
    put("A999001.seq", [1, "x"])
    status, _, err = cli(f"entry {SQUARES}")
    assert (status, "could not be compared with: A999001.seq:2" in err) == (0, True)


def test_verify_says_where_its_time_ran_out(cli):
    put("b999001.txt", [1, 4, 9])
    put("A999001.seq", [1, 4])
    status, out, _ = cli(f"verify {SQUARES} --time-limit 1e-9")
    assert (status, "from a(1) on, terms were not compared" in out) == (1, True)
