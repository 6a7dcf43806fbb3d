"""The terms of sequences in a formula: by index, by cell, or as a set."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from oeisgen._formats.text import quoted
from oeisgen._formulas.context import Compiled, Context, Variables
from oeisgen._formulas.errors import BeforeStartError, OutsideTableError, PastEndError, UnreadError
from oeisgen._formulas.helpers import Helper
from oeisgen._formulas.tree import Node, X, name_of, node
from oeisgen._formulas.values.operations import Value, integer, of_int
from oeisgen._formulas.values.series import Series
from oeisgen._formulas.whole_sequences import compile_whole
from oeisgen._numbers.reals import UndefinedError

_MEMBERS = 1000  # terms of a generator, among which a number is sought


def compile_term(
    call: Node, context: Context, supplied: Helper | None, is_in_loop: bool
) -> Compiled:
    """`supplied` gives values outside the terms."""
    name = call.name
    arguments = [context.compile(each, is_in_loop) for each in call.operands]
    terms = context.sequence(name)
    if len(arguments) > 2:
        raise UnreadError(f"{quoted(name)} has {len(arguments)} arguments")
    look_up: Callable[..., int] = context.table(name).cell if arguments[1:] else terms.term
    is_counted = is_in_loop and name == "a"

    def term(variables: Variables) -> Value:
        indices: list[Any] = [argument(variables) for argument in arguments]
        try:
            if type(indices[0]) is not int or type(indices[-1]) is not int:
                return _at_other_than_integers(name, look_up, indices, context)
            value = look_up(*indices)
        except BeforeStartError as error:
            if supplied:
                with suppress(BeforeStartError):
                    return supplied.value(tuple(indices), variables)
            if is_in_loop and isinstance(error, OutsideTableError):
                return 0
            raise
        if is_counted:
            context.used.add(indices[0])
        return of_int(value)

    return term


def compile_membership(call: Node, context: Context) -> Compiled:
    sequence, element = call.operands
    terms, number = context.sequence(name_of(sequence)), context.compile(element)
    listed = terms.first(max(len(terms.values), _MEMBERS))
    if not listed or listed != sorted(listed):
        raise UnreadError(f"the terms of {terms.name} do not increase")
    members = set(listed)

    def is_member(variables: Variables) -> Value:
        if (k := integer(number(variables), "a term")) > listed[-1]:
            raise PastEndError(f"the terms of {terms.name} do not go that far")
        return int(k in members)

    return is_member


def compile_novelty(call: Node, context: Context) -> Compiled:
    """Whether a number is none of the terms before a(n)."""
    number, terms = context.compile(call.operands[0]), context.subject
    first_places: dict[int, int] = {}
    seen = [terms.offset]

    def is_unused(variables: Variables) -> Value:
        if (n := variables.get("n")) is None:
            raise UnreadError("it does not say which terms come earlier")
        for m in range(seen[0], n := integer(n, "an index")):
            first_places.setdefault(terms.term(m), m)
            seen[0] = m + 1
        return int(first_places.get(integer(number(variables), "a term"), n) >= n)

    return is_unused


def _at_other_than_integers(
    name: str, look_up: Callable[..., int], indices: list[Value], context: Context
) -> Value:
    """At a power series, a sequence stands for its generating function."""
    if name != "a" and len(indices) == 1 and isinstance(indices[0], Series):
        return compile_whole(node("gf", Node(name), X), context)({X.name: indices[0]})
    try:
        whole = [integer(index, name) for index in indices]
    except UndefinedError:
        if not context.choices.is_strict and context.choices.pick("fractional index"):
            return 0
        raise
    return of_int(look_up(*whole))
