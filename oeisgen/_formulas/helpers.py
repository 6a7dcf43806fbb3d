"""The functions and numbers that a line defines, each by one or more cases."""

from typing import NamedTuple

from flint import fmpq

from oeisgen._formulas.context import Compiled, Context, Variables
from oeisgen._formulas.errors import BeforeStartError, UnreadError
from oeisgen._formulas.formula import OF_SEQUENCES, Claim
from oeisgen._formulas.tree import (
    Expression,
    Node,
    bound_by,
    is_symbol,
    name_of,
    nodes_in,
    operands_of,
    symbols_in,
)
from oeisgen._formulas.values.operations import Formal, Value, divide, subtract
from oeisgen._formulas.values.series import Series
from oeisgen._formulas.values.work import spend

Key = tuple[str, int]  # of a helper: its name, and the number of its arguments


def key_of(call: Expression) -> Key:
    return name_of(call), len(operands_of(call))


class Helpers:
    """All those of one formula."""

    def __init__(self, cases: list[Claim], context: Context) -> None:
        self._cases: dict[Key, list[Claim]] = {}
        for case in cases:
            self._cases.setdefault(case.head, []).append(case)
        self._helpers = {key: Helper(key[0], each, context) for key, each in self._cases.items()}
        self._outer: dict[Key, dict[str, None]] = {}

    def prepared(self, key: Key) -> "Helper | None":
        if helper := self._helpers.get(key):
            helper.prepare(list(self._outer_symbols(key)))
        return helper

    @property
    def may_recurse(self) -> bool:
        for key, (case, *others) in self._cases.items():
            body = operands_of(case.statement)[1]
            if key[0] != "a" and not others and key in map(key_of, nodes_in(body)):
                return True
        return False

    def names_reached_from(self, tree: Expression) -> set[str]:
        """Those in it, and in the definitions of the helpers that it uses."""
        pending, seen = [tree], set[Key]()
        for each in pending:
            for key in set(map(key_of, nodes_in(each))) - seen:
                seen.add(key)
                pending += (case.statement for case in self._cases.get(key, ()))
        return {name for name, _ in seen}

    def symbols_of(self, expression: Expression) -> dict[str, None]:
        if not isinstance(expression, Node):
            return {}
        name, operands = expression
        symbols: dict[str, None] = {}
        if name != "a" and (name, len(operands)) in self._cases:
            symbols |= self._outer_symbols(key_of(expression))
        elif not operands and name != "list":
            return {name: None}
        for operand in operands[1:] if name in OF_SEQUENCES else operands:
            symbols |= self.symbols_of(operand)
        for bound in bound_by(expression):
            symbols.pop(bound, None)
        return symbols

    def _outer_symbols(self, key: Key) -> dict[str, None]:
        """Those that a helper takes from its caller."""
        if key not in self._outer:
            self._outer[key] = {}  # as it may use itself
            found: dict[str, None] = {}
            for case in self._cases[key]:
                head, body = operands_of(case.statement)[:2]
                own = symbols_in(Node("list", operands_of(head)))
                used = self.symbols_of(body)
                if case.condition is not None:
                    used |= self.symbols_of(case.condition)
                found |= {name: None for name in used if name not in own}
            self._outer[key] = found
        return self._outer[key]


class _Case(NamedTuple):
    patterns: list[tuple[str | None, Compiled | None]]  # the unknown of each, unless it is plain
    condition: Compiled | None
    body: Compiled


class Helper:
    """Its body sees the caller's variables too, as G(k) sees x. The most particular case holds."""

    def __init__(self, name: str, cases: list[Claim], context: Context) -> None:
        self._name, self._context = name, context
        self._claims = sorted(cases, key=generality)
        self._cases: list[_Case] = []
        self._outer: list[str] | None = None
        self._memo: dict[object, tuple[Value, object]] = {}
        self._depth = 0
        self._cost = 4 + sum(1 for case in cases for _ in nodes_in(case.statement)) // 2
        self._has_no_end = len(cases) == 1 and cases[0].condition is None

    def prepare(self, outer: list[str]) -> None:
        """`outer` are the variables that it takes from its caller."""
        if self._outer is None:
            self._outer = outer
            self._cases = list(map(self._compiled, self._claims))

    def value(self, arguments: tuple[Value, ...], variables: Variables) -> Value:
        context, given = self._context, [variables.get(name) for name in self._outer or ()]
        is_cuttable = self._has_no_end and any(isinstance(v, Series) for v in (*arguments, *given))
        if is_cuttable and self._depth > context.depth_limit:
            context.is_cut = True
            return 1
        depth = (self._depth, context.depth_limit) if is_cuttable else None
        key = depth, *map(_key, arguments), *map(_key, given)
        if key not in self._memo:
            spend(self._cost)
            self._depth += 1
            try:
                self._memo[key] = self._computed(arguments, variables), (arguments, given)
            finally:
                self._depth -= 1
        return self._memo[key][0]

    def _computed(self, arguments: tuple[Value, ...], variables: Variables) -> Value:
        for patterns, condition, body in self._cases:
            inner = dict(variables)
            pairs = zip(patterns, arguments, strict=True)
            is_match = all(_matches(*pattern, argument, inner) for pattern, argument in pairs)
            if is_match and (condition is None or condition(inner)):
                return body(inner)
        raise BeforeStartError(f"no case defines {self._name} there")

    def _compiled(self, claim: Claim) -> _Case:
        compile, (head, body, *_) = self._context.compile, operands_of(claim.statement)
        patterns: list[tuple[str | None, Compiled | None]] = []
        known: set[str] = set()
        for pattern in operands_of(head):
            unknowns = [name for name in symbols_in(pattern) if name not in known]
            if unknowns[1:]:
                raise UnreadError(f"the arguments in the definition of {self._name} are not plain")
            known.update(unknowns)
            is_plain = unknowns and is_symbol(pattern)
            patterns.append((next(iter(unknowns), None), None if is_plain else compile(pattern)))
        condition = None if claim.condition is None else compile(claim.condition)
        return _Case(patterns, condition, compile(body))


def _matches(unknown: str | None, pattern: Compiled | None, given: Value, inner: Variables) -> bool:
    """A pattern such as 2*n + 1 is solved for its unknown, which is then set."""
    if pattern is None:
        inner[unknown or ""] = given
        return True
    if isinstance(given, Formal):
        raise given.refusal("defines a helper at")
    if unknown is not None:
        at_0, at_1, at_2 = (pattern(inner | {unknown: k}) for k in range(3))
        if subtract(at_1, at_0) != subtract(at_2, at_1) or at_0 == at_1:
            raise UnreadError("it defines a helper at an argument that is not linear")
        inner[unknown] = divide(subtract(given, at_0), subtract(at_1, at_0))
        return isinstance(inner[unknown], int)
    return bool(pattern(inner) == given)


def generality(case: Claim) -> tuple[bool, int, bool, int]:
    patterns: tuple[Expression, ...] = operands_of(operands_of(case.statement)[0])
    unknowns = {name for pattern in patterns for name in symbols_in(pattern)}
    is_bare = case.condition is None or name_of(case.condition) in (">", ">=")
    return case.is_otherwise, len(unknowns), is_bare, sum(map(is_symbol, patterns))


def _key(value: Value | None) -> object:
    """The memo keeps the values themselves, so their ids stay theirs."""
    if isinstance(value, Series) and len(value.poly) == 1:
        return value.low, value.known, value.size, value.poly[0]
    return value if value is None or isinstance(value, int | fmpq) else ("id", id(value))
