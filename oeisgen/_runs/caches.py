"""Telling, by how the code uses a variable, that it cannot carry anything from term to term.

Only a few plain habits are recognised. Whatever else a hook changes counts as state.
"""

import ast
from collections.abc import Iterable, Iterator
from types import CodeType

from oeisgen._runs.syntax import codes_within, syntax_of

_HOOKS = ("term", "accepts", "row", "cell", "generate", "generate_from")
_ADDING = ("append", "extend", "add", "update")


def is_harmless(name: str, codes: Iterable[CodeType]) -> bool:
    """`codes` are all those that a sequence's hooks can reach."""
    functions: list[_Function] = []
    for code in codes:
        if syntax := syntax_of(code):
            functions += (_Function(tree) for tree in syntax.trees if code.co_name != "__init__")
        elif any(name in (*each.co_names, *each.co_freevars) for each in codes_within(code)):
            return False
    uses = [(function, node) for function in functions for node in function.mentions(name)]
    return bool(uses) and (
        all(function.writes(node) for function, node in uses)
        or all(function.is_memo(name) for function in {function for function, _ in uses})
        or all(function.reads(node) or function.fills(node, name) for function, node in uses)
        or _is_reset_first(name, functions)
    )


class _Function:
    def __init__(self, tree: ast.AST) -> None:
        self.tree, self.name = tree, getattr(tree, "name", "")
        self.body: list[ast.AST] = [*tree.body] if isinstance(tree, ast.FunctionDef) else [tree]
        self._parents = {
            child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)
        }
        arguments = getattr(getattr(tree, "args", None), "args", [])
        self._parameters = [each.arg for each in arguments if each.arg not in ("self", "cls")]

    def mentions(self, *names: str, within: ast.AST | None = None) -> list[ast.AST]:
        nodes = ast.walk(within or self.tree)
        return [node for node in nodes if getattr(node, "id", getattr(node, "attr", None)) in names]

    def writes(self, node: ast.AST) -> bool:
        """As to a log or a counter, which gives nothing back."""
        match self._parents[node], self._parents.get(self._parents[node]):
            case ast.Attribute(attr=method), ast.Call() as call if method in _ADDING:
                return isinstance(self._parents[call], ast.Expr)
            case ast.Subscript(value=container, ctx=ast.Store()), _:
                return container is node
        return isinstance(getattr(node, "ctx", None), ast.Store)

    def reads(self, node: ast.AST) -> bool:
        """In a way that cannot change it, or hand it on."""
        match self._parents[node]:
            case ast.Subscript(ctx=ast.Load()) | ast.Compare() | ast.BinOp():
                return True
            case ast.comprehension() | ast.For():
                return True
            case ast.Call(func=ast.Name(id=function)):
                return function in ("len", "bisect", "bisect_left", "bisect_right")
        return False

    def fills(self, node: ast.AST, name: str) -> bool:
        """As in `while len(table) <= n: table.append(...)` or `if table is None: table = ...`."""
        statement = next(
            each
            for each in self._around(node)
            if isinstance(each, ast.stmt | ast.Lambda) or each is self.tree
        )
        if not self.writes(node) or self.mentions(*self._parameters, within=statement):
            return False
        for outer in self._around(node):
            match outer:
                case (
                    ast.While(test=guard) | ast.For(iter=ast.Call(func=ast.Name("range")) as guard)
                ):
                    if self.mentions(name, within=guard):
                        return True
                case ast.If(test=ast.Compare(guard, [ast.Is()]), body=[only]) if only is statement:
                    return bool(self.mentions(name, within=guard)) and not self._locals_in(
                        statement
                    )
        return False

    def is_memo(self, name: str) -> bool:
        """As with `if n not in memo: memo[n] = ...` and `return memo[n]`, where n is all it got."""
        key = ", ".join(each for each in self._parameters if each != name)
        keys = {key, f"({key})"}
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Assign) and ast.unparse(node.value) in keys:
                keys.update(map(ast.unparse, node.targets))
        is_given_back = False
        for node in self.mentions(name):
            match parent := self._parents[node], self._parents.get(parent):
                case ast.Subscript(slice=used, ctx=context), _:
                    is_given_back |= isinstance(context, ast.Load) and self._is_result(parent)
                case ast.Compare(left=used, ops=[ast.In() | ast.NotIn()]), _:
                    pass
                case ast.Attribute(attr="get" | "setdefault"), ast.Call(args=[used, *_]) as call:
                    is_given_back |= self._is_result(call)
                case _:
                    return False
            if ast.unparse(used) not in keys or isinstance(
                self._parents.get(parent), ast.AugAssign
            ):
                return False
        return is_given_back

    def resets(self, statement: ast.AST, name: str) -> bool:
        """As with `count = 0` or `seen.clear()`."""
        mentions = self.mentions(name, within=statement)
        match statement:
            case ast.Assign():
                return all(isinstance(getattr(each, "ctx", None), ast.Store) for each in mentions)
            case ast.Expr(ast.Call(ast.Attribute(container, "clear"))):
                return mentions == [container]
        return False

    def _is_result(self, node: ast.AST) -> bool:
        return isinstance(self._parents[node], ast.Return | ast.Assign | ast.NamedExpr)

    def _locals_in(self, statement: ast.AST) -> list[ast.AST]:
        outside = set(ast.walk(self.tree)) - set(ast.walk(statement))
        names = [
            each.id
            for each in outside
            if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
        ]
        return self.mentions(*names, within=statement)

    def _around(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self._parents:
            yield (node := self._parents[node])


def _is_reset_first(name: str, functions: list[_Function]) -> bool:
    """Whether each hook gives it a fresh value before anything looks at it."""
    users: set[str] = set()  # the functions that can get at it
    while more := {f.name for f in functions if f.mentions(name, *users)} - users:
        users |= more

    def is_safe(function: _Function, callers: frozenset[str]) -> bool:
        if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in ast.walk(function.tree)):
            return False
        for statement in function.body:
            called = [
                f
                for f in functions
                if f.name in users and function.mentions(f.name, within=statement)
            ]
            if any(f.name in callers or not is_safe(f, callers | {f.name}) for f in called):
                return False
            if not isinstance(statement, ast.FunctionDef) and function.mentions(
                name, within=statement
            ):
                return function.resets(statement, name)
        return not function.mentions(name)

    hooks = [function for function in functions if function.name in users.intersection(_HOOKS)]
    return bool(hooks) and "" not in users and all(is_safe(f, frozenset({f.name})) for f in hooks)
