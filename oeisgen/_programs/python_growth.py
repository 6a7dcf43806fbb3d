"""A script that leaves its terms in a list, made to print each as it comes, as it may not end."""

import ast
from copy import deepcopy

from oeisgen._programs.python_effects import bound_by, names_in


def shown_as_it_grows(tree: ast.Module, name: str) -> ast.Module | None:
    """None unless the list is made once, and then changed only by `append`."""
    tree = deepcopy(tree)
    makers = [node for node in tree.body if name in bound_by(node)]
    if len(makers) != 1 or not isinstance(maker := makers[0], ast.Assign):
        return None
    place = tree.body.index(maker)
    if isinstance(maker.value, ast.ListComp) and ast.unparse(maker.targets[0]) == name:
        if any(name in names_in(node) for node in tree.body if node is not maker):
            return None
        lazy = ast.unparse(ast.GeneratorExp(maker.value.elt, maker.value.generators))
        tree.body[place] = ast.parse(f"for {name} in {lazy}: print({name}, end=', ')").body[0]
        return tree
    appends = [node for node in ast.walk(tree) if _is_append(node, name)]
    uses = sum(isinstance(node, ast.Name) and node.id == name for node in ast.walk(tree))
    if not appends or uses != 1 + len(appends) + sum(_reads(node, name) for node in ast.walk(tree)):
        return None
    for node in appends:
        assert isinstance(node, ast.Expr)
        shown = f"{ast.unparse(node)} or print({name}[-1], end=', ')"
        node.value = ast.parse(shown, mode="eval").body
    tree.body.insert(place + 1, ast.parse(f"print(*{name}, sep=', ', end=', ')").body[0])
    return tree


def _is_append(node: ast.AST, name: str) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner), "append"))):
            return owner == name
    return False


def _reads(node: ast.AST, name: str) -> bool:
    """In a way that cannot change the list."""
    match node:
        case (
            ast.Subscript(ast.Name(read), ctx=ast.Load())
            | ast.Call(ast.Name("len" | "sum" | "set" | "max"), [ast.Name(read)])
            | ast.Compare(comparators=[ast.Name(read)])
            | ast.For(iter=ast.Name(read))
            | ast.comprehension(iter=ast.Name(read))
        ):
            return read == name
    return False
