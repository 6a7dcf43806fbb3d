"""The names that a statement of a Python program reads, calls and changes, as far as it shows."""

import ast
from collections.abc import Iterator

Functions = dict[str, ast.FunctionDef]  # those at the top of the program

OUTPUT = frozenset(
    {"print", "pprint", "input", "exit", "quit"}
    | {"write", "writelines", "flush", "close"}
    | {"plot", "scatter", "show", "savefig"}
)


def functions_in(tree: ast.Module) -> Functions:
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


def names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def name_called(call: ast.AST) -> str:
    """Of a function or a method; empty for anything but a call."""
    match call:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


def called_by(node: ast.AST) -> set[str]:
    """Also through map and filter."""
    names = set()
    for each in ast.walk(node):
        names.add(name_called(each))
        match each:
            case ast.Call(ast.Name("map" | "filter"), [ast.Name(name), *_]):
                names.add(name)
    return names - {""}


def with_procedures(node: ast.AST, functions: Functions) -> list[ast.AST]:
    """It, and the functions that it calls for their effect and not for a value."""
    nodes = [node]
    for each in nodes:
        for inner in ast.walk(each):
            if isinstance(inner, ast.Expr):
                procedure = functions.get(name_called(inner.value))
                nodes += [procedure] if procedure and procedure not in nodes else []
    return nodes


def reached_by(node: ast.AST, functions: Functions) -> set[str]:
    """What it calls, also through the procedures that it runs."""
    return {name for each in with_procedures(node, functions) for name in called_by(each)}


def has_a_value(function: ast.AST) -> bool:
    return any(isinstance(node, ast.Return) and node.value for node in ast.walk(function))


def bound_by(node: ast.AST) -> set[str]:
    targets = [each.target for each in ast.walk(node) if isinstance(each, ast.comprehension)]
    return _locals(node).difference(*map(names_in, targets))


def loop_variables(node: ast.AST) -> set[str]:
    loops = [each for each in ast.walk(node) if isinstance(each, ast.For | ast.comprehension)]
    return {name for loop in loops for name in names_in(loop.target)}


def changed_by(node: ast.stmt, functions: Functions) -> set[str]:
    """The globals that it binds, or changes in place."""
    changed = bound_by(node)
    for each in with_procedures(node, functions):
        own = set() if each is node else _locals(each)
        for inner in ast.walk(each):
            changed.update(inner.names if isinstance(inner, ast.Global) else ())
            changed.update(set(_changed_in_place(inner)) - own)
    return changed


def globals_read_by(definition: ast.AST) -> set[str]:
    signatures = [each for each in ast.walk(definition) if isinstance(each, ast.arguments)]
    return (names_in(definition) - _locals(definition)).union(*map(names_in, signatures))


def _changed_in_place(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Subscript(owner, ctx=ast.Store()) | ast.Attribute(owner, ctx=ast.Store()):
            yield from _root(owner)
        case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method not in OUTPUT:
            yield from _root(owner)
        case ast.Expr(ast.Call(ast.Name(function), arguments)) if function not in OUTPUT:
            yield from (each.id for each in arguments if isinstance(each, ast.Name))


def _root(node: ast.AST) -> list[str]:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []


def _locals(node: ast.AST) -> set[str]:
    names, declared = set[str](), set[str]()
    for each in ast.walk(node):
        match each:
            case ast.arg(name) | ast.Name(name, ast.Store()):
                names.add(name)
            case ast.Global(others):
                declared.update(others)
    return names - declared
