import re

import pytest


@pytest.fixture
def project(pytester):
    pytester.makepyfile("def test_own(): assert 1 + 1 == 2")
    folder = pytester.mkdir("submissions")
    (folder / "b390860.txt").write_bytes(b"1 3\n2 5\n")
    (folder / "b357913.txt").write_bytes(b"4\t5\n")
    (folder / "b999999.txt").write_bytes(b"1 1\n")
    return pytester


def test_inert_until_given_a_path(project):
    project.runpytest().assert_outcomes(passed=1)


def test_each_file_is_a_test(project):
    result = project.runpytest("--oeis", "submissions")
    result.assert_outcomes(passed=3, failed=1)
    result.stdout.fnmatch_lines(["collected 4 items", "*b390860.txt:2: error: a(2) is 5, but 4*"])
    result.stdout.fnmatch_lines(["*b357913.txt:1: warning:*", "*checked for format only*"])


@pytest.mark.parametrize(
    ("options", "passed", "failed"),
    [
        ("-m oeis", 2, 1),
        ("-k 357913", 1, 0),
        ("submissions/b390860.txt::check", 0, 1),
        ("--oeis-strict", 2, 2),
        ("--oeis-strict --oeis-require-generator --oeis-time-limit 0", 1, 3),
    ],
)
def test_the_ini_option_and_the_switches(project, options, passed, failed):
    project.makeini("[pytest]\noeis = submissions")
    project.runpytest(*options.split()).assert_outcomes(passed=passed, failed=failed)


def test_finding_no_file_is_an_error(project):
    assert project.runpytest("--oeis", project.mkdir("empty")).ret == pytest.ExitCode.USAGE_ERROR


def test_the_pre_commit_hook_picks_b_files_and_entries(root):
    hook = (root / ".pre-commit-hooks.yaml").read_text()
    pattern = re.search("files: '(.*)'", hook)[1]
    names = [
        "x/b390860.txt",
        "b_Mine.txt",
        "A000045.seq",
        "A000045.json",
        "a390860.txt",
        "lab1.txt",
    ]
    assert [name for name in names if re.search(pattern, name)] == names[:4]
