"""The pytest plugin: each b-file and entry is a test. It is inert until given a path."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

_FILES = pytest.StashKey[dict[Path, None]]()  # an ordered set
_OPTIONS = pytest.StashKey[dict[str, Any]]()
_REMARK = "oeisgen"
_SWITCHES = {
    "strict": "fail on warnings too",
    "require_generator": "fail unless every term was recomputed",
    "require_formulas": "fail unless every formula line of an entry holds",
    "no_formulas": "do not test the formulas and examples of entries",
    "run_programs": "run the PARI and Python programs in entries; this is no sandbox",
}
_FOLDERS = {
    "oeisdata": "a clone of oeis/oeisdata, whose entries and b-files are compared too",
    "cache": "the folder of the files that `oeisgen fetch` has downloaded",
}
_TIME_LIMIT = "computing time for each file, such as 90 (seconds) or 10m; 0 lifts the limit"
_JOBS = "processes that recompute a file; 0 means one for each core"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("oeis", "checking OEIS b-files and entries")
    what = "a b-file, an entry or a folder of them to check"
    group.addoption("--oeis", action="append", metavar="PATH", help=f"{what}; may be repeated")
    parser.addini("oeis", f"{what}, on each line", type="paths")
    what = "a Python or PARI/GP file with sequences of your own"
    group.addoption("--oeis-load", action="append", metavar="FILE", help=f"{what}; may be repeated")
    parser.addini("oeis_load", f"{what}, on each line", type="paths")
    for name, meaning in _FOLDERS.items():
        group.addoption(f"--oeis-{name}", metavar="DIR", help=meaning)
        parser.addini(f"oeis_{name}", meaning, default="")
    for name, meaning in _SWITCHES.items():
        group.addoption(f"--oeis-{name.replace('_', '-')}", action="store_true", help=meaning)
        parser.addini(f"oeis_{name}", meaning, type="bool")
    group.addoption("--oeis-time-limit", metavar="TIME", help=_TIME_LIMIT)
    parser.addini("oeis_time_limit", _TIME_LIMIT, type=_ini_type(float), default="")
    group.addoption("--oeis-jobs", type=int, metavar="N", help=_JOBS)
    parser.addini("oeis_jobs", _JOBS, type=_ini_type(int), default="")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "oeis: a b-file or an entry that oeisgen checks")


def pytest_sessionstart(session: pytest.Session) -> None:
    config = session.config
    given = [config.invocation_params.dir / path for path in config.getoption("oeis") or ()]
    if not (paths := given or config.getini("oeis")):
        return
    from oeisgen._checks.discovery import find_files
    from oeisgen._errors import HookError, OeisgenError
    from oeisgen._library.registry import load_or_refuse, load_project

    config.stash[_OPTIONS] = _check_options(config)
    try:
        config.stash[_FILES] = dict.fromkeys(Path(os.path.abspath(f)) for f in find_files(paths))
        _refuse_wrong_options(**config.stash[_OPTIONS])
        load_project(config.rootpath)
        for path in (*config.getini("oeis_load"), *(config.getoption("oeis_load") or ())):
            load_or_refuse(config.invocation_params.dir / path)
    except (OeisgenError, ValueError) as error:
        details = f"\n{error.traceback}" if isinstance(error, HookError) else ""
        raise pytest.UsageError(f"oeis: {error}{details}") from None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """A file that is named on the command line, as when one test is run again."""
    if file_path in parent.config.stash.get(_FILES, {}) and parent.session.isinitpath(file_path):
        return _File.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(tryfirst=True)  # so that -k and -m see these items
def pytest_collection_modifyitems(
    session: pytest.Session, config: pytest.Config, items: list[pytest.Item]
) -> None:
    """All the files, wherever they lie, unless single tests or some of the files were named."""
    files = config.stash.get(_FILES, {})
    named = {item.path for item in items if isinstance(item, _Check)}
    in_named_folders = {file for file in files if any(map(session.isinitpath, file.parents))}
    # Not getoption(): a path in addopts is a setting, like the ini option.
    is_asked = any(
        str(each).partition("=")[0] == "--oeis" for each in config.invocation_params.args
    )
    # A CI job that runs `pytest tests` must go on checking the files that its settings name.
    is_suite = all((config.invocation_params.dir / each).is_dir() for each in config.args)
    takes_all = config.args_source != config.ArgsSource.ARGS
    takes_all |= (is_asked and not named) or (is_suite and not in_named_folders)
    for file in files:
        if file not in named and (takes_all or file in in_named_folders):
            inside = file.is_relative_to(config.rootpath)
            name = (file.relative_to(config.rootpath) if inside else file).as_posix()
            items += session.genitems(_File.from_parent(session, path=file, nodeid=name))


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter") -> None:
    """What a passing file has to say must not vanish behind its dot."""
    remarks = [
        text
        for report in terminalreporter.getreports("passed")
        for key, text in report.user_properties
        if key == _REMARK
    ]
    if remarks:
        terminalreporter.section("oeisgen")
        for text in remarks:
            terminalreporter.line(str(text))


class _File(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        item = _Check.from_parent(self, name="check")
        item.add_marker("oeis")
        yield item


class _Check(pytest.Item):
    def runtest(self) -> None:
        from oeisgen._checks.check import check
        from oeisgen._deadline import breaking_off_terms

        with breaking_off_terms():
            report = check(self.path, **self.config.stash[_OPTIONS])
        if not report.ok:
            pytest.fail(str(report), pytrace=False)
        if report.findings or not all(each.compared["generator"] for each in report.results):
            self.user_properties.append((_REMARK, str(report)))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name


def _ini_type(kind: type) -> Any:
    """A number, quoted or not. Pytest 9 brought native TOML, and 9.2 a choice of types."""
    if pytest.version_tuple >= (9, 2):
        return kind | str
    return kind.__name__ if pytest.version_tuple >= (9,) else "string"


def _check_options(config: pytest.Config) -> dict[str, Any]:
    from oeisgen._deadline import checked_time_limit

    options: dict[str, Any] = {}
    for name in _FOLDERS:
        if folder := config.getoption(f"oeis_{name}"):
            options[name] = config.invocation_params.dir / os.path.expanduser(folder)
        elif folder := config.getini(f"oeis_{name}"):
            options[name] = config.rootpath / os.path.expanduser(folder)
    try:
        for name in _SWITCHES:
            options[name] = _setting(config, name)
        for name, convert in (("time_limit", checked_time_limit), ("jobs", int)):
            if (value := _setting(config, name)) != "":
                options[name] = convert(value)
    except (TypeError, ValueError) as error:
        raise pytest.UsageError(f"oeis_{name}: {error}") from None
    return options


def _refuse_wrong_options(**options: Any) -> None:
    """Once, and not as a failure of each file."""
    from oeisgen._checks.check import refuse_a_conflict
    from oeisgen._library.known_terms import Copies
    from oeisgen._runs.workforce import Workforce

    refuse_a_conflict(options["require_formulas"], options["no_formulas"])
    Copies.at(options.get("cache"), options.get("oeisdata"))
    Workforce(options.get("jobs")).checked()


def _setting(config: pytest.Config, name: str) -> Any:
    value = config.getoption(f"oeis_{name}")
    return config.getini(f"oeis_{name}") if value is None or value is False else value
