"""The functions and numbers that a line defines, each by one or more cases."""

from typing import NamedTuple

from oeisgen._formulas.context import Compiled, Context, Variables
from oeisgen._formulas.errors import BeforeStartError, UnreadError
from oeisgen._formulas.formula import Claim
from oeisgen._formulas.tree import Expression, is_symbol, name_of, operands_of, symbols_in
from oeisgen._formulas.values.operations import Formal, Value, divide, subtract
from oeisgen._formulas.values.series import Series


class _Case(NamedTuple):
    patterns: list[tuple[str | None, Compiled | None]]  # the unknown of each, unless it is plain
    condition: Compiled | None
    body: Compiled


class Helper:
    """Its body sees the caller's variables too, as G(k) sees x. The most particular case holds."""

    def __init__(self, name: str, cases: list[Claim], context: Context) -> None:
        self._name, self._context = name, context
        self._claims = sorted(cases, key=_generality)
        self._cases: list[_Case] = []
        self._outer: list[str] | None = None
        self._memo: dict[object, tuple[Value, object]] = {}
        self._depth = 0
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
            context.spend()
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


def _generality(case: Claim) -> tuple[bool, int, bool, int]:
    patterns: tuple[Expression, ...] = operands_of(operands_of(case.statement)[0])
    unknowns = {name for pattern in patterns for name in symbols_in(pattern)}
    is_bare = case.condition is None or name_of(case.condition) in (">", ">=")
    return case.is_otherwise, len(unknowns), is_bare, sum(map(is_symbol, patterns))


def _key(value: Value | None) -> object:
    """The memo keeps the values themselves, so their ids stay theirs."""
    if isinstance(value, Series) and len(value.poly) == 1:
        return value.low, value.known, value.size, value.poly[0]
    return value if value is None or isinstance(value, int) else ("id", id(value))
