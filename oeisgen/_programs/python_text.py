"""The text of a Python program: which of its statements only show its terms, and its title."""

import ast
import builtins
import re

from oeisgen._programs.python_effects import (
    OUTPUT,
    Functions,
    bound_by,
    called_by,
    changed_by,
    functions_in,
    globals_read_by,
    has_a_value,
    loop_variables,
    name_called,
    names_in,
    reached_by,
)
from oeisgen._programs.python_growth import shown_as_it_grows

_IMPORTS = (ast.Import, ast.ImportFrom)
_PLAIN_BASES = frozenset({*vars(builtins), "NamedTuple", "Enum", "IntEnum", "Counter"})


def without_printing(tree: ast.Module) -> tuple[ast.Module, list[ast.stmt]]:
    """A program less the statements that show or collect terms, which may never end; and those.

    Whatever its functions may need stays. So does all of a file that may define a sequence class.
    """
    if any(map(_is_subclass, ast.walk(tree))):
        return tree, []
    if not (definitions := [node for node in tree.body if _is_definition(node)]):
        return tree, []
    functions, statements = functions_in(tree), _statements(tree)
    # What a file makes with oeisgen's help may be a sequence, though only a print seems to use it.
    variables = set() if _imports_oeisgen(tree) else set[str]().union(*map(bound_by, statements))
    needed = set(functions).union(*map(globals_read_by, definitions), *map(called_by, statements))
    printing, shown = list[ast.stmt](), set[str]()
    for node in reversed(statements):
        changed = changed_by(node, functions)
        is_for_show = changed <= variables and (changed & shown or _collects_terms(node, functions))
        is_idle = not changed & needed and (is_for_show or _shows_terms(node, functions))
        if is_idle or _is_main_guard(node):
            printing.insert(0, node)
            shown |= names_in(node)
        else:
            needed |= names_in(node) - loop_variables(node)
    kept = [node for node in tree.body if node not in printing or _is_main_guard(node)]
    return ast.Module(kept, []), printing


def as_script(tree: ast.Module, sequence: str) -> ast.Module | None:
    """A program that prints its terms, also if it only leaves them in a list; None if it won't."""
    body, functions, statements = tree.body, functions_in(tree), _statements(tree)
    if any("print" in reached_by(node, functions) for node in statements):
        return tree
    names = set[str]().union(*map(bound_by, statements))
    if name := next((each for each in (f"{sequence}_list", sequence) if each in names), None):
        if growing := shown_as_it_grows(tree, name):
            return growing
        shown = name
    elif body and isinstance(last := body[-1], ast.Expr):
        body, shown = body[:-1], ast.unparse(last.value)
    else:
        return None
    return ast.Module([*body, *ast.parse(f"print(*({shown}))").body], [])


def is_only_a_script(source: bytes) -> bool:
    """Whether it has loops of its own, and nothing that could be called for a term."""
    try:
        nodes = list(ast.walk(tree := ast.parse(source)))
    except (SyntaxError, ValueError):
        return False
    if any(isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef) for node in nodes):
        return False
    has_loop = any(isinstance(node, ast.For | ast.While | ast.comprehension) for node in nodes)
    return has_loop and not _imports_oeisgen(tree)


def without_other_sequences(source: str, function: str) -> str:
    """Less the functions that have nothing to do with this one, and the lines that use them."""
    tree = ast.parse(source)
    functions, showing = functions_in(tree), without_printing(tree)[1]
    related = {function} | {name for name, node in functions.items() if function in names_in(node)}
    pending = [node for node in tree.body if node not in showing and not _is_function(node)]
    pending += [functions[name] for name in related & functions.keys()]
    for node in pending:
        helpers = names_in(node) & functions.keys() - related
        related |= helpers
        pending += [functions[name] for name in helpers]
    others, lines = functions.keys() - related, source.split("\n")
    for node in tree.body:
        if getattr(node, "name", None) in others or (node in showing and names_in(node) & others):
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
            if node.col_offset == 0:  # otherwise it shares its line
                last = node.end_lineno or first
                lines[first - 1 : last] = [""] * (last + 1 - first)
    return "\n".join(lines)


def first_comment(source: str, tree: ast.Module) -> str:
    if docstring := ast.get_docstring(tree):
        return docstring
    for line in source.splitlines():
        if line.strip() and not re.match(r"#!|#.*coding[:=]|#\s*\(Python\)\s*$", line):
            return line.strip("# \t") if line.startswith("#") else ""
    return ""


def _statements(tree: ast.Module) -> list[ast.stmt]:
    return [node for node in tree.body if not (_is_definition(node) or isinstance(node, _IMPORTS))]


def _is_function(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef)


def _is_definition(node: ast.stmt) -> bool:
    """Also one that stands within a `try` or an `if`."""
    if isinstance(getattr(node, "value", None), ast.Lambda):
        return True
    is_inside = (isinstance(each, ast.FunctionDef | ast.ClassDef) for each in ast.walk(node))
    return any(is_inside) and not _is_main_guard(node)


def _is_subclass(node: ast.AST) -> bool:
    bases = node.bases if isinstance(node, ast.ClassDef) else []
    return any(ast.unparse(base).rpartition(".")[2] not in _PLAIN_BASES for base in bases)


def _is_main_guard(node: ast.stmt) -> bool:
    """It does not run."""
    return isinstance(node, ast.If) and "__name__" in names_in(node.test) and not node.orelse


def _imports_oeisgen(tree: ast.Module) -> bool:
    return any(isinstance(n, _IMPORTS) and "oeisgen" in ast.unparse(n) for n in ast.walk(tree))


def _shows_terms(node: ast.stmt, functions: Functions) -> bool:
    """It prints or tests them, or is there for a notebook to display."""
    if isinstance(node, ast.Assert) or reached_by(node, functions) & OUTPUT:
        return True
    if not isinstance(node, ast.Expr) or isinstance(node.value, ast.Constant):
        return False
    if "register" in reached_by(node, functions):
        return False
    name = name_called(node.value)
    return has_a_value(functions[name]) if name in functions else name in ("", "list", "sorted")


def _collects_terms(node: ast.stmt, functions: Functions) -> bool:
    match node:
        case ast.Assign(value=ast.ListComp() | ast.Call(ast.Name("list" | "sorted"))):
            return True
    return any(name.endswith("_list") for name in changed_by(node, functions))
