import ast
from graphlib import TopologicalSorter


def imported_names(path):
    """Those in functions and behind TYPE_CHECKING too."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_files_import_each_other_in_a_circle(root):
    imports = {}
    for path in (root / "oeisgen" / "_formats").glob("*.py"):
        imports[f"oeisgen._formats.{path.stem}"] = set(imported_names(path))
    order = list(TopologicalSorter(imports).static_order())  # a CycleError names the circle
    assert order.index("oeisgen._formats.entry") < order.index("oeisgen._formats.entry_json")
