"""The text of a Python program: which of its statements only show its terms, and its title."""

import ast
import re
from collections.abc import Iterator

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_OUTPUT = frozenset({"print", "pprint", "write", "writelines", "input", "exit", "quit"})


def without_printing(tree: ast.Module) -> tuple[ast.Module, list[ast.stmt]]:
    """A program less the statements at its end that show terms, which may never end; and those.

    Whatever its functions may need stays. So does all of a file with a subclass.
    """
    body = tree.body
    functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    lambdas = [node for node in body if isinstance(getattr(node, "value", None), ast.Lambda)]
    if not (functions or lambdas) or any(isinstance(n, ast.ClassDef) and n.bases for n in body):
        return tree, []
    last = max(i for i, n in enumerate(body) if n in lambdas or isinstance(n, _DEFINITIONS[:3]))
    ending = [node for node in body[last + 1 :] if not isinstance(node, _DEFINITIONS)]
    needed = {name for node in body[: last + 1] for name in _globals_read(node)}
    needed |= {name for node in ending for name in _called(node)}
    optional = [node for node in ending if not _changed(node, functions) & needed]
    dropped = [node for node in optional if _shows_terms(node, functions)]
    for node in reversed(optional):  # then what is computed only to be shown
        used_by = [n for n in ending if n is not node and _names(n) & _changed(node, functions)]
        later = [n for n in used_by if n.lineno >= node.lineno]
        if node not in dropped and later and all(n in dropped for n in later):
            dropped.append(node)
    for node in ending:  # and what cannot do without that
        missing = {name for other in dropped for name in _bound(other)} - _bound(node)
        if node in optional and node not in dropped and _names(node) & missing:
            dropped.append(node)
    kept = ast.Module([node for node in body if node not in dropped], [])
    return kept, [node for node in body if node in dropped or _is_main_guard(node)]


def as_script(tree: ast.Module, sequence: str) -> ast.Module | None:
    """A program that prints its terms, also if it only leaves them in a list; None if it won't."""
    body, last = tree.body, tree.body[-1] if tree.body else None
    functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    statements = [node for node in body if not isinstance(node, _DEFINITIONS)]
    if any("print" in _reached(node, functions) for node in statements):
        return tree
    names = {name for node in statements for name in _bound(node)}
    if name := next((each for each in (f"{sequence}_list", sequence) if each in names), None):
        shown = name
    elif isinstance(last, ast.Expr):
        body, shown = body[:-1], ast.unparse(last.value)
    else:
        return None
    return ast.Module([*body, *ast.parse(f"print(*({shown}))").body], [])


def first_comment(source: str, tree: ast.Module) -> str:
    if docstring := ast.get_docstring(tree):
        return docstring
    for line in source.splitlines():
        if line.strip() and not re.match(r"#!|#.*coding[:=]|#\s*\(Python\)\s*$", line):
            return line.strip("# \t") if line.startswith("#") else ""
    return ""


def _shows_terms(node: ast.stmt, functions: dict[str, ast.FunctionDef]) -> bool:
    if _is_main_guard(node):
        return False  # it does not run
    if isinstance(node, ast.Assert) or _reached(node, functions) & _OUTPUT:
        return True
    is_for_its_value = isinstance(node, ast.Expr) and not isinstance(node.value, ast.Call)
    return is_for_its_value or (isinstance(node, ast.Expr) and _name_of(node.value) == "list")


def _is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and "__name__" in _names(node.test) and not node.orelse


def _reached(node: ast.AST, functions: dict[str, ast.FunctionDef]) -> set[str]:
    """What it calls, also through the procedures that it runs."""
    return {name for each in _with_procedures(node, functions) for name in _called(each)}


def _with_procedures(node: ast.AST, functions: dict[str, ast.FunctionDef]) -> list[ast.AST]:
    """It, and the functions that it calls for their effect and not for a value."""
    nodes = [node]
    for each in nodes:
        for inner in ast.walk(each):
            function = functions.get(_name_of(inner.value)) if isinstance(inner, ast.Expr) else None
            nodes += [function] if function and function not in nodes else []
    return nodes


def _changed(node: ast.stmt, functions: dict[str, ast.FunctionDef]) -> set[str]:
    """The globals that it binds, or changes in place."""
    changed = _bound(node)
    for each in _with_procedures(node, functions):
        for inner in ast.walk(each):
            if isinstance(inner, ast.Global):
                changed.update(inner.names)
            changed.update(
                set(_changed_in_place(inner)) - (_locals(each) if each is not node else set())
            )
    return changed


def _changed_in_place(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Subscript(owner, ctx=ast.Store()) | ast.Attribute(owner, ctx=ast.Store()):
            yield from _root(owner)
        case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method not in _OUTPUT:
            yield from _root(owner)
        case ast.Expr(ast.Call(ast.Name(function), arguments)) if function not in _OUTPUT:
            yield from (each.id for each in arguments if isinstance(each, ast.Name))


def _root(node: ast.AST) -> list[str]:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []


def _globals_read(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef) or hasattr(
        getattr(node, "value", 0), "body"
    ):
        return _names(node) - _locals(node)
    return set()


def _locals(node: ast.AST) -> set[str]:
    nodes = list(ast.walk(node))
    names = {each.arg for each in nodes if isinstance(each, ast.arg)}
    names |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return names - {name for each in nodes if isinstance(each, ast.Global) for name in each.names}


def _bound(node: ast.AST) -> set[str]:
    loops = [each.target for each in ast.walk(node) if isinstance(each, ast.comprehension)]
    return _locals(node) - {name for target in loops for name in _names(target)}


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _called(node: ast.AST) -> set[str]:
    return {_name_of(each) for each in ast.walk(node) if isinstance(each, ast.Call)}


def _name_of(call: ast.AST) -> str:
    function = call.func if isinstance(call, ast.Call) else None
    return str(getattr(function, "id", None) or getattr(function, "attr", ""))
