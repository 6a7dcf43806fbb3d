"""The syntax tree of a user's function, which unlike its bytecode is the same in every Python."""

import __future__

import ast
import linecache
import warnings
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

from oeisgen._library.loading import source_run_from
from oeisgen._sequence.bytecode import codes_within

_NAMES = {ast.Lambda: "<lambda>", ast.GeneratorExp: "<genexpr>"}
_NO_MEANING = {"annotation", "ctx", "decorator_list", "kind", "returns", "type_comment"}


class Syntax(NamedTuple):
    """All functions of one name that begin on one line, and which of them is meant."""

    trees: list[ast.AST]
    place: int


def syntax_of(code: CodeType) -> Syntax | None:
    """None unless the source at hand compiles to this very code: it may have been edited since."""
    if (source := source_run_from(code.co_filename)) is None:
        linecache.checkcache(code.co_filename)
    trees, codes = _parsed(source or "".join(linecache.getlines(code.co_filename)))
    key = code.co_name, code.co_firstlineno
    code = _without_future(code)
    if code not in codes.get(key, []) or key not in trees:
        return None
    return Syntax(trees[key], codes[key].index(code))


@lru_cache(256)  # a run takes several fingerprints of the same code
def meaning(tree: ast.AST) -> bytes:
    """Without layout, docstrings, annotations, or the empty fields that later Pythons add.

    A function's own decorators count by what they made of it.
    """
    words: list[str] = []
    pending: list[object] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Constant):
            words.append(hex(node.value) if type(node.value) is int else ascii(node.value))
        elif isinstance(node, ast.AST):
            ignored = _NO_MEANING if node is tree else _NO_MEANING - {"decorator_list"}
            fields = sorted(name for name in node._fields if name not in ignored)
            fields = [name for name in fields if getattr(node, name, None) not in (None, [])]
            words.append(f"{type(node).__name__}({','.join(fields)})")
            pending += (getattr(node, name) for name in fields)
        elif isinstance(node, list):
            items = [item for item in node if not _is_idle(item)]
            words.append(f"[{len(items)}]")
            pending += items
        else:
            words.append(ascii(node))
    return " ".join(words).encode()


def _without_future(code: CodeType) -> CodeType:
    """Code that is compiled at run time inherits `from __future__` from whoever compiles it."""
    inner = tuple(
        _without_future(each) if isinstance(each, CodeType) else each for each in code.co_consts
    )
    return code.replace(
        co_flags=code.co_flags & ~__future__.annotations.compiler_flag, co_consts=inner
    )


def _is_idle(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


Key = tuple[str, int]


@lru_cache(32)
def _parsed(source: str | bytes) -> tuple[dict[Key, list[ast.AST]], dict[Key, list[CodeType]]]:
    trees: dict[Key, list[ast.AST]] = {}
    codes: dict[Key, list[CodeType]] = {}
    try:
        with warnings.catch_warnings(action="ignore"):  # they were given when it was run
            module, compiled = ast.parse(source), compile(source, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError):
        return trees, codes
    for code in codes_within(compiled):
        codes.setdefault((code.co_name, code.co_firstlineno), []).append(_without_future(code))
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef):
            first_line = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            trees.setdefault((node.name, first_line), []).append(node)
        elif isinstance(node, ast.Lambda | ast.GeneratorExp):
            trees.setdefault((_NAMES[type(node)], node.lineno), []).append(node)
        elif isinstance(node, ast.JoinedStr):  # some Pythons leave empty pieces in an f-string
            node.values = [part for part in node.values if getattr(part, "value", None) != ""]
    return trees, codes
