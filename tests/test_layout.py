"""Imports run only downward, and never in a circle."""

import ast
import re
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest

LAYERS = [
    {"_errors"},
    {"_deadline", "_findings", "_output", "_user_code"},
    {"_html"},
    {"_numbers"},
    {"models"},
    {"_sequence"},
    {"_builtin", "_formats", "_transforms"},
    {"_formulas", "_programs"},
    {"_rules"},
    {"_library"},
    {"_runs"},
    {"_lookup"},
    {"_bfile", "_checks", "_guessing", "_odds"},
    {"_entry", "_plots"},
    {"_cli", "_pytest_plugin", "transforms"},
    {"__main__"},
]
HEIGHT = {package: height for height, layer in enumerate(LAYERS) for package in layer}
LAZY_CALLS_UP = {("oeisgen._sequence.base", f"oeisgen._plots.{to}") for to in ("plots", "display")}


@pytest.fixture(scope="module")
def sources(root):
    paths = (path.relative_to(root) for path in (root / "oeisgen").rglob("*.py"))
    return {".".join(p.with_suffix("").parts): (root / p).read_text("utf-8") for p in paths}


@cache
def imports_of(module, source):
    return list(imported_names(module, source))


def imported_names(module, source):
    """However they are imported: at the top, in a function, for typing, or by a string."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names=names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module=origin, names=names, level=level):
                origin = resolve_name("." * level + (origin or ""), module.rpartition(".")[0])
                yield from (f"{origin}.{alias.name}" for alias in names)
            case ast.Constant(value=str(text)) if re.fullmatch(r"oeisgen\.[_m][\w.]*", text):
                yield text.rstrip(".")


def import_graph(sources):
    graph = {module: set() for module in sources if module != "oeisgen.__init__"}
    for module, targets in graph.items():
        for name in imports_of(module, sources[module]):
            if name.partition(".")[0] == "oeisgen" and name != "oeisgen.__version__":
                owner = name.rpartition(".")[0]
                choices = name, f"{name}.__init__", owner, f"{owner}.__init__"
                targets.add(next((each for each in choices if each in graph), "oeisgen.__main__"))
        targets -= {target for importer, target in LAZY_CALLS_UP if importer == module}
    return graph


def faults(sources):
    graph = import_graph(sources)
    for module, targets in graph.items():
        for target in targets:
            ours, theirs = module.split(".")[1], target.split(".")[1]
            if ours != theirs and HEIGHT[theirs] >= HEIGHT[ours]:
                yield f"{module} reaches up to {target}"
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        yield f"a circle: {error.args[1]}"


def test_imports_run_only_downward_and_never_in_a_circle(sources):
    assert list(faults(sources)) == []


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("import oeisgen._cli.app", "reaches up"),
        ("from oeisgen import _cli", "reaches up"),
        ("from oeisgen import write_bfile", "reaches up"),
        ("from .._cli.app import run", "reaches up"),
        ("def f():\n from oeisgen._runs import journal", "reaches up"),
        ("import_module('oeisgen._plots.plots')", "reaches up"),
        ("from oeisgen._sequence.base import Sequence", "a circle"),
    ],
)
def test_a_wrong_import_is_noticed(sources, line, fault):
    module = "oeisgen._sequence.block"
    assert fault in str(list(faults(sources | {module: f"{sources[module]}\n{line}"})))
