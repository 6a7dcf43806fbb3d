from pathlib import Path

import pytest


@pytest.fixture
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    return folder


def test_a_tilde_is_expanded_in_paths_and_not_in_text(cli, home):
    assert cli("b-file A000040 --n 2 --output=~ --comment ~/*").status == 0
    assert (home / "b000040.txt").read_text() == "# ~/*\n1 2\n2 3\n"
    assert cli("check ~/b*.txt --cache ~/cache").status == 0
    assert cli("convert ~/b000040.txt -o ~/copy.txt").status == 0
    assert (home / "copy.txt").exists()


def test_a_definition_in_the_home_folder(cli, home):
    source = "from oeisgen import Sequence\nclass Own(Sequence):\n"
    (home / "own.py").write_text(source + " offset = 1\n def term(self, n): return n\n")
    assert cli("terms ~/own.py:Own --n 2").out == "1, 2\n"
    assert cli("terms Own --load ~/own.py --n 2").out == "1, 2\n"


def test_a_name_with_a_tilde_is_left_alone(cli, home):
    cli("b-file A000040 --n 2 -o ~root")
    Path("~").mkdir()
    cli("b-file A000040 --n 2 -o ~/b.txt")
    assert (Path("~root").exists(), Path("~/b.txt").exists()) == (True, True)
    assert list(home.iterdir()) == []


def test_numbers_in_the_help_can_be_pasted_into_any_shell(cli):
    assert "^" not in cli("--help").out + cli("terms A000040 --n many").err
