"""What replacing a file keeps, says, syncs and clears away."""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from oeisgen._output.files import sync_file
from oeisgen._output.replacement import Replacement, remove_dead_drafts
from oeisgen._output.targets import open_output
from oeisgen._runs.records import replace_records

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX owners, links and locks")

WRITERS = [
    ("b.txt", "b-file A000040 --n 3 -o b.txt"),
    ("b.txt", "convert in.txt -o b.txt"),
    ("b.txt", "check b.txt --fix"),
    pytest.param("p.svg", "plot in.txt -o p.svg", marks=pytest.mark.slow),
]


@pytest.fixture(autouse=True)
def _files(_isolated):
    Path("in.txt").write_text("1 2\n2 3\n3 5\n")
    Path("b.txt").write_text("1  2\n")
    Path("p.svg").write_text("old")


def drafts():
    return list(Path().glob(".oeisgen-*"))


def die_while_writing(path):
    script = f"""
import os
from oeisgen._output.targets import open_output
with open_output({path!r}):
    os._exit(0)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert len(drafts()) == 1


@pytest.mark.parametrize(("target", "command"), WRITERS)
def test_the_owner_and_the_mode_stay(cli, target, command):
    if os.geteuid():
        pytest.skip("only root may give a file away")
    os.chown(target, 1234, 4321)
    os.chmod(target, 0o640)
    before = os.stat(target)
    cli(command)
    after = os.stat(target)
    assert after.st_ino != before.st_ino
    assert (after.st_uid, after.st_gid, after.st_mode) == (1234, 4321, before.st_mode)


def test_the_group_stays_where_the_owner_cannot(monkeypatch, capsys):
    if os.geteuid():
        pytest.skip("only root may give a file away")
    chown = os.chown

    def as_a_member_of_the_group(path, owner, group):
        if owner != -1:
            raise PermissionError
        chown(path, owner, group)

    chown("b.txt", 1234, 4321)
    monkeypatch.setattr(os, "chown", as_a_member_of_the_group)
    with open_output("b.txt"):
        pass
    assert os.stat("b.txt").st_gid == 4321
    assert capsys.readouterr().err == "The owner or group of b.txt could not be kept.\n"


@pytest.mark.parametrize(("target", "command"), WRITERS)
def test_a_split_hard_link_is_mentioned(cli, target, command):
    os.link(target, "twin")
    assert f"hard link to {target}" in cli(command).err
    assert "hard link" not in cli(command).err


def test_a_replacement_keeps_its_remarks_for_a_summary():
    os.link("b.txt", "twin")
    target = Replacement("b.txt")
    target.replace_with("in.txt")
    assert target.remarks == ["Any other hard link to b.txt still has the old content."]


@pytest.mark.parametrize(("target", "command"), [*WRITERS, ("in.txt", "check in.txt --fix")])
def test_the_next_run_removes_a_dead_draft(cli, target, command):
    die_while_writing(target)
    cli(command)
    assert drafts() == []


def test_a_live_draft_and_a_users_file_are_spared():
    with open_output("b.txt") as write:
        (draft,) = drafts()
        own = [Path(f"{draft}.bak"), Path(".oeisgen-0123456789ab.tmp")]
        for path in own:
            path.touch()
        remove_dead_drafts("b.txt")
        write(b"new")
    assert (Path("b.txt").read_text(), set(drafts())) == ("new", set(own))


def test_a_draft_is_still_held_as_it_is_renamed(monkeypatch):
    replace = os.replace

    def after_another_run_began(draft, target):
        remove_dead_drafts(target)
        replace(draft, target)

    monkeypatch.setattr(os, "replace", after_another_run_began)
    with open_output("b.txt") as write:
        write(b"new")
    assert Path("b.txt").read_text() == "new"


def test_a_rename_comes_between_syncs_of_the_file_and_its_folder(monkeypatch):
    events = []
    monkeypatch.setattr(os, "replace", lambda *paths: events.append("rename"))
    monkeypatch.setattr(os, "fsync", lambda each: events.append(stat.S_IFMT(os.stat(each).st_mode)))
    with open_output("b.txt"):
        pass
    replace_records("record", "1")
    assert events == [stat.S_IFREG, "rename", stat.S_IFDIR] * 2


@pytest.mark.parametrize(("number", "status"), [(errno.EINVAL, 0), (errno.EIO, 2)])
def test_a_folder_that_cannot_be_synced(cli, monkeypatch, number, status):
    def sync(descriptor):
        if os.path.isdir(descriptor):
            raise OSError(number, os.strerror(number))

    monkeypatch.setattr(os, "fsync", sync)
    assert cli("convert in.txt -o b.txt").status == status


def test_macos_syncs_through_the_drives_cache(monkeypatch):
    requests = []
    with open("b.txt", "ab") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr("fcntl.F_FULLFSYNC", 51, raising=False)
        patch.setattr("fcntl.fcntl", lambda descriptor, request: requests.append(request))
        sync_file(file.fileno())
    assert requests == [51]
