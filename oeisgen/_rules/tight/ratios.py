"""The part of a sum's term whose ratio to the next one is rational, as for binomial(n,k)*2^k."""

from collections import Counter
from dataclasses import dataclass, field

from oeisgen._formulas.tree import ONE, Expression, Node, name_of, node, number, operands_of
from oeisgen._rules.algebra import (
    affine,
    difference,
    product,
    shifted,
    total,
    uses,
    whole,
)

Line = tuple[int, Expression]  # the a and b of a*k + b

_STEEPEST = 8


@dataclass
class Hypergeometric:
    """The term is `h` times `rest`, and h(k+1)/h(k) is `up`/`down` while no line is negative."""

    k: Node
    h: list[Expression] = field(default_factory=list)
    rest: list[Expression] = field(default_factory=list)
    up: list[Expression] = field(default_factory=list)
    down: list[Expression] = field(default_factory=list)
    lines: Counter[Line] = field(default_factory=Counter)  # with the powers of their factorials
    is_whole: bool = True  # h is an integer there

    def take(self, factor: Expression, power: int = 1) -> None:
        name, operands = name_of(factor), operands_of(factor)
        exponent = whole(operands[1]) if name == "^" else -1 if name == "/" else None
        if name == "*" or (exponent and abs(exponent) <= _STEEPEST):
            for each in operands if name == "*" else operands[:1]:
                self.take(each, power * (exponent or 1))
            return
        is_taken = uses(factor, self.k) and self._take_special(name, operands, power)
        self.is_whole &= power > 0 or not is_taken
        raised = factor if abs(power) == 1 else node("^", factor, number(abs(power)))
        (self.h if is_taken else self.rest).append(raised if power > 0 else node("/", raised))

    def _take_special(self, name: str, operands: tuple[Expression, ...], power: int) -> bool:
        if name == "^":
            base, line = operands[0], self._line(operands[1])
            if uses(base, self.k) or line is None:
                return False
            ratio = node("^", node("whole", base), number(abs(line[0] * power)))
            (self.up if line[0] * power > 0 else self.down).append(ratio)
            self.lines[line] += 0
            return True
        factorials = _as_factorials(name, operands)
        lines = [(line, sign) for each, sign in factorials if (line := self._line(each))]
        if not factorials or len(lines) < len(factorials):
            return False
        for line, sign in lines:
            self.lines[line] += sign * power
        return True

    def _line(self, tree: Expression) -> Line | None:
        if (pair := affine(tree, self.k)) is None or (slope := whole(pair[0])) is None:
            return None
        return (slope, pair[1]) if abs(slope) <= _STEEPEST else None

    def finish(self) -> None:
        for (a, b), power in self.lines.items():
            argument = total(product(number(a), self.k), node("whole", b))
            steps = range(1, a + 1) if a > 0 else range(0, a, -1)
            factors = [shifted(argument, i) for i in steps]
            raised = [
                each if abs(power) == 1 else node("^", each, number(abs(power))) for each in factors
            ]
            (self.up if a * power > 0 else self.down).extend(raised if power else [])


def hypergeometric(term: Expression, k: Node) -> Hypergeometric | None:
    """If it has a factorial or the like in k, without which the ratios would gain nothing."""
    parts = Hypergeometric(k)
    parts.take(term)
    parts.finish()
    return parts if any(power for (a, _), power in parts.lines.items() if a) else None


def _as_factorials(name: str, operands: tuple[Expression, ...]) -> list[tuple[Expression, int]]:
    if name in ("!", "factorial"):
        return [(operands[0], 1)]
    if name == "binomial":
        upper, lower = operands
        return [(upper, 1), (lower, -1), (difference(upper, lower), -1)]
    if name == "catalan":
        n = operands[0]
        return [(product(number(2), n), 1), (n, -1), (total(n, ONE), -1)]
    return []
