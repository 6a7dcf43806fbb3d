"""Telling, by how the code uses a variable, that it cannot carry anything from term to term.

Only a few plain habits are recognised. Whatever else a hook changes counts as state.
"""

import ast
from collections.abc import Iterable
from types import CodeType

from oeisgen._runs.syntax import syntax_of
from oeisgen._sequence.bytecode import codes_within

HOOKS = ("term", "accepts", "row", "cell", "generate", "generate_from")
_ADDING = ("append", "extend", "add", "update")


class Usage:
    """Of the variables in all the code that a sequence's hooks can reach."""

    def __init__(self, codes: Iterable[CodeType], hooks: tuple[str, ...]) -> None:
        self._hooks = hooks
        self._functions: list[_Function] = []
        self._in_the_dark: set[str] = set()  # the names in code whose source is not at hand
        for code in codes:
            if not (syntax := syntax_of(code)):
                for each in codes_within(code):
                    self._in_the_dark.update(each.co_names, each.co_freevars)
            elif code.co_name != "__init__":
                self._functions += map(_Function, syntax.trees)

    def assigned(self) -> set[str]:
        """The globals, and attributes of self, that some function gives a new value."""
        return {name for function in self._functions for name in function.assigned}

    def is_harmless(self, name: str) -> bool:
        uses = [(f, node) for f in self._functions for node in f.mentions(name)]
        if not uses or name in self._in_the_dark:
            return False
        is_log = all(f.writes(node) for f, node in uses)
        is_memo = all(f.is_memo(name) for f in {f for f, _ in uses})
        looks = [(f, node) for f, node in uses if not f.fills(node, name)]
        is_table = len(looks) < len(uses) and all(f.reads(node, name) for f, node in looks)
        return is_log or is_memo or is_table or self._is_reset_first(name)

    def _is_reset_first(self, name: str) -> bool:
        """Whether each hook gives it a fresh value before anything looks at it."""
        users: set[_Function] = set()  # those that can get at it
        while True:
            names = [name, *(user.name for user in users)]
            if not (more := {f for f in self._functions if f.mentions(*names)} - users):
                break
            users |= more

        def is_safe(function: _Function, callers: set[_Function]) -> bool:
            if function in callers or function.is_generator:
                return False
            for statement in function.body:
                called = [user for user in users if function.mentions(user.name, within=statement)]
                if not all(is_safe(user, callers | {function}) for user in called):
                    return False
                if function.mentions(name, within=statement):
                    return function.resets(statement, name)
            return True

        hooks = [user for user in users if user.name in self._hooks]
        has_lambda = any(not user.name for user in users)
        return bool(hooks) and not has_lambda and all(is_safe(hook, set()) for hook in hooks)


