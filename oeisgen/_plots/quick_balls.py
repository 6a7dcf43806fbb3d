"""A formula's value to the few digits that a plot needs.

The exact evaluator would form all of 4^n or n!, and simplify each root and logarithm. Here balls
do that arithmetic. They carry their own error, so a caller sees where the exact value is needed.
"""

import operator
from collections.abc import Callable
from functools import reduce

from flint import arb

from oeisgen._formulas.context import Compiled, Variables
from oeisgen._formulas.evaluation import Evaluator
from oeisgen._formulas.tree import Expression, N, name_of, operands_of
from oeisgen._formulas.values.operations import Formal, real
from oeisgen._numbers.reals import FUNCTIONS, ball, working_precision

_PRECISION = 128  # bits

_factorial = FUNCTIONS["factorial"]
# By name and number of operands
_OPERATIONS: dict[tuple[str, int], Callable[..., arb]] = {
    ("-", 1): operator.neg,
    ("/", 1): lambda x: 1 / x,
    ("^", 2): operator.pow,
    ("!", 1): _factorial,
    ("binomial", 2): lambda n, k: _factorial(n) / (_factorial(k) * _factorial(n - k)),
    ("log", 2): lambda x, base: x.log() / base.log(),
    ("ln", 1): arb.log,
    **{(name, 1): getattr(arb, name) for name in ("sqrt", "exp", "log", "gamma")},
}
_CHAINS = {"+": operator.add, "*": operator.mul}

_OfParts = Callable[[list[arb]], arb]


class QuickFormula:
    """Its parts of any other kind, such as terms and sums, come from the exact evaluator."""

    def __init__(self, tree: Expression, context: Evaluator) -> None:
        self._context, self._parts = context, list[Compiled]()
        self._places: dict[Expression, int] = {}
        self._whole = self._compile(tree)

    def at(self, n: int) -> arb:
        """A ball that is not finite, or is wide, tells nothing."""
        variables: Variables = {N.name: n}
        values = [part(variables) for part in self._parts]
        if any(isinstance(value, Formal) for value in values):
            return arb.nan()
        with working_precision(_PRECISION):
            return self._whole([+ball(real(value)) for value in values])

    def _compile(self, tree: Expression) -> _OfParts:
        name, operands = name_of(tree), operands_of(tree)
        operation = _OPERATIONS.get((name, len(operands)))
        is_redefined = self._context.has_helpers and name.isidentifier()
        if is_redefined or not (operation or name in _CHAINS):
            return operator.itemgetter(self._place_of(tree))
        inner = [self._compile(each) for each in operands]
        if operation is None:
            link = _CHAINS[name]
            return lambda parts: reduce(link, [each(parts) for each in inner])

        def value(parts: list[arb]) -> arb:
            arguments = [each(parts) for each in inner]
            # FLINT takes even an undefined number to the power 0 for 1.
            return operation(*arguments) if all(map(arb.is_finite, arguments)) else arb.nan()

        return value

    def _place_of(self, part: Expression) -> int:
        if part not in self._places:
            self._places[part] = len(self._parts)
            self._parts.append(self._context.compile(part))
        return self._places[part]
