import math
import re

import numpy  # noqa: F401 - pytester would unload it after a run, and it loads only once
import pytest

from oeisgen._checks import check as check_module

SWITCHES = dict.fromkeys(
    ["strict", "require_generator", "run_programs", "require_formulas", "no_formulas"], False
)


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


@pytest.mark.parametrize("setting", ["oeis = submissions", "addopts = --oeis submissions"])
@pytest.mark.parametrize(
    ("arguments", "checked"),
    [
        ("", 3),
        (".", 3),
        ("submissions", 3),
        ("unit submissions/", 3),
        ("submissions submissions/b390860.txt", 3),
        ("unit --oeis submissions", 3),
        ("unit --oeis=submissions", 3),
        ("submissions/b390860.txt --oeis submissions", 1),
        ("submissions/later", 1),
        ("submissions/later submissions/b390860.txt", 2),
        ("unit", 3),
        ("unit/test_unit.py", 0),
        ("unit/test_unit.py::test_it --oeis-strict", 0),
    ],
)
def test_naming_tests_leaves_out_the_files_elsewhere(project, setting, arguments, checked):
    project.makeini(f"[pytest]\ntestpaths = unit\n{setting}")
    project.makepyfile(**{"unit/test_unit": "def test_it(): assert True"})
    later = project.mkdir("submissions/later")
    (later.parent / "b999999.txt").rename(later / "b999999.txt")
    items, _ = project.inline_genitems(*arguments.split())
    assert sum(item.name == "check" for item in items) == checked


@pytest.fixture
def calls(monkeypatch):
    """The options of each call of `check`."""
    seen, check = [], check_module.check

    def record(path, **options):
        seen.append(options)
        return check(path)

    monkeypatch.setattr(check_module, "check", record)
    return seen


def needs_pytest(*version):
    return pytest.mark.skipif(pytest.version_tuple < version, reason="needs a later pytest")


@pytest.mark.parametrize(
    ("table", "seconds", "jobs"),
    [
        ("tool.pytest.ini_options", '"300"', '"2"'),
        ("tool.pytest.ini_options", "300", "2"),
        pytest.param("tool.pytest", "300", "2", marks=needs_pytest(9)),
        pytest.param("tool.pytest", "300.0", "2", marks=needs_pytest(9)),
        pytest.param("tool.pytest", '"300"', '"2"', marks=needs_pytest(9, 2)),
    ],
)
def test_settings_in_pyproject_toml(project, calls, table, seconds, jobs):
    project.makepyprojecttoml(
        f"""
        [{table}]
        oeis = ["submissions"]
        oeis_strict = true
        oeis_require_generator = false
        oeis_time_limit = {seconds}
        oeis_jobs = {jobs}
        """
    )
    project.runpytest()
    assert calls == [SWITCHES | {"strict": True, "time_limit": 300, "jobs": 2}] * 3
    assert type(calls[0]["jobs"]) is int


@pytest.mark.parametrize(
    ("setting", "arguments", "numbers"),
    [
        ("", "", {}),
        ("", "--oeis-jobs 3", {"jobs": 3}),
        ("oeis_jobs = 0\noeis_time_limit = 0", "", {"jobs": 0, "time_limit": math.inf}),
        ("oeis_time_limit = 10m", "", {"time_limit": 600}),
        ("", "--oeis-time-limit 8h", {"time_limit": 28_800}),
        ("oeis_jobs = 2", "--oeis-jobs 0", {"jobs": 0}),
    ],
)
def test_a_number_is_passed_only_if_given(project, calls, setting, arguments, numbers):
    project.makeini(f"[pytest]\noeis = submissions\n{setting}")
    project.runpytest(*arguments.split())
    assert calls == [SWITCHES | numbers] * 3


@pytest.mark.parametrize("name", ["oeis_jobs", "oeis_time_limit"])
def test_a_bad_number_is_named(project, name):
    project.makeini(f"[pytest]\noeis = submissions\n{name} = many")
    result = project.runpytest()
    assert (result.ret, name in result.stderr.str()) == (pytest.ExitCode.USAGE_ERROR, True)


@pytest.mark.parametrize(
    ("setting", "arguments"),
    [
        ("oeis_oeisdata = clone", ""),
        ("", "--oeis-oeisdata clone"),
        ("oeis_cache = cache", ""),
        ("", "--oeis-cache cache"),
        ("oeis_load = A999999.py", ""),
    ],
)
def test_the_copies_and_own_files_are_compared(project, setting, arguments):
    for path in ("clone/seq/A999/A999999.seq", "cache/v1/A999999/entry.txt"):
        (project.path / path).parent.mkdir(parents=True)
        (project.path / path).write_text("%I A999999\n%S A999999 2\n%O A999999 1,1\n")
    project.makepyfile(A999999="def a(n): return 2")
    project.makeini(f"[pytest]\noeis = submissions/b999999.txt\n{setting}")
    project.runpytest(*arguments.split()).assert_outcomes(passed=1, failed=1)


@pytest.mark.parametrize(
    "options",
    ["--oeis-oeisdata no", "--oeis-jobs=-1", "--oeis-no-formulas --oeis-require-formulas"],
)
def test_a_wrong_option_is_told_once(project, options):
    result = project.runpytest("--oeis", "submissions", *options.split())
    assert result.ret == pytest.ExitCode.USAGE_ERROR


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
