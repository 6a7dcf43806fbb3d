"""The tight loops of rules."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from oeisgen._formulas.tree import ONE, Expression, N, Node
from oeisgen._formulas.values.operations import rational
from oeisgen._rules.algebra import affine, linear, negative
from oeisgen._rules.kinds import UNDEFINED, Cell, Condition, Term
from oeisgen._rules.reference import History
from oeisgen._rules.rule import Scope
from oeisgen._rules.scalar import Scalar, as_term
from oeisgen._rules.shortcuts import DeclinedError, Extender, Quick
from oeisgen._rules.tight import runtime
from oeisgen._rules.tight.code import Coder, IrrationalError, Names
from oeisgen._rules.tight.loops import loop_code

_TOO_MUCH = (IrrationalError, RecursionError, SyntaxError, MemoryError)  # the last two for nesting
_EXTEND = """
def function(stop, max_bits):
    terms, first = history.terms, history.first
    append = terms.append
    for n in range(first + len(terms), stop):
        term = {}
        append(term)
"""
_WITHIN_BITS = """\
        if term.bit_length() > max_bits:
            return
"""


def _defined(coder: Coder, source: str) -> Callable[..., Any]:
    exec(compile(source, "<formula>", "exec"), coder.namespace)
    function: Callable[..., Any] = coder.namespace["function"]
    return function


def _words(coder: Coder, how: str = "in a tight loop over exact integers") -> str:
    return how + "".join(f", with {each}" for each in coder.methods)


def quick_function(rule: Term | Condition) -> Quick | None:
    """For a rule that is not recursive, past its first terms."""
    coder, names = Coder(Scalar(rule.scope), loop_code), {N.name: "n"}
    try:
        if isinstance(rule, Term):
            text = f"int({coder.whole(rule.body, names)})"
        else:
            text = f"True if {coder.truth(rule.body, names)} else False"
        return Quick(_words(coder), _defined(coder, f"def function(n): return {text}"))
    except _TOO_MUCH:
        return None


def quick_cell(rule: Cell, own: Callable[[int, int], int]) -> Quick | None:
    """`own` gives another cell. Whatever it raises must pass."""
    coder = Coder(Scalar(rule.scope, own), loop_code)
    coder.own = lambda call, names: coder.call(
        own, *(f"int({coder.whole(each, names)})" for each in call.operands)
    )
    try:
        text = coder.whole(rule.body, {"n": "n", "k": "k"})
        return Quick(_words(coder), _defined(coder, f"def function(n, k): return int({text})"))
    except _TOO_MUCH:
        return None


def rational_function(
    tree: Expression, variables: Sequence[str], scope: Scope
) -> Callable[..., Any]:
    """It never declines, as it falls back on the plain evaluator itself."""
    scalar = Scalar(scope)
    coder, plain = Coder(scalar, loop_code), scalar.compile(tree)
    names, quick = {each: coder.fresh_name() for each in variables}, runtime.decline
    with suppress(*_TOO_MUCH):
        text = coder.number(tree, names).text
        quick = _defined(coder, f"def function({', '.join(names.values())}): return {text}")

    def function(*numbers: int) -> Any:
        try:
            return quick(*numbers)
        except ArithmeticError:
            value = plain(dict(zip(variables, numbers, strict=True)))
            return runtime.from_plain(rational(value, "a form"))

    return function


def extender(rule: Term, history: History) -> Extender | None:
    """For a recursive rule. A helper's recursion stays shallow only in the one plain evaluator."""
    if rule.scope.helpers:
        return None
    outside = Scalar(rule.scope).compile(rule.outside)

    def own(m: int) -> int:
        if m < rule.offset and rule.outside != UNDEFINED:
            return as_term(outside({N.name: int(m)}))
        if not history.first <= m < history.stop:
            raise DeclinedError
        return history.terms[m - history.first]

    unused = runtime.Unused(lambda: history.terms)
    coder = Coder(Scalar(rule.scope, own, unused), loop_code)
    coder.own, coder.unused = partial(_earlier_term, coder, own, rule.outside == UNDEFINED), unused
    try:
        text = coder.whole(rule.body, {N.name: "n"})
        has_only_ints = all(each is own for each in coder.namespace.values())
        coder.namespace["history"] = history
        source = _EXTEND.format(text if has_only_ints else f"int({text})")
        grows_slowly = has_only_ints and "*" not in text
        function = _defined(coder, source if grows_slowly else source + _WITHIN_BITS)
    except _TOO_MUCH:
        return None

    def extend(stop: int, max_bits: int) -> None:
        with suppress(ArithmeticError, IndexError):
            function(stop, max_bits)

    return Extender(_words(coder, "in a tight loop over the list of earlier terms"), extend)


def _earlier_term(
    coder: Coder, own: Callable[[int], int], has_none_below: bool, call: Node, names: Names
) -> str:
    """One that is not yet there raises IndexError."""
    line = linear(call.operands[0], N) if names.get(N.name) == "n" else None
    if line and line[0] == 1 and line[1] < 0 and line[1].denominator == 1:
        return f"terms[{int(line[1])}]"
    pair = affine(call.operands[0], N) if names.get(N.name) == "n" and has_none_below else None
    if pair and pair[0] == ONE and coder.may_bind:
        i, distance = coder.fresh_name(), coder.whole(negative(pair[1]), names)
        return f"(terms[-{i}] if ({i} := {distance}) > 0 else {coder.call(own, f'n - {i}')})"
    index = coder.whole(call.operands[0], names)
    if not coder.may_bind:
        return coder.call(own, index)
    i = coder.fresh_name()
    return f"(terms[{i}] if ({i} := {index} - first) >= 0 else {coder.call(own, f'{i} + first')})"