class _Function:
    def __init__(self, tree: ast.AST) -> None:
        self.tree, self.name, nodes = tree, getattr(tree, "name", ""), list(ast.walk(tree))
        self.body: list[ast.AST] = [*tree.body] if isinstance(tree, ast.FunctionDef) else [tree]
        self.is_generator = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes)
        self._parent = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        signature = ast.walk(getattr(tree, "args", ast.Pass()))
        arguments = [node.arg for node in signature if isinstance(node, ast.arg)]
        self._parameters = [name for name in arguments if name not in ("self", "cls")]
        self._locals, self.assigned = set(self._parameters), set[str]()
        for node in nodes:
            match node:
                case ast.Name(name, ast.Store()):
                    self._locals.add(name)
                case ast.Attribute(ast.Name("self"), name, ast.Store()):
                    self.assigned.add(name)
        self._globals = {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
        self._locals -= self._globals
        self.assigned |= self._globals

    def mentions(self, *names: str, within: ast.AST | None = None) -> list[ast.AST]:
        """A string counts too, as getattr may be given it."""
        found: list[ast.AST] = []
        for node in ast.walk(within or self.tree):
            match node:
                case ast.Name(word) | ast.Attribute(attr=word) | ast.Constant(str(word)):
                    found += [node] if word in names else []
        return found

    def writes(self, node: ast.AST) -> bool:
        """As to a log or a counter, which gives nothing back."""
        match self._around(node):
            case [ast.Attribute(attr=method), ast.Call(), ast.Expr(), *_]:
                return method in _ADDING
            case [ast.Subscript(container, ctx=ast.Store()), *_]:
                return container is node
        return isinstance(getattr(node, "ctx", None), ast.Store)

    def reads(self, node: ast.AST, name: str) -> bool:
        """In a way that cannot change it, hand it on, or tell how far it has been filled."""
        match self._around(node):
            case [ast.Subscript(), ast.Attribute() | ast.Subscript(ctx=ast.Store()), *_]:
                return False
            case [ast.Subscript(ctx=ast.Load()) | ast.Compare() | ast.BinOp() | ast.UnaryOp(), *_]:
                return not isinstance(node, ast.Constant)
            case [ast.comprehension() | ast.For(), *_]:
                return True
            case [ast.Call(ast.Name(function)), *outer]:
                is_filling = any(self._is_filling_loop(each, name) for each in outer)
                return function.startswith("bisect") or (function == "len" and is_filling)
        return False

    def fills(self, node: ast.AST, name: str) -> bool:
        """As in `while len(table) <= n: table.append(...)` or `if table is None: table = ...`."""
        around = self._around(node)
        statement = next((each for each in around if isinstance(each, ast.stmt)), self.tree)
        if not self.writes(node) or self.mentions(*self._parameters, within=statement):
            return False
        match self._parent.get(statement):
            case ast.If(ast.Compare(tested, [ast.Is()]) | ast.UnaryOp(ast.Not(), tested), [_], []):
                if tested in self.mentions(name):
                    return not self._locals_in(statement)
        return any(self._is_filling_loop(each, name) for each in around)

    def is_memo(self, name: str) -> bool:
        """Whether what it stores depends on the key alone, and a hit gives that back unchanged."""
        key = ", ".join(each for each in self._parameters if each != name)
        keys = {key, f"({key})"}
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Assign) and ast.unparse(node.value) in keys:
                keys.update(map(ast.unparse, node.targets))
        roles = {self._role_in_memo(node, name, keys) for node in self.mentions(name)}
        is_whole_function = "give back" in roles and roles.isdisjoint(("other", "look up"))
        return is_whole_function or (
            "fill in" in roles and roles <= {"fill in", "look up", "give back"}
        )

    def resets(self, statement: ast.AST, name: str) -> bool:
        """As with `count = 0` or `seen.clear()`."""
        match statement, self.mentions(name, within=statement):
            case ast.Assign(), [ast.Attribute(ast.Name("self"), ctx=ast.Store())]:
                return True
            case ast.Assign(), [ast.Name(ctx=ast.Store())]:
                return name in self._globals
            case ast.Expr(ast.Call(ast.Attribute(container, "clear"))), [mention]:
                return mention is container
        return False

    def _role_in_memo(self, node: ast.AST, name: str, keys: set[str]) -> str:
        around = self._around(node)
        for outer in around:
            match outer:
                # if key not in memo: memo[key] = something of the key alone
                case ast.If(ast.Compare(key, [ast.NotIn()]), [ast.Assign([slot], value)], []):
                    is_keyed = ast.dump(getattr(slot, "slice", slot)) == ast.dump(key)
                    is_pure = self._locals_in(value) <= self._locals_in(key) | {name}
                    if is_keyed and is_pure and not self.mentions(name, within=value):
                        return "fill in"
        match around:
            case [ast.Subscript(slice=key, ctx=ast.Load()), ast.Return(), *_] if (
                ast.unparse(key) in keys
            ):
                return "give back"
            case [ast.Subscript(ctx=ast.Load()), ast.Return() | ast.BinOp() | ast.Compare(), *_]:
                return "look up"
            case [ast.Subscript(slice=key, ctx=ast.Store()), ast.Assign(), *_]:
                is_after_hit = any(_is_in_branch_of_hit(node, each) for each in around)
                return "store" if ast.unparse(key) in keys and not is_after_hit else "other"
            case [ast.Compare(key, [ast.In() | ast.NotIn()]), ast.If(), *_]:
                return "test" if ast.unparse(key) in keys else "other"
            case [
                ast.Attribute(attr="get"),
                ast.Call(args=[key]),
                ast.Assign([ast.Name(result)]),
                *_,
            ]:
                source = ast.unparse(self.tree) + "\n"
                is_given_back = f"if {result} is " in source and f"return {result}\n" in source
                return "give back" if is_given_back and ast.unparse(key) in keys else "other"
        return "other"

    def _is_filling_loop(self, node: ast.AST, name: str) -> bool:
        match node:
            case ast.While(guard) | ast.For(iter=ast.Call(ast.Name("range")) as guard):
                return bool(self.mentions(name, within=guard))
        return False

    def _locals_in(self, tree: ast.AST) -> set[str]:
        """Those of the function that it uses, and does not itself bind, as a comprehension does."""
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        bound = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        return {node.id for node in names} & self._locals - (bound - set(self._parameters))

    def _around(self, node: ast.AST) -> list[ast.AST]:
        """From the innermost outward."""
        around = []
        while node in self._parent:
            around.append(node := self._parent[node])
        return around


def _is_in_branch_of_hit(node: ast.AST, outer: ast.AST) -> bool:
    match outer:
        case ast.If(ast.Compare(ops=[ast.In() | ast.NotIn() as test]), body, orelse):
            hit = body if isinstance(test, ast.In) else orelse
            return any(node in ast.walk(statement) for statement in hit)
    return False
