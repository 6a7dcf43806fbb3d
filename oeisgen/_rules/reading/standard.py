"""Trees in the standard form of a rule, and the scope that they need."""

from collections.abc import Collection

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import OF_SEQUENCES, Claim, Formula
from oeisgen._formulas.helpers import Key, key_of
from oeisgen._formulas.loops import Loop, parts_of
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.tree import (
    LOOPS,
    ONE,
    ZERO,
    Expression,
    Node,
    bound_by,
    is_a_number,
    is_call,
    joined,
    name_of,
    node,
    nodes_in,
    symbols_in,
)
from oeisgen._formulas.unknown_names import unknown_name
from oeisgen._formulas.values.functions import CONSTANTS, HABITS, function_named, standard_name
from oeisgen._formulas.values.operators import OPERATORS
from oeisgen._formulas.well_known import FORMULAS
from oeisgen._numbers.integers import counted
from oeisgen._rules.algebra import difference, rewritten, size_of, with_values
from oeisgen._rules.kinds import UNDEFINED
from oeisgen._rules.reading.cases import merged, without_settled_case
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.rule import Scope

_LARGEST_INLINED = 500  # nodes
_OWN_CALLS = ("a", "if", "is_unused", *OF_SEQUENCES, *OPERATORS)
# The built-ins that are functions too, which the fast methods know
_BUILT_IN = {
    "A000005": "tau(n)",
    "A000010": "phi(n)",
    "A000040": "prime(n)",
    "A000045": "fibonacci(n)",
    "A000108": "catalan(n)",
    "A000203": "sigma(n)",
}


class Standardizer:
    """`tree` rewrites the trees of one formula, and then `scope` gives what they refer to.

    A helper is written out where that costs nothing, so that the fast methods see through it.
    """

    def __init__(self, formula: Formula, setting: Setting) -> None:
        self._setting, self._described = setting, formula.described
        self._cases: dict[Key, list[Claim]] = {}
        for case in formula.definitions:
            self._cases.setdefault(case.head, []).append(case)
        self._helpers: dict[Key, tuple[list[str], Expression] | None] = {}  # None while it is read
        self._recursive: set[Key] = set()

    def tree(self, tree: Expression, variables: Collection[str]) -> Expression:
        standard = self._tree(tree, frozenset(variables), is_in_loop=False)
        known = {*variables, *CONSTANTS.keys() - self._described, "oo", UNDEFINED.name}
        known |= {name for name, count in self._cases if not count}
        known |= {name_of(each.operands[0]) for each in nodes_in(standard) if _is_of_whole(each)}
        if unknown := [name for name in symbols_in(standard) if name not in known]:
            raise unknown_name(unknown[0])
        return standard

    def scope(self, *trees: Expression) -> Scope:
        helpers, names, pending = dict[Key, Claim](), dict[str, None](), list(trees)
        for tree in pending:
            for each in nodes_in(tree):
                if (helper := self._helpers.get(key := key_of(each))) and key not in helpers:
                    helpers[key] = self._as_claim(key, *helper)
                    pending.append(helper[1])
                elif not helper and self._is_sequence(each.name):
                    names[each.name] = None
        sources = {name: self._setting.source(name) for name in names}
        return Scope(tuple(helpers.values()), sources)

    def _as_claim(self, key: Key, parameters: list[str], body: Expression) -> Claim:
        """Without any condition, a recursion would be taken for one that has no end."""
        statement = node("=", node(key[0], *map(Node, parameters)), body)
        has_cases = bool(self._cases[key][1:]) or self._cases[key][0].condition is not None
        return Claim(statement, ONE if has_cases else None)

    def _is_sequence(self, name: str) -> bool:
        return (is_a_number(name) and len(name) > 2) or name in self._setting.topic.names

    def _tree(self, tree: Expression, bound: frozenset[str], is_in_loop: bool) -> Expression:
        if not isinstance(tree, Node) or (not tree.operands and tree.name in bound):
            return tree
        if tree.name == "about":
            raise UnreadError("a decimal that ends in dots decides no term")
        if tree.name in LOOPS:
            tree = self._single_loop(tree)
        inner = bound | bound_by(tree).keys()
        is_inner = is_in_loop or tree.name in LOOPS
        kept = int(_is_of_whole(tree))  # there the name of a sequence stays bare
        operands = [self._tree(each, inner, is_inner) for each in tree.operands[kept:]]
        tree = node(tree.name, *tree.operands[:kept], *operands)
        if key_of(tree) in self._cases:
            return self._helped(tree, is_in_loop)
        return self._call(tree) if is_call(tree) and tree.name not in _OWN_CALLS else tree

    def _single_loop(self, tree: Node) -> Node:
        loop = parts_of(tree, self._setting.choices)
        if not isinstance(loop, Loop):
            return tree
        extent = loop.extent
        condition = joined("and", [*extent.parts, *extent.assumed])
        return node(loop.kind, node("list", Node(extent.variable)), condition, loop.body)

    def _helped(self, call: Node, is_in_loop: bool) -> Expression:
        if (key := key_of(call)) not in self._helpers:
            self._helpers[key] = None
            parameters = [f"{call.name}_{place}" for place in range(key[1])]
            body = merged(self._cases[key], parameters)
            self._helpers[key] = parameters, self._tree(body, frozenset(parameters), False)
        if (helper := self._helpers[key]) is None:
            self._recursive.update(each for each, found in self._helpers.items() if found is None)
            return call
        parameters, body = helper
        is_worth_a_memo = is_in_loop and any(each.name in LOOPS for each in nodes_in(body))
        if key in self._recursive or is_worth_a_memo:
            return call
        written_out = with_values(body, dict(zip(parameters, call.operands, strict=True)))
        written_out = rewritten(written_out, without_settled_case)
        return written_out if size_of(written_out) <= _LARGEST_INLINED else call

    def _call(self, call: Node) -> Expression:
        name, count = key_of(call)
        choices = self._setting.choices
        if self._is_sequence(name):
            text = _BUILT_IN.get(name) or (FORMULAS[name][1] if name in FORMULAS else None)
            if text is None or count > 1 or not self._setting.is_standard(name):
                return call
            body = Standardizer(Formula(), self._setting).tree(_parsed(text), "n")
            return with_values(body, {"n": call.operands[0]})
        if name in self._described:
            raise UnreadError(f"{name} is defined only in words")
        if not function_named(name, count):
            if not (habits := HABITS.get((name, count))):
                known = any(function_named(name, each) for each in range(1, 5))
                fault = f"{name} does not take {counted(count, 'argument')}"
                raise UnreadError(fault) if known else unknown_name(name)
            name = habits[choices.pick(call.name, len(habits))]
            choices.guess(f"{call.name} is taken for {name}")
        name = "binomial" if name == "C" else standard_name(name)
        if name == "binomial" and not choices.is_strict:
            upper, lower = call.operands
            return _binomial(upper, lower, choices.pick("negative binomial", 3))
        return Node(name, call.operands)


def _binomial(upper: Expression, lower: Expression, convention: int) -> Expression:
    """Authors differ on a negative top."""
    usual, is_negative = node("binomial", upper, lower), node("<", upper, ZERO)
    if convention == 2:
        mirrored = node("binomial", upper, difference(upper, lower))
        return node("if", node("and", is_negative, node("<", lower, ZERO)), mirrored, usual)
    return node("if", is_negative, ZERO, usual) if convention else usual


def _is_of_whole(tree: Node) -> bool:
    return tree.name in OF_SEQUENCES and bool(tree.operands)


def _parsed(text: str) -> Expression:
    return Parser(text, Choices()).expression()
