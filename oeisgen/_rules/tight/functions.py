"""The tight functions of rules whose units stand alone."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from oeisgen._formulas.tree import Expression, N
from oeisgen._formulas.values.operations import rational
from oeisgen._rules.kinds import Cell, Condition, Term
from oeisgen._rules.rule import Scope
from oeisgen._rules.scalar import Scalar
from oeisgen._rules.shortcuts import Quick
from oeisgen._rules.tight import runtime
from oeisgen._rules.tight.code import Coder, IrrationalError
from oeisgen._rules.tight.loops import BY_RATIOS, loop_code

TOO_MUCH = (IrrationalError, RecursionError, SyntaxError, MemoryError)  # the last two for nesting


def defined(coder: Coder, source: str) -> Callable[..., Any]:
    exec(compile(source, "<formula>", "exec"), coder.namespace)
    function: Callable[..., Any] = coder.namespace["function"]
    return function


def words_of(coder: Coder, how: str = "in a tight loop over exact integers") -> str:
    return how + "".join(f", with {each}" for each in coder.methods)


def quick_function(rule: Term | Condition) -> Quick | None:
    """For a rule that is not recursive, past its first terms."""
    coder, names = Coder(Scalar(rule.scope), loop_code), {N.name: "n"}
    try:
        if isinstance(rule, Term):
            text = f"int({coder.whole(rule.body, names)})"
        else:
            text = f"True if {coder.truth(rule.body, names)} else False"
        function = defined(coder, f"def function(n): return {text}")
        return Quick(words_of(coder), function, BY_RATIOS in coder.methods)
    except TOO_MUCH:
        return None


def quick_cell(rule: Cell, own: Callable[[int, int], int]) -> Quick | None:
    """`own` gives another cell. Whatever it raises must pass."""
    coder = Coder(Scalar(rule.scope, own), loop_code)
    coder.own = lambda call, names: coder.call(
        own, *(f"int({coder.whole(each, names)})" for each in call.operands)
    )
    try:
        text = coder.whole(rule.body, {"n": "n", "k": "k"})
        return Quick(words_of(coder), defined(coder, f"def function(n, k): return int({text})"))
    except TOO_MUCH:
        return None


def rational_function(
    tree: Expression, variables: Sequence[str], scope: Scope
) -> Callable[..., Any]:
    """It never declines, as it falls back on the plain evaluator itself."""
    scalar = Scalar(scope)
    coder, plain = Coder(scalar, loop_code), scalar.compile(tree)
    names, quick = {each: coder.fresh_name() for each in variables}, runtime.decline
    with suppress(*TOO_MUCH):
        text = coder.number(tree, names).text
        quick = defined(coder, f"def function({', '.join(names.values())}): return {text}")

    def function(*numbers: int) -> Any:
        try:
            return quick(*numbers)
        except ArithmeticError:
            value = plain(dict(zip(variables, numbers, strict=True)))
            return runtime.from_plain(rational(value, "a form"))

    return function
